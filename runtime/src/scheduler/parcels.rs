//! What ends a wait, and the events that are on their way. A steady stream of them allocates nothing.

use super::budget::price;
use crate::tables::{Catalog, TypeInfo};
use alloc::{collections::VecDeque, vec::Vec};
use core::mem;
use waitscript_core::{Data, List, Value, Words};

/// The memory of more events than this goes back to the allocator.
const MOST_SPARES: usize = 4096;

#[derive(Clone, Default)]
pub enum Parcel {
    #[default]
    Empty,
    /// An event whose fields fit. Its type alone decides that, so every back end packs it alike.
    Words(Words),
    Value(Value),
}

impl Parcel {
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    /// Fills one that is empty, with no code to drop what it held.
    #[inline(always)]
    pub fn fill(&mut self, parcel: Self) {
        mem::forget(mem::replace(self, parcel));
    }

    /// `T` must be its own Rust type, and not `Value`.
    #[inline(always)]
    pub fn read<T: Data>(&self) -> T {
        match self {
            Self::Words(words) => T::from_words(words),
            Self::Value(value) => T::from_value(value),
            Self::Empty => T::blank(),
        }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub fn of_event(fields: Value, event: &TypeInfo) -> Self {
        if !waitscript_core::fit_in_words(event.fields.iter().map(|field| &field.ty)) {
            return Self::Value(fields);
        }
        Self::Words(core::array::from_fn(|field| fields.parts().get(field).map_or(0, Value::word)))
    }

    /// `event` is its type, if it is an event. One that is empty gives `none`.
    pub fn into_value(self, event: u32, catalog: &Catalog) -> Value {
        match self {
            Self::Empty => Value::None,
            Self::Value(value) => value,
            Self::Words(words) => {
                let fields = catalog.named(event).fields.iter().zip(words);
                Value::List(
                    fields.map(|(field, word)| field.ty.scalar().map_or(Value::None, |it| it.value(word))).collect(),
                )
            }
        }
    }
}

#[derive(Default)]
pub struct Parcels {
    /// In the order that they will be delivered.
    pub queue: VecDeque<Parcel>,
    /// Empty, and shared with nothing.
    spares: Vec<List<Value>>,
}

impl Clone for Parcels {
    fn clone(&self) -> Self {
        Self { queue: self.queue.clone(), spares: Vec::new() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.queue.clone_from(&source.queue);
    }
}

impl Parcels {
    #[inline(always)]
    pub fn pack(&mut self, event: &impl Data) -> Parcel {
        event.to_words().map(Parcel::Words).unwrap_or_else(|| {
            let mut fields = self.spares.pop().unwrap_or_default();
            event.push_parts(fields.make_mut());
            Parcel::Value(Value::List(fields))
        })
    }

    /// Empties an event that has been read.
    #[inline(always)]
    pub fn recycle(&mut self, event: &mut Parcel) {
        if let Parcel::Value(fields) = event {
            self.recycle_fields(fields);
        }
        event.fill(Parcel::Empty);
    }

    #[inline(always)]
    pub fn discard_first(&mut self) {
        match self.queue.pop_front() {
            Some(Parcel::Value(mut fields)) => self.recycle_fields(&mut fields),
            other => mem::forget(other),
        }
    }

    #[inline(never)]
    pub fn recycle_fields(&mut self, event: &mut Value) {
        if let Value::List(mut list) = mem::take(event)
            && self.spares.len() < MOST_SPARES
            && let Some(fields) = list.unshared()
        {
            fields.clear();
            self.spares.push(list);
        }
    }
}

#[inline]
pub(crate) fn event_bytes<E: Data>(event: &E) -> u64 {
    price::QUEUED_BYTES + if event.to_words().is_some() { 0 } else { (E::VALUES + 3) * size_of::<Value>() as u64 }
}
