//! The names and places of everything in a program.

use super::{
    Modes, Outline, Part, Was,
    encoding::{records, variants},
};
use crate::{
    Declarations, Text, Type, Value,
    hashing::{hash_bytes, mix},
};
use alloc::boxed::Box;

records! {
    #[derive(Default)]
    pub struct Catalog {
        /// Each after its parent.
        pub scopes: Box<[ScopeInfo]>,
        /// An `Owner` holds one, and may outlive the catalog.
        pub handles: Box<[&'static str]>,
        /// By handle type.
        pub handles_were: Box<[Was]>,
        pub types: Box<[TypeInfo]>,
        pub globals: Box<[Field]>,
        /// The game's and then each pack's. Each has its own sorted by name, and then the parts of its kept releases.
        pub files: Box<[FileInfo]>,
        /// Sorted by file.
        pub functions: Box<[FunctionInfo]>,
        /// Newest first.
        pub releases: Box<[Release]>,
        /// The hashes of names that `@was` says are one, each with the lowest of them. Sorted.
        pub synonyms: Box<[(u32, u32)]>,
        /// Those that a `skippable` names.
        pub skip_events: Box<[u32]>,
        /// In the order of their files.
        pub packs: Box<[PackInfo]>,
        /// Each file that the host does not find, with the pack's that it finds instead. Sorted.
        pub replaced: Box<[(u32, u32)]>,
    }

    pub struct PackInfo {
        pub name: Text,
        /// Whether there is only what a save held of it.
        pub is_missing: bool,
    }

    /// What is compiled of a kept release.
    pub struct Release {
        pub name: Text,
        pub part: Part,
        /// The functions that a script on its code may run, sorted by `called_as`.
        pub functions: Box<[KeptFunction]>,
        /// Those of its functions that wait and have changed, with their fingerprints, for saves that hold no outlines.
        pub outlines: Box<[(u64, Outline)]>,
    }

    pub struct KeptFunction {
        /// Its names in the release.
        pub file: Text,
        pub name: Text,
        /// The function that code names, and the one that runs in its place.
        pub called_as: u32,
        pub version: u32,
    }

    pub struct ScopeInfo {
        pub name: Text,
        pub was: Was,
        pub parent: Option<u8>,
        pub this: Option<u8>,
    }

    /// A struct, event or enum.
    pub struct TypeInfo {
        pub name: Text,
        pub was: Was,
        pub is_event: bool,
        pub fields: Box<[Field]>,
        pub variants: Box<[Text]>,
        /// By variant.
        pub variants_were: Box<[Was]>,
        /// By variant, if the enum has fields: where its own end among them.
        pub variant_ends: Box<[u32]>,
    }

    pub struct Field {
        pub name: Text,
        pub ty: Type,
        pub first: Option<Value>,
        pub was: Was,
        /// For a global or `state`: whether any script changes it, the [`first_mark`] of its first value, and those that
        /// it had in kept releases.
        pub is_assigned: bool,
        pub first_mark: (u64, u32),
        pub earlier_marks: Box<[(u64, u32)]>,
        /// If it is a `param`: its `///` text.
        pub param: Option<Text>,
    }

    /// A file or a `script` block.
    pub struct FileInfo {
        /// As level data names it: `entity/vein`.
        pub name: Text,
        /// As a fault shows it: `scripts/entity/vein.wait`.
        pub path: Text,
        pub scope: u8,
        pub state: Box<[Field]>,
        pub was: Was,
        /// Of its tokens, or 0 if another file has the same.
        pub fingerprint: u64,
        /// The kept release that it is a part of.
        pub release: Option<u32>,
        pub part: Part,
    }

    pub struct FunctionInfo {
        pub name: Text,
        pub was: Was,
        pub file: u32,
        pub scope: u8,
        pub modes: Modes,
        /// If it defines a handler: the scope that declares that.
        pub handler: Option<u8>,
        pub recursive: bool,
        /// The length of the longest chain of calls that it starts.
        pub depth: u32,
        /// Whether it has a `jump`, or one leads to it. A call of such a function can go on in any other.
        pub is_scene: bool,
        /// The waits that are those of a `choose`.
        pub menus: Box<[u32]>,
        /// The waits of each `skippable` for its event.
        pub skip_waits: Box<[u32]>,
        /// The field of its machine that lists the tasks of its `spawn child`s.
        pub children: Option<u32>,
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// No script rests here: its call is replaced.
    Jump,
}

variants!(WaitKind { Yield, Frames, Seconds, Forever, Event, NextEvent, Task, Child, Ticket, Call, Race, Sync, Jump });

/// The record that holds each field's first value.
pub fn first_values(fields: &[Field]) -> Value {
    Value::List(fields.iter().map(|field| field.first.clone().unwrap_or_default()).collect())
}

/// The hash of a value and the number of values in it, unless that is above `most`.
pub fn first_mark(value: &Value, most: u32) -> Option<(u64, u32)> {
    let (mut left, mut hash, mut count) = (alloc::vec![value], 0, 1);
    while let Some(value) = left.pop() {
        count += value.content_count().min(u32::MAX as usize / 2) as u32;
        if count > most {
            return None;
        }
        let own = match value {
            Value::None => 0,
            Value::Bool(flag) => u64::from(*flag) + 1,
            Value::Int(number) => mix(1, number.cast_unsigned()),
            Value::Float(number) => mix(2, number.to_bits()),
            Value::Text(text) => hash_bytes(text.as_bytes()),
            Value::Vec2(it) => mix(it.x.to_bits().into(), it.y.to_bits().into()),
            Value::Vec3(it) => mix(mix(it.x.to_bits().into(), it.y.to_bits().into()), it.z.to_bits().into()),
            Value::Task(_) | Value::Handle(_) => return None,
            Value::Variant(index) => mix(3, (*index).into()),
            Value::List(_) | Value::Map(_) => mix(4, value.content_count() as u64),
        };
        hash = mix(hash, own);
        left.extend(value.contents());
    }
    Some((hash, count))
}

impl TypeInfo {
    /// The positions among its fields of those of a variant.
    pub fn fields_of(&self, variant: usize) -> core::ops::Range<usize> {
        crate::fields_of_variant(&self.variant_ends, variant)
    }
}

impl FileInfo {
    /// For a part of a kept release, the name that its file had.
    pub fn own_name(&self) -> &str {
        &self.name[usize::from(self.release.is_some())..]
    }
}

impl Release {
    pub fn called_as(&self, function: u32) -> Option<&KeptFunction> {
        self.functions.binary_search_by_key(&function, |kept| kept.called_as).ok().map(|found| &self.functions[found])
    }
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

    /// What runs when a script on the code of this release calls a function.
    pub fn version(&self, function: u32, release: Option<u32>) -> u32 {
        let kept = release.and_then(|release| self.releases[release as usize].called_as(function));
        kept.map_or(function, |kept| kept.version)
    }

    /// The one hash for all the names that a declaration has had.
    pub fn synonym(&self, name: u32) -> u32 {
        self.synonyms.binary_search_by_key(&name, |pair| pair.0).map_or(name, |found| self.synonyms[found].1)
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
        self.handles[handle]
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

    fn variant_ends(&self, named: usize) -> &[u32] {
        &self.types[named].variant_ends
    }
}

impl Field {
    /// Whether this is the first value of a global or `state`.
    pub fn is_first(&self, value: &Value) -> bool {
        first_mark(value, self.first_mark.1) == Some(self.first_mark)
    }
}
