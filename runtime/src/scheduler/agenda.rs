//! The scripts that get a turn in this step, in start order. One that yields keeps its seat, so it costs no upkeep.

use super::{
    BURST,
    bits::{counted_places, places},
    lookahead::SEATS,
    roster::{CALL_SLOT, Roster, Slot},
    timer::Timer,
};
use alloc::vec::Vec;
use core::mem;

/// All that a plain turn needs to know of its script.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Seat {
    /// In a seat that was given up, the timer that its script asked for instead.
    pub owner_id: u64,
    pub slot: Slot,
    pub rank: u32,
}

impl Seat {
    #[inline(always)]
    pub fn left(rank: u32, timer: Timer) -> Self {
        Self { owner_id: timer.0, slot: CALL_SLOT, rank }
    }

    /// The seat must have been given up.
    #[inline(always)]
    pub fn timer(&self) -> Timer {
        Timer(self.owner_id)
    }

    /// A seat that was given up leads to the call slot, whose machine is vacant. So a loop over the machines of one kind
    /// needs no test for it.
    #[inline(always)]
    pub fn is_taken(&self) -> bool {
        self.slot != CALL_SLOT
    }
}

#[derive(Default)]
pub struct Agenda {
    /// While plain turns run, the stepper has borrowed them. Nothing that a turn can do looks at them.
    pub seats: Vec<Seat>,
    /// The seats before this one have had their turns.
    pub at: usize,
    /// Whether many have just come from slots that are not neighbours, which the processor does not fetch by itself.
    pub is_scattered: bool,
    /// The first few that have just sat down between others.
    pub stragglers: Vec<Slot>,
    /// Whether some script may need more than a plain turn: it is on a paused clock, or was held back by one.
    pub needs_care: bool,
    has_gaps: bool,
    spare: Vec<Seat>,
}

clone_by_field!(Agenda { seats, at, is_scattered, stragglers, needs_care, has_gaps, spare });

impl Agenda {
    /// Seats the scripts in `Roster::next`.
    #[inline]
    pub fn draw_up(&mut self, roster: &mut Roster) {
        (self.at, self.is_scattered, self.needs_care) = (0, false, mem::take(&mut roster.holds_back));
        self.stragglers.clear();
        debug_assert!(!self.has_gaps, "seats are only given up in a step");
        if !roster.next.is_empty() {
            self.seat_newcomers(roster);
        }
    }

    fn seat_newcomers(&mut self, roster: &mut Roster) {
        let (slots, owner_ids, absent) = (&roster.slots[..], &roster.owner_ids[..], &roster.absent[..]);
        let seat = move |rank: u32, slot: Slot| Seat { owner_id: owner_ids[slot as usize], slot, rank };
        if self.seats.is_empty() {
            // This one is still in the cache.
            mem::swap(&mut self.seats, &mut self.spare);
        }
        let (all, mut seated) = (&mut self.spare, &self.seats[..]);
        roster.next.drain(|word, bits| {
            let (first, bits) = (word as u32 * 64, bits & !absent[word]);
            if seated.first().is_none_or(|other| other.rank >= first + 64)
                && let Some(slots) = slots.as_chunks::<64>().0.get(word)
            {
                let seat_at = move |place: usize| seat(first + place as u32, slots[place]);
                return match bits {
                    u64::MAX => all.extend((0..64).map(seat_at)),
                    _ => all.extend(counted_places(bits).map(seat_at)),
                };
            }
            for rank in places(bits).map(|place| first + place as u32) {
                let older = count_older(seated, rank);
                all.extend_from_slice(&seated[..older]);
                seated = &seated[older..];
                if seated.first().is_none_or(|other| other.rank != rank) {
                    let seat = seat(rank, slots[rank as usize]);
                    all.push(seat);
                    if self.stragglers.len() < SEATS {
                        self.stragglers.push(seat.slot);
                    }
                }
            }
        });
        all.extend_from_slice(seated);
        let is_apart = |run: &[Seat]| run[0].slot.abs_diff(run[run.len() - 1].slot) as usize >= run.len();
        self.is_scattered = all.len() - self.seats.len() >= SEATS
            && all.chunks(SEATS).filter(|run| is_apart(run)).count() * SEATS * 4 > all.len();
        self.seats.clear();
        mem::swap(&mut self.seats, all);
    }

    /// Moves on to the first script that has yet to have its turn.
    #[inline]
    pub fn first_due(&mut self) -> Option<Slot> {
        while !self.seats.get(self.at)?.is_taken() {
            self.at += 1;
        }
        Some(self.seats[self.at].slot)
    }

    #[inline]
    pub fn position(&self, rank: u32) -> Option<usize> {
        let most_after = self.seats.last()?.rank.checked_sub(rank)? as usize;
        if self.seats.get(self.at).is_some_and(|seat| seat.rank == rank) {
            return Some(self.at);
        }
        // No two seats have one rank, which leaves little to search where they have few gaps.
        let most_before = rank.checked_sub(self.seats.first()?.rank)? as usize;
        let (first, end) = (self.seats.len().saturating_sub(most_after + 1), self.seats.len().min(most_before + 1));
        Some(first + self.seats[first..end].binary_search_by_key(&rank, |seat| seat.rank).ok()?)
    }

    /// The position of a script that has yet to have its turn.
    #[inline]
    pub fn due(&self, rank: u32) -> Option<usize> {
        self.position(rank).filter(|&at| at >= self.at && self.seats[at].is_taken())
    }

    /// The seat must be taken.
    #[inline(always)]
    pub fn give_up(&mut self, at: usize) {
        self.seats[at] = Seat::left(self.seats[at].rank, Timer::NONE);
        self.has_gaps = true;
    }

    /// The same while the stepper has the seats.
    #[inline(always)]
    pub fn give_up_lent(&mut self, seat: &mut Seat, timer: Timer) {
        (seat.owner_id, seat.slot) = (timer.0, CALL_SLOT);
        self.has_gaps = true;
    }

    /// Drops the seats that were given up. `set_timers` gets the seats from one with a timer on, and says how many of
    /// them it has dealt with. Nothing may be due.
    #[inline]
    pub fn close_gaps(&mut self, mut set_timers: impl FnMut(&[Seat]) -> usize) {
        if !mem::take(&mut self.has_gaps) {
            return;
        }
        let seats = &mut self.seats[..];
        let mut kept = count_taken(seats);
        let mut at = kept;
        while let Some(&seat) = seats.get(at) {
            if seat.is_taken() {
                let run = count_taken(&seats[at..]);
                seats.copy_within(at..at + run, kept);
                (kept, at) = (kept + run, at + run);
            } else {
                at += if seat.timer() == Timer::NONE { 1 } else { set_timers(&seats[at..]) };
            }
        }
        self.seats.truncate(kept);
        self.at = kept;
    }

    /// Takes a script off the agenda, and says whether it had yet to have its turn.
    #[inline]
    pub fn remove(&mut self, rank: u32) -> bool {
        let Some(at) = self.position(rank).filter(|&at| self.seats[at].is_taken()) else { return false };
        self.give_up(at);
        at >= self.at
    }

    /// Empties it into `Roster::next`, as ranks are about to change. Nothing may be due.
    pub fn recall(&mut self, roster: &mut Roster) {
        self.seats.drain(..).for_each(|seat| roster.next.insert(seat.rank));
        self.at = 0;
    }

    #[inline]
    pub fn shrink(&mut self) {
        let room = BURST.max(self.seats.len() * 4);
        for seats in [&mut self.seats, &mut self.spare] {
            if seats.capacity() > room {
                seats.shrink_to_fit();
            }
        }
    }
}

#[inline]
fn count_taken(seats: &[Seat]) -> usize {
    seats.iter().take_while(|seat| seat.is_taken()).count()
}

/// Takes time for the seats that it counts, not for the rest.
#[inline]
fn count_older(seats: &[Seat], rank: u32) -> usize {
    let mut reach = 1;
    while seats.get(reach - 1).is_some_and(|seat| seat.rank < rank) {
        reach *= 4;
    }
    seats[..seats.len().min(reach - 1)].partition_point(|seat| seat.rank < rank)
}
