use alloc::vec::Vec;
use core::mem;

/// With an insertion for every so many words, looking at all words is quicker than noting which of them changed.
const WORDS_PER_INSERT: usize = 4;

/// A set of ranks that is quick to go through in order, however sparse it is.
///
/// Each level has a bit for every word of the level below that may not be zero.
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

/// The places of a word's bits, lowest first.
#[inline]
pub fn places(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = core::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}

/// The same, but it knows its length, so that `extend` tests for room only once.
#[inline]
pub fn counted_places(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        // The top bit spares the tests for zero and for an index past 63.
        let lowest = (bits | 1 << 63).trailing_zeros();
        bits &= bits.wrapping_sub(1);
        lowest as usize
    })
}

fn set_first(words: &mut [u64], bits: usize) {
    words[..bits / 64].fill(u64::MAX);
    if let Some(last) = words.get_mut(bits / 64) {
        *last |= (1 << (bits % 64)) - 1;
    }
}

impl Bits {
    #[inline]
    pub fn contains(&self, rank: u32) -> bool {
        let (index, bit) = word_and_bit(rank);
        self.words.get(index).is_some_and(|word| word & bit != 0)
    }

    #[inline]
    pub fn insert(&mut self, rank: u32) {
        let (index, bit) = word_and_bit(rank);
        self.insert_word(index, bit);
    }

    #[inline(always)]
    pub fn insert_word(&mut self, index: usize, bits: u64) {
        if index >= self.words.len() {
            self.grow(index);
        }
        // Testing whether the word was empty would be mispredicted too often.
        self.words[index] |= bits;
        self.middle[index / 64] |= 1 << (index % 64);
        self.top[index / 4096] |= 1 << (index / 64 % 64);
    }

    #[inline(always)]
    pub fn insert_words(&mut self, mut words: impl ExactSizeIterator<Item = (usize, u64)>) {
        if words.len() * WORDS_PER_INSERT > self.words.len() {
            self.mark_all_words();
            // Until the set has to grow.
            let all = &mut self.words[..];
            let beyond = words.find(|&(index, bits)| all.get_mut(index).map(|word| *word |= bits).is_none());
            beyond.into_iter().for_each(|(index, bits)| self.insert_word(index, bits));
        }
        words.for_each(|(index, bits)| self.insert_word(index, bits));
    }

    fn mark_all_words(&mut self) {
        set_first(&mut self.middle, self.words.len());
        set_first(&mut self.top, self.words.len().div_ceil(64));
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        self.words.resize(index + 1, 0);
        self.middle.resize(index / 64 + 1, 0);
        self.top.resize(index / 4096 + 1, 0);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.top.iter().all(|&word| word == 0)
    }

    /// Takes out the words that are not zero, lowest first.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(usize, u64)) {
        for (index, top) in self.top.iter_mut().enumerate() {
            for group in places(mem::take(top)).map(|place| index * 64 + place) {
                for word in places(mem::take(&mut self.middle[group])).map(|place| group * 64 + place) {
                    match mem::take(&mut self.words[word]) {
                        0 => {}
                        bits => take(word, bits),
                    }
                }
            }
        }
    }
}
