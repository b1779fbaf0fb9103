//! Calls of script functions.

use super::{Vm, plain};
use crate::{
    interpreted::{
        machine::{Activation, At, Held, with_stack},
        registers::{Frame, Registers},
    },
    support::{self as rt, Step, Stop, Value},
};
use alloc::boxed::Box;
use waitscript_compiler::__private::{
    PACK_RUNNING_DEPTH,
    bytecode::{Instruction, Operation, Routine},
    ir::{DeferId, RegionId},
};

impl<'a> Vm<'a> {
    /// Of a function that never waits.
    #[inline(never)]
    pub(super) fn call<Kind>(&mut self, callee: u32, operation: &Operation<Kind>) -> Step<()> {
        let callee = match self.in_version(callee) {
            Ok(own) => own,
            Err(foreign) => {
                return self.call_foreign(foreign, operation).map(|it| self.registers.set(operation.result, it));
            }
        };
        let routine = self.count_call(callee, operation)?;
        let mut registers = self.game.link().spare_registers.pop().unwrap_or_default();
        registers.renew(routine);
        self.pass_arguments(operation, routine, &mut registers);
        let outcome = self.run_callee(callee, routine, operation, &mut registers);
        registers.values.clear();
        self.game.link().spare_registers.push(registers);
        self.at(operation, outcome)
    }

    /// A call need not be noted until it reaches out of its registers, and many never do.
    #[inline(always)]
    fn run_callee<Kind>(
        &mut self,
        callee: u32,
        routine: &Routine,
        operation: &Operation<Kind>,
        registers: &mut Registers,
    ) -> Step<()> {
        let mut begun = None;
        if routine.defers.is_empty() && !self.watchers.statements {
            let start = routine.starts[RegionId::BODY];
            let end = timed!(
                self.game,
                self.code.placed(callee),
                plain::run(self.code, callee, routine, start, registers, self.game.reach())
            )?;
            if let Instruction::Return(result) = routine.instructions[end as usize] {
                result.into_iter().for_each(|it| self.registers.fill(operation.result, it, registers, routine));
                return Ok(());
            }
            begun = Some(end);
        }
        let result = self.within_call(operation, callee, registers, |callee| match begun {
            Some(at) => callee.run(at).map(|end| callee.returned(end)),
            None => callee.resume_body(&mut At::Start),
        });
        result.map(|result| self.registers.set(operation.result, result))
    }

    /// Of a handler with a result, in the file that is attached to `this`.
    #[inline(never)]
    pub(super) fn call_attached<Kind>(&mut self, handler: u32, operation: &Operation<Kind>) -> Step<Value> {
        let this = self.game.scheduler().this();
        let Some(function) = self.attached_handler(this, handler) else {
            self.registers.spend(&operation.arguments);
            return Ok(Value::None);
        };
        let attached = self.game.enter_attached(function);
        let attached = self.at(operation, attached)?;
        let outcome = match self.code.own(function) {
            Some(function) => self.count_call(function, operation).and_then(|routine| {
                let mut registers = Registers::new(routine);
                self.pass_arguments(operation, routine, &mut registers);
                let outcome =
                    self.within_call(operation, function, &mut registers, |it| it.resume_body(&mut At::Start));
                self.at(operation, outcome)
            }),
            None => self.call_foreign(function, operation),
        };
        attached.leave(self.game.scheduler());
        outcome
    }

    /// Gives the runtime's number.
    pub(super) fn attached_handler(&self, owner: rt::OwnerKey, handler: u32) -> Option<u32> {
        let declared = &self.code.program.handlers[handler as usize].declared;
        self.game.attached_function(owner, (declared.scope as u8, &declared.name))
    }

    /// Of one that waits.
    pub(super) fn open_call<Kind>(&mut self, callee: u32, operation: &Operation<Kind>) -> Step<Held> {
        let function = match self.in_version(callee) {
            Ok(own) => own,
            Err(foreign) => return self.open_foreign(foreign, operation).map(Held::Foreign),
        };
        let routine = self.count_call(function, operation)?;
        let mut callee = Box::new(Activation { function, registers: Registers::new(routine), at: At::Start });
        self.pass_arguments(operation, routine, &mut callee.registers);
        let paid = rt::Meter::allocate(self.game.scheduler(), callee.bytes());
        self.at(operation, paid.map(|()| Held::Callee(callee)))
    }

    /// The function that runs, which in a kept release may be another. One that is foreign has the runtime's number.
    #[inline]
    fn in_version(&mut self, callee: u32) -> Result<u32, u32> {
        if self.code.catalog.releases.is_empty() && self.code.placing.is_none() {
            return Ok(self.or_mock(callee));
        }
        let version = self.game.version(self.code.placed(callee));
        self.code.own(version).ok_or(version)
    }

    #[inline]
    fn count_call<Kind>(&mut self, callee: u32, operation: &Operation<Kind>) -> Step<&'a Routine> {
        if self.depth >= PACK_RUNNING_DEPTH && self.code.program.is_pack {
            let message =
                format_args!("a pack's calls, branches and defers nest deeper than the limit of {PACK_RUNNING_DEPTH}");
            return self.at(operation, Err(crate::Error::msg(message)));
        }
        let is_recursive = self.code.flows[callee as usize].recursive;
        let counted = if is_recursive { self.game.count_recursive() } else { rt::count(self.game.scheduler()) };
        self.at(operation, counted).map(|()| self.code.routine(callee, false))
    }

    #[inline]
    fn pass_arguments<Kind>(&mut self, operation: &Operation<Kind>, callee: &Routine, registers: &mut Registers) {
        for (&argument, &parameter) in operation.arguments.iter().zip(&callee.locals) {
            registers.fill(parameter, argument, self.registers, self.routine);
        }
    }

    /// Notes the call meanwhile, if a fault's trace or the limit on recursion needs it.
    #[inline(always)]
    pub(super) fn within_call<T, Kind>(
        &mut self,
        operation: &Operation<Kind>,
        function: u32,
        registers: &mut Registers,
        run: impl FnOnce(&mut Vm<'_>) -> T,
    ) -> T {
        let Self { code, watchers, .. } = *self;
        let (flow, (line, column)) = (code.flows[function as usize], operation.place);
        let outer = flow.catches.then(|| rt::enter(self.game.scheduler(), code.placed(self.function), line, column));
        let enter = if flow.waits { rt::reenter_recursion } else { rt::enter_recursion };
        let depth = flow.recursive.then(|| enter(self.game.scheduler()));
        let acting =
            watchers.debugger.then(|| self.game.scheduler()).filter(|scheduler| scheduler.turn.acting_kind.is_some());
        let callee_on = acting.map(|scheduler| scheduler.this());
        let own = Frame { function: self.function, registers: self.registers, span: operation.span, callee_on };
        let (routine, callers) = (code.routine(function, watchers.statements), &mut (own, &mut *self.callers as _));
        let outcome = timed!(
            self.game,
            code.placed(function),
            with_stack(|| run(&mut Vm {
                code,
                function,
                routine,
                registers,
                game: self.game,
                watchers,
                callers,
                depth: self.depth + 1
            }))
        );
        depth.into_iter().for_each(|depth| rt::leave_recursion(depth, (), self.game.scheduler()));
        outer.into_iter().for_each(|outer| rt::leave(outer, (), self.game.scheduler()));
        outcome
    }

    /// Goes on until the function returns, waits or faults.
    #[inline(always)]
    pub(super) fn resume_body(&mut self, at: &mut At) -> Step<Value> {
        self.resume_to_return(at).map(|end| self.returned(end))
    }

    #[inline(always)]
    pub(super) fn resume_to_return(&mut self, at: &mut At) -> Step<u32> {
        match unless_waiting!(self.resume(RegionId::BODY, at)) {
            Ok(end) => Ok(end),
            // No one unwinds a function that never waits, so it runs its own defers.
            Err(fault) if !self.routine.defers.is_empty() && !self.code.flows[self.function as usize].waits => {
                let reported = self.game.report(fault);
                self.run_defers(DeferId(0)..self.routine.defers.next_id(), true);
                Err(reported)
            }
            Err(stop) => Err(stop),
        }
    }
}
