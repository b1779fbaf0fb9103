//! How errors and warnings are shown.

use crate::{
    diagnostic::{Diagnostic, Severity},
    sources::Sources,
    span::Span,
};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

impl Sources {
    /// The diagnostic with its excerpt, as plain text.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        self.render_with(diagnostic, false)
    }

    pub fn render_with(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let related =
            diagnostic.related.iter().map(|(span, label)| self.excerpt(*span, AnnotationKind::Context, Some(label)));
        let group = Group::with_title(level.primary_title(&diagnostic.message))
            .elements(diagnostic.span.map(|span| self.excerpt(span, AnnotationKind::Primary, None)))
            .elements(related)
            .elements(diagnostic.notes.iter().map(|note| Level::HELP.message(note)));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// The line that the span starts on, or on a very long line only what is near the span's start.
    fn excerpt<'a>(&'a self, span: Span, kind: AnnotationKind, label: Option<&'a str>) -> Snippet<'a, Annotation<'a>> {
        const REACH: usize = 2000;
        let file = self.file(span.file);
        let line = file.line_of(span.start);
        let (whole, at) = (file.line_range(line), span.start as usize);
        let start = file.text.floor_char_boundary(at.saturating_sub(REACH)).clamp(whole.start, whole.end);
        let end = file.text.floor_char_boundary(at + REACH).min(whole.end);
        let marked = at.min(end) - start..(span.end as usize).min(end) - start;
        let snippet = Snippet::source(&file.text[start..end]).line_start(line as usize).path(&file.path);
        snippet.annotation(kind.span(marked).label(label))
    }
}
