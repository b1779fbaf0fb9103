//! Counting calls against the limits, and noting them for a fault's trace.
//!
//! The host must hear of a fault before any defer runs, and so before the fault has passed up through its callers. So a
//! call to a function that may run defers on the way is noted beforehand, with [`enter`].

use super::{Problem, Program, Site};
use crate::{Context, scheduler::HasScheduler};
use alloc::vec::Vec;

/// Counts a loop round or a call against the limits.
#[inline]
pub fn count(cx: &mut impl HasScheduler) -> Result<(), Problem> {
    let scheduler = cx.scheduler();
    // With the store before the test, LLVM keeps the count in a register throughout a loop.
    let is_spent;
    (scheduler.turn.rounds_left, is_spent) = scheduler.turn.rounds_left.overflowing_sub(1);
    if is_spent {
        scheduler.turn.rounds_left = 0;
        scheduler.turn.rounds_left = scheduler.draw_rounds()?;
    }
    Ok(())
}

/// Counts a call of a function that can reach itself, also against the limit on recursion.
#[inline]
pub fn count_recursive<P: Program>(cx: &mut Context<P>) -> Result<(), Problem> {
    count(cx)?;
    let scheduler = &cx.0.scheduler;
    let (depth, limit) = (scheduler.turn.recursion, scheduler.limits.recursion_depth);
    let root_recurses = || cx.0.catalog.function(scheduler.roster[scheduler.turn.entry.slot].function).recursive;
    if depth >= limit || depth + 1 == limit && root_recurses() { Err(Problem::TooDeep(limit)) } else { Ok(()) }
}

/// Counts a call that the compiler could not foresee, and so may close a circle. Gives what it adds to the depth.
pub(crate) fn count_unforeseen<P: Program>(function: u32, cx: &mut Context<P>) -> Result<u32, Problem> {
    count_recursive(cx).map(|()| cx.0.catalog.function(function).depth)
}

/// Notes a call until the matching [`leave`], and gives the number of calls around it.
#[inline(always)]
pub fn enter(cx: &mut impl HasScheduler, function: u32, line: u32, column: u32) -> usize {
    let turn = &mut cx.scheduler().turn;
    let outer = turn.active_calls;
    match turn.calls.get_mut(outer) {
        Some(site) => *site = Site { function, line, column },
        None => turn.calls = deepened(core::mem::take(&mut turn.calls), function, line, column),
    }
    turn.active_calls = outer + 1;
    outer
}

/// It takes the list by value, as lending out part of the context slows its callers' loops.
#[cold]
#[inline(never)]
fn deepened(mut calls: Vec<Site>, function: u32, line: u32, column: u32) -> Vec<Site> {
    calls.push(Site { function, line, column });
    calls
}

/// Ends the call that was entered last, and passes on its outcome.
#[inline(always)]
pub fn leave<T>(outer: usize, outcome: T, cx: &mut impl HasScheduler) -> T {
    cx.scheduler().turn.active_calls = outer;
    outcome
}

/// Counts the depth of a recursive call, until the matching [`leave_recursion`].
#[inline(always)]
pub fn enter_recursion(cx: &mut impl HasScheduler) -> u32 {
    let depth = &mut cx.scheduler().turn.recursion;
    core::mem::replace(depth, *depth + 1)
}

#[inline(always)]
pub fn leave_recursion<T>(depth: u32, outcome: T, cx: &mut impl HasScheduler) -> T {
    cx.scheduler().turn.recursion = depth;
    outcome
}
