//! What a compiled program and its machines are, and the loop that resumes them.

use super::{Batch, Catalog, Data, Inspect, Node, Step, Stop};
use crate::{
    Context, Host,
    scheduler::{
        roster::{Slot, flag},
        turn::mark,
    },
};
use alloc::boxed::Box;
use core::{any::Any, marker::PhantomData};

/// One compiled folder of scripts.
pub trait Program: Sized + 'static {
    type Machine: Root;
    type Globals: Data + Clone + Send + Sync;
    type Constants: Send + Sync;
    type Scope: Copy;

    #[cfg(feature = "hot-reload")]
    const BRIDGE: crate::live::hidden::Bridge<Self>;

    fn catalog() -> &'static Catalog;
    fn constants() -> Self::Constants;
    fn scope_index(scope: Self::Scope) -> u8;
}

/// The machine of any script of a program.
pub trait Root: Inspect + Clone + Send + Sync {
    /// What a slot holds when it has no script, or one that is dropped without its defers.
    const VACANT: Self;

    /// By function.
    #[cfg(feature = "save")]
    fn layouts() -> &'static [super::Layout];
}

/// A program that can run on the host `H`, because `H` implements the traits of all its scopes.
#[diagnostic::on_unimplemented(message = "`{H}` does not implement the trait of every scope of these scripts")]
pub trait Run<H>: Program {
    /// Runs the turn that has begun, and may go on through the batch.
    fn run(batch: &mut Batch, machines: &mut [Self::Machine], cx: &mut Context<Self>, host: &mut H) -> Pause;
    fn unwind(machine: &mut Self::Machine, cx: &mut Context<Self>, host: &mut H);
}

/// The machine of one function.
pub trait Resume<P: Program, H: Host> {
    type Output: Data;

    /// Goes on until the function returns, waits or faults.
    fn resume(&mut self, cx: &mut Context<P>, host: &mut H) -> Step<Self::Output>;

    /// On cancellation, or after a fault was reported: gives up the wait, then runs the defers that were reached.
    /// It does nothing to a machine that has returned.
    #[allow(unused_variables)]
    #[inline]
    fn unwind(&mut self, cx: &mut Context<P>, host: &mut H) {}

    /// Resumes the batch's scripts for as long as their machines are of this kind. Each kind gets its own copy of this
    /// loop, with `resume` inlined, so its speed does not depend on how many other kinds the game has.
    #[inline(never)]
    fn run_alike(
        batch: &mut Batch,
        machines: &mut [P::Machine],
        cx: &mut Context<P>,
        host: &mut H,
        as_this_kind: impl Fn(&mut P::Machine) -> Option<&mut Self>,
    ) -> Pause {
        // The turn is begun again here, so that LLVM knows its slot and marks in `resume`, and keeps `left` at hand.
        let (mut slot, mut marks, mut left) = (cx.0.scheduler.turn.slot, cx.0.scheduler.turn.marks, batch.left);
        loop {
            cx.0.scheduler.begin_turn(slot, marks);
            let Some(machine) = as_this_kind(&mut machines[slot as usize]) else { break };
            let outcome = machine.resume(cx, host);
            let scheduler = &mut cx.0.scheduler;
            if scheduler.turn.marks & mark::FOLLOW_UP != 0 {
                return after(cx, outcome);
            }
            if let Err(Stop::Yielding) = outcome {
                left &= left - 1;
                batch.left = left;
            } else {
                match outcome {
                    Err(Stop::Sleeping(timer)) => batch.end_sleeping_turn(scheduler, timer.0),
                    Err(Stop::Waiting) => batch.end_waiting_turn(scheduler),
                    outcome => return after(cx, outcome),
                }
                left = batch.left;
            }
            if left != 0 {
                (slot, marks) = (batch.lowest_of(left), mark::FRESH);
            } else {
                core::hint::cold_path();
                match next_first_turn(batch, cx, host) {
                    Ok(first) => (slot, marks, left) = (first, 0, batch.left),
                    Err(pause) => return pause,
                }
            }
        }
        Pause::OtherKind
    }

    /// Runs a function that never waits.
    #[inline(never)]
    fn run_once(&mut self, cx: &mut Context<P>, host: &mut H) -> Pause {
        let outcome = self.resume(cx, host);
        after(cx, outcome)
    }
}

/// Moves a machine to a state that runs next, in the same turn.
#[inline(always)]
pub fn go<State>(at: &mut State, next: State) {
    *at = next;
    // `resume` seldom goes round its loop. Without this, LLVM loads every variable before the loop in every turn.
    core::hint::black_box(());
    core::hint::cold_path();
}

/// Why [`Run::run`] came back.
pub enum Pause {
    /// A turn ended in a way that needs the scheduler.
    After(Step<()>),
    /// The turn of a script with another kind of machine has begun.
    OtherKind,
    Exhausted,
}

#[inline]
pub fn running_slot<P: Program>(cx: &Context<P>) -> usize {
    cx.0.scheduler.turn.slot as usize
}

/// Lets a run of scripts that the host started share one batch.
#[inline(never)]
fn next_first_turn<P: Program>(batch: &mut Batch, cx: &mut Context<P>, host: &impl Host) -> Result<Slot, Pause> {
    let slot = batch.begin_first_turn(&mut cx.0.scheduler).ok_or(Pause::Exhausted)?;
    if cx.is_born(slot, host) { Ok(slot) } else { Err(Pause::After(Ok(()))) }
}

/// Keeps the result, if a script or the host wants it.
#[inline]
fn after<P: Program, T: Data>(cx: &mut Context<P>, outcome: Step<T>) -> Pause {
    let scheduler = &mut cx.0.scheduler;
    Pause::After(outcome.map(|result| {
        if scheduler.roster[scheduler.turn.slot].has(flag::WATCHED) {
            scheduler.turn.result = Some(result.to_value());
        }
    }))
}

/// A callee on the heap: a recursive or large one, or one far down a chain of calls. Its type is erased so that rustc,
/// which looks through a `Box` to check `Send` and `Sync`, does not overflow on long chains.
pub struct Boxed<M>(Box<dyn AnyMachine>, PhantomData<fn() -> M>);

trait AnyMachine: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn AnyMachine>;
    fn as_node(&self) -> Node;
}

impl<M: Inspect + Clone + Any + Send + Sync> AnyMachine for M {
    fn duplicate(&self) -> Box<dyn AnyMachine> {
        Box::new(self.clone())
    }

    fn as_node(&self) -> Node {
        self.inspect()
    }
}

impl<M: Inspect + Clone + Any + Send + Sync> Boxed<M> {
    pub fn new(machine: M) -> Self {
        Self(Box::new(machine), PhantomData)
    }

    #[inline]
    pub fn get(&mut self) -> &mut M {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("`new` put an `M` here")
    }
}

impl<M> Clone for Boxed<M> {
    fn clone(&self) -> Self {
        Self(self.0.duplicate(), PhantomData)
    }
}

impl<M: Inspect + Clone + Any + Send + Sync> Inspect for Boxed<M> {
    fn inspect(&self) -> Node {
        self.0.as_node()
    }

    #[cfg(feature = "save")]
    fn rebuild(node: Node) -> Self {
        Self::new(M::rebuild(node))
    }
}
