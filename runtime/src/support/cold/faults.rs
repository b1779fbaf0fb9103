//! Cold code does not return at each fault. The first is noted, blanks stand in for results, and effects are skipped.

use crate::{
    Context,
    scheduler::Scheduler,
    support::{self as rt, Callee, Data, Failure, Program, Step, Stop},
};

/// A line in the high half, and a column in the low one.
pub type Position = u64;

pub fn line_and_column(position: Position) -> (u32, u32) {
    ((position >> 32) as u32, position as u32)
}

#[inline]
pub fn has_faulted(scheduler: &Scheduler) -> bool {
    scheduler.turn.fault.is_some()
}

#[cold]
#[inline(never)]
pub fn fail(failure: impl Failure, position: Position, scheduler: &mut Scheduler) {
    let (line, column) = line_and_column(position);
    scheduler.turn.note_fault(failure.at(scheduler.turn.cold_function, line, column));
}

pub fn or_blank<T: Data>(outcome: Result<T, impl Failure>, position: Position, scheduler: &mut Scheduler) -> T {
    outcome.unwrap_or_else(|failure| {
        fail(failure, position, scheduler);
        T::blank()
    })
}

#[inline(never)]
pub fn text_or_blank(parts: &[&dyn rt::Show], position: Position, scheduler: &mut Scheduler) -> crate::Text {
    or_blank(rt::text(parts, scheduler), position, scheduler)
}

/// Counts a loop round, and says whether the loop must stop for a fault.
pub fn round_fails<P: Program>(position: Position, cx: &mut Context<P>) -> bool {
    if !has_faulted(&cx.0.scheduler) {
        or_blank(rt::count(cx), position, &mut cx.0.scheduler);
    }
    has_faulted(&cx.0.scheduler)
}

/// Counts a call of a function that never waits, and makes it.
pub fn call_from_cold<P: Program, T: Data>(
    callee: u32,
    position: Position,
    cx: &mut Context<P>,
    call: impl FnOnce(&mut Context<P>) -> Step<T>,
) -> T {
    let Some(entered) = enter_from_cold(callee, position, cx) else { return T::blank() };
    let outcome = call(cx);
    entered.leave(cx);
    or_blank(outcome, position, &mut cx.0.scheduler)
}

/// The same for one that is cold itself.
#[inline(never)]
pub fn call_cold<P: Program, T: Data + 'static>(
    callee: Callee<P>,
    position: Position,
    cx: &mut Context<P>,
    host: &mut P::Host<'_>,
) -> T {
    let mut callee = rt::in_version(callee, cx);
    call_from_cold(callee.0.function(), position, cx, |cx| callee.resume(cx, host))
}

/// Calls a handler with a result, from this function, line and column.
#[inline(never)]
pub fn call_attached<P: Program, T: Data + 'static>(
    mut callee: Callee<P>,
    (caller, line, column): (u32, u32, u32),
    cx: &mut Context<P>,
    host: &mut P::Host<'_>,
) -> Step<T> {
    let function = callee.0.function();
    let attached = rt::enter_attached(function, cx).map_err(rt::unplaced)?;
    let outcome = count_call(function, cx).map_err(rt::unplaced).and_then(|()| {
        let entered = Entered::new(caller, (line, column), function, cx);
        let outcome = callee.resume(cx, host);
        entered.leave(cx);
        outcome
    });
    attached.leave(&mut cx.0.scheduler);
    outcome
}

#[inline(never)]
fn enter_from_cold<P: Program>(callee: u32, position: Position, cx: &mut Context<P>) -> Option<Entered> {
    if !has_faulted(&cx.0.scheduler) {
        or_blank(count_call(callee, cx), position, &mut cx.0.scheduler);
    }
    let caller = cx.0.scheduler.turn.cold_function;
    (!has_faulted(&cx.0.scheduler)).then(|| Entered::new(caller, line_and_column(position), callee, cx))
}

pub(crate) fn count_call<P: Program>(callee: u32, cx: &mut Context<P>) -> Result<(), rt::Problem> {
    if cx.0.catalog.function(callee).recursive { rt::count_recursive(cx) } else { rt::count(cx) }
}

/// A call that is noted while it runs, for a fault's trace and the limit on recursion.
pub(crate) struct Entered {
    outer: usize,
    depth: u32,
}

impl Entered {
    pub fn new<P: Program>(caller: u32, (line, column): (u32, u32), callee: u32, cx: &mut Context<P>) -> Self {
        let (callee, turn) = (cx.0.catalog.function(callee), &cx.0.scheduler.turn);
        let entered = Self { outer: turn.active_calls, depth: turn.recursion };
        let kind = (callee.recursive, callee.waits.is_empty());
        if callee.plan.catches {
            rt::enter(cx, caller, line, column);
        }
        match kind {
            (false, _) => {}
            (true, true) => _ = rt::enter_recursion(cx),
            (true, false) => _ = rt::reenter_recursion(cx),
        }
        entered
    }

    pub fn leave<P: Program>(self, cx: &mut Context<P>) {
        (cx.0.scheduler.turn.active_calls, cx.0.scheduler.turn.recursion) = (self.outer, self.depth);
    }
}

/// Opens a ticket for the host, unless there has been a fault. If its function fails, the ticket is abandoned.
pub fn ask<P: Program, T>(
    turn: &mut super::Turn<P>,
    wait: u32,
    cx: &mut Context<P>,
    call: impl FnOnce(&mut Context<P>, crate::Ticket<T>) -> crate::Result<()>,
) {
    if !has_faulted(&cx.0.scheduler) {
        let (id, ticket) = rt::open_ticket(cx);
        rt::note_caller!(cx.0.scheduler, turn.function, {
            let (line, column, _) = cx.0.catalog.function(turn.function).waits[wait as usize];
            (line, column)
        });
        let outcome = call(cx, ticket);
        turn.asked(wait, id, outcome, cx);
    }
}

pub(super) fn noted_fault(scheduler: &mut Scheduler) -> Result<(), Stop> {
    scheduler.turn.fault.take().map_or(Ok(()), |fault| Err(fault.into()))
}
