//! Where a saved game is written a piece at a time: to postcard's bytes, or only to a hash.

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use postcard::ser_flavors::Flavor;
use serde::Serialize;

pub trait Out: Default {
    /// The place of a sequence's length, which is written when the sequence has been.
    type Length;

    fn with_capacity(bytes: usize) -> Self;
    fn put(&mut self, value: &(impl Serialize + Hash + ?Sized));
    fn begin_sequence(&mut self) -> Self::Length;
    fn end_sequence(&mut self, place: Self::Length, length: usize);
    /// Leaves the other empty.
    fn append(&mut self, other: &mut Self);
}

#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn of(value: &impl Serialize) -> Self {
        let mut bytes = Self::default();
        bytes.encode(value);
        bytes
    }

    #[inline(always)]
    fn encode(&mut self, value: &(impl Serialize + ?Sized)) {
        postcard::serialize_with_flavor(value, self).expect("postcard can write every type of the format");
    }

    #[cold]
    fn lengthen(&mut self, at: usize, length: usize) {
        self.0.splice(at..=at, Self::of(&length).0);
    }
}

impl Out for Bytes {
    type Length = usize;

    fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    #[inline(always)]
    fn put(&mut self, value: &(impl Serialize + Hash + ?Sized)) {
        self.encode(value);
    }

    #[inline]
    fn begin_sequence(&mut self) -> usize {
        self.0.push(0);
        self.0.len() - 1
    }

    #[inline]
    fn end_sequence(&mut self, at: usize, length: usize) {
        if length < 0x80 {
            self.0[at] = length as u8;
        } else {
            self.lengthen(at, length);
        }
    }

    #[inline]
    fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }
}

impl Flavor for &mut Bytes {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    /// Most are too short for a call of `memcpy` to pay.
    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes.len() {
            ..=5 => bytes.iter().for_each(|&byte| self.0.push(byte)),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Takes each number as one word, so it is the same on every platform. A change to one number always changes it.
#[derive(Default)]
pub struct Digest(u64);

macro_rules! as_one_word {
    ($($name:ident($ty:ty)),+) => {$(
        #[inline(always)]
        fn $name(&mut self, number: $ty) {
            self.0 = (self.0.rotate_left(29) ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
        }
    )+};
}

impl Hasher for Digest {
    as_one_word!(write_u8(u8), write_u32(u32), write_u64(u64), write_usize(usize), write_isize(isize));

    /// Floats come this way, as their bytes.
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u32(u32::from_le_bytes(word)));
        rest.iter().for_each(|&byte| self.write_u8(byte));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Out for Digest {
    type Length = ();

    fn with_capacity(_: usize) -> Self {
        Self::default()
    }

    #[inline(always)]
    fn put(&mut self, value: &(impl Serialize + Hash + ?Sized)) {
        value.hash(self);
    }

    #[inline(always)]
    fn begin_sequence(&mut self) {}

    #[inline(always)]
    fn end_sequence(&mut self, (): (), length: usize) {
        self.write_usize(length);
    }

    #[inline(always)]
    fn append(&mut self, other: &mut Self) {
        self.write_u64(core::mem::take(&mut other.0));
    }
}
