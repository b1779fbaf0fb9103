//! Calls of script functions, host functions, structs and built-ins.

use super::lines;
use super::{
    Checker, Code, Meaning,
    arguments::{Arguments, Parameter},
    constants::not_constant,
    operators::first_fitting,
};
use crate::builtins::Shape;
use crate::hir::Statement;
use crate::{
    builtins::special::{Special, SpecialKind},
    builtins::{self, Builtin, Form},
    diagnostic::Diagnostic,
    hir::{ActionKind, Expr, ExprKind, Signature, Type, Wait},
    resolve::{Class, Symbol},
    span::Span,
    syntax::ast::Call,
};

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Code {
        let name = &call.name;
        match self.resolve(name, Class::Callable) {
            Some(Symbol::Function(_) | Symbol::Host(_)) if self.body.function.is_none() => {
                self.fail(not_constant(call.span))
            }
            Some(Symbol::Function(function)) => {
                self.call_with(call, ActionKind::Call(function), self.program.functions[function].signature.clone())
            }
            Some(Symbol::Host(host)) => {
                self.call_with(call, self.call_of_host(host), self.program.hosts[host].signature.clone())
            }
            Some(Symbol::Named(named)) if self.program.types[named].variants.is_empty() => {
                let call = &*self.with_old_names(call, named, "");
                let Some(arguments) = self.arguments_for(call, self.program.types[named].fields.clone()) else {
                    return self.placeholder(call.span);
                };
                let (before, fields) = self.evaluate_arguments(arguments);
                Code { before, value: Expr::new(ExprKind::Struct, fields, Type::Struct(named), call.span) }
            }
            Some(_) => self.fail(Diagnostic::error(
                name.span,
                format!("`{0}` is an enum; name one of its variants after `{0}.`", name.text),
            )),
            None if let Some(special) = Special::named(&name.text) => {
                self.note(name.span, Meaning::BuiltIn(name.text.clone()));
                self.special_call(call, special).unwrap_or_else(|| self.placeholder(call.span))
            }
            None => match builtins::overloads(Form::Function, &name.text) {
                [] => {
                    self.unknown(name, Class::Callable);
                    self.body.effects.note_mistake();
                    self.skip_arguments(call)
                }
                overloads => self.builtin_function(call, overloads).unwrap_or_else(|| self.placeholder(call.span)),
            },
        }
    }

    pub(super) fn call_of_host(&self, host: usize) -> ActionKind {
        if self.program.hosts[host].wrapper.is_some() {
            ActionKind::Wait(Wait::Host(host))
        } else {
            ActionKind::Host(host)
        }
    }

    pub(super) fn arguments_of(&mut self, call: &Call, signature: &Signature) -> Option<Arguments> {
        if signature.broken {
            self.skip_arguments(call);
            return None;
        }
        self.arguments_for(call, signature.parameters.clone())
    }

    fn call_with(&mut self, call: &Call, kind: ActionKind, signature: Signature) -> Code {
        // With wrong arguments it is still a call, which matters to who waits.
        let arguments = self.arguments_of(call, &signature).unwrap_or_default();
        let (before, arguments) = self.evaluate_arguments(arguments);
        let mut code = self.act(before, kind, arguments, signature.result, call.span);
        if let Some(Statement::Do(action)) = code.before.last_mut() {
            action.mark.label = action.mark.label.take().or_else(|| lines::label_from(call));
        }
        code
    }

    /// Gives nothing after a mistake.
    fn special_call(&mut self, call: &Call, special: &Special) -> Option<Code> {
        let (span, parameter) = (call.span, Parameter::of(special));
        // It waits whatever is wrong with its arguments. An `Events` that gets here has no loop to wait in.
        if special.waits && special.kind != SpecialKind::Events {
            self.body.effects.note(&ActionKind::Wait(Wait::Yield), span);
        }
        let (kind, argument) = match special.kind {
            SpecialKind::Print => {
                call.arguments.iter().take(1).for_each(|printed| self.body.copies.look_at(&printed.value));
                let as_text = |value: Expr| {
                    if value.ty == Type::Text { value } else { value.wrap(ExprKind::Text(vec![None]), Type::Text) }
                };
                (ActionKind::Print, self.only_argument(call, parameter)?.map(as_text))
            }
            SpecialKind::Emit => {
                let event = self.only_argument(call, parameter)?;
                (ActionKind::Emit, self.event_to_emit(event)?)
            }
            SpecialKind::WaitFrames => (ActionKind::Wait(Wait::Frames), self.only_argument(call, parameter)?),
            SpecialKind::WaitSeconds => (ActionKind::Wait(Wait::Seconds), self.only_argument(call, parameter)?),
            SpecialKind::WaitForever => {
                self.arguments(call, &call.arguments, &[]);
                return Some(self.act(Vec::new(), ActionKind::Wait(Wait::Forever), Vec::new(), Type::Nothing, span));
            }
            SpecialKind::Attach => return self.attach(call),
            SpecialKind::NewHandle => return Some(self.new_handle(call)),
            SpecialKind::WaitUntil => return self.wait_until(call, special),
            SpecialKind::WaitFor => return self.wait_for(call, special),
            SpecialKind::Cancelled if self.body.in_defer => {
                self.arguments(call, &call.arguments, &[])?;
                return Some(Expr::leaf(ExprKind::Cancelled, Type::Bool, span).into());
            }
            SpecialKind::Cancelled => {
                return Some(self.fail(Diagnostic::error(span, "`Cancelled()` can be written only in a `defer`")));
            }
            SpecialKind::Events => {
                let error = Diagnostic::error(span, "`Events` can stand only as the head of a `for` loop");
                return Some(
                    self.fail(error.note("write `for (event in Events(…)) { … }`, or `WaitFor(…)` for one event")),
                );
            }
        };
        Some(self.act(argument.before, kind, vec![argument.value], Type::Nothing, span))
    }

    pub(super) fn only_argument(&mut self, call: &Call, parameter: Option<Parameter>) -> Option<Code> {
        self.arguments(call, &call.arguments, parameter.as_slice())?.pop().map(|(_, code)| code)
    }

    fn event_to_emit(&mut self, code: Code) -> Option<Code> {
        match code.value.ty {
            Type::Struct(named) if self.program.types[named].is_event => return Some(code),
            Type::Error => {}
            ref other @ (Type::Nothing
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
            | Type::List(_)
            | Type::Optional(_)
            | Type::Listener(_)
            | Type::Line
            | Type::Rng
            | Type::Tagged(_)
            | Type::Map(_)
            | Type::Unknown) => {
                self.error(code.value.span, format!("`Emit` takes an event, but this is {}", self.a(other)))
            }
        }
        None
    }

    fn builtin_function(&mut self, call: &Call, overloads: &'static [Builtin]) -> Option<Code> {
        self.note(call.name.span, Meaning::BuiltIn(call.name.text.clone()));
        let widest =
            overloads.iter().rfind(|builtin| builtin.parameters.len() == call.arguments.len()).unwrap_or(&overloads[0]);
        let parameters: Vec<_> = widest.names.split_whitespace().map(|name| Parameter::required(name, None)).collect();
        let arguments = self.arguments(call, &call.arguments, &parameters)?;
        let mut by_position: Vec<_> = arguments.iter().collect();
        by_position.sort_by_key(|(position, _)| position);
        if by_position.iter().any(|(_, code)| code.is_error()) {
            return None;
        }
        // If none fits, the arguments are held against the one that takes the first, for an error that names a place.
        let values = by_position.iter().map(|(_, code)| &code.value);
        let takes_first = |builtin: &&Builtin| {
            builtin.parameters.len() == values.len()
                && super::widening::widens(&by_position[0].1.value, &builtin.parameters[0].given(&Type::Unknown))
        };
        let builtin =
            first_fitting(overloads, values.clone(), &Type::Unknown).or_else(|| overloads.iter().rfind(takes_first));
        let builtin = builtin.or_else(|| overloads.iter().find(|builtin| builtin.parameters.len() == values.len()))?;
        let convert = |(position, code): (usize, Code)| {
            (position, self.convert_argument(builtin.name, code, &builtin.parameters[position].given(&Type::Unknown)))
        };
        let mut arguments: Arguments = arguments.into_iter().map(convert).collect();
        if builtin.name == "Assert" && self.program.has_tests && arguments.len() == 1 {
            return Some(self.assert_showing_values(arguments.remove(0).1, call));
        }
        Some(self.run_builtin(builtin, arguments, &Type::Unknown, call.name.span, call.span))
    }

    /// `place` is where a fault in it is reported.
    pub(super) fn run_builtin(
        &mut self,
        builtin: &'static Builtin,
        arguments: Arguments,
        element: &Type,
        place: Span,
        span: Span,
    ) -> Code {
        let (before, arguments) = self.evaluate_arguments(arguments);
        let ty = if builtin.result == Shape::Keys {
            builtin.result.on(&arguments[0].ty)
        } else {
            builtin.result.given(element)
        };
        if builtin.has_effect() {
            return self.act(before, ActionKind::Builtin(builtin, None), arguments, ty, place.to(span));
        }
        Code { before, value: Expr::new(ExprKind::Apply(builtin, place), arguments, ty, span) }
    }
}
