//! The compiler's diagnostics as the editor takes them, and their quick fixes.

use super::positions;
use crate::{markdown::on_one_line, rewrite::line_ending};
use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, Range, TextEdit, WorkspaceEdit,
};
use waitscript_compiler::__private::{
    Diagnostic, Severity, Span,
    ide::{Snapshot, View},
};

/// The file's syntax errors, and its share of `checked`, which is in source order.
fn placed<'a>(
    snapshot: &'a Snapshot,
    checked: &'a [Diagnostic],
    file: u32,
) -> impl Iterator<Item = (Span, &'a Diagnostic)> {
    let all = snapshot.syntax_errors(file).iter().chain(checked);
    all.filter_map(move |diagnostic| Some((diagnostic.span.filter(|span| span.file == file)?, diagnostic)))
}

pub fn of_file(snapshot: &Snapshot, checked: &[Diagnostic], file: u32) -> Vec<lsp_types::Diagnostic> {
    placed(snapshot, checked, file).map(|(span, diagnostic)| converted(snapshot, span, diagnostic)).collect()
}

pub fn message(diagnostic: &Diagnostic) -> String {
    diagnostic.notes.iter().fold(diagnostic.message.clone(), |all, note| format!("{all}\nhelp: {note}"))
}

fn converted(snapshot: &Snapshot, span: Span, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let related = diagnostic.related.clone();
    let related = related
        .map(|(span, message)| DiagnosticRelatedInformation { location: positions::location(snapshot, span), message });
    let is_error = diagnostic.severity == Severity::Error;
    lsp_types::Diagnostic {
        range: positions::range(snapshot, span),
        severity: Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        source: Some("waitscript".into()),
        message: message(diagnostic),
        related_information: related.map(|related| vec![related]),
        ..Default::default()
    }
}

/// Those of all the diagnostics on the lines of `range`.
pub fn quick_fixes(view: &View, file: u32, range: Range) -> Vec<CodeAction> {
    let snapshot = &view.snapshot;
    let fix = |(span, diagnostic): (Span, &Diagnostic)| {
        let lines = positions::range(snapshot, span);
        let is_wanted = lines.start.line <= range.end.line && range.start.line <= lines.end.line;
        let (replaced, text) = diagnostic.replacement.as_ref().filter(|_| is_wanted)?;
        let (old, new) = (on_one_line(snapshot.excerpt(*replaced)), on_one_line(text));
        let title = match (&*old, &*new) {
            (_, "") => format!("Remove `{}`", old.escape_debug()),
            ("", _) => format!("Add `{new}`"),
            _ => format!("Change to `{new}`"),
        };
        let location = positions::location(snapshot, *replaced);
        let edit = TextEdit::new(location.range, text.replace('\n', &inner_line_break(snapshot, span)));
        Some(CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![converted(snapshot, span, diagnostic)]),
            edit: Some(WorkspaceEdit::new([(location.uri, vec![edit])].into())),
            is_preferred: Some(true),
            ..Default::default()
        })
    };
    placed(snapshot, &view.diagnostics, file).filter_map(fix).collect()
}

/// What starts a new line in the block of the statement at `span`.
fn inner_line_break(snapshot: &Snapshot, span: Span) -> String {
    let source = snapshot.sources.file(span.file);
    let line = &source.text[source.line_range(source.line_of(span.start))];
    format!("{}{}    ", line_ending(&source.text), &line[..line.len() - line.trim_start().len()])
}
