//! Statements, by kind.

use super::{Checker, Code, flow::Rule, foreign, order::is_settled};
use crate::{
    diagnostic::Diagnostic,
    hashing,
    hir::{ExprKind, Statement, Type},
    resolve::Class,
    span::Span,
    syntax::{
        Word,
        ast::{self, StatementKind},
        habits::{self, habit, respelling},
    },
};
use std::ops::Range;

impl Checker<'_> {
    /// A function's whole body, at whose end its parameters go out of view too.
    pub(super) fn statements<'s>(&mut self, statements: impl Iterator<Item = &'s ast::Statement>) -> Vec<Statement> {
        let checked = self.sequence(&statements.collect::<Vec<_>>(), 0..u32::MAX);
        self.end_block(0);
        checked
    }

    /// `within` has the offsets of the block.
    fn sequence(&mut self, statements: &[&ast::Statement], within: Range<u32>) -> Vec<Statement> {
        self.reveal_locals(within.clone());
        let (mut sequels, mut rest) = (vec![(0, 0)], 0);
        for statement in statements.iter().skip(1).rev() {
            let next = self.fingerprint(statement.span);
            rest = hashing::combine(rest, next);
            sequels.push((hashing::shorten(next), hashing::shorten(rest)));
        }
        let (outer, mut checked) = (self.body.sequel, Vec::new());
        for (statement, sequel) in statements.iter().zip(sequels.into_iter().rev()) {
            self.body.sequel = sequel;
            checked.extend(self.with_debug_point(statement, Self::statement));
            self.reveal_locals(statement.span.end..within.end);
        }
        self.body.sequel = outer;
        checked
    }

    pub(super) fn block(&mut self, block: &ast::Block) -> Vec<Statement> {
        self.block_after(block, |_| Vec::new())
    }

    /// A block that starts with `prelude`, whose locals it has in view.
    pub(super) fn block_after(
        &mut self,
        block: &ast::Block,
        prelude: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let mark = self.body.locals.mark();
        let mut checked = prelude(self);
        self.body.depth += 1;
        checked
            .extend(self.sequence(&block.statements.iter().collect::<Vec<_>>(), block.span.start + 1..block.span.end));
        self.body.depth -= 1;
        self.end_block(mark);
        checked
    }

    /// Checks code that a saved game can tell from its like by `keyword` and the code at `head`.
    pub(super) fn under<T>(&mut self, keyword: &str, head: Option<Span>, check: impl FnOnce(&mut Self) -> T) -> T {
        let head =
            hashing::combine(hashing::hash_bytes(keyword.as_bytes()), head.map_or(0, |head| self.fingerprint(head)));
        let outer = self.body.context;
        self.body.context = hashing::combine(outer, head);
        let checked = check(self);
        self.body.context = outer;
        checked
    }

    fn statement(&mut self, statement: &ast::Statement) -> Vec<Statement> {
        let Some(label) = &statement.label else { return self.unlabelled(statement) };
        if let Some(first) = self.body.save_labels.insert(label.text.clone(), label.span) {
            self.report(
                Diagnostic::error(label.span, format!("the label `@{}` is used twice in this function", label.text))
                    .related(first, "the other is here"),
            );
        }
        let (outer, since) = (self.body.save_label.replace(label.text.clone()), self.body.effects.mark());
        let is_loop = matches!(statement.kind, StatementKind::While(..) | StatementKind::For(..));
        self.body.loop_name = is_loop.then(|| label.text.clone());
        let mut checked = self.unlabelled(statement);
        let help = matches!(&*label.text, "export" | "onready")
            .then_some("a variable that the host can set, or that outlives a call, is declared with `state`");
        if self.body.named_loops.contains(&label.text)
            || matches!(statement.kind, StatementKind::Once(..) | StatementKind::Skippable(..))
        {
            relabel(&mut checked, &label.text, outer.as_ref());
        } else {
            self.body.effects.require(Rule::LabelWaits(label.span, help), since);
        }
        self.body.save_label = outer;
        checked
    }

    fn unlabelled(&mut self, statement: &ast::Statement) -> Vec<Statement> {
        let span = statement.span;
        self.check_yielded(statement);
        match &statement.kind {
            StatementKind::Var(ast::Field { name, ty, value }) => {
                let written = ty.as_ref().map(|ty| self.written_type(ty));
                let Some(value) = value else { return Vec::new() };
                let code = self.first_value(name, written.as_ref(), value);
                self.declare_with(name, code, value, ty.is_some())
            }
            StatementKind::VarElse(variable, block) => self.var_else(variable, block),
            StatementKind::Assign { target, operator, value } => self.assign(target, *operator, value),
            StatementKind::Expr(expr) => self.command(expr),
            StatementKind::If { arms, otherwise } => self.conditions(arms, otherwise.as_ref()),
            StatementKind::Switch(value, cases) => self.switch(value, cases, span),
            StatementKind::Race(branches) => self.fork(true, branches, span),
            StatementKind::Sync(branches) => self.fork(false, branches, span),
            StatementKind::While(condition, body) => self.while_loop(condition, body, span),
            StatementKind::For(head, body) => self.for_loop(head.as_ref(), body, span),
            StatementKind::Break(name) => self.leave_round(true, name.as_ref(), span),
            StatementKind::Continue(name) => self.leave_round(false, name.as_ref(), span),
            StatementKind::Return(value) => self.leave_function(value.as_ref(), span),
            StatementKind::Defer(body) => self.defer(body),
            StatementKind::Choose { menu, options, otherwise } => self.offer(menu, options, otherwise.as_ref(), span),
            StatementKind::Once(first, later) => self.once(first, later.as_ref(), span),
            StatementKind::Jump(callee) => self.jump(callee, span),
            StatementKind::Skippable(event, body) => self.skippable(event, body),
            StatementKind::Mock(..) => self.check_mock_place(span),
            StatementKind::Yield => self.yield_at(span),
            StatementKind::Broken => {
                self.body.effects.note_mistake();
                self.placeholder(span).before
            }
        }
    }

    /// An expression that stands as a statement.
    fn command(&mut self, expr: &ast::Expr) -> Vec<Statement> {
        let Code { mut before, value } = match &expr.kind {
            ast::ExprKind::Name(name) if self.is_doubtful(&name.text) && habit(&name.text).is_none() => {
                self.placeholder(expr.span)
            }
            ast::ExprKind::Name(name) => self.fail(self.lone_name(name)),
            ast::ExprKind::Suffixed(base, suffixes) if matches!(suffixes.last(), Some(ast::Suffix::Method(_))) => {
                self.suffixed(base, suffixes, false)
            }
            ast::ExprKind::Suffixed(_, suffixes)
                if let Some(ast::Suffix::Index(ast::Expr { kind: ast::ExprKind::Broken, .. }, _)) = suffixes.last() =>
            {
                self.placeholder(expr.span)
            }
            ast::ExprKind::Suffixed(..) => self.fail(
                Diagnostic::error(expr.span, "this is a value, not a statement")
                    .note("a statement is a call or an assignment"),
            ),
            _ => self.expr(expr, None),
        };
        self.check_unused(&value);
        match (&value.kind, before.last_mut()) {
            (ExprKind::Take(unread), Some(Statement::Do(action))) if action.result == Some(*unread) => {
                action.result = None
            }
            _ if is_settled(&value) => {}
            // It may still fault.
            _ => drop(self.keep(&mut before, value)),
        }
        before
    }

    fn lone_name(&self, name: &ast::Name) -> Diagnostic {
        let text = &name.text;
        let error = Diagnostic::error(name.span, format!("`{text}` alone is not a statement"));
        if self.is_yielded(name.span) {
            error.note(habits::YIELD)
        } else if let Some(help) = habit(text) {
            error.note(help).maybe_replace_with(respelling(text))
        } else if self.is_before_quotient(name) {
            error.note(habits::QUOTIENT)
        } else if self.names_a_value(text) {
            error.note("a statement is a call or an assignment")
        } else if self.find(text, Class::Type).is_some() || foreign::is_type(text) {
            error.note(habits::TYPE_FOLLOWS)
        } else {
            let call = self.find(text, Class::Callable).map(|_| format!("{text}()"));
            error.note(format!("to call it, write `{text}(…)`")).maybe_replace_with(call)
        }
    }

    fn leave_function(&mut self, value: Option<&ast::Expr>, span: Span) -> Vec<Statement> {
        let Some(function) = self.body.function.map(|function| &self.program.functions[function]) else {
            return Vec::new();
        };
        let (name, result) = (function.declared.name.clone(), function.signature.result.clone());
        self.body.effects.note_exit(0);
        match value {
            _ if self.body.in_defer => self.error(span, "a `defer` cannot jump out of itself with `return`"),
            None if matches!(result, Type::Nothing | Type::Error) => {}
            None => self.error(span, format!("`{name}` must return {}", self.a(&result))),
            Some(_) if result == Type::Nothing && self.is_yielded(span) => {
                let message = format!("`{name}` has no result, so `yield return` takes no value");
                self.report(Diagnostic::error(span, message).note(habits::YIELD));
            }
            Some(value) if result == Type::Nothing => {
                let code = self.expr(value, None);
                let hint = if matches!(code.value.ty, Type::Nothing | Type::Error) {
                    "`return` must be the last statement of its block, and what follows it is read as its value".into()
                } else {
                    format!("declare its result: `-> {}`", self.program.type_name(&code.value.ty))
                };
                self.report(
                    Diagnostic::error(value.span, format!("`{name}` has no result, so its `return` takes no value"))
                        .note(hint),
                );
            }
            Some(value) => {
                self.check_quotient(value, &result);
                return self.expect(value, &result).then(|value| Statement::Return(Some(value)));
            }
        }
        vec![Statement::Return(None)]
    }

    fn defer(&mut self, block: &ast::Block) -> Vec<Statement> {
        let outer = (std::mem::take(&mut self.body.loops), std::mem::replace(&mut self.body.in_defer, true));
        let since = self.body.effects.mark();
        self.body.locals.defers += 1;
        let body = self.block(block);
        self.body.locals.defers -= 1;
        self.body.effects.catches = true;
        if !outer.1 {
            self.body.effects.require(Rule::NoWait("a `defer`"), since);
        }
        (self.body.loops, self.body.in_defer) = outer;
        vec![Statement::Defer(body, Some(hashing::shorten(self.fingerprint(block.span))))]
    }
}

/// The name of a loop or a block is not that of each wait in it.
fn relabel(block: &mut [Statement], label: &Word, outer: Option<&Word>) {
    for statement in block {
        if let Statement::Do(action) = statement
            && action.mark.label.as_ref() == Some(label)
        {
            action.mark.label = outer.cloned();
        }
        statement.blocks_mut().for_each(|inner| relabel(inner, label, outer));
    }
}
