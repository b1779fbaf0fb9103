//! Runs of turns that need nothing of the scheduler between them but a bit set or a timer.

use super::{
    Job, Scheduler,
    bits::word_and_bit,
    clocks::TOLERANCE,
    roster::{CALL_SLOT, Slot, flag},
    turn::mark,
    wheel::Cohort,
};
use crate::generated::{Step, Stop};

/// Up to 64 scripts with neighbouring ranks, taken out of the bitsets so that their turns can run in a tight loop.
pub struct Batch {
    word: usize,
    /// The ranks that have not had their turn, the running one included.
    pub left: u64,
    /// The ranks that it has held, but for those that turned out not to want the next frame.
    again: u64,
    /// The last few scripts, if they all wake at this time on this clock.
    sleepers: u64,
    wake: i64,
    clock: u8,
    /// By bit.
    slots: [Slot; 64],
}

impl Default for Batch {
    fn default() -> Self {
        Self { word: 0, left: 0, again: 0, sleepers: 0, wake: 0, clock: 0, slots: [CALL_SLOT; 64] }
    }
}

impl Batch {
    /// Takes a word of the due scripts.
    #[inline]
    pub fn fill(&mut self, scheduler: &mut Scheduler, word: usize) {
        let (due, slots) = (scheduler.roster.due.take_word(word), &scheduler.roster.slots[word * 64..]);
        (self.word, self.left, self.again) = (word, due, due);
        match slots.first_chunk() {
            Some(whole) => self.slots = *whole,
            None => self.slots[..slots.len()].copy_from_slice(slots),
        }
    }

    /// Holds only the script whose turn has begun.
    #[inline]
    pub fn fill_with_one(&mut self, rank: u32) {
        (self.word, self.left) = word_and_bit(rank);
        self.again = self.left;
    }

    /// The slot of the lowest of these ranks.
    #[inline(always)]
    pub fn lowest_of(&self, ranks: u64) -> Slot {
        self.slots[ranks.trailing_zeros() as usize % 64]
    }

    /// Begins the turn of the lowest rank that is left.
    #[inline(always)]
    pub fn begin_turn(&self, scheduler: &mut Scheduler) {
        scheduler.begin_turn(self.lowest_of(self.left), mark::FRESH);
    }

    /// Once none is left: if the next job is a first turn with nothing special about it, begins that.
    #[inline]
    pub fn begin_first_turn(&mut self, scheduler: &mut Scheduler) -> Option<Slot> {
        let Some(&Job::Turn(script)) = scheduler.inbox.front().filter(|_| scheduler.inbox_left > 0) else {
            return None;
        };
        let record = scheduler.roster[script.slot];
        let (word, bit) = word_and_bit(record.rank);
        let is_plain = record.flags & !(flag::HEAD | flag::CROWDED | flag::PERSISTENT) == flag::UNBORN;
        let is_held = scheduler.clocks.any_stands_still || scheduler.roster.special.word(word) & bit != 0;
        if !is_plain
            || is_held
            || word != self.word
            || !scheduler.follow_ups.is_empty()
            || !scheduler.roster.holds(script)
        {
            return None;
        }
        scheduler.inbox.pop_front();
        scheduler.inbox_left -= 1;
        (self.left, self.again) = (bit, self.again | bit);
        scheduler.begin_turn(script.slot, 0);
        scheduler.turn.lateness = 0;
        Some(script.slot)
    }

    /// Ends the running script's turn, if all that it needs is to be woken. The caller holds `left`.
    #[inline(always)]
    pub fn end_turn<T>(&mut self, left: &mut u64, outcome: &Step<T>, scheduler: &mut Scheduler) -> bool {
        let running = *left & left.wrapping_neg();
        match outcome {
            Err(Stop::Yielding) => {}
            Err(Stop::Sleeping(timer)) => self.sleep(running, timer.0, scheduler),
            Err(Stop::Waiting) => self.wait_as_marked(running, scheduler),
            _ => return false,
        }
        *left &= *left - 1;
        true
    }

    /// The deadline is in the script's own time.
    #[inline(always)]
    fn sleep(&mut self, running: u64, deadline: i64, scheduler: &mut Scheduler) {
        let time = &scheduler.turn.time;
        let (wake, clock) = (deadline.saturating_add(time.lag.nanos), time.clock);
        if wake != self.wake || clock != self.clock {
            self.set_timer(scheduler);
            (self.wake, self.clock) = (wake, clock);
        }
        self.sleepers |= running;
        self.again ^= running;
    }

    /// A script has one timer, so one that waits for both frames and seconds looks every frame.
    fn wait_as_marked(&mut self, running: u64, scheduler: &mut Scheduler) {
        match scheduler.turn.marks & mark::WANTS {
            0 => self.again ^= running,
            mark::WANTS_NANOS => self.sleep(running, scheduler.turn.deadline, scheduler),
            mark::WANTS_FRAMES => {
                self.again ^= running;
                let cohort = Cohort { wake: scheduler.turn.wake_frame, word: self.word, ranks: running };
                scheduler.clocks[scheduler.turn.time.clock].frames.insert(cohort, &mut scheduler.roster);
            }
            _ => {}
        }
    }

    fn set_timer(&mut self, scheduler: &mut Scheduler) {
        if self.sleepers != 0 {
            let cohort =
                Cohort { wake: self.wake - TOLERANCE, word: self.word, ranks: core::mem::take(&mut self.sleepers) };
            scheduler.clocks[self.clock].seconds.insert(cohort, &mut scheduler.roster);
        }
    }

    #[inline(always)]
    pub fn leave_out_running(&mut self) {
        let running = self.left & self.left.wrapping_neg();
        (self.left, self.again) = (self.left ^ running, self.again ^ running);
    }

    /// After a panic, when `left` may still hold ranks that have had their turns.
    pub fn leave_out_up_to(&mut self, rank: u32) {
        let (word, bit) = word_and_bit(rank);
        if word == self.word && self.left & bit != 0 {
            self.left &= !(bit - 1);
            self.leave_out_running();
        }
    }

    /// Gives the scheduler back the scripts that are left, and those that have had their turns.
    #[inline]
    pub fn put_back(&mut self, scheduler: &mut Scheduler) {
        self.set_timer(scheduler);
        scheduler.roster.due.insert_word(self.word, self.left);
        scheduler.roster.next.insert_word(self.word, self.again & !self.left);
        (self.left, self.again) = (0, 0);
    }
}
