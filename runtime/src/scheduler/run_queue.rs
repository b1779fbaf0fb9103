//! The scripts that get a turn in this step, in start order. One that yields keeps its entry, so it costs no upkeep.

use super::{
    BURST,
    bits::{counted_places, places},
    lookahead::ENTRIES,
    roster::{CALL_SLOT, Roster, Slot},
    timer::Timer,
};
use alloc::vec::Vec;
use core::mem;

/// All that a plain turn needs to know of its script.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct QueueEntry {
    /// In an entry that was given up, the timer that its script asked for instead.
    pub owner_id: u64,
    pub slot: Slot,
    pub rank: u32,
}

impl QueueEntry {
    #[inline(always)]
    pub fn left(rank: u32, timer: Timer) -> Self {
        Self { owner_id: timer.0, slot: CALL_SLOT, rank }
    }

    /// The entry must have been given up.
    #[inline(always)]
    pub fn timer(&self) -> Timer {
        Timer(self.owner_id)
    }

    /// An entry that was given up leads to the call slot, whose machine is vacant. So a loop over the machines of one kind
    /// needs no test for it.
    #[inline(always)]
    pub fn is_taken(&self) -> bool {
        self.slot != CALL_SLOT
    }
}

#[derive(Default)]
pub struct RunQueue {
    /// While plain turns run, the stepper has borrowed them. Nothing that a turn can do looks at them.
    pub entries: Vec<QueueEntry>,
    /// The entries before this one have had their turns.
    pub at: usize,
    /// Whether many have just come from slots that are not neighbours, which the processor does not fetch by itself.
    pub is_scattered: bool,
    /// The first few that have just joined between others.
    pub stragglers: Vec<Slot>,
    /// Whether some script may need more than a plain turn: it is on a paused clock, or was held back by one.
    pub needs_care: bool,
    has_gaps: bool,
    spare: Vec<QueueEntry>,
    map: Map,
}

/// Where each rank's entry is. It is made in a step that has searched for many.
#[derive(Default)]
struct Map {
    /// By rank. What it holds for one that has no entry is left over from an earlier step.
    positions: Vec<u32>,
    is_current: bool,
    searches: usize,
}

impl Clone for Map {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.is_current = false;
    }
}

clone_by_field!(RunQueue { entries, at, is_scattered, stragglers, needs_care, has_gaps, spare, map });

impl RunQueue {
    /// Queues the scripts in `Roster::next`.
    #[inline]
    pub fn draw_up(&mut self, roster: &mut Roster) {
        (self.at, self.is_scattered, self.needs_care) = (0, false, mem::take(&mut roster.holds_back));
        self.stragglers.clear();
        (self.map.is_current, self.map.searches) = (false, 0);
        debug_assert!(!self.has_gaps, "entries are only given up in a step");
        if !roster.next.is_empty() {
            self.add_newcomers(roster);
        }
    }

    fn add_newcomers(&mut self, roster: &mut Roster) {
        let (slots, owner_ids, absent) = (&roster.slots[..], &roster.owner_ids[..], &roster.absent[..]);
        let entry = move |rank: u32, slot: Slot| QueueEntry { owner_id: owner_ids[slot as usize], slot, rank };
        if self.entries.is_empty() {
            // This one is still in the cache.
            mem::swap(&mut self.entries, &mut self.spare);
        }
        let (all, mut queued) = (&mut self.spare, &self.entries[..]);
        roster.next.drain(|word, bits| {
            let (first, bits) = (word as u32 * 64, bits & !absent[word]);
            if queued.first().is_none_or(|other| other.rank >= first + 64)
                && let Some(slots) = slots.as_chunks::<64>().0.get(word)
            {
                let entry_at = move |place: usize| entry(first + place as u32, slots[place]);
                return match bits {
                    u64::MAX => all.extend((0..64).map(entry_at)),
                    _ => all.extend(counted_places(bits).map(entry_at)),
                };
            }
            for rank in places(bits).map(|place| first + place as u32) {
                let older = count_older(queued, rank);
                all.extend_from_slice(&queued[..older]);
                queued = &queued[older..];
                if queued.first().is_none_or(|other| other.rank != rank) {
                    let entry = entry(rank, slots[rank as usize]);
                    all.push(entry);
                    if self.stragglers.len() < ENTRIES {
                        self.stragglers.push(entry.slot);
                    }
                }
            }
        });
        all.extend_from_slice(queued);
        let is_apart = |run: &[QueueEntry]| run[0].slot.abs_diff(run[run.len() - 1].slot) as usize >= run.len();
        self.is_scattered = all.len() - self.entries.len() >= ENTRIES
            && all.chunks(ENTRIES).filter(|run| is_apart(run)).count() * ENTRIES * 4 > all.len();
        self.entries.clear();
        mem::swap(&mut self.entries, all);
    }

    /// Moves on to the first script that has yet to have its turn.
    #[inline]
    pub fn first_due(&mut self) -> Option<Slot> {
        while !self.entries.get(self.at)?.is_taken() {
            self.at += 1;
        }
        Some(self.entries[self.at].slot)
    }

    #[inline]
    pub fn position(&self, rank: u32) -> Option<usize> {
        let most_after = self.entries.last()?.rank.checked_sub(rank)? as usize;
        if self.entries.get(self.at).is_some_and(|entry| entry.rank == rank) {
            return Some(self.at);
        }
        // No two entries have one rank, which leaves little to search where they have few gaps.
        let most_before = rank.checked_sub(self.entries.first()?.rank)? as usize;
        let (first, end) = (self.entries.len().saturating_sub(most_after + 1), self.entries.len().min(most_before + 1));
        Some(first + self.entries[first..end].binary_search_by_key(&rank, |entry| entry.rank).ok()?)
    }

    /// As `position`, for an entry that is taken.
    #[inline(always)]
    fn find(&mut self, rank: u32) -> Option<usize> {
        if self.entries.is_empty() {
            return None;
        }
        let at =
            if self.map.is_current { *self.map.positions.get(rank as usize)? as usize } else { self.search(rank)? };
        self.entries.get(at).filter(|entry| entry.rank == rank && entry.is_taken()).map(|_| at)
    }

    #[inline(never)]
    fn search(&mut self, rank: u32) -> Option<usize> {
        let Map { positions, is_current, searches } = &mut self.map;
        *searches += 1;
        // A search takes as long as mapping some tens of entries.
        if *searches > 8 + self.entries.len() / 64 {
            positions.resize(positions.len().max(self.entries.last()?.rank as usize + 1), 0);
            (0..).zip(&self.entries).for_each(|(at, entry)| positions[entry.rank as usize] = at);
            *is_current = true;
        }
        self.position(rank)
    }

    /// Whether a script has yet to have its turn.
    #[cfg(feature = "save")]
    pub fn is_due(&self, rank: u32) -> bool {
        self.at < self.entries.len()
            && self.position(rank).is_some_and(|at| at >= self.at && self.entries[at].is_taken())
    }

    /// Takes a script off the run queue if it has yet to have its turn, and says whether it had.
    #[inline(always)]
    pub fn take_due(&mut self, rank: u32) -> bool {
        self.find(rank).filter(|&at| at >= self.at).map(|at| self.give_up(at)).is_some()
    }

    /// The entry must be taken.
    #[inline(always)]
    fn give_up(&mut self, at: usize) {
        self.entries[at] = QueueEntry::left(self.entries[at].rank, Timer::NONE);
        self.has_gaps = true;
    }

    /// The same while the stepper has the entries.
    #[inline(always)]
    pub fn give_up_lent(&mut self, entry: &mut QueueEntry, timer: Timer) {
        (entry.owner_id, entry.slot) = (timer.0, CALL_SLOT);
        self.has_gaps = true;
    }

    /// Drops the entries that were given up. `set_timers` gets the entries from one with a timer on, and says how many of
    /// them it has dealt with. Nothing may be due.
    #[inline]
    pub fn close_gaps(&mut self, mut set_timers: impl FnMut(&[QueueEntry]) -> usize) {
        if !mem::take(&mut self.has_gaps) {
            return;
        }
        self.map.is_current = false;
        let entries = &mut self.entries[..];
        let mut kept = count_taken(entries);
        let mut at = kept;
        while let Some(&entry) = entries.get(at) {
            if entry.is_taken() {
                let run = count_taken(&entries[at..]);
                entries.copy_within(at..at + run, kept);
                (kept, at) = (kept + run, at + run);
            } else {
                at += if entry.timer() == Timer::NONE { 1 } else { set_timers(&entries[at..]) };
            }
        }
        self.entries.truncate(kept);
        self.at = kept;
    }

    /// Takes a script off the run queue, and says whether it had yet to have its turn.
    #[inline]
    pub fn remove(&mut self, rank: u32) -> bool {
        let Some(at) = self.find(rank) else { return false };
        self.give_up(at);
        at >= self.at
    }

    /// Empties it into `Roster::next`, as ranks are about to change. Nothing may be due.
    pub fn recall(&mut self, roster: &mut Roster) {
        self.entries.drain(..).for_each(|entry| roster.next.insert(entry.rank));
        self.at = 0;
    }

    #[inline]
    pub fn shrink(&mut self) {
        let room = BURST.max(self.entries.len() * 4);
        for entries in [&mut self.entries, &mut self.spare] {
            if entries.capacity() > room {
                entries.shrink_to_fit();
            }
        }
    }
}

#[inline]
fn count_taken(entries: &[QueueEntry]) -> usize {
    entries.iter().take_while(|entry| entry.is_taken()).count()
}

/// Takes time for the entries that it counts, not for the rest.
#[inline]
fn count_older(entries: &[QueueEntry], rank: u32) -> usize {
    let mut reach = 1;
    while entries.get(reach - 1).is_some_and(|entry| entry.rank < rank) {
        reach *= 4;
    }
    entries[..entries.len().min(reach - 1)].partition_point(|entry| entry.rank < rank)
}
