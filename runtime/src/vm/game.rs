//! All that the machine asks of the runtime and the host, behind one trait that hides their types.

#[cfg(feature = "hot-reload")]
use crate::interpreted::{debug::Occasion, registers::Frame};
use crate::{
    Context, Host, TaskId,
    interpreted::{Code, Link, Live, globals::Globals, machine::Foreign},
    scheduler::Scheduler,
    state::States,
    support::{self as rt, Catalog, Checked, HandlerKey, Modes, OwnerKey, Site, Step, Stop, Value, WaitId},
    vm::{
        bridge::{CallHost, HostCall},
        progress::{Milestone, Progress},
    },
    world::World,
};
use alloc::vec::Vec;
use core::any::Any;

/// What instructions read and change besides registers.
pub struct Reach<'a> {
    pub scheduler: &'a mut Scheduler,
    pub states: &'a mut States,
    pub globals: &'a mut Globals,
    pub hosts_globals: &'a dyn Any,
}

/// Who follows the scripts.
#[derive(Clone, Copy)]
pub struct Watchers {
    pub debugger: bool,
    pub host: bool,
    /// Whether either is told of each statement.
    pub statements: bool,
}

impl Watchers {
    #[inline]
    pub fn of<P: crate::Program>(world: &World<P>, code: &Code, host: bool) -> Self {
        let link = world.link();
        #[cfg(not(feature = "hot-reload"))]
        let (debugger, _) = (false, code);
        // The debugger knows only the game's own scripts.
        #[cfg(feature = "hot-reload")]
        let debugger = link.mirror.is_some() && code.placing.is_none() && {
            let Scheduler { turn, roster, .. } = &world.scheduler;
            let root = world.catalog.functions.get(roster[turn.entry.slot].function as usize);
            !turn.is_in_foreign && root.is_none_or(|root| world.catalog.file(root.file).part.is_none())
        };
        Self {
            debugger,
            host,
            statements: debugger || host && link.rehearsal.as_ref().is_some_and(|it| it.tells_statements),
        }
    }
}

pub(super) trait Game {
    fn scheduler(&mut self) -> &mut Scheduler;
    fn link(&mut self) -> &mut Link;
    fn reach(&mut self) -> Reach<'_>;
    fn call_host(&mut self, call: HostCall<'_>) -> crate::Result<Value>;
    fn print(&mut self, text: &str) -> Checked<()>;
    fn spawn(&mut self, script: Live, owner: Option<OwnerKey>, modes: Modes) -> Checked<TaskId>;
    fn attached_function(&self, owner: OwnerKey, handler: HandlerKey<'_>) -> Option<u32>;
    fn stop_acting(&mut self, outer: rt::Outer);
    fn enter_attached(&mut self, function: u32) -> Checked<rt::Attached>;
    #[cfg(feature = "profile")]
    fn time_function(&mut self, function: u32) -> rt::Timing;
    #[cfg(feature = "profile")]
    fn end_timing(&mut self, timing: rt::Timing);
    fn count_recursive(&mut self) -> Checked<()>;
    fn version(&mut self, function: u32) -> u32;
    fn abandon(&mut self, wait: &mut WaitId);
    fn report(&mut self, fault: Stop) -> Stop;
    fn observe(&mut self, milestone: Milestone<'_>);
    #[cfg(feature = "hot-reload")]
    fn consult_debugger(&mut self, running: &mut [Frame<'_>], occasion: Occasion<'_>);
    fn catalog(&mut self) -> (&Catalog, &mut Scheduler);
    fn spawn_foreign(
        &mut self,
        function: u32,
        arguments: Vec<Value>,
        owner: Option<OwnerKey>,
        modes: Modes,
    ) -> Checked<TaskId>;
    fn open_foreign(&mut self, function: u32, arguments: Vec<Value>) -> Checked<Foreign>;
    fn resume_foreign(&mut self, callee: &mut Foreign, caller: Site) -> Step<Value>;
    fn unwind_foreign(&mut self, callee: &mut Foreign, caller: Site);
}

impl<P: CallHost<H>, H: Host> Game for (&mut Context<P>, &mut H) {
    fn scheduler(&mut self) -> &mut Scheduler {
        &mut self.0.0.scheduler
    }

    fn link(&mut self) -> &mut Link {
        self.0.0.link_mut()
    }

    fn reach(&mut self) -> Reach<'_> {
        let World { scheduler, states, globals: hosts_globals, live: Some(link), .. } = &mut self.0.0 else {
            unreachable!("an interpreted script runs only in a runtime that has its code")
        };
        Reach { scheduler, states, globals: &mut link.globals, hosts_globals }
    }

    fn call_host(&mut self, mut call: HostCall<'_>) -> crate::Result<Value> {
        call.function = self.0.0.link().host_function(call.function);
        let outcome = P::call_host(call, self.0, self.1);
        self.0.0.keep_published_globals(true);
        outcome
    }

    fn print(&mut self, text: &str) -> Checked<()> {
        rt::print(text, self.1, &mut self.0.0.scheduler)
    }

    fn spawn(&mut self, script: Live, owner: Option<OwnerKey>, modes: Modes) -> Checked<TaskId> {
        rt::spawn(script.code().placed(script.root().function), (P::BRIDGE.from_live)(script), owner, modes, self.0)
    }

    fn attached_function(&self, owner: OwnerKey, handler: HandlerKey<'_>) -> Option<u32> {
        rt::attached_function(self.0, owner, handler)
    }

    fn stop_acting(&mut self, outer: rt::Outer) {
        rt::stop_acting(outer, (), self.0, self.1);
    }

    fn enter_attached(&mut self, function: u32) -> Checked<rt::Attached> {
        rt::enter_attached(function, self.0)
    }

    #[cfg(feature = "profile")]
    fn time_function(&mut self, function: u32) -> rt::Timing {
        self.0.time_function(function)
    }

    #[cfg(feature = "profile")]
    fn end_timing(&mut self, timing: rt::Timing) {
        self.0.end_timing(timing);
    }

    fn count_recursive(&mut self) -> Checked<()> {
        rt::count_recursive(self.0)
    }

    fn version(&mut self, function: u32) -> u32 {
        rt::version(function, self.0)
    }

    fn abandon(&mut self, wait: &mut WaitId) {
        rt::abandon(self.0, self.1, wait);
    }

    fn report(&mut self, fault: Stop) -> Stop {
        rt::report(self.0, self.1, fault)
    }

    fn observe(&mut self, milestone: Milestone<'_>) {
        let world = &self.0.0;
        let (roster, slot) = (&world.scheduler.roster, world.scheduler.turn.entry.slot);
        let (task, owner) = (roster.script(slot).id, roster.owner(slot).public(&world.catalog));
        P::observe(self.1, Progress { task, function: roster[slot].function as usize, owner, milestone });
    }

    fn catalog(&mut self) -> (&Catalog, &mut Scheduler) {
        (&self.0.0.catalog, &mut self.0.0.scheduler)
    }

    fn spawn_foreign(
        &mut self,
        function: u32,
        arguments: Vec<Value>,
        owner: Option<OwnerKey>,
        modes: Modes,
    ) -> Checked<TaskId> {
        rt::spawn(function, super::foreign::paid_machine(function, arguments, self.0)?, owner, modes, self.0)
    }

    fn open_foreign(&mut self, function: u32, arguments: Vec<Value>) -> Checked<Foreign> {
        Foreign::open(function, arguments, self.0)
    }

    fn resume_foreign(&mut self, callee: &mut Foreign, caller: Site) -> Step<Value> {
        callee.resume(caller, self.0, |machine, cx| P::resume(machine, cx, self.1))
    }

    fn unwind_foreign(&mut self, callee: &mut Foreign, caller: Site) {
        callee.within(caller, self.0, |machine, cx| P::unwind(machine, cx, self.1));
    }

    #[cfg(feature = "hot-reload")]
    fn consult_debugger(&mut self, running: &mut [Frame<'_>], occasion: Occasion<'_>) {
        self.0.0.consult_debugger(running, occasion);
    }
}
