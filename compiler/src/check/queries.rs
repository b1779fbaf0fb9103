//! The list methods that take `x => …`. Each is a loop in place, so there is no closure to save.

use super::{Checker, Code, Meaning, flow::Rule, locals::Role, operators::not};
use crate::{
    builtins::{self, Query, QueryKind},
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Label, LocalId, Place, Statement, Type},
    span::Span,
    syntax::ast::{self, Argument, Call},
};
use waitscript_core::Value;

/// The `x` of `x => …`, and what follows the arrow.
struct Lambda {
    element: LocalId,
    given: Code,
}

impl Checker<'_> {
    /// For `SortBy`, it gives the sorted list.
    pub(super) fn query(&mut self, query: &'static Query, list: Code, call: &Call, span: Span) -> Code {
        self.note(call.name.span, Meaning::Query(query));
        let element = self.element_of(&list.value.ty, call.name.span);
        let (own, generator) = match &call.arguments[..] {
            [own @ .., last] if own.len() == 1 && query.kind == QueryKind::PickWeighted => (own, Some(last)),
            all => (all, None),
        };
        let drawn = generator.map(|generator| self.draw_from(generator));
        let Some(lambda) = self.lambda(query, element, call, own) else { return self.placeholder(span) };
        if !matches!(query.kind, QueryKind::MinBy | QueryKind::MaxBy | QueryKind::PickWeighted | QueryKind::SortBy) {
            return self.go_through(query.kind, list, lambda, call.name.span, span);
        }
        let (element, builtin) = (
            self.body.locals.all[lambda.element].ty.clone(),
            builtins::operator(if drawn.is_some() { "PickWeighted with" } else { query.name }),
        );
        let kept = self.temporary("list", list.value.ty.clone(), call.name.span);
        let result = self.temporary(query.name, builtin.result.given(&element), span);
        let whole = self.read_local(kept, span);
        let keys = self.go_through(QueryKind::Map, whole.clone().into(), lambda, call.name.span, call.span);
        let arguments = [whole.into(), keys].into_iter().chain(drawn).enumerate().collect();
        let chosen = self.run_builtin(builtin, arguments, &element, call.name.span, span);
        let mut inner = vec![Statement::Let(kept, Some(list.value))];
        inner.extend(chosen.then(|value| Statement::Assign(Place::local(result), value)));
        let mut before = list.before;
        before.extend([Statement::Let(result, None), Statement::Block(self.new_label(), inner)]);
        Code { before, value: self.take(result) }
    }

    /// A list of each element as it prints.
    pub(super) fn shown_elements(&mut self, list: Code, element: Type) -> Code {
        let span = list.value.span;
        let element = self.temporary("element", element, span);
        let given = self.read_local(element, span).wrap(ExprKind::Text(vec![None]), Type::Text).into();
        self.go_through(QueryKind::Map, list, Lambda { element, given }, span, span)
    }

    /// Gives nothing after a mistake.
    fn lambda(&mut self, query: &Query, element: Type, call: &Call, own: &[Argument]) -> Option<Lambda> {
        let [Argument { value: ast::Expr { kind: ast::ExprKind::Lambda(name, body), .. }, .. }] = own else {
            if !call.arguments.iter().any(|argument| matches!(argument.value.kind, ast::ExprKind::Broken)) {
                self.report(without_lambda(query, call));
            }
            return None;
        };
        let (mark, since, is_known) = (self.body.locals.mark(), self.body.effects.mark(), element != Type::Error);
        let element = self.declare(name, element, Role::LoopVariable);
        self.reveal_locals(name.span.end..call.span.end);
        let given = self.repeating(|checker| checker.given(query, body));
        self.body.effects.require(Rule::NoWait("what follows `=>`"), since);
        self.end_block(mark);
        (is_known && !given.is_error()).then_some(Lambda { element, given })
    }

    fn given(&mut self, query: &Query, body: &ast::Expr) -> Code {
        let given = match query.kind {
            QueryKind::Find | QueryKind::Filter | QueryKind::Any | QueryKind::All | QueryKind::Count => {
                return self.expect(body, &Type::Bool);
            }
            QueryKind::PickWeighted => return self.expect(body, &Type::Float),
            QueryKind::Map | QueryKind::MinBy | QueryKind::MaxBy | QueryKind::SortBy => self.value(body, None),
        };
        let ty = &given.value.ty;
        if query.kind != QueryKind::Map && !builtins::has_order(ty) && !given.is_error() {
            let message = format!("`{}` needs a number, a string or an enum, but this is {}", query.name, self.a(ty));
            let hint = match ty {
                Type::Bool => Some("write `condition ? 0 : 1`"),
                _ => matches!(ty, Type::Optional(_)).then_some("give a fallback with `??`"),
            };
            return self.fail(Diagnostic::error(body.span, message).maybe_note(hint));
        }
        if *ty.innermost().0 == Type::Unknown {
            return self.fail(Diagnostic::error(body.span, "the type of the new elements cannot be told from this"));
        }
        let fits = self.within_limit(ty.clone().list(), body.span) != Type::Error;
        if fits { given } else { self.placeholder(body.span) }
    }

    /// `place` is where a fault in it is reported.
    fn go_through(&mut self, kind: QueryKind, list: Code, lambda: Lambda, place: Span, span: Span) -> Code {
        let literal = |value, ty| Expr::literal(value, ty, span);
        let first = match kind {
            QueryKind::Find => literal(Value::None, self.body.locals.all[lambda.element].ty.clone().optional()),
            QueryKind::Any | QueryKind::All => literal(Value::Bool(kind == QueryKind::All), Type::Bool),
            QueryKind::Count => literal(Value::Int(0), Type::Int),
            QueryKind::Filter => Expr::leaf(ExprKind::List, list.value.ty.clone(), span),
            _ => Expr::leaf(ExprKind::List, lambda.given.value.ty.clone().list(), span),
        };
        let (result, label) = (self.temporary("result", first.ty.clone(), span), self.new_label());
        let kept = self.temporary("list", list.value.ty.clone(), place);
        let index = self.temporary("index", Type::Int, place);
        let (mut parts, current) = self.walk(kept, index, label, place);
        parts.setup.insert(0, Statement::Let(kept, Some(list.value)));
        parts.bind.push(Statement::Let(lambda.element, Some(current)));
        let round = self.round(kind, lambda, result, label, place);
        let mut before = list.before;
        before.extend([Statement::Let(result, Some(first)), parts.around(round, [label, self.new_label()], place)]);
        Code { before, value: self.take(result) }
    }

    fn round(&mut self, kind: QueryKind, lambda: Lambda, result: LocalId, label: Label, span: Span) -> Vec<Statement> {
        let (Lambda { element, mut given }, ty) = (lambda, self.body.locals.all[result].ty.clone());
        let element = self.read_local(element, span);
        let decide = |value| vec![Statement::Assign(Place::local(result), value), Statement::Break(label)];
        let collect =
            |value| Statement::builtin(builtins::operator("collect"), Some(Place::local(result)), vec![value], span);
        let if_it_holds = match kind {
            QueryKind::Find => decide(self.convert(element.into(), &ty).value),
            QueryKind::Any | QueryKind::All => decide(Expr::literal(Value::Bool(kind == QueryKind::Any), ty, span)),
            QueryKind::Count => vec![self.advance(result, span)],
            QueryKind::Filter => vec![collect(element)],
            _ => {
                given.value = self.keep(&mut given.before, given.value);
                return given.then(collect);
            }
        };
        given.then(|test| Statement::If(if kind == QueryKind::All { not(test) } else { test }, if_it_holds, Vec::new()))
    }

    pub(super) fn stray_lambda(&mut self, span: Span) -> Code {
        let names: Vec<_> = builtins::QUERIES.iter().map(|query| format!("`{}`", query.name)).collect();
        let error = Diagnostic::error(span, "this method takes a value, and not `x => …`");
        self.fail(error.note(format!("the list methods that take it are {}", names.join(", "))))
    }
}

fn without_lambda(query: &Query, call: &Call) -> Diagnostic {
    let example = if query.takes == "bool" { "x => x > 0" } else { "x => x.price" };
    let other = match query.kind {
        QueryKind::Count if call.arguments.is_empty() => Some("`xs.Len()` counts them all"),
        QueryKind::Any if call.arguments.is_empty() => Some("`xs.Len() > 0` tells whether there are any"),
        QueryKind::Find => Some("`xs.IndexOf(v)` and `xs.Contains(v)` look for a value"),
        _ => None,
    };
    Diagnostic::error(call.span, format!("`{}` takes one argument, with `=>` in it", query.name))
        .note(format!("write it as in `xs.{}({example})`", query.name))
        .maybe_note(other)
}
