//! When a script wants its next turn, as one word that a turn makes with a shift and a sum.

use super::clocks::{END_OF_TIME, TOLERANCE};

/// A tick of a clock's seconds is 2^16 ns. Timers round down, which at worst wakes a script needlessly.
const TICK_SHIFT: u32 = 16;
/// No clock gets further, in seconds or in frames.
pub const LAST_TICK: i64 = END_OF_TIME >> TICK_SHIFT;
/// Each wheel has so many bits of timers, with its tick 0 in their middle.
const WHEEL_SHIFT: u32 = 51;

/// A wheel, and a tick of it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Timer(pub u64);

impl Timer {
    pub const NONE: Self = Self(0);

    /// Tick 0 of one of a clock's two wheels.
    #[inline]
    pub fn origin(clock: u8, in_frames: bool) -> Self {
        Self((u64::from(clock) * 2 + u64::from(in_frames)) << WHEEL_SHIFT | 1 << (WHEEL_SHIFT - 1))
    }

    /// For a deadline of 0 in the time of a script that is `lag` behind its clock.
    #[inline]
    pub fn at_own_zero(clock: u8, lag: i64) -> Self {
        Self::origin(clock, false).after_nanos(lag - TOLERANCE)
    }

    #[inline]
    pub fn at_frame(clock: u8, frame: i64) -> Self {
        if frame > END_OF_TIME { Self::NONE } else { Self::origin(clock, true).after(frame.clamp(0, LAST_TICK)) }
    }

    #[inline(always)]
    pub fn after_nanos(self, nanos: i64) -> Self {
        self.after(ticks(nanos))
    }

    #[inline(always)]
    pub fn after(self, ticks: i64) -> Self {
        Self(self.0.wrapping_add_signed(ticks))
    }

    #[inline(always)]
    pub fn ticks_since(self, other: Self) -> i64 {
        self.0.wrapping_sub(other.0) as i64
    }

    #[inline]
    pub fn clock(self) -> u8 {
        (self.0 >> (WHEEL_SHIFT + 1)) as u8
    }

    #[inline]
    pub fn in_frames(self) -> bool {
        self.0 & 1 << WHEEL_SHIFT != 0
    }

    /// That of its wheel.
    #[inline]
    pub fn own_origin(self) -> Self {
        Self::origin(self.clock(), self.in_frames())
    }
}

#[inline(always)]
pub fn ticks(nanos: i64) -> i64 {
    nanos >> TICK_SHIFT
}
