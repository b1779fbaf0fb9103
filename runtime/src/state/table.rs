//! One file's `state`: a row for each owner that has changed any.

use super::Variables;
use crate::{
    node::{AnyData, Fields, weigh_fields},
    scheduler::OwnerKey,
};
use alloc::{boxed::Box, vec, vec::Vec};
use core::{any::Any, mem};
use waitscript_core::{Scale, Twins, Value};

/// The row of the values that an owner sees until it changes something. It also ends each chain.
pub const FIRST: usize = 0;
/// What it takes to find a row.
const ROW_BYTES: usize = 80;

/// A `Vec` of a file's variables, with their type erased. It is compiled for every such type, so it does little.
pub trait StateRows: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn StateRows>;
    /// Gives a row the first values. It may be the one after the last.
    fn reset(&mut self, row: usize);
    fn fields(&self, row: usize, twins: &mut Twins) -> Value;
    fn set(&mut self, row: usize, fields: &mut Fields<'_>);
    /// Shows the scale what the rows hold, and gives their own bytes.
    fn weigh(&self, scale: &mut dyn Scale) -> u64;
}

impl<S: Variables> StateRows for Vec<S> {
    fn duplicate(&self) -> Box<dyn StateRows> {
        Box::new(self.iter().map(S::duplicate).collect::<Self>())
    }

    fn reset(&mut self, row: usize) {
        let first = self[FIRST].duplicate();
        if row < self.len() { self[row] = first } else { self.push(first) }
    }

    fn fields(&self, row: usize, twins: &mut Twins) -> Value {
        let mut record = Value::None;
        self[row].show(&mut |fields| record = record_of(fields, twins));
        record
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

#[inline(never)]
fn record_of(fields: &[&dyn AnyData], twins: &mut Twins) -> Value {
    Value::List(fields.iter().map(|field| field.twin(twins)).collect())
}

#[derive(Clone, Copy)]
struct Link {
    owner_id: u64,
    owner_kind: u8,
    /// The next row in its bucket, or the next spare one.
    next: u32,
}

impl Link {
    #[inline]
    fn owner(&self) -> OwnerKey {
        OwnerKey { kind: self.owner_kind, id: self.owner_id }
    }
}

/// Scripts run in start order, and their owners' ids mostly come in runs. A general hash table would scatter them, and
/// each script would wait for memory.
pub struct Table {
    pub rows: Box<dyn StateRows>,
    /// By row.
    links: Vec<Link>,
    /// A power of two of chains.
    buckets: Vec<u32>,
    first_spare: u32,
}

impl Clone for Table {
    fn clone(&self) -> Self {
        Self { rows: self.rows.duplicate(), links: self.links.clone(), buckets: self.buckets.clone(), ..*self }
    }
}

impl Table {
    /// `rows` has only the first.
    pub fn new(rows: Box<dyn StateRows>) -> Self {
        let link = Link { owner_id: 0, owner_kind: 0, next: FIRST as u32 };
        Self { rows, links: vec![link], buckets: vec![FIRST as u32], first_spare: FIRST as u32 }
    }

    /// [`FIRST`] if the owner has none.
    #[inline]
    pub fn row_of(&self, owner: OwnerKey) -> usize {
        let mut row = self.buckets[owner.bucket(self.buckets.len())] as usize;
        while row != FIRST && self.links[row].owner() != owner {
            row = self.links[row].next as usize;
        }
        row
    }

    /// The owner must have no row.
    pub fn add(&mut self, owner: OwnerKey) -> usize {
        let (mut row, link) = (self.first_spare as usize, Link { owner_id: owner.id, owner_kind: owner.kind, next: 0 });
        if row == FIRST {
            row = self.links.len();
            if row > self.buckets.len() {
                self.buckets = vec![FIRST as u32; self.buckets.len() * 2];
                (1..row).for_each(|row| self.chain(row));
            }
            self.links.push(link);
            self.rows.reset(row);
        } else {
            self.first_spare = mem::replace(&mut self.links[row], link).next;
        }
        self.chain(row);
        row
    }

    fn chain(&mut self, row: usize) {
        let bucket = self.links[row].owner().bucket(self.buckets.len());
        self.links[row].next = mem::replace(&mut self.buckets[bucket], row as u32);
    }

    /// The owner must have a row.
    pub fn remove(&mut self, owner: OwnerKey) {
        let (row, bucket) = (self.row_of(owner), owner.bucket(self.buckets.len()));
        let after = mem::replace(&mut self.links[row].next, mem::replace(&mut self.first_spare, row as u32));
        let mut before = &mut self.buckets[bucket];
        while *before as usize != row {
            let next = *before as usize;
            before = &mut self.links[next].next;
        }
        *before = after;
        self.rows.reset(row);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::collections::BTreeMap;
    use rand_pcg::{Pcg64Mcg, rand_core::Rng};

    #[test]
    fn owners_come_and_go_as_in_a_plain_map_and_their_rows_are_used_again() {
        let (mut random, mut plain) = (Pcg64Mcg::new(9), BTreeMap::new());
        let (mut table, mut most) = (Table::new(Box::new(vec![(-1i64,)])), 0);
        let record = |number| Value::List([Value::Int(number)].into());
        let owner =
            |number: u32| OwnerKey { kind: number as u8 % 2, id: u64::from(number / 2) << (number / 2 % 3 * 20) };
        for round in 0..3_000 {
            let chosen = owner(random.next_u32() % 120);
            if plain.remove(&chosen).is_some() {
                table.remove(chosen);
            } else {
                let row = table.add(chosen);
                assert_eq!(table.rows.fields(row, &mut Twins::default()), record(-1), "round {round}");
                table.rows.set(row, &mut Fields::new(record(round).parts(), None));
                plain.insert(chosen, round);
            }
            (table, most) = (table.clone(), most.max(plain.len()));
            for owner in (0..120).map(owner) {
                let expected = record(plain.get(&owner).copied().unwrap_or(-1));
                assert_eq!(table.rows.fields(table.row_of(owner), &mut Twins::default()), expected, "round {round}");
            }
        }
        assert_eq!(table.links.len(), most + 1);
    }
}
