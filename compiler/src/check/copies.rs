//! Finds a change to a copy that was meant for the original, as in `var q = quests[0]  q.stage += 1`.

use super::Checker;
use crate::{
    diagnostic::Diagnostic,
    hir::{LocalId, Type},
    resolve::{Class, Symbol},
    span::Span,
    syntax::{
        Word,
        ast::{Expr, ExprKind, Name, Suffix},
    },
};
use std::collections::HashMap;

struct Copy {
    /// The variable that it was taken from, and how often that had been written by then.
    original: Word,
    writes: usize,
    source: Span,
    change: Option<Span>,
}

/// The locals that may yet turn out to be such copies.
#[derive(Default)]
pub struct Copies {
    suspects: HashMap<LocalId, Copy>,
    writes: HashMap<Word, usize>,
    /// The place of a name that is only looked into or printed.
    looked_at: Option<Span>,
}

impl Copies {
    pub fn look_at(&mut self, expr: &Expr) {
        self.looked_at = Some(expr.span);
    }

    /// A copy that is read as a whole may be stored, passed or returned.
    pub fn note_read(&mut self, local: LocalId, span: Span) {
        if self.looked_at != Some(span) {
            self.suspects.remove(&local);
        }
    }

    pub fn note_write(&mut self, variable: &Word) {
        *self.writes.entry(variable.clone()).or_default() += 1;
    }

    pub fn note_change(&mut self, local: LocalId, span: Span) {
        if let Some(copy) = self.suspects.get_mut(&local) {
            copy.change.get_or_insert(span);
        }
    }

    /// For one that is put to a use of its own.
    pub fn clear(&mut self, local: LocalId) {
        self.suspects.remove(&local);
    }
}

impl Checker<'_> {
    /// `local` has just been declared with `value`.
    pub(super) fn note_copy(&mut self, local: LocalId, value: &Expr) {
        let (base, path) = value.base_and_suffixes();
        let (ExprKind::Name(Name { text, .. }) | ExprKind::Global(Name { text, .. })) = &base.kind else { return };
        let outlives = match self.body.locals.find(text) {
            // A second name for a whole local is a copy on purpose.
            Some(_) if matches!(base.kind, ExprKind::Name(_)) => !path.is_empty(),
            _ => matches!(self.find(text, Class::Value), Some(Symbol::State(_) | Symbol::Global(_))),
        };
        // Vectors are values in other languages too.
        let is_shared_elsewhere =
            matches!(self.body.locals.all[local].ty, Type::Struct(_) | Type::List(_) | Type::Map(_));
        if outlives && is_shared_elsewhere && !path.iter().any(|step| matches!(step, Suffix::Method(_))) {
            let copies = &mut self.body.copies;
            let writes = copies.writes.get(text).copied().unwrap_or(0);
            copies.suspects.insert(local, Copy { original: text.clone(), writes, source: value.span, change: None });
        }
    }

    /// For a local that goes out of view.
    pub(super) fn lost_change(&mut self, local: LocalId) -> Option<Diagnostic> {
        let Copy { original, writes, source, change } = self.body.copies.suspects.remove(&local)?;
        let change = change.filter(|_| self.body.copies.writes.get(&original).copied().unwrap_or(0) == writes)?;
        let name = &self.body.locals.all[local].name;
        let warning =
            Diagnostic::warning(change, format!("`{name}` is a copy, which is changed here but never stored"));
        let note =
            format!("change `{original}` itself, or assign `{name}` back; if a copy is meant, name it `_{name}`");
        Some(warning.related(source, "it is copied from here").note(note))
    }
}
