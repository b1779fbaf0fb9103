//! The interpreter, and hot reload and the debugger on top of it. For development only.
//!
//! It walks the compiler's lowered program and calls the same functions as generated code, in the same order, so the
//! scheduler cannot tell the two apart. It is part of this crate because `Runtime::reload` has to be.

mod actions;
mod bridge;
#[warn(missing_docs)]
mod debugging;
mod dynamic;
mod ops;
mod progress;
#[warn(missing_docs)]
mod reload;
mod turns;
mod waits;

/// What generated code and Waitscript's own tools use.
pub mod hidden {
    pub use super::{
        bridge::*,
        dynamic::*,
        progress::{Milestone, Progress},
    };
    pub use crate::{
        interpreted::{
            Code, Live,
            debug::{Session, connect, protocol},
            watch::Changes,
        },
        world::reloaded::{Bridge, GlobalAccess},
    };
}
