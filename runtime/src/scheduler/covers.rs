//! Who covers whom, and the time that covered scripts lose.

use super::{
    Notice, Scheduler,
    budget::price,
    clocks::Time,
    owners::older,
    roster::{Slot, flag},
};
use crate::HashMap;
use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;

#[derive(Default)]
pub struct Covers {
    /// The pushed scripts that have begun, by the order of their first turns.
    pub stack: BTreeMap<u64, Slot>,
    heights: HashMap<Slot, u64>,
    /// By slot. For a covered script, the time at which it stands still. For one uncovered since, how far it is behind its
    /// clock.
    lags: Vec<Time>,
    /// Whether covering has used up the step. Scripts that would cover more then begin in the next.
    pub are_too_many: bool,
}

clone_by_field!(Covers { stack, heights, lags, are_too_many });

impl Scheduler {
    /// The script's own time, which is what its deadlines are measured in.
    #[inline]
    pub fn time_of(&self, slot: Slot) -> Time {
        let record = &self.roster[slot];
        let now = self.clocks[record.clock].now;
        if !record.has(flag::LAGS) {
            return now;
        }
        let lag = self.covers.lags[slot as usize];
        if record.has(flag::COVERED) { lag } else { now - lag }
    }

    /// At the first turn of a script that pushes or interrupts.
    pub fn begin_covering(&mut self, slot: Slot) {
        if self.roster[slot].has(flag::PUSHES) {
            let top = self.covers.stack.last_key_value().map(|(&height, &top)| (height, top));
            if let Some((_, top)) = top {
                self.set_cover(top, flag::UNDER_PUSH, true);
            }
            let height = top.map_or(0, |(height, _)| height + 1);
            self.covers.stack.insert(height, slot);
            self.covers.heights.insert(slot, height);
        } else {
            let floor = self.put_off_covering(slot);
            self.set_interrupt_cover(slot, true, floor);
        }
    }

    /// When a script has ended. Those it no longer covers are added to `woken`, except for the ranks that it gives.
    pub(super) fn end_covering(&mut self, slot: Slot) -> Range<u32> {
        if self.roster[slot].has(flag::PUSHES)
            && let Some(height) = self.covers.heights.remove(&slot)
        {
            self.covers.stack.remove(&height);
            if let Some((_, &top)) = self.covers.stack.last_key_value() {
                self.set_cover(top, flag::UNDER_PUSH, false);
            }
        } else if self.is_interrupting(slot) && !self.roster[slot].has(flag::UNDER_INTERRUPT) {
            return self.sweep(slot);
        }
        0..0
    }

    fn is_interrupting(&self, slot: Slot) -> bool {
        self.roster[slot].flags & (flag::INTERRUPTS | flag::UNBORN) == flag::INTERRUPTS
    }

    /// Goes back only as far as the previous interrupt, which covers all before it, or as the rank `floor`. Gives the lowest
    /// rank that it reached, unless one of those scripts is pushed or has a ticket.
    pub(super) fn set_interrupt_cover(&mut self, interrupt: Slot, covered: bool, floor: u32) -> Option<u32> {
        let (mut next, notices, mut any_pushed) = (older(&self.roster, interrupt), self.notices.len(), false);
        let mut lowest = self.roster[interrupt].rank;
        while let Some(slot) = next.filter(|&slot| self.roster[slot].rank >= floor) {
            lowest = self.roster[slot].rank;
            any_pushed |= self.roster[slot].has(flag::PUSHES);
            self.set_cover(slot, flag::UNDER_INTERRUPT, covered);
            next = older(&self.roster, slot).filter(|_| !self.is_interrupting(slot));
        }
        (!any_pushed && self.notices.len() == notices).then_some(lowest)
    }

    #[inline]
    pub(super) fn set_lag(&mut self, slot: Slot, lag: Time) {
        self.roster.give_own_time(slot);
        self.covers.lags.resize(self.covers.lags.len().max(slot as usize + 1), Time::default());
        self.covers.lags[slot as usize] = lag;
    }

    fn set_cover(&mut self, slot: Slot, cover: u16, covered: bool) {
        let (before, time) = (self.roster[slot], self.time_of(slot));
        self.covers.are_too_many |= !self.pay_from_step(price::COVER);
        let record = &mut self.roster[slot];
        record.flags = if covered { before.flags | cover } else { before.flags & !cover };
        if record.has(flag::COVERED) == before.has(flag::COVERED) {
            return;
        }
        self.set_lag(slot, if covered { time } else { self.clocks[before.clock].now - time });
        let clock = &self.clocks[before.clock];
        self.roster.set_absent(before.rank, covered);
        if !before.is_live() {
            return;
        }
        let script = self.roster.script(slot);
        if covered {
            if self.run_queue.remove(before.rank) && !clock.stands_still {
                self.roster[slot].flags |= flag::OVERDUE;
            }
        } else {
            self.woken.push(script);
        }
        let told = self.notices.len();
        self.waits.unfinished_tickets(slot).for_each(|ticket| self.notices.push_back(Notice::Covered(ticket, covered)));
        if self.notices.len() > told + 1 {
            let mut new = Vec::from(self.notices.split_off(told));
            new.sort_unstable();
            self.notices.extend(new);
        }
        self.covers.are_too_many |= !self.pay_from_step(price::COVER * (self.notices.len() - told) as u64);
    }
}
