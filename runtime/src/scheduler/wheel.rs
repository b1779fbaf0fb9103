//! Timers that cost nothing until they fire: a ring of buckets for the near future, and a heap beyond it.
//!
//! Nothing is taken out when a timer is cancelled. A stale entry only wakes its script needlessly, and a script that is
//! woken before its time sets its timer again.

use super::{
    clocks::END_OF_TIME,
    roster::{Roster, Slot},
};
use alloc::{collections::BinaryHeap, vec::Vec};
use core::{cmp::Reverse, mem};

const RING: u64 = 1024;
/// A far entry is one word: the bucket, above this many bits of slot.
const SLOT_BITS: u32 = 28;
const LAST_FAR_BUCKET: u64 = u64::MAX >> SLOT_BITS;

/// Scripts with neighbouring ranks that wake at the same time, as those that are started together often do.
#[derive(Clone, Copy)]
pub struct Cohort {
    pub wake: i64,
    pub word: usize,
    pub ranks: u64,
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
    /// These are by slot, since ranks change, and the script's record has the bucket that is still wanted.
    far: BinaryHeap<Reverse<u64>>,
}

impl<const SHIFT: u32> Wheel<SHIFT> {
    #[inline]
    fn bucket(time: i64) -> u64 {
        time.max(0) as u64 >> SHIFT
    }

    #[inline]
    pub fn insert(&mut self, cohort: Cohort, roster: &mut Roster) {
        let bucket = Self::bucket(cohort.wake).max(self.current);
        match self.ring.get_mut((bucket % RING) as usize) {
            Some(cohorts) if bucket < self.current + RING && cohorts.len() < cohorts.capacity() => {
                cohorts.push(cohort);
                self.near += 1;
            }
            _ => self.insert_with_growth(bucket, cohort, roster),
        }
    }

    #[inline(never)]
    fn insert_with_growth(&mut self, bucket: u64, mut cohort: Cohort, roster: &mut Roster) {
        if bucket < self.current + RING {
            self.ring.resize_with(RING as usize, Vec::new);
            let cohorts = &mut self.ring[(bucket % RING) as usize];
            if cohorts.capacity() == 0 {
                *cohorts = self.spare.pop().unwrap_or_default();
            }
            cohorts.push(cohort);
            self.near += 1;
            return;
        }
        // Any further, and two buckets could have one mark. The script is woken early instead.
        let bucket = bucket.min(self.current + (1 << 28)).min(LAST_FAR_BUCKET);
        while cohort.ranks != 0 && cohort.wake <= END_OF_TIME {
            let slot = roster.slots[cohort.word * 64 + cohort.ranks.trailing_zeros() as usize];
            cohort.ranks &= cohort.ranks - 1;
            if slot != super::roster::CALL_SLOT
                && mem::replace(&mut roster[slot].far_timer, Self::mark(bucket)) != Self::mark(bucket)
            {
                self.far.push(Reverse(bucket << SLOT_BITS | u64::from(slot)));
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
        if self.far.peek().is_some_and(|&Reverse(entry)| entry >> SLOT_BITS <= self.current) {
            self.fire_far(roster);
        }
        if self.far.len() > roster.count * 2 + 1024 {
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
            // Only in the current bucket can any be early.
            cohorts.retain(|cohort| {
                if cohort.wake <= now {
                    roster.wake(cohort.word, cohort.ranks);
                }
                cohort.wake > now
            });
            self.near += cohorts.len();
            if cohorts.is_empty() {
                self.spare.push(mem::take(cohorts));
            }
        }
    }

    fn fire_far(&mut self, roster: &mut Roster) {
        let current = self.current;
        let has_come = |entry: &Reverse<u64>| entry.0 >> SLOT_BITS <= current;
        let mut fire = |entry: Reverse<u64>| {
            if Self::is_wanted(entry, roster) {
                let record = &mut roster[slot_of(entry.0)];
                record.far_timer = 0;
                let (word, bit) = super::bits::word_and_bit(record.rank);
                roster.wake(word, bit);
            }
        };
        for _ in 0..self.far.len() / 64 + 16 {
            let Some(entry) = self.far.peek().copied().filter(has_come) else { return };
            self.far.pop();
            fire(entry);
        }
        // When a crowd wakes together, one pass over the heap beats popping each.
        self.far.iter().copied().filter(has_come).for_each(fire);
        self.far.retain(|entry| !has_come(entry));
    }

    /// Drops the stale entries, which would otherwise pile up until their time came.
    #[cold]
    fn purge_far(&mut self, roster: &Roster) {
        let mut entries = mem::take(&mut self.far).into_vec();
        entries.retain(|&entry| Self::is_wanted(entry, roster));
        entries.sort_unstable();
        entries.dedup();
        self.far = entries.into();
    }

    /// Empties the ring, and has its scripts set their timers again in the next step.
    pub fn recall_near(&mut self, roster: &mut Roster) {
        if mem::take(&mut self.near) > 0 {
            for cohort in self.ring.iter_mut().flat_map(|cohorts| cohorts.drain(..)) {
                roster.next.insert_word(cohort.word, cohort.ranks & !roster.absent[cohort.word]);
            }
        }
    }
}

fn slot_of(entry: u64) -> Slot {
    (entry % (1 << SLOT_BITS)) as Slot
}
