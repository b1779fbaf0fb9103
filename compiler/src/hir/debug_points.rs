//! The places where a debugger can stop. Only a program that is to be interpreted has them.

use super::{FunctionId, LocalId};
use crate::span::Span;
use std::collections::HashMap;

pub type DebugPointId = usize;

/// A statement as the script has it.
pub struct DebugPoint {
    pub function: FunctionId,
    pub span: Span,
    /// The last local to have come into view.
    innermost: Option<LocalId>,
}

#[derive(Default)]
pub struct DebugPoints {
    /// By function, and then in source order.
    pub all: Vec<DebugPoint>,
    /// The local that came into view before each. A list for each statement would grow as their square.
    outer: HashMap<(FunctionId, LocalId), Option<LocalId>>,
}

impl DebugPoints {
    pub(crate) fn add(&mut self, function: FunctionId, span: Span, in_view: &[LocalId]) -> DebugPointId {
        for (position, &local) in in_view.iter().enumerate().rev() {
            if self.outer.insert((function, local), in_view[..position].last().copied()).is_some() {
                break;
            }
        }
        self.all.push(DebugPoint { function, span, innermost: in_view.last().copied() });
        self.all.len() - 1
    }

    /// The named locals that are in view where the innermost statement around this offset begins, oldest first.
    pub fn locals_at(&self, function: FunctionId, offset: u32) -> Option<Vec<LocalId>> {
        let begun = self
            .all
            .partition_point(|debug_point| (debug_point.function, debug_point.span.start) <= (function, offset));
        let mut earlier = self.all[..begun].iter().rev().take_while(|debug_point| debug_point.function == function);
        let innermost = earlier.find(|debug_point| offset < debug_point.span.end)?.innermost;
        let mut locals: Vec<_> = std::iter::successors(innermost, |&local| self.outer[&(function, local)]).collect();
        locals.reverse();
        Some(locals)
    }
}
