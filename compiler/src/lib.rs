//! Compiles Waitscript to Rust state machines. Call [`build`] from `build.rs`.

// The parser and the checker keep notes and entry points that only `ide` uses.
#![cfg_attr(not(feature = "ide"), allow(dead_code, unused_imports))]

#[doc(hidden)]
pub mod __private {
    //! For Waitscript's own crates. It changes without notice.
    pub use crate::{
        backend::metadata::Tables,
        build_script::crate_root,
        builtins::{Builtin, CONSTANTS, Form, Shape, all as all_builtins, builtin_names, constant as builtin_constant},
        diagnostic::{Diagnostic, Severity},
        evaluate::{Halt, Shown, Surroundings, evaluate},
        lower::{ir, lower},
        pipeline::{Compiled, Lowered, check_only, compile, compile_to_ir, on_large_stack},
        question::Question,
        sources::{Location, Sources, Span},
        special::{Special, SpecialKind, Takes},
    };

    #[cfg(feature = "ide")]
    pub mod ide {
        pub use crate::ide::*;
    }

    pub mod hir {
        pub use crate::hir::*;
    }
}

// The only module with a public item.
mod backend;
#[warn(missing_docs)]
mod build_script;
mod builtins;
mod check;
mod diagnostic;
mod evaluate;
mod hir;
#[cfg(feature = "ide")]
mod ide;
mod limits;
mod lower;
mod pipeline;
mod question;
mod resolve;
mod sources;
mod special;
mod syntax;

pub use build_script::build;
