//! Ties interpreted code to the compiled game: its host functions, its events and its globals.

use super::{code::Code, debug::Mirror, machine::Live};
use crate::{
    context::World,
    save::Tables,
    scheduler::Scheduler,
    support::{Data, Node, Program, Root, Value},
};
use alloc::{sync::Arc, vec::Vec};

#[derive(Clone)]
pub(crate) struct Link {
    pub code: Arc<Code>,
    /// By host function of the code: its index in the compiled program.
    host_functions: Arc<[usize]>,
    /// By type of the compiled program: the same event in the code.
    events: Arc<[u32]>,
    globals: Vec<Global>,
    /// The globals that the host's struct is behind on.
    unpublished: Vec<usize>,
    /// How often the host has borrowed its struct to change it.
    loans: u64,
    /// There is one while a debugger is attached.
    pub(super) mirror: Option<Mirror>,
}

/// The interpreter's copy of a global. Converting at each use would make every read of a list as slow as it is long.
#[derive(Clone)]
struct Global {
    value: Value,
    /// Its index in the host's struct. One that a reload added has none.
    built: Option<usize>,
    loans_seen: u64,
    unpublished: bool,
}

impl Link {
    /// Every global has its first value, which the host's struct has yet to be given. A host function that the game
    /// lacks keeps its index.
    pub(super) fn new<P: Program>(code: Arc<Code>) -> Self {
        let (catalog, functions) = (code.catalog, code.interface.functions.iter().enumerate());
        let host_functions = functions.map(|(index, function)| {
            let mut known = (P::BRIDGE.interface)().functions.iter();
            known.position(|known| (&known.name, known.scope) == (&function.name, function.scope)).unwrap_or(index)
        });
        let events = P::catalog().types.iter().map(|known| {
            catalog.types.iter().position(|named| named.is_event && named.name == known.name).unwrap_or(0) as u32
        });
        let globals = catalog.globals.iter().map(|global| Global {
            value: global.first.clone().unwrap_or_default(),
            built: P::catalog().globals.iter().position(|known| known.name == global.name),
            loans_seen: 0,
            unpublished: true,
        });
        Self {
            host_functions: host_functions.collect(),
            events: events.collect(),
            globals: globals.collect(),
            unpublished: (0..catalog.globals.len()).collect(),
            loans: 0,
            mirror: None,
            code,
        }
    }

    pub(super) fn host_function(&self, function: usize) -> usize {
        self.host_functions[function]
    }

    pub fn global_copies(&self) -> impl Iterator<Item = &Value> {
        self.globals.iter().map(|global| &global.value)
    }

    pub fn event(&self, built: u32) -> u32 {
        self.events[built as usize]
    }
}

const LINKED: &str = "an interpreted script runs only in a runtime that has its code";

impl<P: Program> World<P> {
    pub(super) fn link(&self) -> &Link {
        self.live.as_ref().expect(LINKED)
    }

    /// Makes a world that has no scripts yet one of this code.
    pub(super) fn adopt(&mut self, code: Arc<Code>) {
        let old = core::mem::replace(&mut self.scheduler, Scheduler::new(code.catalog.scopes.len(), 0));
        (self.scheduler.limits, self.scheduler.random) = (old.limits, old.random);
        for file in &code.catalog.files {
            if Tables::built::<P>().file_named(&file.name).is_none()
                && !self.reloading.added_files.contains(&&*file.name)
            {
                self.reloading.added_files.push(&file.name);
            }
        }
        self.catalog = code.catalog;
        self.states = crate::state::States::interpreted(code.catalog);
        self.live = Some(Link::new::<P>(code));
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
            (None, node) => crate::support::Rebuild::rebuild(node),
        }
    }

    /// In the order of the catalog.
    pub(crate) fn global_values(&self) -> Value {
        let Some(link) = &self.live else { return self.globals.to_value() };
        let current = |global: &Global| match global.built {
            Some(built) => (P::BRIDGE.globals[built].get)(&self.globals),
            None => global.value.clone(),
        };
        Value::List(link.globals.iter().map(current).collect())
    }

    pub(crate) fn set_global_values(&mut self, values: &Value) {
        if self.live.is_none() {
            self.globals = Data::from_value(values);
            return;
        }
        values.parts().iter().enumerate().for_each(|(index, value)| *self.global_mut(index) = value.clone());
        self.publish_globals();
    }

    pub(super) fn global(&mut self, index: usize) -> &mut Value {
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
    pub(super) fn peek_global(&self, index: usize) -> Value {
        let (link, global) = (self.link(), &self.link().globals[index]);
        let changed = global.built.filter(|_| global.loans_seen != link.loans);
        changed.map_or_else(|| global.value.clone(), |built| (P::BRIDGE.globals[built].get)(&self.globals))
    }

    pub(super) fn global_mut(&mut self, index: usize) -> &mut Value {
        let link = self.live.as_mut().expect(LINKED);
        if !core::mem::replace(&mut link.globals[index].unpublished, true) {
            link.unpublished.push(index);
        }
        self.global(index)
    }

    pub(super) fn global_and_meter(&mut self, index: usize) -> (&mut Value, &mut Scheduler) {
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
