//! A script on a kept release's code calls that release's version of each function that has changed.

use super::{Callee, Program};
use crate::Context;

/// What the script whose turn it is runs when it calls this function.
#[inline]
pub(crate) fn version<P: Program>(function: u32, cx: &Context<P>) -> u32 {
    #[cfg(feature = "save")]
    if !cx.0.catalog.releases.is_empty() && !cx.0.scheduler.in_call() && !cx.0.scheduler.turn.is_in_attached {
        return cx.0.catalog.version(function, release_of(cx.0.scheduler.turn.entry.slot, &cx.0));
    }
    let _ = cx;
    function
}

/// One that old code has spawned is on old code only if today's has no such function.
#[cfg(feature = "save")]
pub(crate) fn release_of<P: Program>(
    slot: crate::scheduler::roster::Slot,
    world: &crate::world::World<P>,
) -> Option<u32> {
    let (roster, catalog) = (&world.scheduler.roster, &world.catalog);
    let own = || catalog.file(catalog.functions.get(roster[slot].function as usize)?.file).release;
    world.patched.releases.get(&roster.script(slot).id).copied().or_else(own)
}

pub fn is_replaced<P: Program>(function: u32, cx: &Context<P>) -> bool {
    version(function, cx) != function
}

/// Takes a call that has not begun.
#[inline]
pub(crate) fn in_version<P: Program>(callee: Callee<P>, cx: &Context<P>) -> Callee<P> {
    #[cfg(feature = "save")]
    if !cx.0.catalog.releases.is_empty() && is_replaced(callee.0.function(), cx) {
        use super::Rebuild;
        let (from, to) = (callee.0.function(), version(callee.0.function(), cx));
        let [old, new] = [from, to].map(|function| &P::layouts()[function as usize]);
        let mut frame = super::unbegun(to, new, super::arguments_of(&callee, old)).into_frame();
        frame.twins = Some(Default::default());
        return Callee::rebuild(super::Node::Call(super::Box::new(frame)));
    }
    let _ = cx;
    callee
}
