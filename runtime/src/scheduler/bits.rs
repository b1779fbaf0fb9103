use alloc::vec::Vec;

/// A set of ranks that finds its lowest member at once, however sparse it is.
///
/// Each level has a bit for every word of the level below that is not zero.
#[derive(Default)]
pub struct Bits {
    words: Vec<u64>,
    middle: Vec<u64>,
    top: Vec<u64>,
}

clone_by_field!(Bits { words, middle, top });

#[inline]
pub fn word_and_bit(rank: u32) -> (usize, u64) {
    (rank as usize / 64, 1 << (rank % 64))
}

impl Bits {
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    #[cfg(feature = "save")]
    pub fn contains(&self, rank: u32) -> bool {
        let (index, bit) = word_and_bit(rank);
        self.word(index) & bit != 0
    }

    #[inline]
    pub fn insert(&mut self, rank: u32) {
        let (index, bit) = word_and_bit(rank);
        self.insert_word(index, bit);
    }

    #[inline(always)]
    pub fn insert_word(&mut self, index: usize, bits: u64) {
        if bits == 0 {
            return;
        }
        match self.words.get_mut(index) {
            Some(word) if *word != 0 => *word |= bits,
            _ => self.insert_in_empty_word(index, bits),
        }
    }

    fn insert_in_empty_word(&mut self, index: usize, bits: u64) {
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
            self.middle.resize(index / 64 + 1, 0);
            self.top.resize(index / 4096 + 1, 0);
        }
        self.words[index] = bits;
        self.middle[index / 64] |= 1 << (index % 64);
        self.top[index / 4096] |= 1 << (index / 64 % 64);
    }

    /// Says whether it was there.
    #[inline]
    pub fn remove(&mut self, rank: u32) -> bool {
        let (index, bit) = word_and_bit(rank);
        let word = self.word(index);
        if word == bit {
            self.take_word(index);
        } else if word & bit != 0 {
            self.words[index] = word & !bit;
        }
        word & bit != 0
    }

    #[inline]
    pub fn take_word(&mut self, index: usize) -> u64 {
        let middle = &mut self.middle[index / 64];
        *middle &= !(1 << (index % 64));
        if *middle == 0 {
            self.top[index / 4096] &= !(1 << (index / 64 % 64));
        }
        core::mem::take(&mut self.words[index])
    }

    /// The index of the lowest word that is not zero.
    #[inline]
    pub fn first_word(&self) -> Option<usize> {
        let top = self.top.iter().position(|&word| word != 0)?;
        let middle = top * 64 + self.top[top].trailing_zeros() as usize;
        Some(middle * 64 + self.middle[middle].trailing_zeros() as usize)
    }
}
