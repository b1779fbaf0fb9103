//! Decides which script gets a turn when. It knows scripts by slot, and nothing of their machines.

mod access;
mod bits;
pub mod budget;
pub mod clocks;
mod covers;
mod environment;
mod far;
mod lifecycle;
pub mod lookahead;
mod near;
mod owners;
pub mod parcels;
mod pool;
pub mod roster;
pub mod run_queue;
mod serials;
mod settle;
mod skips;
mod sweeps;
pub mod timer;
mod topics;
pub mod turn;
pub mod waits;
mod wheel;

pub use access::HasScheduler;
#[cfg(feature = "save")]
pub use bits::places;
pub use owners::OwnerKey;

use crate::{Limits, TaskId, TicketId};
use alloc::{
    collections::{BTreeSet, VecDeque},
    vec::Vec,
};
use budget::Budget;
use clocks::Clocks;
use core::ops::Range;
use covers::Covers;
use lookahead::FetchMachine;
use owners::Owners;
use parcels::{Parcel, Parcels};
use rand_pcg::{Pcg64Mcg, rand_core::SeedableRng};
use roster::{Roster, Script, Slot};
use run_queue::{QueueEntry, RunQueue};
use sweeps::Sweeps;
use turn::{Turn, mark};
use waits::{WaitId, Waits};
use waitscript_core::Value;

/// Queues with room for more than this give it back after a step, so that one burst of starts is not paid for ever.
pub const BURST: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub enum Job {
    Turn(Script),
    /// The first turns of the scripts with these ranks, from one up to the other.
    FirstTurns(u32, u32),
    /// Runs the defers of a cancelled script.
    Unwind(Script),
    /// The same as a follow-up, which can go by rank because ranks change only between steps. Ids are seldom in the cache.
    UnwindRank(u32),
    Ticket(TicketId),
    /// Its fields are in `Scheduler::parcels`, which keeps jobs small and plain to copy.
    Event(u32),
    /// The turns of an owner's scripts with these ranks, which an interrupt has covered and uncovered in name only.
    Swept {
        owner_kind: u8,
        owner_id: u64,
        from: u32,
        to: u32,
    },
}

/// Something that the host has yet to be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    pub budget: Budget,
    pub random: Pcg64Mcg,
    pub roster: Roster,
    pub run_queue: RunQueue,
    /// The timers that turns from jobs have asked for in this step, each in an entry that was left.
    alarms: Vec<QueueEntry>,
    pub clocks: Clocks,
    pub waits: Waits,
    pub covers: Covers,
    sweeps: Sweeps,
    pub skips: skips::Skips,
    pub owners: Owners,
    pub phase: Phase,
    pub inbox: VecDeque<Job>,
    /// How many jobs at the front of the inbox belong to the current step.
    pub inbox_left: usize,
    /// What is left of a `Job::FirstTurns` that was taken from the inbox.
    pub newborns: Range<u32>,
    /// The ranks of the scripts that have yet to get their turns for the last event, with the next one last.
    pub hearers: Vec<u32>,
    pub follow_ups: VecDeque<Job>,
    pub parcels: Parcels,
    pub notices: VecDeque<Notice>,
    finishes_in_step: u32,
    /// Transient scripts with lower ids than this belong to scenes that have ended.
    scene_start: TaskId,
    /// Retired owners whose `state` goes at the end of this step if they have no scripts.
    pub retired: Vec<OwnerKey>,
    /// Retired owners that still had scripts at the end of a step.
    pub lingering: BTreeSet<OwnerKey>,
    /// The name of the file whose handlers run when they are called on an owner.
    pub attached: crate::HashMap<OwnerKey, crate::Text>,
    /// By file that a pack has replaced: the one that a script attaches in its place.
    pub replaced: Option<alloc::sync::Arc<crate::HashMap<crate::Text, crate::Text>>>,
    /// Scratch space for scripts that are about to be given turns.
    pub woken: Vec<Script>,
}

clone_by_field!(Scheduler {
    turn,
    limits,
    budget,
    random,
    roster,
    run_queue,
    alarms,
    clocks,
    waits,
    covers,
    sweeps,
    skips,
    owners,
    phase,
    inbox,
    inbox_left,
    newborns,
    hearers,
    follow_ups,
    parcels,
    notices,
    finishes_in_step,
    scene_start,
    retired,
    lingering,
    attached,
    replaced,
    woken,
});

impl Scheduler {
    pub fn new(scopes: usize, seed: u64) -> Self {
        Self {
            turn: Turn::default(),
            limits: Limits::default(),
            budget: Budget::default(),
            random: Pcg64Mcg::seed_from_u64(seed),
            roster: Roster::new(),
            run_queue: RunQueue::default(),
            alarms: Vec::new(),
            clocks: Clocks::new(scopes),
            waits: Waits::default(),
            covers: Covers::default(),
            sweeps: Sweeps::default(),
            skips: Default::default(),
            owners: Owners::default(),
            phase: Phase::BetweenSteps,
            inbox: VecDeque::new(),
            inbox_left: 0,
            newborns: 0..0,
            hearers: Vec::new(),
            follow_ups: VecDeque::new(),
            parcels: Parcels::default(),
            notices: VecDeque::new(),
            finishes_in_step: 0,
            scene_start: TaskId::default(),
            retired: Vec::new(),
            lingering: BTreeSet::new(),
            attached: Default::default(),
            replaced: None,
            woken: Vec::new(),
        }
    }

    pub fn begin_step(
        &mut self,
        scopes: &[crate::tables::ScopeInfo],
        dt: core::time::Duration,
        fetch_machine: FetchMachine<'_>,
    ) {
        self.phase = Phase::Stepping;
        self.inbox_left = self.inbox.len();
        self.turn.time = turn::TurnTime::default();
        self.finishes_in_step = 0;
        self.fill_budget();
        self.covers.are_too_many = false;
        self.sweeps.begin_step();
        self.clocks.advance(scopes, dt, &mut self.roster, fetch_machine);
        self.run_queue.draw_up(&mut self.roster);
        self.run_queue.needs_care |= self.clocks.any_stands_still;
    }

    /// Nothing may be due.
    #[inline]
    pub fn end_step(&mut self) {
        self.set_timers();
        self.run_queue.shrink();
        if self.alarms.capacity() > BURST.max(self.run_queue.entries.len() * 4) {
            self.alarms.shrink_to_fit();
        }
        shrink(&mut self.inbox);
        shrink(&mut self.follow_ups);
        shrink(&mut self.parcels.queue);
        self.compact_if_sparse();
        self.phase = Phase::BetweenSteps;
    }

    /// Squeezes out the ranks of ended scripts and drops stale timers, once either far outnumber the rest.
    #[inline]
    fn compact_if_sparse(&mut self) {
        // The inbox holds ranks only after a step that a panic interrupted.
        let is_sparse = self.roster.slots.len() >= self.roster.count * 4 + 1024
            && !self.inbox.iter().any(|job| matches!(job, Job::FirstTurns(..)));
        if is_sparse || self.clocks.near_timers > self.roster.count * 2 + 4096 {
            self.clocks.recall_near_timers(&mut self.roster);
        }
        if is_sparse {
            self.run_queue.recall(&mut self.roster);
            self.roster.compact();
        }
    }

    /// Follow-ups come before the rest of the inbox.
    #[inline(always)]
    pub fn next_job(&mut self) -> Option<Job> {
        loop {
            if let Some(job) = self.follow_ups.pop_front() {
                return Some(job);
            }
            if let Some(slot) = self.next_hearer() {
                return Some(Job::Turn(self.roster.script(slot)));
            }
            if let Some(rank) = self.newborns.next() {
                return Some(Job::FirstTurns(rank, rank + 1));
            }
            self.inbox_left = self.inbox_left.checked_sub(1)?;
            match self.inbox.pop_front()? {
                Job::FirstTurns(first, end) => self.newborns = first..end,
                job => return Some(job),
            }
        }
    }

    /// Scripts that the host starts one after another share a job.
    #[inline(always)]
    fn enqueue_first_turn(&mut self, rank: u32) {
        if self.phase == Phase::BetweenSteps
            && let Some(Job::FirstTurns(_, end)) = self.inbox.back_mut()
        {
            debug_assert_eq!(*end, rank, "every start between steps is queued");
            *end += 1;
        } else {
            self.enqueue(Job::FirstTurns(rank, rank + 1));
        }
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

    #[inline]
    pub fn finish(&mut self, ticket: TicketId, answer: Value) -> bool {
        // If it were watched, a script that is skipping would have waited. So it does, for a frame of the skip.
        self.answer(ticket, answer, self.is_skipping())
    }

    #[cfg(feature = "stand-in")]
    pub fn finish_in_next_step(&mut self, ticket: TicketId, answer: Value) {
        self.answer(ticket, answer, true);
    }

    #[inline]
    fn answer(&mut self, ticket: TicketId, answer: Value, must_wait: bool) -> bool {
        let wait = self.waits.of_ticket(ticket, &self.roster).and_then(|id| self.waits.get_mut(id));
        let Some(wait) = wait.filter(|wait| wait.answer.is_empty()) else { return false };
        wait.answer.fill(Parcel::Value(answer));
        if !wait.is.waited && must_wait {
            self.inbox.push_back(Job::Ticket(ticket));
        } else if !wait.is.waited {
            wait.is.over = true;
        } else if self.phase == Phase::Stepping && self.finishes_in_step >= self.limits.spawns_per_step {
            // Scripts that finish each other's tickets for ever must not keep the step from ending.
            self.inbox.push_back(Job::Ticket(ticket));
        } else {
            self.finishes_in_step = self.finishes_in_step.saturating_add(1);
            self.enqueue(Job::Ticket(ticket));
        }
        true
    }

    #[inline(always)]
    pub fn emit(&mut self, event: u32, parcel: Parcel) {
        if self.skips.may_be_any {
            self.note_emitter();
        }
        self.parcels.queue.push_back(parcel);
        self.inbox.push_back(Job::Event(event));
    }

    /// Takes the next job if it is an event.
    #[inline(always)]
    pub fn next_event(&mut self) -> Option<u32> {
        let left = self.inbox_left.checked_sub(1).filter(|_| self.follow_ups.is_empty())?;
        let &Job::Event(event) = self.inbox.front()? else { return None };
        self.inbox.pop_front();
        self.inbox_left = left;
        Some(event)
    }

    /// Ends the waits that match the first event, and gives the first script that gets a turn for it. The others are
    /// for [`next_hearer`](Self::next_hearer).
    #[inline(always)]
    pub fn deliver(&mut self, event: u32) -> Option<Slot> {
        let Self { budget, roster, limits, waits, hearers, parcels, .. } = self;
        let (parcel, mut last) = (parcels.queue.front()?, None);
        let has_room = |slot, queued: usize| queued < limits.length.max(1) && budget.queue_event(slot, queued, roster);
        waits.deliver_event(event, parcel, has_room, |slot| {
            last.replace(slot).into_iter().for_each(|earlier| hearers.push(roster[earlier].rank));
        });
        parcels.discard_first();
        if self.hearers.is_empty() { last } else { self.line_up_hearers(last?) }
    }

    #[inline(never)]
    fn line_up_hearers(&mut self, last: Slot) -> Option<Slot> {
        self.hearers.push(self.roster[last].rank);
        self.hearers.sort_unstable_by(|a, b| b.cmp(a));
        self.hearers.dedup();
        self.stir_hearers();
        self.next_hearer()
    }

    /// Unless a follow-up comes first.
    #[inline(always)]
    pub fn next_hearer(&mut self) -> Option<Slot> {
        if self.hearers.is_empty() || !self.follow_ups.is_empty() {
            return None;
        }
        core::iter::from_fn(|| self.hearers.pop()).find_map(|rank| self.roster.slot_at(rank))
    }

    /// Ends the wait of a ticket that has been finished, and gives its script.
    #[inline]
    pub fn end_ticket(&mut self, ticket: TicketId) -> Option<Slot> {
        let wait = self.waits.get_mut(self.waits.of_ticket(ticket, &self.roster)?)?;
        wait.is.over = true;
        Some(wait.slot)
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
}

#[inline]
fn shrink<T>(queue: &mut VecDeque<T>) {
    if queue.capacity() > BURST.max(queue.len() * 4) {
        queue.shrink_to_fit();
    }
}
