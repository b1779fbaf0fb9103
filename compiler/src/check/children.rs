//! `spawn child`. A function lists its children in a local, and defers cancel them.

use super::{Checker, Code, flow::Rule};
use crate::hir::CHILDREN;
use crate::{
    builtins,
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Place, Statement, Type, Variable},
    span::Span,
};
use waitscript_core::{List, Value, hashing::hash_name, tables::CHILDREN_DEFER};

impl Checker<'_> {
    /// `word` is the place of the `child`.
    pub(super) fn make_child(&mut self, Code { mut before, value: task }: Code, word: Span) -> Code {
        if self.body.in_defer {
            let error = Diagnostic::error(word, "a `defer` cannot spawn a child, since its function may have ended");
            return self.fail(error.note("write `spawn persistent …`"));
        }
        let children = self
            .body
            .children
            .unwrap_or_else(|| self.add_local(CHILDREN.into(), CHILDREN.into(), Type::Task.list(), word, false));
        self.body.children = Some(children);
        let task = self.keep_for_rereading(&mut before, task);
        let add = builtins::operator("add child");
        before.push(Statement::builtin(add, Some(Place::local(children)), vec![task.clone()], word));
        Code { before, value: task }
    }

    /// Takes the function's whole body.
    pub(super) fn with_children_cancelled(&mut self, body: Vec<Statement>) -> Vec<Statement> {
        let Some(children) = self.body.children else { return body };
        let local = &mut self.body.locals.all[children];
        (local.name, local.first) = ("children".into(), Some(Value::List(List::new())));
        let (ty, span) = (local.ty.clone(), local.span);
        self.body.effects.require(Rule::ChildRuns(span), 0);
        self.body.effects.catches = true;

        let tasks = Expr::leaf(ExprKind::Read(Variable::Local(children)), ty.clone(), span);
        let cancel = Statement::builtin(builtins::operator("cancel children"), None, vec![tasks], span);
        let defer = |fingerprint| Statement::Defer(vec![cancel.clone()], fingerprint);
        // A script that a load cancels runs the defer with a fingerprint. One that a patch has given its first child has
        // reached only those without.
        let mut all = vec![
            Statement::Let(children, Some(Expr::leaf(ExprKind::List, ty, span))),
            defer(Some(hash_name(CHILDREN_DEFER))),
            defer(None),
        ];
        for statement in body {
            let is_defer = matches!(statement, Statement::Defer(_, Some(_)));
            all.push(statement);
            all.extend(is_defer.then(|| defer(None)));
        }
        all
    }
}
