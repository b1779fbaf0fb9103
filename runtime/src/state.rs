//! The `state` variables: one record for each file and owner that has changed any.

use crate::{
    HashMap,
    generated::{Catalog, Data, first_values},
    scheduler::OwnerKey,
};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::any::Any;
use waitscript_core::Value;

/// A file's `State` struct, with its type erased.
pub trait StateRecord: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn StateRecord>;
    fn fields(&self) -> Value;
}

impl<T: Data + Clone + Any + Send + Sync> StateRecord for T {
    fn duplicate(&self) -> Box<dyn StateRecord> {
        Box::new(self.clone())
    }

    fn fields(&self) -> Value {
        self.to_value()
    }
}

struct Stored {
    file: u32,
    record: Box<dyn StateRecord>,
}

impl Clone for Stored {
    fn clone(&self) -> Self {
        Self { file: self.file, record: self.record.duplicate() }
    }
}

pub(crate) struct States {
    /// By file: what an owner sees until it changes something.
    first: Arc<[Option<Box<dyn StateRecord>>]>,
    declared: bool,
    by_owner: HashMap<OwnerKey, Vec<Stored>>,
}

clone_by_field!(States { first, declared, by_owner });

impl States {
    pub fn new(catalog: &Catalog) -> Self {
        let files = catalog.files.iter();
        let first: Arc<[_]> = files.map(|file| file.make_state.map(|make| make(&first_values(file.state)))).collect();
        Self { declared: first.iter().any(Option::is_some), first, by_owner: HashMap::default() }
    }

    #[cfg(feature = "save")]
    pub fn emptied(&self) -> Self {
        Self { first: self.first.clone(), declared: self.declared, by_owner: HashMap::default() }
    }

    #[inline]
    pub fn are_declared(&self) -> bool {
        self.declared
    }

    pub fn get(&self, owner: OwnerKey, file: u32) -> &dyn StateRecord {
        let stored = self.by_owner.get(&owner).and_then(|all| all.iter().find(|stored| stored.file == file));
        stored.map_or_else(|| first_of(&self.first, file), |stored| &*stored.record)
    }

    pub fn get_mut(&mut self, owner: OwnerKey, file: u32) -> &mut Box<dyn StateRecord> {
        let all = self.by_owner.entry(owner).or_default();
        let index = all.iter().position(|stored| stored.file == file).unwrap_or_else(|| {
            all.reserve_exact(1);
            all.push(Stored { file, record: first_of(&self.first, file).duplicate() });
            all.len() - 1
        });
        &mut all[index].record
    }

    pub fn set(&mut self, catalog: &Catalog, owner: OwnerKey, file: u32, fields: &Value) {
        if let Some(make) = catalog.file(file).make_state {
            *self.get_mut(owner, file) = make(fields);
        }
    }

    #[inline]
    pub fn forget(&mut self, owner: OwnerKey) {
        self.by_owner.remove(&owner);
    }

    /// In no fixed order.
    #[cfg(feature = "save")]
    pub fn all(&self) -> impl Iterator<Item = (OwnerKey, u32, Value)> + '_ {
        let owners = self.by_owner.iter();
        owners.flat_map(|(&owner, all)| all.iter().map(move |stored| (owner, stored.file, stored.record.fields())))
    }
}

fn first_of(first: &[Option<Box<dyn StateRecord>>], file: u32) -> &dyn StateRecord {
    first[file as usize].as_deref().expect("only files that declare state are asked for it")
}
