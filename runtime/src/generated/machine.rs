//! What machines are, and how they are resumed.

use super::{Data, Inspect, Program, Seat, Step, Stop};
use crate::{
    Context, Host,
    scheduler::{lookahead::fetch, roster::flag, timer::Timer, turn::mark},
};
use core::borrow::BorrowMut;
pub use core::hint::cold_path as seldom;

/// The machine of any script of a program.
pub trait Root: Inspect + Clone + Send + Sync {
    /// What a slot holds when it has no script, or one that is dropped without its defers.
    const VACANT: Self;

    /// If it is on the heap, asks for it to be brought into the cache.
    fn fetch_box(&self);

    /// By function.
    #[cfg(feature = "save")]
    fn layouts() -> &'static [super::Layout];
}

/// The machine of a brisk function. Other machines have a `resume` and an `unwind` of their own.
pub trait Resume<P: Program, H: Host + ?Sized>: Sized {
    type Output: Data;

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

    /// Starts the new machine of a brief function, which always gets to a wait or a fault.
    #[inline(always)]
    fn begin(&mut self, cx: &mut Context<P>, host: &mut H) -> Stop {
        self.step::<true>(cx, host).err().expect("a brief function begins with a wait")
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

    /// Gives the next scripts in these seats of the agenda their turns, for as long as their machines are of this kind.
    /// Each kind gets its own copy of this loop, with `resume` inlined, so its speed does not depend on the size of the
    /// game. The turn must already hold their time.
    ///
    /// Gives the outcome of a turn that ended its script or caused a follow-up.
    #[inline(never)]
    fn run_alike<Held: BorrowMut<Self>>(
        seats: &mut [Seat],
        machines: &mut [P::Machine],
        cx: &mut Context<P>,
        host: &mut H,
        as_this_kind: impl Fn(&mut P::Machine) -> Option<&mut Held>,
    ) -> Option<Step<()>> {
        let mut at = cx.0.scheduler.agenda.at;
        let stopped_by = loop {
            let Some(first_step) = Self::run_steady(seats, &mut at, machines, cx, host, &as_this_kind) else {
                break None;
            };
            Self::look_ahead(&seats[at..], machines, cx, &as_this_kind);
            let seat = &mut seats[at];
            let machine = as_this_kind(&mut machines[seat.slot as usize]).expect("it has just had a step");
            let outcome = machine.borrow_mut().complete(first_step, cx, host);
            if !settle_or_end(&outcome, seat, machines, cx) {
                break Some(keep_result(outcome, cx));
            }
            at += 1;
        };
        cx.0.scheduler.agenda.at = at;
        stopped_by
    }

    /// Gives turns for as long as each goes from a wait straight to a wait, and then gives the first step of the turn
    /// that does not, unless the run has ended.
    ///
    /// Where no host function looks at the context, LLVM records who runs only as this loop is left. For that, nothing
    /// in this function may pass the context on, the loop must begin with those stores, and seats must go by index.
    #[inline(never)]
    fn run_steady<Held: BorrowMut<Self>>(
        seats: &mut [Seat],
        next: &mut usize,
        machines: &mut [P::Machine],
        cx: &mut Context<P>,
        host: &mut H,
        as_this_kind: &impl Fn(&mut P::Machine) -> Option<&mut Held>,
    ) -> Option<Step<Self::Output>> {
        let mut at = *next;
        let mut machine = as_this_kind(&mut machines[seats.get(at)?.slot as usize])?.borrow_mut();
        let first_step = loop {
            cx.0.scheduler.begin_turn_at_same_time(&seats[at], mark::FRESH);
            cx.0.scheduler.turn.lateness = 0;
            let outcome = machine.step::<false>(cx, host);
            let scheduler = &mut cx.0.scheduler;
            let has_follow_up = scheduler.turn.marks & mark::FOLLOW_UP != 0;
            // With an arm for each usual outcome, LLVM jumps from a wait straight to the next script.
            match outcome {
                Err(Stop::Yielding) if !has_follow_up => {}
                Err(Stop::Yielding) => break Some(Err(Stop::Yielding)),
                Err(Stop::Sleeping(deadline)) if !has_follow_up => {
                    scheduler.leave_until(&mut seats[at], deadline);
                    Self::look_ahead(&seats[at..], machines, cx, as_this_kind);
                }
                Err(Stop::Sleeping(deadline)) => break Some(Err(Stop::Sleeping(deadline))),
                Err(Stop::Waiting) if !has_follow_up => {
                    scheduler.settle_seated(&mut seats[at], &outcome);
                    Self::look_ahead(&seats[at..], machines, cx, as_this_kind);
                }
                _ => break Some(outcome),
            }
            at += 1;
            match seats.get(at).and_then(|seat| as_this_kind(&mut machines[seat.slot as usize])) {
                Some(held) => machine = held.borrow_mut(),
                None => break None,
            }
        };
        *next = at;
        first_step
    }

    #[inline(always)]
    fn look_ahead<Held: BorrowMut<Self>>(
        coming: &[Seat],
        machines: &mut [P::Machine],
        cx: &Context<P>,
        as_this_kind: &impl Fn(&mut P::Machine) -> Option<&mut Held>,
    ) {
        if let Some(soon) = cx.0.scheduler.fetch_among(coming, machines)
            && size_of::<Held>() < size_of::<Self>()
            && let Some(boxed) = as_this_kind(soon)
        {
            fetch::<Self>(boxed.borrow_mut());
        }
    }
}

/// Deals with the outcome of the turn in this seat, if that concerns no other script, and says whether it did.
#[inline(always)]
pub fn settle_or_end<P: Program, T>(
    outcome: &Step<T>,
    seat: &mut Seat,
    machines: &mut [P::Machine],
    cx: &mut Context<P>,
) -> bool {
    let scheduler = &mut cx.0.scheduler;
    scheduler.turn.marks & mark::FOLLOW_UP == 0 && scheduler.settle_seated(seat, outcome)
        || outcome.is_ok() && end_quietly(seat, machines, cx)
}

/// Ends the script that has returned in this seat, if that concerns no other, and says whether it did.
#[inline(never)]
fn end_quietly<P: Program>(seat: &mut Seat, machines: &mut [P::Machine], cx: &mut Context<P>) -> bool {
    let (scheduler, slot) = (&mut cx.0.scheduler, seat.slot);
    let is_quiet = scheduler.ends_quietly();
    if is_quiet {
        scheduler.forget(slot);
        scheduler.agenda.give_up_lent(seat, Timer::NONE);
        machines[slot as usize] = Root::VACANT;
    }
    is_quiet
}

/// Fills a vacant slot, with no code to drop what it held.
#[inline(always)]
pub fn occupy<M: Root>(vacant: &mut M, machine: M) {
    core::mem::forget(core::mem::replace(vacant, machine));
}

#[inline]
pub fn next_slot<P: Program>(seats: &[Seat], cx: &Context<P>) -> usize {
    seats[cx.0.scheduler.agenda.at].slot as usize
}

/// Keeps a script's result, if another script or the host wants it.
#[inline]
pub fn keep_result<P: Program, T: Data>(outcome: Step<T>, cx: &mut Context<P>) -> Step<()> {
    outcome.map(|result| {
        if size_of::<T>() != 0 {
            keep(result, cx);
        }
    })
}

#[inline(never)]
fn keep<P: Program>(result: impl Data, cx: &mut Context<P>) {
    let scheduler = &mut cx.0.scheduler;
    if scheduler.roster[scheduler.turn.seat.slot].has(flag::WATCHED) {
        scheduler.turn.result = Some(result.to_value());
    }
}
