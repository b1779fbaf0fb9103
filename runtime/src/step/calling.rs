//! Calls that the host makes: between steps, or from a host function in the middle of a turn.

use crate::{
    Call, Context, Fault, Host, Place, Program, Run, Start,
    scheduler::{Phase, roster::CALL_SLOT, turn::Turn},
    support::{self as rt, Site, Value},
};
use alloc::{string::ToString, vec};
use core::mem;

/// What a host function and the way back into scripts add to the stack, in calls of script functions.
const HOST_DEPTH: u32 = 3;

impl<P: Program> Context<P> {
    /// Runs a function that never waits, at once, and gives its result. A host function passes `self` as the host.
    ///
    /// Between steps, what it spawns or emits happens in the next step. In a host function it is part of the running
    /// turn, and shares that turn's limits.
    ///
    /// # Errors
    /// Gives the fault that stopped the function, after running its defers. The host is not told of that fault.
    pub fn call<H: Host, R>(&mut self, host: &mut H, Call { start, read }: Call<P, R>) -> Result<R, Fault>
    where
        P: Run<H>,
    {
        let is_nested = self.0.scheduler.phase == Phase::Stepping || self.0.scheduler.in_call();
        #[cfg(feature = "packs")]
        let start = self.0.translate(start, true)?;
        #[cfg(feature = "packs")]
        self.0.leave_interpreter(is_nested);
        let function = start.function;
        let result = if is_nested { self.call_within_turn(host, start) } else { self.call_alone(host, start) }?;
        read(&result).map_err(|error| self.fault_of(function, error.message()))
    }

    fn fault_of(&self, function: u32, message: &str) -> Fault {
        let (line, column) = self.0.catalog.function(function).place;
        Fault::new(message.into(), vec![Place::of(&self.0.catalog, Site { function, line, column })])
    }

    fn call_alone<H: Host>(&mut self, host: &mut H, start: Start<P>) -> Result<Value, Fault>
    where
        P: Run<H>,
    {
        let (scheduler, clock) = (&mut self.0.scheduler, self.0.catalog.function(start.function).scope);
        scheduler.roster.fill_call_slot(start.function, clock, start.owner);
        scheduler.begin_turn(&scheduler.roster.entry(CALL_SLOT), 0);
        scheduler.fill_budget();
        Called::new(self, false).run(host, start.machine)
    }

    fn call_within_turn<H: Host>(&mut self, host: &mut H, start: Start<P>) -> Result<Value, Fault>
    where
        P: Run<H>,
    {
        let depth = rt::count_unforeseen(start.function, self);
        let depth = depth.map_err(|problem| self.fault_of(start.function, &problem.to_string()))?;
        let mut called = Called::new(self, true);
        called.cx.0.scheduler.turn.recursion += depth + HOST_DEPTH;
        let outer = rt::act_for(start.owner, &mut called.cx.0.scheduler);
        #[cfg(feature = "packs")]
        let outcome = crate::interpreted::machine::with_stack(|| called.run(host, start.machine));
        #[cfg(not(feature = "packs"))]
        let outcome = called.run(host, start.machine);
        rt::stop_acting(outer, outcome, called.cx, host)
    }
}

/// Keeps what the call would disturb of the turn around it, and puts that back even if the host panics.
struct Called<'a, P: Program> {
    cx: &'a mut Context<P>,
    outer: Turn,
}

impl<'a, P: Program> Called<'a, P> {
    fn new(cx: &'a mut Context<P>, is_nested: bool) -> Self {
        let turn = &mut cx.0.scheduler.turn;
        let Turn { entry, acting_kind, recursion, cold_function, is_in_pack, .. } = *turn;
        let mut outer = Turn {
            entry,
            acting_kind,
            recursion,
            cold_function,
            is_in_pack,
            is_called: true,
            is_nested,
            ..Turn::default()
        };
        swap_calls(turn, &mut outer);
        Self { cx, outer }
    }

    fn run<H: Host>(&mut self, host: &mut H, mut machine: P::Machine) -> Result<Value, Fault>
    where
        P: Run<H>,
    {
        if let Err(fault) = P::resume(&mut machine, self.cx, host) {
            rt::report(self.cx, host, fault);
        }
        let turn = &mut self.cx.0.scheduler.turn;
        turn.call_fault.take().map_or(Ok(turn.result.take().unwrap_or_default()), Err)
    }
}

impl<P: Program> Drop for Called<'_, P> {
    fn drop(&mut self) {
        swap_calls(&mut self.cx.0.scheduler.turn, &mut self.outer);
    }
}

/// The rest of a turn is its fuel, its time and its follow-ups, which a call shares.
fn swap_calls(a: &mut Turn, b: &mut Turn) {
    macro_rules! swap {
        ($($($field:ident).+),+) => { $(mem::swap(&mut a.$($field).+, &mut b.$($field).+);)+ };
    }
    swap!(entry.owner_id, acting_kind, calls, active_calls, recursion, running_defers, cold_function, fault, result);
    swap!(call_fault, is_called, is_nested, is_in_attached, is_in_foreign, is_in_pack);
    #[cfg(feature = "profile")]
    swap!(caller);
}
