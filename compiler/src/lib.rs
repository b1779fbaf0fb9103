//! Compiles Waitscript to Rust state machines. Call [`build`] from `build.rs`.
#![warn(missing_docs)]

mod build_script;
#[doc(hidden)]
pub mod __private {
    //! For Waitscript's own crates. It changes without notice.
    pub use crate::{
        builtins::{Builtin, CONSTANTS, Form, SPECIAL_FUNCTIONS, Shape, all as all_builtins, builtin_names},
        check::Question,
        diagnostic::{Diagnostic, Severity},
        emit::Entry,
        evaluate::{Halt, Shown, Surroundings, evaluate},
        lower::{ir, lower},
        pipeline::{Compiled, Lowered, check_only, compile, compile_to_ir, on_large_stack},
        sources::{Location, Sources, Span},
    };

    pub mod editor {
        pub use crate::editor::*;
    }

    pub mod program {
        pub use crate::program::*;
    }
}

#[allow(missing_docs)]
mod builtins;
#[allow(missing_docs)]
mod check;
#[allow(missing_docs)]
mod diagnostic;
#[allow(missing_docs)]
mod editor;
#[allow(missing_docs)]
mod emit;
#[allow(missing_docs)]
mod evaluate;
mod limits;
#[allow(missing_docs)]
mod lower;
#[allow(missing_docs)]
mod pipeline;
#[allow(missing_docs)]
mod program;
#[allow(missing_docs)]
mod resolve;
#[allow(missing_docs)]
mod sources;
#[allow(missing_docs)]
mod syntax;

pub use build_script::build;
