//! In a large game, the next script is seldom in the cache, and its turn waits for memory several times over. Asking
//! for what the next few need, a stage at a time, lets those waits overlap.

use super::{
    Job, Scheduler,
    roster::{CALL_SLOT, Slot},
    run_queue::QueueEntry,
};

/// Asks for the machine in a slot. A long sleeper's is far from any cache, and need not wait for its record to arrive.
pub type FetchMachine<'a> = &'a dyn Fn(Slot);

const JOBS: usize = 32;
pub const ENTRIES: usize = 64;
const LEAD: usize = 12;
/// So many scripts fit in a processor's second cache.
const CACHED_SCRIPTS: usize = 4096;

/// A machine.
pub trait Fetch {
    /// If it is on the heap, asks for it to be brought into the cache.
    fn fetch_box(&self);
}

impl Scheduler {
    /// `fetched` counts the jobs that it has looked at already. The job that was just taken has `own_parcels` in the queue.
    #[inline(always)]
    pub fn fetch_ahead(&self, fetched: &mut usize, own_parcels: usize, machines: &[impl Fetch]) {
        if self.roster.count > CACHED_SCRIPTS && self.inbox_left != 0 {
            *fetched = fetched.checked_sub(1).unwrap_or_else(|| self.fetch_for_jobs(own_parcels, machines));
        }
    }

    /// Gives how many it has looked at.
    #[inline(never)]
    fn fetch_for_jobs(&self, own_parcels: usize, machines: &[impl Fetch]) -> usize {
        let (slots, jobs) = (self.coming_slots(own_parcels), self.inbox_left.min(JOBS));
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

    /// Before the first turn from the run queue.
    #[inline]
    pub fn fetch_stragglers(&mut self, machines: &[impl Fetch]) {
        self.run_queue.is_scattered &= self.roster.count > CACHED_SCRIPTS;
        self.run_queue.stragglers.iter().for_each(|&slot| fetch(&machines[slot as usize]));
    }

    /// After a turn that gave up its entry: asks for a later script, and gives the machine of one that it asked for
    /// earlier, whose box can now be asked for.
    #[inline(always)]
    pub fn fetch_among<'m, M>(&self, coming: &[QueueEntry], machines: &'m mut [M]) -> Option<&'m mut M> {
        let later = coming.get(2 * LEAD).filter(|_| self.run_queue.is_scattered)?.slot as usize;
        fetch_at(machines.as_ptr().wrapping_add(later));
        branches::prefetch_read_data::<_, 0>(self.roster.records.as_ptr().wrapping_add(later));
        machines.get_mut(coming[LEAD].slot as usize)
    }

    fn coming_slots(&self, own_parcels: usize) -> [Slot; JOBS] {
        let (mut slots, mut waits) = ([CALL_SLOT; JOBS], [None; JOBS]);
        let mut parcels = self.parcels.queue.iter().skip(own_parcels);
        for (index, job) in self.inbox.iter().take(self.inbox_left.min(JOBS)).enumerate() {
            match job {
                Job::Unwind(script) => slots[index] = script.slot,
                Job::Event(event) => waits[index] = parcels.next().and_then(|it| self.waits.likely_for(*event, it)),
                Job::Ticket(ticket) => waits[index] = self.waits.likely_of_ticket(*ticket),
                Job::Turn(_) | Job::FirstTurns(..) | Job::UnwindRank(_) | Job::Swept { .. } => {}
            }
        }
        for (slot, wait) in slots.iter_mut().zip(waits) {
            if let Some(wait) = wait.and_then(|wait| self.waits.get(wait)) {
                fetch(wait);
                *slot = wait.slot;
            }
        }
        slots
    }
}

/// Asks for the cache lines of a value's first and last bytes, without waiting for them.
#[inline(always)]
pub fn fetch<T>(value: &T) {
    fetch_at(value);
}

#[inline(always)]
fn fetch_at<T>(value: *const T) {
    let first = value.cast::<u8>();
    branches::prefetch_read_data::<_, 0>(first);
    if size_of::<T>() > align_of::<T>() {
        branches::prefetch_read_data::<_, 0>(first.wrapping_add(size_of::<T>() - 1));
    }
}
