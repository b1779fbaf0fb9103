//! Everything that generated code calls, under the short names it uses.

mod alike;
mod binding;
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
#[cfg(not(feature = "packs"))]
mod no_interpreter;
mod objects;
#[cfg(feature = "profile")]
mod profiling;
mod records;
#[cfg(feature = "save")]
mod serde_records;
mod spawning;
#[cfg(feature = "stand-in")]
mod stand_in;
mod variables;
mod waiting;

#[cfg(feature = "save")]
pub use crate::world::Rebuilder;
pub use crate::{
    __as_itself as as_itself, __at as at, __bridge as bridge, __call_in_pack as call_in_pack,
    __cold_support as cold_support, __data_enum as data_enum, __data_event as data_event, __data_handle as data_handle,
    __data_struct as data_struct, __data_tagged as data_tagged, __if_interpreting as if_interpreting,
    __if_saving as if_saving, __if_standing_in as if_standing_in, __machine as machine, __machines as machines,
    __note_caller as note_caller, __or_return as or_return, __profiled as profiled, __ready as ready,
    __resume_branch as resume_branch, __return_interpreted_handler as return_interpreted_handler, __rows as rows,
    __serde_through as serde_through, __state_struct as state_struct, __states as states,
    __unless_yielding as unless_yielding, __variables as variables, Program, Run,
    ids::IsHandle,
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
pub use alloc::{boxed::Box, string::String, sync::Arc, vec, vec::Vec};
pub use binding::*;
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
#[cfg(not(feature = "packs"))]
pub use no_interpreter::*;
pub use objects::*;
#[cfg(feature = "profile")]
pub use profiling::*;
pub use records::*;
#[cfg(feature = "save")]
pub use serde;
#[cfg(feature = "save")]
pub use serde_records::*;
pub use spawning::*;
#[cfg(feature = "stand-in")]
pub use stand_in::*;
pub use variables::*;
pub use waiting::*;
pub use waitscript_core::{
    Data, Decimals, Meter, Problem, Scalar, Scale, Show, Twins, Type, Value, Words, ops::*, show_record, show_variant,
    stored_line, task_serial,
};

/// Fails the build of code that another version of the compiler generated.
pub const fn require_version(compiler: &str) {
    let same = compiler.eq_ignore_ascii_case(env!("CARGO_PKG_VERSION"));
    assert!(same, "waitscript and waitscript-compiler must be the same version");
}
