//! Attaches the debugger to a runtime.

use super::dynamic::Dynamic;
use crate::{
    Host, Program, Runtime, TaskId,
    interpreted::{
        debug::{Debugger, Door, Mirror, Occasion, Scene, Session, Variable, Visits},
        registers::{Frame, Registers},
    },
    world::World,
};
use alloc::string::ToString;
use std::{io, path::Path};

impl<P: Program> Runtime<P> {
    /// Lets a debugger attach at this port of 127.0.0.1, and gives the port: 0 asks for any free one.
    ///
    /// Nothing changes until one does. Then the scripts at `path` are [reloaded](Self::reload), unless they have been
    /// already, and `step` and `call` do not return while the debugger has stopped them. The game runs on
    /// when it detaches or dies. The port closes with this runtime and its clones.
    ///
    /// # Errors
    /// If the port is taken or forbidden.
    pub fn debug(&mut self, path: impl AsRef<Path>, port: u16) -> io::Result<u16> {
        let door = Door::open(port)?;
        let port = door.port()?;
        self.0.reloading.debugger = Some(Debugger::new(path.as_ref(), Visits { door: Some(door), session: None }));
        Ok(port)
    }

    pub(crate) fn serve_debugger(&mut self, host: &mut impl Host) {
        let Some(debugger) = self.0.reloading.debugger.clone() else { return };
        if debugger.admit() && !self.0.code().is_some_and(|code| code.is_from_disk()) {
            match self.reload(&*debugger.scripts) {
                Ok(report) => host.on_reload(Ok(report)),
                Err(error) => {
                    debugger.visits().session.take().into_iter().for_each(|it| it.dismiss(&error.to_string()))
                }
            }
        }
        self.mirror_scripts();
        self.0.consult_debugger(&mut [], Occasion::BetweenSteps);
    }

    /// Makes the mirror when a debugger has come or the world is a new one, and drops it when the debugger has gone.
    pub(crate) fn mirror_scripts(&mut self) {
        let Some((debugger, link)) = self.0.reloading.debugger.as_ref().zip(self.0.live.as_ref()) else { return };
        let is_wanted = debugger.visits().session.is_some() && link.linked.game.is_some();
        if is_wanted == link.mirror.is_some() {
            return;
        }
        let mirror = is_wanted.then(|| {
            let (machines, mut mirror) = (self.machines_by_slot(), Mirror::default());
            for script in self.0.scheduler.roster.in_order(TaskId::default()) {
                let machine = machines[script.slot as usize].and_then(P::BRIDGE.as_live);
                mirror.set(script, machine.filter(|live| live.code().placing.is_none()));
            }
            mirror
        });
        self.0.live.iter_mut().zip([mirror]).for_each(|(link, mirror)| link.mirror = mirror);
    }
}

impl Runtime<Dynamic> {
    /// As `debug`, for a client that is there already.
    #[doc(hidden)]
    pub fn debug_in(&mut self, session: Session) {
        self.0.reloading.debugger = Some(Debugger::new(Path::new(""), Visits { door: None, session: Some(session) }));
    }
}

impl<P: Program> World<P> {
    /// Takes the running calls, innermost first.
    pub(crate) fn consult_debugger(&mut self, running: &mut [Frame<'_>], occasion: Occasion<'_>) {
        let Some((link, code)) = self.live.as_ref().zip(self.code().cloned()) else { return };
        let Some((mirror, debugger)) = link.mirror.as_ref().zip(self.reloading.debugger.as_ref()) else { return };
        let (code, scheduler, states) = (&code, &self.scheduler, &self.states);
        let global = &|index| link.globals.peek(index, &self.globals);
        let scene = Scene { code, scheduler, states, global, mirror, running, changes: Default::default() };
        debugger.consult(&scene, occasion);
        for (variable, value) in scene.changes.into_inner() {
            match variable {
                Variable::Global(field) => self.set_global(code.positions[field], value),
                Variable::State(owner, field) => {
                    let record = self.states.get_mut(owner, code.program.home_of_state(field).0);
                    crate::vm::parts_mut(record).make_mut()[code.positions[field]] = value;
                }
                Variable::Local { call: (slot, call), local } => {
                    let set = |function, registers: &mut Registers| {
                        registers.set(code.routine(function, false).locals[local], value.clone());
                    };
                    match running.get_mut(call).filter(|_| slot == self.scheduler.turn.entry.slot) {
                        Some(frame) => set(frame.function, frame.registers),
                        None => self.link_mut().mirror.iter_mut().for_each(|mirror| mirror.change(slot, call, &set)),
                    }
                }
            }
        }
    }

    /// Gives their slots the waiting scripts in which a debugger has set a variable.
    pub(crate) fn take_changed_scripts(&mut self, machines: &mut [P::Machine]) {
        let Some(mirror) = self.live.as_mut().and_then(|link| link.mirror.as_mut()) else { return };
        for (script, changed) in mirror.take_all_changed().filter(|(script, _)| self.scheduler.roster.holds(*script)) {
            machines[script.slot as usize] = (P::BRIDGE.from_live)(changed);
        }
    }
}
