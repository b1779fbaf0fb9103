//! `jump` and `skippable`.

use super::{Checker, flow::Rule, waits::Filter};
use crate::{
    builtins,
    diagnostic::Diagnostic,
    hir::{ActionKind, Expr, ExprKind, Purpose, Statement, Type, Wait},
    resolve::{Class, Symbol},
    span::Span,
    syntax::ast::{self, Block, Call},
};

impl Checker<'_> {
    pub(super) fn jump(&mut self, callee: &ast::Expr, span: Span) -> Vec<Statement> {
        self.body.effects.note_exit(0);
        self.try_jump(callee, span).unwrap_or_else(|| {
            self.body.effects.note_mistake();
            self.placeholder(span).before
        })
    }

    fn try_jump(&mut self, callee: &ast::Expr, span: Span) -> Option<Vec<Statement>> {
        let (callee, own) = (self.as_one(callee), self.body.function?);
        let ast::ExprKind::Call(call) = &callee.kind else {
            let error = Diagnostic::error(callee.span, "a call of a script function must follow `jump`");
            self.report(error.note("write `jump Rumours()`; a script cannot jump to another owner"));
            return None;
        };
        let target = match self.resolve(&call.name, Class::Callable) {
            Some(Symbol::Function(target)) => target,
            None if !builtins::is_function(&call.name.text) => {
                self.unknown(&call.name, Class::Callable);
                return None;
            }
            _ => {
                let message = format!("`{}` is not a script function, so `jump` cannot go on in it", call.name.text);
                self.report(Diagnostic::error(call.name.span, message).note("call it, and then `return`"));
                return None;
            }
        };
        let [gives, signature] = [own, target].map(|function| self.program.functions[function].signature.clone());
        let arguments = self.arguments_of(call, &signature)?;
        if self.body.in_defer {
            self.error(span, "a `defer` cannot jump out of itself with `jump`");
            return None;
        }
        if self.program.is_games(&self.program.functions[target].declared) {
            let message =
                format!("`{}` is the game's, and a pack can `jump` only to its own functions", call.name.text);
            self.report(Diagnostic::error(call.name.span, message).note("call it, and then `return`"));
        }
        if gives.result != signature.result && ![&gives.result, &signature.result].contains(&&Type::Error) {
            let (name, theirs, ours) = (&call.name.text, self.a(&signature.result), self.a(&gives.result));
            let message =
                format!("`{name}` gives {theirs}, so it cannot take the place of a function that gives {ours}");
            self.report(Diagnostic::error(call.span, message).note("give both the same result, or call it"));
        }
        let (before, arguments) = self.evaluate_arguments(arguments);
        let code = self.act(before, ActionKind::Call(target), arguments, Type::Nothing, call.span);
        self.body.effects.make_last_call_a_jump();
        Some(code.for_purpose(Purpose::Jump).before)
    }

    /// A `race` of the block with a branch that waits for the event, then for the end of the skip, and so on.
    pub(super) fn skippable(&mut self, event: &Call, block: &Block) -> Vec<Statement> {
        let label = self.body.save_label.take();
        let checked =
            self.fork_of(true, event.span, |checker| vec![checker.listen_for_skip(event), checker.block(block)]);
        self.body.save_label = label;
        checked
    }

    fn listen_for_skip(&mut self, call: &Call) -> Vec<Statement> {
        let (since, keyword) = (self.body.effects.mark(), call.name.span);
        let Some(Filter { event, fields, before, values }) = self.filter(call) else {
            return self.placeholder(call.span).before;
        };
        self.body.effects.require(Rule::NoWait("the head of a `skippable`"), since);
        let asked = self.act(before, ActionKind::Wait(Wait::Event { event, fields }), values, Type::Nothing, call.span);
        let asked = asked.for_purpose(Purpose::Skip);
        let skip = Expr::leaf(ExprKind::Apply(builtins::operator("skip"), keyword), Type::Task, keyword);
        let mut round = self.act(asked.before, ActionKind::Wait(Wait::Task), vec![skip], Type::Nothing, keyword).before;
        round.insert(0, Statement::Count(call.span));
        vec![Statement::Loop(self.new_label(), round)]
    }
}
