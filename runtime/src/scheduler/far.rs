//! The timers beyond the ring. They go by slot, since ranks change, and fire at the start of their bucket.

use super::{
    lookahead::{FetchMachine, fetch},
    roster::{Roster, Slot, flag},
};
use alloc::{
    collections::{BTreeMap, BinaryHeap},
    vec::Vec,
};
use core::{cmp::Reverse, mem};

/// Each run of so many buckets has heaps of its own, small enough to stay in the cache while they are emptied.
const ERA: u64 = 1 << (u32::BITS - SLOT_BITS);
const SLOT_BITS: u32 = 20;
const SLOT_MASK: u32 = (1 << SLOT_BITS) - 1;

/// The bucket within its era, above the low bits of the slot.
type Entry = Reverse<u32>;

/// What the entries of one heap have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Zone {
    era: u64,
    first_slot: Slot,
}

impl Zone {
    #[inline]
    fn slot(self, entry: Entry) -> Slot {
        self.first_slot | entry.0 & SLOT_MASK
    }

    #[inline]
    fn bucket(self, entry: Entry) -> u64 {
        self.era * ERA + u64::from(entry.0 >> SLOT_BITS)
    }
}

#[derive(Clone, Default)]
pub struct FarTimers {
    heaps: BTreeMap<Zone, BinaryHeap<Entry>>,
    count: usize,
    /// No entry has an earlier bucket.
    soonest: u64,
    /// Scratch space for the slots whose time has come.
    firing: Vec<Slot>,
}

impl FarTimers {
    pub fn insert(&mut self, bucket: u64, slot: Slot, roster: &mut Roster) {
        roster[slot].flags |= flag::SLEPT_LONG;
        let heap = self.heaps.entry(Zone { era: bucket / ERA, first_slot: slot & !SLOT_MASK }).or_default();
        heap.push(Reverse(((bucket % ERA) as u32) << SLOT_BITS | slot & SLOT_MASK));
        (self.count, self.soonest) = (self.count + 1, self.soonest.min(bucket));
    }

    /// Makes due the scripts whose buckets have been reached.
    #[inline]
    pub fn advance(&mut self, current: u64, roster: &mut Roster, fetch_machine: FetchMachine<'_>) {
        if current >= self.soonest {
            self.fire(current, roster, fetch_machine);
        }
        if self.count > roster.count * 2 + 1024 {
            self.purge(roster);
        }
    }

    fn fire(&mut self, current: u64, roster: &mut Roster, fetch_machine: FetchMachine<'_>) {
        self.soonest = (current / ERA + 1) * ERA;
        for (&zone, heap) in self.heaps.iter_mut().take_while(|(zone, _)| zone.era <= current / ERA) {
            let has_come = |entry: &Entry| zone.bucket(*entry) <= current;
            let (before, few) = (heap.len(), heap.len() / 64 + 16);
            // All are popped before any record is read, so that the waits for memory overlap.
            while let Some(entry) = heap.peek().copied().filter(|entry| has_come(entry) && self.firing.len() < few) {
                roster.fetch(zone.slot(entry));
                fetch_machine(zone.slot(entry));
                self.firing.push(zone.slot(entry));
                heap.pop();
            }
            self.firing.drain(..).for_each(|slot| wake(slot, roster));
            // When a crowd wakes together, one pass over the heap beats popping each.
            if heap.peek().is_some_and(has_come) {
                heap.iter().copied().filter(has_come).for_each(|entry| wake(zone.slot(entry), roster));
                heap.retain(|entry| !has_come(entry));
            }
            self.count -= before - heap.len();
            self.soonest = heap.peek().map_or(self.soonest, |&entry| self.soonest.min(zone.bucket(entry)));
        }
        while let Some(first) = self.heaps.first_entry().filter(|first| first.get().is_empty()) {
            first.remove();
        }
    }

    /// Keeps only each script's earliest entry. If that is a stale one, the script sets its timer again when it fires.
    #[cold]
    fn purge(&mut self, roster: &mut Roster) {
        self.heaps.retain(|zone, heap| {
            let mut entries = mem::take(heap).into_vec();
            entries.retain(|&entry| roster[zone.slot(entry)].has(flag::SLEPT_LONG));
            entries.sort_unstable_by_key(|entry| entry.0);
            entries.retain(|&entry| {
                let record = &mut roster[zone.slot(entry)];
                let is_first = record.has(flag::SLEPT_LONG);
                record.flags &= !flag::SLEPT_LONG;
                is_first
            });
            *heap = entries.into();
            !heap.is_empty()
        });
        for (zone, heap) in &self.heaps {
            heap.iter().for_each(|&entry| roster[zone.slot(entry)].flags |= flag::SLEPT_LONG);
        }
        self.count = self.heaps.values().map(BinaryHeap::len).sum();
    }
}

#[inline]
fn wake(slot: Slot, roster: &mut Roster) {
    let record = roster[slot];
    if record.has(flag::SLEPT_LONG) {
        fetch(&roster.slots[record.rank as usize]);
        roster.next.insert(record.rank);
    }
}
