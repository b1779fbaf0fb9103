//! Compiles Waitscript to Rust state machines. Call [`build`] from `build.rs`.

#[doc(hidden)]
pub mod __private {
    //! For Waitscript's own crates. It changes without notice.
    pub use crate::{
        build_script::crate_root,
        builtins::{Builtin, CONSTANTS, Form, Shape, all as all_builtins, builtin_names, constant as builtin_constant},
        diagnostic::{Diagnostic, Severity},
        emit::Entry,
        evaluate::{Halt, Shown, Surroundings, evaluate},
        lower::{ir, lower},
        pipeline::{Compiled, Lowered, check_only, compile, compile_to_ir, on_large_stack},
        question::Question,
        sources::{Location, Sources, Span},
        special::{Special, SpecialKind, Takes},
    };

    pub mod editor {
        pub use crate::editor::*;
    }

    pub mod program {
        pub use crate::program::*;
    }
}

// The only module with a public item.
#[warn(missing_docs)]
mod build_script;
mod builtins;
mod check;
mod diagnostic;
mod editor;
mod emit;
mod evaluate;
mod limits;
mod lower;
mod pipeline;
mod program;
mod question;
mod resolve;
mod sources;
mod special;
mod syntax;

pub use build_script::build;
