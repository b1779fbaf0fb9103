//! Timers that cost nothing until they fire: a ring of buckets for the near future, and a heap beyond it.
//!
//! An entry is only a slot. The script's record holds the exact time, so cancelling or moving a timer leaves a stale
//! entry, which is dropped when its bucket comes up.

use super::roster::Slot;
use alloc::{collections::BinaryHeap, vec::Vec};
use core::{cmp::Reverse, mem};

const RING: u64 = 1024;
/// A far entry is one word: the bucket, above this many bits of slot.
const SLOT_BITS: u32 = 28;
const LAST_FAR_BUCKET: u64 = u64::MAX >> SLOT_BITS;

/// A bucket spans `1 << SHIFT` units of time.
#[derive(Clone, Default)]
pub struct Wheel<const SHIFT: u32> {
    /// The bucket that the present falls in.
    current: u64,
    ring: Vec<Vec<Slot>>,
    /// The memory of emptied buckets, so that a steady load stays in the cache and allocates nothing.
    spare: Vec<Vec<Slot>>,
    far: BinaryHeap<Reverse<u64>>,
    /// Entries that came up before their time. Empty between steps.
    early: Vec<(i64, Slot)>,
    len: usize,
}

impl<const SHIFT: u32> Wheel<SHIFT> {
    #[inline]
    fn bucket(time: i64) -> u64 {
        time.max(0) as u64 >> SHIFT
    }

    /// The number of entries, stale ones included.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.ring.iter_mut().for_each(Vec::clear);
        self.far.clear();
        self.len = 0;
    }

    #[inline]
    pub fn insert(&mut self, time: i64, slot: Slot) {
        let bucket = Self::bucket(time).max(self.current);
        self.len += 1;
        match self.ring.get_mut((bucket % RING) as usize) {
            Some(slots) if bucket < self.current + RING && slots.len() < slots.capacity() => slots.push(slot),
            _ => self.insert_with_growth(bucket, slot),
        }
    }

    fn insert_with_growth(&mut self, bucket: u64, slot: Slot) {
        if bucket >= self.current + RING {
            return self.far.push(Reverse(bucket.min(LAST_FAR_BUCKET) << SLOT_BITS | u64::from(slot)));
        }
        self.ring.resize_with(RING as usize, Vec::new);
        let slots = &mut self.ring[(bucket % RING) as usize];
        if slots.capacity() == 0 {
            *slots = self.spare.pop().unwrap_or_default();
        }
        slots.push(slot);
    }

    /// Moves on to `now`. `fire` is shown each slot whose bucket has come up, and gives the time that the slot is still
    /// waiting for, if any.
    #[inline]
    pub fn advance(&mut self, now: i64, fire: impl FnMut(Slot) -> Option<i64>) {
        let first = mem::replace(&mut self.current, Self::bucket(now));
        if self.len > 0 {
            self.empty_buckets_from(first, fire);
        }
    }

    fn empty_buckets_from(&mut self, first: u64, mut fire: impl FnMut(Slot) -> Option<i64>) {
        let current = self.current;
        // Past the last far bucket, years from the start, every far entry comes up in every step and must be kept.
        let mut visit = |slot, early: &mut Vec<(i64, Slot)>, keep_later: bool| {
            let time = fire(slot).filter(|&time| keep_later || Self::bucket(time) == current);
            early.extend(time.map(|time| (time, slot)));
        };
        for bucket in first..=current.min(first + RING - 1) {
            if let Some(slots) = self.ring.get_mut((bucket % RING) as usize).filter(|slots| !slots.is_empty()) {
                self.len -= slots.len();
                slots.drain(..).for_each(|slot| visit(slot, &mut self.early, false));
                self.spare.push(mem::take(slots));
            }
        }
        let has_come = |&Reverse(entry): &Reverse<u64>| entry >> SLOT_BITS <= current;
        let mut visit_far = |Reverse(entry): Reverse<u64>| {
            self.len -= 1;
            visit((entry % (1 << SLOT_BITS)) as Slot, &mut self.early, current >= LAST_FAR_BUCKET);
        };
        let mut pops_left = self.far.len() / 64 + 16;
        while let Some(entry) = self.far.peek().copied().filter(has_come) {
            if pops_left == 0 {
                // When a crowd wakes together, one pass over the heap beats popping each.
                self.far.iter().copied().filter(has_come).for_each(&mut visit_far);
                self.far.retain(|entry| !has_come(entry));
                break;
            }
            pops_left -= 1;
            self.far.pop();
            visit_far(entry);
        }
        while let Some((time, slot)) = self.early.pop() {
            self.insert(time, slot);
        }
    }
}
