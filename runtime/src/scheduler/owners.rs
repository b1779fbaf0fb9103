//! Finds an owner's scripts. Each bucket of a table is a list through the records, in which the scripts of one owner
//! follow each other in start order. The oldest leads to the youngest, so a search passes an owner in one move.

use super::{
    lookahead::fetch,
    roster::{CALL_SLOT, Record, Roster, Slot, flag},
};
use crate::{Handle, Owner, TaskId, hash_of, tables::Catalog};
use alloc::{collections::BTreeMap, vec::Vec};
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

    /// Engines hand out ids in runs, so a run of them gets a run of buckets, with no two in one.
    #[inline]
    pub(crate) fn bucket(self, buckets: usize) -> usize {
        hash_of((self.id & !(buckets as u64).wrapping_sub(1)) ^ u64::from(self.kind).rotate_right(8))
            .wrapping_add(self.id) as usize
            & buckets.wrapping_sub(1)
    }

    #[inline]
    pub(crate) fn public(self, catalog: &Catalog) -> Option<Owner> {
        catalog.handles.get(usize::from(self.kind)).map(|&handle| Owner { handle, id: self.id })
    }
}

/// More scripts of one owner than this are not searched for a function, but indexed.
const CROWD: usize = 8;

#[derive(Default)]
pub struct Owners {
    /// The first scripts of a power of two of lists.
    buckets: Vec<Slot>,
    count: usize,
    /// The live scripts of crowded owners, by function.
    crowds: BTreeMap<(OwnerKey, u32, TaskId), Slot>,
}

clone_by_field!(Owners { buckets, count, crowds });

impl Owners {
    /// The first script in the list that has this owner's, if it has any.
    #[inline]
    fn bucket_of(&self, owner: OwnerKey) -> Option<&Slot> {
        self.buckets.get(owner.bucket(self.buckets.len()))
    }

    #[inline]
    pub fn fetch_bucket(&self, owner: OwnerKey) {
        self.bucket_of(owner).into_iter().for_each(fetch);
    }

    #[inline]
    pub fn oldest(&self, roster: &Roster, owner: OwnerKey) -> Option<Slot> {
        oldest_from(*self.bucket_of(owner)?, roster, owner)
    }

    /// Makes a new script the youngest of its owner.
    #[inline(always)]
    pub fn link(&mut self, roster: &mut Roster, slot: Slot, owner: OwnerKey) {
        if self.count == self.buckets.len() {
            self.grow(roster);
        }
        let bucket = owner.bucket(self.buckets.len());
        let first = self.buckets[bucket];
        if let Some(head) = oldest_from(first, roster, owner) {
            return self.link_after(roster, slot, head);
        }
        (self.buckets[bucket], self.count) = (slot, self.count + 1);
        let record = &mut roster[slot];
        (record.previous, record.next) = (slot, first);
        record.flags |= flag::HEAD;
    }

    fn link_after(&mut self, roster: &mut Roster, slot: Slot, head: Slot) {
        let youngest = roster[head].previous;
        (roster[slot].previous, roster[slot].next) = (youngest, roster[youngest].next);
        (roster[youngest].next, roster[head].previous) = (slot, slot);
        if roster[head].has(flag::CROWDED) {
            self.join_crowd(roster, slot);
        }
    }

    #[cold]
    fn grow(&mut self, roster: &mut Roster) {
        let buckets = (self.count * 2).max(64);
        self.buckets.clear();
        self.buckets.resize(buckets, CALL_SLOT);
        for slot in 0..roster.records.len() as Slot {
            if roster[slot].has(flag::HEAD) {
                let (bucket, youngest) = (roster.owner(slot).bucket(buckets), roster[slot].previous);
                roster[youngest].next = core::mem::replace(&mut self.buckets[bucket], slot);
            }
        }
    }

    /// Says whether that was the owner's last script.
    #[inline(always)]
    pub fn unlink(&mut self, roster: &mut Roster, slot: Slot, owner: OwnerKey) -> bool {
        self.no_longer_live(roster, slot);
        let record = roster[slot];
        if !record.has(flag::HEAD) {
            self.unlink_younger(roster, slot, owner);
            return false;
        }
        let bucket = owner.bucket(self.buckets.len());
        let mut link = &mut self.buckets[bucket];
        while *link != slot {
            let head = *link;
            let youngest = roster[head].previous;
            link = &mut roster[youngest].next;
        }
        *link = record.next;
        let is_last = record.previous == slot;
        if is_last {
            self.count -= 1;
        } else {
            roster[record.next].previous = record.previous;
            roster[record.next].flags |= flag::HEAD;
        }
        is_last
    }

    fn unlink_younger(&self, roster: &mut Roster, slot: Slot, owner: OwnerKey) {
        let Record { previous, next, .. } = roster[slot];
        let follower = younger(roster, slot).or_else(|| self.oldest(roster, owner)).expect("it has an older script");
        (roster[follower].previous, roster[previous].next) = (previous, next);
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
            if scripts_from(roster, head).nth(CROWD).is_none() {
                return scripts_from(roster, head)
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

/// Searches the list of a bucket.
#[inline]
fn oldest_from(mut head: Slot, roster: &Roster, owner: OwnerKey) -> Option<Slot> {
    while head != CALL_SLOT {
        if roster.owner(head) == owner {
            return Some(head);
        }
        head = roster[roster[head].previous].next;
    }
    None
}

fn crowd_key(roster: &Roster, slot: Slot) -> (OwnerKey, u32, TaskId) {
    (roster.owner(slot), roster[slot].function, roster.script(slot).id)
}

fn scripts_from(roster: &Roster, head: Slot) -> impl Iterator<Item = Slot> + '_ {
    core::iter::successors(Some(head), |&slot| younger(roster, slot))
}

/// The same owner's script that was started next after this one.
#[inline]
pub fn younger(roster: &Roster, slot: Slot) -> Option<Slot> {
    Some(roster[slot].next).filter(|&next| next != CALL_SLOT && !roster[next].has(flag::HEAD))
}

/// The same owner's script that was started last before this one.
#[inline]
pub fn older(roster: &Roster, slot: Slot) -> Option<Slot> {
    (!roster[slot].has(flag::HEAD)).then(|| roster[slot].previous)
}

#[cfg(test)]
mod tests {
    use super::*;
    use core::iter::successors;
    use rand_pcg::{Pcg64Mcg, rand_core::Rng};

    #[test]
    fn owners_that_share_buckets_keep_their_scripts_in_start_order() {
        let mut random = Pcg64Mcg::new(11);
        let keys: Vec<_> = (0..150).map(|index| OwnerKey { kind: index % 2, id: random.next_u64() }).collect();
        let (mut owners, mut roster, mut plain) = (Owners::default(), Roster::new(), Vec::new());
        for round in 0..3_000 {
            // The crowd grows, and then shrinks.
            if plain.is_empty() || random.next_u32() % 3_000 > round {
                let owner = keys[random.next_u32() as usize % keys.len()];
                let slot = roster.add(0, 0, owner, 0).slot;
                owners.link(&mut roster, slot, owner);
                plain.push((owner, slot));
            } else {
                let (owner, slot) = plain.remove(random.next_u32() as usize % plain.len());
                let was_last = plain.iter().all(|&(other, _)| other != owner);
                assert_eq!(owners.unlink(&mut roster, slot, owner), was_last, "round {round}");
                roster.remove(slot);
            }
            for &owner in keys.iter().skip(round as usize % 10).step_by(10) {
                let expected = plain.iter().filter(|&&(other, _)| other == owner).map(|&(_, slot)| slot);
                let oldest = owners.oldest(&roster, owner);
                let youngest = oldest.map(|oldest| roster[oldest].previous);
                assert!(successors(oldest, |&slot| younger(&roster, slot)).eq(expected.clone()), "round {round}");
                assert!(successors(youngest, |&slot| older(&roster, slot)).eq(expected.rev()), "round {round}");
            }
        }
    }
}
