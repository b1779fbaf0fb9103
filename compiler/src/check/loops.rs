//! `while` and `for`, `break` and `continue`.

use super::{
    Checker, Code, Meaning,
    flow::Rule,
    locals::{Role, store},
    operators::not,
    waits::Filter,
};
use crate::{
    builtins::special::{Special, SpecialKind},
    builtins::{self, Form},
    diagnostic::Diagnostic,
    evaluate,
    hir::{ActionKind, Expr, ExprKind, Label, LocalId, Place, Statement, Type, Wait},
    resolve::Class,
    span::Span,
    syntax::ast::{self, Block, Condition, Name, Operator, Sequence},
};
use waitscript_core::Value;

pub struct Loop {
    whole: Label,
    /// The label of the block that `continue` leaves, once there is a `continue`.
    round: Option<Label>,
}

fn leave_unless(condition: Expr, label: Label) -> Statement {
    Statement::If(not(condition), vec![Statement::Break(label)], Vec::new())
}

impl Checker<'_> {
    /// Checks what a loop repeats. `check` gives the body, which is made a block of its own if it must be one.
    fn rounds(&mut self, whole: Label, check: impl FnOnce(&mut Self) -> Vec<Statement>) -> Vec<Statement> {
        self.body.loops.push(Loop { whole, round: None });
        let body = self.repeating(check);
        let has_defer = body.iter().any(|statement| matches!(statement, Statement::Defer(..)));
        match self.body.loops.pop().and_then(|finished| finished.round).or_else(|| has_defer.then(|| self.new_label()))
        {
            Some(round) => vec![Statement::Block(round, body)],
            None => body,
        }
    }

    pub(super) fn leave_round(&mut self, whole_loop: bool, span: Span) -> Vec<Statement> {
        let (keyword, spare) = (if whole_loop { "break" } else { "continue" }, self.new_label());
        let is_yielded = self.is_yielded(span);
        match self.body.loops.last_mut() {
            Some(innermost) if whole_loop => {
                self.body.effects.note_exit(innermost.whole);
                return vec![Statement::Break(innermost.whole)];
            }
            Some(innermost) => return vec![Statement::Break(*innermost.round.get_or_insert(spare))],
            // `yield break` has an error of its own.
            None if whole_loop && is_yielded => {}
            None if self.body.in_defer => {
                self.error(span, format!("a `defer` cannot jump out of itself with `{keyword}`"))
            }
            None => {
                let error = Diagnostic::error(span, format!("`{keyword}` can stand only in a loop"));
                self.report(error.maybe_note(
                    whole_loop.then_some("the cases of a `switch` do not fall through, so they need none"),
                ));
            }
        }
        Vec::new()
    }

    pub(super) fn while_loop(&mut self, condition: &Condition, block: &Block, span: Span) -> Vec<Statement> {
        let (label, since, keyword) =
            (self.new_label(), self.body.effects.mark(), Span { end: span.start + 5, ..span });
        let mut head = Vec::new();
        let body = self.rounds(label, |checker| {
            let (test, body) = checker.guarded("while", condition, block);
            let constant = (!test.is_error())
                .then(|| evaluate::constant(&checker.program, &test.before, &test.value).ok())
                .flatten();
            if constant == Some(Value::Bool(true)) {
                checker.body.effects.require(Rule::LoopEnds(label, keyword), since);
            } else {
                head = test.then(|holds| leave_unless(holds, label));
            }
            body
        });
        head.push(Statement::Count(keyword));
        head.extend(body);
        vec![Statement::Loop(label, head)]
    }

    pub(super) fn for_loop(&mut self, head: Option<&(Name, Sequence)>, block: &Block, span: Span) -> Vec<Statement> {
        let (label, keyword) = (self.new_label(), Span { end: span.start + 3, ..span });
        let Some((name, sequence)) = head else {
            self.body.has_mistakes = true;
            self.body.effects.note_mistake();
            return self.rounds(label, |checker| checker.block(block));
        };
        let mark = self.body.locals.mark();
        let is_events = |ast::Call { name, .. }: &ast::Call| {
            Special::kind_of(&name.text) == Some(SpecialKind::Events)
                && self.find(&name.text, Class::Callable).is_none()
        };
        let parts = match sequence {
            Sequence::Range { first, end, inclusive } => self.over_range(name, first, end, *inclusive, label),
            Sequence::Each(ast::Expr { kind: ast::ExprKind::Call(call), .. }) if is_events(call) => {
                self.over_events(name, call)
            }
            Sequence::Each(list) => self.over_list(name, list, label),
        };
        let Parts { mut setup, mut head, bind, step } = parts;
        head.push(Statement::Count(keyword));
        head.extend(bind);
        let before_block = Span { end: block.span.start, ..span };
        head.extend(
            self.rounds(label, |checker| checker.under("for", Some(before_block), |checker| checker.block(block))),
        );
        head.extend(step);
        self.end_block(mark);
        setup.push(Statement::Loop(label, head));
        vec![Statement::Block(self.new_label(), setup)]
    }

    fn compare_ints(&mut self, symbol: &'static str, left: Expr, right: Expr) -> Expr {
        let (operator, span) = (Operator { symbol, span: left.span }, left.span);
        if symbol == "==" {
            self.compare(operator, left.into(), right.into(), span)
        } else {
            self.operate(operator, vec![left.into(), right.into()], span)
        }
        .value
    }

    fn advance(&mut self, counter: LocalId, span: Span) -> Statement {
        Statement::Assign(Place::local(counter), self.read_local(counter, span).wrap(ExprKind::Successor, Type::Int))
    }

    fn over_range(&mut self, name: &Name, first: &ast::Expr, end: &ast::Expr, inclusive: bool, label: Label) -> Parts {
        self.check_direction(first, end);
        let key = self.body.locals.key_for(name);
        let (first, end) = (self.expect(first, &Type::Int), self.expect(end, &Type::Int));
        let counter = self.declare(name, Type::Int, Role::LoopVariable);
        let mut setup = store(counter, first);
        let end = match evaluate::constant(&self.program, &end.before, &end.value) {
            Ok(value) => Expr::literal(value, Type::Int, end.value.span),
            Err(_) => {
                let kept = self.hidden(&key, if inclusive { "last" } else { "end" }, Type::Int, name.span);
                setup.extend(store(kept, end));
                self.read_local(kept, name.span)
            }
        };
        let current = self.read_local(counter, name.span);
        let head = vec![leave_unless(
            self.compare_ints(if inclusive { "<=" } else { "<" }, current.clone(), end.clone()),
            label,
        )];
        // Stepping past the last value could overflow.
        let stop = inclusive
            .then(|| Statement::If(self.compare_ints("==", current, end), vec![Statement::Break(label)], Vec::new()));
        Parts {
            setup,
            head,
            bind: Vec::new(),
            step: stop.into_iter().chain([self.advance(counter, name.span)]).collect(),
        }
    }

    fn over_list(&mut self, name: &Name, list: &ast::Expr, label: Label) -> Parts {
        let (code, span) = (self.value(list, None), list.span);
        let list_name = if let ast::ExprKind::Name(list) = &list.kind { Some(list.text.clone()) } else { None };
        let element = match &code.value.ty {
            Type::List(element) if **element != Type::Unknown => (**element).clone(),
            Type::List(_) => {
                self.fail(Diagnostic::error(span, "the type of this list's elements cannot be told")).value.ty
            }
            Type::Error => Type::Error,
            other @ (Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Handle(_)
            | Type::Struct(_)
            | Type::Enum(_)
            | Type::Optional(_)
            | Type::Listener(_)
            | Type::Unknown) => {
                let error = Diagnostic::error(
                    span,
                    format!("`for` goes through a range or a list, but this is {}", self.a(other)),
                );
                self.fail(error.maybe_note((*other == Type::Int).then_some("write a range: `for (i in 0..n)`")))
                    .value
                    .ty
            }
        };
        let key = self.body.locals.key_for(name);
        let kept = self.hidden(&key, "list", code.value.ty.clone(), name.span);
        let counter = self.hidden(&key, "index", Type::Int, name.span);
        let mut setup = store(kept, code);
        setup.push(Statement::Let(counter, Some(Expr::literal(Value::Int(0), Type::Int, span))));
        let (list, index) = (self.read_local(kept, span), self.read_local(counter, span));
        let length = builtins::overloads(Form::Method, "Len").iter().find(|method| method.rust == "len");
        let length = list.clone().wrap(ExprKind::Apply(length.expect("lists have `Len`"), span), Type::Int);
        let head = vec![leave_unless(self.compare_ints("<", index.clone(), length), label)];
        let current = Expr::new(ExprKind::Index(span), vec![list, index], element.clone(), span);
        let variable = self.declare(name, element, Role::LoopVariable);
        self.body.origins.elements.extend(list_name.map(|list| (variable, list)));
        // A patch must not make an element the counter of a range.
        self.body.locals.all[variable].key = format!("{key}.element").into();
        let bind = vec![Statement::Let(variable, Some(current))];
        Parts { setup, head, bind, step: vec![self.advance(counter, span)] }
    }

    fn over_events(&mut self, name: &Name, call: &ast::Call) -> Parts {
        self.note(call.name.span, Meaning::BuiltIn(call.name.text.clone()));
        let Some(Filter { event, fields, before, values }) = self.filter(call) else {
            self.declare(name, Type::Error, Role::LoopVariable);
            self.body.has_mistakes = true;
            self.body.effects.note_mistake();
            return Parts::default();
        };
        let listener = self.hidden(&self.body.locals.key_for(name), "events", Type::Listener(event), name.span);
        let mut setup = store(
            listener,
            self.act(before, ActionKind::Listen { event, fields }, values, Type::Listener(event), call.span),
        );
        let simple =
            |checker: &mut Self, kind, ty| -> Code { checker.act(Vec::new(), kind, Vec::new(), ty, call.span) };
        setup.push(Statement::Defer(simple(self, ActionKind::StopListening(listener), Type::Nothing).before, None));
        let next = simple(self, ActionKind::Wait(Wait::NextEvent(listener)), Type::Struct(event));
        let mut head = store(self.declare(name, Type::Struct(event), Role::LoopVariable), next);
        head.extend(simple(self, ActionKind::CheckBacklog(listener), Type::Nothing).before);
        Parts { setup, head, ..Parts::default() }
    }
}

/// What a `for` loop does before it, before and after counting each round, and after each round.
#[derive(Default)]
struct Parts {
    setup: Vec<Statement>,
    head: Vec<Statement>,
    bind: Vec<Statement>,
    step: Vec<Statement>,
}
