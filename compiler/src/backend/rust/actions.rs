//! Calls and the other actions that do not wait.

use super::{
    METER,
    function::Writer,
    text::{call, enclosed},
};
use crate::{
    builtins::{Builtin, Needs, Shape},
    hir::{Action, ActionKind, Expr, ExprKind, FunctionId, Modes, Owner, Type, Variable},
    sources::Span,
};

fn may_fault(expr: &Expr) -> bool {
    let mut faults = false;
    expr.walk(&mut |part| {
        faults |= matches!(part.kind, ExprKind::Index(_) | ExprKind::Text(_) | ExprKind::List)
            || matches!(part.kind, ExprKind::Apply(builtin, _) if builtin.faults)
    });
    faults
}

/// Whether it is a local or a part of one, and so can be lent while the context is.
fn is_in_local(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Field(_) | ExprKind::Index(_) => is_in_local(&expr.operands[0]),
        _ => matches!(expr.kind, ExprKind::Read(Variable::Local(_)) | ExprKind::Take(_)),
    }
}

/// A place of this type, as a host function takes it.
pub fn lend(ty: &Type, place: String) -> String {
    match (ty, ty.required()) {
        _ if ty.is_copy() => place,
        (Type::Optional(_), Type::Struct(_)) => place + ".as_ref()",
        (Type::Optional(_), _) => place + ".as_deref()",
        _ => format!("&{place}"),
    }
}

impl Writer<'_> {
    pub(super) fn action(&self, action: &Action) -> String {
        let (span, arguments) = (action.span, &action.arguments);
        let done = match &action.kind {
            ActionKind::Call(callee) => {
                let (counted, mut arguments) = self.counted_call(action, *callee);
                arguments.splice(0..0, ["cx".into(), self.host_for(*callee).into()]);
                let called = call(&(self.module_of(*callee) + "::call"), &arguments);
                return counted + &self.with_outcome(action, &self.noted_call(action, *callee, &called));
            }
            ActionKind::Host(host) => {
                let (bound, mut called) = self.host_call(*host, action, false);
                if !self.emitter.program.is_flat(&self.emitter.program.hosts[*host].signature.result) {
                    called = format!("rt::adopt({called}, {METER})");
                }
                if bound.is_empty() {
                    self.at(span, &called)
                } else {
                    format!("{{\n{bound}let outcome = {};\noutcome\n}}", self.at(span, &called))
                }
            }
            ActionKind::Builtin(builtin, place) => {
                let changed = place.as_ref().map(|place| format!("&mut {}", self.place_mut(place)));
                self.call_builtin(builtin, changed, arguments, span)
            }
            ActionKind::Print => self.at(span, &format!("rt::print({}, host, {METER})", self.lent(&arguments[0]))),
            ActionKind::Emit => self.at(span, &format!("rt::emit({}, {METER})", self.borrowed(&arguments[0]))),
            ActionKind::Spawn { function, modes, owner } => self.spawn(*function, *modes, *owner, action),
            ActionKind::Listen { event, fields } => self.open_event_wait("listen", *event, *fields, action),
            ActionKind::CheckBacklog(listener) => {
                self.at(span, &format!("rt::check_backlog(cx, {})", self.local(*listener)))
            }
            ActionKind::StopListening(listener) => format!("rt::abandon(cx, host, &mut {})", self.local(*listener)),
            ActionKind::DebugPoint(_) => unreachable!("only interpreted programs have debug_points"),
            ActionKind::Wait(_) => unreachable!("a wait is a state of its own"),
        };
        self.with_result(action, &done)
    }

    pub(super) fn with_result(&self, action: &Action, done: &str) -> String {
        action.result.map_or_else(|| format!("{done};\n"), |result| self.declare(result, done))
    }

    fn module_of(&self, function: FunctionId) -> String {
        if self.emitter.program.functions[function].declared.unit == self.function.declared.unit {
            format!("super::{}", self.emitter.names.functions[function].module)
        } else {
            self.emitter.path_of(function)
        }
    }

    pub(super) fn machine_of(&self, function: FunctionId) -> String {
        format!("{}::{}", self.module_of(function), self.emitter.names.functions[function].machine)
    }

    /// The host, as this function passes it to that one.
    pub(super) fn host_for(&self, callee: FunctionId) -> &'static str {
        if self.machine.is_hot && !self.emitter.machines[callee].is_hot { "host.__erased()" } else { "host" }
    }

    /// Adds a statement that works out an argument, and gives its name.
    fn bind(&self, index: usize, argument: &Expr, bound: &mut String) -> String {
        *bound +=
            &format!("let argument_{index}: {} = {};\n", self.emitter.rust_type(&argument.ty), self.value(argument));
        format!("argument_{index}")
    }

    /// The statements that count a call against the limits, and its arguments.
    pub(super) fn counted_call(&self, action: &Action, callee: FunctionId) -> (String, Vec<String>) {
        let binds = action.arguments.iter().any(may_fault);
        let mut bound = String::new();
        let passed =
            |(index, argument)| if binds { self.bind(index, argument, &mut bound) } else { self.value(argument) };
        let arguments = action.arguments.iter().enumerate().map(passed).collect();
        let recursive = self.emitter.program.functions[callee].flow.recursive;
        let count = self.at(action.span, if recursive { "rt::count_recursive(cx)" } else { "rt::count(cx)" });
        (format!("{bound}{count};\n"), arguments)
    }

    /// Notes the call while the callee runs, if a fault's trace or the limit on recursion needs it.
    pub(super) fn noted_call(&self, action: &Action, callee: FunctionId, called: &str) -> String {
        let (flow, mut called) = (self.emitter.program.functions[callee].flow, called.to_owned());
        if flow.recursive {
            let again = if flow.waits { "re" } else { "" };
            called = format!("rt::leave_recursion(rt::{again}enter_recursion(cx), {called}, cx)");
        }
        if flow.catches {
            called = format!("rt::leave(rt::enter(cx, {}), {called}, cx)", self.site(action.span));
        }
        called
    }

    /// Gives a callee's outcome this call's place if it is a fault, and else its local.
    pub(super) fn with_outcome(&self, action: &Action, outcome: &str) -> String {
        self.with_result(action, &self.at(action.span, outcome))
    }

    /// Gives the statements that must come before a ticket is opened, and the call.
    pub(super) fn host_call(&self, host: usize, action: &Action, takes_ticket: bool) -> (String, String) {
        let (emitter, method) = (self.emitter, &self.emitter.names.hosts[host]);
        let scope = emitter.program.hosts[host].declared.scope;
        let mut bound = String::new();
        let mut arguments = vec!["cx".to_string()];
        arguments.extend(emitter.program.scopes[scope].this.map(|handle| emitter.this(&Type::Handle(handle))));
        arguments.extend(action.arguments.iter().enumerate().map(|(index, argument)| {
            let place = match argument {
                // It may need the meter, and must fault before a ticket is opened.
                _ if may_fault(argument) => self.bind(index, argument, &mut bound),
                _ if argument.ty.is_copy() => return self.value(argument),
                _ if argument.ty == Type::Text && matches!(argument.kind, ExprKind::Literal(_)) => {
                    return self.lent(argument);
                }
                _ if is_in_local(argument) => self.place(argument),
                _ => self.receiver(argument),
            };
            lend(&argument.ty, place)
        }));
        arguments.extend(takes_ticket.then(|| "ticket".into()));
        let function = if emitter.names.ambiguous_hosts.contains(method) {
            arguments.insert(0, "host".into());
            format!("api::{}::{method}", emitter.trait_name(scope))
        } else {
            format!("host.{method}")
        };
        (bound, call(&function, &arguments))
    }

    /// A call of the built-in's Rust function. `changed` is the place that it changes.
    pub(super) fn call_builtin(
        &self,
        builtin: &Builtin,
        changed: Option<String>,
        operands: &[Expr],
        span: Span,
    ) -> String {
        let (first, last) = match builtin.needs {
            Needs::Nothing => (None, None),
            Needs::Meter => (None, Some(METER)),
            Needs::Seed => (Some("rt::random_bits(cx)"), Some(METER)),
            Needs::Context | Needs::ContextMut => (None, Some("cx")),
        };
        let shapes = &builtin.parameters[usize::from(changed.is_some())..];
        let keeps = matches!(builtin.rust, "push" | "insert");
        let operands = operands.iter().zip(shapes).enumerate().map(|(index, (operand, shape))| match shape {
            Shape::Is(Type::Text) if (builtin.rust, index) == ("set_joined", 0) => self.value(operand),
            Shape::Is(Type::Text) if builtin.rust == "set_joined" => format!("&rt::identity({})", self.value(operand)),
            Shape::Is(Type::Text) if builtin.rust != "characters" => self.lent(operand),
            Shape::Is(Type::Text) | Shape::List => self.borrowed(operand),
            Shape::Is(_) => self.value(operand),
            _ if keeps => self.value(operand),
            _ => self.borrowed(operand),
        });
        let arguments: Vec<_> =
            first.map(String::from).into_iter().chain(changed).chain(operands).chain(last.map(String::from)).collect();
        let called = call(&format!("rt::{}", builtin.rust), &arguments);
        if builtin.faults { self.at(span, &called) } else { called }
    }

    fn spawn(&self, function: FunctionId, modes: Modes, owner: Owner, action: &Action) -> String {
        let mut arguments = self.values(&action.arguments);
        let owner = match owner {
            Owner::Inherited => "None".into(),
            Owner::Nobody => "Some(rt::OwnerKey::NOBODY)".into(),
            Owner::LastArgument => format!("Some(rt::OwnerKey::of({}))", arguments.pop().unwrap_or_default()),
        };
        let modes = Modes::NAMES.into_iter().filter(|name| modes.has(name));
        let modes = modes.map(|name| format!("rt::Modes::{}", name.to_uppercase()));
        let modes = modes.reduce(|all, mode| format!("{all}.with({mode})")).unwrap_or("rt::Modes::NONE".into());
        let machine = self.emitter.root_machine(function, &call(&(self.machine_of(function) + "::new"), &arguments));
        let id = self.module_of(function) + "::ID";
        self.at(action.span, &call("rt::spawn", &[id, machine, owner, modes, "cx".into()]))
    }

    pub(super) fn open_event_wait(&self, function: &str, event: usize, fields: u64, action: &Action) -> String {
        let event = self.emitter.rust_type(&Type::Struct(event));
        let values = action.arguments.iter().map(|value| {
            if self.emitter.program.is_flat(&value.ty) {
                format!("rt::Data::to_value({})", self.borrowed(value))
            } else {
                self.at(action.span, &format!("rt::converted({}, {METER})", self.borrowed(value)))
            }
        });
        let values = enclosed("&[", &values.collect::<Vec<_>>(), "]");
        format!("rt::{function}(<{event} as ::waitscript::Event>::INDEX, {fields}, {values}, cx)")
    }
}
