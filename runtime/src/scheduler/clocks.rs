//! A clock for each scope, with the timers of the scripts that run on it.

use super::{
    roster::{Roster, Slot, flag},
    wheel::Wheel,
};
use crate::{TaskId, generated::ScopeInfo};
use alloc::vec::Vec;
use core::time::Duration;

/// A time that no clock reaches.
pub const NEVER: i64 = i64::MAX;
/// Clocks stop here, after about 146 years, so that sums and differences of times cannot overflow.
pub const END_OF_TIME: i64 = i64::MAX / 2;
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
    /// Whether it, or an ancestor, was paused when the current step began.
    pub stands_still: bool,
    /// What the host has set, which counts from the next step.
    pub paused: bool,
    pub scale: f64,
    combined_scale: f64,
    /// Buckets of about 4 ms.
    seconds: Wheel<22>,
    frames: Wheel<0>,
}

pub struct Clocks {
    pub all: Vec<Clock>,
    pub any_stands_still: bool,
}

clone_by_field!(Clocks { all, any_stands_still });

impl Clocks {
    pub fn new(count: usize) -> Self {
        let clock = Clock {
            now: Time::default(),
            step: 0,
            stands_still: false,
            paused: false,
            scale: 1.0,
            combined_scale: 1.0,
            seconds: Wheel::default(),
            frames: Wheel::default(),
        };
        Self { all: alloc::vec![clock; count], any_stands_still: false }
    }

    /// Begins a step, and makes due the scripts whose timers fire in it. Scopes come after their parents.
    pub fn advance(&mut self, scopes: &[ScopeInfo], dt: Duration, roster: &mut Roster) {
        let nanos = i64::try_from(dt.as_nanos()).unwrap_or(NEVER);
        self.any_stands_still = false;
        let mut entries = 0;
        for (index, scope) in scopes.iter().enumerate() {
            let parent = scope.parent.map(|parent| &self[parent]);
            let (stands_still, scale) = parent.map_or((false, 1.0), |clock| (clock.stands_still, clock.combined_scale));
            let clock = &mut self.all[index];
            clock.stands_still = stands_still || clock.paused;
            clock.combined_scale = scale * clock.scale;
            clock.advance(index as u8, nanos, roster);
            self.any_stands_still |= clock.stands_still;
            entries += clock.seconds.len() + clock.frames.len();
        }
        if entries > roster.count * 2 + 4096 {
            self.purge(roster);
        }
    }

    /// Sets a script's one timer. `by_frame` is its `WAKES_BY_FRAME` flag.
    #[inline]
    pub fn arm(&mut self, roster: &mut Roster, slot: Slot, wake: i64, by_frame: u16) {
        let record = &mut roster[slot];
        if wake != record.wake || record.flags & flag::WAKES_BY_FRAME != by_frame {
            record.wake = wake;
            record.flags = record.flags & !flag::WAKES_BY_FRAME | by_frame;
            self.insert(roster, slot);
        }
    }

    #[inline]
    fn insert(&mut self, roster: &Roster, slot: Slot) {
        let record = &roster[slot];
        let clock = &mut self[record.clock];
        match (record.wake, record.has(flag::WAKES_BY_FRAME)) {
            (NEVER, _) => {}
            (wake, true) => clock.frames.insert(wake, slot),
            (wake, false) => clock.seconds.insert(wake, slot),
        }
    }

    /// Drops the stale entries, which would otherwise pile up until their time came.
    #[cold]
    fn purge(&mut self, roster: &Roster) {
        for clock in &mut self.all {
            clock.seconds.clear();
            clock.frames.clear();
        }
        roster.in_order(TaskId::default()).for_each(|script| self.insert(roster, script.slot));
    }
}

impl Clock {
    /// A negative or NaN scale counts as 0.
    pub fn set_scale(&mut self, scale: f64) {
        self.scale = if scale > 0.0 { scale } else { 0.0 };
    }

    fn advance(&mut self, index: u8, nanos: i64, roster: &mut Roster) {
        if self.stands_still {
            self.step = 0;
            return;
        }
        let scaled = if self.combined_scale == 1.0 { nanos } else { nearest(nanos as f64 * self.combined_scale) };
        self.step = scaled.min(LONGEST_STEP);
        self.now = Time { nanos: (self.now.nanos + self.step).min(END_OF_TIME), frames: self.now.frames + 1 };
        let Time { nanos, frames } = self.now;
        self.seconds.advance(nanos, |slot| fire(roster, slot, index, 0, nanos));
        self.frames.advance(frames, |slot| fire(roster, slot, index, flag::WAKES_BY_FRAME, frames));
    }
}

/// Makes the script due if its timer is on this wheel and has run out; else gives the time it still waits for.
#[inline]
fn fire(roster: &mut Roster, slot: Slot, clock: u8, by_frame: u16, now: i64) -> Option<i64> {
    let record = &mut roster.records[slot as usize];
    let wake = record.wake;
    if wake == NEVER || record.clock != clock || record.flags & flag::WAKES_BY_FRAME != by_frame {
        return None;
    }
    if wake > now {
        return Some(wake);
    }
    record.wake = NEVER;
    // A covered script sets its timer again in the turn that it gets when it is uncovered.
    if !record.has(flag::COVERED | flag::STOPPED) {
        roster.due.insert(record.rank);
    }
    None
}

/// Rounds to whole nanoseconds. Too large gives `NEVER`, and NaN gives 0.
#[inline]
pub fn nearest(nanos: f64) -> i64 {
    libm::round(nanos) as i64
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
