//! Calls and the other actions that do not wait.

use super::{
    bridge::{CallHost, HostCall},
    ops::Interpreter,
};
use crate::{
    Host, Text, TicketId,
    interpreted::{
        debug::Frame,
        machine::{Activation, Live, Vars},
    },
    support::{self as rt, Data, Modes, OwnerKey, Step, Value, WaitId},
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
            ActionKind::Builtin(builtin, place) => return self.builtin(builtin, place.as_ref(), arguments, span),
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
        let (arguments, callee) = (self.values(&action.arguments)?, rt::version(callee as u32, self.cx) as usize);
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

    fn builtin(
        &mut self,
        builtin: &Builtin,
        place: Option<&Place>,
        mut arguments: Vec<Value>,
        span: Span,
    ) -> Step<Value> {
        let outcome = match place {
            None => (builtin.run)(&mut arguments, &mut self.cx.0.scheduler),
            Some(place) => {
                let (target, runtime) = self.place(place)?;
                arguments.insert(0, core::mem::take(target));
                let outcome = (builtin.run)(&mut arguments, runtime);
                *target = arguments.swap_remove(0);
                outcome
            }
        };
        self.at(span, outcome)
    }
}
