//! Why code stops, and the way of a fault up to the host. A fault collects its trace as it passes up through callers.

use super::{Problem, Program};
use crate::{Context, Error, Fault, Host, Place, TicketId, scheduler::budget::price};
use alloc::{boxed::Box, string::String, string::ToString, vec, vec::Vec};
use core::mem::ManuallyDrop;

/// A place in a script function.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub function: u32,
    pub line: u32,
    pub column: u32,
}

/// Why code stopped short of a result.
pub enum Stop {
    Waiting,
    /// It waits for the next frame, and has not marked the turn to say so.
    Yielding,
    /// Likewise for a deadline.
    Sleeping(i64),
    /// Every fault reaches [`report`]. With nothing to drop, generated code needs no clean-up paths for a `Stop`.
    Fault(ManuallyDrop<Box<Raised>>),
    /// The machine went to another state, which must run next.
    Elsewhere,
    /// A fault that the host has been told of.
    Reported,
}

pub type Step<T> = Result<T, Stop>;

/// A fault that cold code has noted, and goes on past.
#[derive(Clone)]
pub enum Noted {
    Raised(Box<Raised>),
    Reported,
}

impl From<Noted> for Stop {
    fn from(noted: Noted) -> Self {
        match noted {
            Noted::Raised(raised) => Self::Fault(ManuallyDrop::new(raised)),
            Noted::Reported => Self::Reported,
        }
    }
}

impl crate::scheduler::turn::Turn {
    /// Only the first counts.
    pub(crate) fn note_fault(&mut self, stop: Stop) {
        let noted = if let Stop::Fault(raised) = stop {
            Noted::Raised(ManuallyDrop::into_inner(raised))
        } else {
            Noted::Reported
        };
        self.fault.get_or_insert(noted);
    }
}

#[derive(Clone)]
pub struct Raised {
    pub(crate) message: String,
    pub(crate) trace: Vec<Site>,
    /// The ticket of the `wait function` that failed.
    pub(crate) ticket: Option<TicketId>,
}

/// Why an operator, a host function or a callee gave no result.
pub trait Failure {
    /// Gives it its place: that of the operator, or of one more call that led to it.
    fn at(self, function: u32, line: u32, column: u32) -> Stop;
}

#[inline]
pub fn place(failure: impl Failure, function: u32, line: u32, column: u32) -> Stop {
    failure.at(function, line, column)
}

pub trait At<T> {
    fn at(self, function: u32, line: u32, column: u32) -> Step<T>;
}

impl<T, E: Failure> At<T> for Result<T, E> {
    #[inline]
    fn at(self, function: u32, line: u32, column: u32) -> Step<T> {
        self.map_err(|failure| failure.at(function, line, column))
    }
}

fn raise(message: String, site: Site) -> ManuallyDrop<Box<Raised>> {
    ManuallyDrop::new(Box::new(Raised { message, trace: vec![site], ticket: None }))
}

#[cold]
#[inline(never)]
fn raise_problem(problem: Problem, function: u32, line: u32, column: u32) -> ManuallyDrop<Box<Raised>> {
    raise(problem.to_string(), Site { function, line, column })
}

/// A fault whose caller gives it its place.
#[cold]
pub(crate) fn unplaced(problem: Problem) -> Stop {
    Stop::Fault(ManuallyDrop::new(Box::new(Raised { message: problem.to_string(), trace: Vec::new(), ticket: None })))
}

#[cold]
#[inline(never)]
fn raise_error(error: Error, function: u32, line: u32, column: u32) -> ManuallyDrop<Box<Raised>> {
    raise(error.message().into(), Site { function, line, column })
}

#[cold]
#[inline(never)]
fn add_caller(raised: &mut Raised, function: u32, line: u32, column: u32) {
    raised.trace.push(Site { function, line, column });
}

impl Failure for Problem {
    #[inline]
    fn at(self, function: u32, line: u32, column: u32) -> Stop {
        Stop::Fault(raise_problem(self, function, line, column))
    }
}

impl Failure for super::Mishap {
    #[cold]
    #[inline(never)]
    fn at(self, function: u32, line: u32, column: u32) -> Stop {
        Stop::Fault(raise(self.to_string(), Site { function, line, column }))
    }
}

impl Failure for Error {
    #[inline]
    fn at(self, function: u32, line: u32, column: u32) -> Stop {
        Stop::Fault(raise_error(self, function, line, column))
    }
}

impl Failure for Stop {
    #[inline]
    fn at(mut self, function: u32, line: u32, column: u32) -> Stop {
        if let Self::Fault(raised) = &mut self {
            add_caller(raised, function, line, column);
        }
        self
    }
}

/// Tells the host of a fault, unless it has been told. Outside a defer, the script is then no longer live.
#[cold]
#[inline(never)]
pub fn report<P: Program>(cx: &mut Context<P>, host: &mut (impl Host + ?Sized), stop: Stop) -> Stop {
    let Stop::Fault(raised) = stop else { return stop };
    let Raised { message, trace, ticket } = *ManuallyDrop::into_inner(raised);
    let scheduler = &mut cx.0.scheduler;
    let sites = trace.into_iter().chain(scheduler.turn.calls[..scheduler.turn.active_calls].iter().rev().copied());
    let fault = Fault::new(message, sites.map(|site| Place::of(cx.0.catalog, site)).collect());
    scheduler.owe_work(price::FAULT + price::PLACE * fault.trace().len() as u64 + fault.message().len() as u64);
    if scheduler.turn.running_defers == 0 {
        scheduler.refuel();
        if scheduler.in_call() {
            scheduler.turn.call_fault = Some(fault);
            return Stop::Reported;
        }
        scheduler.stop(scheduler.turn.entry.slot);
    }
    host.on_fault(&fault);
    if let Some(ticket) = ticket {
        host.on_ticket_abandoned(ticket);
    }
    Stop::Reported
}
