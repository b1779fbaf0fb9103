//! Timers that cost nothing until they fire: a ring of buckets for the near future, and heaps beyond it.
//!
//! Nothing is taken out when a timer is cancelled. A stale entry only wakes its script needlessly, and a script that is
//! woken before its time sets its timer again.

use super::{
    bits::ranks_in,
    clocks::END_OF_TIME,
    lookahead::fetch,
    roster::{CALL_SLOT, Roster, Slot},
};
use alloc::{
    collections::{BTreeMap, BinaryHeap},
    vec::Vec,
};
use core::{cmp::Reverse, mem};

const RING: u64 = 1024;
/// A far entry is one word: the bucket, above this many bits of slot.
const SLOT_BITS: u32 = 28;
/// Each run of so many buckets has a heap of its own, small enough to stay in the cache while it is emptied.
const ERA: u64 = 4096;
const LAST_FAR_BUCKET: u64 = u64::MAX >> SLOT_BITS;

/// Scripts with neighbouring ranks that wake at the same time, as those that are started together often do.
#[derive(Clone, Copy)]
struct Cohort {
    /// From the start of its bucket.
    wake: u32,
    word: u32,
    ranks: u64,
}

/// A bucket spans `1 << SHIFT` units of time.
#[derive(Clone, Default)]
pub struct Wheel<const SHIFT: u32> {
    /// The bucket that the present falls in.
    current: u64,
    ring: Vec<Vec<Cohort>>,
    /// The memory of emptied buckets, so that a steady load stays in the cache and allocates nothing.
    spare: Vec<Vec<Cohort>>,
    /// The number of cohorts in the ring.
    pub near: usize,
    /// By era. These go by slot, since ranks change, and the script's record has the bucket that is still wanted.
    far: BTreeMap<u64, BinaryHeap<Reverse<u64>>>,
    far_count: usize,
    /// Scratch space for far entries whose time has come.
    firing: Vec<Reverse<u64>>,
}

impl<const SHIFT: u32> Wheel<SHIFT> {
    #[inline]
    fn bucket(time: i64) -> u64 {
        time.max(0) as u64 >> SHIFT
    }

    #[inline]
    fn offset(time: u64) -> u32 {
        (time % (1 << SHIFT)) as u32
    }

    /// Sets a timer for the ranks in one word.
    #[inline]
    pub fn insert(&mut self, wake: i64, word: usize, ranks: u64, roster: &mut Roster) {
        let time = (wake.max(0) as u64).max(self.current << SHIFT);
        let bucket = time >> SHIFT;
        if bucket >= self.current + RING {
            return self.insert_far(wake, word, ranks, roster);
        }
        let (index, cohort) = ((bucket % RING) as usize, Cohort { wake: Self::offset(time), word: word as u32, ranks });
        self.near += 1;
        match self.ring.get_mut(index) {
            Some(cohorts) if cohorts.len() < cohorts.capacity() => cohorts.push(cohort),
            _ => self.with_room(index).push(cohort),
        }
    }

    #[inline(never)]
    fn with_room(&mut self, index: usize) -> &mut Vec<Cohort> {
        self.ring.resize_with(RING as usize, Vec::new);
        let cohorts = &mut self.ring[index];
        if cohorts.capacity() == 0 {
            *cohorts = self.spare.pop().unwrap_or_default();
        }
        cohorts
    }

    #[inline(never)]
    fn insert_far(&mut self, wake: i64, word: usize, ranks: u64, roster: &mut Roster) {
        if wake > END_OF_TIME {
            return;
        }
        // Any further, and two buckets could have one mark. The script is woken early instead.
        let bucket = Self::bucket(wake).min(self.current + (1 << 28)).min(LAST_FAR_BUCKET);
        let heap = self.far.entry(bucket / ERA).or_default();
        for rank in ranks_in(word, ranks) {
            let slot = roster.slots[rank as usize];
            if slot != CALL_SLOT && mem::replace(&mut roster[slot].far_timer, Self::mark(bucket)) != Self::mark(bucket)
            {
                heap.push(Reverse(bucket << SLOT_BITS | u64::from(slot)));
                self.far_count += 1;
            }
        }
    }

    /// What a record holds of its far timer: never 0, and different for the two wheels of a clock.
    fn mark(bucket: u64) -> u32 {
        (bucket as u32) << 2 | u32::from(SHIFT == 0) << 1 | 1
    }

    fn is_wanted(Reverse(entry): Reverse<u64>, roster: &Roster) -> bool {
        roster[slot_of(entry)].far_timer == Self::mark(entry >> SLOT_BITS)
    }

    /// Moves on to `now`, and makes due the scripts whose timers have run out.
    #[inline]
    pub fn advance(&mut self, now: i64, roster: &mut Roster) {
        let first = mem::replace(&mut self.current, Self::bucket(now));
        if self.near > 0 {
            self.fire_near(first, now, roster);
        }
        while let Some(mut era) = self.far.first_entry().filter(|era| *era.key() <= self.current / ERA) {
            self.far_count -= era.get().len();
            Self::fire_far(era.get_mut(), &mut self.firing, self.current, roster);
            self.far_count += era.get().len();
            if !era.get().is_empty() {
                break;
            }
            era.remove();
        }
        if self.far_count > roster.count * 2 + 1024 {
            self.purge_far(roster);
        }
    }

    fn fire_near(&mut self, first: u64, now: i64, roster: &mut Roster) {
        for bucket in first..self.current.min(first + RING - 1) + 1 {
            let cohorts = &mut self.ring[(bucket % RING) as usize];
            if cohorts.is_empty() {
                continue;
            }
            self.near -= cohorts.len();
            let reached = if bucket == self.current { Self::offset(now as u64) } else { u32::MAX };
            let mut early = 0;
            for index in 0..cohorts.len() {
                let cohort = cohorts[index];
                if cohort.wake <= reached {
                    roster.next.insert_word(cohort.word as usize, cohort.ranks);
                } else {
                    cohorts[early] = cohort;
                    early += 1;
                }
            }
            cohorts.truncate(early);
            self.near += cohorts.len();
            if cohorts.is_empty() {
                self.spare.push(mem::take(cohorts));
            }
        }
    }

    fn fire_far(far: &mut BinaryHeap<Reverse<u64>>, firing: &mut Vec<Reverse<u64>>, current: u64, roster: &mut Roster) {
        let has_come = |entry: &Reverse<u64>| entry.0 >> SLOT_BITS <= current;
        let few = far.len() / 64 + 16;
        // All are popped before any record is read, so that the waits for memory overlap.
        while let Some(entry) = far.peek().copied().filter(|entry| has_come(entry) && firing.len() < few) {
            roster.fetch(slot_of(entry.0));
            firing.push(entry);
            far.pop();
        }
        firing.drain(..).for_each(|entry| Self::fire(entry, roster));
        // When a crowd wakes together, one pass over the heap beats popping each.
        if far.peek().is_some_and(has_come) {
            far.iter().copied().filter(has_come).for_each(|entry| Self::fire(entry, roster));
            far.retain(|entry| !has_come(entry));
        }
    }

    #[inline]
    fn fire(entry: Reverse<u64>, roster: &mut Roster) {
        if Self::is_wanted(entry, roster) {
            let record = &mut roster[slot_of(entry.0)];
            record.far_timer = 0;
            let rank = record.rank;
            fetch(&roster.slots[rank as usize]);
            roster.next.insert(rank);
        }
    }

    /// Drops the stale entries, which would otherwise pile up until their time came.
    #[cold]
    fn purge_far(&mut self, roster: &Roster) {
        self.far.retain(|_, heap| {
            let mut entries = mem::take(heap).into_vec();
            entries.retain(|&entry| Self::is_wanted(entry, roster));
            entries.sort_unstable();
            entries.dedup();
            *heap = entries.into();
            !heap.is_empty()
        });
        self.far_count = self.far.values().map(BinaryHeap::len).sum();
    }

    /// Empties the ring, and has its scripts set their timers again in the next step.
    pub fn recall_near(&mut self, roster: &mut Roster) {
        if mem::take(&mut self.near) > 0 {
            for cohort in self.ring.iter_mut().flat_map(|cohorts| cohorts.drain(..)) {
                roster.next.insert_word(cohort.word as usize, cohort.ranks);
            }
        }
    }
}

fn slot_of(entry: u64) -> Slot {
    (entry % (1 << SLOT_BITS)) as Slot
}
