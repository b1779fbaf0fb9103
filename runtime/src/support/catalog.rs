//! The tables in which a program describes itself.

use super::{Modes, StateRows};
use crate::{Text, Vec2, Vec3};
use alloc::{boxed::Box, format, string::String};
use waitscript_core::Value;

pub struct Catalog {
    /// Each after its parent.
    pub scopes: &'static [ScopeInfo],
    pub handles: &'static [&'static str],
    pub types: &'static [TypeInfo],
    pub globals: &'static [Field],
    /// Sorted by name.
    pub files: &'static [FileInfo],
    /// Sorted by file.
    pub functions: &'static [FunctionInfo],
}

pub struct ScopeInfo {
    pub name: &'static str,
    pub parent: Option<u8>,
    pub this: Option<u8>,
}

/// A struct, event or enum.
pub struct TypeInfo {
    pub name: &'static str,
    pub is_event: bool,
    pub fields: &'static [Field],
    pub variants: &'static [&'static str],
}

pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub first: Option<Literal>,
}

/// A file or a `script` block.
pub struct FileInfo {
    /// As level data names it: `entity/vein`.
    pub name: &'static str,
    /// As a fault shows it: `scripts/entity/vein.wait`.
    pub path: &'static str,
    pub scope: u8,
    pub state: &'static [Field],
    pub make_state: Option<MakeState>,
}

pub type MakeState = fn(&Value) -> Box<dyn StateRows>;

pub struct FunctionInfo {
    pub name: &'static str,
    pub file: u32,
    pub scope: u8,
    pub modes: Modes,
    pub recursive: bool,
    /// The line and column of its name.
    pub place: (u32, u32),
    /// The line, column and kind of each wait, in source order.
    pub waits: &'static [(u32, u32, WaitKind)],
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

/// A script type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Nothing,
    Bool,
    Int,
    Float,
    Text,
    Vec2,
    Vec3,
    Task,
    Handle(u8),
    Struct(u32),
    Enum(u32),
    List(&'static Kind),
    Optional(&'static Kind),
    /// The open wait of an `Events` loop.
    Listener(u32),
}

/// A constant value. Floats are bits, so that every one can be written.
pub enum Literal {
    None,
    Bool(bool),
    Int(i64),
    Float(u64),
    Text(&'static str),
    Vec2(u32, u32),
    Vec3(u32, u32, u32),
    Variant(u32),
    List(&'static [Literal]),
}

impl Literal {
    pub fn value(&self) -> Value {
        match *self {
            Self::None => Value::None,
            Self::Bool(flag) => Value::Bool(flag),
            Self::Int(number) => Value::Int(number),
            Self::Float(bits) => Value::Float(f64::from_bits(bits)),
            Self::Text(text) => Value::Text(Text::from_static(text)),
            Self::Vec2(x, y) => Value::Vec2(Vec2::from([x, y].map(f32::from_bits))),
            Self::Vec3(x, y, z) => Value::Vec3(Vec3::from([x, y, z].map(f32::from_bits))),
            Self::Variant(index) => Value::Variant(index),
            Self::List(parts) => Value::List(parts.iter().map(Self::value).collect()),
        }
    }
}

/// The record that holds each field's first value.
pub fn first_values(fields: &[Field]) -> Value {
    Value::List(fields.iter().map(|field| field.first.as_ref().map_or(Value::None, Literal::value)).collect())
}

impl Catalog {
    #[inline]
    pub fn function(&self, index: u32) -> &'static FunctionInfo {
        &self.functions[index as usize]
    }

    #[inline]
    pub fn file(&self, index: u32) -> &'static FileInfo {
        &self.files[index as usize]
    }

    pub fn named(&self, index: u32) -> &'static TypeInfo {
        &self.types[index as usize]
    }

    /// Level data is typed by people and written on many systems, so letter case, the kind of slash and a `.wait`
    /// ending make no difference.
    pub fn find_file(&self, name: &str) -> Option<u32> {
        let exact = self.files.binary_search_by(|file| file.name.cmp(name)).ok();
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

    /// As a script would write it.
    pub fn kind_name(&self, kind: &Kind) -> String {
        match *kind {
            Kind::Nothing => "nothing".into(),
            Kind::Bool => "bool".into(),
            Kind::Int => "int".into(),
            Kind::Float => "float".into(),
            Kind::Text => "string".into(),
            Kind::Vec2 => "vec2".into(),
            Kind::Vec3 => "vec3".into(),
            Kind::Task => "task".into(),
            Kind::Handle(kind) => self.handles[usize::from(kind)].into(),
            Kind::Struct(index) | Kind::Enum(index) => self.named(index).name.into(),
            Kind::List(inner) => format!("[{}]", self.kind_name(inner)),
            Kind::Optional(inner) => format!("{}?", self.kind_name(inner)),
            Kind::Listener(event) => format!("Events({})", self.named(event).name),
        }
    }
}
