//! The timers of the near future: a ring of buckets, with the exact tick in each entry.

use super::{bits::Bits, run_queue::QueueEntry, timer::Timer};
use alloc::vec::Vec;
use core::mem;

pub const BUCKETS: usize = 1024;
const LARGEST_COHORT: usize = u16::BITS as usize;

/// Scripts with consecutive ranks that wake at the same time, as those that are started together often do.
#[derive(Clone, Copy)]
struct Cohort {
    first: u32,
    /// A bit for each rank from the first on. All are in one word of a [`Bits`].
    ranks: u16,
    /// The low bits of the tick.
    wake: u16,
}

impl Cohort {
    #[inline(always)]
    fn word_and_bits(&self) -> (usize, u64) {
        (self.first as usize / 64, u64::from(self.ranks) << (self.first % 64))
    }
}

/// A bucket spans `1 << SHIFT` ticks.
#[derive(Clone, Default)]
pub struct Ring<const SHIFT: u32> {
    buckets: Vec<Vec<Cohort>>,
    /// The memory of emptied buckets, so that a steady load stays in the cache and allocates nothing.
    spare: Vec<Vec<Cohort>>,
    /// The number of cohorts.
    pub count: usize,
}

impl<const SHIFT: u32> Ring<SHIFT> {
    const SPAN: u64 = (BUCKETS as u64) << SHIFT;

    #[inline(always)]
    fn index(timer: Timer) -> usize {
        (timer.0 >> SHIFT) as usize % BUCKETS
    }

    /// Takes timers from the first entries, for as long as they lie in the ring that begins at `start` and their buckets
    /// have room. Gives the entries that are left.
    #[inline(always)]
    pub fn insert_many<'s>(&mut self, mut entries: &'s [QueueEntry], start: Timer) -> &'s [QueueEntry] {
        let Some(buckets) = self.buckets.first_chunk_mut::<BUCKETS>() else { return entries };
        let mut push = |entry: &QueueEntry, ranks| {
            let cohorts = &mut buckets[Self::index(entry.timer())];
            let fits = (entry.timer().ticks_since(start) as u64) < Self::SPAN && cohorts.len() != cohorts.capacity();
            if fits {
                cohorts.push(Cohort { first: entry.rank, ranks, wake: entry.timer().0 as u16 });
            }
            fits
        };
        while let Some(first) = entries.first() {
            if first.timer() != Timer::NONE && entries.first_chunk().is_some_and(is_cohort) {
                let size = LARGEST_COHORT.min(64 - first.rank as usize % 64);
                if !push(first, u16::MAX >> (LARGEST_COHORT - size)) {
                    break;
                }
                (entries, self.count) = (&entries[size..], self.count + 1);
                continue;
            }
            // Looking for a cohort at every entry would cost more than cohorts save.
            let (some, mut done, mut timerless) = (&entries[..entries.len().min(LARGEST_COHORT)], 0, 0);
            for entry in some.iter().take_while(|entry| !entry.is_taken()) {
                if !push(entry, 1) {
                    if entry.timer() != Timer::NONE {
                        break;
                    }
                    timerless += 1;
                }
                done += 1;
            }
            (entries, self.count) = (&entries[done..], self.count + done - timerless);
            if done < some.len() {
                break;
            }
        }
        entries
    }

    /// The timer must lie in the ring.
    pub fn insert(&mut self, rank: u32, timer: Timer) {
        self.buckets.resize_with(BUCKETS, Vec::new);
        let cohorts = &mut self.buckets[Self::index(timer)];
        if cohorts.capacity() == 0 {
            *cohorts = self.spare.pop().unwrap_or_default();
        }
        cohorts.push(Cohort { first: rank, ranks: 1, wake: timer.0 as u16 });
        self.count += 1;
    }

    /// Takes out the ranks whose timers have run out. The ring began at the bucket `first` until now.
    pub fn advance(&mut self, first: u64, now: u64, due: &mut Bits) {
        for bucket in first..(now >> SHIFT).min(first + BUCKETS as u64 - 1) + 1 {
            let cohorts = &mut self.buckets[bucket as usize % BUCKETS];
            if cohorts.is_empty() {
                continue;
            }
            self.count -= cohorts.len();
            if SHIFT == 0 || bucket < now >> SHIFT {
                due.insert_words(cohorts.iter().map(Cohort::word_and_bits));
                cohorts.clear();
            } else {
                let early = move_to_front(cohorts, |cohort| cohort.wake > now as u16);
                due.insert_words(cohorts[early..].iter().map(Cohort::word_and_bits));
                cohorts.truncate(early);
            }
            self.count += cohorts.len();
            if cohorts.is_empty() {
                self.spare.push(mem::take(cohorts));
            }
        }
    }

    /// Takes out all the ranks.
    pub fn drain(&mut self, due: &mut Bits) {
        if mem::take(&mut self.count) > 0 {
            for cohorts in &mut self.buckets {
                due.insert_words(cohorts.drain(..).map(|cohort| cohort.word_and_bits()));
            }
        }
    }
}

/// Whether consecutive ranks left these entries with one timer.
#[inline(always)]
fn is_cohort(entries: &[QueueEntry; LARGEST_COHORT]) -> bool {
    let [first, .., last] = entries;
    last.rank.wrapping_sub(first.rank) as usize == LARGEST_COHORT - 1
        && entries.iter().zip(first.rank..).all(|(entry, rank)| *entry == QueueEntry::left(rank, first.timer()))
}

/// Gives how many it moved. It has no branch, since either answer is likely.
#[inline(always)]
fn move_to_front(cohorts: &mut [Cohort], is_moved: impl Fn(&Cohort) -> bool) -> usize {
    let mut moved = 0;
    for index in 0..cohorts.len() {
        let step = usize::from(is_moved(&cohorts[index]));
        cohorts.swap(moved, index);
        moved += step;
    }
    moved
}
