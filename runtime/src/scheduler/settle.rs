//! After a turn: sees to it that the script is woken when it asked to be.

use super::{Scheduler, run_queue::QueueEntry, timer::Timer, turn::mark};
use crate::stop::{Step, Stop};

/// What a script that waits has asked for.
enum Wish {
    NextFrame,
    Leave(Timer),
}

impl Scheduler {
    /// For a turn that came from this entry of the run queue. Says whether the script waits, rather than ended or faulted.
    #[inline(always)]
    pub fn settle_queued<T>(&mut self, entry: &mut QueueEntry, outcome: &Step<T>) -> bool {
        let wish = self.wish(outcome);
        if let Some(Wish::Leave(timer)) = wish {
            self.run_queue.give_up_lent(entry, timer);
        }
        wish.is_some()
    }

    #[inline(always)]
    pub fn leave_until(&mut self, entry: &mut QueueEntry, deadline: i64) {
        self.run_queue.give_up_lent(entry, self.turn.time.zero.after_nanos(deadline));
    }

    /// As [`settle_queued`](Self::settle_queued), for a turn that came from a job.
    #[inline(always)]
    pub fn settle_unqueued(&mut self, outcome: &Step<()>) -> bool {
        match self.wish(outcome) {
            None => return false,
            Some(Wish::NextFrame) => self.roster.next.insert(self.turn.entry.rank),
            Some(Wish::Leave(Timer::NONE)) => {}
            Some(Wish::Leave(timer)) => self.alarms.push(QueueEntry::left(self.turn.entry.rank, timer)),
        }
        true
    }

    #[inline(always)]
    fn wish<T>(&self, outcome: &Step<T>) -> Option<Wish> {
        match outcome {
            Err(Stop::Yielding) => Some(Wish::NextFrame),
            Err(Stop::Sleeping(deadline)) => Some(Wish::Leave(self.turn.time.zero.after_nanos(*deadline))),
            Err(Stop::Waiting) if self.turn.marks & mark::WANTS_NEXT_FRAME != 0 => Some(Wish::NextFrame),
            Err(Stop::Waiting) => Some(self.wish_as_marked()),
            _ => None,
        }
    }

    /// A script has one timer, so one that waits for both frames and seconds looks every frame.
    #[inline(always)]
    fn wish_as_marked(&self) -> Wish {
        match self.turn.marks & mark::WANTS {
            0 => Wish::Leave(Timer::NONE),
            mark::WANTS_NANOS => Wish::Leave(self.turn.time.zero.after_nanos(self.turn.deadline)),
            mark::WANTS_FRAMES => Wish::Leave(Timer::at_frame(self.turn.time.clock, self.turn.wake_frame)),
            _ => Wish::NextFrame,
        }
    }

    /// Sets the timers that this step's turns asked for. Leaving that until now keeps turns short enough for the
    /// processor to overlap their waits for memory.
    #[inline]
    pub(super) fn set_timers(&mut self) {
        self.run_queue.close_gaps(|entries| self.clocks.set_timers(entries, &mut self.roster));
        let mut alarms = &self.alarms[..];
        while !alarms.is_empty() {
            alarms = &alarms[self.clocks.set_timers(alarms, &mut self.roster)..];
        }
        self.alarms.clear();
    }
}
