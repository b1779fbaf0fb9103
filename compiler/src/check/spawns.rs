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
    pub(super) fn spawn(&mut self, words: &[Name], callee: &ast::Expr, owner: Option<&ast::Expr>, span: Span) -> Code {
        let (modes, callee) = (resolve::modes(words, &mut self.diagnostics), self.as_one(callee));
        let code = match (&callee.kind, owner) {
            (ast::ExprKind::Call(call), _) => self.spawn_function(modes, call, owner, span),
            (ast::ExprKind::Suffixed(base, suffixes), None)
                if let [path @ .., ast::Suffix::Method(call)] = &suffixes[..] =>
            {
                let handle = self.suffixed(base, path, true);
                let handle = self.require_value(handle);
                self.spawn_on(modes, handle, call, span)
            }
            (_, Some(owner)) => self
                .fail(Diagnostic::error(owner.span, "a spawn on a handle has that as its owner, so it takes no `as`")),
            _ => self.fail(
                Diagnostic::error(callee.span, "a call must follow `spawn`")
                    .note("write `spawn Walk()` or `spawn guard.Walk()`"),
            ),
        };
        match words.iter().find(|word| &*word.text == "child") {
            Some(word) if !code.is_error() => self.make_child(code, word.span),
            _ => code,
        }
    }

    fn spawn_function(&mut self, modes: Modes, call: &Call, owner: Option<&ast::Expr>, span: Span) -> Code {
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
        let callee = self.as_one(callee);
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
        self.wait_for_script(function, task, span)
    }

    pub(super) fn wait_for_script(&mut self, function: FunctionId, task: Code, span: Span) -> Code {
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
        let other = owner.filter(|owner| !matches!(owner.kind, ast::ExprKind::This | ast::ExprKind::None));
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
        self.note(call.name.own_span(), Meaning::Symbol(symbol));
        if let Some(other) = other.filter(|_| self.program.functions[function].handler.is_some()) {
            let (name, other) =
                (&call.name.text, if let ast::ExprKind::Name(name) = &other.kind { &name.text } else { "other" });
            let warning = Diagnostic::warning(
                call.name.span,
                format!("this runs this file's `{name}`, whatever script the other owner has"),
            );
            self.report(warning.note(format!(
                "`{other}.{name}(…)` runs that of its own script; to share this one, move its work to a function"
            )));
        }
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
        let shared = self.symbols.shared_as(program, self.body.unit, text).into_iter().find(|found| !found.is_empty());
        let script_of = |symbol: &Symbol| match *symbol {
            Symbol::Function(function) => Some(function),
            Symbol::Host(host) => program.hosts[host].wrapper.filter(|_| program.hosts[host].is_shared),
            _ => None,
        };
        let shared: Vec<_> =
            shared.into_iter().flatten().filter(|_| owner != Owner::Inherited).filter_map(script_of).collect();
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
