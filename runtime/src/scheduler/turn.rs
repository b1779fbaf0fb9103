//! The turn in progress, and what the scheduler makes of it afterwards.

use super::OwnerKey;
use super::{
    Scheduler,
    clocks::Time,
    lookahead::ENTRIES,
    roster::{Slot, flag},
    run_queue::QueueEntry,
    timer::Timer,
};
use crate::{
    Fault,
    stop::{Noted, Site},
};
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
    /// Its first follow-up was to cancel its own script. That is not queued yet, since the script will probably return.
    pub const CANCELLED: u32 = 32;
    /// It has drawn on the budget.
    pub const DREW: u32 = 64;
}

#[derive(Clone, Default)]
pub struct Turn {
    pub entry: QueueEntry,
    /// During a call on a handle: its kind. The entry has its id meanwhile.
    pub acting_kind: Option<u8>,
    pub marks: u32,
    /// Of the slice that it has drawn.
    pub rounds_left: u64,
    /// How late the running code woke, in nanoseconds.
    pub lateness: i64,
    /// Where the marks say that there are any: the first deadline in the script's own time, and the first frame on its clock.
    pub deadline: i64,
    pub wake_frame: i64,
    pub time: TurnTime,
    /// The calls that a fault's trace needs while they are still running. Only the first so many are active.
    pub calls: Vec<Site>,
    pub active_calls: usize,
    pub recursion: u32,
    pub running_defers: u32,
    /// The cold function whose code runs, and the fault that it has yet to stop for.
    pub cold_function: u32,
    pub fault: Option<Noted>,
    /// What the script returned, if anyone is interested.
    pub result: Option<Value>,
    /// The fault of a `Runtime::call`, which is returned rather than reported.
    pub call_fault: Option<Fault>,
    /// Whether the running code is within a call that the host made, and whether it did so in a host function.
    pub is_called: bool,
    pub is_nested: bool,
    /// Whether it is within a handler of an attached file, which is today's even if its caller is not.
    pub is_in_attached: bool,
    /// Whether it is within a call between a pack and other code, whose callee runs as a script of its own would.
    pub is_in_foreign: bool,
    pub is_in_pack: bool,
    #[cfg(feature = "profile")]
    pub serial: u64,
    /// During a host function.
    #[cfg(feature = "profile")]
    pub caller: Option<Site>,
}

/// The running script's time. It often serves the next script too.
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
    /// What `DeltaTime()` and `Time()` give.
    pub step_seconds: f64,
    pub clock_seconds: f64,
}

impl Scheduler {
    #[inline(always)]
    pub fn begin_turn(&mut self, entry: &QueueEntry, marks: u32) {
        self.take_time_of(entry.slot);
        self.begin_turn_at_same_time(entry, marks);
    }

    #[inline(always)]
    pub fn begin_turn_at_same_time(&mut self, entry: &QueueEntry, marks: u32) {
        debug_assert!(self.turn.time.now == self.time_of(entry.slot), "the time is another script's");
        self.turn.entry = *entry;
        // LLVM would read it back from the copy, which takes longer.
        self.turn.entry.owner_id = entry.owner_id;
        self.turn.marks = marks;
        self.turn.rounds_left = self.free_rounds();
        #[cfg(feature = "profile")]
        {
            self.turn.serial += 1;
        }
    }

    /// The running code's `this`. `Roster::owner` reads the id from memory again, which slows `state` by a third.
    #[inline]
    pub fn this(&self) -> OwnerKey {
        let Turn { acting_kind, entry, .. } = self.turn;
        OwnerKey { kind: acting_kind.unwrap_or_else(|| self.roster[entry.slot].owner_kind), id: entry.owner_id }
    }

    #[inline]
    pub fn in_call(&self) -> bool {
        self.turn.is_called
    }

    /// Decides whether a script may have a turn now, and begins it if so.
    #[inline(always)]
    pub fn admit(&mut self, slot: Slot) -> bool {
        let record = self.roster[slot];
        let due = self.run_queue.take_due(record.rank);
        if record.has(flag::STOPPED | flag::COVERED) {
            return false;
        }
        let would_cover = || record.has(flag::UNBORN) && record.has(flag::PUSHES | flag::INTERRUPTS);
        if self.clocks[record.clock].stands_still || self.covers.are_too_many && would_cover() {
            self.hold_for_next_step(slot);
            return false;
        }
        if record.has(flag::OVERDUE) {
            self.roster[slot].flags &= !flag::OVERDUE;
        }
        self.begin_turn(&self.roster.entry(slot), if due || record.has(flag::OVERDUE) { mark::FRESH } else { 0 });
        self.turn.lateness = 0;
        if !due {
            self.pay_for_turn();
        }
        true
    }

    /// Begins the first turn of a script, unless it needs [`admit`](Self::admit): something has happened to it since it
    /// was started, or it covers others.
    #[inline(always)]
    pub fn admit_newborn(&mut self, slot: Slot) -> bool {
        const HARMLESS: u16 = flag::PERSISTENT | flag::WATCHED | flag::HEAD | flag::CROWDED;
        let is_plain = self.roster[slot].flags & !HARMLESS == flag::UNBORN && !self.clocks.any_stands_still;
        if is_plain {
            self.begin_turn_from_job(slot, false);
        }
        is_plain
    }

    /// Likewise for a later turn.
    #[inline(always)]
    pub fn admit_plain(&mut self, slot: Slot) -> bool {
        let record = self.roster[slot];
        let is_plain = !record.has(flag::STOPPED | flag::COVERED | flag::OVERDUE) && !self.clocks.any_stands_still;
        if is_plain {
            let is_due = self.run_queue.take_due(record.rank);
            self.begin_turn_from_job(slot, is_due);
        }
        is_plain
    }

    #[inline(always)]
    fn begin_turn_from_job(&mut self, slot: Slot, is_due: bool) {
        self.begin_turn(&self.roster.entry(slot), if is_due { mark::FRESH } else { 0 });
        self.turn.lateness = 0;
        if !is_due {
            self.pay_for_turn();
        }
    }

    pub fn hold_for_next_step(&mut self, slot: Slot) {
        let record = self.roster[slot];
        self.roster.next.insert(record.rank);
        self.roster.holds_back |= record.has(flag::UNBORN | flag::OVERDUE);
    }

    #[inline(always)]
    pub fn take_time_of(&mut self, slot: Slot) {
        if self.turn.time.serves != self.roster[slot].time_key() {
            self.look_up_time(slot);
        }
    }

    /// How many of the first entries have one time, which is at least one. It does not look far.
    pub fn count_with_one_time(&self, entries: &[QueueEntry]) -> usize {
        let first = self.roster[entries[0].slot];
        let is_alike =
            |entry: &&QueueEntry| !first.has(flag::LAGS) && self.roster[entry.slot].time_key() == first.time_key();
        1 + entries[1..].iter().take(ENTRIES).take_while(is_alike).count()
    }

    #[inline(never)]
    fn look_up_time(&mut self, slot: Slot) {
        let (record, now) = (self.roster[slot], self.time_of(slot));
        let (clock, serves) = (&self.clocks[record.clock], if record.has(flag::LAGS) { 0 } else { record.time_key() });
        let (lag, step) = (clock.now - now, clock.step);
        let zero = Timer::at_own_zero(record.clock, lag.nanos);
        let [step_seconds, clock_seconds] = clock.in_seconds;
        self.turn.time =
            TurnTime { clock: record.clock, serves, now, lag: lag.frames, zero, step, step_seconds, clock_seconds };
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
        let TurnTime { now, lag, .. } = self.turn.time;
        if deadline <= now.frames + 1 {
            self.turn.marks |= mark::WANTS_NEXT_FRAME;
            return;
        }
        let (turn, wake) = (&mut self.turn, deadline.saturating_add(lag));
        turn.wake_frame = if turn.marks & mark::WANTS_FRAMES == 0 { wake } else { turn.wake_frame.min(wake) };
        turn.marks |= mark::WANTS_FRAMES;
    }
}
