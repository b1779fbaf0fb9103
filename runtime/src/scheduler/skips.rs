//! Which scripts are skipping. One skips for as long as it has an open wait for [`SKIP`], so a save needs nothing more.

use super::{
    Job, Phase, Scheduler,
    clocks::{END_OF_TIME, Time},
    roster::{CALL_SLOT, Script, flag},
    waits::WaitId,
};
use crate::TicketId;
use alloc::{collections::BTreeMap, vec::Vec};
use waitscript_core::{SKIP, TaskId};

#[derive(Clone, Default)]
pub struct Skips {
    pub may_be_any: bool,
    /// By script: the wait of the skip that it is in, which may be another script's.
    pub members: BTreeMap<TaskId, WaitId>,
    /// Those whose `skippable` has had its event in this step.
    pub asked: Vec<Script>,
    /// Those that have sent an event in this frame, which must arrive before their next; each with its skip, in case it
    /// has ended by then.
    pub emitters: Vec<(TaskId, Option<WaitId>)>,
}

impl Scheduler {
    pub fn is_skip(&self, id: WaitId) -> bool {
        self.waits.get(id).is_some_and(|wait| wait.task() == Some(SKIP) && !wait.is.over)
    }

    fn running_task(&self) -> Option<TaskId> {
        let slot = self.turn.entry.slot;
        (self.phase == Phase::Stepping && slot != CALL_SLOT && !self.roster[slot].has(flag::FREE))
            .then(|| self.roster.script(slot).id)
    }

    /// That of the running script.
    fn current_skip(&self) -> Option<WaitId> {
        let task = self.skips.may_be_any.then(|| self.running_task()).flatten()?;
        self.skips.members.get(&task).copied().filter(|&id| self.is_skip(id))
    }

    pub fn is_skipping(&self) -> bool {
        self.current_skip().is_some()
    }

    #[cfg(feature = "hot-reload")]
    pub fn is_in_skip(&self, slot: u32) -> bool {
        slot != CALL_SLOT && self.skips.members.get(&self.roster.script(slot).id).is_some_and(|&id| self.is_skip(id))
    }

    /// The running script has opened this wait for a task. Waiting for [`SKIP`] begins a skip.
    #[cold]
    pub fn note_wait_in_skip(&mut self, task: TaskId, wait: WaitId) {
        match (task, self.current_skip()) {
            (SKIP, None) => {
                self.skips.members.extend(self.running_task().map(|own| (own, wait)));
                // Nobody was noted so far, so any event on its way may be one of this skip's.
                if !self.parcels.queue.is_empty() {
                    self.note_emitter();
                }
            }
            (SKIP, Some(_)) => {}
            _ => self.share_skip(task),
        }
    }

    /// With a script that the running one waits for, or has as a child.
    pub fn share_skip(&mut self, task: TaskId) {
        self.skips.members.extend(self.current_skip().map(|skip| (task, skip)));
    }

    #[cold]
    pub(super) fn note_emitter(&mut self) {
        self.skips.emitters.extend(self.running_task().map(|task| (task, self.current_skip())));
    }

    /// The scripts with a skip of their own, in start order.
    pub fn skippers(&self) -> Vec<Script> {
        let waits = self.waits.for_task(SKIP).filter_map(|id| self.waits.get(id));
        let mut all: Vec<_> = waits.map(|wait| self.roster.script(wait.slot)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// With any others that its scripts have begun within it.
    pub fn end_skip(&mut self, skip: WaitId) {
        let all: Vec<_> = self.waits.for_task(SKIP).collect();
        self.owe_work(all.len() as u64 * 8);
        let mut ended = Vec::new();
        for id in all {
            let Some(wait) = self.waits.get_mut(id) else { continue };
            let script = self.roster.script(wait.slot);
            if self.skips.members.get(&script.id) == Some(&skip) {
                wait.is.over = true;
                ended.push(script);
            }
        }
        ended.sort_unstable();
        ended.into_iter().for_each(|script| self.enqueue(Job::Turn(script)));
    }

    pub fn end_current_skip(&mut self) {
        self.current_skip().into_iter().for_each(|skip| self.end_skip(skip));
    }

    /// Takes a finished ticket out of the next step's inbox, for now.
    pub fn bring_forward(&mut self, ticket: TicketId) {
        let place = self.inbox.iter().rposition(|job| matches!(*job, Job::Ticket(other) if other == ticket));
        self.owe_work((self.inbox.len() - place.unwrap_or(0)) as u64);
        self.follow_ups.extend(place.and_then(|place| self.inbox.remove(place)));
    }

    /// Begins a frame for one script alone, so many frames on. Says whether its time can go that far.
    pub fn advance_own_time(&mut self, script: Script, frames: i64) -> bool {
        let (now, clock) = (self.time_of(script.slot), &self.clocks[self.roster[script.slot].clock]);
        let nanos = now.nanos.saturating_add(clock.step.saturating_mul(frames));
        let is_possible = nanos < END_OF_TIME / 2;
        if is_possible {
            self.set_lag(script.slot, clock.now - Time { nanos, frames: now.frames + frames });
            self.roster[script.slot].flags |= flag::OVERDUE;
        }
        is_possible
    }
}
