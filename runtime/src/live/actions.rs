//! Calls and the other actions that do not wait: what `emit/actions.rs` in the compiler writes out.

use super::{
    bridge::{CallHost, HostCall},
    debug::Frame,
    machine::{Activation, Live, Vars},
    ops::{Interpreter, parts_mut},
};
use crate::{
    Host, Text, TicketId,
    generated::{self as rt, Data, Modes, OwnerKey, Problem, Step, Value, WaitId},
};
use waitscript_compiler::__private::{
    Builtin, Span,
    program::{Action, ActionKind, FunctionId, Owner, Place, Type},
};

fn argument<T: Data>(arguments: &[Value], position: usize) -> T {
    T::from_value(&arguments[position])
}

impl<P: CallHost<H>, H: Host> Interpreter<'_, P, H> {
    pub fn act(&mut self, action: &Action) -> Step<Value> {
        if let ActionKind::Call(callee) = action.kind {
            return self.call(action, callee);
        }
        let (mut arguments, span) = (self.values(&action.arguments)?, action.span);
        match &action.kind {
            ActionKind::Host(function) => return self.call_host(*function, &arguments, None, span),
            ActionKind::Builtin(builtin, None) => return self.apply(builtin, &arguments, span),
            ActionKind::Builtin(builtin, Some(place)) => return self.change(builtin, place, &arguments, span),
            ActionKind::Print => self.host.on_print(&argument::<Text>(&arguments, 0)),
            ActionKind::Emit => {
                let Type::Struct(event) = action.arguments[0].ty else { unreachable!("only events are emitted") };
                self.cx.0.scheduler.emit(event as u32, &arguments[0]);
            }
            ActionKind::Spawn { function, modes, owner } => {
                let owner = match (owner, action.arguments.last().map(|last| &last.ty)) {
                    (Owner::Inherited, _) => None,
                    (Owner::LastArgument, Some(&Type::Handle(kind)))
                        if let Some(Value::Handle(id)) = arguments.pop() =>
                    {
                        Some(OwnerKey { kind: kind as u8, id })
                    }
                    _ => Some(OwnerKey::NOBODY),
                };
                let machine = (P::BRIDGE.from_live)(Live::new(&self.cx.0.link().code, *function as u32, arguments));
                let spawned = rt::spawn(self.cx, *function as u32, machine, owner, Modes(modes.0));
                return self.at(span, spawned).map(Value::Task);
            }
            ActionKind::Listen { event, fields } => {
                return Ok(rt::listen(self.cx, *event as u32, *fields, &arguments).to_value());
            }
            ActionKind::CheckBacklog(listener) => {
                let listener = WaitId::from_value(self.local(*listener));
                self.at(span, rt::check_backlog(self.cx, listener))?;
            }
            ActionKind::StopListening(listener) => {
                let listener = core::mem::replace(self.local(*listener), WaitId::blank().to_value());
                rt::abandon(self.cx, self.host, &mut WaitId::from_value(&listener));
            }
            ActionKind::Call(_) | ActionKind::Landmark(_) => unreachable!("these were dealt with before"),
            ActionKind::Wait(_) => unreachable!("a wait is a state of its own"),
        }
        Ok(Value::None)
    }

    fn call(&mut self, action: &Action, callee: FunctionId) -> Step<Value> {
        let mut activation = self.counted_call(action, callee)?;
        self.resume_callee(action.span, &mut activation)
    }

    /// Works out the arguments, then counts the call against the limits.
    pub fn counted_call(&mut self, action: &Action, callee: FunctionId) -> Step<Activation> {
        let arguments = self.values(&action.arguments)?;
        let recursive = self.code.program.functions[callee].flow.recursive;
        let counted = if recursive { rt::count_recursive(self.cx) } else { rt::count(self.cx) };
        self.at(action.span, counted)?;
        Ok(Activation::new(self.code, callee as u32, arguments))
    }

    /// Runs a callee so that a fault in it has this call in its trace.
    pub fn resume_callee(&mut self, span: Span, Activation { vars, at }: &mut Activation) -> Step<Value> {
        let outcome = self.within_call(span, vars, |callee| callee.resume_body(at));
        self.at(span, outcome)
    }

    /// Notes the call meanwhile, if a fault's trace or the limit on recursion needs it.
    pub fn within_call<T>(&mut self, span: Span, vars: &mut Vars, run: impl FnOnce(&mut Interpreter<P, H>) -> T) -> T {
        let flow = self.code.program.functions[vars.function as usize].flow;
        let outer = flow.catches.then(|| {
            let (line, column) = self.code.line_and_column(span);
            rt::enter(self.cx, self.vars.function, line, column)
        });
        let depth = flow.recursive.then(|| rt::enter_recursion(self.cx));
        let caller = Frame { vars: self.vars, span, caller: self.caller };
        let outcome = run(&mut Interpreter::new(self.code, vars, self.cx, self.host, Some(&caller)));
        let outcome = if let Some(depth) = depth { rt::leave_recursion(depth, outcome, self.cx) } else { outcome };
        if let Some(outer) = outer { rt::leave(outer, outcome, self.cx) } else { outcome }
    }

    pub fn call_host(
        &mut self,
        function: usize,
        arguments: &[Value],
        ticket: Option<TicketId>,
        span: Span,
    ) -> Step<Value> {
        self.cx.0.publish_globals();
        let call = HostCall { function: self.cx.0.link().host_function(function), arguments, ticket };
        let outcome = P::call_host(call, self.cx, self.host);
        self.at(span, outcome)
    }

    /// The built-ins that change no variable.
    pub fn apply(&mut self, builtin: &Builtin, arguments: &[Value], span: Span) -> Step<Value> {
        let cx = &mut *self.cx;
        Ok(match builtin.rust {
            "cancel" => {
                rt::cancel(cx, argument(arguments, 0));
                Value::None
            }
            "done" => rt::done(cx, argument(arguments, 0)).to_value(),
            "delta_time" => rt::delta_time(cx).to_value(),
            "time" => rt::time(cx).to_value(),
            "random" => rt::random(cx).to_value(),
            "random_float" => rt::random_float(cx, argument(arguments, 0), argument(arguments, 1)).to_value(),
            "random_int" => {
                let drawn = rt::random_int(cx, argument(arguments, 0), argument(arguments, 1));
                self.at(span, drawn)?.to_value()
            }
            "assert" => self.at(span, rt::assert(argument(arguments, 0)))?.to_value(),
            "assert_with" => {
                self.at(span, rt::assert_with(argument(arguments, 0), &argument::<Text>(arguments, 1)))?.to_value()
            }
            other => unreachable!("`{other}` is worked out as an expression"),
        })
    }

    /// The built-ins that change a string or a list in place.
    fn change(&mut self, builtin: &Builtin, place: &Place, arguments: &[Value], span: Span) -> Step<Value> {
        let seed = if builtin.rust == "shuffle" { rt::random_bits(self.cx) } else { 0 };
        let max = rt::max_length(self.cx);
        let outcome = change(builtin, self.place(place)?, arguments, max, seed);
        self.at(span, outcome)
    }
}

fn change(builtin: &Builtin, target: &mut Value, arguments: &[Value], max: usize, seed: u64) -> Result<Value, Problem> {
    if let Value::Text(text) = target {
        return Ok(rt::append(max, text, &argument::<Text>(arguments, 0))?.to_value());
    }
    let list = parts_mut(target);
    Ok(match builtin.rust {
        "push" => rt::push(max, list, argument(arguments, 0))?.to_value(),
        "insert" => rt::insert(max, list, argument(arguments, 0), argument(arguments, 1))?.to_value(),
        "pop" | "pop_optional" => rt::pop(list).unwrap_or_default(),
        "remove" => rt::remove(list, &arguments[0]).to_value(),
        "remove_at" => rt::remove_at(list, argument(arguments, 0))?,
        "clear" => {
            rt::clear(list);
            Value::None
        }
        "shuffle" => {
            rt::shuffle(seed, list);
            Value::None
        }
        other => unreachable!("`{other}` changes no list"),
    })
}
