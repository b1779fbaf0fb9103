//! In a large game, the next script is seldom in the cache, and its turn waits for memory several times over. Reading
//! what the next few need, a stage at a time, lets those waits overlap.

use super::{
    Job, Scheduler,
    roster::{CALL_SLOT, Slot},
    waits::WaitId,
};
use crate::generated::Root;
use core::{hint::black_box, mem::discriminant};

const JOBS: usize = 32;
/// So many scripts fit in a processor's second cache.
const CACHED_SCRIPTS: usize = 4096;

impl Scheduler {
    /// Gives how many jobs it has looked at.
    #[inline]
    pub fn fetch_ahead(&self, machines: &[impl Root]) -> usize {
        if self.roster.count <= CACHED_SCRIPTS || self.inbox_left == 0 {
            return 0;
        }
        let (slots, jobs) = (self.coming_slots(), self.inbox_left.min(JOBS));
        self.fetch_scripts(&slots[..jobs], machines);
        for &slot in &slots[..jobs] {
            let rank = self.roster[slot].rank as usize;
            black_box((self.roster.slots.get(rank).copied(), self.owners.bucket_of(self.roster.owner(slot))));
        }
        jobs
    }

    /// The processor fetches a run of neighbouring slots by itself.
    #[inline]
    pub fn fetch_scripts(&self, slots: &[Slot], machines: &[impl Root]) {
        let [first, .., last] = *slots else { return };
        if self.roster.count <= CACHED_SCRIPTS || first.abs_diff(last) as usize == slots.len() - 1 {
            return;
        }
        let mut sum = 0;
        for &slot in slots {
            let owner = self.roster.owner(slot);
            sum ^= owner.id ^ u64::from(owner.kind) ^ u64::from(machines[slot as usize].is_vacant());
        }
        for &slot in slots {
            sum ^= u64::from(machines[slot as usize].peek());
        }
        black_box(sum);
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
