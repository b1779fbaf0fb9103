//! What machines are, and how they are resumed.

use super::{AnyData, At, Data, Program, Root, Step, Stop, convert_any};
use crate::{Context, Host, scheduler::roster::flag};
pub use core::hint::cold_path as seldom;

/// The machine of a hot function.
pub trait Resume<P: Program, H: Host + ?Sized>: Sized {
    type Output: Data + 'static;

    fn is_new(&self) -> bool;

    /// Runs the code of one state, and gives [`Stop::Elsewhere`] if that leads on to another. Unless it is `LOOPING`,
    /// the machine must be at a wait.
    fn step<const LOOPING: bool>(&mut self, cx: &mut Context<P>, host: &mut H) -> Step<Self::Output>;

    /// One step or, if it is `LOOPING`, all that this turn takes.
    #[inline(always)]
    fn advance<const LOOPING: bool>(&mut self, cx: &mut Context<P>, host: &mut H) -> Step<Self::Output> {
        if !LOOPING {
            return self.step::<LOOPING>(cx, host);
        }
        loop {
            match self.step::<LOOPING>(cx, host) {
                Err(Stop::Elsewhere) => {}
                outcome => return outcome,
            }
        }
    }

    /// Goes on until the function returns, waits or faults.
    #[inline(always)]
    fn resume(&mut self, cx: &mut Context<P>, host: &mut H) -> Step<Self::Output> {
        let outcome = if self.is_new() { Err(Stop::Elsewhere) } else { self.step::<false>(cx, host) };
        self.complete(outcome, cx, host)
    }

    /// Most turns stay in one state, and with no loop around them LLVM knows much more of the turn. So the loop is
    /// only entered here.
    #[inline(always)]
    fn complete(&mut self, first_step: Step<Self::Output>, cx: &mut Context<P>, host: &mut H) -> Step<Self::Output> {
        let Err(Stop::Elsewhere) = first_step else { return first_step };
        // An outcome that was returned whole would keep the usual one in memory too.
        let mut result = Data::blank();
        self.go_on(cx, host, &mut result).map(|()| result)
    }

    #[cold]
    #[inline(never)]
    fn go_on(&mut self, cx: &mut Context<P>, host: &mut H, result: &mut Self::Output) -> Step<()> {
        self.advance::<true>(cx, host).map(|given| *result = given)
    }

    /// On cancellation, or after a fault was reported: gives up the wait, then runs the defers that were reached.
    /// It does nothing to a machine that has returned.
    #[allow(unused_variables)]
    fn unwind(&mut self, cx: &mut Context<P>, host: &mut H) {}

    #[inline(never)]
    fn run_once(&mut self, cx: &mut Context<P>, host: &mut H) -> Step<()> {
        keep_result(self.resume(cx, host), cx)
    }
}

/// Fills a vacant slot, with no code to drop what it held.
#[inline(always)]
pub fn occupy<M: Root>(vacant: &mut M, machine: M) {
    core::mem::forget(core::mem::replace(vacant, machine));
}

/// Keeps a script's result, if another script or the host wants it.
#[inline]
pub fn keep_result<P: Program, T: Data + 'static>(outcome: Step<T>, cx: &mut Context<P>) -> Step<()> {
    outcome.and_then(|result| if size_of::<T>() == 0 { Ok(()) } else { keep(&result, cx) })
}

#[inline(never)]
pub(super) fn keep<P: Program>(result: &dyn AnyData, cx: &mut Context<P>) -> Step<()> {
    let scheduler = &mut cx.0.scheduler;
    let record = scheduler.roster[scheduler.turn.entry.slot];
    if record.has(flag::WATCHED) || scheduler.in_call() || scheduler.turn.is_in_foreign {
        let (line, column) = cx.0.catalog.function(record.function).place;
        scheduler.turn.result = Some(convert_any(result, scheduler).at(record.function, line, column)?);
    }
    Ok(())
}
