//! Calls and the other actions that do not wait: what `emit/actions.rs` in the compiler writes out.

use super::{
    bridge::{CallHost, HostCall},
    debug::Frame,
    machine::{Activation, Live, Vars},
    ops::{Interpreter, parts_mut},
};
use crate::{
    Host, Text, TicketId,
    scheduler::Scheduler,
    support::{self as rt, Data, Modes, OwnerKey, Problem, Step, Value, WaitId},
};
use alloc::vec::Vec;
use waitscript_compiler::__private::{
    Builtin, Span,
    hir::{Action, ActionKind, FunctionId, Owner, Place, Type},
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
            ActionKind::Builtin(builtin, Some(place)) => return self.change(builtin, place, arguments, span),
            ActionKind::Print => {
                let printed = rt::print(&argument::<Text>(&arguments, 0), self.host, &mut self.cx.0.scheduler);
                self.at(span, printed)?;
            }
            ActionKind::Emit => {
                let Type::Struct(event) = action.arguments[0].ty else { unreachable!("only events are emitted") };
                let emitted = rt::emit_as(event as u32, &arguments[0], &mut self.cx.0.scheduler);
                self.at(span, emitted)?;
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
                let spawned = rt::spawn(*function as u32, machine, owner, Modes(modes.0), self.cx);
                return self.at(span, spawned).map(Value::Task);
            }
            ActionKind::Listen { event, fields } => {
                self.pay_for_filter(&arguments, span)?;
                return Ok(rt::listen(*event as u32, *fields, &arguments, self.cx).to_value());
            }
            ActionKind::CheckBacklog(listener) => {
                let listener = WaitId::from_value(self.local(*listener));
                self.at(span, rt::check_backlog(self.cx, listener))?;
            }
            ActionKind::StopListening(listener) => {
                let listener = core::mem::replace(self.local(*listener), WaitId::blank().to_value());
                rt::abandon(self.cx, self.host, &mut WaitId::from_value(&listener));
            }
            ActionKind::Call(_) | ActionKind::DebugPoint(_) => unreachable!("these were dealt with before"),
            ActionKind::Wait(_) => unreachable!("a wait is a state of its own"),
        }
        Ok(Value::None)
    }

    pub fn pay_for_filter(&mut self, values: &[Value], span: Span) -> Step<()> {
        let paid = values.iter().try_for_each(|value| rt::pay_to_convert(value, &mut self.cx.0.scheduler));
        self.at(span, paid)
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
        let enter = if flow.waits { rt::reenter_recursion } else { rt::enter_recursion };
        let depth = flow.recursive.then(|| enter(self.cx));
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
        let outcome = rt::adopt(P::call_host(call, self.cx, self.host), &mut self.cx.0.scheduler);
        self.at(span, outcome)
    }

    /// The built-ins that change no variable.
    pub fn apply(&mut self, builtin: &Builtin, arguments: &[Value], span: Span) -> Step<Value> {
        let cx = &mut *self.cx;
        Ok(match builtin.rust {
            "cancel" => {
                rt::cancel(argument(arguments, 0), cx);
                Value::None
            }
            "done" => rt::done(argument(arguments, 0), cx).to_value(),
            "delta_time" => rt::delta_time(cx).to_value(),
            "time" => rt::time(cx).to_value(),
            "random" => rt::random(cx).to_value(),
            "random_float" => rt::random_float(argument(arguments, 0), argument(arguments, 1), cx).to_value(),
            "random_int" => {
                let drawn = rt::random_int(argument(arguments, 0), argument(arguments, 1), cx);
                self.at(span, drawn)?.to_value()
            }
            "work" => {
                let paid = rt::work(argument(arguments, 0), &mut cx.0.scheduler);
                self.at(span, paid)?.to_value()
            }
            "assert" => self.at(span, rt::assert(argument(arguments, 0)))?.to_value(),
            "assert_with" => {
                self.at(span, rt::assert_with(argument(arguments, 0), &argument::<Text>(arguments, 1)))?.to_value()
            }
            other => unreachable!("`{other}` is worked out as an expression"),
        })
    }

    /// The built-ins that change a string or a list in place.
    fn change(&mut self, builtin: &Builtin, place: &Place, arguments: Vec<Value>, span: Span) -> Step<Value> {
        let seed = if builtin.rust == "shuffle" { rt::random_bits(self.cx) } else { 0 };
        let (target, meter) = self.place(place)?;
        let outcome = change(builtin, target, arguments, seed, meter);
        self.at(span, outcome)
    }
}

fn change(
    builtin: &Builtin,
    target: &mut Value,
    mut arguments: Vec<Value>,
    seed: u64,
    meter: &mut Scheduler,
) -> Result<Value, Problem> {
    if let Value::Text(text) = target {
        let last = Text::from_value(&arguments.pop().unwrap_or_default());
        return Ok(match arguments.pop() {
            Some(Value::Text(first)) => rt::set_joined(text, first, &last, meter)?,
            _ => rt::append(text, &last, meter)?,
        }
        .to_value());
    }
    let (list, arguments) = (parts_mut(target), &arguments);
    Ok(match builtin.rust {
        "push" => rt::push(list, argument(arguments, 0), meter)?.to_value(),
        "insert" => rt::insert(list, argument(arguments, 0), argument(arguments, 1), meter)?.to_value(),
        "pop" | "pop_optional" => rt::pop(list, meter)?.unwrap_or_default(),
        "remove" => rt::remove(list, &arguments[0], meter)?.to_value(),
        "remove_at" => rt::remove_at(list, argument(arguments, 0), meter)?,
        "clear" => {
            rt::clear(list);
            Value::None
        }
        "shuffle" => rt::shuffle(seed, list, meter)?.to_value(),
        other => unreachable!("`{other}` changes no list"),
    })
}
