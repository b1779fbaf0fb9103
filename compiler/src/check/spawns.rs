//! `spawn`, and calls with `as`.

use super::{Checker, Code, Meaning, foreign};
use crate::{
    builtins,
    diagnostic::Diagnostic,
    hir::{ActionKind, FunctionId, Modes, Owner, Type, Wait},
    resolve::{self, Class, Symbol},
    span::Span,
    syntax::{
        ast::{self, Call, Name},
        habits,
    },
};

impl Checker<'_> {
    pub(super) fn spawn(&mut self, modes: &[Name], call: &Call, owner: Option<&ast::Expr>, span: Span) -> Code {
        let modes = resolve::modes(modes, &mut self.diagnostics);
        let Some((function, code)) = self.start(modes, call, owner, span) else { return self.placeholder(span) };
        if self.body.in_defer
            && owner.is_none()
            && !modes.has("persistent")
            && !self.program.modes(function).has("persistent")
        {
            let warning = Diagnostic::warning(
                span,
                "this spawn never starts if the defer runs because its owner was retired or the scene ended",
            );
            self.report(warning.note("write `spawn persistent …`, or give it an owner with `as`"));
        }
        code
    }

    pub(super) fn call_as(&mut self, callee: &ast::Expr, owner: &ast::Expr, span: Span) -> Code {
        if let ast::ExprKind::Name(name) = &owner.kind
            && foreign::is_type(&name.text)
            && !self.names_a_value(&name.text)
        {
            let error = Diagnostic::error(span, "`as` names the owner of a call; it does not convert types");
            return self.fail(error.note(habits::CONVERSION));
        }
        let ast::ExprKind::Call(call) = &callee.kind else {
            let error = Diagnostic::error(callee.span, "only a call of a function can stand before `as`");
            let note = "`as` binds more loosely than any operator, so write `(Haggle(20) as trader) ?? 0`; \
                it does not convert types";
            return self.fail(error.note(note));
        };
        let Some((function, task)) = self.start(Modes::default(), call, Some(owner), span) else {
            self.body.effects.note_mistake();
            return self.placeholder(span);
        };
        let result = &self.program.functions[function].signature.result;
        let ty = if *result == Type::Nothing { Type::Bool } else { result.clone().optional() };
        self.act(task.before, ActionKind::Wait(Wait::Child(function)), vec![task.value], ty, span)
    }

    /// Gives the function and the code that gives its task.
    fn start(
        &mut self,
        modes: Modes,
        call: &Call,
        owner: Option<&ast::Expr>,
        span: Span,
    ) -> Option<(FunctionId, Code)> {
        let (owner, handle) = match owner {
            None => (Owner::Inherited, None),
            Some(ast::Expr { kind: ast::ExprKind::None, .. }) => (Owner::Nobody, None),
            Some(handle) => (Owner::LastArgument, Some(self.value(handle, None))),
        };
        let function = match handle.as_ref().map(|code| &code.value) {
            None => self.startable(&call.name, owner, None),
            Some(value) if let Type::Handle(handle) = value.ty => self.startable(&call.name, owner, Some(handle)),
            Some(value) => {
                if value.ty != Type::Error {
                    let error = Diagnostic::error(
                        value.span,
                        format!("a handle or `none` must follow `as`, but this is {}", self.a(&value.ty)),
                    );
                    self.report(
                        error.maybe_note(
                            matches!(value.ty, Type::Optional(_))
                                .then_some("open the optional first, with `if (var v = …)`"),
                        ),
                    );
                }
                None
            }
        };
        let Some(function) = function else {
            self.skip_arguments(call);
            return None;
        };
        let symbol = self.program.functions[function].wraps.map_or(Symbol::Function(function), Symbol::Host);
        self.note(call.name.span, Meaning::Symbol(symbol));
        let mut arguments = self.arguments_of(call, &self.program.functions[function].signature.clone())?;
        arguments.extend(handle.map(|handle| (usize::MAX, handle)));
        let (before, arguments) = self.evaluate_arguments(arguments);
        Some((function, self.act(before, ActionKind::Spawn { function, modes, owner }, arguments, Type::Task, span)))
    }

    /// The function that a spawn or a call with `as` means. `handle` is the type of the owner after `as`.
    fn startable(&mut self, name: &Name, owner: Owner, handle: Option<usize>) -> Option<FunctionId> {
        let (program, text) = (&self.program, &name.text);
        let this_of = |function: FunctionId| program.scopes[program.functions[function].declared.scope].this;
        let symbol = self.find(text, Class::Callable);
        let callable = match symbol {
            Some(Symbol::Function(function)) => Some(function),
            Some(Symbol::Host(host)) => program.hosts[host].wrapper,
            _ => None,
        };
        let unclear = self.symbols.is_unclear(program, self.body.unit, self.body.scope);
        if let Some(function) = callable.filter(|&function| {
            owner == Owner::Inherited || this_of(function).is_none() || this_of(function) == handle || unclear
        }) {
            return Some(function);
        }
        let shared = self
            .symbols
            .shared_in(program, self.body.unit)
            .get(text)
            .into_iter()
            .flatten()
            .filter(|_| owner != Owner::Inherited);
        let shared: Vec<_> = shared
            .filter_map(|symbol| if let Symbol::Function(function) = symbol { Some(*function) } else { None })
            .collect();
        let fitting: Vec<_> = shared.iter().copied().filter(|&function| this_of(function) == handle).collect();
        let owner_name = |handle: Option<usize>| {
            handle.map_or("no owner".into(), |handle| format!("an owner of type `{}`", program.handles[handle].name))
        };
        let scope_of = |function: FunctionId| program.scope_name(program.functions[function].declared.scope);
        let message = match (&fitting[..], callable.or(shared.first().copied())) {
            ([only], _) => return Some(*only),
            ([first, second, ..], _) => format!(
                "`{text}` is ambiguous: scopes `{}` and `{}` both share one for {}",
                scope_of(*first),
                scope_of(*second),
                owner_name(handle)
            ),
            (_, Some(function)) => format!(
                "`{text}` of scope `{}` runs with {} as its `this`, but `as` gives it {}",
                scope_of(function),
                owner_name(this_of(function)),
                owner_name(handle)
            ),
            _ if symbol.is_some() || builtins::is_function(text) => format!(
                "`{text}` cannot be started: only a script function or a `wait function` can, with `spawn` or `as`"
            ),
            _ => {
                self.unknown(name, Class::Callable);
                return None;
            }
        };
        self.error(name.span, message);
        None
    }
}
