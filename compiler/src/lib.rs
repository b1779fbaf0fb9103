//! Compiles Waitscript to Rust state machines. Call [`build`] from `build.rs`, or use a [`Build`].

#[doc(hidden)]
pub mod __private {
    //! For Waitscript's own crates. It changes without notice.
    pub use crate::{
        backend::metadata::{Tables, lasting},
        backend::rust::formatted,
        build_script::{built_libraries, crate_root},
        builtins::special::{Special, SpecialKind, Takes},
        builtins::{
            Builtin, CONSTANTS, Form, QUERIES, Shape, all as all_builtins, builtin_names, constant as builtin_constant,
            docs as builtin_docs,
        },
        diagnostic::{Diagnostic, Severity},
        evaluate::{Shown, Surroundings},
        limits::PACK_RUNNING_DEPTH,
        lower::lower,
        lowered::Lowered,
        packs::{export, out_of_reach},
        passes::{PASSES, Passes},
        pipeline::{
            Compiled, check_and_export, check_only, check_tests, compile, compile_interface, compile_to_ir,
            compile_with, dump_ir,
        },
        question::{Question, Standpoint},
        reuse::{Earlier, Memo},
        sources::{GAME_FOLDER, KeptFolder, Library, Location, PackFiles, Sources, kept_folders, read_pack},
        span::Span,
        syntax::story::WrittenLine,
        threads::on_large_stack,
    };

    #[cfg(feature = "ide")]
    pub mod ide {
        pub use crate::ide::*;
    }

    pub mod bytecode {
        pub use crate::backend::bytecode::*;
    }

    pub mod ir {
        pub use crate::ir::*;
    }

    pub mod hir {
        pub use crate::hir::*;
    }
}

mod backend;
// The only module with public items.
#[warn(missing_docs)]
mod build_script;
mod builtins;
// This and `syntax` keep notes and entry points that only `ide` uses.
#[cfg_attr(not(feature = "ide"), allow(dead_code, unused_imports))]
mod check;
mod diagnostic;
mod evaluate;
mod hir;
#[cfg(feature = "ide")]
mod ide;
mod ir;
mod limits;
mod lower;
mod lowered;
mod outline;
mod packs;
mod passes;
mod pipeline;
mod question;
mod releases;
mod render;
mod resolve;
mod reuse;
mod sources;
mod span;
#[cfg_attr(not(feature = "ide"), allow(dead_code, unused_imports))]
mod syntax;
mod threads;

pub use build_script::{Build, build};
use waitscript_core::hashing;
