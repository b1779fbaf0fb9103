//! The form in which a program's tables are described, once for both back ends: generated code gets an entry as Rust
//! text, and the interpreter reads it into the same types.

use super::text::literal;
use crate::hir::Type;
use std::fmt;
use waitscript_core::Value;

/// A constant of one of the runtime's table types.
#[derive(Debug)]
pub enum Entry {
    Flag(bool),
    Number(i128),
    /// A number that reads better in hexadecimal.
    Bits(u64),
    Text(String),
    /// The path of a function in generated code.
    Function(String),
    /// A variant or tuple struct with this path, or a tuple if the path is empty.
    Tuple(&'static str, Vec<Entry>),
    Record(&'static str, Vec<(&'static str, Entry)>),
    Reference(Box<Entry>),
    /// A slice, written on one line.
    Row(Vec<Entry>),
    /// A slice, written an element a line.
    Rows(Vec<Entry>),
}

/// `record!(Name { field: value })` describes a struct.
macro_rules! record {
    ($name:ident { $($field:ident: $value:expr),+ $(,)? }) => {
        Entry::Record(stringify!($name), vec![$((stringify!($field), Entry::from($value))),+])
    };
}

/// `variant!(Enum::Variant(value))` describes a variant or a tuple struct.
macro_rules! variant {
    ($first:ident $(::$last:ident)? $(($($value:expr),+))?) => {
        Entry::Tuple(concat!(stringify!($first) $(, "::", stringify!($last))?), vec![$($(Entry::from($value)),+)?])
    };
}

pub(super) use {record, variant};

pub fn row(items: impl IntoIterator<Item = impl Into<Entry>>) -> Entry {
    Entry::Row(items.into_iter().map(Into::into).collect())
}

pub fn rows(items: impl IntoIterator<Item = Entry>) -> Entry {
    Entry::Rows(items.into_iter().collect())
}

macro_rules! entry_from {
    ($($kind:ty),+ => |$value:ident| $entry:expr) => {$(
        impl From<$kind> for Entry {
            fn from($value: $kind) -> Self {
                $entry
            }
        }
    )+};
}

entry_from!(bool => |flag| Self::Flag(flag));
entry_from!(u8, u32, usize, i64 => |number| Self::Number(number as i128));
entry_from!(&str => |text| Self::Text(text.into()));

impl<T: Into<Self>> From<Option<T>> for Entry {
    fn from(item: Option<T>) -> Self {
        item.map_or(variant!(None), |item| variant!(Some(item.into())))
    }
}

impl<A: Into<Self>, B: Into<Self>> From<(A, B)> for Entry {
    fn from((a, b): (A, B)) -> Self {
        Self::Tuple("", vec![a.into(), b.into()])
    }
}

impl<A: Into<Self>, B: Into<Self>, C: Into<Self>> From<(A, B, C)> for Entry {
    fn from((a, b, c): (A, B, C)) -> Self {
        Self::Tuple("", vec![a.into(), b.into(), c.into()])
    }
}

impl From<&Type> for Entry {
    fn from(ty: &Type) -> Self {
        let reference = |inner: &Type| Self::Reference(Box::new(inner.into()));
        match ty {
            Type::Nothing => variant!(Kind::Nothing),
            Type::Bool => variant!(Kind::Bool),
            Type::Int | Type::Unknown | Type::Error => variant!(Kind::Int),
            Type::Float => variant!(Kind::Float),
            Type::Text => variant!(Kind::Text),
            Type::Vec2 => variant!(Kind::Vec2),
            Type::Vec3 => variant!(Kind::Vec3),
            Type::Task => variant!(Kind::Task),
            Type::Handle(handle) => variant!(Kind::Handle(*handle)),
            Type::Struct(named) => variant!(Kind::Struct(*named)),
            Type::Enum(named) => variant!(Kind::Enum(*named)),
            Type::List(inner) => variant!(Kind::List(reference(inner))),
            Type::Optional(inner) => variant!(Kind::Optional(reference(inner))),
            Type::Listener(event) => variant!(Kind::Listener(*event)),
        }
    }
}

impl From<&Value> for Entry {
    fn from(value: &Value) -> Self {
        let bits = |part: f32| Self::Bits(if part.is_nan() { f32::NAN } else { part }.to_bits().into());
        match value {
            Value::Bool(flag) => variant!(Literal::Bool(*flag)),
            Value::Int(number) => variant!(Literal::Int(*number)),
            Value::Float(number) => {
                variant!(Literal::Float(Self::Bits(if number.is_nan() { f64::NAN } else { *number }.to_bits())))
            }
            Value::Text(text) => variant!(Literal::Text(text.as_str())),
            Value::Vec2(v) => variant!(Literal::Vec2(bits(v.x), bits(v.y))),
            Value::Vec3(v) => variant!(Literal::Vec3(bits(v.x), bits(v.y), bits(v.z))),
            Value::Variant(index) => variant!(Literal::Variant(*index)),
            Value::List(parts) => variant!(Literal::List(row(parts))),
            Value::None | Value::Task(_) | Value::Handle(_) => variant!(Literal::None),
        }
    }
}

impl Entry {
    /// A record as a `static` item, with a field a line.
    pub(super) fn as_static(&self, name: &str) -> String {
        let Self::Record(ty, fields) = self else { unreachable!("only records are made statics") };
        let lines: String = fields.iter().map(|(field, value)| format!("{field}: {value},\n")).collect();
        format!("static {name}: rt::{ty} = rt::{ty} {{\n{lines}}};\n")
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        let mut list = |open: fmt::Arguments<'_>, items: &[Self], close: &str| {
            f.write_fmt(open)?;
            items.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", comma(index)))?;
            f.write_str(close)
        };
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Bits(bits) => write!(f, "{bits:#x}"),
            Self::Text(text) => f.write_str(&literal(text)),
            Self::Function(path) => f.write_str(path),
            Self::Tuple(path, items) if items.is_empty() => f.write_str(path),
            Self::Tuple(path, items) => list(format_args!("{path}("), items, ")"),
            Self::Record(name, fields) => {
                write!(f, "{name} {{ ")?;
                let mut fields = fields.iter().enumerate();
                fields.try_for_each(|(index, (field, value))| write!(f, "{}{field}: {value}", comma(index)))?;
                f.write_str(" }")
            }
            Self::Reference(inner) => write!(f, "&{inner}"),
            Self::Rows(items) if !items.is_empty() => {
                f.write_str("&[\n")?;
                items.iter().try_for_each(|item| writeln!(f, "{item},"))?;
                f.write_str("]")
            }
            Self::Row(items) | Self::Rows(items) => list(format_args!("&["), items, "]"),
        }
    }
}
