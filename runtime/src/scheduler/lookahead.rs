//! In a large game, the next script is seldom in the cache, and its turn waits for memory several times over. Asking
//! for what the next few need, a stage at a time, lets those waits overlap.

use super::{
    Job, Scheduler,
    agenda::{Agenda, Seat},
    roster::{CALL_SLOT, Slot},
    waits::WaitId,
};
use crate::generated::Root;
use core::{hint::black_box, mem::discriminant};

const JOBS: usize = 32;
pub const SEATS: usize = 64;
/// So many scripts fit in a processor's second cache.
const CACHED_SCRIPTS: usize = 4096;

impl Scheduler {
    /// Gives how many jobs it has looked at, after the one that was just taken.
    #[inline]
    pub fn fetch_ahead(&self, taken: Job, machines: &[impl Root]) -> usize {
        if self.roster.count <= CACHED_SCRIPTS || self.inbox_left == 0 {
            return 0;
        }
        let (slots, jobs) = (self.coming_slots(taken), self.inbox_left.min(JOBS));
        for &slot in &slots[..jobs] {
            fetch(&machines[slot as usize]);
            self.roster.fetch(slot);
        }
        for &slot in &slots[..jobs] {
            machines[slot as usize].fetch_box();
            self.roster.slots.get(self.roster[slot].rank as usize).into_iter().for_each(fetch);
            self.owners.fetch_bucket(self.roster.owner(slot));
        }
        jobs
    }

    /// Gives the position on the agenda at which to do this again.
    #[inline]
    pub fn fetch_seats(&self, machines: &[impl Root]) -> usize {
        let Agenda { seats, at, newcomers, stragglers, .. } = &self.agenda;
        if self.roster.count <= CACHED_SCRIPTS || *newcomers < SEATS {
            stragglers.iter().for_each(|&slot| fetch(&machines[slot as usize]));
            return seats.len();
        }
        let mut runs = seats[*at..].chunks(SEATS).skip(1).map(unless_neighbours);
        let (soon, later) = (runs.next().unwrap_or_default(), runs.next().unwrap_or_default());
        for seat in later {
            fetch(&machines[seat.slot as usize]);
            fetch(&self.roster[seat.slot].flags);
        }
        soon.iter().for_each(|seat| machines[seat.slot as usize].fetch_box());
        seats.len().min(at + SEATS)
    }

    fn coming_slots(&self, taken: Job) -> [Slot; JOBS] {
        let (mut slots, mut hashes) = ([CALL_SLOT; JOBS], [None; JOBS]);
        let mut payloads = self.payloads.iter().skip(usize::from(matches!(taken, Job::Event(_))));
        for (index, job) in self.inbox.iter().take(self.inbox_left.min(JOBS)).enumerate() {
            match job {
                Job::Unwind(script) => slots[index] = script.slot,
                Job::Event(event) => {
                    hashes[index] = payloads.next().and_then(|value| self.waits.first_hash(*event, value))
                }
                Job::Turn(_) | Job::Ticket(_) | Job::UnwindRank(_) => {}
            }
        }
        let waits: [Option<WaitId>; JOBS] = hashes.map(|hash| self.waits.first_with_hash(hash?));
        for (slot, wait) in slots.iter_mut().zip(waits) {
            if let Some(wait) = wait.and_then(|wait| self.waits.get(wait)) {
                black_box((wait.over, discriminant(&wait.topic), wait.answer.is_some()));
                *slot = wait.script.slot;
            }
        }
        slots
    }
}

/// The processor fetches a run of neighbouring slots by itself.
#[inline]
fn unless_neighbours(seats: &[Seat]) -> &[Seat] {
    match seats {
        [first, .., last] if first.slot.abs_diff(last.slot) as usize == seats.len() - 1 => &[],
        _ => seats,
    }
}

/// Asks for the cache lines of a value's first and last bytes, without waiting for them.
#[inline(always)]
pub fn fetch<T>(value: &T) {
    let first = core::ptr::from_ref(value).cast::<u8>();
    branches::prefetch_read_data::<_, 0>(first);
    if size_of::<T>() > align_of::<T>() {
        branches::prefetch_read_data::<_, 0>(first.wrapping_add(size_of::<T>() - 1));
    }
}
