//! What running code reads besides its own locals: `this`, constants and `state`.

use super::{Data, OwnerKey, Program};
use crate::{
    Context,
    scheduler::Scheduler,
    state::{Index, States, Variables},
};
use alloc::vec::Vec;
use core::{any::Any, cell::Cell};

/// A script's `this` is its owner, or the handle of a call that never waits, so machines do not hold it.
#[inline]
pub fn owner_id<P: Program>(cx: &Context<P>) -> u64 {
    cx.0.scheduler.turn.entry.owner_id
}

#[inline]
pub(crate) fn state_owner(scheduler: &Scheduler, per_owner: bool) -> OwnerKey {
    if per_owner { scheduler.this() } else { OwnerKey::NOBODY }
}

/// `per_owner` is whether the file's scope has a `this`.
#[inline(never)]
pub fn state<'a, S: Any>(file: u32, per_owner: bool, states: &'a States, scheduler: &Scheduler) -> &'a S {
    states.get(state_owner(scheduler, per_owner), file)
}

#[inline(never)]
pub fn state_mut<'a, S: Any>(file: u32, per_owner: bool, states: &'a mut States, scheduler: &Scheduler) -> &'a mut S {
    states.get_mut(state_owner(scheduler, per_owner), file)
}

/// The row of the running script's owner in one file's `state`. Hot code looks for it once in each stretch that it runs,
/// since no row moves within a turn.
pub struct KnownRow(Cell<usize>);

impl KnownRow {
    #[inline(always)]
    pub fn unknown() -> Self {
        Self(Cell::new(usize::MAX))
    }

    #[inline(always)]
    pub fn get<'a, S: Any>(&self, file: u32, owner: OwnerKey, rows: &'a [S], index: &'a Index) -> &'a S {
        if let Some(row) = rows.get(self.0.get()) {
            return row;
        }
        core::hint::cold_path();
        self.0.set(index.row_of(owner, file) as usize);
        rows.get(self.0.get()).unwrap_or_else(|| index.first_row(file))
    }

    #[inline(always)]
    pub fn get_mut<'a, S: Variables>(
        &self,
        file: u32,
        owner: OwnerKey,
        rows: &'a mut Vec<S>,
        index: &mut Index,
    ) -> &'a mut S {
        if self.0.get() >= rows.len() {
            core::hint::cold_path();
            self.0.set(index.row_of(owner, file) as usize);
            if self.0.get() >= rows.len() {
                self.0.set(index.add(owner, file, rows) as usize);
            }
        }
        &mut rows[self.0.get()]
    }
}

/// The running script's owner, whose kind its scope tells.
#[inline(always)]
pub fn own_key(kind: u8, scheduler: &Scheduler) -> OwnerKey {
    OwnerKey { kind, id: scheduler.turn.entry.owner_id }
}

/// The host's typed view of an owner's `state`.
pub fn read_state<P: Program, S: Data>(cx: &Context<P>, owner: OwnerKey, file: u32) -> S {
    #[cfg(feature = "hot-reload")]
    if cx.0.code().is_some() {
        return S::from_value(&cx.0.built_state(owner, file));
    }
    S::from_value(&cx.0.states.fields(owner, file))
}

pub fn write_state<P: Program>(cx: &mut Context<P>, owner: OwnerKey, file: u32, state: &impl Data) {
    #[cfg(feature = "hot-reload")]
    if cx.0.code().is_some() {
        return cx.0.set_built_state(owner, file, &state.to_value());
    }
    cx.0.states.set(owner, file, &state.to_value());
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

/// Works out both sides of a choice, before it is known which is wanted.
#[inline(always)]
pub fn both(sides: impl FnOnce() -> super::Checked<[i64; 2]>) -> super::Checked<[i64; 2]> {
    sides()
}

/// Optionals do not nest, so an optional element of a list of optionals is flattened.
pub trait Unnested<T> {
    fn unnested(self) -> Option<T>;
}

impl<T> Unnested<T> for Option<T> {
    #[inline]
    fn unnested(self) -> Self {
        self
    }
}

impl<T> Unnested<T> for Option<Option<T>> {
    #[inline]
    fn unnested(self) -> Option<T> {
        self.flatten()
    }
}

/// The value of an optional that the script has found not to be `none`.
#[inline]
pub fn present<T: Data>(optional: Option<T>) -> T {
    optional.unwrap_or_else(T::blank)
}
