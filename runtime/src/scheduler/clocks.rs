//! A clock for each scope, with the timers of the scripts that run on it.

use super::{
    lookahead::FetchMachine,
    roster::Roster,
    run_queue::QueueEntry,
    timer::{LAST_TICK, ticks},
    wheel::Wheel,
};
use crate::tables::ScopeInfo;
use alloc::vec::Vec;
use core::time::Duration;

/// A time that no clock reaches.
pub const NEVER: i64 = i64::MAX;
/// Clocks stop here, after about 146 years, so that sums and differences of times cannot overflow.
pub const END_OF_TIME: i64 = i64::MAX / 2;
/// A wait for more than this, about 73 years, is never over.
pub const LONGEST_WAIT: i64 = END_OF_TIME / 2;
/// About a year, so that one absurd step does not use the clock up.
pub const LONGEST_STEP: i64 = 1 << 55;
/// A deadline counts as reached this early, so that 0.1 s is six steps at 60 Hz however the host rounds.
pub const TOLERANCE: i64 = 100_000;

/// A reading of a clock, or a difference of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    pub nanos: i64,
    pub frames: i64,
}

impl core::ops::Sub for Time {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { nanos: self.nanos - other.nanos, frames: self.frames - other.frames }
    }
}

#[derive(Clone)]
pub struct Clock {
    pub now: Time,
    /// The length of the current step on this clock, in nanoseconds.
    pub step: i64,
    /// That length and the present.
    pub in_seconds: [f64; 2],
    /// Whether it, or an ancestor, was paused when the current step began.
    pub stands_still: bool,
    /// What the host has set, which counts from the next step.
    pub paused: bool,
    pub scale: f64,
    combined_scale: f64,
    /// Buckets of about 4 ms.
    pub seconds: Wheel<6>,
    pub frames: Wheel<0>,
}

pub struct Clocks {
    pub all: Vec<Clock>,
    pub any_stands_still: bool,
    /// The entries in all rings when the step began, stale ones included.
    pub near_timers: usize,
}

clone_by_field!(Clocks { all, any_stands_still, near_timers });

impl Clocks {
    pub fn new(count: usize) -> Self {
        let clock = Clock {
            now: Time::default(),
            step: 0,
            in_seconds: [0.0; 2],
            stands_still: false,
            paused: false,
            scale: 1.0,
            combined_scale: 1.0,
            seconds: Wheel::default(),
            frames: Wheel::default(),
        };
        Self { all: alloc::vec![clock; count], any_stands_still: false, near_timers: 0 }
    }

    /// Begins a step, and makes due the scripts whose timers fire in it. Scopes come after their parents.
    pub fn advance(
        &mut self,
        scopes: &[ScopeInfo],
        dt: Duration,
        roster: &mut Roster,
        fetch_machine: FetchMachine<'_>,
    ) {
        let nanos = i64::try_from(dt.as_nanos()).unwrap_or(NEVER);
        self.any_stands_still = false;
        self.near_timers = 0;
        for (index, scope) in scopes.iter().enumerate() {
            let parent = scope.parent.map(|parent| &self[parent]);
            let (stands_still, scale) = parent.map_or((false, 1.0), |clock| (clock.stands_still, clock.combined_scale));
            let clock = &mut self.all[index];
            clock.stands_still = stands_still || clock.paused;
            clock.combined_scale = scale * clock.scale;
            clock.advance(nanos, roster, fetch_machine);
            clock.count_seconds();
            self.any_stands_still |= clock.stands_still;
            self.near_timers += clock.seconds.near.count + clock.frames.near.count;
        }
    }

    /// Sets the timers that were left in the first of these entries and in some after it, and says in how many.
    #[inline]
    pub fn set_timers(&mut self, entries: &[QueueEntry], roster: &mut Roster) -> usize {
        let timer = entries[0].timer();
        let clock = &mut self[timer.clock()];
        if timer.in_frames() { clock.frames.insert(entries, roster) } else { clock.seconds.insert(entries, roster) }
    }

    /// Near timers go by rank, and stale ones pile up while time stands still.
    pub fn recall_near_timers(&mut self, roster: &mut Roster) {
        for clock in &mut self.all {
            clock.seconds.near.drain(&mut roster.next);
            clock.frames.near.drain(&mut roster.next);
        }
    }
}

impl Clock {
    /// A negative or NaN scale counts as 0.
    pub fn set_scale(&mut self, scale: f64) {
        self.scale = if scale > 0.0 { scale } else { 0.0 };
    }

    /// After its step or its present has changed.
    pub fn count_seconds(&mut self) {
        self.in_seconds = [self.step, self.now.nanos].map(|nanos| nanos as f64 / 1e9);
    }

    fn advance(&mut self, nanos: i64, roster: &mut Roster, fetch_machine: FetchMachine<'_>) {
        if self.stands_still {
            self.step = 0;
            return;
        }
        let scaled = if self.combined_scale == 1.0 { nanos } else { nearest(nanos as f64 * self.combined_scale) };
        self.step = scaled.min(LONGEST_STEP);
        self.now = Time { nanos: (self.now.nanos + self.step).min(END_OF_TIME), frames: self.now.frames + 1 };
        self.seconds.advance(ticks(self.now.nanos) as u64, roster, fetch_machine);
        self.frames.advance(self.now.frames.min(LAST_TICK) as u64, roster, fetch_machine);
    }
}

/// Rounds to whole nanoseconds. Too large gives `NEVER`; NaN and what is below 0 give 0.
#[inline]
pub fn nearest(nanos: f64) -> i64 {
    whole_nanos(nanos).unwrap_or((nanos as i64).max(0))
}

/// Rounds what lies between 0 and about 52 days, in a third of the instructions of a saturating cast.
#[inline(always)]
pub fn whole_nanos(nanos: f64) -> Option<i64> {
    // From here to twice as much, floats are whole numbers with consecutive bits.
    const WHOLE: u64 = 1 << 52;
    let rounded = (nanos + WHOLE as f64).to_bits().wrapping_sub((WHOLE as f64).to_bits());
    (rounded < WHOLE).then_some(rounded as i64)
}

impl core::ops::Index<u8> for Clocks {
    type Output = Clock;

    #[inline]
    fn index(&self, index: u8) -> &Clock {
        &self.all[usize::from(index)]
    }
}

impl core::ops::IndexMut<u8> for Clocks {
    #[inline]
    fn index_mut(&mut self, index: u8) -> &mut Clock {
        &mut self.all[usize::from(index)]
    }
}
