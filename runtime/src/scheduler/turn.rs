//! The turn in progress, and what the scheduler makes of it afterwards.

use super::{
    Scheduler,
    bits::word_and_bit,
    clocks::{NEVER, TOLERANCE},
    roster::{CALL_SLOT, Slot, flag},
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
    /// It caused a follow-up.
    pub const FOLLOW_UP: u32 = 16;
}

#[derive(Clone, Default)]
pub struct Turn {
    pub slot: Slot,
    pub marks: u32,
    pub rounds_left: u64,
    /// How late the running code woke, in nanoseconds.
    pub lateness: i64,
    /// What is left of the shortest timed waits, where the marks say that there are any.
    pub nanos_left: i64,
    pub frames_left: i64,
    /// The active calls that a fault's trace needs while they are still running, and which of them recurse.
    pub calls: Vec<(Site, bool)>,
    pub recursion: u32,
    pub running_defers: u32,
    /// What the script returned, if anyone is interested.
    pub result: Option<Value>,
    /// The fault of a `Runtime::call`, which is returned rather than reported.
    pub call_fault: Option<Fault>,
}

/// Up to 64 due scripts with neighbouring ranks, taken out of the bitsets so that their turns can run in a tight loop.
#[derive(Clone, Copy, Default)]
pub struct Batch {
    pub word: usize,
    /// The ranks that have not had their turn, the running one included.
    pub left: u64,
    pub again: u64,
}

impl Batch {
    pub fn single(rank: u32) -> Self {
        let (word, left) = word_and_bit(rank);
        Self { word, left, again: 0 }
    }

    /// Begins the turn of the lowest rank that is left.
    #[inline(always)]
    pub fn begin_turn(&self, scheduler: &mut Scheduler) -> Slot {
        let slot = scheduler.roster.slots[self.word * 64 + self.left.trailing_zeros() as usize];
        scheduler.begin_turn(slot, mark::FRESH);
        slot
    }

    /// Ends a turn that waited, unless it caused a follow-up.
    #[inline(always)]
    pub fn end_quiet_turn(&mut self, scheduler: &mut Scheduler) -> bool {
        let (marks, rest) = (scheduler.turn.marks, self.left & (self.left - 1));
        if marks & mark::FOLLOW_UP != 0 {
            return false;
        }
        if marks & mark::WANTS_NEXT_FRAME != 0 || scheduler.set_timer() {
            self.again |= self.left ^ rest;
        }
        self.left = rest;
        true
    }

    /// Gives the bitsets back what is left, without the running script.
    #[inline]
    pub fn put_back(&mut self, scheduler: &mut Scheduler) {
        scheduler.roster.due.insert_word(self.word, self.left & self.left.wrapping_sub(1));
        scheduler.roster.next.insert_word(self.word, self.again);
        *self = Self::default();
    }
}

impl Scheduler {
    #[inline(always)]
    pub fn begin_turn(&mut self, slot: Slot, marks: u32) {
        self.turn.slot = slot;
        self.turn.marks = marks;
        self.refuel();
    }

    #[inline(always)]
    pub fn refuel(&mut self) {
        self.turn.rounds_left = self.limits.rounds_per_turn;
    }

    #[inline]
    pub fn in_call(&self) -> bool {
        self.turn.slot == CALL_SLOT
    }

    /// Decides whether a script may have a turn now, and begins it if so.
    #[inline]
    pub fn admit(&mut self, slot: Slot) -> bool {
        let record = self.roster[slot];
        let due = self.roster.due.remove(record.rank);
        if record.has(flag::STOPPED | flag::COVERED) {
            return false;
        }
        if self.clocks[record.clock].stands_still {
            self.hold_for_next_step(slot);
            return false;
        }
        self.roster.special.remove(record.rank);
        self.roster[slot].flags &= !flag::OVERDUE;
        self.begin_turn(slot, if due || record.has(flag::OVERDUE) { mark::FRESH } else { 0 });
        self.turn.lateness = 0;
        true
    }

    pub fn hold_for_next_step(&mut self, slot: Slot) {
        let record = self.roster[slot];
        self.roster.next.insert(record.rank);
        if record.has(flag::UNBORN | flag::OVERDUE) {
            self.roster.special.insert(record.rank);
        }
    }

    /// After a turn that waited: arranges the next one.
    #[inline]
    pub fn settle(&mut self) {
        let record = self.roster[self.turn.slot];
        if record.is_live() && (self.turn.marks & mark::WANTS_NEXT_FRAME != 0 || self.set_timer()) {
            self.roster.next.insert(record.rank);
        }
    }

    /// Sets the script's one timer. Gives true if it waits for both frames and seconds, and so must look every frame.
    fn set_timer(&mut self) -> bool {
        let Turn { slot, marks, nanos_left, frames_left, .. } = self.turn;
        let now = self.clocks[self.roster[slot].clock].now;
        let (wake, by_frame) = match marks & (mark::WANTS_NANOS | mark::WANTS_FRAMES) {
            0 => (NEVER, 0),
            mark::WANTS_NANOS => (now.nanos.saturating_add(nanos_left - TOLERANCE), 0),
            mark::WANTS_FRAMES => (now.frames.saturating_add(frames_left), flag::WAKES_BY_FRAME),
            _ => return true,
        };
        self.clocks.arm(&mut self.roster, slot, wake, by_frame);
        false
    }
}
