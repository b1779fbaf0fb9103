//! The turn in progress, and what the scheduler makes of it afterwards.

use super::{
    Scheduler,
    agenda::Seat,
    clocks::Time,
    roster::{CALL_SLOT, Slot, flag, time_key},
    timer::Timer,
};
use crate::{Fault, generated::Site};
use alloc::vec::Vec;
use waitscript_core::Value;

/// What a turn began with and has asked for.
///
/// A machine looks at each of its waits in every turn, and each that is not over asks again to be woken. So a turn in
/// which no wait is over runs no script code, and waking a script needlessly is always safe.
pub mod mark {
    /// This is the script's first turn in a new frame of its own time. Only then can a timed wait be over.
    pub const FRESH: u32 = 1;
    pub const WANTS_NEXT_FRAME: u32 = 2;
    pub const WANTS_NANOS: u32 = 4;
    pub const WANTS_FRAMES: u32 = 8;
    pub const WANTS: u32 = WANTS_NEXT_FRAME | WANTS_NANOS | WANTS_FRAMES;
    /// It caused a follow-up.
    pub const FOLLOW_UP: u32 = 16;
    /// `Turn::time` is this script's.
    pub const KNOWS_TIME: u32 = 32;
}

#[derive(Clone, Default)]
pub struct Turn {
    pub seat: Seat,
    pub marks: u32,
    pub rounds_left: u64,
    /// How late the running code woke, in nanoseconds.
    pub lateness: i64,
    /// Where the marks say that there are any: the first deadline in the script's own time, and the first frame on its clock.
    pub deadline: i64,
    pub wake_frame: i64,
    pub time: TurnTime,
    /// The active calls that a fault's trace needs while they are still running, and which of them recurse.
    pub calls: Vec<(Site, bool)>,
    pub recursion: u32,
    pub running_defers: u32,
    /// What the script returned, if anyone is interested.
    pub result: Option<Value>,
    /// The fault of a `Runtime::call`, which is returned rather than reported.
    pub call_fault: Option<Fault>,
}

/// The running script's time. It is looked up when a turn first needs it, and often serves the next script too.
#[derive(Clone, Copy, Default)]
pub struct TurnTime {
    pub clock: u8,
    /// The time key of the scripts that it serves, or 0 for none.
    serves: u16,
    pub now: Time,
    /// How many frames that is behind the clock.
    lag: i64,
    /// The timer for a deadline of 0.
    pub zero: Timer,
    pub step: i64,
}

impl Scheduler {
    #[inline(always)]
    pub fn begin_turn(&mut self, seat: Seat, marks: u32) {
        self.turn.seat = seat;
        self.turn.marks = marks;
        self.refuel();
    }

    #[inline(always)]
    pub fn refuel(&mut self) {
        self.turn.rounds_left = self.limits.rounds_per_turn;
    }

    #[inline]
    pub fn in_call(&self) -> bool {
        self.turn.seat.slot == CALL_SLOT
    }

    /// Decides whether a script may have a turn now, and begins it if so.
    #[inline]
    pub fn admit(&mut self, slot: Slot) -> bool {
        let record = self.roster[slot];
        let due = self.agenda.due(record.rank).map(|at| self.agenda.give_up(at)).is_some();
        if record.has(flag::STOPPED | flag::COVERED) {
            return false;
        }
        if self.clocks[record.clock].stands_still {
            self.hold_for_next_step(slot);
            return false;
        }
        if record.has(flag::OVERDUE) {
            self.roster[slot].flags &= !flag::OVERDUE;
        }
        self.begin_turn(self.roster.seat(slot), if due || record.has(flag::OVERDUE) { mark::FRESH } else { 0 });
        self.turn.lateness = 0;
        true
    }

    pub fn hold_for_next_step(&mut self, slot: Slot) {
        let record = self.roster[slot];
        self.roster.next.insert(record.rank);
        self.roster.holds_back |= record.has(flag::UNBORN | flag::OVERDUE);
    }

    #[inline(always)]
    pub fn turn_time(&mut self) -> &TurnTime {
        let marks = self.turn.marks;
        if marks & mark::KNOWS_TIME == 0 {
            if self.turn.time.serves != self.roster.time_keys[self.turn.seat.slot as usize] {
                core::hint::cold_path();
                self.look_up_time();
            }
            self.turn.marks = marks | mark::KNOWS_TIME;
        }
        &self.turn.time
    }

    #[inline(never)]
    fn look_up_time(&mut self) {
        let (record, now) = (self.roster[self.turn.seat.slot], self.time_of(self.turn.seat.slot));
        let (clock, serves) =
            (&self.clocks[record.clock], if record.has(flag::LAGS) { 0 } else { time_key(record.clock) });
        let (lag, step) = (clock.now - now, clock.step);
        let zero = Timer::at_own_zero(record.clock, lag.nanos);
        self.turn.time = TurnTime { clock: record.clock, serves, now, lag: lag.frames, zero, step };
    }

    /// Asks for a turn when the script's own time has reached this deadline.
    #[inline]
    pub fn wake_at_nanos(&mut self, deadline: i64) {
        let turn = &mut self.turn;
        turn.deadline = if turn.marks & mark::WANTS_NANOS == 0 { deadline } else { turn.deadline.min(deadline) };
        turn.marks |= mark::WANTS_NANOS;
    }

    #[inline(always)]
    pub fn wake_at_frame(&mut self, deadline: i64) {
        let TurnTime { now, lag, .. } = *self.turn_time();
        if deadline <= now.frames + 1 {
            self.turn.marks |= mark::WANTS_NEXT_FRAME;
            return;
        }
        let (turn, wake) = (&mut self.turn, deadline.saturating_add(lag));
        turn.wake_frame = if turn.marks & mark::WANTS_FRAMES == 0 { wake } else { turn.wake_frame.min(wake) };
        turn.marks |= mark::WANTS_FRAMES;
    }
}
