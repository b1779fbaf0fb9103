//! `if`, `race` and `sync`.

use super::{Checker, Code, locals::Role, order::first_that_holds};
use crate::{
    diagnostic::Diagnostic,
    hir::{Statement, Type},
    limits,
    span::Span,
    syntax::ast::{self, Block, Condition, Operator},
};

impl Checker<'_> {
    /// Gives the test, and the block that runs if it holds.
    pub(super) fn guarded(&mut self, keyword: &str, condition: &Condition, block: &Block) -> (Code, Vec<Statement>) {
        let (test, binding) = match &condition.binding {
            None => (self.expect(&condition.value, &Type::Bool), None),
            Some(name)
                if let ast::ExprKind::Chain(_, rest) = &condition.value.kind
                    && let Operator { symbol: symbol @ ("&&" | "||"), span } = rest[0].0 =>
            {
                let text = &name.text;
                let message =
                    format!("`var {text} =` takes the whole condition, so `{symbol}` cannot add a test to it");
                let note =
                    format!("put the other test in the block: `{keyword} (var {text} = …) {{ if (…) {{ … }} }}`");
                let test = self.fail(Diagnostic::error(span, message).note(note));
                (test, Some((name, self.placeholder(span).value)))
            }
            Some(name) => {
                let optional = self.value(&condition.value, None);
                let (test, present) =
                    self.open_optional(optional, &format!("the value after `{keyword} (var {} =`", name.text));
                (test, Some((name, present)))
            }
        };
        let bind = |checker: &mut Self| {
            let Some((name, value)) = binding else { return Vec::new() };
            let local = checker.declare(name, value.ty.clone(), Role::Variable);
            checker.note_copy(local, &condition.value);
            vec![Statement::Let(local, Some(value))]
        };
        (test, self.under(keyword, Some(condition.value.span), |checker| checker.block_after(block, bind)))
    }

    pub(super) fn conditions(&mut self, arms: &[(Condition, Block)], otherwise: Option<&Block>) -> Vec<Statement> {
        let checked = arms.iter().map(|(condition, block)| self.guarded("if", condition, block)).collect();
        let otherwise = otherwise.map_or_else(Vec::new, |block| {
            self.under("else", Some(arms[0].0.value.span), |checker| checker.block(block))
        });
        first_that_holds(checked, otherwise, self.new_label())
    }

    pub(super) fn fork(&mut self, race: bool, blocks: &[Block], span: Span) -> Vec<Statement> {
        self.fork_of(race, span, |checker| blocks.iter().map(|block| checker.block(block)).collect())
    }

    pub(super) fn fork_of(
        &mut self,
        race: bool,
        span: Span,
        check: impl FnOnce(&mut Self) -> Vec<Vec<Statement>>,
    ) -> Vec<Statement> {
        let (keyword, span) = (if race { "race" } else { "sync" }, Span { end: span.start + 4, ..span });
        self.body.fork_depth += 1;
        if self.body.fork_depth == limits::BRANCH_NESTING + 1 {
            self.error(
                span,
                format!(
                    "`race`, `sync` and `skippable` are nested deeper than the limit of {}",
                    limits::BRANCH_NESTING
                ),
            );
        }
        let branches = self.repeating(|checker| checker.under(keyword, None, check));
        self.body.fork_depth -= 1;
        self.body.effects.note_fork(span);
        vec![Statement::Fork { race, branches, span }]
    }
}
