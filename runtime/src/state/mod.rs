//! The `state` variables of all files and owners.

mod table;
mod variables;

pub use variables::*;

pub use table::StateRows;

use crate::{
    HashMap,
    node::Fields,
    scheduler::OwnerKey,
    tables::{Catalog, first_values},
};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::any::Any;
use table::{FIRST, Table};
use waitscript_core::{Scale, Twins, Value};

const DECLARED: &str = "only files that declare state are asked for it";
const ONE_TYPE: &str = "a file's state has the type that its `make_state` gave it";

/// Makes the rows of a file's `state`, from the record of its first values.
pub type MakeState = fn(&Value) -> Box<dyn StateRows>;

pub struct States {
    /// By file: a table in which no owner has a row.
    untouched: Arc<[Option<Table>]>,
    declared: bool,
    /// By file, for those in which any owner has had one.
    tables: Vec<Option<Table>>,
    /// The files in which an owner has a row: the first, and any others.
    files: HashMap<OwnerKey, (u32, Vec<u32>)>,
}

clone_by_field!(States { untouched, declared, tables, files });

impl States {
    pub fn new(catalog: &Catalog, make_state: impl Fn(u32) -> Option<MakeState>) -> Self {
        let files = (0..).zip(&catalog.files);
        let untouched: Arc<[_]> = files
            .map(|(index, file)| make_state(index).map(|make| Table::new(make(&first_values(&file.state)))))
            .collect();
        Self {
            declared: untouched.iter().any(Option::is_some),
            untouched,
            tables: Vec::new(),
            files: HashMap::default(),
        }
    }

    /// The interpreter keeps a file's `state` as the plain list of its values.
    #[cfg(feature = "hot-reload")]
    pub fn interpreted(catalog: &Catalog) -> Self {
        Self::new(catalog, |file| (!catalog.file(file).state.is_empty()).then_some(make_state::<Value>))
    }

    #[cfg(feature = "save")]
    pub fn emptied(&self) -> Self {
        Self { untouched: self.untouched.clone(), tables: Vec::new(), files: HashMap::default(), ..*self }
    }

    #[inline]
    pub fn are_declared(&self) -> bool {
        self.declared
    }

    #[inline]
    pub fn get<S: Any>(&self, owner: OwnerKey, file: u32) -> &S {
        let (table, row) = self.find(owner, file);
        &(&*table.rows as &dyn Any).downcast_ref::<Vec<S>>().expect(ONE_TYPE)[row]
    }

    #[inline]
    pub fn get_mut<S: Any>(&mut self, owner: OwnerKey, file: u32) -> &mut S {
        let (table, row) = self.find_or_add(owner, file);
        &mut (&mut *table.rows as &mut dyn Any).downcast_mut::<Vec<S>>().expect(ONE_TYPE)[row]
    }

    pub fn fields(&self, owner: OwnerKey, file: u32) -> Value {
        let (table, row) = self.find(owner, file);
        table.rows.fields(row, &mut Twins::default())
    }

    pub fn set(&mut self, owner: OwnerKey, file: u32, fields: &Value) {
        self.set_fields(owner, file, Fields::new(fields.parts(), None));
    }

    pub fn set_fields(&mut self, owner: OwnerKey, file: u32, mut fields: Fields<'_>) {
        if self.untouched[file as usize].is_some() {
            let (table, row) = self.find_or_add(owner, file);
            table.rows.set(row, &mut fields);
        }
    }

    fn find(&self, owner: OwnerKey, file: u32) -> (&Table, usize) {
        match self.tables.get(file as usize) {
            Some(Some(table)) => (table, table.row_of(owner)),
            _ => (self.untouched[file as usize].as_ref().expect(DECLARED), FIRST),
        }
    }

    fn find_or_add(&mut self, owner: OwnerKey, file: u32) -> (&mut Table, usize) {
        let row = Some(self.find(owner, file).1).filter(|&row| row != FIRST).unwrap_or_else(|| self.add(owner, file));
        (self.tables[file as usize].as_mut().expect(DECLARED), row)
    }

    #[cold]
    fn add(&mut self, owner: OwnerKey, file: u32) -> usize {
        self.files.entry(owner).and_modify(|(_, others)| others.push(file)).or_insert((file, Vec::new()));
        self.tables.resize_with(self.tables.len().max(file as usize + 1), || None);
        let untouched = || self.untouched[file as usize].clone().expect(DECLARED);
        self.tables[file as usize].get_or_insert_with(untouched).add(owner)
    }

    #[inline]
    pub fn forget(&mut self, owner: OwnerKey) {
        let Some((first, others)) = self.files.remove(&owner) else { return };
        for file in others.into_iter().chain([first]) {
            self.tables[file as usize].as_mut().expect(DECLARED).remove(owner);
        }
    }

    /// Shows the scale what the rows hold, and gives their own bytes.
    pub fn weigh(&self, scale: &mut dyn Scale) -> u64 {
        self.tables.iter().flatten().map(|table| table.rows.weigh(scale)).sum()
    }

    /// In no fixed order.
    #[cfg(feature = "save")]
    pub fn all(&self, twins: &mut Twins) -> Vec<(OwnerKey, u32, Value)> {
        let rows = self
            .files
            .iter()
            .flat_map(|(&owner, (first, others))| others.iter().chain([first]).map(move |&file| (owner, file)));
        let record = |(owner, file)| {
            let (table, row) = self.find(owner, file);
            (owner, file, table.rows.fields(row, twins))
        };
        rows.map(record).collect()
    }
}
