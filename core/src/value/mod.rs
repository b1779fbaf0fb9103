//! A value may be a list of values, so the two are defined together.

pub(crate) mod list;

mod map;
mod scalar;
mod twins;

pub use list::List;
pub use map::Map;
pub use scalar::{Scalar, WORDS, Words};
pub use twins::Twins;

use crate::{Meter, Scale, TaskId, Text, Vec2, Vec3, meter::go_through, problem::Checked};
use alloc::vec::Vec;

/// Any script value, without its static type: the form in which events, results and saves carry values.
///
/// Optionals do not nest, so one is either [`Value::None`] or the bare value.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text),
    Vec2(Vec2),
    Vec3(Vec3),
    Task(TaskId),
    Handle(u64),
    Variant(u32),
    /// The elements of a list, the fields of a struct in the order of their declaration, or for an enum with fields
    /// the variant and then its fields.
    List(List<Value>),
    Map(Map<Value, Value>),
}

impl Value {
    /// Its parts, or the key and value of each entry.
    pub fn contents(&self) -> impl Iterator<Item = &Value> {
        self.parts().iter().chain(self.as_map().into_iter().flatten().flat_map(<[_; 2]>::from))
    }

    pub fn content_count(&self) -> usize {
        self.as_map().map_or(self.parts().len(), |map| 2 * map.len())
    }

    #[inline]
    pub fn as_map(&self) -> Option<&Map<Value, Value>> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The elements or fields; none for any other value.
    #[inline]
    pub fn parts(&self) -> &[Value] {
        match self {
            Self::List(parts) => parts,
            Self::None
            | Self::Bool(_)
            | Self::Int(_)
            | Self::Float(_)
            | Self::Text(_)
            | Self::Vec2(_)
            | Self::Vec3(_)
            | Self::Task(_)
            | Self::Handle(_)
            | Self::Variant(_)
            | Self::Map(_) => &[],
        }
    }
}

/// A Rust type that holds a script's value, such as the result of a call or a ticket.
///
/// Use it as a bound. Only Waitscript and its generated code may implement it.
pub trait Data: Clone + PartialEq + 'static {
    /// Whether it can hold no list or string.
    #[doc(hidden)]
    const IS_FLAT: bool = true;
    /// How many [`Value`]s' worth of memory it makes, apart from the lists and strings in it.
    #[doc(hidden)]
    const VALUES: u64 = 1;

    /// What a variable holds before the script first sets it. It allocates nothing.
    #[doc(hidden)]
    fn blank() -> Self;
    #[doc(hidden)]
    fn to_value(&self) -> Value;
    /// Types are checked before values get here, so a value of another type only gives a blank.
    #[doc(hidden)]
    fn from_value(value: &Value) -> Self;
    /// As `to_value` and `from_value`, but what is shared stays so.
    #[doc(hidden)]
    fn to_twin(&self, _: &mut Twins) -> Value {
        self.to_value()
    }
    #[doc(hidden)]
    fn from_twin(value: &Value, _: &mut Twins) -> Self {
        Self::from_value(value)
    }
    /// The word of a scalar, or that of the variant in an enum with fields.
    #[doc(hidden)]
    #[inline]
    fn ordinal(&self) -> u64 {
        let value = self.to_value();
        // A scalar has nothing to drop, but the call to find that out would stay.
        if value.scalar().is_some() { core::mem::ManuallyDrop::new(value).word() } else { 0 }
    }

    #[doc(hidden)]
    #[inline]
    fn as_text(&self) -> Option<&str> {
        None
    }

    /// For an event that travels as words.
    #[doc(hidden)]
    #[inline]
    fn to_words(&self) -> Option<Words> {
        None
    }
    #[doc(hidden)]
    #[inline]
    fn from_words(_: &Words) -> Self {
        Self::blank()
    }
    /// Adds the parts of its value. A struct does that without making the value.
    #[doc(hidden)]
    fn push_parts(&self, parts: &mut Vec<Value>) {
        parts.extend_from_slice(self.to_value().parts());
    }

    /// Shows the scale each list and string in it.
    #[doc(hidden)]
    #[inline]
    fn weigh(&self, _: &mut dyn Scale) -> Checked<()> {
        Ok(())
    }

    /// `==`, with the lists and strings in it counted as work.
    #[doc(hidden)]
    #[inline]
    fn equals(&self, other: &Self, _: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        Ok(self == other)
    }
}

macro_rules! data_in_variant {
    ($($kind:ty => $variant:ident $({ $($more:tt)+ })?),+) => {$(
        impl Data for $kind {
            $($($more)+)?

            #[inline]
            fn blank() -> Self {
                Self::default()
            }

            #[inline]
            fn to_value(&self) -> Value {
                Value::$variant(self.clone())
            }

            #[inline]
            fn from_value(value: &Value) -> Self {
                if let Value::$variant(inner) = value { inner.clone() } else { Self::blank() }
            }
        }
    )+};
}

data_in_variant!(bool => Bool, i64 => Int, f64 => Float, Vec2 => Vec2, Vec3 => Vec3, TaskId => Task);
data_in_variant!(Text => Text {
    const IS_FLAT: bool = false;

    #[inline]
    fn as_text(&self) -> Option<&str> {
        Some(self)
    }

    fn weigh(&self, scale: &mut dyn Scale) -> Checked<()> {
        scale.text(self.allocation(), self.len() as u64)
    }

    #[inline]
    fn equals(&self, other: &Self, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        Ok(self.len() == other.len() && go_through(self.len(), meter).map(|()| self == other)?)
    }
});

impl Data for () {
    fn blank() {}

    fn to_value(&self) -> Value {
        Value::None
    }

    fn from_value(_: &Value) {}
}

#[doc(hidden)]
impl Data for Value {
    const IS_FLAT: bool = false;

    #[inline]
    fn ordinal(&self) -> u64 {
        self.parts().first().unwrap_or(self).word()
    }

    #[inline]
    fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn weigh(&self, scale: &mut dyn Scale) -> Checked<()> {
        match self {
            Self::Text(text) => text.weigh(scale),
            Self::List(parts) => parts.weigh(scale),
            Self::Map(map) => map.weigh(scale),
            Self::None
            | Self::Bool(_)
            | Self::Int(_)
            | Self::Float(_)
            | Self::Vec2(_)
            | Self::Vec3(_)
            | Self::Task(_)
            | Self::Handle(_)
            | Self::Variant(_) => Ok(()),
        }
    }

    fn equals(&self, other: &Self, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        match self {
            Self::Text(a) if let Self::Text(b) = other => a.equals(b, meter),
            Self::List(a) if let Self::List(b) = other => a.equals(b, meter),
            Self::Map(a) if let Self::Map(b) = other => a.equals(b, meter),
            Self::None
            | Self::Bool(_)
            | Self::Int(_)
            | Self::Float(_)
            | Self::Text(_)
            | Self::Vec2(_)
            | Self::Vec3(_)
            | Self::Task(_)
            | Self::Handle(_)
            | Self::Variant(_)
            | Self::Map(_)
            | Self::List(_) => Ok(self == other),
        }
    }

    fn blank() -> Self {
        Self::None
    }

    fn to_value(&self) -> Value {
        self.clone()
    }

    fn from_value(value: &Value) -> Self {
        value.clone()
    }
}

impl<T: Data> Data for Option<T> {
    const IS_FLAT: bool = T::IS_FLAT;
    const VALUES: u64 = T::VALUES;

    fn weigh(&self, scale: &mut dyn Scale) -> Checked<()> {
        self.as_ref().map_or(Ok(()), |value| value.weigh(scale))
    }

    #[inline]
    fn equals(&self, other: &Self, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        match (self, other) {
            (Some(a), Some(b)) => a.equals(b, meter),
            _ => Ok(self.is_none() && other.is_none()),
        }
    }

    fn blank() -> Self {
        None
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn from_value(value: &Value) -> Self {
        (!matches!(value, Value::None)).then(|| T::from_value(value))
    }

    fn to_twin(&self, twins: &mut Twins) -> Value {
        self.as_ref().map_or(Value::None, |value| value.to_twin(twins))
    }

    fn from_twin(value: &Value, twins: &mut Twins) -> Self {
        (!matches!(value, Value::None)).then(|| T::from_twin(value, twins))
    }
}

impl<T: Data> Data for List<T> {
    const IS_FLAT: bool = false;

    fn weigh(&self, scale: &mut dyn Scale) -> Checked<()> {
        let Some(allocation) = self.allocation() else { return Ok(()) };
        if scale.list(allocation, self.len() as u64 * T::VALUES)? && !T::IS_FLAT {
            self.iter().try_for_each(|element| element.weigh(scale))?;
        }
        Ok(())
    }

    fn equals(&self, other: &Self, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        let mut alike = 0;
        while alike < self.len() && self[alike].equals(&other[alike], meter)? {
            alike += 1;
        }
        meter.work(1 + comparisons::<T>(alike))?;
        Ok(alike == self.len())
    }

    fn blank() -> Self {
        Self::new()
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Self {
        value.parts().iter().map(T::from_value).collect()
    }

    fn to_twin(&self, twins: &mut Twins) -> Value {
        twins.of(self, self.allocation(), |twins| {
            Value::List(self.iter().map(|element| element.to_twin(twins)).collect())
        })
    }

    fn from_twin(value: &Value, twins: &mut Twins) -> Self {
        let Value::List(parts) = value else { return Self::new() };
        twins.of(parts, parts.allocation(), |twins| parts.iter().map(|part| T::from_twin(part, twins)).collect())
    }
}

impl<K: Data, V: Data> Data for Map<K, V> {
    const IS_FLAT: bool = false;

    fn weigh(&self, scale: &mut dyn Scale) -> Checked<()> {
        let Some(allocation) = self.allocation() else { return Ok(()) };
        // Converting an entry also hashes its key.
        if scale.list(allocation, self.len() as u64 * (2 + K::VALUES + V::VALUES))? && !(K::IS_FLAT && V::IS_FLAT) {
            self.iter().try_for_each(|(key, value)| key.weigh(scale).and_then(|()| value.weigh(scale)))?;
        }
        Ok(())
    }

    fn equals(&self, other: &Self, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        self.is_like(other, meter)
    }

    fn blank() -> Self {
        Self::new()
    }

    fn to_value(&self) -> Value {
        Value::Map(self.iter().map(|(key, value)| (key.to_value(), value.to_value())).collect())
    }

    fn from_value(value: &Value) -> Self {
        let Value::Map(map) = value else { return Self::new() };
        map.iter().map(|(key, value)| (K::from_value(key), V::from_value(value))).collect()
    }

    fn to_twin(&self, twins: &mut Twins) -> Value {
        twins.of(self, self.allocation(), |twins| {
            Value::Map(self.iter().map(|(key, value)| (key.to_value(), value.to_twin(twins))).collect())
        })
    }

    fn from_twin(value: &Value, twins: &mut Twins) -> Self {
        let Value::Map(map) = value else { return Self::new() };
        twins.of(map, map.allocation(), |twins| {
            map.iter().map(|(key, value)| (K::from_value(key), V::from_twin(value, twins))).collect()
        })
    }
}

/// The flags of a function's reached defers.
#[doc(hidden)]
impl<const N: usize> Data for [bool; N] {
    fn blank() -> Self {
        [false; N]
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(bool::to_value).collect())
    }

    fn from_value(value: &Value) -> Self {
        core::array::from_fn(|index| value.parts().get(index).is_some_and(bool::from_value))
    }
}

/// The work of comparing so many elements, apart from the lists and strings in them.
#[inline]
pub(crate) fn comparisons<T: Data>(count: usize) -> u64 {
    count as u64 * T::VALUES / if T::IS_FLAT { 8 } else { 2 }
}
