//! Compiles Waitscript to Rust state machines. Call [`build`] from `build.rs`.
#![warn(missing_docs)]

mod build_script;
#[doc(hidden)]
pub mod __private {
    //! For Waitscript's own crates. It changes without notice.
    pub use crate::{
        builtins::builtin_names,
        diagnostic::{Diagnostic, Severity},
        pipeline::{Compiled, compile},
        sources::{Location, Sources, Span},
    };
}

mod builtins;
mod check;
#[allow(missing_docs)]
mod diagnostic;
mod emit;
mod evaluate;
mod limits;
mod lower;
#[allow(missing_docs)]
mod pipeline;
mod program;
mod resolve;
#[allow(missing_docs)]
mod sources;
mod syntax;

pub use build_script::build;
