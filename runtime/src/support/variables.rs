//! What running code reads besides its own locals: `this`, constants and `state`.

use super::{Data, OwnerKey, Program, StateRows, Value};
use crate::{Context, scheduler::Scheduler, state::States};
use alloc::{boxed::Box, vec};
use core::any::Any;

/// A script's `this` is always its owner, so machines do not hold it.
#[inline]
pub fn owner_id<P: Program>(cx: &Context<P>) -> u64 {
    cx.0.scheduler.turn.entry.owner_id
}

/// The struct that holds one file's `state`.
pub trait FileState: Data + Clone + Any + Send + Sync {
    const FILE: u32;
    /// Whether the file's scope has a `this`.
    const PER_OWNER: bool;
}

pub fn make_state<S: Data + Clone + Any + Send + Sync>(fields: &Value) -> Box<dyn StateRows> {
    Box::new(vec![S::from_value(fields)])
}

#[inline]
pub(crate) fn state_owner(scheduler: &Scheduler, per_owner: bool) -> OwnerKey {
    if per_owner {
        // With `Roster::owner`, which reads the id from memory again, using `state` takes a third longer.
        OwnerKey { kind: scheduler.roster[scheduler.turn.entry.slot].owner_kind, id: scheduler.turn.entry.owner_id }
    } else {
        OwnerKey::NOBODY
    }
}

#[inline(never)]
pub fn state<'a, S: FileState>(states: &'a States, scheduler: &Scheduler) -> &'a S {
    states.get(state_owner(scheduler, S::PER_OWNER), S::FILE)
}

#[inline(never)]
pub fn state_mut<'a, S: FileState>(states: &'a mut States, scheduler: &Scheduler) -> &'a mut S {
    states.get_mut(state_owner(scheduler, S::PER_OWNER), S::FILE)
}

/// The host's typed view of an owner's `state`.
pub fn read_state<P: Program, S: FileState>(cx: &Context<P>, owner: OwnerKey) -> S {
    #[cfg(feature = "hot-reload")]
    if cx.0.live.is_some() {
        return S::from_value(&cx.0.built_state(owner, S::FILE));
    }
    S::from_value(&cx.0.states.fields(owner, S::FILE))
}

pub fn write_state<P: Program, S: FileState>(cx: &mut Context<P>, owner: OwnerKey, state: &S) {
    #[cfg(feature = "hot-reload")]
    if cx.0.live.is_some() {
        return cx.0.set_built_state(owner, S::FILE, &state.to_value());
    }
    cx.0.states.set(owner, S::FILE, &state.to_value());
}

/// What a variable holds until the script first sets it.
#[inline]
pub fn blank<T: Data>() -> T {
    T::blank()
}

/// Moves a value out of a variable that is not read again.
#[inline]
pub fn take<T: Data>(variable: &mut T) -> T {
    core::mem::replace(variable, T::blank())
}

/// The value of an optional that the script has found not to be `none`.
#[inline]
pub fn present<T: Data>(optional: Option<T>) -> T {
    optional.unwrap_or_else(T::blank)
}
