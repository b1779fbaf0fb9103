//! Errors and warnings.

use crate::{limits, span::Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub notes: Vec<String>,
    /// There is none for a file or folder that could not be read.
    pub span: Option<Span>,
    /// Another place that takes part, and what it is.
    pub related: Option<(Span, String)>,
    /// An edit that would mend the mistake: a place, and the text for it.
    pub replacement: Option<(Span, String)>,
}

impl Diagnostic {
    pub fn unplaced(message: impl Into<String>) -> Self {
        let message = abridged(message.into());
        Self { severity: Severity::Error, message, notes: Vec::new(), span: None, related: None, replacement: None }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::unplaced(message) }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(abridged(note.into()));
        self
    }

    pub fn maybe_note(self, note: Option<impl Into<String>>) -> Self {
        note.into_iter().fold(self, Self::note)
    }

    pub fn related(self, span: Span, label: impl Into<String>) -> Self {
        Self { related: Some((span, label.into())), ..self }
    }

    pub fn replace_with(self, text: impl Into<String>) -> Self {
        Self { replacement: self.span.map(|span| (span, text.into())), ..self }
    }

    pub fn maybe_replace_with(self, text: Option<impl Into<String>>) -> Self {
        text.into_iter().fold(self, Self::replace_with)
    }

    pub fn replace(self, span: Span, text: impl Into<String>) -> Self {
        Self { replacement: Some((span, text.into())), ..self }
    }

    /// Suggests the candidate that `typed` is most likely a slip for, if any is near enough.
    pub fn suggest<'a>(self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(typed, candidates) {
            Some(meant) => self.note(format!("did you mean `{meant}`?")).replace_with(meant),
            None => self,
        }
    }
}

/// Messages quote names and lists of them, which may be of any length.
fn abridged(mut text: String) -> String {
    const KEPT: usize = 300;
    if text.len() > 2 * KEPT {
        text.replace_range(text.floor_char_boundary(KEPT)..text.ceil_char_boundary(text.len() - KEPT), "…");
    }
    text
}

/// The candidate that differs least from `typed`, by at most about one letter in three. Case and `_` do not count.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 64;
    // Each of hundreds of messages may ask, so among more than these there is no guess.
    const MOST: usize = 10_000;
    let fold = |name: &str| name.to_lowercase().replace('_', "");
    let (folded, allowed) = (fold(typed), typed.chars().count() / 3);
    let alike =
        |name: &&str| *name != typed && name.len() <= LONGEST && name.len().abs_diff(typed.len()) <= allowed + 2;
    let alike: Vec<_> = candidates.into_iter().filter(alike).take(MOST + 1).collect();
    if alike.len() > MOST {
        return None;
    }
    let scored = alike.into_iter().map(|name| (strsim::osa_distance(&folded, &fold(name)), name));
    scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, name)| name)
}

/// Collects a run's diagnostics, up to the limit.
#[derive(Default)]
pub struct Diagnostics {
    all: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= limits::DIAGNOSTICS {
            self.all.push(diagnostic);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        let counts = (self.errors + other.errors, self.warnings + other.warnings);
        other.all.into_iter().for_each(|diagnostic| self.push(diagnostic));
        (self.errors, self.warnings) = counts;
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::error(span, message));
    }

    /// Takes back the warnings at these places, which an error has explained better.
    pub fn withdraw_warnings(&mut self, places: &[Span]) {
        let before = self.all.len();
        self.all.retain(|one| one.severity == Severity::Error || one.span.is_none_or(|span| !places.contains(&span)));
        self.warnings -= before - self.all.len();
    }

    /// What to give `rewind`, to take back all that comes after now.
    pub fn mark(&self) -> [usize; 3] {
        [self.all.len(), self.errors, self.warnings]
    }

    pub fn rewind(&mut self, [shown, errors, warnings]: [usize; 3]) {
        self.all.truncate(shown);
        (self.errors, self.warnings) = (errors, warnings);
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn count(&self) -> usize {
        self.errors + self.warnings
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether more of this severity would be shown, and so whether looking for a hint is worth its time.
    pub fn has_room_for(&self, severity: Severity) -> bool {
        (if severity == Severity::Error { self.errors } else { self.warnings }) < limits::DIAGNOSTICS
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.all.sort_by_key(|diagnostic| diagnostic.span);
        self.all.dedup();
        for (count, severity, word) in
            [(self.errors, Severity::Error, "errors"), (self.warnings, Severity::Warning, "warnings")]
        {
            if count > limits::DIAGNOSTICS {
                let message = format!("only {} of the {word} are shown", limits::DIAGNOSTICS);
                self.all.push(Diagnostic { severity, ..Diagnostic::unplaced(message) });
            }
        }
        self.all
    }
}

impl From<&[Diagnostic]> for Diagnostics {
    fn from(first: &[Diagnostic]) -> Self {
        let mut diagnostics = Self::default();
        first.iter().cloned().for_each(|diagnostic| diagnostics.push(diagnostic));
        diagnostics
    }
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn the_search_for_a_name_ends_among_endless_candidates() {
        assert_eq!(nearest("helth", std::iter::repeat_n("health", 10_000)), Some("health"));
        assert_eq!(nearest("helth", std::iter::repeat("health")), None);
    }
}
