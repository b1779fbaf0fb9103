//! `yield`, and the waits for a condition, a task or an event.

use super::{Checker, Code, arguments::Parameter, flow::Rule, locals::store, widening::widens};
use crate::{
    builtins::special::Special,
    diagnostic::Diagnostic,
    hir::{ActionKind, Expr, Statement, Type, Wait},
    resolve::{Class, Symbol},
    span::Span,
    syntax::ast::{self, Argument, Call},
};
use waitscript_core::Value;

/// An event, the bits of the fields that it is filtered on, and their values.
pub struct Filter {
    pub event: usize,
    pub fields: u64,
    pub before: Vec<Statement>,
    pub values: Vec<Expr>,
}

impl Checker<'_> {
    pub(super) fn yield_at(&mut self, span: Span) -> Vec<Statement> {
        self.act(Vec::new(), ActionKind::Wait(Wait::Yield), Vec::new(), Type::Nothing, span).before
    }

    pub(super) fn wait_until(&mut self, call: &Call, special: &Special) -> Option<Code> {
        let since = self.body.effects.mark();
        let condition = self.repeating(|checker| checker.only_argument(call, Parameter::of(special)))?;
        self.body.effects.require(Rule::NoWait("the condition of `WaitUntil`"), since);
        let label = self.new_label();
        let mut round = condition.then(|holds| Statement::If(holds, vec![Statement::Break(label)], Vec::new()));
        round.push(Statement::Count(call.span));
        round.extend(self.yield_at(call.span));
        Some(Code {
            before: vec![Statement::Loop(label, round)],
            value: Expr::literal(Value::None, Type::Nothing, call.span),
        })
    }

    pub(super) fn wait_for(&mut self, call: &Call, special: &Special) -> Option<Code> {
        if let Some(Argument { name: None, value }) = call.arguments.first()
            && let ast::ExprKind::Name(name) = &self.as_one(value).kind
            && (!self.names_a_value(&name.text) || call.arguments.len() > 1)
        {
            let Filter { event, fields, before, values } = self.filter(call)?;
            return Some(self.act(
                before,
                ActionKind::Wait(Wait::Event { event, fields }),
                values,
                Type::Struct(event),
                call.span,
            ));
        }
        // A wrong type gets an error of its own, which tells of events too.
        let task = self.only_argument(call, Parameter::of(special).map(|task| Parameter { ty: None, ..task }))?;
        if widens(&task.value, &Type::Task.list()) && !task.is_error() {
            return Some(self.wait_for_all(task, call.span));
        }
        if !matches!(task.value.ty, Type::Task | Type::Error) {
            let error = Diagnostic::error(
                task.value.span,
                format!(
                    "`WaitFor` takes the name of an event, a task or a list of tasks, but this is {}",
                    self.a(&task.value.ty)
                ),
            );
            return Some(self.fail(
                error.note("write `WaitFor(Hit, target: this)`, `WaitFor(t)`, `WaitSeconds(1)` or `WaitUntil(ready)`"),
            ));
        }
        Some(self.act(task.before, ActionKind::Wait(Wait::Task), vec![task.value], Type::Nothing, call.span))
    }

    fn wait_for_all(&mut self, tasks: Code, span: Span) -> Code {
        let (tasks, label) = (self.convert(tasks, &Type::Task.list()), self.new_label());
        let list = self.hidden("WaitFor", "list", Type::Task.list(), span);
        let index = self.hidden("WaitFor", "index", Type::Int, span);
        let (mut parts, task) = self.walk(list, index, label, span);
        parts.setup.splice(..0, store(list, tasks));
        let Code { before, value } =
            self.act(Vec::new(), ActionKind::Wait(Wait::Task), vec![task], Type::Nothing, span);
        Code { before: vec![parts.around(before, [label, self.new_label()], span)], value }
    }

    /// The arguments of `WaitFor(Hit, target: this)` or `Events(Hit, target: this)`.
    pub(super) fn filter(&mut self, call: &Call) -> Option<Filter> {
        let callee = &call.name.text;
        let (name, rest) = match call.arguments.split_first() {
            Some((Argument { name: None, value }, rest))
                if let ast::ExprKind::Name(name) = &self.as_one(value).kind =>
            {
                (name.clone(), rest)
            }
            Some((Argument { value: ast::Expr { kind: ast::ExprKind::Broken, .. }, .. }, _)) => return None,
            _ => {
                self.error(
                    call.span,
                    format!("`{callee}` takes the name of an event first, as in `{callee}(Hit, target: this)`"),
                );
                return None;
            }
        };
        let name = &name;
        let event = match self.resolve(name, Class::Type) {
            Some(Symbol::Named(named)) if self.program.types[named].is_event => named,
            Some(other) => {
                self.error(name.span, format!("`{}` is {}, not an event", name.text, other.noun(&self.program)));
                return None;
            }
            None => {
                self.unknown_event(name);
                return None;
            }
        };
        if let Some(unnamed) = rest.iter().find(|argument| argument.name.is_none()) {
            self.error(
                unnamed.value.span,
                format!("name the field that must equal this value, as in `{callee}(Hit, target: this)`"),
            );
            return None;
        }
        let optional = |field| Parameter { optional: true, ..self.parameter(field) };
        let parameters: Vec<_> = self.program.types[event].fields.clone().map(optional).collect();
        let arguments =
            self.arguments(&Call { name: name.clone(), arguments: Vec::new(), span: call.span }, rest, &parameters)?;
        let fields = arguments.iter().fold(0, |fields, (position, _)| fields | 1 << position);
        let (before, values) = self.evaluate_arguments(arguments);
        Some(Filter { event, fields, before, values })
    }

    /// An unknown name here may have been meant as an event or as a variable that holds a task.
    fn unknown_event(&mut self, name: &ast::Name) {
        let looks_like_a_type =
            name.text.starts_with(char::is_uppercase) || self.symbols.shared.contains_key(&name.text);
        self.unknown(name, if looks_like_a_type { Class::Type } else { Class::Value });
    }
}
