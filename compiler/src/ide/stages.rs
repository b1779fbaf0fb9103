//! The stages as an editor runs them: files are parsed one by one, and only some are checked.

use crate::{
    backend::rust as emit,
    check::{self, LocalNote, Notes, Within},
    diagnostic::{Diagnostic, Diagnostics},
    hir::{Program, Type, UnitId},
    resolve::{self, Symbols},
    sources::Sources,
    syntax::{self, File, Lexed, Spanned},
};
use std::sync::Arc;

pub struct Analysis {
    /// Those of declarations, and of the functions that were checked. Syntax errors are not among them.
    pub diagnostics: Vec<Diagnostic>,
    pub program: Program,
    pub symbols: Symbols,
    pub notes: Notes,
}

pub fn lex(text: &str) -> Lexed {
    syntax::lex(0, text, &mut Diagnostics::default())
}

/// A file's tree, and its syntax errors.
pub fn parse(sources: &Sources, id: u32) -> (Arc<File>, Vec<Diagnostic>) {
    let mut diagnostics = Diagnostics::default();
    (syntax::parse(sources, id, &mut diagnostics), diagnostics.into_sorted())
}

/// Every file's tree, with the errors that leave the lines in doubt.
pub fn parse_with_lines(sources: &Sources) -> (Vec<Arc<File>>, Vec<Diagnostic>) {
    let mut diagnostics = Diagnostics::from(sources.problems());
    let files = syntax::parse_all(sources, None, &mut diagnostics);
    resolve::check_line_names(&files, &mut diagnostics);
    (files, diagnostics.into_sorted())
}

/// Checks the files that are wanted, with the same outcome for them as a check of all has.
pub fn analyse(sources: &Sources, files: &[Arc<File>], is_wanted: &dyn Fn(u32) -> bool) -> Analysis {
    let mut diagnostics = Diagnostics::default();
    let resolved = resolve::resolve_today(sources, files, true, &mut diagnostics);
    let (program, symbols, notes) = check::check_some(files, resolved, is_wanted, &mut diagnostics);
    emit::Names::assign(&program, &mut diagnostics);
    Analysis { diagnostics: diagnostics.into_sorted(), program, symbols, notes }
}

/// Checks tokens as an expression of `unit`, wherever they stand. Their statement may be far from whole.
pub fn check_fragment(
    sources: &Sources,
    files: &[Arc<File>],
    (unit, locals): (UnitId, &[LocalNote]),
    tokens: &[Spanned],
) -> Option<(Type, Notes)> {
    let mut diagnostics = Diagnostics::default();
    let resolved = resolve::resolve(sources, files, &mut diagnostics);
    let expr = syntax::parse_expression(resolved.program.units[unit].span.file, tokens)?;
    let locals = locals.iter().map(|local| (local.name.clone(), local.ty.clone(), local.role));
    let (code, notes) =
        check::check_fragment(files, resolved, Within::Unit(unit), locals, &expr, None, &mut diagnostics);
    Some((code.value.ty, notes))
}
