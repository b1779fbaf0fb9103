//! Runs of turns that need nothing of the scheduler between them but a bit set or a timer.

use super::{
    Job, Scheduler,
    bits::word_and_bit,
    clocks::TOLERANCE,
    roster::{CALL_SLOT, Roster, Slot, flag},
    turn::mark,
    wheel::Cohort,
};
use crate::generated::{Step, Stop};
use core::ops::Range;

const MOST: usize = 64;

/// The next few due scripts, taken out of the bitsets so that their turns can run in a tight loop.
pub struct Batch {
    /// The position of the running script. Those before it have had their turns.
    pub at: usize,
    pub len: usize,
    /// How many to take. A follow-up sends back the rest of a batch, so the next one is no longer than that one got.
    room: usize,
    /// A bit for each position whose script does not want the next frame.
    resting: u64,
    /// The word and bits of its ranks, if they have one word.
    word: Option<(usize, u64)>,
    /// The last few scripts, if they all wake at one time on this clock.
    sleepers: Cohort,
    clock: u8,
    slots: [Slot; MOST],
    /// Not filled in for a whole word.
    ranks: [u32; MOST],
}

impl Default for Batch {
    fn default() -> Self {
        let (sleepers, slots, ranks) = (Cohort { wake: 0, word: 0, ranks: 0 }, [CALL_SLOT; MOST], [0; MOST]);
        Self { at: 0, len: 0, room: MOST, resting: 0, word: None, sleepers, clock: 0, slots, ranks }
    }
}

impl Batch {
    /// Takes due scripts from this word on, up to a word with one that needs special care.
    #[inline]
    pub fn fill(&mut self, roster: &mut Roster, word: usize) {
        match roster.slots[word * 64..].first_chunk() {
            Some(slots) if roster.due.word(word) == u64::MAX && self.room == MOST => {
                self.slots = *slots;
                (self.len, self.word) = (MOST, Some((word, u64::MAX)));
                roster.due.clear_word(word);
            }
            _ => self.gather(roster),
        }
    }

    fn gather(&mut self, roster: &mut Roster) {
        let (mut len, mut room) = (0, self.room);
        roster.due.take_words(|word, due| {
            if len == room || len != 0 && due == u64::MAX || roster.special.word(word) & due != 0 {
                return due;
            }
            let (first, is_first, mut left) = (word * 64, len == 0, due);
            while left != 0 && len < room {
                let rank = first + left.trailing_zeros() as usize;
                (self.slots[len % MOST], self.ranks[len % MOST]) = (roster.slots[rank], rank as u32);
                (len, left) = (len + 1, left & (left - 1));
            }
            if is_first && len >= MOST / 2 {
                (self.word, room) = (Some((word, due ^ left)), len);
            }
            left
        });
        self.len = len;
    }

    /// Adds the script whose turn has begun.
    #[inline]
    pub fn push(&mut self, slot: Slot, rank: u32) {
        (self.slots[self.len], self.ranks[self.len]) = (slot, rank);
        self.len += 1;
    }

    #[inline]
    pub fn slots(&self) -> &[Slot] {
        &self.slots[..self.len]
    }

    /// With this bound, LLVM needs no check on the index.
    #[inline(always)]
    pub fn rest_of_positions(&self) -> Range<usize> {
        self.at..self.len.min(MOST)
    }

    #[inline(always)]
    pub fn slot(&self, at: usize) -> Slot {
        self.slots[at]
    }

    #[inline(always)]
    fn rank(&self, at: usize) -> u32 {
        if let Some((word, u64::MAX)) = self.word { (word * 64 + at) as u32 } else { self.ranks[at % MOST] }
    }

    /// Begins the next turn, and says whether there is one.
    #[inline(always)]
    pub fn begin_turn(&self, scheduler: &mut Scheduler) -> bool {
        if self.at < self.len {
            scheduler.begin_turn(self.slot(self.at), mark::FRESH);
        }
        self.at < self.len
    }

    /// Once all have had their turns: if the next job is a first turn with nothing special about it, begins that.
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
            || self.len == MOST
            || !scheduler.follow_ups.is_empty()
            || !scheduler.roster.holds(script)
        {
            return None;
        }
        scheduler.inbox.pop_front();
        scheduler.inbox_left -= 1;
        self.push(script.slot, record.rank);
        scheduler.begin_turn(script.slot, 0);
        scheduler.turn.lateness = 0;
        Some(script.slot)
    }

    /// Says whether all that a turn needs is for its script to be woken, and sees to that.
    #[inline(always)]
    pub fn settle<T>(&mut self, at: usize, outcome: &Step<T>, scheduler: &mut Scheduler) -> bool {
        match outcome {
            Err(Stop::Yielding) => {}
            Err(Stop::Sleeping(deadline)) => self.sleep(at, *deadline, scheduler),
            Err(Stop::Waiting) => self.wait_as_marked(at, scheduler),
            _ => return false,
        }
        true
    }

    #[inline(always)]
    pub fn rest(&mut self, at: usize) {
        self.resting |= 1 << (at % MOST);
    }

    /// The deadline is in the script's own time.
    #[inline(always)]
    fn sleep(&mut self, at: usize, deadline: i64, scheduler: &mut Scheduler) {
        let (time, (word, bit)) = (&scheduler.turn.time, word_and_bit(self.rank(at)));
        let (wake, clock) = (deadline.saturating_add(time.lag.nanos - TOLERANCE), time.clock);
        if wake != self.sleepers.wake || word != self.sleepers.word || clock != self.clock {
            self.set_timer(scheduler);
            (self.sleepers.wake, self.sleepers.word, self.clock) = (wake, word, clock);
        }
        self.sleepers.ranks |= bit;
        self.rest(at);
    }

    /// A script has one timer, so one that waits for both frames and seconds looks every frame.
    fn wait_as_marked(&mut self, at: usize, scheduler: &mut Scheduler) {
        match scheduler.turn.marks & mark::WANTS {
            0 => self.rest(at),
            mark::WANTS_NANOS => self.sleep(at, scheduler.turn.deadline, scheduler),
            mark::WANTS_FRAMES => {
                let (word, ranks) = word_and_bit(self.rank(at));
                let cohort = Cohort { wake: scheduler.turn.wake_frame, word, ranks };
                scheduler.clocks[scheduler.turn.time.clock].frames.insert(cohort, &mut scheduler.roster);
                self.rest(at);
            }
            _ => {}
        }
    }

    fn set_timer(&mut self, scheduler: &mut Scheduler) {
        let ranks = core::mem::take(&mut self.sleepers.ranks);
        if ranks != 0 {
            scheduler.clocks[self.clock].seconds.insert(Cohort { ranks, ..self.sleepers }, &mut scheduler.roster);
        }
    }

    /// After a panic in this script's turn. A tight loop does not keep `at` up to date.
    pub fn leave_out(&mut self, slot: Slot) {
        if let Some(at) = (self.at..self.len).find(|&at| self.slots[at] == slot) {
            self.rest(at);
            self.at = at + 1;
        }
    }

    /// Gives the scheduler back the scripts that have had their turns, and those that have not.
    #[inline]
    pub fn put_back(&mut self, scheduler: &mut Scheduler) {
        match self.word {
            Some((word, ranks)) if self.at == self.len && self.resting == 0 => {
                scheduler.roster.next.insert_word(word, ranks);
                self.room = MOST;
            }
            _ => self.put_back_each(scheduler),
        }
        (self.at, self.len, self.word) = (0, 0, None);
    }

    fn put_back_each(&mut self, scheduler: &mut Scheduler) {
        self.set_timer(scheduler);
        let (roster, at, len) = (&mut scheduler.roster, self.at, self.len);
        let mut yielded = !core::mem::take(&mut self.resting) & !u64::MAX.unbounded_shl(at as u32);
        while yielded != 0 {
            roster.next.insert(self.rank(yielded.trailing_zeros() as usize));
            yielded &= yielded - 1;
        }
        (at..len).for_each(|left| roster.due.insert(self.rank(left)));
        self.room = if at < len { at } else { self.room.max(len * 2) }.clamp(1, MOST);
    }
}
