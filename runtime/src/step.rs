//! One step: the inbox, the follow-ups and the due scripts, each with its machine and the host.

use crate::{
    Context, Fault, Host, Start,
    generated::{Program, Root, Run, Step, report},
    scheduler::{
        Job, Notice, Phase,
        batch::Batch,
        roster::{CALL_SLOT, Slot, flag},
        turn::mark,
    },
};
use alloc::vec::Vec;
use core::time::Duration;
use waitscript_core::Value;

/// Queues with room for more than this give it back after a step, so that one burst of starts is not paid for ever.
const BURST: usize = 1 << 16;

/// A step with fewer turns mostly runs scripts that the last one left in the cache.
const WARM_TURNS: usize = 256;

/// The borrows of one step. Dropping it in the middle, as a panic does, leaves the runtime consistent.
pub(crate) struct Stepper<'a, P: Program, H> {
    pub machines: &'a mut Vec<P::Machine>,
    pub cx: &'a mut Context<P>,
    pub host: &'a mut H,
    pub batch: Batch,
    /// Whether the script in the turn's slot is in the middle of something.
    pub running: bool,
}

impl<P: Run<H>, H: Host> Stepper<'_, P, H> {
    pub fn step(mut self, dt: Duration) {
        if self.cx.0.scheduler.phase == Phase::Interrupted {
            self.cx.0.scheduler.phase = Phase::Stepping;
            self.complete_step();
        }
        self.cx.0.scheduler.begin_step(self.cx.0.catalog.scopes, dt);
        self.complete_step();
    }

    fn complete_step(&mut self) {
        self.tell_host();
        self.work_through_jobs();
        let mut turns = 0;
        while let Some(word) = self.cx.0.scheduler.roster.due.first_word() {
            let scheduler = &mut self.cx.0.scheduler;
            let due = scheduler.roster.due.word(word);
            if scheduler.clocks.any_stands_still || scheduler.roster.special.word(word) & due != 0 {
                let slot = scheduler.roster.slots[word * 64 + due.trailing_zeros() as usize];
                self.give_turn(slot);
            } else {
                self.batch.fill(&mut scheduler.roster, word);
                turns += self.batch.len;
                if turns > WARM_TURNS {
                    scheduler.fetch_scripts(self.batch.slots(), self.machines);
                }
                self.batch.begin_turn(scheduler);
                self.run_batch();
            }
            if !self.cx.0.scheduler.follow_ups.is_empty() {
                self.work_through_jobs();
            }
        }
        self.tidy_up();
    }

    fn work_through_jobs(&mut self) {
        let mut fetched = 0;
        while let Some(job) = self.cx.0.scheduler.next_job() {
            self.place_arrivals();
            let scheduler = &mut self.cx.0.scheduler;
            if matches!(job, Job::Unwind(_) | Job::Event(..)) {
                fetched = if fetched == 0 { scheduler.fetch_ahead(self.machines) } else { fetched - 1 };
            }
            match job {
                Job::Turn(script) | Job::Unwind(script) if !scheduler.roster.holds(script) => {}
                Job::Turn(script) => self.give_turn(script.slot),
                Job::Unwind(script) => {
                    scheduler.begin_turn(script.slot, 0);
                    self.unwind_and_end();
                }
                Job::Ticket(ticket) => {
                    if let Some(wait) = scheduler.waits.of_ticket(ticket) {
                        wait.over = true;
                        let slot = wait.script.slot;
                        self.give_turn(slot);
                    }
                }
                Job::Event(event, value) => scheduler.deliver(event, &value),
            }
        }
    }

    #[inline]
    fn place_arrivals(&mut self) {
        if !self.cx.0.arrivals.is_empty() {
            self.machines.resize_with(self.cx.0.scheduler.roster.records.len(), || Root::VACANT);
            self.cx.0.arrivals.drain(..).for_each(|(slot, machine)| self.machines[slot as usize] = machine);
        }
    }

    fn give_turn(&mut self, slot: Slot) {
        if !self.cx.0.scheduler.admit(slot) {
            return;
        }
        let record = self.cx.0.scheduler.roster[slot];
        self.running = true;
        if record.has(flag::UNBORN) {
            if !self.cx.is_born(slot, self.host) {
                return self.end();
            }
            if record.has(flag::PUSHES | flag::INTERRUPTS) {
                self.cx.0.scheduler.begin_covering(slot);
                self.tell_host();
            }
        }
        self.batch.push(slot, record.rank);
        self.run_batch();
    }

    /// Runs the turn that has begun, and then the rest of the batch, until a turn needs more than a timer set.
    fn run_batch(&mut self) {
        self.running = true;
        while let Some(outcome) = self.run_turns() {
            let (scheduler, at) = (&mut self.cx.0.scheduler, self.batch.at);
            self.batch.at += 1;
            if self.batch.settle(at, &outcome, scheduler) {
                break;
            }
            self.batch.rest(at);
            if outcome.is_err() || !scheduler.ends_quietly() {
                self.batch.put_back(scheduler);
                return self.conclude(outcome);
            }
            self.end();
            if !self.batch.begin_turn(&mut self.cx.0.scheduler) {
                break;
            }
            self.running = true;
        }
        self.batch.put_back(&mut self.cx.0.scheduler);
        self.running = false;
    }

    /// Goes on from the turn that has begun. Gives the outcome of one that ended its script or caused a follow-up.
    #[inline(always)]
    fn run_turns(&mut self) -> Option<Step<()>> {
        let Self { machines, cx, host, batch, .. } = self;
        // Only the first script of a batch can have a turn that is not fresh, and then it is the only one.
        if batch.len - batch.at > 1 {
            let outcome = P::run_alike(batch, machines, cx, host);
            if outcome.is_some() || !batch.begin_turn(&mut cx.0.scheduler) {
                return outcome;
            }
        }
        loop {
            let outcome = P::resume(&mut machines[cx.0.scheduler.turn.slot as usize], cx, host);
            let scheduler = &mut cx.0.scheduler;
            if scheduler.turn.marks & mark::FOLLOW_UP != 0 || !batch.settle(batch.at, &outcome, scheduler) {
                return Some(outcome);
            }
            batch.at += 1;
            if !batch.begin_turn(scheduler) {
                let first = batch.begin_first_turn(scheduler)?;
                if !cx.is_born(first, *host) {
                    return Some(Ok(()));
                }
            }
        }
    }

    /// Ends a script that returned or faulted.
    fn conclude(&mut self, outcome: Step<()>) {
        if let Err(fault) = outcome {
            report(self.cx, self.host, fault);
            return self.unwind_and_end();
        }
        let scheduler = &mut self.cx.0.scheduler;
        if scheduler.roster[scheduler.turn.slot].has(flag::WATCHED) {
            scheduler.turn.result.get_or_insert_default();
        }
        self.end();
    }

    fn unwind_and_end(&mut self) {
        self.running = true;
        P::unwind(&mut self.machines[self.cx.0.scheduler.turn.slot as usize], self.cx, self.host);
        self.end();
    }

    #[inline(always)]
    fn end(&mut self) {
        let slot = self.cx.0.scheduler.turn.slot;
        self.machines[slot as usize] = Root::VACANT;
        self.cx.0.scheduler.end(slot);
        self.running = false;
        self.tell_host();
    }

    #[inline]
    fn tell_host(&mut self) {
        while let Some(notice) = self.cx.0.scheduler.notices.pop_front() {
            match notice {
                Notice::Covered(ticket, covered) => self.host.on_ticket_covered(ticket, covered),
                Notice::Abandoned(ticket) => self.host.on_ticket_abandoned(ticket),
            }
        }
    }

    fn tidy_up(&mut self) {
        let world = &mut self.cx.0;
        let scheduler = &mut world.scheduler;
        for owner in scheduler.retired.drain(..) {
            if scheduler.owners.oldest(&scheduler.roster, owner).is_some() {
                scheduler.lingering.insert(owner);
            } else {
                world.states.forget(owner);
            }
        }
        scheduler.compact_if_sparse();
        if world.arrivals.capacity() > BURST {
            world.arrivals.shrink_to_fit();
        }
        for queue in [&mut scheduler.inbox, &mut scheduler.follow_ups] {
            if queue.capacity() > BURST.max(queue.len() * 4) {
                queue.shrink_to_fit();
            }
        }
        scheduler.phase = Phase::BetweenSteps;
    }

    pub fn call(mut self, start: Start<P>) -> Result<Value, Fault> {
        let scheduler = &mut self.cx.0.scheduler;
        let clock = self.cx.0.catalog.function(start.function).scope;
        scheduler.roster.fill_call_slot(start.function, clock, start.owner);
        scheduler.begin_turn(CALL_SLOT, 0);
        scheduler.spawns_in_step = 0;
        let mut machine = start.machine;
        self.running = true;
        if let Err(fault) = P::resume(&mut machine, self.cx, self.host) {
            report(self.cx, self.host, fault);
        }
        self.running = false;
        let turn = &mut self.cx.0.scheduler.turn;
        turn.call_fault.take().map_or(Ok(turn.result.take().unwrap_or_default()), Err)
    }
}

impl<P: Program, H> Drop for Stepper<'_, P, H> {
    fn drop(&mut self) {
        #[cfg(feature = "hot-reload")]
        self.cx.0.publish_globals();
        let scheduler = &mut self.cx.0.scheduler;
        if self.running {
            let slot = core::mem::take(&mut scheduler.turn).slot;
            self.batch.leave_out(slot);
            self.batch.put_back(scheduler);
            self.machines[slot as usize] = Root::VACANT;
            if slot != CALL_SLOT {
                scheduler.drop_after_panic(slot);
            }
        }
        if scheduler.phase == Phase::Stepping {
            scheduler.phase = Phase::Interrupted;
        }
    }
}
