//! What work on lists and strings is counted against.

use crate::problem::Checked;

/// What the allocator and a header add to the bytes of a list, string or box.
pub const ALLOCATION: u64 = 80;

/// Is asked before anything that takes time or memory by its size. A unit of work is about 4 ns.
pub trait Meter {
    /// The most elements in a list, and characters in a string.
    fn max_length(&self) -> usize;
    fn work(&mut self, units: u64) -> Checked<()>;
    /// The time that it takes to fill the bytes counts too.
    fn allocate(&mut self, bytes: u64) -> Checked<()>;
}

/// The work that the compiler has left for constants.
#[derive(Clone, Copy)]
pub struct Allowance(pub u64);

impl Meter for Allowance {
    fn max_length(&self) -> usize {
        crate::MAX_LENGTH
    }

    fn work(&mut self, units: u64) -> Checked<()> {
        let left = self.0.checked_sub(units);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(crate::Problem::TooMuchWork(0))
    }

    fn allocate(&mut self, bytes: u64) -> Checked<()> {
        self.work(bytes / 4)
    }
}

/// The heap memory of one list or string.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub address: usize,
    pub is_shared: bool,
    pub bytes: u64,
}

/// Is shown the lists and strings in a value. Lists share their elements, so a small value can stand for a vast one,
/// and a scale must either skip what it has seen or stop.
pub trait Scale {
    /// `values` is how many `Value`s the elements would make. Says whether to look inside them.
    fn list(&mut self, allocation: Allocation, values: u64) -> Checked<bool>;
    /// A literal has no allocation.
    fn text(&mut self, allocation: Option<Allocation>, bytes: u64) -> Checked<()>;
}

#[inline]
pub(crate) fn go_through(bytes: usize, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    meter.work(bytes as u64 / BYTES_IN_A_UNIT)
}

/// So many bytes are compared, counted or copied in a unit of work.
pub(crate) const BYTES_IN_A_UNIT: u64 = 32;
