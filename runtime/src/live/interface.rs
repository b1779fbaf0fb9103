//! Compares what the host sees of two versions of the scripts.

use super::{bridge::Interface, code::Code};
use crate::{
    HashMap,
    generated::{Catalog, Kind, Layout, Program, Root},
    hash_of,
};
use alloc::vec::Vec;

/// How one version of the scripts describes itself.
#[derive(Clone, Copy)]
pub(super) struct Tables {
    pub catalog: &'static Catalog,
    pub layouts: &'static [Layout],
    pub interface: &'static Interface,
}

impl Tables {
    /// Those that the game was compiled with.
    pub fn built<P: Program>() -> Self {
        Self { catalog: P::catalog(), layouts: P::Machine::layouts(), interface: P::BRIDGE.interface }
    }

    pub fn of(code: &Code) -> Self {
        Self { catalog: code.catalog, layouts: code.layouts, interface: code.interface }
    }

    pub fn shapes(self) -> Shapes {
        Shapes { tables: self, named: HashMap::default() }
    }

    /// The file of exactly this name.
    pub fn file_named(self, name: &str) -> Option<u32> {
        self.catalog.files.binary_search_by(|file| file.name.cmp(name)).ok().map(|file| file as u32)
    }

    /// The function that has the file and name of one of `other`'s.
    pub fn counterpart(self, other: Self, function: u32) -> Option<u32> {
        let function = other.catalog.function(function);
        self.catalog.find_function(self.file_named(other.catalog.file(function.file).name)?, function.name)
    }
}

/// Hashes types with everything in them. Where two versions give one hash, their values have the same form.
pub(super) struct Shapes {
    tables: Tables,
    named: HashMap<u32, u64>,
}

impl Shapes {
    pub fn of(&mut self, kind: &Kind) -> u64 {
        let inner = match *kind {
            Kind::Handle(handle) => handle.into(),
            Kind::Struct(named) | Kind::Enum(named) => self.of_named(named),
            Kind::List(inner) | Kind::Optional(inner) => self.of(inner),
            _ => 0,
        };
        hash_of((core::mem::discriminant(kind), inner))
    }

    pub fn of_named(&mut self, index: u32) -> u64 {
        if let Some(&known) = self.named.get(&index) {
            return known;
        }
        let named = self.tables.catalog.named(index);
        let fields: Vec<_> = named.fields.iter().map(|field| (field.name, self.of(&field.kind))).collect();
        *self.named.entry(index).or_insert(hash_of((named.name, named.is_event, named.variants, fields)))
    }

    pub fn of_all<'k>(&mut self, kinds: impl IntoIterator<Item = &'k Kind>) -> u64 {
        kinds.into_iter().fold(0, |hash, kind| hash_of((hash, self.of(kind))))
    }

    /// Of a script function's `this`, parameters and result.
    pub fn of_signature(&mut self, function: u32) -> u64 {
        let Tables { catalog, layouts, .. } = self.tables;
        let (layout, this) = (&layouts[function as usize], catalog.scopes[usize::from(catalog.function(function).scope)].this);
        let parameters = layout.variables[..layout.parameters as usize].iter().map(|parameter| &parameter.kind);
        hash_of((this, self.of_all(parameters.chain([&layout.result]))))
    }
}
