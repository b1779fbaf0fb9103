//! In a large game, a job concerns a script that is not in the cache, and waits for memory several times over. Reading
//! what the next few jobs need, a stage at a time, lets those waits overlap.

use super::{
    Job, Scheduler,
    roster::{CALL_SLOT, Slot},
    waits::WaitId,
};
use core::{hint::black_box, mem::discriminant};

const JOBS: usize = 32;
/// So many scripts fit in a processor's second cache.
const CACHED_SCRIPTS: usize = 4096;

impl Scheduler {
    /// Gives how many jobs it has looked at.
    #[inline]
    pub fn fetch_ahead<Machine>(&self, machines: &[Machine]) -> usize {
        if self.roster.count <= CACHED_SCRIPTS || self.inbox_left == 0 {
            return 0;
        }
        let (slots, jobs) = (self.coming_slots(), self.inbox_left.min(JOBS));
        for &slot in &slots[..jobs] {
            black_box((machines.get(slot as usize).map(discriminant), self.roster.owner(slot)));
        }
        for &slot in &slots[..jobs] {
            let rank = self.roster[slot].rank as usize;
            black_box((self.roster.slots.get(rank).copied(), self.owners.bucket_of(self.roster.owner(slot))));
        }
        jobs
    }

    fn coming_slots(&self) -> [Slot; JOBS] {
        let (mut slots, mut hashes) = ([CALL_SLOT; JOBS], [None; JOBS]);
        for (index, job) in self.inbox.iter().take(self.inbox_left.min(JOBS)).enumerate() {
            match job {
                Job::Unwind(script) => slots[index] = script.slot,
                Job::Event(event, value) => hashes[index] = self.waits.first_hash(*event, value),
                Job::Turn(_) | Job::Ticket(_) => {}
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
