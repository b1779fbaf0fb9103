//! Why code stops, and the way of a fault up to the host. A fault collects its trace as it passes up through callers.

pub use crate::fault::Site;
use crate::{Error, TicketId};
use alloc::{
    boxed::Box,
    string::{String, ToString},
    vec,
    vec::Vec,
};
use core::mem::ManuallyDrop;
use waitscript_core::Problem;

/// Why code stopped short of a result.
pub enum Stop {
    Waiting,
    /// It waits for the next frame, and has not marked the turn to say so.
    Yielding,
    /// Likewise for a deadline.
    Sleeping(i64),
    /// Every fault reaches `report`. With nothing to drop, generated code needs no clean-up paths for a `Stop`.
    Fault(ManuallyDrop<Box<Raised>>),
    /// The machine went to another state, or by a `jump` to another function, which must run next.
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

pub(crate) fn raise(message: String, site: Site) -> ManuallyDrop<Box<Raised>> {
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
    // A host function may pass on the fault of a call, whose trace this one then continues.
    raise(error.message().trim_start_matches(crate::fault::HEADING).into(), Site { function, line, column })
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
