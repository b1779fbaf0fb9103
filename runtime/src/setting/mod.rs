//! Values that come from level data.

mod attaching;
mod by_name;
mod convert;
mod params;
#[cfg(feature = "save")]
mod reading;
#[cfg(feature = "save")]
mod writing;
mod written;

pub use by_name::SettingError;
pub use params::{Overrides, Param};

use crate::{Handle, Owner, TaskId, Text, Vec2, Vec3};
use alloc::{string::String, vec::Vec};
use waitscript_core::{Line, LineArgument};

/// A script value whose type is known only at run time.
///
/// With the feature `save` it deserializes from plain data in a self-describing format, such as `{"x": [1, 2.5]}`,
/// and from what any script value serializes to there. It serializes as plain data too.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Setting {
    /// An optional that holds nothing. One that holds a value is just that value.
    None,
    /// A `bool`.
    Bool(bool),
    /// An `int`. It also sets a `float`, a handle or `task` by its id, and an `rng` by its seed.
    Int(i64),
    /// A `float`.
    Float(f64),
    /// A `string`, a `line` that is never translated, or the name of an enum's variant.
    Text(Text),
    /// A `vec2`.
    Vec2(Vec2),
    /// A `vec3`.
    Vec3(Vec3),
    /// A handle.
    Handle(Owner),
    /// A `task`.
    Task(TaskId),
    /// A list. It also sets a vector or a struct, if it has a value for each part.
    List(Vec<Setting>),
    /// A struct's fields by name. In setting one, fields with defaults may be left out. It also sets a vector.
    /// A variant with fields is a struct whose one field has the variant's name, and a `line` one with an `id`, a
    /// `text` and any `arguments`.
    Struct(Vec<(Text, Setting)>),
    /// A whole number above the largest `int`, as a handle's id may be. It also sets a `float`.
    LargeInt(u64),
    /// A map's entries, in order. A `Struct` also sets a map, with its names as the keys.
    Map(Vec<(Setting, Setting)>),
}

impl From<Line> for Setting {
    fn from(line: Line) -> Self {
        Self::of_line(&line, 0)
    }
}

impl Setting {
    /// Past the limit on nesting, a line is only its text.
    fn of_line(line: &Line, depth: usize) -> Self {
        let Some(id) = line.id().filter(|_| depth < waitscript_core::TYPE_NESTING) else { return line.text().into() };
        let argument = |(name, argument): (&str, _)| {
            let setting = match argument {
                LineArgument::Int(number) => Self::Int(number),
                LineArgument::Float(number) => Self::Float(number),
                LineArgument::Text(text) => text.into(),
                LineArgument::Line(inner) => Self::of_line(&inner, depth + 1),
            };
            (name.into(), setting)
        };
        let arguments = Some(line.arguments().map(argument).collect::<Vec<_>>()).filter(|all| !all.is_empty());
        let fields = [("id".into(), id.into()), ("text".into(), line.text().into())];
        Self::Struct(fields.into_iter().chain(arguments.map(|all| ("arguments".into(), Self::Struct(all)))).collect())
    }
}

macro_rules! setting_from {
    ($($kind:ty => $variant:ident),+) => {$(
        impl From<$kind> for Setting {
            fn from(value: $kind) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

setting_from!(bool => Bool, i32 => Int, i64 => Int, f32 => Float, f64 => Float, Vec2 => Vec2, Vec3 => Vec3);
setting_from!(&str => Text, String => Text, Text => Text, Owner => Handle, TaskId => Task);

impl<H: Handle> From<H> for Setting {
    fn from(handle: H) -> Self {
        Self::Handle(handle.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Setting {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Setting {
    fn from(values: Vec<T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}
