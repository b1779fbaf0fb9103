//! Marks where each of the script's statements begins, if the program keeps debug points.

use super::Checker;
use crate::{
    hir::Statement,
    syntax::ast::{self, StatementKind},
};

impl Checker<'_> {
    pub(super) fn with_debug_point(
        &mut self,
        statement: &ast::Statement,
        check: fn(&mut Self, &ast::Statement) -> Vec<Statement>,
    ) -> Vec<Statement> {
        if !self.program.has_debug_points {
            return check(self, statement);
        }
        self.body.debug_points.add(statement.span, &self.body.locals.declared);
        let (debug_point, mut checked) = (Statement::DebugPoint(statement.span), check(self, statement));
        // A loop comes back to its head after each round.
        if matches!(statement.kind, StatementKind::While(..) | StatementKind::For(..)) {
            round_of(&mut checked).into_iter().for_each(|round| round.push(debug_point.clone()));
        }
        checked.insert(0, debug_point);
        checked
    }
}

fn round_of(checked: &mut [Statement]) -> Option<&mut Vec<Statement>> {
    match checked.last_mut()? {
        Statement::Loop(_, round) => Some(round),
        Statement::Block(_, around) => round_of(around),
        _ => None,
    }
}
