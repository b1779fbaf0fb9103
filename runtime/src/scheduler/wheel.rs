//! Timers that cost nothing until they fire: a ring of buckets for the near future, and heaps beyond it.
//!
//! Nothing is taken out when a timer is cancelled. A stale entry only wakes its script needlessly, and a script that is
//! woken before its time sets its timer again.

use super::{
    far::FarTimers,
    lookahead::FetchMachine,
    near::{BUCKETS, Ring},
    roster::Roster,
    run_queue::QueueEntry,
    timer::{LAST_TICK, Timer},
};
use core::mem;

/// A bucket spans `1 << SHIFT` ticks.
#[derive(Clone, Default)]
pub struct Wheel<const SHIFT: u32> {
    /// The bucket that the present falls in.
    current: u64,
    pub near: Ring<SHIFT>,
    far: FarTimers,
}

impl<const SHIFT: u32> Wheel<SHIFT> {
    /// Sets the timers that were left in the first entries, as far as they are this wheel's, and says in how many.
    #[inline(never)]
    pub fn insert(&mut self, entries: &[QueueEntry], roster: &mut Roster) -> usize {
        let (origin, start) = (entries[0].timer().own_origin(), (self.current << SHIFT) as i64);
        let mut rest = entries;
        loop {
            rest = self.near.insert_many(rest, origin.after(start));
            let Some((entry, after)) = rest.split_first().filter(|(entry, _)| !entry.is_taken()) else { break };
            if entry.timer().own_origin() != origin {
                break;
            }
            let tick = entry.timer().ticks_since(origin).max(start);
            if entry.timer() != Timer::NONE && tick <= LAST_TICK {
                self.insert_one(entry.rank, origin, tick, roster);
            }
            rest = after;
        }
        entries.len() - rest.len()
    }

    fn insert_one(&mut self, rank: u32, origin: Timer, tick: i64, roster: &mut Roster) {
        let bucket = tick as u64 >> SHIFT;
        if bucket < self.current + BUCKETS as u64 {
            self.near.insert(rank, origin.after(tick));
        } else if let Some(slot) = roster.slot_at(rank) {
            self.far.insert(bucket, slot, roster);
        }
    }

    /// Moves on to the tick `now`, and makes due the scripts whose timers have run out.
    #[inline]
    pub fn advance(&mut self, now: u64, roster: &mut Roster, fetch_machine: FetchMachine<'_>) {
        let first = mem::replace(&mut self.current, now >> SHIFT);
        if self.near.count > 0 {
            self.near.advance(first, now, &mut roster.next);
        }
        self.far.advance(self.current, roster, fetch_machine);
    }
}
