//! Beginning, polling and giving up waits.

use super::Vm;
use crate::{
    interpreted::machine::{Activation, At, Held, with_stack},
    scheduler::parcels::Parcel,
    support::{self as rt, Branches, Exit, Step, Stop, Value},
    vm::progress::Milestone,
};
use waitscript_compiler::__private::{
    bytecode::{Instruction, Operation, Pause, WaitPoint},
    ir::{RegionId, WaitId},
};

impl Vm<'_> {
    /// Gives the index of the `Return` or `Exit` that ended the body or branch.
    #[inline(never)]
    pub(super) fn resume(&mut self, region: RegionId, at: &mut At) -> Step<u32> {
        unless_waiting!(self.go_through_waits(region, at)).inspect_err(|stop| self.show_fault(stop))
    }

    #[inline(always)]
    fn go_through_waits(&mut self, region: RegionId, at: &mut At) -> Step<u32> {
        loop {
            let start = match at {
                At::Start => self.routine.starts[region],
                At::Wait(wait, held) => self.poll(&self.routine.waits[*wait], held)?,
                At::Done => unreachable!("what has ended is not resumed"),
            };
            let end = self.run(start)?;
            match self.routine.instructions[end as usize] {
                Instruction::Begin(wait) => self.begin(wait, at)?,
                _ => return Ok(end),
            }
        }
    }

    /// A timed wait is never over at once, so it stops here. Any other is polled next.
    #[inline(always)]
    fn begin(&mut self, wait: WaitId, at: &mut At) -> Step<()> {
        let WaitPoint { operation, spent, .. } = &self.routine.waits[wait];
        if self.watchers.host {
            self.game.observe(Milestone::Waits(&self.code.machines[self.function as usize].waits[wait]));
        }
        let (held, outcome) = match operation.kind {
            Pause::Yield => (Held::Nothing, Err(Stop::Yielding)),
            Pause::Forever => (Held::Nothing, Err(Stop::Waiting)),
            Pause::Frames => {
                (Held::Frames(rt::wait_frames(self.argument(operation), self.game.scheduler())), Err(Stop::Waiting))
            }
            Pause::Seconds => {
                let deadline = rt::seconds_from_now(self.argument(operation), self.game.scheduler());
                let deadline = self.at(operation, deadline)?;
                (Held::Seconds(deadline), Err(Stop::Sleeping(deadline.0)))
            }
            Pause::Jump(callee) => (self.open_call(callee, operation)?, Err(Stop::Elsewhere)),
            _ if self.watchers.host => (self.open_in_rehearsal(wait, operation)?, Ok(())),
            _ => (self.open(operation)?, Ok(())),
        };
        if !spent.is_empty() {
            self.registers.clear(spent.clone());
        }
        *at = At::Wait(wait, held);
        outcome
    }

    #[inline(never)]
    pub(super) fn open(&mut self, operation: &Operation<Pause>) -> Step<Held> {
        Ok(Held::Open(match operation.kind {
            Pause::Call(callee) => return self.open_call(callee, operation),
            Pause::Fork { ref branches, .. } => {
                return Ok(Held::Branches(branches.iter().map(|_| At::Start).collect()));
            }
            Pause::Event(filter) => self.open_filtered(filter, operation, rt::wait_for_event)?,
            Pause::NextEvent => self.argument(operation),
            Pause::Task => rt::wait_for_task(self.argument(operation), self.game.scheduler()),
            Pause::Child { .. } => rt::wait_for_child(self.argument(operation), self.game.scheduler()),
            Pause::Host(function) => {
                let (wait, ticket) = rt::open_ticket::<()>(self.game.scheduler());
                let outcome = self.call_host(function, operation, Some(ticket.id()));
                rt::asked(self.game.scheduler(), wait, outcome.map(drop))?
            }
            Pause::Yield | Pause::Frames | Pause::Seconds | Pause::Forever | Pause::Jump(_) => {
                unreachable!("`begin` does these")
            }
        }))
    }

    /// Stops unless the wait is over, and then gives the instruction to go on from.
    #[inline(always)]
    fn poll(&mut self, point: &WaitPoint, held: &mut Held) -> Step<u32> {
        let operation = &point.operation;
        match held {
            Held::Nothing if matches!(operation.kind, Pause::Yield) => rt::poll_frame(self.game.scheduler())?,
            Held::Nothing => return Err(Stop::Waiting),
            Held::Seconds(deadline) => rt::poll_seconds(self.game.scheduler(), deadline)?,
            Held::Frames(deadline) => rt::poll_frames(self.game.scheduler(), deadline)?,
            Held::Open(wait) => self.poll_answer(point, wait)?,
            Held::Callee(callee) => {
                let outcome = match unless_waiting!(self.resume_callee(operation, callee)) {
                    Err(Stop::Elsewhere) => unless_waiting!(self.follow_jumps(operation, callee)),
                    outcome => outcome,
                };
                self.at(operation, outcome)?;
                *held = Held::Nothing;
            }
            Held::Foreign(callee) => {
                let result = self.resume_foreign(callee, operation)?;
                self.registers.set(operation.result, result);
                *held = Held::Nothing;
            }
            Held::Branches(ats) => {
                self.depth += 1;
                let outcome = with_stack(|| self.poll_branches(operation, ats));
                self.depth -= 1;
                unless_waiting!(outcome)?
            }
        }
        Ok(point.then)
    }

    /// Keeps its result, once it has one.
    #[inline(always)]
    fn resume_callee(&mut self, operation: &Operation<Pause>, callee: &mut Activation) -> Step<()> {
        let (Activation { function, registers, at }, mut result) = (callee, Value::None);
        unless_waiting!(self.within_call(operation, *function, registers, |callee| {
            callee.resume_to_return(at).map(|end| result = callee.returned(end))
        }))?;
        self.registers.set(operation.result, result);
        Ok(())
    }

    #[cold]
    fn follow_jumps(&mut self, operation: &Operation<Pause>, callee: &mut Activation) -> Step<()> {
        loop {
            callee.follow_jump();
            match self.resume_callee(operation, callee) {
                Err(Stop::Elsewhere) => {}
                outcome => return outcome,
            }
        }
    }

    #[inline(never)]
    fn poll_answer(&mut self, WaitPoint { operation, gives_much, .. }: &WaitPoint, wait: &mut rt::WaitId) -> Step<()> {
        let (catalog, scheduler) = self.game.catalog();
        let paid = if *gives_much { scheduler.pay_for_answer::<Value>(*wait) } else { Ok(()) };
        let take = |answer: &mut Parcel, event| core::mem::take(answer).into_value(event, catalog);
        let answer = paid.and_then(|()| match operation.kind {
            Pause::NextEvent => rt::read_next_event(scheduler, *wait, take),
            Pause::Child { has_result: false } => rt::poll_returned(scheduler, wait).map(Value::Bool),
            _ => rt::read_answer(scheduler, wait, take),
        });
        self.registers.set(operation.result, self.at(operation, answer)?);
        Ok(())
    }

    #[inline(never)]
    fn poll_branches(&mut self, operation: &Operation<Pause>, ats: &mut [At]) -> Step<()> {
        let Pause::Fork { race, branches: ref regions } = operation.kind else {
            unreachable!("only a `race` or `sync` holds branches")
        };
        let scheduler = self.game.scheduler();
        let mut branches = if race { Branches::race(scheduler) } else { Branches::sync(scheduler) };
        for (&region, at) in regions.iter().zip(&mut *ats) {
            if !branches.go_on(self.game.scheduler()) {
                continue;
            }
            let outcome = match at {
                At::Done => Ok(Exit::Earlier),
                _ => self.resume(region, at).map(|end| {
                    let Instruction::Exit(jump) = self.routine.instructions[end as usize] else {
                        unreachable!("a branch returns by a jump")
                    };
                    *at = At::Done;
                    jump.map_or(Exit::End, Exit::Jump)
                }),
            };
            if let Err(fault) = branches.note(outcome, self.game.scheduler()) {
                self.game.report(fault);
                self.unwind(region, at);
                return Err(Stop::Reported);
            }
        }
        let exit = branches.exit(self.game.scheduler())?;
        regions.iter().zip(ats).for_each(|(&region, at)| self.unwind(region, at));
        let jump = if let Exit::Jump(jump) = exit { jump + 1 } else { 0 };
        self.registers.set(operation.result, Value::Int(jump.into()));
        Ok(())
    }

    /// Gives up the wait, callees first, then runs the defers reached here.
    pub(super) fn unwind(&mut self, region: RegionId, at: &mut At) {
        if let At::Wait(wait, held) = at {
            self.give_up(&self.routine.waits[*wait].operation, held);
        }
        *at = At::Done;
        if !self.routine.defers.is_empty() {
            self.run_defers(self.machine().regions[region].defers.clone(), true);
        }
    }

    fn give_up(&mut self, operation: &Operation<Pause>, held: &mut Held) {
        match (&operation.kind, held) {
            (Pause::Fork { branches, .. }, Held::Branches(ats)) => {
                with_stack(|| branches.iter().zip(ats).for_each(|(&region, at)| self.unwind(region, at)));
            }
            (_, Held::Callee(callee)) => {
                let Activation { function, registers, at } = &mut **callee;
                self.within_call(operation, *function, registers, |callee| callee.unwind(RegionId::BODY, at));
            }
            (_, Held::Foreign(callee)) => self.game.unwind_foreign(callee, self.site_of(operation)),
            // The listener of an `Events` loop is closed by the loop's own defer.
            (Pause::NextEvent, _) => {}
            (_, Held::Open(wait)) => self.game.abandon(wait),
            _ => {}
        }
    }
}
