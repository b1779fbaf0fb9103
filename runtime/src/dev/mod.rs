//! Hot reload and the debugger. For development only.
//!
//! It is part of this crate because `Runtime::reload` has to be.

#[warn(missing_docs)]
mod debugging;
mod dynamic;
#[warn(missing_docs)]
mod reload;

/// What generated code and Waitscript's own tools use.
pub mod hidden {
    pub use super::dynamic::*;
    pub use crate::{
        interpreted::{
            debug::{Session, connect, protocol},
            link::Rehearsal,
            watch::Changes,
        },
        vm::progress::{Milestone, Progress},
    };
    pub use std::sync::LazyLock;
}
