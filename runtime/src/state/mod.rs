//! The `state` variables of all files and owners.

mod table;
mod variables;

pub use variables::*;

pub use table::{NO_ROW, StateRows};

use crate::{
    HashMap,
    node::{AnyData, Fields},
    scheduler::OwnerKey,
    tables::{Catalog, first_values},
};
use alloc::{boxed::Box, collections::BTreeSet, sync::Arc, vec::Vec};
use core::any::Any;
use table::{ONE_TYPE, Table, typed};
use waitscript_core::{Scale, Twins, Value};

const DECLARED: &str = "only files that declare state are asked for it";

/// Makes one row of a file's `state`, from the record of its first values.
pub type MakeState = fn(&Value) -> Box<dyn StateRows>;

/// A generated struct with the rows of each file. Hot code names its field, and so needs no test of a type.
pub trait Rows: Send + Sync + 'static {
    fn of(&self, file: u32) -> Option<&dyn StateRows>;
    fn of_mut(&mut self, file: u32) -> Option<&mut dyn StateRows>;
}

/// For a program that is only interpreted.
#[cfg(feature = "hot-reload")]
impl Rows for () {
    fn of(&self, _: u32) -> Option<&dyn StateRows> {
        None
    }

    fn of_mut(&mut self, _: u32) -> Option<&mut dyn StateRows> {
        None
    }
}

pub struct States<R: ?Sized = dyn Rows> {
    pub index: Index,
    /// By file, after those that are compiled. The interpreter keeps a row as the plain list of its values.
    interpreted: Vec<Vec<Value>>,
    compiled_files: u32,
    pub rows: R,
}

/// Who has which rows.
pub struct Index {
    /// By file: the row that an owner sees until it changes something.
    firsts: Arc<[Option<Box<dyn StateRows>>]>,
    declared: bool,
    /// By file, up to the last in which any owner has had a row.
    tables: Vec<Table>,
    /// The files in which an owner has a row: the first, and any others.
    files: HashMap<OwnerKey, (u32, Vec<u32>)>,
    /// The `param`s that were set to their default, by owner, file and position. Any other override shows in its value.
    pub pinned: BTreeSet<(OwnerKey, u32, usize)>,
}

clone_by_field!(Index { firsts, declared, tables, files, pinned });

impl Index {
    #[inline(always)]
    pub fn row_of(&self, owner: OwnerKey, file: u32) -> u32 {
        let Some(table) = self.tables.get(file as usize) else { return NO_ROW };
        table.row_of(owner)
    }

    fn first(&self, file: u32) -> &dyn StateRows {
        self.firsts[file as usize].as_deref().expect(DECLARED)
    }

    #[inline(never)]
    pub fn first_row<S: Any>(&self, file: u32) -> &S {
        &typed(self.first(file))[0]
    }

    /// The owner must have no row in the file.
    #[cold]
    pub fn add(&mut self, owner: OwnerKey, file: u32, rows: &mut dyn StateRows) -> u32 {
        self.files.entry(owner).and_modify(|(_, others)| others.push(file)).or_insert((file, Vec::new()));
        self.tables.resize(self.tables.len().max(file as usize + 1), Table::EMPTY);
        let row = self.tables[file as usize].add(owner);
        rows.reset(row as usize, self.first(file));
        row
    }

    #[cfg(feature = "save")]
    pub fn expect_owners(&mut self, count: usize) {
        self.files.reserve(count);
    }

    /// Those in which any owner has had a row.
    pub fn used_files(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.tables).filter(|(_, table)| table.is_used()).map(|(file, _)| file)
    }

    /// With their rows, in no fixed order.
    #[cfg(feature = "save")]
    pub fn owners_in(&self, file: u32) -> impl Iterator<Item = (OwnerKey, u32)> {
        self.tables.get(file as usize).into_iter().flat_map(Table::owners)
    }
}

impl<R: Rows + Default> States<R> {
    pub fn new(catalog: &Catalog, make_state: impl Fn(u32) -> Option<MakeState>) -> Self {
        let files = (0..).zip(&catalog.files);
        let firsts = files.map(|(index, file)| make_state(index).map(|make| make(&first_values(&file.state))));
        let firsts: Arc<[_]> = firsts.collect();
        Self::with(firsts.iter().any(Option::is_some), firsts, 0)
    }

    fn with(declared: bool, firsts: Arc<[Option<Box<dyn StateRows>>]>, interpreted_files: usize) -> Self {
        let index = Index { firsts, declared, tables: Vec::new(), files: HashMap::default(), pinned: BTreeSet::new() };
        Self { index, interpreted: alloc::vec![Vec::new(); interpreted_files], compiled_files: 0, rows: R::default() }
    }

    #[cfg(feature = "packs")]
    pub fn interpreted(catalog: &Catalog, compiled_files: u32, compiled: fn(u32) -> Option<MakeState>) -> Self {
        let plain = |file| (!catalog.file(file).state.is_empty()).then_some(make_state::<Value> as MakeState);
        let states = Self::new(catalog, |file| if file < compiled_files { compiled(file) } else { plain(file) });
        Self {
            interpreted: alloc::vec![Vec::new(); catalog.files.len() - compiled_files as usize],
            compiled_files,
            ..states
        }
    }

    pub fn emptied(&self) -> Self {
        let states = Self::with(self.index.declared, self.index.firsts.clone(), self.interpreted.len());
        Self { compiled_files: self.compiled_files, ..states }
    }
}

impl<R: Rows + Default> Clone for States<R> {
    fn clone(&self) -> Self {
        let mut copy = self.emptied();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        for file in self.index.used_files() {
            self.rows.of_mut(file).into_iter().for_each(|rows| rows.copy_from(None));
        }
        self.index.clone_from(&source.index);
        self.interpreted.clone_from(&source.interpreted);
        self.compiled_files = source.compiled_files;
        for file in self.index.used_files() {
            self.rows.of_mut(file).into_iter().for_each(|rows| rows.copy_from(source.rows.of(file)));
        }
    }
}

impl<R: Rows + ?Sized> States<R> {
    #[inline]
    pub fn are_declared(&self) -> bool {
        self.index.declared
    }

    #[inline]
    pub fn rows_of(&self, file: u32) -> &dyn StateRows {
        match self.interpreted.get(file.wrapping_sub(self.compiled_files) as usize) {
            Some(rows) => rows,
            None => self.rows.of(file).expect(DECLARED),
        }
    }

    #[inline]
    fn parts_mut(&mut self, file: u32) -> (&mut Index, &mut dyn StateRows) {
        let rows = match self.interpreted.get_mut(file.wrapping_sub(self.compiled_files) as usize) {
            Some(rows) => rows,
            None => self.rows.of_mut(file).expect(DECLARED),
        };
        (&mut self.index, rows)
    }

    #[inline]
    fn find(&self, owner: OwnerKey, file: u32) -> (&dyn StateRows, usize) {
        match self.index.row_of(owner, file) {
            NO_ROW => (self.index.first(file), 0),
            row => (self.rows_of(file), row as usize),
        }
    }

    #[inline]
    fn find_or_add(&mut self, owner: OwnerKey, file: u32) -> (&mut dyn StateRows, usize) {
        let (index, rows) = self.parts_mut(file);
        let row = Some(index.row_of(owner, file)).filter(|&row| row != NO_ROW);
        let row = row.unwrap_or_else(|| index.add(owner, file, rows));
        (rows, row as usize)
    }

    #[inline]
    pub fn get<S: Any>(&self, owner: OwnerKey, file: u32) -> &S {
        let (rows, row) = self.find(owner, file);
        &typed(rows)[row]
    }

    #[inline]
    pub fn get_mut<S: Any>(&mut self, owner: OwnerKey, file: u32) -> &mut S {
        let (rows, row) = self.find_or_add(owner, file);
        &mut (rows as &mut dyn Any).downcast_mut::<Vec<S>>().expect(ONE_TYPE)[row]
    }

    pub fn fields(&self, owner: OwnerKey, file: u32) -> Value {
        self.twin_fields(owner, file, &mut Twins::default())
    }

    pub fn twin_fields(&self, owner: OwnerKey, file: u32, twins: &mut Twins) -> Value {
        let ((rows, row), mut record) = (self.find(owner, file), Value::None);
        rows.show(row, &mut |fields: &[&dyn AnyData]| {
            record = Value::List(fields.iter().map(|it| it.twin(twins)).collect())
        });
        record
    }

    pub fn set(&mut self, owner: OwnerKey, file: u32, fields: &Value) {
        self.set_fields(owner, file, Fields::new(fields.parts(), None));
    }

    /// Sets one variable. A `param` then has that value whatever its default becomes, if `is_override`.
    pub fn set_one(
        &mut self,
        catalog: &Catalog,
        place @ (owner, file, index): (OwnerKey, u32, usize),
        value: Value,
        is_override: bool,
    ) {
        let (field, mut fields) = (&catalog.file(file).state[index], self.fields(owner, file).parts().to_vec());
        if is_override && field.param.is_some() && field.is_first(&value) {
            self.index.pinned.insert(place);
        } else {
            self.index.pinned.remove(&place);
        }
        fields[index] = value;
        self.set(owner, file, &Value::List(fields.into()));
    }

    pub fn set_fields(&mut self, owner: OwnerKey, file: u32, mut fields: Fields<'_>) {
        if self.index.firsts[file as usize].is_some() {
            let (rows, row) = self.find_or_add(owner, file);
            rows.set(row, &mut fields);
        }
    }

    #[inline]
    pub fn forget(&mut self, owner: OwnerKey) {
        let Some((first, others)) = self.index.files.remove(&owner) else { return };
        if !self.index.pinned.is_empty() {
            self.index.pinned.extract_if((owner, 0, 0)..(owner, u32::MAX, 0), |_| true).for_each(drop);
        }
        for file in others.into_iter().chain([first]) {
            let (index, rows) = self.parts_mut(file);
            rows.reset(index.tables[file as usize].remove(owner) as usize, index.first(file));
        }
    }

    /// Shows the scale what the rows hold, and gives their own bytes.
    pub fn weigh(&self, scale: &mut dyn Scale) -> u64 {
        self.index.used_files().map(|file| self.rows_of(file).weigh(scale)).sum()
    }
}
