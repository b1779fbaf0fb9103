//! Attaches the debugger to a runtime.

use super::dynamic::Dynamic;
use crate::{
    Host, Program, Runtime, TaskId,
    interpreted::{
        Live,
        debug::{Debugger, Door, Frame, Mirror, Occasion, Scene, Session, Visits},
    },
    world::World,
};
use alloc::string::ToString;
use std::{io, path::Path};

impl<P: Program> Runtime<P> {
    /// Lets a debugger attach at this port of 127.0.0.1, and gives the port: 0 asks for any free one.
    ///
    /// Nothing changes until one does. Then the scripts at `path` are [reloaded](Self::reload), unless they run on the
    /// interpreter already, and `step` and `call` do not return while the debugger has stopped them. The game runs on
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
        if debugger.admit() && !self.is_reloaded() {
            match self.reload(&*debugger.scripts) {
                Ok(report) => host.on_reload(Ok(report)),
                Err(error) => {
                    debugger.visits().session.take().into_iter().for_each(|it| it.dismiss(&error.to_string()))
                }
            }
        }
        self.mirror_scripts();
        self.0.consult_debugger(None, Occasion::BetweenSteps);
    }

    /// Makes the mirror when a debugger has come or the world is a new one, and drops it when the debugger has gone.
    pub(crate) fn mirror_scripts(&mut self) {
        let Some((debugger, link)) = self.0.reloading.debugger.as_ref().zip(self.0.live.as_ref()) else { return };
        let is_wanted = debugger.visits().session.is_some();
        if is_wanted == link.mirror.is_some() {
            return;
        }
        let mirror = is_wanted.then(|| {
            let (machines, mut mirror) = (self.machines_by_slot(), Mirror::default());
            for script in self.0.scheduler.roster.in_order(TaskId::default()) {
                mirror.set(script, machines[script.slot as usize].and_then(P::BRIDGE.as_live));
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
    /// Says what the machine of the script whose turn it is has become.
    #[inline]
    pub(super) fn reflect(&mut self, machine: Option<&Live>) {
        if let Some(mirror) = self.live.as_mut().and_then(|link| link.mirror.as_mut()) {
            mirror.set_running(&self.scheduler, machine);
        }
    }

    #[inline]
    pub(super) fn consult_debugger(&self, running: Option<&Frame<'_>>, occasion: Occasion<'_>) {
        if let Some(link) = &self.live
            && let Some((mirror, debugger)) = link.mirror.as_ref().zip(self.reloading.debugger.as_ref())
        {
            let (scheduler, states) = (&self.scheduler, &self.states);
            let global = &|index| self.peek_global(index);
            debugger.consult(&Scene { code: &link.code, scheduler, states, global, mirror, running }, occasion);
        }
    }
}
