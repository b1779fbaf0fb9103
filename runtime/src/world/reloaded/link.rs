//! Ties interpreted code to the compiled game: its host functions, its events and its globals.

use crate::{
    interpreted::{code::Code, link::Link, machine::Live},
    node::Node,
    scheduler::Scheduler,
    tables::{Interface, Tables},
    world::{Program, Root, World},
};
use alloc::sync::Arc;
use waitscript_core::{Twins, Value};

/// What generated code provides for that.
pub struct Bridge<P: Program> {
    pub interface: fn() -> &'static Interface,
    /// The scripts that the game was built with, encoded.
    pub sources: &'static [u8],
    /// Their code, if the game has no machines.
    pub built: fn() -> Option<&'static Arc<Code>>,
    /// In the order of the compiled catalog.
    pub globals: &'static [GlobalAccess<P::Globals>],
    pub from_live: fn(Live) -> P::Machine,
    pub as_live: fn(&P::Machine) -> Option<&Live>,
}

pub struct GlobalAccess<G> {
    pub get: fn(&G, &mut Twins) -> Value,
    pub set: fn(&mut G, &Value, &mut Twins),
}

const LINKED: &str = "an interpreted script runs only in a runtime that has its code";

impl<P: Program> World<P> {
    #[inline]
    pub(crate) fn link(&self) -> &Link {
        self.live.as_ref().expect(LINKED)
    }

    pub(crate) fn link_mut(&mut self) -> &mut Link {
        self.live.as_mut().expect(LINKED)
    }

    pub(crate) fn with_built_code(mut self) -> Self {
        (P::BRIDGE.built)().into_iter().for_each(|code| self.adopt(code.clone()));
        self
    }

    /// Makes a world that has no scripts yet one of this code.
    pub(crate) fn adopt(&mut self, code: Arc<Code>) {
        let old = core::mem::replace(&mut self.scheduler, Scheduler::new(code.catalog.scopes.len(), 0));
        (self.scheduler.limits, self.scheduler.random) = (old.limits, old.random);
        for file in code.catalog.current_files() {
            if Tables::built::<P>().file_named(&file.name).is_none() && !self.reloading.added_files.contains(&file.name)
            {
                self.reloading.added_files.push(file.name.clone());
            }
        }
        self.catalog = code.catalog.clone();
        self.states = crate::state::States::interpreted(&code.catalog);
        self.live = Some(Link::new(code, P::catalog(), (P::BRIDGE.interface)(), Self::read_global));
        self.published.take();
    }

    /// Gives a new world the code of another, and what that one remembers of reloads.
    pub(crate) fn take_code_from(&mut self, other: &Self) {
        self.reloading = other.reloading.clone();
        if let Some(link) = &other.live {
            self.adopt(link.code.clone());
        }
    }

    /// The tables of the code that runs.
    pub(crate) fn tables(&self) -> Tables<'_> {
        self.live.as_ref().map_or(Tables::built::<P>(), |link| Tables::of(&link.code))
    }

    /// What makes machines of the code that runs.
    pub(crate) fn rebuilder(&self) -> impl Fn(Node) -> P::Machine + use<P> {
        let code = self.live.as_ref().map(|link| link.code.clone());
        move |node| match (&code, node) {
            (Some(code), Node::Call(frame)) => (P::BRIDGE.from_live)(Live::rebuild(code, *frame)),
            (Some(_), _) => Root::VACANT,
            (None, node) => crate::node::Rebuild::rebuild(node),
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
