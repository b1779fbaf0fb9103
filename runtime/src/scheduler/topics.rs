//! What an open wait is waiting for, as the key that finds it.

use super::{bits::places, parcels::Parcel};
use crate::{TaskId, hash_of};
use waitscript_core::{Scalar, Value, WORDS, task_serial};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Topic {
    /// A task's number, the word that a filter's one field must be, or else a hash of the filter's values.
    pub key: u64,
    /// A bit for each field that the filter has, or a ticket's number.
    pub fields: u64,
    /// Or one of the two below.
    pub event: u32,
}

pub const TICKET: u32 = u32::MAX;
pub const TASK: u32 = u32::MAX - 1;

impl Topic {
    pub fn of_task(kind: u32, task: TaskId) -> Self {
        Self { key: task_serial(task), fields: 0, event: kind }
    }

    /// Engines hand out ids in runs, so a run of keys gets a run of buckets. `buckets` is a power of two.
    #[inline(always)]
    pub fn bucket(self, buckets: usize) -> usize {
        let mask = (buckets as u64).wrapping_sub(1);
        let rest = self.key & !mask ^ u64::from(self.event) ^ self.fields.rotate_left(32);
        (hash_of(rest).wrapping_add(self.key) & mask) as usize
    }
}

/// What kind of scalar a value is, if it equals another just when their words are the same.
#[inline(always)]
pub fn exact_scalar(value: &Value) -> Option<Scalar> {
    value.scalar().filter(|scalar| !matches!(scalar, Scalar::Float | Scalar::Vec2))
}

/// The key of a filter with these values.
pub fn key_of(values: impl Iterator<Item = impl core::borrow::Borrow<Value>>) -> u64 {
    values.enumerate().fold(0, |key, (position, value)| match (position, exact_scalar(value.borrow())) {
        (0, Some(_)) => value.borrow().word(),
        _ => mix_value(key, value.borrow()),
    })
}

/// Some fields of an event that waits have filtered on.
#[derive(Clone, Copy)]
pub struct Filter {
    pub fields: u64,
    /// These two are for an event that travels as words. By field.
    scalars: [Scalar; WORDS],
    has_exact_key: bool,
}

impl Filter {
    /// Takes the values of any wait that has it.
    pub fn new(fields: u64, values: &[Value]) -> Self {
        let mut scalars = [Scalar::Int; WORDS];
        for (field, value) in places(fields).zip(values).filter(|(field, _)| *field < WORDS) {
            scalars[field] = value.scalar().unwrap_or(Scalar::Int);
        }
        Self { fields, scalars, has_exact_key: matches!(values, [one] if exact_scalar(one).is_some()) }
    }

    /// The key of the waits that an event may end, and whether it ends all of those.
    #[inline(always)]
    pub fn key_in(&self, event: &Parcel) -> (u64, bool) {
        match event {
            Parcel::Words(words) if self.has_exact_key => (words[self.fields.trailing_zeros() as usize % WORDS], true),
            _ if self.fields == 0 => (0, true),
            _ => (self.hashed_key_in(event), false),
        }
    }

    #[inline(never)]
    fn hashed_key_in(&self, event: &Parcel) -> u64 {
        key_of(self.values_in(event))
    }

    pub fn values_in<'a>(&'a self, event: &'a Parcel) -> impl Iterator<Item = Value> + 'a {
        places(self.fields).map_while(move |field| match event {
            Parcel::Words(words) => Some(self.scalars.get(field)?.value(words[field])),
            _ => event.value()?.parts().get(field).cloned(),
        })
    }
}

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    hash_of((hash, word))
}

fn mix_value(hash: u64, value: &Value) -> u64 {
    // Adding zero turns -0 into 0, which it equals.
    let floats = |parts: &[f64]| parts.iter().fold(hash, |hash, part| mix(hash, (part + 0.0).to_bits()));
    match value {
        Value::Float(number) => floats(&[*number]),
        Value::Vec2(v) => floats(&[v.x.into(), v.y.into()]),
        Value::Vec3(v) => floats(&[v.x.into(), v.y.into(), v.z.into()]),
        Value::Text(text) => hash_of((hash, text)),
        Value::List(parts) => parts.iter().fold(hash, mix_value),
        // The order of its entries does not count.
        Value::Map(map) => {
            mix(hash, map.iter().map(|(key, value)| mix_value(mix_value(0, key), value)).fold(0, u64::wrapping_add))
        }
        Value::None | Value::Bool(_) | Value::Int(_) | Value::Task(_) | Value::Handle(_) | Value::Variant(_) => {
            mix(hash, value.word())
        }
    }
}
