//! The ids of scripts by rank. They only rise. The latest are consecutive and take no room. Each of the others
//! takes four bytes, and their high halves are kept apart.

use crate::TaskId;
use alloc::vec::Vec;
use core::ops::Range;
use waitscript_core::{task_id, task_serial};

pub struct Serials {
    low: Vec<u32>,
    /// The ranks at which the high half changes, with what it becomes. It is 0 before the first.
    high: Vec<(usize, u32)>,
    /// Those of the ranks after the listed ones. It ends at the next to be given out.
    latest: Range<u64>,
}

clone_by_field!(Serials { low, high, latest });

impl Serials {
    pub fn starting_at(next: u64) -> Self {
        Self { low: Vec::new(), high: Vec::new(), latest: next..next }
    }

    pub fn next(&self) -> u64 {
        self.latest.end
    }

    /// Gives the next id to the next rank.
    #[inline]
    pub fn add(&mut self) -> TaskId {
        self.latest.end += 1;
        task_id(self.latest.end - 1)
    }

    /// Leaves out the ids below this one.
    pub fn skip_to(&mut self, next: u64) {
        if next != self.next() {
            core::mem::replace(&mut self.latest, next..next).for_each(|serial| self.list(serial));
        }
    }

    #[inline]
    fn list(&mut self, serial: u64) {
        let high = (serial >> 32) as u32;
        if high != self.high.last().map_or(0, |&(_, last)| last) {
            self.high.push((self.low.len(), high));
        }
        self.low.push(serial as u32);
    }

    #[inline]
    pub fn get(&self, rank: usize) -> TaskId {
        let Some(&low) = self.low.get(rank) else { return task_id(self.latest.start + (rank - self.low.len()) as u64) };
        let high = if self.high.is_empty() { 0 } else { self.high_at(rank) };
        task_id(u64::from(high) << 32 | u64::from(low))
    }

    #[cold]
    fn high_at(&self, rank: usize) -> u32 {
        self.high[..self.high.partition_point(|&(first, _)| first <= rank)].last().map_or(0, |&(_, high)| high)
    }

    /// How many ids are lower than this one.
    #[inline]
    pub fn count_below(&self, id: TaskId) -> usize {
        if let Some(past) = task_serial(id).min(self.latest.end).checked_sub(self.latest.start) {
            return self.low.len() + past as usize;
        }
        let (high, low) = (task_serial(id) >> 32, task_serial(id) as u32);
        let (start, end) = (self.count_with_high_below(high), self.count_with_high_below(high + 1));
        start + self.low[start..end].partition_point(|&other| other < low)
    }

    fn count_with_high_below(&self, high: u64) -> usize {
        if high == 0 {
            return 0;
        }
        let change = self.high.partition_point(|&(_, other)| u64::from(other) < high);
        self.high.get(change).map_or(self.low.len(), |&(first, _)| first)
    }

    /// Keeps the ids of these ranks, which must rise.
    pub fn keep(&mut self, ranks: impl Iterator<Item = usize>) {
        let mut kept = Self::starting_at(self.next());
        ranks.for_each(|rank| kept.list(task_serial(self.get(rank))));
        *self = kept;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_pcg::{Pcg64Mcg, rand_core::Rng};

    #[test]
    fn ids_past_four_billion_are_kept_found_and_squeezed_as_in_a_plain_list() {
        let mut random = Pcg64Mcg::new(5);
        let (mut serials, mut plain, mut last) = (Serials::starting_at(1), Vec::new(), 0);
        for round in 0..200 {
            for _ in 0..random.next_u32() % 12 {
                last += 1 + (random.next_u64() >> [63, 63, 63, 34, 30][random.next_u32() as usize % 5]);
                serials.skip_to(last);
                assert_eq!(serials.add(), task_id(last));
                plain.push(task_id(last));
            }
            assert!((0..plain.len()).map(|rank| serials.get(rank)).eq(plain.iter().copied()), "round {round}");
            for id in plain.iter().flat_map(|&id| [0, 1, 1 << 32].map(|more| task_id(task_serial(id) + more))) {
                assert_eq!(serials.count_below(id), plain.partition_point(|&other| other < id), "round {round}");
            }
            let chosen = random.next_u64();
            let kept = (0..plain.len()).filter(|rank| chosen >> (rank % 64) & 1 != 0);
            serials.keep(kept.clone());
            plain = kept.map(|rank| plain[rank]).collect();
        }
    }
}
