//! Decides which script gets a turn when. It knows scripts by slot, and nothing of their machines.

pub mod batch;
mod bits;
pub mod clocks;
mod covers;
mod lookahead;
mod owners;
pub mod roster;
mod topics;
pub mod turn;
pub mod waits;
mod wheel;

pub use owners::OwnerKey;

use crate::{Limits, TaskId, TicketId, start::Modes};
use alloc::{
    collections::{BTreeSet, VecDeque},
    vec::Vec,
};
use clocks::Clocks;
use covers::Covers;
use owners::{Owners, older, younger};
use roster::{Roster, Script, Slot, flag};
use turn::{Turn, mark};
use waits::{WaitId, Waits};
use waitscript_core::{Value, task_id};

#[derive(Clone, Debug)]
pub enum Job {
    Turn(Script),
    /// Runs the defers of a cancelled script.
    Unwind(Script),
    Ticket(TicketId),
    Event(u32, Value),
}

/// Something that the host has yet to be told.
#[derive(Clone, Copy, Debug)]
pub enum Notice {
    Covered(TicketId, bool),
    Abandoned(TicketId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    BetweenSteps,
    Stepping,
    /// A panic cut a step short, and the next step must complete it.
    Interrupted,
}

pub struct Scheduler {
    pub turn: Turn,
    pub limits: Limits,
    pub roster: Roster,
    pub clocks: Clocks,
    pub waits: Waits,
    pub covers: Covers,
    pub owners: Owners,
    pub phase: Phase,
    pub inbox: VecDeque<Job>,
    /// How many jobs at the front of the inbox belong to the current step.
    pub inbox_left: usize,
    pub follow_ups: VecDeque<Job>,
    pub notices: VecDeque<Notice>,
    pub spawns_in_step: u32,
    finishes_in_step: u32,
    /// Transient scripts with lower ids than this belong to scenes that have ended.
    scene_start: TaskId,
    /// Retired owners whose `state` goes at the end of this step if they have no scripts.
    pub retired: Vec<OwnerKey>,
    /// Retired owners that still had scripts at the end of a step.
    pub lingering: BTreeSet<OwnerKey>,
    /// Scratch space for scripts that are about to be given turns.
    pub woken: Vec<Script>,
}

clone_by_field!(Scheduler {
    turn,
    limits,
    roster,
    clocks,
    waits,
    covers,
    owners,
    phase,
    inbox,
    inbox_left,
    follow_ups,
    notices,
    spawns_in_step,
    finishes_in_step,
    scene_start,
    retired,
    lingering,
    woken,
});

impl Scheduler {
    pub fn new(scopes: usize) -> Self {
        Self {
            turn: Turn::default(),
            limits: Limits::default(),
            roster: Roster::new(),
            clocks: Clocks::new(scopes),
            waits: Waits::default(),
            covers: Covers::default(),
            owners: Owners::default(),
            phase: Phase::BetweenSteps,
            inbox: VecDeque::new(),
            inbox_left: 0,
            follow_ups: VecDeque::new(),
            notices: VecDeque::new(),
            spawns_in_step: 0,
            finishes_in_step: 0,
            scene_start: TaskId::default(),
            retired: Vec::new(),
            lingering: BTreeSet::new(),
            woken: Vec::new(),
        }
    }

    pub fn begin_step(&mut self, scopes: &[crate::generated::ScopeInfo], dt: core::time::Duration) {
        self.phase = Phase::Stepping;
        self.inbox_left = self.inbox.len();
        self.turn.time = turn::TurnTime::default();
        (self.spawns_in_step, self.finishes_in_step) = (0, 0);
        core::mem::swap(&mut self.roster.due, &mut self.roster.next);
        self.clocks.advance(scopes, dt, &mut self.roster);
    }

    /// Squeezes out the ranks of ended scripts and drops stale timers, once either far outnumber the rest.
    /// Nothing may be due.
    #[inline]
    pub fn compact_if_sparse(&mut self) {
        let (is_sparse, room) = (self.roster.slots.len() >= self.roster.count * 4 + 1024, self.roster.count * 2 + 4096);
        if is_sparse || self.clocks.near_timers > room {
            self.clocks.recall_near_timers(&mut self.roster);
        }
        if is_sparse {
            self.roster.compact();
        }
    }

    /// Follow-ups come before the rest of the inbox.
    #[inline]
    pub fn next_job(&mut self) -> Option<Job> {
        self.follow_ups.pop_front().or_else(|| {
            self.inbox_left = self.inbox_left.checked_sub(1)?;
            self.inbox.pop_front()
        })
    }

    #[inline(always)]
    fn enqueue(&mut self, job: Job) {
        if self.phase == Phase::Stepping {
            self.turn.marks |= mark::FOLLOW_UP;
            self.follow_ups.push_back(job);
        } else {
            self.inbox.push_back(job);
        }
    }

    /// Gives the script, and whether it is a new one, which `once` can prevent.
    #[inline]
    pub fn start(&mut self, function: u32, clock: u8, owner: OwnerKey, modes: Modes) -> (Script, bool) {
        if modes.has(Modes(Modes::ONCE.0 | Modes::RESTART.0))
            && let Some(running) = self.keep_or_cancel(function, owner, modes.has(Modes::ONCE))
        {
            return (running, false);
        }
        let flag_for = |mode, flag| if modes.has(mode) { flag } else { 0 };
        let flags = flag::UNBORN
            | flag_for(Modes::PERSISTENT, flag::PERSISTENT)
            | flag_for(Modes::PUSH, flag::PUSHES)
            | flag_for(Modes::INTERRUPT, flag::INTERRUPTS);
        let script = self.roster.add(function, clock, owner, flags);
        self.owners.link(&mut self.roster, script.slot, owner);
        self.enqueue(Job::Turn(script));
        (script, true)
    }

    /// Gives the oldest live script of this function and owner if it is to be kept, and else cancels them all.
    fn keep_or_cancel(&mut self, function: u32, owner: OwnerKey, keep: bool) -> Option<Script> {
        loop {
            let slot = self.owners.oldest_running(&mut self.roster, owner, function)?;
            if keep {
                return Some(self.roster.script(slot));
            }
            self.cancel(slot);
        }
    }

    /// An id of its own for a spawn that never starts.
    pub fn ended_task(&mut self) -> TaskId {
        self.roster.next_serial += 1;
        task_id(self.roster.next_serial - 1)
    }

    /// Marks a script as no longer live, and says whether it was.
    #[inline]
    pub fn stop(&mut self, slot: Slot) -> bool {
        let was_live = self.roster[slot].is_live();
        self.roster[slot].flags |= flag::STOPPED;
        self.owners.no_longer_live(&self.roster, slot);
        was_live
    }

    #[inline]
    pub fn cancel(&mut self, slot: Slot) {
        if self.stop(slot) {
            self.enqueue(Job::Unwind(self.roster.script(slot)));
        }
    }

    pub fn cancel_task(&mut self, task: TaskId) {
        if let Some(slot) = self.roster.find(task) {
            self.cancel(slot);
        }
    }

    /// Asks for the end of a task to be announced, and says whether it is still to come.
    pub fn watch(&mut self, task: TaskId) -> bool {
        self.roster.find(task).inspect(|&slot| self.roster[slot].flags |= flag::WATCHED).is_some()
    }

    pub fn is_live(&self, task: TaskId) -> bool {
        self.roster.find(task).is_some_and(|slot| self.roster[slot].is_live())
    }

    #[inline]
    fn doom(&mut self, slot: Slot) {
        if !self.roster[slot].has(flag::PERSISTENT) {
            self.roster[slot].flags |= flag::DOOMED;
            self.cancel(slot);
        }
    }

    #[inline]
    pub fn retire(&mut self, owner: OwnerKey) {
        // The usual case needs no search: an owner's only script retires it.
        let running = self.turn.slot;
        if self.roster[running].has(flag::HEAD)
            && self.roster[running].next == running
            && self.roster.owner(running) == owner
        {
            self.doom(running);
        } else {
            self.doom_scripts_of(owner);
        }
    }

    fn doom_scripts_of(&mut self, owner: OwnerKey) {
        let Some(oldest) = self.owners.oldest(&self.roster, owner) else { return };
        // Whatever is older than a doomed script was dealt with when that one was.
        let mut first = self.roster[oldest].previous;
        while let Some(slot) = older(&self.roster, first).filter(|&slot| !self.roster[slot].has(flag::DOOMED)) {
            first = slot;
        }
        let mut next = Some(first);
        while let Some(slot) = next {
            self.doom(slot);
            next = younger(&self.roster, slot);
        }
    }

    pub fn end_scene(&mut self) {
        let first = core::mem::replace(&mut self.scene_start, task_id(self.roster.next_serial));
        for script in self.roster.in_order(first).collect::<Vec<_>>() {
            self.doom(script.slot);
        }
    }

    pub fn finish(&mut self, ticket: TicketId, answer: Value) -> bool {
        let Some(wait) = self.waits.of_ticket(ticket).filter(|wait| wait.answer.is_none()) else { return false };
        wait.answer = Some(answer);
        if !wait.waited {
            wait.over = true;
        } else if self.phase == Phase::Stepping && self.finishes_in_step >= self.limits.spawns_per_step {
            // Scripts that finish each other's tickets for ever must not keep the step from ending.
            self.inbox.push_back(Job::Ticket(ticket));
        } else {
            self.finishes_in_step = self.finishes_in_step.saturating_add(1);
            self.enqueue(Job::Ticket(ticket));
        }
        true
    }

    /// Ends the waits that match, and makes their scripts' turns the next jobs of the inbox.
    pub fn deliver(&mut self, event: u32, value: &Value) {
        self.waits.deliver_event(event, value, self.limits.length, &mut self.woken);
        self.sort_woken();
        self.inbox_left += self.woken.len();
        while let Some(script) = self.woken.pop() {
            self.inbox.push_front(Job::Turn(script));
        }
    }

    fn sort_woken(&mut self) {
        if self.woken.len() > 1 {
            self.woken.sort_unstable();
            self.woken.dedup();
        }
    }

    /// Gives up a wait. Gives its ticket if the host must be told.
    pub fn abandon(&mut self, id: WaitId) -> Option<TicketId> {
        let (task, ticket) = self.waits.get(id).map(|wait| (wait.owned_task(), wait.unfinished_ticket()))?;
        self.waits.close(id);
        if let Some(task) = task {
            self.cancel_task(task);
        }
        ticket
    }

    /// Whether the end of the running script concerns no other. If it cancelled itself, the job for its defers is dropped.
    #[inline]
    pub fn ends_quietly(&mut self) -> bool {
        let slot = self.turn.slot;
        if self.follow_ups.len() == 1 && matches!(self.follow_ups[0], Job::Unwind(script) if script.slot == slot) {
            self.follow_ups.pop_front();
        }
        self.follow_ups.is_empty() && !self.roster[slot].has(flag::CONCERNS_OTHERS)
    }

    /// Removes a script that has ended, and queues the turns of those that it releases.
    #[inline(always)]
    pub fn end(&mut self, slot: Slot) {
        if self.roster[slot].has(flag::CONCERNS_OTHERS) {
            self.release_others(slot);
        }
        if self.owners.unlink(&mut self.roster, slot) && !self.lingering.is_empty() {
            self.retired.extend(self.lingering.take(&self.roster.owner(slot)));
        }
        self.roster.remove(slot);
    }

    fn release_others(&mut self, slot: Slot) {
        let result = self.turn.result.take();
        self.waits.deliver_end(self.roster.script(slot).id, result.as_ref(), &mut self.woken);
        self.end_covering(slot);
        self.sort_woken();
        self.follow_ups.extend(self.woken.drain(..).map(Job::Turn));
    }

    /// After a panic: ends the script that was running without its defers, as the first thing the next step does.
    pub fn drop_after_panic(&mut self, slot: Slot) {
        self.stop(slot);
        self.follow_ups.push_front(Job::Unwind(self.roster.script(slot)));
        let mut waits = self.waits.of_script(slot);
        waits.sort_by_key(|&id| self.waits.get(id).map(|wait| (wait.ticket(), wait.owned_task())));
        for id in waits {
            let ticket = self.abandon(id);
            self.notices.extend(ticket.map(Notice::Abandoned));
        }
    }
}
