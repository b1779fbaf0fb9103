//! After a turn: sees to it that the script is woken when it asked to be.

use super::{Scheduler, agenda::Seat, bits::word_and_bit, clocks::TOLERANCE, turn::mark};
use crate::generated::{Step, Stop};

/// A timer that a turn asked for. They are set a few dozen at a time, which keeps turns short enough for the
/// processor to overlap their waits for memory.
#[derive(Clone, Copy)]
pub struct Alarm {
    wake: i64,
    /// The rank, below the clock, below [`IN_FRAMES`]. So one comparison finds those that can share a timer.
    whose: u64,
}

const IN_FRAMES: u64 = 1 << 40;

impl Scheduler {
    /// For a turn that came from this seat of the agenda. Says whether the script waits, rather than ended or faulted.
    #[inline(always)]
    pub fn settle_seated<T>(&mut self, seat: &mut Seat, outcome: &Step<T>) -> bool {
        let wants_next_frame = self.settle(outcome);
        if wants_next_frame == Some(false) {
            self.agenda.give_up_lent(seat);
        }
        wants_next_frame.is_some()
    }

    /// The same for a turn that came from a job.
    #[inline(always)]
    pub fn settle_unseated(&mut self, outcome: &Step<()>) -> bool {
        let wants_next_frame = self.settle(outcome);
        if wants_next_frame == Some(true) {
            self.roster.next.insert(self.turn.seat.rank);
        }
        wants_next_frame.is_some()
    }

    /// If the script waits: asks for its timer, or says that it wants the next frame.
    #[inline(always)]
    fn settle<T>(&mut self, outcome: &Step<T>) -> Option<bool> {
        match outcome {
            Err(Stop::Yielding) => Some(true),
            Err(Stop::Sleeping(deadline)) => {
                self.sleep(*deadline);
                Some(false)
            }
            Err(Stop::Waiting) => Some(self.turn.marks & mark::WANTS_NEXT_FRAME != 0 || self.wait_as_marked()),
            _ => None,
        }
    }

    /// The deadline is in the script's own time.
    #[inline(always)]
    fn sleep(&mut self, deadline: i64) {
        self.ask_for_timer(deadline.checked_add(self.turn.time.lag.nanos - TOLERANCE).unwrap_or(deadline), 0);
    }

    #[inline(always)]
    fn ask_for_timer(&mut self, wake: i64, unit: u64) {
        let whose = unit | u64::from(self.turn.time.clock) << 32 | u64::from(self.turn.seat.rank);
        self.alarms.push(Alarm { wake, whose });
    }

    /// A script has one timer, so one that waits for both frames and seconds looks every frame.
    fn wait_as_marked(&mut self) -> bool {
        match self.turn.marks & mark::WANTS {
            0 => {}
            mark::WANTS_NANOS => self.sleep(self.turn.deadline),
            mark::WANTS_FRAMES => self.ask_for_timer(self.turn.wake_frame, IN_FRAMES),
            _ => return true,
        }
        false
    }

    /// In the order they were asked for, so that a script's last timer is the one that counts.
    #[inline]
    pub fn set_timers(&mut self) {
        if !self.alarms.is_empty() {
            self.set_each_timer();
        }
    }

    fn set_each_timer(&mut self) {
        let mut alarms = &self.alarms[..];
        while let Some(&Alarm { wake, whose }) = alarms.split_off_first() {
            let (word, mut ranks) = word_and_bit(whose as u32);
            while let [next, rest @ ..] = alarms
                && next.wake == wake
                && next.whose ^ whose < 64
            {
                (ranks, alarms) = (ranks | 1 << (next.whose % 64), rest);
            }
            let clock = &mut self.clocks[(whose >> 32) as u8];
            if whose & IN_FRAMES != 0 {
                clock.frames.insert(wake, word, ranks, &mut self.roster);
            } else {
                clock.seconds.insert(wake, word, ranks, &mut self.roster);
            }
        }
        self.alarms.clear();
    }
}
