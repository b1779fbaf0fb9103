//! Reads the compiler's description of a program into the tables that generated code has as statics.
//!
//! The tables are leaked, because owners, texts and the scheduler borrow from them for `'static`.

use super::bridge::{Declaration, Interface};
use crate::support::{
    Catalog, DeferKey, Field, FileInfo, FunctionInfo, Kind, Layout, Literal, MakeState, Modes, ScopeInfo, Target,
    TypeInfo, Value, Variable, WaitKey, WaitKind, make_state,
};
use alloc::boxed::Box;
use waitscript_compiler::__private::Entry;

pub trait Read: Sized {
    /// Gives nothing if the entry describes another type.
    fn read(entry: &Entry) -> Option<Self>;
}

pub fn read<T: Read>(entry: &Entry) -> T {
    T::read(entry).expect("the compiler and the runtime are one version, and agree on the tables")
}

/// Implements `Read` for each type, for the entries that match its pattern.
macro_rules! read_as {
    ($($kind:ty $(where <$($inner:ident),+>)?: $pattern:pat => $value:expr,)+) => {$(
        impl$(<$($inner: Read),+>)? Read for $kind {
            fn read(entry: &Entry) -> Option<Self> {
                if let $pattern = entry { Some($value) } else { None }
            }
        }
    )+};
}

read_as! {
    bool: Entry::Flag(flag) => *flag,
    &'static str: Entry::Text(text) => Box::leak(text.as_str().into()),
    &'static Kind: Entry::Reference(inner) => Box::leak(Box::new(Kind::read(inner)?)),
    &'static [T] where <T>: Entry::Row(items) | Entry::Rows(items) => {
        Box::leak(items.iter().map(T::read).collect::<Option<Box<[T]>>>()?)
    },
    Option<T> where <T>: Entry::Tuple("Some" | "None", items) => match items.first() {
        Some(item) => Some(T::read(item)?),
        None => None,
    },
    (A, B) where <A, B>: Entry::Tuple("", items) => (item(items, 0)?, item(items, 1)?),
    (A, B, C) where <A, B, C>: Entry::Tuple("", items) => (item(items, 0)?, item(items, 1)?, item(items, 2)?),
    Modes: Entry::Tuple("Modes", items) => Self(item(items, 0)?),
    // The interpreter keeps a file's `state` as the plain list of its values.
    MakeState: Entry::Function(_) => make_state::<Value>,
}

fn item<T: Read>(items: &[Entry], position: usize) -> Option<T> {
    T::read(items.get(position)?)
}

macro_rules! read_numbers {
    ($($kind:ty),+) => {$(
        impl Read for $kind {
            fn read(entry: &Entry) -> Option<Self> {
                match *entry {
                    Entry::Number(number) => number.try_into().ok(),
                    Entry::Bits(bits) => i128::from(bits).try_into().ok(),
                    _ => None,
                }
            }
        }
    )+};
}

read_numbers!(u8, u32, u64, i64);

macro_rules! read_records {
    ($($name:ident { $($field:ident),+ })+) => {$(
        impl Read for $name {
            fn read(entry: &Entry) -> Option<Self> {
                let Entry::Record(stringify!($name), fields) = entry else { return None };
                let field = |wanted| fields.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value);
                Some(Self { $($field: Read::read(field(stringify!($field))?)?),+ })
            }
        }
    )+};
}

read_records! {
    Catalog { scopes, handles, types, globals, files, functions }
    ScopeInfo { name, parent, this }
    TypeInfo { name, is_event, fields, variants }
    Field { name, kind, first }
    FileInfo { name, path, scope, state, make_state }
    FunctionInfo { name, file, scope, modes, recursive, place, waits }
    Layout { body, unique_name, unique_body, result, fields, variables, parameters, waits, defers }
    Variable { name, kind, field, waits, first }
    WaitKey { text, context, sequel, branch, label, target }
    DeferKey { body, waits, implicit }
    Interface { sources, shared_types, functions, handlers }
    Declaration { name, scope, waits, parameters, result }
}

/// Each variant comes with the positions of its fields.
macro_rules! read_enums {
    ($($name:ident { $($variant:ident $(($($position:literal),+))?),+ })+) => {$(
        impl Read for $name {
            fn read(entry: &Entry) -> Option<Self> {
                match entry {
                    $(Entry::Tuple(concat!(stringify!($name), "::", stringify!($variant)), _items) => {
                        Some(Self::$variant $(($(item(_items, $position)?),+))?)
                    })+
                    _ => None,
                }
            }
        }
    )+};
}

read_enums! {
    Kind { Nothing, Bool, Int, Float, Text, Vec2, Vec3, Task, Handle(0), Struct(0), Enum(0), List(0), Optional(0), Listener(0) }
    Literal { None, Bool(0), Int(0), Float(0), Text(0), Vec2(0, 1), Vec3(0, 1, 2), Variant(0), List(0) }
    WaitKind { Yield, Frames, Seconds, Forever, Event, NextEvent, Task, Child, Ticket, Call, Race, Sync }
    Target { Nothing, Function(0), Host(0, 1), Event(0), Listener(0, 1), Branches(0) }
}
