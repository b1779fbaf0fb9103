//! The ids of scripts by rank. They only rise, so each takes four bytes and their high halves are kept apart.

use crate::TaskId;
use alloc::vec::Vec;
use waitscript_core::{task_id, task_serial};

#[derive(Default)]
pub struct Serials {
    low: Vec<u32>,
    /// The ranks at which the high half changes, with what it becomes. It is 0 before the first.
    high: Vec<(usize, u32)>,
}

clone_by_field!(Serials { low, high });

impl Serials {
    #[inline]
    pub fn push(&mut self, id: TaskId) {
        if task_serial(id) >> 32 != 0 {
            self.push_high((task_serial(id) >> 32) as u32);
        }
        self.low.push(task_serial(id) as u32);
    }

    #[cold]
    fn push_high(&mut self, high: u32) {
        if self.high.last().is_none_or(|&(_, last)| last != high) {
            self.high.push((self.low.len(), high));
        }
    }

    #[inline]
    pub fn get(&self, rank: usize) -> TaskId {
        let high = if self.high.is_empty() { 0 } else { self.high_at(rank) };
        task_id(u64::from(high) << 32 | u64::from(self.low[rank]))
    }

    #[cold]
    fn high_at(&self, rank: usize) -> u32 {
        self.high[..self.high.partition_point(|&(first, _)| first <= rank)].last().map_or(0, |&(_, high)| high)
    }

    /// How many ids are lower than this one.
    pub fn count_below(&self, id: TaskId) -> usize {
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

    /// Keeps the ids of the ranks for which `is_kept` holds.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let (mut kept, mut changes) = (0, self.high.iter_mut().peekable());
        for rank in 0..self.low.len() {
            while let Some((first, _)) = changes.next_if(|(first, _)| *first == rank) {
                *first = kept;
            }
            self.low[kept] = self.low[rank];
            kept += usize::from(is_kept(rank));
        }
        changes.for_each(|(first, _)| *first = kept);
        self.low.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_pcg::{Pcg64Mcg, rand_core::Rng};

    #[test]
    fn ids_past_four_billion_are_kept_found_and_squeezed_as_in_a_plain_list() {
        let mut random = Pcg64Mcg::new(5);
        let (mut serials, mut plain, mut last) = (Serials::default(), Vec::new(), 0);
        for round in 0..200 {
            for _ in 0..random.next_u32() % 12 {
                last += 1 + (random.next_u64() >> [63, 34, 30][random.next_u32() as usize % 3]);
                serials.push(task_id(last));
                plain.push(task_id(last));
            }
            assert!((0..plain.len()).map(|rank| serials.get(rank)).eq(plain.iter().copied()), "round {round}");
            for id in plain.iter().flat_map(|&id| [0, 1, 1 << 32].map(|more| task_id(task_serial(id) + more))) {
                assert_eq!(serials.count_below(id), plain.partition_point(|&other| other < id), "round {round}");
            }
            let kept = random.next_u64();
            let is_kept = |rank: usize| kept >> (rank % 64) & 1 != 0;
            serials.retain(is_kept);
            plain = (0..plain.len()).filter(|&rank| is_kept(rank)).map(|rank| plain[rank]).collect();
        }
    }
}
