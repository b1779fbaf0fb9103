//! Running defers.

use super::{Program, Step, report};
use crate::{Context, Host, scheduler::HasScheduler};

#[inline]
pub fn begin_defer(cx: &mut impl HasScheduler) {
    cx.scheduler().turn.running_defers += 1;
}

/// Begins the last of these defers that was reached, and leaves in the range those before it.
#[inline(never)]
pub fn begin_last_defer<P: Program>(cx: &mut Context<P>, reached: &mut [bool], defers: &mut Defers) -> Option<usize> {
    defers.rfind(|&defer| core::mem::take(&mut reached[defer])).inspect(|_| begin_defer(cx))
}

/// A fault ends only the defer that it happened in. Says whether there was one.
#[inline(never)]
pub fn check_defer<P: Program>(cx: &mut Context<P>, host: &mut (impl Host + ?Sized), outcome: Step<()>) -> bool {
    outcome.map_err(|stop| report(cx, host, stop)).is_err()
}

#[inline]
pub fn end_defer(cx: &mut impl HasScheduler) {
    cx.scheduler().turn.running_defers -= 1;
}

/// Some of a function's defers, which are numbered in source order.
pub type Defers = core::ops::Range<usize>;
