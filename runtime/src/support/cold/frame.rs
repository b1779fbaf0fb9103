//! One call of a cold function: going from state to state, and beginning, polling and giving up waits.

use super::{
    Turn,
    faults::{Entered, count_call, noted_fault},
    turn::Next,
};
use crate::{
    Context,
    support::{
        self as rt, AnyData, At, Branches, Callee, Exit, Frames, FunctionInfo, Given, Program, Seconds, Step, Stop,
        WaitId, WaitKind,
    },
    world::AnyCall,
};
use alloc::{boxed::Box, vec::Vec};
use core::{mem, ops::Range};

pub trait ColdStates<P: Program> {
    /// Runs the code of one state.
    fn run(&mut self, turn: &mut Turn<P>, cx: &mut Context<P>, host: &mut P::Host<'_>);
}

/// The variables of a cold function, with its code.
pub trait ColdCode<P: Program>: ColdStates<P> + Send + Sync {
    fn show(&self, to: &mut dyn FnMut(&[&dyn AnyData]));
    fn duplicate(&self) -> Box<dyn ColdCode<P>>;
}

/// A call that has not begun.
#[inline(never)]
pub fn cold<P: Program>(function: u32, code: Box<dyn ColdCode<P>>) -> Callee<P> {
    Callee(Box::new(Frame { function, code, reached: Vec::new(), body: Strand::Unbegun }))
}

pub(super) struct Frame<P: Program> {
    pub function: u32,
    pub code: Box<dyn ColdCode<P>>,
    /// Which defers have been reached and have not run. It grows as they are.
    pub reached: Vec<bool>,
    pub body: Strand<P>,
}

/// Where a function's body, or one of its branches, is.
pub(super) enum Strand<P: Program> {
    Unbegun,
    Waiting(u32, Held<P>),
    /// Also while it runs, and after a fault: it has no wait to give up.
    Done,
}

pub(super) enum Held<P: Program> {
    Nothing,
    Seconds(Seconds),
    Frames(Frames),
    Open(WaitId),
    Callee(Callee<P>),
    Branches(Vec<Strand<P>>),
}

impl<P: Program> Clone for Strand<P> {
    fn clone(&self) -> Self {
        match self {
            Self::Unbegun => Self::Unbegun,
            Self::Done => Self::Done,
            Self::Waiting(wait, held) => Self::Waiting(
                *wait,
                match held {
                    Held::Nothing => Held::Nothing,
                    Held::Seconds(deadline) => Held::Seconds(*deadline),
                    Held::Frames(deadline) => Held::Frames(*deadline),
                    Held::Open(id) => Held::Open(*id),
                    Held::Callee(callee) => Held::Callee(callee.clone()),
                    Held::Branches(branches) => Held::Branches(branches.clone()),
                },
            ),
        }
    }
}

impl<P: Program> AnyCall<P> for Frame<P> {
    fn resume(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) -> Step<Given> {
        let mut call = Call { function: self.function, code: &mut *self.code, reached: &mut self.reached };
        let mut outcome = Outcome::none();
        match call.resume(0, &mut self.body, &mut outcome, cx, host) {
            Ok(()) => Ok(outcome.given),
            // No one unwinds a function that never waits, so it runs its own defers.
            Err(fault) if !call.reached.is_empty() && call.info().waits.is_empty() => {
                let reported = rt::report(cx, host, fault);
                call.unwind(0, &mut self.body, cx, host);
                Err(reported)
            }
            Err(stop) => Err(stop),
        }
    }

    fn unwind(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) {
        Call { function: self.function, code: &mut *self.code, reached: &mut self.reached }.unwind(
            0,
            &mut self.body,
            cx,
            host,
        );
    }

    fn take_successor(&mut self) -> Option<Callee<P>> {
        if let Strand::Waiting(_, Held::Callee(callee)) = mem::replace(&mut self.body, Strand::Done) {
            Some(callee)
        } else {
            None
        }
    }

    fn duplicate(&self) -> Callee<P> {
        let (code, reached, body) = (self.code.duplicate(), self.reached.clone(), self.body.clone());
        Callee(Box::new(Self { function: self.function, code, reached, body }))
    }

    fn function(&self) -> u32 {
        self.function
    }

    fn bytes(&self) -> u64 {
        waitscript_core::ALLOCATION + (size_of::<Self>() + size_of_val(&*self.code)) as u64
    }
}

/// What a wait, a body or a branch has ended with.
struct Outcome {
    given: Given,
    exit: Exit,
}

impl Outcome {
    fn none() -> Self {
        Self { given: Given::Nothing, exit: Exit::End }
    }
}

#[inline(never)]
fn branch_faulted<P: Program>(
    branches: &mut Branches,
    ended: Step<()>,
    exit: Exit,
    cx: &mut Context<P>,
    host: &mut P::Host<'_>,
) -> bool {
    rt::faulted(branches, ended.map(|()| exit), cx, host)
}

/// What the branches of one call share.
pub(super) struct Call<'a, P: Program> {
    pub function: u32,
    pub code: &'a mut dyn ColdStates<P>,
    pub reached: &'a mut Vec<bool>,
}

impl<P: Program> Call<'_, P> {
    fn info(&self) -> &'static FunctionInfo {
        P::catalog().function(self.function)
    }

    /// Goes on until the body or branch ends, which leaves how in `outcome`. Calls and branches recurse through here and
    /// `poll`, so those two keep little on the stack.
    fn resume(
        &mut self,
        region: u32,
        strand: &mut Strand<P>,
        outcome: &mut Outcome,
        cx: &mut Context<P>,
        host: &mut P::Host<'_>,
    ) -> Step<()> {
        loop {
            if let Strand::Waiting(wait, held) = strand {
                self.poll(*wait, held, outcome, cx, host)?;
            }
            if let Some(end) = self.advance(region, strand, outcome, cx, host) {
                return end;
            }
        }
    }

    /// Runs from a wait that is over, or from the start. Gives nothing if the next wait may be over at once.
    fn advance(
        &mut self,
        region: u32,
        strand: &mut Strand<P>,
        outcome: &mut Outcome,
        cx: &mut Context<P>,
        host: &mut P::Host<'_>,
    ) -> Option<Step<()>> {
        let state = match mem::replace(strand, Strand::Done) {
            Strand::Unbegun => self.info().waits.len() as u32 + region,
            Strand::Waiting(wait, _) => wait,
            Strand::Done => {
                outcome.exit = Exit::Earlier;
                return Some(Ok(()));
            }
        };
        match self.run(state, outcome, false, cx, host) {
            Ok(Next::Return(result)) => outcome.given = result,
            Ok(Next::Exit(exit)) => outcome.exit = exit,
            Ok(wait) => return self.begin(wait, strand, cx).err().map(Err),
            Err(fault) => return Some(Err(fault)),
        }
        Some(Ok(()))
    }

    /// Runs states for as long as one leads to another.
    fn run(
        &mut self,
        state: u32,
        outcome: &mut Outcome,
        cancelled: bool,
        cx: &mut Context<P>,
        host: &mut P::Host<'_>,
    ) -> Step<Next<P>> {
        let (function, next, reached) = (self.function, Next::Goto(state), mem::take(self.reached));
        let mut turn = Turn {
            state: 0,
            exit: outcome.exit,
            cancelled,
            given: mem::take(&mut outcome.given),
            next,
            function,
            reached,
        };
        rt::profiled!(cx, function(function));
        let outer = mem::replace(&mut cx.0.scheduler.turn.cold_function, function);
        while let (Next::Goto(state), false) = (&turn.next, super::has_faulted(&cx.0.scheduler)) {
            (turn.state, turn.next) = (*state as usize, Next::Stall);
            self.code.run(&mut turn, cx, host);
        }
        (cx.0.scheduler.turn.cold_function, *self.reached) = (outer, turn.reached);
        if let Given::Dynamic(event) = &mut turn.given
            && let Some((.., WaitKind::Event | WaitKind::NextEvent)) =
                cx.0.catalog.function(function).waits.get(state as usize)
        {
            cx.0.scheduler.parcels.recycle_fields(event);
        }
        noted_fault(&mut cx.0.scheduler).map(|()| turn.next)
    }

    /// A timed wait is never over at once, so it stops there; any other is polled next.
    fn begin(&mut self, next: Next<P>, strand: &mut Strand<P>, cx: &mut Context<P>) -> Step<()> {
        let (function, info) = (self.function, self.info());
        let site = |wait: u32| info.waits[wait as usize];
        let (wait, held, outcome) = match next {
            Next::Stall | Next::Goto(_) | Next::Return(_) | Next::Exit(_) => unreachable!("the state has begun a wait"),
            Next::Begin(wait) => match site(wait).2 {
                WaitKind::Yield => (wait, Held::Nothing, Err(Stop::Yielding)),
                WaitKind::Forever => (wait, Held::Nothing, Err(Stop::Waiting)),
                _ => (wait, Held::Branches(info.plan.branches(wait).iter().map(|_| Strand::Unbegun).collect()), Ok(())),
            },
            Next::Seconds(wait, seconds) => {
                let deadline = rt::seconds_from_now(seconds, cx).at(function, site(wait).0, site(wait).1)?;
                (wait, Held::Seconds(deadline), Err(Stop::Sleeping(deadline.0)))
            }
            Next::Frames(wait, frames) => (wait, Held::Frames(rt::wait_frames(frames, cx)), Err(Stop::Waiting)),
            Next::Task(wait, task) if site(wait).2 == WaitKind::Child => {
                (wait, Held::Open(rt::wait_for_child(task, cx)), Ok(()))
            }
            Next::Task(wait, task) => (wait, Held::Open(rt::wait_for_task(task, cx)), Ok(())),
            Next::Open(wait, id) => (wait, Held::Open(id), Ok(())),
            Next::Call(wait, callee) => {
                let callee = rt::in_version(callee, cx);
                let paid = count_call(callee.0.function(), cx).and_then(|()| callee.paid_for(&mut cx.0.scheduler));
                let outcome = if site(wait).2 == WaitKind::Jump { Err(Stop::Elsewhere) } else { Ok(()) };
                (wait, Held::Callee(paid.at(function, site(wait).0, site(wait).1)?), outcome)
            }
        };
        *strand = Strand::Waiting(wait, held);
        outcome
    }

    /// Stops unless the wait is over.
    fn poll(
        &mut self,
        wait: u32,
        held: &mut Held<P>,
        outcome: &mut Outcome,
        cx: &mut Context<P>,
        host: &mut P::Host<'_>,
    ) -> Step<()> {
        match held {
            Held::Callee(callee) => self.poll_callee(wait, callee, outcome, cx, host),
            Held::Branches(branches) => self.poll_branches(wait, branches, outcome, cx, host),
            Held::Nothing if self.kind(wait) == WaitKind::Yield => rt::poll_frame(cx),
            Held::Nothing => Err(Stop::Waiting),
            Held::Seconds(deadline) => rt::poll_seconds(cx, deadline),
            Held::Frames(deadline) => rt::poll_frames(cx, deadline),
            Held::Open(id) => self.poll_open(wait, id, outcome, cx),
        }
    }

    fn kind(&self, wait: u32) -> WaitKind {
        self.info().waits[wait as usize].2
    }

    fn poll_open(&self, wait: u32, id: &mut WaitId, outcome: &mut Outcome, cx: &mut Context<P>) -> Step<()> {
        let take = |answer: &mut _, _| Given::take_from(answer);
        outcome.given = match self.kind(wait) {
            WaitKind::NextEvent => rt::read_next_event(&mut cx.0.scheduler, *id, take)?,
            _ => rt::read_answer(&mut cx.0.scheduler, id, take)?,
        };
        Ok(())
    }

    fn poll_callee(
        &self,
        wait: u32,
        callee: &mut Callee<P>,
        outcome: &mut Outcome,
        cx: &mut Context<P>,
        host: &mut P::Host<'_>,
    ) -> Step<()> {
        let (line, column, _) = self.info().waits[wait as usize];
        let entered = Entered::new(self.function, (line, column), callee.0.function(), cx);
        let result = callee.go_on(cx, host);
        entered.leave(cx);
        result.map(|result| outcome.given = result).at(self.function, line, column)
    }

    fn poll_branches(
        &mut self,
        wait: u32,
        strands: &mut [Strand<P>],
        outcome: &mut Outcome,
        cx: &mut Context<P>,
        host: &mut P::Host<'_>,
    ) -> Step<()> {
        let regions = self.info().plan.branches(wait);
        let mut branches = if self.kind(wait) == WaitKind::Race { Branches::race(cx) } else { Branches::sync(cx) };
        for (index, strand) in strands.iter_mut().enumerate() {
            if branches.go_on(cx) {
                let ended = self.resume(regions[index], strand, outcome, cx, host);
                if branch_faulted(&mut branches, ended, outcome.exit, cx, host) {
                    self.unwind(regions[index], strand, cx, host);
                    return Err(Stop::Reported);
                }
            }
        }
        outcome.exit = branches.exit(cx)?;
        regions.iter().zip(strands).for_each(|(&region, strand)| self.unwind(region, strand, cx, host));
        Ok(())
    }

    /// Gives up the wait, callees first, then runs the defers reached here.
    fn unwind(&mut self, region: u32, strand: &mut Strand<P>, cx: &mut Context<P>, host: &mut P::Host<'_>) {
        let info = self.info();
        if let Strand::Waiting(wait, held) = strand {
            let (line, column, kind) = info.waits[*wait as usize];
            match held {
                Held::Branches(strands) => {
                    let branches = info.plan.branches(*wait).iter().zip(strands);
                    branches.for_each(|(&region, strand)| self.unwind(region, strand, cx, host));
                }
                Held::Callee(callee) => {
                    let entered = Entered::new(self.function, (line, column), callee.0.function(), cx);
                    callee.unwind(cx, host);
                    entered.leave(cx);
                }
                // The listener of an `Events` loop is closed by the loop's own defer.
                Held::Open(id) if kind != WaitKind::NextEvent => rt::abandon(cx, host, id),
                Held::Nothing | Held::Seconds(_) | Held::Frames(_) | Held::Open(_) => {}
            }
        }
        *strand = Strand::Done;
        let (first, end) = info.plan.regions[region as usize];
        self.run_defers(first..end, true, cx, host);
    }

    pub fn run_defers(&mut self, defers: Range<u32>, cancelled: bool, cx: &mut Context<P>, host: &mut P::Host<'_>) {
        let info = self.info();
        for defer in (defers.start..defers.end.min(self.reached.len() as u32)).rev() {
            if mem::take(&mut self.reached[defer as usize]) {
                rt::begin_defer(cx);
                let state = (info.waits.len() + info.plan.regions.len()) as u32 + defer;
                let outcome = self.run(state, &mut Outcome::none(), cancelled, cx, host).map(drop);
                if rt::check_defer(cx, host, outcome) {
                    self.run_defers(defer + 1..info.plan.nested_ends[defer as usize], true, cx, host);
                }
                rt::end_defer(cx);
            }
        }
    }
}
