//! The places in a function where a debugger can stop. Only a program that is to be interpreted has them.

use super::LocalId;
use crate::span::Span;

#[derive(Clone, Default)]
pub struct DebugPoints {
    /// Each statement as the script has it, in source order, with the last local to have come into view.
    statements: Vec<(Span, Option<LocalId>)>,
    /// By local, once it has been in view: the one that came into view before it. A list for each statement would grow as
    /// their square.
    outer: Vec<Option<Option<LocalId>>>,
}

impl DebugPoints {
    pub(crate) fn add(&mut self, span: Span, in_view: &[LocalId]) {
        for (position, &local) in in_view.iter().enumerate().rev() {
            self.outer.resize(self.outer.len().max(local + 1), None);
            if self.outer[local].replace(in_view[..position].last().copied()).is_some() {
                break;
            }
        }
        self.statements.push((span, in_view.last().copied()));
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.statements.iter().map(|&(span, _)| span)
    }

    /// The named locals that are in view where the innermost statement around this offset begins, oldest first.
    pub fn locals_at(&self, offset: u32) -> Option<Vec<LocalId>> {
        let begun = &self.statements[..self.statements.partition_point(|(span, _)| span.start <= offset)];
        let &(_, innermost) = begun.iter().rfind(|(span, _)| offset < span.end)?;
        let mut locals: Vec<_> = std::iter::successors(innermost, |&local| self.outer[local].flatten()).collect();
        locals.reverse();
        Some(locals)
    }
}
