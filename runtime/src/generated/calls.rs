//! Counting calls against the limits, and noting them for a fault's trace.
//!
//! The host must hear of a fault before any defer runs, and so before the fault has passed up through its callers. So a
//! call to a function that may run defers on the way is noted beforehand, with [`enter`].

use super::{At, Problem, Program, Site, Step};
use crate::Context;

/// Counts a loop round or a call against the limit of a turn.
#[inline]
pub fn count<P: Program>(cx: &mut Context<P>) -> Result<(), Problem> {
    let scheduler = &mut cx.0.scheduler;
    // With the store before the test, LLVM keeps the count in a register throughout a loop.
    let is_spent;
    (scheduler.turn.rounds_left, is_spent) = scheduler.turn.rounds_left.overflowing_sub(1);
    if is_spent {
        scheduler.turn.rounds_left = 0;
        return Err(Problem::TooManyRounds(scheduler.limits.rounds_per_turn));
    }
    Ok(())
}

/// Counts a call of a function that can reach itself, also against the limit on recursion.
#[inline]
pub fn count_recursive<P: Program>(cx: &mut Context<P>) -> Result<(), Problem> {
    count(cx)?;
    let scheduler = &cx.0.scheduler;
    let (depth, limit) = (scheduler.turn.recursion, scheduler.limits.recursion_depth);
    let root_recurses = || cx.0.catalog.function(scheduler.roster[scheduler.turn.seat.slot].function).recursive;
    if depth >= limit || depth + 1 == limit && root_recurses() { Err(Problem::TooDeep(limit)) } else { Ok(()) }
}

/// Notes a call until the matching [`leave`].
#[inline(always)]
pub fn enter<P: Program>(cx: &mut Context<P>, function: u32, line: u32, column: u32) {
    cx.0.scheduler.turn.calls.push((Site { function, line, column }, false));
}

/// As [`enter`], for a function that can reach itself.
#[inline]
pub fn enter_recursive<P: Program>(cx: &mut Context<P>, function: u32, line: u32, column: u32) {
    cx.0.scheduler.turn.calls.push((Site { function, line, column }, true));
    cx.0.scheduler.turn.recursion += 1;
}

/// Ends the call that was entered last.
#[inline]
pub fn leave<P: Program>(cx: &mut Context<P>) -> Site {
    let turn = &mut cx.0.scheduler.turn;
    let (site, recursive) = turn.calls.pop().expect("each `leave` follows an `enter`");
    turn.recursion -= u32::from(recursive);
    site
}

/// Ends the call that was entered last, and that had this outcome.
#[inline(always)]
pub fn leave_with<P: Program, T>(outcome: Step<T>, cx: &mut Context<P>) -> Step<T> {
    let site = leave(cx);
    outcome.at(site.function, site.line, site.column)
}
