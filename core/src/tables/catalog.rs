//! The names and places of everything in a program.

use super::{
    Modes,
    encoding::{records, variants},
};
use crate::{Declarations, Text, Type, Value};
use alloc::boxed::Box;

records! {
    #[derive(Default)]
    pub struct Catalog {
        /// Each after its parent.
        pub scopes: Box<[ScopeInfo]>,
        pub handles: Box<[Text]>,
        pub types: Box<[TypeInfo]>,
        pub globals: Box<[Field]>,
        /// Sorted by name.
        pub files: Box<[FileInfo]>,
        /// Sorted by file.
        pub functions: Box<[FunctionInfo]>,
    }

    pub struct ScopeInfo {
        pub name: Text,
        pub parent: Option<u8>,
        pub this: Option<u8>,
    }

    /// A struct, event or enum.
    pub struct TypeInfo {
        pub name: Text,
        pub is_event: bool,
        pub fields: Box<[Field]>,
        pub variants: Box<[Text]>,
    }

    pub struct Field {
        pub name: Text,
        pub ty: Type,
        pub first: Option<Value>,
    }

    /// A file or a `script` block.
    pub struct FileInfo {
        /// As level data names it: `entity/vein`.
        pub name: Text,
        /// As a fault shows it: `scripts/entity/vein.wait`.
        pub path: Text,
        pub scope: u8,
        pub state: Box<[Field]>,
    }

    pub struct FunctionInfo {
        pub name: Text,
        pub file: u32,
        pub scope: u8,
        pub modes: Modes,
        pub recursive: bool,
        /// The line and column of its name.
        pub place: (u32, u32),
        /// The line, column and kind of each wait, in source order.
        pub waits: Box<[(u32, u32, WaitKind)]>,
        pub plan: Plan,
    }

    /// What it takes to run a function's branches and defers without code of its own for that.
    pub struct Plan {
        /// Whether a fault may run defers, or give up waits, before it has left the function.
        pub catches: bool,
        /// Each `race` and `sync` by its wait, in order, with the region of each branch.
        pub forks: Box<[(u32, Box<[u32]>)]>,
        /// For the body and then each branch: the range of the defers in it.
        pub regions: Box<[(u32, u32)]>,
        /// By defer: the first that comes after it and is not within it.
        pub nested_ends: Box<[u32]>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitKind {
    Yield,
    Frames,
    Seconds,
    Forever,
    Event,
    /// The head of an `Events` loop.
    NextEvent,
    Task,
    /// A call with `as`.
    Child,
    Ticket,
    Call,
    Race,
    Sync,
}

variants!(WaitKind { Yield, Frames, Seconds, Forever, Event, NextEvent, Task, Child, Ticket, Call, Race, Sync });

/// The record that holds each field's first value.
pub fn first_values(fields: &[Field]) -> Value {
    Value::List(fields.iter().map(|field| field.first.clone().unwrap_or_default()).collect())
}

impl Plan {
    pub fn branches(&self, wait: u32) -> &[u32] {
        self.forks.binary_search_by_key(&wait, |fork| fork.0).map_or(&[], |fork| &self.forks[fork].1)
    }
}

impl Catalog {
    #[inline]
    pub fn function(&self, index: u32) -> &FunctionInfo {
        &self.functions[index as usize]
    }

    #[inline]
    pub fn file(&self, index: u32) -> &FileInfo {
        &self.files[index as usize]
    }

    pub fn named(&self, index: u32) -> &TypeInfo {
        &self.types[index as usize]
    }

    /// Level data is typed by people and written on many systems, so letter case, the kind of slash and a `.wait`
    /// ending make no difference.
    pub fn find_file(&self, name: &str) -> Option<u32> {
        let exact = self.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok();
        let loose = || {
            let name = name.replace('\\', "/").to_lowercase();
            let name = name.strip_suffix(".wait").unwrap_or(&name);
            self.files.iter().position(|file| file.name.chars().flat_map(char::to_lowercase).eq(name.chars()))
        };
        exact.or_else(loose).map(|index| index as u32)
    }

    pub fn find_function(&self, file: u32, name: &str) -> Option<u32> {
        let first = self.functions.partition_point(|function| function.file < file);
        let mut in_file = self.functions[first..].iter().take_while(|function| function.file == file);
        in_file.position(|function| function.name == name).map(|index| (first + index) as u32)
    }

    /// Whether `scope` is `ancestor` or descends from it.
    pub fn is_within(&self, scope: u8, ancestor: u8) -> bool {
        core::iter::successors(Some(scope), |&scope| self.scopes[usize::from(scope)].parent).any(|s| s == ancestor)
    }
}

impl Declarations for Catalog {
    fn handle_name(&self, handle: usize) -> &str {
        &self.handles[handle]
    }

    fn declared_name(&self, named: usize) -> &str {
        &self.types[named].name
    }

    fn field_types(&self, named: usize) -> impl ExactSizeIterator<Item = &Type> {
        self.types[named].fields.iter().map(|field| &field.ty)
    }

    fn variant_count(&self, named: usize) -> usize {
        self.types[named].variants.len()
    }
}
