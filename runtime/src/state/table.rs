//! One file's `state`: a row for each owner that has changed any.

use super::Variables;
use crate::{
    node::{AnyData, Fields, weigh_fields},
    scheduler::OwnerKey,
};
use alloc::vec::Vec;
use core::{any::Any, mem};
use waitscript_core::Scale;

/// The row of an owner that has none. It also ends each chain.
pub const NO_ROW: u32 = u32::MAX;
/// What it takes to find a row.
const ROW_BYTES: usize = 80;

pub(super) const ONE_TYPE: &str = "a file's state has the type that its `make_state` gave it";

/// A `Vec` of a file's variables, with their type erased. It is compiled for every such type, so it does little.
pub trait StateRows: Any + Send + Sync {
    fn copy_from(&mut self, other: Option<&dyn StateRows>);
    /// Gives a row, which may be the one after the last, the values of the other's first.
    fn reset(&mut self, row: usize, first: &dyn StateRows);
    fn show(&self, row: usize, to: &mut dyn FnMut(&[&dyn AnyData]));
    fn set(&mut self, row: usize, fields: &mut Fields<'_>);
    /// Shows the scale what the rows hold, and gives their own bytes.
    fn weigh(&self, scale: &mut dyn Scale) -> u64;
}

#[inline]
pub fn typed<S: Any>(rows: &dyn StateRows) -> &[S] {
    (rows as &dyn Any).downcast_ref::<Vec<S>>().expect(ONE_TYPE)
}

impl<S: Variables> StateRows for Vec<S> {
    fn copy_from(&mut self, other: Option<&dyn StateRows>) {
        self.clear();
        self.extend(other.map_or(&[][..], typed).iter().map(S::duplicate));
    }

    fn reset(&mut self, row: usize, first: &dyn StateRows) {
        let first = S::duplicate(&typed(first)[0]);
        if row < self.len() { self[row] = first } else { self.push(first) }
    }

    fn show(&self, row: usize, to: &mut dyn FnMut(&[&dyn AnyData])) {
        self[row].show(to);
    }

    fn set(&mut self, row: usize, fields: &mut Fields<'_>) {
        self[row] = S::from_fields(fields);
    }

    fn weigh(&self, scale: &mut dyn Scale) -> u64 {
        for row in self {
            row.show(&mut |fields| _ = weigh_fields(fields, scale));
        }
        (self.capacity() * (size_of::<S>() + ROW_BYTES)) as u64
    }
}

#[derive(Clone, Copy)]
struct Link {
    owner_id: u64,
    owner_kind: u8,
    is_spare: bool,
    /// The next row in its bucket, or the next spare one.
    next: u32,
}

impl Link {
    #[inline]
    fn owner(&self) -> OwnerKey {
        OwnerKey { kind: self.owner_kind, id: self.owner_id }
    }
}

/// Finds an owner's row. Scripts run in start order, and their owners' ids mostly come in runs. A general hash table would
/// scatter them, and each script would wait for memory.
pub struct Table {
    /// By row.
    links: Vec<Link>,
    /// A power of two of chains.
    buckets: Vec<u32>,
    first_spare: u32,
}

clone_by_field!(Table { links, buckets, first_spare });

impl Table {
    pub const EMPTY: Self = Self { links: Vec::new(), buckets: Vec::new(), first_spare: NO_ROW };

    pub fn is_used(&self) -> bool {
        !self.links.is_empty()
    }

    #[inline(always)]
    pub fn row_of(&self, owner: OwnerKey) -> u32 {
        let mut row = self.buckets.get(owner.bucket(self.buckets.len())).copied().unwrap_or(NO_ROW);
        while let Some(link) = self.links.get(row as usize).filter(|link| link.owner() != owner) {
            row = link.next;
        }
        row
    }

    /// Each with its row, in the order of the rows.
    #[cfg(feature = "save")]
    pub fn owners(&self) -> impl Iterator<Item = (OwnerKey, u32)> {
        (0..).zip(&self.links).filter(|(_, link)| !link.is_spare).map(|(row, link)| (link.owner(), row))
    }

    /// The owner must have no row. The one that it gets is spare, or comes after the last.
    pub fn add(&mut self, owner: OwnerKey) -> u32 {
        let link = Link { owner_id: owner.id, owner_kind: owner.kind, is_spare: false, next: NO_ROW };
        let mut row = self.first_spare;
        if row == NO_ROW {
            row = self.links.len() as u32;
            if self.links.len() == self.buckets.len() {
                self.buckets = alloc::vec![NO_ROW; (self.buckets.len() * 2).max(1)];
                (0..row).for_each(|row| self.chain(row));
            }
            self.links.push(link);
        } else {
            self.first_spare = mem::replace(&mut self.links[row as usize], link).next;
        }
        self.chain(row);
        row
    }

    fn chain(&mut self, row: u32) {
        let bucket = self.links[row as usize].owner().bucket(self.buckets.len());
        self.links[row as usize].next = mem::replace(&mut self.buckets[bucket], row);
    }

    /// The owner must have a row. Gives that.
    pub fn remove(&mut self, owner: OwnerKey) -> u32 {
        let (row, bucket) = (self.row_of(owner), owner.bucket(self.buckets.len()));
        self.links[row as usize].is_spare = true;
        let after = mem::replace(&mut self.links[row as usize].next, mem::replace(&mut self.first_spare, row));
        let mut before = &mut self.buckets[bucket];
        while *before != row {
            let next = *before as usize;
            before = &mut self.links[next].next;
        }
        *before = after;
        row
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::collections::BTreeMap;
    use rand_pcg::{Pcg64Mcg, rand_core::Rng};

    #[test]
    fn owners_come_and_go_as_in_a_plain_map_and_their_rows_are_used_again() {
        let (mut random, mut plain, mut table, mut most) = (Pcg64Mcg::new(9), BTreeMap::new(), Table::EMPTY, 0);
        let owner =
            |number: u32| OwnerKey { kind: number as u8 % 2, id: u64::from(number / 2) << (number / 2 % 3 * 20) };
        for round in 0..3_000 {
            let chosen = owner(random.next_u32() % 120);
            if let Some(row) = plain.remove(&chosen) {
                assert_eq!(table.remove(chosen), row, "round {round}");
            } else {
                let row = table.add(chosen);
                assert!(plain.values().all(|&other| other != row), "round {round}");
                plain.insert(chosen, row);
            }
            (table, most) = (table.clone(), most.max(plain.len()));
            for owner in (0..120).map(owner) {
                assert_eq!(table.row_of(owner), plain.get(&owner).copied().unwrap_or(NO_ROW), "round {round}");
            }
        }
        assert_eq!(table.links.len(), most);
    }
}
