//! The interpreter's copies of the globals.
//!
//! The host has a struct of them. A copy is converted when a script reads it after the host has had the struct to
//! change, or compiled code has run, and the other way when the host looks at the struct after a script has changed the copy.

use crate::{scheduler::Scheduler, tables::Catalog};
use alloc::vec::Vec;
use core::any::Any;
use waitscript_core::{Allocation, Data, Scale, Value, ops::Checked};

/// Takes the host's struct, and the index of a global in it.
pub type ReadGlobal = fn(&dyn Any, usize) -> Value;

#[derive(Clone)]
pub(crate) struct Globals {
    copies: Vec<Global>,
    /// Those that the host's struct is behind on.
    unpublished: Vec<usize>,
    /// How often the host has had its struct to change.
    loans: u64,
    read: ReadGlobal,
}

#[derive(Clone)]
struct Global {
    value: Value,
    /// Its index in the host's struct. One that a reload or a pack has added has none.
    built: Option<usize>,
    loans_seen: u64,
    is_unpublished: bool,
}

impl Globals {
    /// Every one has its first value. After a reload, the host's struct has yet to be given those.
    pub fn new(catalog: &Catalog, built: &Catalog, is_reloaded: bool, read: ReadGlobal) -> Self {
        let known: crate::HashMap<_, _> = built.globals.iter().map(|global| &global.name).zip(0..).collect();
        let copies = catalog.globals.iter().map(|global| Global {
            value: global.first.clone().unwrap_or_default(),
            built: known.get(&global.name).copied(),
            loans_seen: 0,
            is_unpublished: false,
        });
        let mut globals =
            Self { copies: copies.collect(), unpublished: Vec::new(), loans: (!is_reloaded).into(), read };
        (0..catalog.globals.len()).filter(|_| is_reloaded).for_each(|index| globals.note_change(index));
        globals
    }

    #[inline]
    pub fn get(&mut self, index: usize, hosts: &dyn Any, meter: &mut Scheduler) -> &mut Value {
        if self.copies[index].loans_seen != self.loans {
            self.catch_up(index, hosts, meter);
        }
        &mut self.copies[index].value
    }

    #[cold]
    fn catch_up(&mut self, index: usize, hosts: &dyn Any, meter: &mut Scheduler) {
        let global = &mut self.copies[index];
        global.loans_seen = self.loans;
        if let Some(built) = global.built {
            global.value = (self.read)(hosts, built);
            owe_for(&global.value, meter);
        }
    }

    /// As `get`, but leaves the copy as it is.
    pub fn peek(&self, index: usize, hosts: &dyn Any) -> Value {
        let global = &self.copies[index];
        let changed = global.built.filter(|_| global.loans_seen != self.loans);
        changed.map_or_else(|| global.value.clone(), |built| (self.read)(hosts, built))
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize, hosts: &dyn Any, meter: &mut Scheduler) -> &mut Value {
        self.note_change(index);
        self.get(index, hosts, meter)
    }

    pub fn set(&mut self, index: usize, value: Value) {
        self.note_change(index);
        (self.copies[index].value, self.copies[index].loans_seen) = (value, self.loans);
    }

    #[inline]
    fn note_change(&mut self, index: usize) {
        let global = &mut self.copies[index];
        if global.built.is_some() && !core::mem::replace(&mut global.is_unpublished, true) {
            self.unpublished.push(index);
        }
    }

    pub fn copies(&self) -> impl Iterator<Item = &Value> {
        self.copies.iter().map(|global| &global.value)
    }

    #[inline]
    pub fn are_published(&self) -> bool {
        self.unpublished.is_empty()
    }

    /// Each with its index in the host's struct.
    pub fn unpublished(&self) -> impl Iterator<Item = (usize, &Value)> {
        self.unpublished.iter().filter_map(|&index| Some((self.copies[index].built?, &self.copies[index].value)))
    }

    /// The running script pays, if there is a meter.
    pub fn note_published(&mut self, mut meter: Option<&mut Scheduler>) {
        for index in self.unpublished.drain(..) {
            self.copies[index].is_unpublished = false;
            meter.iter_mut().for_each(|meter| owe_for(&self.copies[index].value, meter));
        }
    }

    /// The host's struct must be up to date.
    pub fn lend(&mut self) {
        self.loans += 1;
    }
}

/// A loop that has a long list converted in each round must still run into a limit.
fn owe_for(converted: &Value, meter: &mut Scheduler) {
    struct Elements {
        count: u64,
        seen: alloc::collections::BTreeSet<usize>,
    }

    impl Scale for Elements {
        fn list(&mut self, allocation: Allocation, values: u64) -> Checked<bool> {
            let is_new = !allocation.is_shared || self.seen.insert(allocation.address);
            self.count += if is_new { 8 + values } else { 0 };
            Ok(is_new)
        }

        fn text(&mut self, _: Option<Allocation>, _: u64) -> Checked<()> {
            Ok(())
        }
    }

    let mut elements = Elements { count: 0, seen: Default::default() };
    let _ = converted.weigh(&mut elements);
    meter.owe_work(2 * elements.count);
}
