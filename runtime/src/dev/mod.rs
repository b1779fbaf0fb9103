//! The interpreter, and hot reload and the debugger on top of it. For development only.
//!
//! It is part of this crate because `Runtime::reload` has to be.

mod bridge;
#[warn(missing_docs)]
mod debugging;
mod dynamic;
mod progress;
#[warn(missing_docs)]
mod reload;
mod vm;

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
            link::Rehearsal,
            watch::Changes,
        },
        world::reloaded::{Bridge, GlobalAccess},
    };
    pub use std::sync::LazyLock;
}
