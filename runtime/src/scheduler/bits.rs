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
        if index >= self.words.len() {
            self.grow(index);
        }
        // Testing whether the word was empty would be mispredicted too often.
        self.words[index] |= bits;
        self.middle[index / 64] |= 1 << (index % 64);
        self.top[index / 4096] |= 1 << (index / 64 % 64);
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        self.words.resize(index + 1, 0);
        self.middle.resize(index / 64 + 1, 0);
        self.top.resize(index / 4096 + 1, 0);
    }

    /// Says whether it was there.
    #[inline]
    pub fn remove(&mut self, rank: u32) -> bool {
        let (index, bit) = word_and_bit(rank);
        let word = self.word(index);
        if word == bit {
            self.clear_word(index);
        } else if word & bit != 0 {
            self.words[index] = word & !bit;
        }
        word & bit != 0
    }

    #[inline]
    pub fn clear_word(&mut self, index: usize) {
        self.words[index] = 0;
        self.set_middle(index / 64, self.middle[index / 64] & !(1 << (index % 64)));
    }

    #[inline]
    fn set_middle(&mut self, group: usize, middle: u64) {
        self.middle[group] = middle;
        if middle == 0 {
            self.top[group / 64] &= !(1 << (group % 64));
        }
    }

    /// Offers each word that is not zero, lowest first, until `take` leaves some of one.
    #[inline]
    pub fn take_words(&mut self, mut take: impl FnMut(usize, u64) -> u64) {
        while let Some(first) = self.first_word() {
            let (group, mut middle) = (first / 64, self.middle[first / 64]);
            while middle != 0 {
                let index = group * 64 + middle.trailing_zeros() as usize;
                let word = &mut self.words[index];
                *word = take(index, *word);
                if *word != 0 {
                    return self.set_middle(group, middle);
                }
                middle &= middle - 1;
            }
            self.set_middle(group, 0);
        }
    }

    /// The index of the lowest word that is not zero.
    #[inline]
    pub fn first_word(&self) -> Option<usize> {
        let top = self.top.iter().position(|&word| word != 0)?;
        let middle = top * 64 + self.top[top].trailing_zeros() as usize;
        Some(middle * 64 + self.middle[middle].trailing_zeros() as usize)
    }
}
