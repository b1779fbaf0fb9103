//! Marks where each of the script's statements begins, if the program keeps landmarks.

use super::Checker;
use crate::{
    program::{Action, ActionKind, Mark, Statement},
    syntax::ast::{self, StatementKind},
};

impl Checker<'_> {
    pub(super) fn with_landmark(
        &mut self,
        statement: &ast::Statement,
        check: fn(&mut Self, &ast::Statement) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let (Some(landmarks), Some(function)) = (&mut self.program.landmarks, self.body.function) else {
            return check(self, statement);
        };
        let kind = ActionKind::Landmark(landmarks.add(function, statement.span, &self.body.locals.declared));
        let action = Action { kind, arguments: Vec::new(), result: None, span: statement.span, mark: Mark::default() };
        let (landmark, mut checked) = (Statement::Do(Box::new(action)), check(self, statement));
        // A loop comes back to its head after each round.
        if matches!(statement.kind, StatementKind::While(..) | StatementKind::For(..)) {
            round_of(&mut checked).into_iter().for_each(|round| round.push(landmark.clone()));
        }
        checked.insert(0, landmark);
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
