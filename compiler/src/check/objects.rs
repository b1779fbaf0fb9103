//! Calls on handles, and `Attach`.

use super::{Checker, Code, Meaning, arguments::Parameter};
use crate::{
    builtins,
    diagnostic::Diagnostic,
    hir::{
        ActionKind, Expr, ExprKind, FunctionId, Modes, Owner, Program, ScopeId, Statement, Type, Unit, UnitId, Wait,
    },
    resolve::{Class, Symbol, Symbols},
    span::Span,
    syntax::ast::{Call, Name},
};
use waitscript_core::Value;

/// What code in this unit and scope could mean by a name after a handle of this kind. There is one if it is clear.
pub fn callable_on(
    (program, symbols): (&Program, &Symbols),
    (unit, scope): (UnitId, ScopeId),
    kind: usize,
    name: &str,
) -> Vec<Meaning> {
    let is_for_kind = |scope: ScopeId| program.scopes[scope].this == Some(kind);
    let reaches = |&handler: &usize| {
        let own = program.handlers[handler].declared.scope;
        (0..program.scopes.len()).any(|scope| is_for_kind(scope) && program.sees(scope, own))
    };
    let handlers = symbols.handlers.get(name).into_iter().flatten().copied().filter(reaches).map(Meaning::Handler);

    let is_function = |symbol: &Symbol| {
        matches!(symbol, Symbol::Function(_) | Symbol::Host(_)) && is_for_kind(symbol.declared(program).scope)
    };
    let is_open = |symbol: &Symbol| !matches!(symbol, Symbol::Host(host) if !program.hosts[*host].is_shared);
    let open =
        |symbols: Vec<Symbol>| symbols.into_iter().filter(is_function).filter(is_open).map(Meaning::Symbol).collect();
    let [own_module, no_module] = symbols.shared_as(program, unit, name);
    let nearest_first = [
        handlers.collect(),
        symbols
            .find(program, unit, scope, name, Class::Callable)
            .filter(is_function)
            .map(Meaning::Symbol)
            .into_iter()
            .collect(),
        open(own_module.into()),
        open(no_module.into()),
        open(symbols.in_modules(program, unit, name).into_iter().map(|(_, symbol)| symbol).collect()),
    ];
    nearest_first.into_iter().find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default()
}

impl Checker<'_> {
    /// Whether some function or handler has this name, so that a method of the same may not be meant.
    pub(super) fn may_be_on_handle(&self, name: &str) -> bool {
        self.symbols.handlers.contains_key(name)
            || self.find(name, Class::Callable).is_some()
            || self.symbols.shared_as(&self.program, self.body.unit, name).iter().any(|found| !found.is_empty())
            || !self.symbols.in_modules(&self.program, self.body.unit, name).is_empty()
    }

    fn meant_on(&mut self, kind: usize, name: &Name) -> Option<Meaning> {
        self.body.effects.searches = true;
        let mut found =
            callable_on((&self.program, &self.symbols), (self.body.unit, self.body.scope), kind, &name.text);
        let error = match found.len() {
            1 => {
                self.note(name.span, found[0].clone());
                return found.pop();
            }
            0 if self.is_doubtful(&name.text) => return None,
            0 => self.not_on_handle(kind, name),
            _ => {
                let handle = &self.program.handles[kind].name;
                let message =
                    format!("`{}` is ambiguous: several scopes or modules have one for a `{handle}`", name.text);
                Diagnostic::error(name.span, message).note("rename one of them")
            }
        };
        self.report(error);
        None
    }

    fn not_on_handle(&self, kind: usize, name: &Name) -> Diagnostic {
        let (program, text) = (&self.program, &name.text);
        let is_for_kind = |scope: ScopeId| program.scopes[scope].this == Some(kind);
        if let Some(host) = program.hosts.iter().find(|it| it.declared.name == *text && is_for_kind(it.declared.scope))
        {
            let scope = program.scope_name(host.declared.scope);
            return Diagnostic::error(
                name.span,
                format!("`{text}` belongs to scope `{scope}`, which does not share it"),
            )
            .related(host.declared.span, "it is declared here")
            .note("to let other scopes call it on a handle, declare it `shared`");
        }
        let is_private = |it: &crate::hir::Function| it.declared.name == *text && is_for_kind(it.declared.scope);
        let private = self.symbols.private(program, self.files, name, Class::Callable);
        private.filter(|_| program.functions.iter().any(is_private)).unwrap_or_else(|| {
            let handle = self.a(&Type::Handle(kind));
            let shared = program.functions.iter().map(|it| &it.declared).filter(|it| it.shared);
            let others =
                program.hosts.iter().map(|it| &it.declared).chain(program.handlers.iter().map(|it| &it.declared));
            let names = shared.chain(others).filter(|it| is_for_kind(it.scope)).map(|it| &*it.name);
            let hinted = self.diagnostics.has_room_for(crate::diagnostic::Severity::Error);
            Diagnostic::error(name.span, format!("nothing called `{text}` can be called on {handle}"))
                .suggest(text, names.take_while(|_| hinted))
                .note(format!("that takes a handler, or a `shared` function, of a scope whose `this` is {handle}"))
        })
    }

    /// The script function that runs for a symbol.
    fn script_of(&self, meaning: &Meaning) -> Option<FunctionId> {
        match *meaning {
            Meaning::Symbol(Symbol::Function(function)) => Some(function),
            Meaning::Symbol(Symbol::Host(host)) => self.program.hosts[host].wrapper,
            _ => None,
        }
    }

    /// `handle.F(…)`
    pub(super) fn call_on(&mut self, handle: Code, kind: usize, call: &Call, span: Span) -> Code {
        if self.body.function.is_none() {
            return self.fail(super::constants::not_constant(span));
        }
        let Some(meaning) = self.meant_on(kind, &call.name) else {
            self.body.effects.note_mistake();
            return self.skip_arguments(call);
        };
        let (kind, signature) = match meaning {
            Meaning::Symbol(Symbol::Host(host)) if self.program.hosts[host].wrapper.is_none() => {
                (ActionKind::Host(host), &self.program.hosts[host].signature)
            }
            Meaning::Handler(handler) if self.program.handlers[handler].signature.result != Type::Nothing => {
                // Whichever function it turns out to be may have defers.
                self.body.effects.catches = true;
                (ActionKind::CallAttached(handler), &self.program.handlers[handler].signature)
            }
            Meaning::Symbol(Symbol::Function(function))
                if !(self.knows_waits && self.program.functions[function].flow.waits) =>
            {
                self.body.effects.is_provisional = !self.knows_waits;
                (ActionKind::Call(function), &self.program.functions[function].signature)
            }
            _ => {
                let task = self.start_on(handle, &meaning, Modes::default(), call, span);
                return match meaning {
                    Meaning::Handler(handler) => self.act(
                        task.before,
                        ActionKind::Wait(Wait::Handler(handler)),
                        vec![task.value],
                        Type::Bool,
                        span,
                    ),
                    _ => self.wait_for_script(self.script_of(&meaning).expect("all else runs at once"), task, span),
                };
            }
        };
        let signature = signature.clone();
        let (mut before, arguments) = self.arguments_after(handle, call, &signature);
        let arguments = arguments.into_iter().map(|argument| self.detached(&mut before, argument)).collect();
        let result =
            if matches!(kind, ActionKind::CallAttached(_)) { signature.result.optional() } else { signature.result };
        let mut code = self.act(before, kind, arguments, result, span);
        if let Some(Statement::Do(action)) = code.before.last_mut() {
            action.is_on_handle = true;
        }
        code
    }

    /// The handle is worked out first, and passed last.
    fn arguments_after(
        &mut self,
        handle: Code,
        call: &Call,
        signature: &crate::hir::Signature,
    ) -> (Vec<Statement>, Vec<Expr>) {
        let mut arguments = self.arguments_of(call, signature).unwrap_or_default();
        arguments.insert(0, (usize::MAX, handle));
        self.evaluate_arguments(arguments)
    }

    /// `spawn handle.F(…)`
    pub(super) fn spawn_on(&mut self, modes: Modes, handle: Code, call: &Call, span: Span) -> Code {
        let Type::Handle(kind) = handle.value.ty else {
            if !handle.is_error() {
                let message =
                    format!("`spawn` needs a handle before the dot, but this is {}", self.a(&handle.value.ty));
                let hint =
                    matches!(handle.value.ty, Type::Optional(_)).then_some("open it first, with `if (var v = …)`");
                self.report(Diagnostic::error(handle.value.span, message).maybe_note(hint));
            }
            return self.skip_arguments(call);
        };
        match self.meant_on(kind, &call.name) {
            Some(meaning) if matches!(meaning, Meaning::Handler(_)) || self.script_of(&meaning).is_some() => {
                self.start_on(handle, &meaning, modes, call, span)
            }
            Some(_) => {
                let message = format!("`{}` cannot be started: it is the game's, and does not wait", call.name.text);
                self.fail(Diagnostic::error(call.name.span, message).note("leave out `spawn`"))
            }
            None => self.skip_arguments(call),
        }
    }

    fn start_on(&mut self, handle: Code, meaning: &Meaning, modes: Modes, call: &Call, span: Span) -> Code {
        let (kind, signature) = match (meaning, self.script_of(meaning)) {
            (&Meaning::Handler(handler), _) => {
                (ActionKind::SpawnAttached { handler, modes }, &self.program.handlers[handler].signature)
            }
            (_, function) => {
                let function = function.expect("only scripts are started");
                (
                    ActionKind::Spawn { function, modes, owner: Owner::LastArgument },
                    &self.program.functions[function].signature,
                )
            }
        };
        let (before, arguments) = self.arguments_after(handle, call, &signature.clone());
        self.act(before, kind, arguments, Type::Task, span)
    }

    /// Gives nothing after a mistake.
    pub(super) fn attach(&mut self, call: &Call) -> Option<Code> {
        self.body.effects.searches = true;
        let parameters =
            [Parameter::required("handle", None), Parameter::required("file", Some(Type::Text.optional()))];
        let mut arguments = self.arguments(call, &call.arguments, &parameters)?;
        arguments.sort_by_key(|(position, _)| *position);
        let ((_, file), (_, handle)) = (arguments.pop()?, arguments.pop()?);
        let Type::Handle(kind) = handle.value.ty else {
            let message = format!("`Attach` takes a handle first, but this is {}", self.a(&handle.value.ty));
            return (!handle.is_error()).then(|| self.fail(Diagnostic::error(handle.value.span, message)));
        };
        let span = file.value.span;
        let name = if let Value::Text(name) = self.constant(&file)? {
            self.file_for(kind, &name, span)
        } else {
            String::new()
        };
        let literals = [(Value::Int(kind as i64), Type::Int), (Value::Text(name.into()), Type::Text)];
        let Code { mut before, value } = handle;
        let mut arguments = vec![self.detached(&mut before, value)];
        arguments.extend(literals.map(|(value, ty)| Expr::leaf(ExprKind::Literal(value), ty, span)));
        Some(self.act(
            before,
            ActionKind::Builtin(builtins::operator("Attach"), None),
            arguments,
            Type::Nothing,
            call.span,
        ))
    }

    /// Today's name of the file. For kept code it is empty if there is none that fits.
    fn file_for(&mut self, kind: usize, name: &str, span: Span) -> String {
        let (program, is_kept) = (&self.program, self.program.units[self.body.unit].release.is_some());
        let loose = |name: &str| name.replace('\\', "/").to_lowercase().trim_end_matches(".wait").to_string();
        let (wanted, units) = (loose(name), || program.units.iter().filter(|unit| unit.release.is_none()));
        let had_it = |unit: &&Unit| {
            let mut old = program.renamings.get(&unit.span).into_iter().flat_map(|renaming| &renaming.names);
            is_kept && old.any(|(file, _)| file.as_ref().is_some_and(|file| loose(file) == wanted))
        };
        let found = units().find(had_it).or_else(|| units().find(|unit| !unit.is_games() && unit.name() == name));
        let games = || units().find(|unit| unit.is_games() && loose(&unit.own_name()) == wanted);
        let error = match found
            .or_else(|| units().find(|unit| !unit.is_games() && loose(&unit.name()) == wanted))
            .or_else(games)
        {
            Some(unit) if program.scopes[unit.scope].this == Some(kind) => return program.name_in_runtime(unit),
            _ if is_kept || self.symbols.incomplete => return String::new(),
            Some(unit) => {
                let (scope, handle) = (program.scope_name(unit.scope), self.a(&Type::Handle(kind)));
                Diagnostic::error(
                    span,
                    format!("`{}` is in scope `{scope}`, whose `this` is not {handle}", unit.own_name()),
                )
            }
            None => {
                let names: Vec<_> = units().map(Unit::own_name).collect();
                let meant = crate::diagnostic::nearest(name, names.iter().map(String::as_str));
                Diagnostic::error(span, format!("there is no script `{name}`")).note(
                    meant.map_or("give its path in the scripts folder: `'door/cellar'`".into(), |it| {
                        format!("did you mean `'{it}'`?")
                    }),
                )
            }
        };
        self.report(error);
        String::new()
    }
}
