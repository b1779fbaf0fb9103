//! Calls between a pack and other code: the game's, or another pack's.

use super::Vm;
use crate::{
    Context, Program,
    interpreted::machine::Foreign,
    support::{self as rt, Checked, Entered, Meter, Root, Site, Step, Value},
};
use alloc::{boxed::Box, vec::Vec};
use core::{any::Any, mem};
use waitscript_compiler::__private::bytecode::{Argument, Operation};

/// Compiled code does not look at how much stack is left. This is enough for it at the default limits.
const COMPILED_STACK: usize = 1 << 20;

pub(super) fn paid_machine<P: Program>(
    function: u32,
    arguments: Vec<Value>,
    cx: &mut Context<P>,
) -> Checked<P::Machine> {
    arguments.iter().try_for_each(|argument| rt::pay_to_convert(argument, &mut cx.0.scheduler))?;
    Ok(cx.0.new_machine(function, arguments))
}

impl Foreign {
    pub(super) fn open<P: Program>(function: u32, arguments: Vec<Value>, cx: &mut Context<P>) -> Checked<Self> {
        rt::count_call(function, cx)?;
        let machine = paid_machine(function, arguments, cx)?;
        cx.0.scheduler.work(crate::scheduler::budget::price::FOREIGN_CALL)?;
        cx.0.scheduler.allocate(size_of::<P::Machine>() as u64 + machine.boxed_bytes())?;
        Ok(Self { function, machine: Box::new(machine) })
    }

    pub(super) fn resume<P: Program>(
        &mut self,
        caller: Site,
        cx: &mut Context<P>,
        resume: impl FnOnce(&mut P::Machine, &mut Context<P>) -> Step<()>,
    ) -> Step<Value> {
        self.within(caller, cx, resume).map(|()| cx.0.scheduler.turn.result.take().unwrap_or_default())
    }

    pub(super) fn within<P: Program, T>(
        &mut self,
        Site { function, line, column }: Site,
        cx: &mut Context<P>,
        run: impl FnOnce(&mut P::Machine, &mut Context<P>) -> T,
    ) -> T {
        let machine = (&mut *self.machine as &mut dyn Any).downcast_mut().expect("a runtime has one kind of machine");
        cx.0.leave_interpreter(true);
        let entered = Entered::new(function, (line, column), self.function, cx);
        let outer = mem::replace(&mut cx.0.scheduler.turn.is_in_foreign, true);
        let outcome = stacker::maybe_grow(COMPILED_STACK, 4 * COMPILED_STACK, || run(machine, cx));
        cx.0.scheduler.turn.is_in_foreign = outer;
        entered.leave(cx);
        outcome
    }
}

impl Vm<'_> {
    pub(super) fn site_of<Kind>(&self, operation: &Operation<Kind>) -> Site {
        Site { function: self.code.placed(self.function), line: operation.place.0, column: operation.place.1 }
    }

    pub(super) fn take_all(&mut self, arguments: &[Argument]) -> Vec<Value> {
        arguments.iter().map(|&argument| self.registers.take(argument, self.routine)).collect()
    }

    /// It takes the runtime's number.
    pub(super) fn open_foreign<Kind>(&mut self, function: u32, operation: &Operation<Kind>) -> Step<Foreign> {
        let arguments = self.take_all(&operation.arguments);
        let callee = self.game.open_foreign(function, arguments);
        self.at(operation, callee)
    }

    /// Of a function that never waits.
    #[inline(never)]
    pub(super) fn call_foreign<Kind>(&mut self, function: u32, operation: &Operation<Kind>) -> Step<Value> {
        let mut callee = self.open_foreign(function, operation)?;
        self.resume_foreign(&mut callee, operation)
    }

    #[inline(never)]
    pub(super) fn resume_foreign<Kind>(&mut self, callee: &mut Foreign, operation: &Operation<Kind>) -> Step<Value> {
        let outcome = self.game.resume_foreign(callee, self.site_of(operation));
        self.at(operation, outcome)
    }
}
