//! Everything that generated code calls, under the short names it uses.

mod alike;
mod branches;
mod callee;
mod calls;
mod cold;
mod defers;
mod faults;
mod finding;
mod kept;
mod machine;
mod macros;
mod metering;
#[cfg(not(feature = "hot-reload"))]
mod no_interpreter;
mod objects;
mod records;
#[cfg(feature = "save")]
mod serde_records;
mod spawning;
mod variables;
mod waiting;

#[cfg(feature = "save")]
pub use crate::world::Rebuilder;
pub use crate::{
    __at as at, __bridge as bridge, __cold_support as cold_support, __data_enum as data_enum,
    __data_handle as data_handle, __data_struct as data_struct, __data_tagged as data_tagged,
    __if_reloading as if_reloading, __if_saving as if_saving, __machine as machine, __machines as machines,
    __or_return as or_return, __ready as ready, __resume_branch as resume_branch,
    __return_reloaded_handler as return_reloaded_handler, __rows as rows, __state_struct as state_struct,
    __states as states, __unless_yielding as unless_yielding, __variables as variables, Program, Run,
    node::*,
    scheduler::{
        OwnerKey, Scheduler,
        lookahead::{Fetch, fetch},
        run_queue::QueueEntry,
        waits::WaitId,
    },
    state::{MakeState, Rows, StateRows, Variables, duplicate_variable, make_state},
    stop::{Step, *},
    tables::*,
    world::{Callee, Given, Root},
};
pub use alike::*;
pub use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
pub use branches::*;
#[cfg(feature = "save")]
pub use callee::*;
pub use calls::*;
pub use cold::*;
pub use defers::*;
pub use faults::*;
pub use finding::*;
pub use kept::*;
pub use machine::*;
pub use metering::*;
#[cfg(not(feature = "hot-reload"))]
pub use no_interpreter::Live;
pub use objects::*;
pub use records::*;
#[cfg(feature = "save")]
pub use serde;
#[cfg(feature = "save")]
pub use serde_records::*;
pub use spawning::*;
pub use variables::*;
pub use waiting::*;
pub use waitscript_core::{
    Data, Decimals, Meter, Problem, Scalar, Scale, Show, Twins, Type, Value, Words, ops::*, show_record, show_variant,
    stored_line,
};

/// Fails the build of code that another version of the compiler generated.
pub const fn require_version(compiler: &str) {
    let same = compiler.eq_ignore_ascii_case(env!("CARGO_PKG_VERSION"));
    assert!(same, "waitscript and waitscript-compiler must be the same version");
}
