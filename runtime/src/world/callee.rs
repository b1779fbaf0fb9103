//! A call whose machine is on the heap, with its type erased: a cold one, or a hot one that is large or far down a chain.

use super::{Context, Program};
use crate::{
    node::{AnyData, Inspect},
    scheduler::parcels::Parcel,
    stop::Step,
};
use alloc::boxed::Box;
use core::any::Any;
use waitscript_core::{Data, Value, Words};

/// What a wait or a callee gave.
#[derive(Default)]
pub enum Given {
    #[default]
    Nothing,
    Dynamic(Value),
    /// An event that travels so.
    Words(Words),
    /// What would have to be copied to be made a `Value`.
    Whole(Box<dyn AnyData>),
}

impl Given {
    pub fn new<T: Data + 'static>(value: T) -> Self {
        if T::IS_FLAT && T::VALUES == 1 { Self::Dynamic(value.to_value()) } else { Self::Whole(Box::new(value)) }
    }

    pub(crate) fn take_from(parcel: &mut Parcel) -> Self {
        match core::mem::take(parcel) {
            Parcel::Empty => Self::Nothing,
            Parcel::Words(words) => Self::Words(words),
            Parcel::Value(value) => Self::Dynamic(value),
        }
    }

    pub fn take<T: Data + 'static>(&mut self) -> T {
        match self {
            Self::Nothing => T::blank(),
            Self::Dynamic(value) => T::from_value(value),
            Self::Words(words) => T::from_words(words),
            Self::Whole(value) => (&mut **value as &mut dyn Any)
                .downcast_mut()
                .map_or_else(T::blank, |value| core::mem::replace(value, T::blank())),
        }
    }
}

pub(crate) trait AnyCall<P: Program>: Inspect + Send + Sync {
    fn resume(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) -> Step<Given>;
    fn unwind(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>);
    /// After `resume` has given `Stop::Elsewhere`: the call that takes its place.
    fn take_successor(&mut self) -> Option<Callee<P>> {
        None
    }
    fn duplicate(&self) -> Callee<P>;
    fn function(&self) -> u32;
    fn bytes(&self) -> u64;
}

pub struct Callee<P: Program>(pub(crate) Box<dyn AnyCall<P>>);

/// Loads a call of one function that is on the heap.
#[cfg(feature = "save")]
pub trait Rebuilder<P: Program>: Sync {
    fn rebuild(&self, frame: crate::node::Frame) -> Callee<P>;
}
