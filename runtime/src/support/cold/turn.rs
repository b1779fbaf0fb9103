//! What the code of one state is told, and what it answers.

use super::{ColdStates, fail, frame::Call, has_faulted};
use crate::{
    Context, TaskId,
    support::{self as rt, At, Callee, Data, Exit, Given, Program, Value, WaitId},
};
use alloc::vec::Vec;

/// Where a state's code has led. Each wait comes with its number.
pub enum Next<P: Program> {
    Stall,
    Goto(u32),
    Return(Given),
    Exit(Exit),
    /// One that takes no argument.
    Begin(u32),
    Seconds(u32, f64),
    Frames(u32, i64),
    Task(u32, TaskId),
    Open(u32, WaitId),
    Call(u32, Callee<P>),
}

/// States are numbered: the waits, then the starts of the body and of each branch, then the defers, and then the rest.
pub struct Turn<P: Program> {
    pub state: usize,
    /// How the `race` or `sync` that is over ended.
    pub exit: Exit,
    /// In a defer: why it runs.
    pub cancelled: bool,
    pub(super) given: Given,
    pub next: Next<P>,
    pub(super) function: u32,
    pub(super) reached: Vec<bool>,
}

impl<P: Program> Turn<P> {
    #[inline(never)]
    pub fn event(&mut self, wait: u32, event: u32, fields: u64, values: &[Value], cx: &mut Context<P>) {
        if !has_faulted(&cx.0.scheduler) {
            self.next = Next::Open(wait, rt::wait_for_event(event, fields, values, cx));
        }
    }

    pub(super) fn asked(&mut self, wait: u32, id: WaitId, outcome: crate::Result<()>, cx: &mut Context<P>) {
        let (line, column, _) = cx.0.catalog.function(self.function).waits[wait as usize];
        match rt::asked(cx, id, outcome.at(self.function, line, column)) {
            Ok(id) => self.next = Next::Open(wait, id),
            Err(stop) => cx.0.scheduler.turn.note_fault(stop),
        }
    }

    /// The result of the wait that is over.
    pub fn result<T: Data + 'static>(&mut self, cx: &mut Context<P>) -> T {
        if let (Given::Dynamic(value), false) = (&self.given, T::IS_FLAT)
            && let Err(problem) = rt::pay_to_convert(value, &mut cx.0.scheduler)
        {
            let (line, column, _) = cx.0.catalog.function(self.function).waits[self.state];
            fail(problem, u64::from(line) << 32 | u64::from(column), &mut cx.0.scheduler);
            return T::blank();
        }
        self.given.take()
    }

    /// Whether the script that was waited for got to return.
    pub fn returned(&self) -> bool {
        !matches!(self.given, Given::Nothing)
    }

    /// For a function that never waits and has a Rust function of its own.
    #[inline(never)]
    pub fn pass_on<T: Data + 'static>(&mut self, outcome: rt::Step<T>, cx: &mut Context<P>) {
        match outcome {
            Ok(result) => self.next = Next::Return(Given::new(result)),
            Err(stop) => cx.0.scheduler.turn.note_fault(stop),
        }
    }

    pub fn reach(&mut self, defer: usize, cx: &Context<P>) {
        if !has_faulted(&cx.0.scheduler) {
            self.reached.resize(self.reached.len().max(defer + 1), false);
            self.reached[defer] = true;
        }
    }

    pub fn run_defers(
        &mut self,
        first: u32,
        end: u32,
        code: &mut dyn ColdStates<P>,
        cx: &mut Context<P>,
        host: &mut P::Host<'_>,
    ) {
        if !has_faulted(&cx.0.scheduler) {
            Call { function: self.function, code, reached: &mut self.reached }.run_defers(first..end, false, cx, host);
        }
    }
}
