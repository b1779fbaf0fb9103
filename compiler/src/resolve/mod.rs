//! Finds the files, scopes and declarations of a folder, and which names each can see. Types and bodies come later.

mod declare;
mod graft;
mod lines;
mod lookup;
mod packs;
mod scopes;
mod units;

pub use declare::modes;
pub use graft::{Graft, Lineage, graft};
pub use lines::check_line_names;
pub use lookup::{Class, HANDLER_HINT, Symbol, Symbols, unwritable, why_in_scope};

use crate::{
    diagnostic::Diagnostics,
    hir::Program,
    sources::Sources,
    syntax::{self, ast},
};
use std::sync::Arc;

/// A program whose types are all `Type::Error` and whose bodies are empty, with the syntax to fill them in from.
pub struct Resolved<'a> {
    pub program: Program,
    pub symbols: Symbols,
    pub syntax: Syntax<'a>,
}

/// Each list runs beside the program's list of the same name.
#[derive(Default)]
pub struct Syntax<'a> {
    pub fields: Vec<&'a ast::Field>,
    pub functions: Vec<FunctionSyntax<'a>>,
    pub hosts: Vec<&'a ast::Signature>,
    pub handlers: Vec<&'a ast::Signature>,
}

#[derive(Clone, Default)]
pub struct FunctionSyntax<'a> {
    pub result: Option<&'a ast::Type>,
    pub statements: Vec<&'a ast::Statement>,
    /// Whether it is the `Main` that a file's own statements form.
    pub is_top_level: bool,
    /// For a mock: what it stands in for, and the names of its parameters.
    pub mocks: Option<(&'a ast::Name, &'a [ast::Name])>,
}

pub fn resolve<'a>(sources: &Sources, files: &'a [Arc<syntax::File>], diagnostics: &mut Diagnostics) -> Resolved<'a> {
    resolve_today(sources, files, sources.has_tests(), diagnostics)
}

pub fn resolve_today<'a>(
    sources: &Sources,
    files: &'a [Arc<syntax::File>],
    has_tests: bool,
    diagnostics: &mut Diagnostics,
) -> Resolved<'a> {
    check_line_names(&files[..sources.ids().len()], diagnostics);
    resolve_all(sources, &sources.ids().collect::<Vec<_>>(), files, has_tests, diagnostics)
}

/// Only these files: today's, or those of one release.
pub fn resolve_files<'a>(
    sources: &Sources,
    ids: &[u32],
    files: &'a [Arc<syntax::File>],
    diagnostics: &mut Diagnostics,
) -> Resolved<'a> {
    resolve_all(sources, ids, files, false, diagnostics)
}

fn resolve_all<'a>(
    sources: &Sources,
    ids: &[u32],
    files: &'a [Arc<syntax::File>],
    has_tests: bool,
    diagnostics: &mut Diagnostics,
) -> Resolved<'a> {
    let found = units::find(sources, ids, files, diagnostics);
    let scopes = scopes::Scopes::declare(&found, files, diagnostics);
    let mut units = units::place(&found, &scopes, diagnostics);
    if sources.is_pack() {
        packs::confine(&found, &mut units, diagnostics);
    }
    let mut resolved = declare::declare(files, &found, scopes, units, has_tests, diagnostics);
    (resolved.program.is_pack, resolved.program.pack) = (sources.is_pack(), sources.pack_name().map(String::from));
    resolved.symbols.incomplete = !sources.problems().is_empty();
    resolved
}
