//! Ties interpreted code to the compiled game: its host functions, its events and its globals.

use crate::{
    Host,
    interpreted::{Code, Link, Linked, Live, link::Checked},
    node::{Node, Rebuild},
    scheduler::Scheduler,
    state::States,
    tables::{Interface, Tables},
    world::{Program, Root, World},
};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use waitscript_core::{Twins, Value};

/// What generated code provides for that.
pub struct Bridge<P: Program> {
    pub interface: fn() -> &'static Interface,
    /// What it shows to packs, encoded.
    pub export: &'static [u8],
    /// The scripts that the game was built with, encoded.
    #[cfg(feature = "hot-reload")]
    pub sources: &'static [u8],
    /// Their code, if the game has no machines.
    #[cfg(feature = "hot-reload")]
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

    /// That of the game's own scripts, unless they run compiled.
    #[inline]
    pub(crate) fn code(&self) -> Option<&Arc<Code>> {
        self.live.as_ref().and_then(|link| link.linked.game.as_ref())
    }

    pub(crate) fn packs(&self) -> &[Checked] {
        self.live.as_ref().map_or(&[], |link| &link.linked.packs)
    }

    #[cfg(feature = "hot-reload")]
    pub(crate) fn with_built_code(mut self) -> Self {
        (P::BRIDGE.built)().into_iter().for_each(|code| self.adopt(Linked::of_game(code.clone())));
        self
    }

    /// Makes a world that has no scripts yet one of this code.
    pub(crate) fn adopt(&mut self, linked: Linked) {
        let catalog = &*linked.catalog;
        for file in catalog.parts().flat_map(|part| catalog.files_in(part)).map(|file| &catalog.file(file).name) {
            if P::catalog().file_named(file).is_none() && !self.reloading.added_files.1.contains_key(file) {
                let (names, positions) = Arc::make_mut(&mut self.reloading.added_files);
                positions.insert(file.clone(), names.len() as u32);
                names.push(file.clone());
            }
        }
        let compiled_files = if linked.game.is_some() { 0 } else { P::catalog().files.len() as u32 };
        self.states = States::interpreted(catalog, compiled_files, P::make_state);
        self.share(Arc::new(linked));
    }

    fn share(&mut self, linked: Arc<Linked>) {
        let old = core::mem::replace(&mut self.scheduler, Scheduler::new(linked.catalog.scopes.len(), 0));
        (self.scheduler.limits, self.scheduler.random) = (old.limits, old.random);
        self.catalog = linked.catalog.clone();
        let names = self
            .catalog
            .replaced
            .iter()
            .map(|&(old, new)| [old, new].map(|it| self.catalog.file(it).name.clone()).into());
        self.scheduler.replaced = (names.len() > 0).then(|| Arc::new(names.collect()));
        self.live = Some(Link::new(linked, P::catalog(), (P::BRIDGE.interface)(), Self::read_global));
        self.published.take();
    }

    /// Gives a new world, whose `state` is laid out as the other's, that one's code and what it remembers of changes.
    pub(crate) fn take_code_from(&mut self, other: &Self) {
        self.reloading = other.reloading.clone();
        other.live.iter().for_each(|link| self.share(link.linked.clone()));
    }

    /// The tables of all the code that runs.
    pub(crate) fn tables(&self) -> Tables<'_> {
        self.live.as_ref().map_or(Tables::built::<P>(), |link| link.linked.tables())
    }

    /// What makes machines of the code that runs.
    pub(crate) fn rebuilder(&self) -> impl Fn(Node) -> P::Machine + use<P> {
        let linked = self.live.as_ref().map(|link| link.linked.clone());
        move |node| rebuild::<P>(linked.as_deref(), node)
    }

    /// A call that has not begun, of any function.
    pub(crate) fn new_machine(&self, function: u32, arguments: Vec<Value>) -> P::Machine {
        if let Some((code, own)) = self.link().linked.code_of(function) {
            return (P::BRIDGE.from_live)(Live::new(code, own, arguments));
        }
        Rebuild::rebuild(crate::node::unbegun(function, &P::layouts()[function as usize], arguments))
    }

    pub(crate) fn before_step(&mut self, host: &mut impl Host) {
        core::mem::take(&mut self.reloading.failed_starts).iter().for_each(|fault| host.on_fault(fault));
        self.leave_interpreter(false);
    }
}

fn rebuild<P: Program>(linked: Option<&Linked>, node: Node) -> P::Machine {
    let Node::Call(frame) = node else { return Root::VACANT };
    match linked.and_then(|linked| linked.code_of(frame.function)) {
        Some(own) => (P::BRIDGE.from_live)(Live::rebuild(own, *frame, &|node| Box::new(rebuild::<P>(linked, node)))),
        None => Rebuild::rebuild(Node::Call(frame)),
    }
}
