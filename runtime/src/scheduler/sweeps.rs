//! Keeps a run of interrupts that end in their first turns from covering and uncovering the same crowd each time.
//!
//! The first one *sweeps* the owner's scripts: it takes them off the run queue, and gives each a turn. Unless one has a
//! ticket or is pushed, all that a later sweep in that step can do is to give an earlier turn to a script whose wait has
//! ended since. So only those are noted, and the rest are left alone.

use super::{
    Job, OwnerKey, Scheduler,
    roster::{Roster, Slot},
};
use crate::HashMap;
use alloc::{collections::BTreeSet, vec::Vec};
use core::ops::Range;

#[derive(Clone, Default)]
pub struct Sweeps {
    /// By owner: the ranks that have been swept, and the next ticket's number at that time.
    done: HashMap<OwnerKey, (Range<u32>, u64)>,
    /// The interrupt in its first turn that has yet to cover the scripts with these ranks.
    put_off: Option<(Slot, Range<u32>)>,
    /// How many [`Job::Swept`] are queued.
    queued: usize,
    /// The scripts that such a job may have to give a turn.
    stirred: BTreeSet<(OwnerKey, u32)>,
}

impl Sweeps {
    #[inline]
    pub fn begin_step(&mut self) {
        if !self.done.is_empty() {
            // Clearing takes time for all of a table's room.
            let room = self.done.len() * 4;
            self.done.clear();
            self.done.shrink_to(room);
            (self.put_off, self.queued, self.stirred) = (None, 0, BTreeSet::new());
        }
    }

    #[inline]
    fn stir(&mut self, woken: impl Iterator<Item = Slot>, roster: &Roster) {
        if !self.done.is_empty() {
            let all = woken.map(|slot| (roster.owner(slot), roster[slot].rank));
            self.stirred.extend(all.filter(|(owner, _)| self.done.contains_key(owner)));
        }
    }
}

impl Scheduler {
    /// At an interrupt's first turn: the rank below which it need cover nothing yet.
    pub(super) fn put_off_covering(&mut self, slot: Slot) -> u32 {
        let Some((swept, next_ticket)) = self.sweeps.done.get(&self.roster.owner(slot)) else { return 0 };
        let end = swept.end.min(self.roster[slot].rank);
        let swept = if *next_ticket == self.waits.next_ticket && swept.start < end { swept.start..end } else { 0..0 };
        self.sweeps.put_off.insert((slot, swept)).1.end
    }

    /// After the first turn of an interrupt. If that was not its last, it covers the rest after all.
    pub fn complete_covering(&mut self) {
        let Some((slot, swept)) = self.sweeps.put_off.take() else { return };
        self.sweeps.done.insert(self.roster.owner(slot), (0..0, 0));
        if !swept.is_empty() {
            self.set_interrupt_cover(slot, true, 0);
        }
    }

    /// Uncovers what an interrupt has covered, and gives the ranks for which that was in name only.
    pub(super) fn sweep(&mut self, slot: Slot) -> Range<u32> {
        let earlier = self.sweeps.put_off.take_if(|(own, _)| *own == slot).map_or(0..0, |(_, swept)| swept);
        let lowest = self.set_interrupt_cover(slot, false, earlier.end);
        let swept = lowest
            .map_or(0..0, |lowest| if earlier.is_empty() { lowest } else { earlier.start }..self.roster[slot].rank);
        self.sweeps.done.insert(self.roster.owner(slot), (swept, self.waits.next_ticket));
        earlier
    }

    /// Queues the turns of the woken scripts and of this owner's swept ones, all in start order.
    pub(super) fn queue_released(&mut self, owner: OwnerKey, swept: Range<u32>) {
        if self.sweeps.queued > 0 {
            self.sweeps.stir(self.woken.iter().map(|script| script.slot), &self.roster);
        }
        let mut from = swept.start;
        for script in self.woken.drain(..).map(Some).chain([None]) {
            let to = script.map_or(swept.end, |script| self.roster[script.slot].rank.min(swept.end));
            if from < to {
                self.follow_ups.push_back(Job::Swept { owner_kind: owner.kind, owner_id: owner.id, from, to });
                (from, self.sweeps.queued) = (to, self.sweeps.queued + 1);
            }
            self.follow_ups.extend(script.map(Job::Turn));
        }
    }

    #[inline]
    pub(super) fn stir_hearers(&mut self) {
        self.sweeps.stir(self.hearers.iter().map(|&rank| self.roster.slots[rank as usize]), &self.roster);
    }

    /// Does a [`Job::Swept`].
    pub fn queue_stirred(&mut self, owner: OwnerKey, from: u32, to: u32) {
        self.sweeps.queued -= 1;
        let stirred: Vec<_> = self.sweeps.stirred.extract_if((owner, from)..(owner, to), |_| true).collect();
        for slot in stirred.into_iter().rev().filter_map(|(_, rank)| self.roster.slot_at(rank)) {
            self.follow_ups.push_front(Job::Turn(self.roster.script(slot)));
        }
    }

    /// All the ranks that a [`Job::Swept`] stands for.
    #[cfg(feature = "save")]
    pub fn swept_ranks(&self, owner: OwnerKey, from: u32, to: u32) -> impl Iterator<Item = u32> {
        let scripts = self.owners.oldest(&self.roster, owner);
        let scripts = core::iter::successors(scripts, |&slot| super::owners::younger(&self.roster, slot));
        scripts.map(|slot| self.roster[slot].rank).filter(move |rank| (from..to).contains(rank))
    }
}
