//! The scripts' structs and enums to and from a [`Value`].

use super::{Data, Value, Vec};

/// The next field of a record.
#[inline]
pub fn next_field<T: Data>(fields: &mut core::slice::Iter<'_, Value>) -> T {
    fields.next().map_or_else(T::blank, T::from_value)
}

#[inline(never)]
pub fn next_twin<T: Data>(fields: &mut core::slice::Iter<'_, Value>, twins: &mut super::Twins) -> T {
    fields.next().map_or_else(T::blank, |field| T::from_twin(field, twins))
}

/// With room made first, the value is written in place, and not copied from the stack.
#[inline(always)]
pub fn push_field(fields: &mut Vec<Value>, field: &impl Data) {
    fields.extend(core::iter::once(field).map(Data::to_value));
}

/// A field of an event that travels as words.
#[inline(always)]
pub fn to_word(field: &impl Data) -> u64 {
    core::mem::ManuallyDrop::new(field.to_value()).word()
}

#[inline(always)]
pub fn from_word<T: Data>(scalar: super::Scalar, word: u64) -> T {
    T::from_value(&core::mem::ManuallyDrop::new(scalar.value(word)))
}

#[inline]
pub fn record<const N: usize>(fields: [Value; N]) -> Value {
    Value::List(fields.into())
}

pub const fn all_hold(facts: &[bool]) -> bool {
    let mut index = 0;
    while index < facts.len() && facts[index] {
        index += 1;
    }
    index == facts.len()
}

/// A struct's fields are in a list of their own.
pub const fn values_of_record(fields: &[u64]) -> u64 {
    let (mut index, mut values) = (0, 4);
    while index < fields.len() {
        (index, values) = (index + 1, values + fields[index]);
    }
    values
}

/// Those of the largest.
pub const fn values_of_variants(variants: &[&[u64]]) -> u64 {
    let (mut index, mut most) = (0, 0);
    while index < variants.len() {
        let own = 1 + values_of_record(variants[index]);
        (index, most) = (index + 1, if own > most { own } else { most });
    }
    most
}

/// The variant that a value names, or else the first.
#[inline]
pub fn variant<T: Copy>(all: &[T], value: &Value) -> T {
    let named = if let Value::Variant(index) = value { all.get(*index as usize) } else { None };
    *named.unwrap_or(&all[0])
}

/// A large constant, from the bytes that the compiler made of its value.
pub fn decoded<T: Data>(bytes: &'static [u8]) -> T {
    T::from_value(&<Value as crate::tables::Encoded>::decode(bytes).expect("this version of the compiler wrote it"))
}
