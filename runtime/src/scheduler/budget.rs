//! Counts rounds, work and memory against the limits.
//!
//! Running code only counts three numbers down. Each is a slice that was drawn ahead, and when one runs out, the next is
//! charged to the turn and to the step's pools. So a light turn costs no book-keeping.

use super::{
    Scheduler,
    pool::{Payer, Pool},
    roster::{Roster, Slot, flag},
    turn::mark,
};
use core::mem;
use waitscript_core::{Meter, Problem, ops::Checked};

/// What things cost that take no list or string. Work is in the meter's units.
pub mod price {
    /// With its slot, its records and its entry.
    pub const SCRIPT_BYTES: u64 = 192;
    pub const WAIT_BYTES: u64 = 160;
    /// An event in the inbox or in a loop's queue, without its fields.
    pub const QUEUED_BYTES: u64 = 64;
    pub const DELIVERY: u64 = 24;
    /// A turn that does not come from the run queue. Those that do are one for each script.
    pub const TURN: u64 = 24;
    /// Covering or uncovering a script, or telling the host of that.
    pub const COVER: u64 = 32;
    pub const PRINT: u64 = 64;
    pub const FAULT: u64 = 128;
    /// Of a fault's trace.
    pub const PLACE: u64 = 32;
    /// Going down one level of a recursion that waits.
    pub const LEVEL: u64 = 4;
    /// A call between a pack and other code, without its arguments.
    #[cfg(feature = "packs")]
    pub const FOREIGN_CALL: u64 = 48;
}

/// The rounds of a turn that are not charged to the step.
const FREE_ROUNDS: u64 = 16;
const LARGEST_SLICE: u64 = 4096;
/// Fresh memory is filled at this rate.
const BYTES_IN_A_UNIT: u64 = 16;

/// What the running turn has been charged. Allocating has a count of its own, since whether a list must be copied
/// depends on clones of the runtime, and that must not move the point at which other work faults.
#[derive(Clone, Copy, Default)]
struct Drawn {
    rounds: u64,
    work: u64,
    allocating: u64,
}

#[derive(Default)]
pub struct Budget {
    work_left: u64,
    bytes_left: u64,
    drawn: Drawn,
    step: Pool,
    memory: Pool,
    spawns: Pool,
    /// As the step began.
    scripts: usize,
    ranks: usize,
    /// The free memory that packs must leave, since what they hold outlasts the step.
    kept_from_packs: u64,
    pub usage: Usage,
}

clone_by_field!(Budget { work_left, bytes_left, drawn, step, memory, spawns, scripts, ranks, kept_from_packs, usage });

/// What is known of the memory of values. Nothing notes when one is dropped, so now and then a census counts them all.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// At the last census.
    held: u64,
    /// Since then.
    made: u64,
    /// The steps until a census has been paid for by a little of each.
    steps_to_wait: u64,
    is_current: bool,
}

impl Usage {
    pub fn counted(held: u64, visits: u64) -> Self {
        Self { held, made: 0, steps_to_wait: visits / 256, is_current: true }
    }
}

impl Budget {
    #[inline]
    fn payer(&self, rank: u32, roster: &Roster) -> Payer {
        Payer { rank, among: ((rank as usize) < self.ranks).then_some(self.scripts.min(roster.count)) }
    }

    /// Pays for an event in the queue of a script that is not running, and says whether it could.
    #[inline]
    pub(super) fn queue_event(&mut self, slot: Slot, queued: usize, roster: &Roster) -> bool {
        // A loop that keeps up with its events needs no room for more.
        queued == 0 && self.step.take_open(price::DELIVERY) || self.queue_event_from_share(slot, queued, roster)
    }

    #[inline(never)]
    fn queue_event_from_share(&mut self, slot: Slot, queued: usize, roster: &Roster) -> bool {
        let payer = self.payer(roster[slot].rank, roster);
        let bytes = if queued == 0 { 0 } else { price::QUEUED_BYTES };
        if roster[slot].has(flag::OF_PACK) && bytes > 0 && self.memory.open() < self.kept_from_packs {
            return false;
        }
        self.usage.made += bytes;
        self.step.take(payer, price::DELIVERY, 0).is_some() && self.memory.take(payer, bytes, 0).is_some()
    }
}

impl Scheduler {
    #[inline]
    fn memory_in_use(&self) -> u64 {
        let scripts = self.roster.count as u64 * price::SCRIPT_BYTES + self.waits.count() as u64 * price::WAIT_BYTES;
        scripts + self.budget.usage.held
    }

    /// The reserve lies above the limit.
    #[inline]
    fn most_memory(&self) -> u64 {
        (self.limits.memory as u64).saturating_add(self.limits.memory as u64 / 4)
    }

    /// Whether much of the free memory may be garbage, or much that was counted may have been dropped.
    #[inline]
    pub fn needs_census(&self) -> bool {
        let Usage { held, made, steps_to_wait, is_current } = self.budget.usage;
        !is_current
            || made > self.most_memory().saturating_sub(self.memory_in_use()) / 8
            || steps_to_wait == 0 && held > self.limits.memory as u64 / 4
    }

    /// For a step, or for a call between steps.
    #[inline]
    pub fn fill_budget(&mut self) {
        let (used, limit) = (self.memory_in_use() + self.budget.usage.made, self.limits.memory as u64);
        let reserve = self.most_memory().saturating_sub(used.max(limit));
        let budget = &mut self.budget;
        budget.memory.fill(limit.saturating_sub(used), reserve);
        budget.kept_from_packs = limit / 2;
        budget.step.fill(self.limits.work_per_step, self.limits.work_per_step / 2);
        budget.spawns.fill(self.limits.spawns_per_step.into(), (self.limits.spawns_per_step / 4).into());
        budget.usage.made -= mem::take(&mut budget.bytes_left).min(budget.usage.made);
        budget.usage.steps_to_wait = budget.usage.steps_to_wait.saturating_sub(1);
        (budget.work_left, budget.scripts, budget.ranks) = (0, self.roster.count, self.roster.slots.len());
    }

    #[inline(always)]
    pub(super) fn free_rounds(&self) -> u64 {
        FREE_ROUNDS.min(self.limits.rounds_per_turn)
    }

    /// Lets the defers of a script that has faulted run.
    pub fn refuel(&mut self) {
        let payer = self.budget.payer(self.turn.entry.rank, &self.roster);
        self.budget.step.forgive(payer);
        self.turn.marks &= !mark::DREW;
        self.turn.rounds_left = self.free_rounds();
    }

    /// A script can have any number of turns from jobs. Once it cannot pay for them, its next round faults.
    #[inline(always)]
    pub(super) fn pay_for_turn(&mut self) {
        if !self.budget.step.take_open(price::TURN) {
            self.pay_for_turn_from_share();
        }
    }

    #[cold]
    fn pay_for_turn_from_share(&mut self) {
        let payer = self.budget.payer(self.turn.entry.rank, &self.roster);
        if self.budget.step.take(payer, price::TURN, 0).is_none() {
            self.budget.step.take_owed(payer, price::TURN);
            self.turn.rounds_left = 0;
        }
    }

    /// Says whether the running script may spawn. Past the limit, a newborn has no share: it is part of the burst.
    #[inline]
    pub fn count_spawn(&mut self) -> bool {
        self.budget.spawns.take_open(1) || {
            let payer = self.budget.payer(self.turn.entry.rank, &self.roster);
            payer.among.is_some() && self.budget.spawns.take(payer, 1, 0).is_some()
        }
    }

    /// Whether much of what a step may use is still open to any script.
    pub fn has_plenty(&self) -> bool {
        let Budget { step, memory, spawns, .. } = &self.budget;
        step.open() > self.limits.work_per_step / 2
            && spawns.open() > u64::from(self.limits.spawns_per_step / 2)
            && memory.open() > self.limits.memory as u64 / 8
    }

    /// For work that belongs to no turn. Says whether the step had that much left.
    pub(super) fn pay_from_step(&mut self, units: u64) -> bool {
        self.budget.step.use_up(units)
    }

    /// Whether the running code is a pack's, or runs at its word.
    #[inline]
    pub fn is_for_pack(&self) -> bool {
        cfg!(feature = "packs") && (self.turn.is_in_pack || self.roster[self.turn.entry.slot].has(flag::OF_PACK))
    }

    fn begin_drawing(&mut self) -> Payer {
        if self.turn.marks & mark::DREW == 0 {
            self.turn.marks |= mark::DREW;
            self.budget.drawn = Drawn { rounds: self.free_rounds(), work: 0, allocating: 0 };
        }
        self.budget.payer(self.turn.entry.rank, &self.roster)
    }

    /// Counts a round for which the slice was too short, and gives the next slice.
    #[cold]
    #[inline(never)]
    pub fn draw_rounds(&mut self) -> Checked<u64> {
        let (payer, limits) = (self.begin_drawing(), self.limits);
        let Budget { drawn, step, .. } = &mut self.budget;
        let left = limits.rounds_per_turn.saturating_sub(drawn.rounds);
        let after = left.checked_sub(1).ok_or(Problem::TooManyRounds(limits.rounds_per_turn))?;
        let slice = step.take(payer, 1, drawn.rounds.min(LARGEST_SLICE).min(after));
        let slice = slice.ok_or(Problem::StepSpent(limits.work_per_step))?;
        drawn.rounds += slice;
        Ok(slice - 1)
    }

    #[cold]
    #[inline(never)]
    fn draw_work(&mut self, units: u64) -> Checked<()> {
        let (payer, limits) = (self.begin_drawing(), self.limits);
        let Budget { drawn, step, work_left, .. } = &mut self.budget;
        let needed = units - *work_left;
        let after = limits.work_per_turn.checked_sub(drawn.work + needed);
        let ahead = after.ok_or(Problem::TooMuchWork(limits.work_per_turn))?.min(LARGEST_SLICE * 16) / 16;
        let slice = step.take(payer, needed, ahead).ok_or(Problem::StepSpent(limits.work_per_step))?;
        (drawn.work, *work_left) = (drawn.work + slice, slice - needed);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn draw_bytes(&mut self, bytes: u64) -> Checked<()> {
        if self.is_for_pack() && self.budget.memory.open() < self.budget.kept_from_packs.saturating_add(bytes) {
            self.budget.usage.is_current = false;
            return Err(Problem::OutOfMemory(self.limits.memory / 2));
        }
        let (payer, limits) = (self.begin_drawing(), self.limits);
        let Budget { drawn, step, memory, usage, bytes_left, .. } = &mut self.budget;
        let needed = (bytes - *bytes_left).div_ceil(BYTES_IN_A_UNIT);
        let after = limits.work_per_turn.checked_sub(drawn.allocating + needed);
        let ahead = after.ok_or(Problem::TooMuchWork(limits.work_per_turn))?.min(LARGEST_SLICE * 4) / 16;
        let units = step.take(payer, needed, ahead).ok_or(Problem::StepSpent(limits.work_per_step))?;
        let Some(slice) = memory.take(payer, needed * BYTES_IN_A_UNIT, (units - needed) * BYTES_IN_A_UNIT) else {
            usage.is_current = false;
            return Err(Problem::OutOfMemory(limits.memory));
        };
        (drawn.allocating, usage.made) = (drawn.allocating + units, usage.made + slice);
        *bytes_left = *bytes_left + slice - bytes;
        Ok(())
    }

    /// For work that cannot be refused. If it is too much, the script faults at its next.
    #[inline]
    pub fn owe_work(&mut self, units: u64) {
        if self.work(units).is_err() {
            self.overdraw_work(units);
        }
    }

    #[cold]
    fn overdraw_work(&mut self, units: u64) {
        let payer = self.begin_drawing();
        self.budget.step.take_owed(payer, units);
        (self.budget.work_left, self.budget.drawn.work) = (0, self.budget.drawn.work + units);
    }

    /// Likewise for memory, and for what the host asks for.
    #[inline]
    pub fn owe_bytes(&mut self, bytes: u64) {
        self.budget.usage.made += bytes;
        self.budget.memory.use_up(bytes);
    }
}

impl Meter for Scheduler {
    #[inline(always)]
    fn max_length(&self) -> usize {
        self.limits.length
    }

    #[inline(always)]
    fn work(&mut self, units: u64) -> Checked<()> {
        let Some(left) = self.budget.work_left.checked_sub(units) else { return self.draw_work(units) };
        self.budget.work_left = left;
        Ok(())
    }

    #[inline(always)]
    fn allocate(&mut self, bytes: u64) -> Checked<()> {
        let Some(left) = self.budget.bytes_left.checked_sub(bytes) else { return self.draw_bytes(bytes) };
        self.budget.bytes_left = left;
        Ok(())
    }
}
