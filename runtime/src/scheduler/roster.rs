//! Which scripts there are, and in which order they were started.
//!
//! A script keeps one *slot* for life, by which timers, owners and waits refer to it. Its *rank* is its place in start
//! order, and shrinks when the ranks of ended scripts are squeezed out.

use super::{
    OwnerKey,
    bits::{Bits, places, word_and_bit},
    lookahead::fetch,
    run_queue::QueueEntry,
    serials::Serials,
};
use crate::TaskId;
use alloc::{vec, vec::Vec};

pub type Slot = u32;

/// The slot that `Runtime::call` borrows. It is never a script's, so it also serves as "no slot".
pub const CALL_SLOT: Slot = 0;

/// The function of a script that has not been loaded, or is being dropped.
pub const NO_FUNCTION: u32 = u32::MAX;

pub mod flag {
    /// The slot holds no script.
    pub const FREE: u16 = 1;
    /// It has had no turn yet.
    pub const UNBORN: u16 = 1 << 1;
    pub const PERSISTENT: u16 = 1 << 2;
    pub const PUSHES: u16 = 1 << 3;
    pub const INTERRUPTS: u16 = 1 << 4;
    /// Cancelled or faulted: no longer live, though its defers have yet to run.
    pub const STOPPED: u16 = 1 << 5;
    /// Its owner was retired or its scene ended, so its transient spawns never start.
    pub const DOOMED: u16 = 1 << 6;
    pub const UNDER_PUSH: u16 = 1 << 7;
    pub const UNDER_INTERRUPT: u16 = 1 << 8;
    pub const COVERED: u16 = UNDER_PUSH | UNDER_INTERRUPT;
    /// A new frame began for it, and it was covered before its turn came.
    pub const OVERDUE: u16 = 1 << 9;
    /// Its time is not its clock's, because it is or was covered, or has skipped.
    pub const LAGS: u16 = 1 << 10;
    /// Some script has waited for its end.
    pub const WATCHED: u16 = 1 << 11;
    /// It has set a far timer. The entries of any other script in this slot are stale.
    pub const SLEPT_LONG: u16 = 1 << 12;
    /// It is a pack's, or a pack has spawned it since the last load.
    pub const OF_PACK: u16 = 1 << 15;
    /// Its end needs more than its slot freed.
    pub const CONCERNS_OTHERS: u16 = WATCHED | PUSHES | INTERRUPTS | LAGS;

    /// The oldest script of its owner.
    pub const HEAD: u16 = 1 << 13;
    /// Its owner has so many scripts that they are indexed by function.
    pub const CROWDED: u16 = 1 << 14;
}

/// A sleeping script costs little besides this and its machine.
#[derive(Clone, Copy)]
pub struct Record {
    pub rank: u32,
    pub function: u32,
    /// The script of its owner that was started before it. For the oldest, that is the youngest.
    pub previous: Slot,
    /// The one after it in its bucket of the owners' table. In a free slot, the next free one.
    pub next: Slot,
    pub flags: u16,
    pub clock: u8,
    pub owner_kind: u8,
}

impl Record {
    const FREE: Self = Self {
        rank: 0,
        function: 0,
        previous: CALL_SLOT,
        next: CALL_SLOT,
        flags: flag::FREE,
        clock: 0,
        owner_kind: OwnerKey::NOBODY.kind,
    };

    #[inline]
    fn new(rank: u32, function: u32, clock: u8, owner: OwnerKey, flags: u16) -> Self {
        Self { rank, function, flags, clock, owner_kind: owner.kind, ..Self::FREE }
    }

    /// Whether it has any of these flags.
    #[inline]
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    /// Scripts with one key have the same time, unless they lag. It is never 0.
    #[inline]
    pub fn time_key(&self) -> u16 {
        (self.flags & flag::LAGS) + u16::from(self.clock) + 1
    }

    #[inline]
    pub fn is_live(&self) -> bool {
        !self.has(flag::FREE | flag::STOPPED)
    }
}

/// A script that may have ended since. Orders as scripts were started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Script {
    pub id: TaskId,
    pub slot: Slot,
}

pub struct Roster {
    pub records: Vec<Record>,
    /// By slot, and apart from the records because queuing a script reads nothing else.
    pub owner_ids: Vec<u64>,
    /// The functions that have had a script on another clock than their scope's, or behind it. The scripts of any other
    /// function all have the same time.
    pub strays: Bits,
    first_free: Slot,
    /// By rank; `CALL_SLOT` where the script has ended.
    pub slots: Vec<Slot>,
    pub ids: Serials,
    pub count: usize,
    /// Ranks that join the run queue in the next step, unless they are absent then.
    pub next: Bits,
    /// Whether one of those needs more than a plain turn.
    pub holds_back: bool,
    /// The ranks of ended and of covered scripts.
    pub absent: Vec<u64>,
}

clone_by_field!(Roster { records, owner_ids, strays, first_free, slots, ids, count, next, holds_back, absent });

impl Roster {
    pub fn new() -> Self {
        Self {
            records: vec![Record::FREE],
            owner_ids: vec![0],
            strays: Bits::default(),
            first_free: CALL_SLOT,
            slots: Vec::new(),
            ids: Serials::starting_at(1),
            count: 0,
            next: Bits::default(),
            holds_back: false,
            absent: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, function: u32, clock: u8, owner: OwnerKey, flags: u16) -> Script {
        let slot = if self.first_free == CALL_SLOT { self.records.len() as Slot } else { self.first_free };
        let record = Record::new(self.slots.len() as u32, function, clock, owner, flags);
        match self.records.get_mut(slot as usize) {
            Some(free) => {
                self.first_free = core::mem::replace(free, record).next;
                self.owner_ids[slot as usize] = owner.id;
            }
            None => {
                self.records.push(record);
                self.owner_ids.push(owner.id);
            }
        }
        self.count += 1;
        if self.slots.len() == self.absent.len() * 64 {
            self.absent.push(0);
        }
        self.slots.push(slot);
        Script { id: self.ids.add(), slot }
    }

    pub fn fill_call_slot(&mut self, function: u32, clock: u8, owner: OwnerKey) {
        self[CALL_SLOT] = Record::new(0, function, clock, owner, flag::WATCHED);
        self.owner_ids[CALL_SLOT as usize] = owner.id;
    }

    /// When a script has fallen behind its clock.
    pub fn give_own_time(&mut self, slot: Slot) {
        self[slot].flags |= flag::LAGS;
        if self[slot].function != NO_FUNCTION {
            self.strays.insert(self[slot].function);
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) {
        let rank = self[slot].rank;
        self.slots[rank as usize] = CALL_SLOT;
        let (word, bit) = word_and_bit(rank);
        self.absent[word] |= bit;
        let record = &mut self.records[slot as usize];
        (record.flags, record.next) = (flag::FREE, core::mem::replace(&mut self.first_free, slot));
        self.count -= 1;
    }

    #[inline]
    pub fn set_absent(&mut self, rank: u32, absent: bool) {
        let (word, bit) = word_and_bit(rank);
        self.absent[word] = if absent { self.absent[word] | bit } else { self.absent[word] & !bit };
    }

    #[inline]
    pub fn owner(&self, slot: Slot) -> OwnerKey {
        OwnerKey { kind: self[slot].owner_kind, id: self.owner_ids[slot as usize] }
    }

    #[inline]
    pub fn fetch(&self, slot: Slot) {
        fetch(&self[slot]);
        fetch(&self.owner_ids[slot as usize]);
    }

    #[inline]
    pub fn entry(&self, slot: Slot) -> QueueEntry {
        QueueEntry { owner_id: self.owner_ids[slot as usize], slot, rank: self[slot].rank }
    }

    #[inline]
    pub fn script(&self, slot: Slot) -> Script {
        Script { id: self.ids.get(self[slot].rank as usize), slot }
    }

    /// Whether the script has yet to end.
    #[inline]
    pub fn holds(&self, script: Script) -> bool {
        !self[script.slot].has(flag::FREE) && self.script(script.slot) == script
    }

    /// The slot of a script that has not ended.
    pub fn find(&self, id: TaskId) -> Option<Slot> {
        let rank = self.ids.count_below(id);
        if rank < self.slots.len() && self.ids.get(rank) == id { self.slot_at(rank as u32) } else { None }
    }

    /// Unless the script of that rank has ended.
    #[inline]
    pub fn slot_at(&self, rank: u32) -> Option<Slot> {
        Some(self.slots[rank as usize]).filter(|&slot| slot != CALL_SLOT)
    }

    /// The scripts that have not ended, in start order, from the one with id `first` on.
    pub fn in_order(&self, first: TaskId) -> impl Iterator<Item = Script> + '_ {
        let ranks = self.ids.count_below(first)..self.slots.len();
        ranks.filter_map(|rank| Some(Script { slot: self.slot_at(rank as u32)?, id: self.ids.get(rank) }))
    }

    /// Squeezes out the ranks of ended scripts. No entry or timer may hold a rank.
    pub fn compact(&mut self) {
        let in_use = |slots: &[Slot]| slots.iter().rfold(0, |bits, &slot| bits << 1 | u64::from(slot != CALL_SLOT));
        let words: Vec<u64> = self.slots.chunks(64).map(in_use).collect();
        let kept =
            || words.iter().enumerate().flat_map(|(word, &bits)| places(bits).map(move |place| word * 64 + place));
        self.ids.keep(kept());
        let next = core::mem::take(&mut self.next);
        self.absent.clear();
        self.absent.resize(self.count.div_ceil(64), 0);
        kept().enumerate().for_each(|(rank, old)| {
            let slot = self.slots[old];
            (self.slots[rank], self[slot].rank) = (slot, rank as u32);
            if self[slot].has(flag::COVERED) {
                self.set_absent(rank as u32, true);
            }
            if next.contains(old as u32) {
                self.next.insert(rank as u32);
            }
        });
        self.slots.truncate(self.count);
    }
}

impl core::ops::Index<Slot> for Roster {
    type Output = Record;

    #[inline]
    fn index(&self, slot: Slot) -> &Record {
        &self.records[slot as usize]
    }
}

impl core::ops::IndexMut<Slot> for Roster {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Record {
        &mut self.records[slot as usize]
    }
}
