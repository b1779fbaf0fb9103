//! Calls on handles.

use crate::{
    Context, Host, Program,
    scheduler::{OwnerKey, Scheduler},
};

/// What `this` was before a call on a handle.
pub struct Outer(Option<u8>, u64);

/// Makes this owner `this`, until [`stop_acting`].
#[inline]
pub fn act_for(owner: OwnerKey, scheduler: &mut Scheduler) -> Outer {
    let turn = &mut scheduler.turn;
    Outer(turn.acting_kind.replace(owner.kind), core::mem::replace(&mut turn.entry.owner_id, owner.id))
}

/// It passes the call's outcome on, so that it comes before any fault does.
#[inline]
pub fn stop_acting<P: Program, T>(outer: Outer, outcome: T, cx: &mut Context<P>, host: &(impl Host + ?Sized)) -> T {
    let (owner, world) = (cx.0.scheduler.this(), &mut cx.0);
    (world.scheduler.turn.acting_kind, world.scheduler.turn.entry.owner_id) = (outer.0, outer.1);
    // No one will retire an owner that is gone again, and the call may have given it `state`.
    let is_gone = || owner.public(&world.catalog).is_some_and(|owner| !host.owner_exists(owner));
    if world.states.are_declared() && is_gone() && world.scheduler.retired.last() != Some(&owner) {
        world.scheduler.retired.push(owner);
    }
    outcome
}

/// A handler's scope and name.
pub type HandlerKey<'a> = (u8, &'a str);

pub(crate) fn handler_in(catalog: &super::Catalog, file: u32, (scope, name): HandlerKey<'_>) -> Option<u32> {
    catalog.find_function(file, name).filter(|&function| catalog.function(function).handler == Some(scope))
}

/// The function with which the file that is attached to an owner defines a handler.
pub fn attached_function<P: Program>(cx: &Context<P>, owner: OwnerKey, handler: HandlerKey<'_>) -> Option<u32> {
    handler_in(&cx.0.catalog, cx.0.catalog.file_in_use(cx.0.scheduler.attached.get(&owner)?)?, handler)
}

/// The depth and the flag that the call of an attached handler has changed.
pub(crate) struct Attached(u32, bool);

/// Before the call of a handler with a result.
pub(crate) fn enter_attached<P: Program>(function: u32, cx: &mut Context<P>) -> Result<Attached, super::Problem> {
    let depth = super::count_unforeseen(function, cx)?;
    let turn = &mut cx.0.scheduler.turn;
    let outer = Attached(turn.recursion, core::mem::replace(&mut turn.is_in_attached, true));
    turn.recursion += depth;
    Ok(outer)
}

impl Attached {
    pub(crate) fn leave(self, scheduler: &mut Scheduler) {
        (scheduler.turn.recursion, scheduler.turn.is_in_attached) = (self.0, self.1);
    }
}
