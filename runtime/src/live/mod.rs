//! The interpreter, and hot reload and the debugger on top of it. For development only.
//!
//! It walks the compiler's lowered program and calls the same functions as generated code, in the same order, so the
//! scheduler cannot tell the two apart. It is part of this crate because `Runtime::reload` has to be.

mod actions;
#[allow(missing_docs)]
mod bridge;
#[allow(missing_docs)]
mod code;
#[allow(missing_docs)]
mod debug;
#[allow(missing_docs)]
mod dynamic;
mod interface;
mod link;
#[allow(missing_docs)]
mod machine;
mod ops;
#[allow(missing_docs)]
mod progress;
mod reload;
mod tables;
mod translation;
mod waits;
#[allow(missing_docs)]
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
