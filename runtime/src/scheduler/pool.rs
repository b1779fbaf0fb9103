//! What all scripts draw on in one step: its work, or the free memory.
//!
//! Most of it goes to whoever comes first. If that were all, a runaway would take the last of it and the next script
//! would fault. So past that, each script has a share of a reserve, and only one that wants more is refused.

use alloc::vec::Vec;

/// Keeps a share small among few scripts, as each of them may spawn more.
const PADDING: u64 = 64;

/// The script that draws, and the crowd that it is in.
#[derive(Clone, Copy)]
pub struct Payer {
    pub rank: u32,
    /// How many of the scripts that the step began with may be left, unless this one is younger than the step.
    pub among: Option<usize>,
}

#[derive(Default)]
pub struct Pool {
    open: u64,
    reserve: u64,
    /// By rank: one more than what is left of its share, or 0 if it has not needed one.
    shares: Vec<u32>,
    claims: u64,
}

clone_by_field!(Pool { open, reserve, shares, claims });

impl Pool {
    #[inline]
    pub fn fill(&mut self, open: u64, reserve: u64) {
        (self.open, self.reserve) = (open, reserve);
        if self.claims != 0 {
            (self.shares, self.claims) = (Vec::new(), 0);
        }
    }

    pub fn open(&self) -> u64 {
        self.open
    }

    /// Takes it unless that needs a share, and says whether it did.
    #[inline]
    pub fn take_open(&mut self, amount: u64) -> bool {
        self.open.checked_sub(amount).map(|left| self.open = left).is_some()
    }

    /// As [`take_open`](Self::take_open), but takes what there is if that is too little.
    #[inline]
    pub fn use_up(&mut self, amount: u64) -> bool {
        let sufficed = self.open >= amount;
        self.open = self.open.saturating_sub(amount);
        sufficed
    }

    /// Gives `needed`, and up to `ahead` more while there is plenty.
    pub fn take(&mut self, payer: Payer, needed: u64, ahead: u64) -> Option<u64> {
        if self.take_open(needed) {
            let ahead = ahead.min(self.open);
            self.open -= ahead;
            return Some(needed + ahead);
        }
        let share = self.share(payer);
        *share = u32::try_from(needed).ok().and_then(|needed| share.checked_sub(needed)).filter(|&left| left > 0)?;
        Some(needed)
    }

    /// For what has been used already: takes as much of it as there is.
    pub fn take_owed(&mut self, payer: Payer, owed: u64) {
        if self.take(payer, owed, 0).is_none() {
            self.use_up(owed);
            *self.share(payer) = 1;
        }
    }

    /// Gives a script that has faulted a small new share, for its defers.
    pub fn forgive(&mut self, payer: Payer) {
        if let Some(&left @ 1..) = self.shares.get(payer.rank as usize) {
            self.shares[payer.rank as usize] = left.max(self.new_share(Payer { among: None, ..payer }) + 1);
        }
    }

    fn share(&mut self, payer: Payer) -> &mut u32 {
        let rank = payer.rank as usize;
        self.shares.resize(self.shares.len().max(rank + 1), 0);
        if self.shares[rank] == 0 {
            self.claims += 1;
            self.shares[rank] = self.new_share(payer) + 1;
        }
        &mut self.shares[rank]
    }

    /// An equal part of half of what is left. But most of a crowd may be asleep, and there is no telling how many newborns
    /// will come, so the nth to claim gets at least an nth of a little.
    fn new_share(&mut self, payer: Payer) -> u32 {
        let equal = payer.among.map_or(0, |scripts| self.reserve / 2 / (scripts as u64 + PADDING));
        let share = equal.max(self.reserve / 32 / (self.claims + PADDING)).min(u64::from(u32::MAX - 1));
        self.reserve -= share;
        share as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_many_claim_they_get_no_more_than_the_reserve() {
        let mut pool = Pool::default();
        pool.fill(10, 1_000_000);
        let mut taken = 0;
        for rank in 0..200_000 {
            let payer = Payer { rank, among: (rank < 1_000).then_some(1_000) };
            taken += core::iter::from_fn(|| pool.take(payer, 1, 0)).sum::<u64>();
        }
        assert!((300_000..=1_000_000).contains(&taken), "{taken}");
    }

    #[test]
    fn one_that_is_refused_leaves_the_rest_to_others() {
        let (mut pool, [greedy, modest]) = (Pool::default(), [0, 1].map(|rank| Payer { rank, among: Some(2) }));
        pool.fill(1_000, 1_320);
        assert_eq!((pool.take(greedy, 900, 50), pool.take(greedy, 900, 0)), (Some(950), None));
        assert_eq!([50, 9, 1].map(|needed| pool.take(modest, needed, 0)), [Some(50), Some(9), None]);
    }
}
