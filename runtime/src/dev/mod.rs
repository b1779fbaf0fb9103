//! The interpreter, and hot reload and the debugger on top of it. For development only.
//!
//! It walks the compiler's lowered program and calls the same functions as generated code, in the same order, so the
//! scheduler cannot tell the two apart. It is part of this crate because `Runtime::reload` has to be.

mod actions;
mod bridge;
mod code;
mod debug;
mod dynamic;
mod interface;
mod link;
mod machine;
mod ops;
mod progress;
#[warn(missing_docs)]
mod reload;
mod translation;
mod waits;
mod watch;

pub(crate) use link::Link;
pub(crate) use reload::Reloading;
pub use reload::{ReloadError, ReloadReport};

/// What generated code and Waitscript's own tools use.
pub mod hidden {
    pub use super::{
        bridge::*,
        code::Code,
        debug::{Session, connect, protocol},
        dynamic::*,
        machine::Live,
        progress::{Milestone, Progress},
        watch::Changes,
    };
}
