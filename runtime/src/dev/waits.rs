//! Going from state to state, and beginning, polling and giving up waits.

use super::{
    bridge::CallHost,
    ops::{Flow, Interpreter},
    progress::{Milestone, reach},
};
use crate::{
    Host,
    interpreted::machine::{Activation, At, Held, with_stack},
    support::{self as rt, Branches, Data, Exit, Step, Stop, Value, WaitId},
};
use alloc::boxed::Box;
use waitscript_compiler::__private::{
    hir::{Action, ActionKind, Type, Wait},
    ir::{self, RegionId, StateKind, Suspension},
};

impl<P: CallHost<H>, H: Host> Interpreter<'_, P, H> {
    /// Goes on until the function returns, waits or faults.
    pub fn resume_body(&mut self, at: &mut At) -> Step<Value> {
        match self.resume(at) {
            Ok(Flow::Return(value)) => Ok(value),
            Ok(_) => unreachable!("only a branch ends without returning"),
            // No one unwinds a function that never waits, so it runs its own defers.
            Err(fault) if !self.vars.reached.is_empty() && !self.waits() => {
                let reported = rt::report(self.cx, self.host, fault);
                self.run_defers(ir::DeferId(0)..self.machine.defers.next_id(), true);
                Err(reported)
            }
            Err(stop) => Err(stop),
        }
    }

    fn waits(&self) -> bool {
        self.code.program.functions[self.vars.function as usize].flow.waits
    }

    /// Gives the `Return` or `Exit` that ended the body or branch.
    fn resume(&mut self, at: &mut At) -> Step<Flow> {
        self.go_through_states(at).inspect_err(|stop| self.show_fault(stop))
    }

    fn go_through_states(&mut self, at: &mut At) -> Step<Flow> {
        loop {
            let At::In(state, held) = at else { return Ok(Flow::Exit(Exit::Earlier)) };
            let state = &self.machine.states[*state];
            if let StateKind::Wait(wait) = state.kind {
                self.poll(wait, held)?;
            }
            match self.block(state.block)? {
                Flow::Goto(next) => *at = At::In(next, Held::Nothing),
                Flow::Begin(wait) => self.begin(wait, at)?,
                Flow::Onward | Flow::Break(_) => unreachable!("every path through a state leaves it"),
                end => return Ok(end),
            }
        }
    }

    /// Enters a wait's state. A timed wait is never over at once, so it stops there; any other is polled next.
    fn begin(&mut self, wait: ir::WaitId, at: &mut At) -> Step<()> {
        let site = &self.machine.waits[wait];
        reach(self.cx, self.host, Milestone::Waits(site));
        let held = match &site.kind {
            Suspension::Action(action) => self.open(action)?,
            Suspension::Fork { branches, .. } => Held::Branches(
                branches.iter().map(|&branch| At::start(self.code, self.vars.function, branch)).collect(),
            ),
        };
        let outcome = match (&held, &site.kind) {
            (_, Suspension::Action(action)) if matches!(action.kind, ActionKind::Wait(Wait::Yield)) => {
                Err(Stop::Yielding)
            }
            (Held::Seconds(deadline), _) => Err(Stop::Sleeping(deadline.0)),
            (Held::Nothing | Held::Frames(_), _) => Err(Stop::Waiting),
            _ => Ok(()),
        };
        *at = At::In(site.state, held);
        outcome
    }

    fn open(&mut self, action: &Action) -> Step<Held> {
        let wait = match action.kind {
            ActionKind::Call(callee) => {
                let callee = self.counted_call(action, callee)?;
                let paid = rt::Meter::allocate(&mut self.cx.0.scheduler, callee.bytes());
                return self.at(action.span, paid).map(|()| Held::Callee(Box::new(callee)));
            }
            ActionKind::Wait(wait) => wait,
            _ => unreachable!("no other action waits"),
        };
        let arguments = self.values(&action.arguments)?;
        Ok(match wait {
            Wait::Yield | Wait::Forever => Held::Nothing,
            Wait::Frames => Held::Frames(rt::wait_frames(Data::from_value(&arguments[0]), self.cx)),
            Wait::Seconds => {
                let deadline = rt::seconds_from_now(Data::from_value(&arguments[0]), self.cx);
                Held::Seconds(self.at(action.span, deadline)?)
            }
            Wait::Event { event, fields } => {
                self.pay_for_filter(&arguments, action.span)?;
                Held::Open(rt::wait_for_event(event as u32, fields, &arguments, self.cx))
            }
            Wait::NextEvent(listener) => Held::Open(WaitId::from_value(self.local(listener))),
            Wait::Task => Held::Open(rt::wait_for_task(Data::from_value(&arguments[0]), self.cx)),
            Wait::Child(_) => Held::Open(rt::wait_for_child(Data::from_value(&arguments[0]), self.cx)),
            Wait::Host(function) => {
                let (wait, ticket) = rt::open_ticket::<P, ()>(self.cx);
                let outcome = self.call_host(function, &arguments, Some(ticket.id()), action.span);
                Held::Open(rt::asked(self.cx, wait, outcome.map(drop))?)
            }
        })
    }

    /// Stops unless the wait is over.
    fn poll(&mut self, wait: ir::WaitId, held: &mut Held) -> Step<()> {
        let action = match (&self.machine.waits[wait].kind, &mut *held) {
            (Suspension::Action(action), _) => action,
            (Suspension::Fork { race, branches }, Held::Branches(ats)) => {
                return with_stack(|| self.poll_branches(*race, branches, ats));
            }
            (Suspension::Fork { .. }, _) => unreachable!("a `race` or `sync` holds its branches"),
        };
        let gives_nothing = |callee: usize| self.code.program.functions[callee].signature.result == Type::Nothing;
        let result = match (&action.kind, held) {
            (_, Held::Callee(callee)) => with_stack(|| self.resume_callee(action.span, callee))?,
            (_, Held::Seconds(deadline)) => rt::poll_seconds(self.cx, deadline)?.to_value(),
            (_, Held::Frames(deadline)) => rt::poll_frames(self.cx, deadline)?.to_value(),
            (ActionKind::Wait(Wait::Yield), _) => rt::poll_frame(self.cx)?.to_value(),
            (ActionKind::Wait(Wait::NextEvent(_)), Held::Open(wait)) => {
                let polled = rt::poll_next_event(self.cx, *wait);
                self.at(action.span, polled)?
            }
            (ActionKind::Wait(Wait::Child(callee)), Held::Open(wait)) if gives_nothing(*callee) => {
                Value::Bool(rt::poll_returned(self.cx, wait)?)
            }
            (_, Held::Open(wait)) => {
                let polled = rt::poll(self.cx, wait);
                self.at(action.span, polled)?
            }
            _ => return Err(Stop::Waiting),
        };
        self.keep(action.result, result);
        Ok(())
    }

    fn poll_branches(&mut self, race: bool, regions: &[RegionId], ats: &mut [At]) -> Step<()> {
        let mut branches = if race { Branches::race(self.cx) } else { Branches::sync(self.cx) };
        for (&region, at) in regions.iter().zip(&mut *ats) {
            if branches.go_on(self.cx) && rt::faulted(&mut branches, self.resume_branch(at), self.cx, self.host) {
                self.unwind(region, at);
                return Err(Stop::Reported);
            }
        }
        self.exit = branches.exit(self.cx)?;
        regions.iter().zip(ats).for_each(|(&region, at)| self.unwind(region, at));
        Ok(())
    }

    fn resume_branch(&mut self, at: &mut At) -> Step<Exit> {
        let Flow::Exit(exit) = Interpreter::new(self.code, self.vars, self.cx, self.host, self.caller).resume(at)?
        else {
            unreachable!("a branch returns by a jump")
        };
        *at = At::Done;
        Ok(exit)
    }

    /// Gives up the wait, callees first, then runs the defers reached here.
    pub fn unwind(&mut self, region: RegionId, at: &mut At) {
        if let At::In(state, held) = at
            && let StateKind::Wait(wait) = self.machine.states[*state].kind
        {
            with_stack(|| self.give_up(&self.machine.waits[wait], held));
        }
        *at = At::Done;
        self.run_defers(self.machine.regions[region].defers.clone(), true);
    }

    fn give_up(&mut self, site: &ir::WaitSite, held: &mut Held) {
        match (&site.kind, held) {
            (Suspension::Fork { branches, .. }, Held::Branches(ats)) => {
                branches.iter().zip(ats).for_each(|(&region, at)| self.unwind(region, at));
            }
            (Suspension::Action(action), Held::Callee(callee)) => {
                let Activation { vars, at } = &mut **callee;
                self.within_call(action.span, vars, |callee| callee.unwind(RegionId::BODY, at));
            }
            // The listener of an `Events` loop is closed by the loop's own defer.
            (Suspension::Action(action), _) if matches!(action.kind, ActionKind::Wait(Wait::NextEvent(_))) => {}
            (_, Held::Open(wait)) => rt::abandon(self.cx, self.host, wait),
            _ => {}
        }
    }
}
