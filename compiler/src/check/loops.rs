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
    syntax::{
        Word,
        ast::{self, Block, Condition, ForHead, Name, Sequence},
    },
};
use waitscript_core::Value;

pub struct Loop {
    whole: Label,
    /// The label of the block that `continue` leaves, once there is a `continue`.
    round: Option<Label>,
    name: Option<Word>,
}

pub fn leave_unless(condition: Expr, label: Label) -> Statement {
    Statement::If(not(condition), vec![Statement::Break(label)], Vec::new())
}

impl Checker<'_> {
    /// Checks what a loop repeats. `check` gives the body, which is made a block of its own if it must be one.
    fn rounds(&mut self, whole: Label, check: impl FnOnce(&mut Self) -> Vec<Statement>) -> Vec<Statement> {
        self.body.loops.push(Loop { whole, round: None, name: self.body.loop_name.take() });
        let body = self.repeating(check);
        let has_defer = body.iter().any(|statement| matches!(statement, Statement::Defer(..)));
        match self.body.loops.pop().and_then(|finished| finished.round).or_else(|| has_defer.then(|| self.new_label()))
        {
            Some(round) => vec![Statement::Block(round, body)],
            None => body,
        }
    }

    pub(super) fn leave_round(&mut self, whole_loop: bool, name: Option<&Name>, span: Span) -> Vec<Statement> {
        let (keyword, spare) = (if whole_loop { "break" } else { "continue" }, self.new_label());
        let is_yielded = self.is_yielded(span);
        self.body.named_loops.extend(name.map(|name| name.text.clone()));
        let is_meant = |it: &&mut Loop| name.is_none_or(|name| it.name.as_ref() == Some(&name.text));
        match self.body.loops.iter_mut().rfind(is_meant) {
            Some(left) => {
                // A `continue` leaves only the loops within its own.
                self.body.effects.note_exit(left.whole + usize::from(!whole_loop));
                return vec![Statement::Break(if whole_loop { left.whole } else { *left.round.get_or_insert(spare) })];
            }
            None if let Some(name) = name.filter(|_| !self.body.in_defer) => {
                let error = Diagnostic::error(name.span, format!("no loop around this has the label `@{}`", name.text));
                let names = self.body.loops.iter().filter_map(|it| it.name.as_deref());
                let error = error.suggest(&name.text, names);
                self.body.effects.note_mistake();
                self.report(error.note(format!("a label stands before its loop: `@{} for (…) {{ … }}`", name.text)));
            }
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

    pub(super) fn for_loop(&mut self, head: Option<&ForHead>, block: &Block, span: Span) -> Vec<Statement> {
        let (label, keyword) = (self.new_label(), Span { end: span.start + 3, ..span });
        let Some(head) = head else {
            self.body.has_mistakes = true;
            self.body.effects.note_mistake();
            return self.rounds(label, |checker| checker.block(block));
        };
        let mark = self.body.locals.mark();
        let (parts, before_block) = (self.parts(head, label), Span { end: block.span.start, ..span });
        let body =
            self.rounds(label, |checker| checker.under("for", Some(before_block), |checker| checker.block(block)));
        self.end_block(mark);
        vec![parts.around(body, [label, self.new_label()], keyword)]
    }

    fn parts(&mut self, ForHead { index, name, sequence, step }: &ForHead, label: Label) -> Parts {
        if let (Some(step), Sequence::Single(_)) = (step, sequence) {
            let error = Diagnostic::error(step.span, "only a range can count `by` a step");
            self.report(error.note("go through the indexes, as in `for (i in 0..xs.Len() by 2)`"));
        }
        let parts = match sequence {
            Sequence::Range(range) => self.over_range(name, range, step.as_ref(), label),
            Sequence::Single(ast::Expr { kind: ast::ExprKind::Call(call), .. })
                if Special::kind_of(&call.name.text) == Some(SpecialKind::Events)
                    && self.find(&call.name.text, Class::Callable).is_none() =>
            {
                self.over_events(name, call)
            }
            Sequence::Single(list) => return self.over_list(index.as_ref(), name, list, label),
        };
        if let Some(index) = index {
            let error = Diagnostic::error(index.span, "only a loop over a list or a map has two variables");
            self.report(error.replace(Span { end: name.span.start, ..index.span }, ""));
            self.declare(index, Type::Error, Role::LoopVariable);
        }
        parts
    }

    pub(super) fn advance(&mut self, counter: LocalId, span: Span) -> Statement {
        Statement::Assign(Place::local(counter), self.read_local(counter, span).wrap(ExprKind::Successor, Type::Int))
    }

    /// The parts of a loop over the list in a local, which has yet to be set, and the element of a round.
    pub(super) fn walk(&mut self, list: LocalId, counter: LocalId, label: Label, span: Span) -> (Parts, Expr) {
        let setup = vec![Statement::Let(counter, Some(Expr::literal(Value::Int(0), Type::Int, span)))];
        let (list, index) = (self.read_local(list, span), self.read_local(counter, span));
        let length = builtins::overloads(Form::Method, "Len").iter().find(|method| method.rust == "len");
        let length = list.clone().wrap(ExprKind::Apply(length.expect("lists have `Len`"), span), Type::Int);
        let head = vec![leave_unless(self.compare_ints("<", index.clone(), length), label)];
        let element = list.ty.inner().cloned().unwrap_or(Type::Error);
        let parts = Parts { setup, head, bind: Vec::new(), step: vec![self.advance(counter, span)] };
        (parts, Expr::new(ExprKind::Index(span), vec![list, index], element, span))
    }

    fn over_list(&mut self, index: Option<&Name>, name: &Name, list: &ast::Expr, label: Label) -> Parts {
        let (code, span) = (self.value(list, None), list.span);
        if code.value.ty.key().is_some_and(|key| *key != Type::Unknown) {
            return self.over_map(index.map_or((name, None), |key| (key, Some(name))), code, label);
        }
        let list_name = if let ast::ExprKind::Name(list) = &list.kind { Some(list.text.clone()) } else { None };
        let element = match &code.value.ty {
            Type::List(element) if **element != Type::Unknown => (**element).clone(),
            Type::List(_) | Type::Map(_) => {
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
            | Type::Line
            | Type::Rng
            | Type::Tagged(_)
            | Type::Unknown) => {
                let error = Diagnostic::error(
                    span,
                    format!("`for` goes through a range, a list or a map, but this is {}", self.a(other)),
                );
                self.fail(error.maybe_note((*other == Type::Int).then_some("write a range: `for (i in 0..n)`")))
                    .value
                    .ty
            }
        };
        let named_counter = index.map(|index| self.declare(index, Type::Int, Role::LoopVariable));
        let key = self.body.locals.key_for(name);
        let kept = self.hidden(&key, "list", code.value.ty.clone(), name.span);
        let counter = named_counter.unwrap_or_else(|| self.hidden(&key, "index", Type::Int, name.span));
        let (mut parts, current) = self.walk(kept, counter, label, span);
        parts.setup.splice(..0, store(kept, code));
        let variable = self.declare(name, element, Role::LoopVariable);
        self.body.origins.elements.extend(list_name.map(|list| (variable, list)));
        // A patch may give the index a name, but must not make an element the counter of a range.
        self.body.locals.all[counter].key = format!("{key}.index").into();
        self.body.locals.all[variable].key = format!("{key}.element").into();
        parts.bind.push(Statement::Let(variable, Some(current)));
        parts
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
pub struct Parts {
    pub setup: Vec<Statement>,
    pub head: Vec<Statement>,
    pub bind: Vec<Statement>,
    pub step: Vec<Statement>,
}

impl Parts {
    /// The labels are those of the loop, and of a block that ends its locals.
    pub fn around(self, body: Vec<Statement>, [whole, block]: [Label; 2], keyword: Span) -> Statement {
        let Self { mut setup, head, bind, step } = self;
        let round = [head, vec![Statement::Count(keyword)], bind, body, step].into_iter().flatten();
        setup.push(Statement::Loop(whole, round.collect()));
        Statement::Block(block, setup)
    }
}
