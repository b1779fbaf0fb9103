//! What an open wait is waiting for, and how that is hashed and matched.

use super::bits::places;
use crate::{TaskId, hash_of};
use waitscript_core::{Value, task_serial};

#[derive(Clone, Debug, PartialEq)]
pub enum Topic {
    Ticket(u64),
    /// `fields` has a bit for each field that must equal its part of `key`.
    Event {
        event: u32,
        fields: u64,
        key: Value,
    },
    Task(TaskId),
}

impl Topic {
    /// One value is its own key, so that the usual filter allocates nothing.
    #[inline]
    pub fn event(event: u32, fields: u64, mut values: impl Iterator<Item = Value>) -> Self {
        let key = match fields.count_ones() {
            0 | 1 => values.next().unwrap_or_default(),
            _ => Value::List(values.collect()),
        };
        Self::Event { event, fields, key }
    }

    /// A wait's place has often been used for the usual filter before, which is one handle.
    #[inline]
    pub fn set_event(&mut self, event: u32, fields: u64, values: &[Value]) {
        if let Self::Event { event: own, fields: filtered, key: Value::Handle(key) } = self
            && let &[Value::Handle(id)] = values
        {
            (*own, *filtered, *key) = (event, fields, id);
        } else {
            *self = Self::event(event, fields, values.iter().cloned());
        }
    }

    /// There is none for a topic that nothing can answer by hash: a key with a NaN in it equals nothing, and the host
    /// finds tickets by their ids.
    #[inline]
    pub fn hash(&self) -> Option<u32> {
        match self {
            Self::Ticket(_) => None,
            Self::Task(task) => Some(mix(0, task_serial(*task)) as u32),
            Self::Event { event, fields, key } => {
                let is_plain = matches!(key, Value::None | Value::Handle(_)) || PartialEq::eq(key, key);
                is_plain.then(|| hash_event(*event, *fields, key_parts(*fields, key).iter()))
            }
        }
    }
}

/// An event that has been sent, as the waits with one filter see it.
#[derive(Clone, Copy)]
pub struct Sent<'a> {
    pub event: u32,
    pub fields: u64,
    pub values: &'a [Value],
}

impl<'a> Sent<'a> {
    #[inline]
    fn key(self) -> impl Iterator<Item = &'a Value> {
        places(self.fields).map_while(|field| self.values.get(field))
    }

    #[inline]
    pub fn hash(self) -> u32 {
        hash_event(self.event, self.fields, self.key())
    }

    #[inline]
    pub fn answers(self, topic: &Topic) -> bool {
        matches!(topic, Topic::Event { event, fields, key }
            if (*event, *fields) == (self.event, self.fields) && self.key().eq(key_parts(*fields, key)))
    }
}

#[inline]
fn key_parts(fields: u64, key: &Value) -> &[Value] {
    if fields.is_power_of_two() { core::slice::from_ref(key) } else { key.parts() }
}

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    hash_of((hash, word))
}

#[inline]
fn hash_event<'a>(event: u32, fields: u64, key: impl Iterator<Item = &'a Value>) -> u32 {
    key.fold(mix(u64::from(event) + 1, fields), mix_value) as u32
}

fn mix_value(hash: u64, value: &Value) -> u64 {
    // Adding zero turns -0 into 0, which it equals.
    let floats = |parts: &[f64]| parts.iter().fold(hash, |hash, part| mix(hash, (part + 0.0).to_bits()));
    match value {
        Value::None => mix(hash, 0),
        Value::Float(number) => floats(&[*number]),
        Value::Vec2(v) => floats(&[v.x.into(), v.y.into()]),
        Value::Vec3(v) => floats(&[v.x.into(), v.y.into(), v.z.into()]),
        Value::Bool(flag) => mix(hash, u64::from(*flag)),
        Value::Int(number) => mix(hash, number.cast_unsigned()),
        Value::Text(text) => hash_of((hash, text)),
        Value::Task(task) => mix(hash, task_serial(*task)),
        Value::Handle(id) => mix(hash, *id),
        Value::Variant(index) => mix(hash, u64::from(*index)),
        Value::List(parts) => parts.iter().fold(hash, mix_value),
    }
}
