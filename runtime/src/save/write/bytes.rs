//! Postcard's encoding, written a piece at a time.

use alloc::vec::Vec;
use postcard::ser_flavors::Flavor;
use serde::Serialize;

#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

/// The place of a sequence's length, which is written when the sequence has been.
pub struct Length(usize);

impl Bytes {
    pub fn of(value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Self::default();
        bytes.put(value);
        bytes.0
    }

    #[inline(always)]
    pub fn put(&mut self, value: &(impl Serialize + ?Sized)) {
        postcard::serialize_with_flavor(value, self).expect("postcard can write every type of the format");
    }

    #[inline]
    pub fn begin_sequence(&mut self) -> Length {
        self.0.push(0);
        Length(self.0.len() - 1)
    }

    #[inline]
    pub fn end_sequence(&mut self, Length(at): Length, length: usize) {
        if length < 0x80 {
            self.0[at] = length as u8;
        } else {
            self.lengthen(at, length);
        }
    }

    #[cold]
    fn lengthen(&mut self, at: usize, length: usize) {
        self.0.splice(at..=at, Self::of(&length));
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
