//! The register machine.
//!
//! It calls the same functions as generated code, in the same order, so the scheduler cannot tell the two apart. None of
//! it is generic over the program or the host: it is compiled with this crate, and so is fast in a game that is not
//! optimised.

/// Passes on the usual ways to stop by making them anew. Copying an outcome that has just been written stalls the
/// processor, once for each caller.
macro_rules! unless_waiting {
    ($outcome:expr) => {
        match $outcome {
            Err(Stop::Yielding) => return Err(Stop::Yielding),
            Err(Stop::Waiting) => return Err(Stop::Waiting),
            Err(Stop::Sleeping(deadline)) => return Err(Stop::Sleeping(deadline)),
            outcome => outcome,
        }
    };
}

/// Has the profiler count an expression as a function's time.
macro_rules! timed {
    ($game:expr, $function:expr, $work:expr) => {{
        #[cfg(feature = "profile")]
        let timing = $game.time_function($function);
        let outcome = $work;
        #[cfg(feature = "profile")]
        $game.end_timing(timing);
        outcome
    }};
}

pub mod bridge;
mod calls;
mod computations;
mod debugged;
mod effects;
mod foreign;
mod game;
pub mod handlers;
mod paths;
mod plain;
pub mod progress;
mod rehearsal;
mod turns;
mod waits;

#[cfg(feature = "hot-reload")]
pub use paths::parts_mut;

use crate::{
    interpreted::{Code, registers::Registers},
    support::{self as rt, Step, Stop, Value},
};
use alloc::sync::Arc;
use core::ops::Range;
use debugged::Callers;
use game::{Game, Watchers};
use progress::Milestone;
use waitscript_compiler::__private::{
    bytecode::{Instruction, Operation, Routine},
    ir::{self, DeferId},
};

/// Runs the code of one call.
struct Vm<'a> {
    code: &'a Arc<Code>,
    function: u32,
    routine: &'a Routine,
    registers: &'a mut Registers,
    game: &'a mut dyn Game,
    watchers: Watchers,
    callers: &'a mut dyn Callers,
    /// The calls, branches and defers around the running code, as far as they are this code's.
    depth: u32,
}

impl Vm<'_> {
    /// Gives the index of the `Begin`, `Return` or `Exit` that ends the stretch. That is cheaper to pass up than a value.
    #[inline]
    fn run(&mut self, mut at: u32) -> Step<u32> {
        loop {
            at = plain::run(self.code, self.function, self.routine, at, self.registers, self.game.reach())?;
            match self.routine.instructions[at as usize] {
                Instruction::Act(effect) => self.act(&self.routine.effects[effect as usize])?,
                Instruction::Begin(_) | Instruction::Return(_) | Instruction::Exit(_) => return Ok(at),
                Instruction::RunDefers { first, end } => self.run_defers(first..end, false),
                Instruction::Stall => return Err(Stop::Waiting),
                Instruction::DebugPoint if !self.watchers.debugger => {
                    self.game.observe(Milestone::Reached(self.routine.spans[at as usize]))
                }
                Instruction::DebugPoint => self.show_statement(at),
                _ => unreachable!("`plain` runs all other instructions"),
            }
            at += 1;
        }
    }

    #[inline(always)]
    fn returned(&mut self, end: u32) -> Value {
        let Instruction::Return(result) = self.routine.instructions[end as usize] else {
            unreachable!("only a branch ends without returning")
        };
        result.map_or(Value::None, |result| self.registers.take(result, self.routine))
    }

    #[inline(never)]
    fn run_defers(&mut self, defers: Range<DeferId>, cancelled: bool) {
        for id in ir::ids(&defers).rev() {
            let (defer, words) = (&self.routine.defers[id], &mut self.registers.words);
            if core::mem::take(&mut words[defer.reached as usize]) == 0 {
                continue;
            }
            words[defer.cancelled as usize] = cancelled.into();
            rt::begin_defer(self.game.scheduler());
            self.depth += 1;
            if let Err(fault) = crate::interpreted::machine::with_stack(|| self.run(defer.start)) {
                self.show_fault(&fault);
                self.game.report(fault);
                self.run_defers(self.machine().defers[id].nested.clone(), true);
            }
            self.depth -= 1;
            rt::end_defer(self.game.scheduler());
        }
    }

    fn machine(&self) -> &ir::Machine {
        &self.code.machines[self.function as usize]
    }

    /// Gives a failure the place of the operation.
    #[inline]
    fn at<T, E: rt::Failure, Kind>(&self, operation: &Operation<Kind>, outcome: Result<T, E>) -> Step<T> {
        outcome.map_err(|failure| failure.at(self.code.placed(self.function), operation.place.0, operation.place.1))
    }

    #[inline]
    fn argument<T: rt::Data, Kind>(&self, operation: &Operation<Kind>) -> T {
        self.registers.read(operation.arguments[0], self.routine, T::from_value)
    }
}
