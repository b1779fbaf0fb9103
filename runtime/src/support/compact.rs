//! The runtime as functions that are not hot see it: the same, but with what is inlined in the others called instead.

pub use super::*;
use crate::{Context, Host};

macro_rules! never_inlined {
    ($($name:ident ($($parameter:ident: $kind:ty),+) -> $result:ty;)+) => {$(
        #[inline(never)]
        pub fn $name<P: Program>($($parameter: $kind),+) -> $result {
            super::$name($($parameter),+)
        }
    )+};
}

never_inlined! {
    owner_id(cx: &Context<P>) -> u64;
    seconds_from_now(seconds: f64, cx: &mut Context<P>) -> Result<Seconds, Problem>;
    poll_seconds(cx: &mut Context<P>, timer: &mut Seconds) -> Step<()>;
    wait_frames(frames: i64, cx: &mut Context<P>) -> Frames;
    poll_frames(cx: &mut Context<P>, timer: &mut Frames) -> Step<()>;
    enter(cx: &mut Context<P>, function: u32, line: u32, column: u32) -> usize;
    faulted(branches: &mut Branches, outcome: Step<Exit>, cx: &mut Context<P>, host: &mut (impl Host + ?Sized)) -> bool;
}

#[inline(never)]
pub fn work(units: i64, meter: &mut crate::scheduler::Scheduler) -> Result<(), Problem> {
    super::work(units, meter)
}

#[cold]
#[inline(never)]
pub fn place(failure: impl Failure, function: u32, line: u32, column: u32) -> Stop {
    failure.at(function, line, column)
}
