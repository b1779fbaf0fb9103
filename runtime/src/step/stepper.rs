//! One step: the inbox, the follow-ups and the due scripts, each with its machine and the host.

use crate::{
    Call, Context, Fault, Host,
    scheduler::{
        BURST, Job, Notice, OwnerKey, Phase,
        lookahead::{Fetch, fetch},
        roster::{Slot, flag},
        run_queue::QueueEntry,
        turn::mark,
    },
    support::{Program, Root, Run, Step, report, settle_or_end},
};
use alloc::vec::Vec;
use core::{mem, time::Duration};

/// After fewer scripts of one kind in a row, the run queue counts as mixed for the next [`MIXED_TURNS`].
const SHORTEST_RUN: usize = 4;
const MIXED_TURNS: usize = 64;

/// What the script whose turn has begun is in the middle of.
#[derive(PartialEq, Eq)]
pub(crate) enum Running {
    Nothing,
    /// A turn from the run queue, whose position a tight loop does not keep up to date.
    Queued,
    Other,
}

/// The borrows of one step. Dropping it in the middle, as a panic does, leaves the runtime consistent.
pub(crate) struct Stepper<'a, P: Program, H> {
    pub machines: &'a mut Vec<P::Machine>,
    pub cx: &'a mut Context<P>,
    pub host: &'a mut H,
    /// Those of the run queue, while plain turns run.
    pub entries: Vec<QueueEntry>,
    pub running: Running,
}

impl<P: Run<H>, H: Host> Stepper<'_, P, H> {
    pub fn step(mut self, dt: Duration) {
        if self.cx.0.scheduler.phase == Phase::Interrupted {
            self.cx.0.scheduler.phase = Phase::Stepping;
            self.take_census_if_due();
            self.cx.0.scheduler.fill_budget();
            self.complete_step();
        }
        self.take_census_if_due();
        let fetch_machine = |slot| self.machines.get(slot as usize).into_iter().for_each(fetch);
        self.cx.0.scheduler.begin_step(&self.cx.0.catalog.scopes, dt, &fetch_machine);
        self.complete_step();
    }

    #[inline]
    fn take_census_if_due(&mut self) {
        if self.cx.0.scheduler.needs_census() {
            self.cx.0.scheduler.budget.usage = super::census::take(&self.cx.0, self.machines);
        }
    }

    fn complete_step(&mut self) {
        if self.cx.0.scheduler.skips.may_be_any {
            self.regroup();
        }
        self.tell_host();
        self.work_through_jobs();
        self.cx.0.scheduler.fetch_stragglers(self.machines);
        while let Some(slot) = self.cx.0.scheduler.run_queue.first_due() {
            if self.cx.0.scheduler.run_queue.needs_care {
                self.give_turn(slot);
            } else {
                self.run_queued();
            }
            if !self.cx.0.scheduler.follow_ups.is_empty() {
                self.work_through_jobs();
            }
        }
        if self.cx.0.scheduler.skips.may_be_any {
            self.fast_forward();
        }
        self.tidy_up();
    }

    pub fn work_through_jobs(&mut self) {
        let mut fetched = 0;
        while let Some(job) = self.cx.0.scheduler.next_job() {
            self.place_arrivals();
            let scheduler = &mut self.cx.0.scheduler;
            match job {
                Job::Turn(script) | Job::Unwind(script) if !scheduler.roster.holds(script) => {}
                Job::Turn(script) => self.give_turn(script.slot),
                Job::FirstTurns(rank, _) => self.give_first_turns(rank),
                Job::Unwind(script) => {
                    scheduler.fetch_ahead(&mut fetched, 0, self.machines);
                    self.unwind_cancelled(script.slot);
                }
                Job::UnwindRank(rank) => {
                    if let Some(slot) = scheduler.roster.slot_at(rank) {
                        self.unwind_cancelled(slot);
                    }
                }
                Job::Ticket(ticket) => {
                    scheduler.fetch_ahead(&mut fetched, 0, self.machines);
                    scheduler.end_ticket(ticket).into_iter().for_each(|slot| self.give_woken_turn(slot));
                }
                Job::Swept { owner_kind: kind, owner_id: id, from, to } => {
                    scheduler.queue_stirred(OwnerKey { kind, id }, from, to)
                }
                Job::Event(event) => self.deliver_events(event, &mut fetched),
            }
        }
    }

    /// Goes on to the next events, and the turns that they cause, for as long as no turn causes a follow-up.
    #[inline(never)]
    fn deliver_events(&mut self, mut event: u32, fetched: &mut usize) {
        loop {
            if self.cx.0.catalog.skip_events.contains(&event) {
                return self.deliver_skip_event(event);
            }
            self.cx.0.scheduler.fetch_ahead(fetched, 1, self.machines);
            let mut next = self.cx.0.scheduler.deliver(event);
            while let Some(slot) = next {
                self.give_woken_turn(slot);
                next = self.cx.0.scheduler.next_hearer();
            }
            let Some(later) = self.cx.0.scheduler.next_event() else { return };
            event = later;
        }
    }

    #[inline(always)]
    fn give_woken_turn(&mut self, slot: Slot) {
        if !self.cx.0.scheduler.admit_plain(slot) {
            return self.give_turn(slot);
        }
        self.running = Running::Other;
        self.resume(slot);
    }

    #[inline]
    pub fn place_arrivals(&mut self) {
        if !self.cx.0.arrivals.is_empty() {
            self.machines.resize_with(self.cx.0.scheduler.roster.records.len(), || Root::VACANT);
            self.cx.0.arrivals.move_to(self.machines, BURST);
        }
    }

    /// Goes on to the next newborns for as long as no turn causes a follow-up.
    fn give_first_turns(&mut self, first: u32) {
        let mut next = Some(first);
        while let Some(rank) = next {
            self.give_first_turn(rank);
            let scheduler = &mut self.cx.0.scheduler;
            next = if scheduler.follow_ups.is_empty() { scheduler.newborns.next() } else { None };
        }
    }

    #[inline(always)]
    fn give_first_turn(&mut self, rank: u32) {
        let Some(slot) = self.cx.0.scheduler.roster.slot_at(rank) else { return };
        if !self.cx.0.scheduler.admit_newborn(slot) {
            return self.give_turn(slot);
        }
        self.running = Running::Other;
        if self.cx.is_born(slot, self.host) { self.resume(slot) } else { self.end() }
    }

    pub fn give_turn(&mut self, slot: Slot) {
        if !self.cx.0.scheduler.admit(slot) {
            return;
        }
        let record = self.cx.0.scheduler.roster[slot];
        self.running = Running::Other;
        if record.has(flag::UNBORN) {
            if !self.cx.is_born(slot, self.host) {
                return self.end();
            }
            if record.has(flag::PUSHES | flag::INTERRUPTS) {
                self.cx.0.scheduler.begin_covering(slot);
                self.tell_host();
                self.resume(slot);
                return self.cx.0.scheduler.complete_covering();
            }
        }
        self.resume(slot);
    }

    #[inline(always)]
    fn resume(&mut self, slot: Slot) {
        let outcome = P::resume(&mut self.machines[slot as usize], self.cx, self.host);
        if self.cx.0.scheduler.settle_unqueued(&outcome) {
            self.cx.0.scheduler.unwind_if_cancelled();
        } else {
            self.conclude(outcome);
        }
        self.running = Running::Nothing;
    }

    /// Gives plain turns until one causes a follow-up.
    #[inline(always)]
    fn run_queued(&mut self) {
        mem::swap(&mut self.entries, &mut self.cx.0.scheduler.run_queue.entries);
        self.running = Running::Queued;
        let ended = self.run_turns().filter(|outcome| {
            let scheduler = &mut self.cx.0.scheduler;
            let waits = scheduler.settle_queued(&mut self.entries[scheduler.run_queue.at], outcome);
            scheduler.run_queue.at += 1;
            if waits {
                scheduler.unwind_if_cancelled();
            }
            !waits
        });
        mem::swap(&mut self.entries, &mut self.cx.0.scheduler.run_queue.entries);
        self.running = Running::Nothing;
        if let Some(outcome) = ended {
            self.running = Running::Other;
            self.conclude(outcome);
        }
    }

    /// Gives the outcome of a turn that ended its script or caused a follow-up.
    #[inline(always)]
    fn run_turns(&mut self) -> Option<Step<()>> {
        let Self { machines, cx, host, entries, .. } = self;
        let (end, mut one_time_until) = (entries.len(), 0);
        while cx.0.scheduler.run_queue.at < end {
            let first = cx.0.scheduler.run_queue.at;
            let (scheduler, slot) = (&mut cx.0.scheduler, entries[first].slot);
            let may_stray = scheduler.roster.strays.contains(scheduler.roster[slot].function);
            if may_stray && first >= one_time_until {
                one_time_until = first + scheduler.count_with_one_time(&entries[first..]);
            }
            scheduler.take_time_of(slot);
            if let Some(outcome) =
                P::run_alike(&mut entries[..if may_stray { one_time_until } else { end }], machines, cx, host)
            {
                return Some(outcome);
            }
            let stranger = cx.0.scheduler.run_queue.at;
            let mixed_end = end.min(stranger + if stranger - first < SHORTEST_RUN { MIXED_TURNS } else { 1 });
            for at in stranger..mixed_end {
                if let Some(soon) = cx.0.scheduler.fetch_among(&entries[at..], machines) {
                    soon.fetch_box();
                }
                let Some(entry) = entries.get(at).filter(|entry| entry.is_taken()) else { continue };
                cx.0.scheduler.begin_turn(entry, mark::FRESH);
                let outcome = P::resume(&mut machines[entry.slot as usize], cx, host);
                if !settle_or_end(&outcome, &mut entries[..=at], machines, cx) {
                    cx.0.scheduler.run_queue.at = at;
                    return Some(outcome);
                }
            }
            cx.0.scheduler.run_queue.at = mixed_end;
        }
        None
    }

    /// Ends a script that returned or faulted.
    fn conclude(&mut self, outcome: Step<()>) {
        if let Err(fault) = outcome {
            report(self.cx, self.host, fault);
            return self.unwind_and_end();
        }
        let scheduler = &mut self.cx.0.scheduler;
        if scheduler.roster[scheduler.turn.entry.slot].has(flag::WATCHED) {
            scheduler.turn.result.get_or_insert_default();
        }
        self.end();
    }

    fn unwind_cancelled(&mut self, slot: Slot) {
        let scheduler = &mut self.cx.0.scheduler;
        scheduler.begin_turn(&scheduler.roster.entry(slot), 0);
        self.unwind_and_end();
    }

    fn unwind_and_end(&mut self) {
        self.running = Running::Other;
        #[cfg(feature = "save")]
        if !self.cx.0.patched.cleanups.is_empty() {
            self.clean_up();
        }
        P::unwind(&mut self.machines[self.cx.0.scheduler.turn.entry.slot as usize], self.cx, self.host);
        self.end();
    }

    /// Runs the defers of a script that a load has cancelled.
    #[cfg(feature = "save")]
    #[cold]
    fn clean_up(&mut self) {
        let task = self.cx.0.scheduler.roster.script(self.cx.0.scheduler.turn.entry.slot).id;
        for call in self.cx.0.patched.cleanups.remove(&task).into_iter().flatten().rev() {
            let mut machine =
                self.cx.0.rebuilder()(crate::node::Node::call(call.function, call.fields, Default::default()));
            P::unwind(&mut machine, self.cx, self.host);
        }
    }

    #[inline(always)]
    fn end(&mut self) {
        let slot = self.cx.0.scheduler.turn.entry.slot;
        self.machines[slot as usize] = Root::VACANT;
        self.cx.0.scheduler.end(slot);
        self.running = Running::Nothing;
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

        scheduler.end_step();
    }

    pub fn call<R>(mut self, call: Call<P, R>) -> Result<R, Fault> {
        self.take_census_if_due();
        self.cx.call(self.host, call)
    }
}

impl<P: Program, H> Drop for Stepper<'_, P, H> {
    fn drop(&mut self) {
        #[cfg(feature = "hot-reload")]
        self.cx.0.take_changed_scripts(self.machines);
        let scheduler = &mut self.cx.0.scheduler;
        if self.running != Running::Nothing {
            let QueueEntry { slot, rank, .. } = mem::take(&mut scheduler.turn).entry;
            if self.running == Running::Queued {
                let run_queue = &mut scheduler.run_queue;
                run_queue.entries = mem::take(&mut self.entries);
                run_queue.at = run_queue.position(rank).unwrap_or(run_queue.at);
            }
            self.machines[slot as usize] = Root::VACANT;
            scheduler.drop_after_panic(slot);
        }
        if scheduler.phase == Phase::Stepping {
            scheduler.phase = Phase::Interrupted;
        }
    }
}
