//! Ties interpreted code to the compiled game: its host functions, its events and its globals.

use crate::{
    interpreted::{
        code::Code,
        link::{Global, Link},
        machine::Live,
    },
    node::Node,
    scheduler::Scheduler,
    tables::{Interface, Tables, Texts},
    world::{Program, Root, World},
};
use alloc::sync::Arc;
use waitscript_core::{Data, Twins, Value};

/// What generated code provides for that.
pub struct Bridge<P: Program> {
    pub interface: fn() -> &'static Interface,
    pub sources: fn() -> &'static Texts,
    /// In the order of the compiled catalog.
    pub globals: &'static [GlobalAccess<P::Globals>],
    pub from_live: fn(Live) -> P::Machine,
    pub as_live: fn(&P::Machine) -> Option<&Live>,
}

pub struct GlobalAccess<G> {
    pub get: fn(&G) -> Value,
    pub set: fn(&mut G, &Value),
}

const LINKED: &str = "an interpreted script runs only in a runtime that has its code";

impl<P: Program> World<P> {
    pub(crate) fn link(&self) -> &Link {
        self.live.as_ref().expect(LINKED)
    }

    /// Makes a world that has no scripts yet one of this code.
    pub(crate) fn adopt(&mut self, code: Arc<Code>) {
        let old = core::mem::replace(&mut self.scheduler, Scheduler::new(code.catalog.scopes.len(), 0));
        (self.scheduler.limits, self.scheduler.random) = (old.limits, old.random);
        for file in code.catalog.current_files() {
            if Tables::built::<P>().file_named(&file.name).is_none()
                && !self.reloading.added_files.contains(&&*file.name)
            {
                self.reloading.added_files.push(&file.name);
            }
        }
        self.catalog = code.catalog;
        self.states = crate::state::States::interpreted(code.catalog);
        self.live = Some(Link::new(code, P::catalog(), (P::BRIDGE.interface)()));
        self.publish_globals();
    }

    /// Gives a new world the code of another, and what that one remembers of reloads.
    pub(crate) fn take_code_from(&mut self, other: &Self) {
        self.reloading = other.reloading.clone();
        if let Some(link) = &other.live {
            self.adopt(link.code.clone());
        }
    }

    /// The tables of the code that runs.
    pub(crate) fn tables(&self) -> Tables {
        self.live.as_ref().map_or(Tables::built::<P>(), |link| Tables::of(&link.code))
    }

    /// A machine of the code that runs.
    pub(crate) fn rebuild(&self, node: Node) -> P::Machine {
        match (&self.live, node) {
            (Some(link), Node::Call(frame)) => (P::BRIDGE.from_live)(Live::rebuild(&link.code, *frame)),
            (Some(_), _) => Root::VACANT,
            (None, node) => crate::node::Rebuild::rebuild(node),
        }
    }

    /// In the order of the catalog.
    pub(crate) fn global_values(&self, twins: &mut Twins) -> Value {
        let Some(link) = &self.live else { return self.globals.to_twin(twins) };
        let current = |global: &Global| match global.built {
            Some(built) if global.loans_seen != link.loans => (P::BRIDGE.globals[built].get)(&self.globals),
            _ => global.value.clone(),
        };
        Value::List(link.globals.iter().map(current).collect())
    }

    pub(crate) fn set_global_values(&mut self, values: &Value, twins: &mut Twins) {
        if self.live.is_none() {
            self.globals = Data::from_twin(values, twins);
            return;
        }
        values.parts().iter().enumerate().for_each(|(index, value)| *self.global_mut(index) = value.clone());
        self.publish_globals();
    }

    pub(crate) fn global(&mut self, index: usize) -> &mut Value {
        let link = self.live.as_mut().expect(LINKED);
        let global = &mut link.globals[index];
        if core::mem::replace(&mut global.loans_seen, link.loans) != link.loans
            && let Some(built) = global.built
        {
            global.value = (P::BRIDGE.globals[built].get)(&self.globals);
        }
        &mut global.value
    }

    /// As `global`, but leaves the copy as it is.
    pub(crate) fn peek_global(&self, index: usize) -> Value {
        let (link, global) = (self.link(), &self.link().globals[index]);
        let changed = global.built.filter(|_| global.loans_seen != link.loans);
        changed.map_or_else(|| global.value.clone(), |built| (P::BRIDGE.globals[built].get)(&self.globals))
    }

    pub(crate) fn global_mut(&mut self, index: usize) -> &mut Value {
        let link = self.live.as_mut().expect(LINKED);
        if !core::mem::replace(&mut link.globals[index].unpublished, true) {
            link.unpublished.push(index);
        }
        self.global(index)
    }

    pub(crate) fn global_and_meter(&mut self, index: usize) -> (&mut Value, &mut Scheduler) {
        self.global_mut(index);
        (&mut self.live.as_mut().expect(LINKED).globals[index].value, &mut self.scheduler)
    }

    /// Brings the host's struct up to date, before the host can look at it.
    pub(crate) fn publish_globals(&mut self) {
        let Some(link) = &mut self.live else { return };
        for index in link.unpublished.drain(..) {
            let global = &mut link.globals[index];
            global.unpublished = false;
            if let Some(built) = global.built {
                (P::BRIDGE.globals[built].set)(&mut self.globals, &global.value);
            }
        }
    }

    /// The host is about to change its struct, so the copies must be made again.
    pub(crate) fn lend_globals(&mut self) {
        if let Some(link) = &mut self.live {
            link.loans += 1;
        }
    }
}
