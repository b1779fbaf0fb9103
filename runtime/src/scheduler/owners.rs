//! Finds an owner's scripts. They form a ring through their records, and a table leads to the oldest.

use super::roster::{Roster, Slot, flag};
use crate::{Handle, Owner, TaskId, generated::Catalog, hash_of};
use alloc::collections::BTreeMap;
use hashbrown::{HashTable, hash_table::Entry};
use waitscript_core::task_id;

/// An owner within one program: the index of its handle type, and its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OwnerKey {
    pub kind: u8,
    pub id: u64,
}

impl OwnerKey {
    /// Scripts with no owner count as sharing this one.
    pub const NOBODY: Self = Self { kind: u8::MAX, id: 0 };

    #[inline]
    pub fn of<H: Handle>(handle: H) -> Self {
        Self { kind: H::KIND, id: handle.handle_id() }
    }

    #[inline]
    fn hashed(self) -> u64 {
        hash_of(self.id ^ u64::from(self.kind) << 56)
    }

    #[inline]
    pub(crate) fn public(self, catalog: &Catalog) -> Option<Owner> {
        catalog.handles.get(usize::from(self.kind)).map(|&handle| Owner { handle, id: self.id })
    }
}

/// A longer ring than this is not searched for a function, but indexed.
const CROWD: usize = 8;

#[derive(Default)]
pub struct Owners {
    heads: HashTable<Slot>,
    /// The live scripts of crowded owners, by function.
    crowds: BTreeMap<(OwnerKey, u32, TaskId), Slot>,
}

clone_by_field!(Owners { heads, crowds });

impl Owners {
    #[inline]
    pub fn oldest(&self, roster: &Roster, owner: OwnerKey) -> Option<Slot> {
        self.heads.find(owner.hashed(), |&head| roster.owner(head) == owner).copied()
    }

    /// Makes a new script the youngest of its owner.
    #[inline]
    pub fn link(&mut self, roster: &mut Roster, slot: Slot) {
        let owner = roster.owner(slot);
        let is_head = |&head: &Slot| roster.owner(head) == owner;
        match self.heads.entry(owner.hashed(), is_head, |&head| roster.owner(head).hashed()) {
            Entry::Vacant(entry) => {
                entry.insert(slot);
                let record = &mut roster[slot];
                (record.previous, record.next) = (slot, slot);
                record.flags |= flag::HEAD;
            }
            Entry::Occupied(entry) => {
                let head = *entry.get();
                let youngest = roster[head].previous;
                (roster[slot].previous, roster[slot].next) = (youngest, head);
                (roster[youngest].next, roster[head].previous) = (slot, slot);
                if roster[head].has(flag::CROWDED) {
                    self.join_crowd(roster, slot);
                }
            }
        }
    }

    /// Says whether that was the owner's last script.
    #[inline]
    pub fn unlink(&mut self, roster: &mut Roster, slot: Slot) -> bool {
        self.no_longer_live(roster, slot);
        let (previous, next) = (roster[slot].previous, roster[slot].next);
        if next != slot {
            (roster[previous].next, roster[next].previous) = (next, previous);
        }
        if roster[slot].has(flag::HEAD)
            && let Ok(entry) = self.heads.find_entry(roster.owner(slot).hashed(), |&head| head == slot)
        {
            if next == slot {
                entry.remove();
            } else {
                *entry.into_mut() = next;
                roster[next].flags |= flag::HEAD;
            }
        }
        next == slot
    }

    #[inline]
    pub fn no_longer_live(&mut self, roster: &Roster, slot: Slot) {
        if roster[slot].has(flag::CROWDED) {
            self.leave_crowd(roster, slot);
        }
    }

    fn leave_crowd(&mut self, roster: &Roster, slot: Slot) {
        self.crowds.remove(&crowd_key(roster, slot));
    }

    /// The oldest live script that was started with this function for this owner.
    pub fn oldest_running(&mut self, roster: &mut Roster, owner: OwnerKey, function: u32) -> Option<Slot> {
        let head = self.oldest(roster, owner)?;
        if !roster[head].has(flag::CROWDED) {
            if ring_from(roster, head).nth(CROWD).is_none() {
                return ring_from(roster, head)
                    .find(|&slot| roster[slot].is_live() && roster[slot].function == function);
            }
            let mut next = Some(head);
            while let Some(slot) = next {
                self.join_crowd(roster, slot);
                next = younger(roster, slot);
            }
        }
        let all_ids = (owner, function, task_id(0))..=(owner, function, task_id(u64::MAX));
        self.crowds.range(all_ids).next().map(|(_, &slot)| slot)
    }

    fn join_crowd(&mut self, roster: &mut Roster, slot: Slot) {
        roster[slot].flags |= flag::CROWDED;
        if roster[slot].is_live() {
            self.crowds.insert(crowd_key(roster, slot), slot);
        }
    }
}

fn crowd_key(roster: &Roster, slot: Slot) -> (OwnerKey, u32, TaskId) {
    (roster.owner(slot), roster[slot].function, roster.script(slot).id)
}

fn ring_from(roster: &Roster, head: Slot) -> impl Iterator<Item = Slot> + '_ {
    core::iter::successors(Some(head), |&slot| younger(roster, slot))
}

/// The same owner's script that was started next after this one.
#[inline]
pub fn younger(roster: &Roster, slot: Slot) -> Option<Slot> {
    Some(roster[slot].next).filter(|&next| !roster[next].has(flag::HEAD))
}

/// The same owner's script that was started last before this one.
#[inline]
pub fn older(roster: &Roster, slot: Slot) -> Option<Slot> {
    (!roster[slot].has(flag::HEAD)).then(|| roster[slot].previous)
}
