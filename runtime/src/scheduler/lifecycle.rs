//! How scripts start, are cancelled and end.

use super::{
    Job, Notice, OwnerKey, Phase, Scheduler,
    owners::{older, younger},
    parcels::Parcel,
    roster::{Script, Slot, flag},
    run_queue::QueueEntry,
    turn::mark,
};
use crate::{TaskId, tables::Modes};
use alloc::vec::Vec;
use waitscript_core::SKIP;
use waitscript_core::task_id;

impl Scheduler {
    /// Gives the script, and whether it is a new one, which `once` can prevent.
    #[inline(always)]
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
        let rank = self.roster.slots.len() as u32;
        let script = self.roster.add(function, clock, owner, flags);
        self.owners.link(&mut self.roster, script.slot, owner);
        self.enqueue_first_turn(rank);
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
        let serial = self.roster.ids.next();
        self.roster.ids.skip_to(serial + 1);
        task_id(serial)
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
        if !self.stop(slot) {
            return;
        }
        if self.phase != Phase::Stepping {
            self.inbox.push_back(Job::Unwind(self.roster.script(slot)));
        } else if slot == self.turn.entry.slot && self.follow_ups.is_empty() {
            self.turn.marks |= mark::FOLLOW_UP | mark::CANCELLED;
        } else {
            self.enqueue(Job::UnwindRank(self.roster[slot].rank));
        }
    }

    /// After a turn that left its script waiting.
    #[inline(always)]
    pub fn unwind_if_cancelled(&mut self) {
        if self.turn.marks & mark::CANCELLED != 0 {
            self.follow_ups.push_front(Job::UnwindRank(self.turn.entry.rank));
        }
    }

    pub fn cancel_task(&mut self, task: TaskId) {
        if let Some(slot) = self.roster.find(task) {
            self.cancel(slot);
        }
    }

    /// Asks for the end of a task to be announced, and says whether it is still to come.
    pub fn watch(&mut self, task: TaskId) -> bool {
        self.skips.may_be_any |= task == SKIP;
        task == SKIP || self.roster.find(task).inspect(|&slot| self.roster[slot].flags |= flag::WATCHED).is_some()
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
        if !self.attached.is_empty() {
            self.detach(owner);
        }
        // The usual case needs no search: an owner's only script retires it.
        let QueueEntry { owner_id, slot, .. } = self.turn.entry;
        if self.phase == Phase::Stepping
            && self.turn.acting_kind.is_none()
            && owner == (OwnerKey { kind: self.roster[slot].owner_kind, id: owner_id })
            && self.roster[slot].previous == slot
        {
            self.doom(slot);
        } else {
            self.doom_scripts_of(owner);
        }
    }

    #[inline(never)]
    pub fn detach(&mut self, owner: OwnerKey) {
        self.attached.remove(&owner);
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
        let first = core::mem::replace(&mut self.scene_start, task_id(self.roster.ids.next()));
        for script in self.roster.in_order(first).collect::<Vec<_>>() {
            self.doom(script.slot);
        }
    }

    /// Whether the end of the running script concerns no other.
    #[inline(always)]
    pub fn ends_quietly(&self) -> bool {
        self.follow_ups.is_empty()
            && self.notices.is_empty()
            && !self.roster[self.turn.entry.slot].has(flag::CONCERNS_OTHERS)
    }

    /// Removes a script that has ended, and queues the turns of those that it releases.
    #[inline(always)]
    pub fn end(&mut self, slot: Slot) {
        if self.roster[slot].has(flag::CONCERNS_OTHERS) {
            self.release_others(slot);
        }
        self.run_queue.remove(self.roster[slot].rank);
        self.forget(slot, self.roster.owner_ids[slot as usize]);
    }

    /// All that the end of a script needs if it concerns no other, but for its entry.
    #[inline(always)]
    pub fn forget(&mut self, slot: Slot, owner_id: u64) {
        let owner = OwnerKey { kind: self.roster[slot].owner_kind, id: owner_id };
        if self.owners.unlink(&mut self.roster, slot, owner) && !self.lingering.is_empty() {
            self.retired.extend(self.lingering.take(&owner));
        }
        self.roster.remove(slot);
    }

    fn release_others(&mut self, slot: Slot) {
        let (result, roster) = (self.turn.result.take().map_or(Parcel::Empty, Parcel::Value), &self.roster);
        if roster[slot].has(flag::WATCHED) {
            self.waits.deliver_end(roster.script(slot).id, &result, |watcher| self.woken.push(roster.script(watcher)));
        }
        let swept = self.end_covering(slot);
        self.sort_woken();
        self.queue_released(self.roster.owner(slot), swept);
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
