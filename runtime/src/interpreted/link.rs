//! What a runtime holds to run interpreted code in a compiled game.

use super::{
    Code,
    debug::{Debugger, Mirror},
    watch::Watcher,
};
use crate::{
    Fault,
    tables::{Catalog, Interface},
};
use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};
use waitscript_core::Value;

/// What a runtime remembers across reloads and restores.
#[derive(Clone, Default)]
pub(crate) struct Reloading {
    /// The compiled functions that the host has started, or called.
    pub(crate) used: BTreeSet<(u32, bool)>,
    /// The files that reloads have added, in the order they came.
    pub(crate) added_files: Vec<&'static str>,
    pub(crate) failed_starts: Vec<Fault>,
    pub(crate) debugger: Option<Debugger>,
    pub watcher: Option<Watcher>,
}

#[derive(Clone)]
pub(crate) struct Link {
    pub code: Arc<Code>,
    /// By host function of the code: its index in the compiled program.
    host_functions: Arc<[usize]>,
    /// By type of the compiled program: the same event in the code.
    events: Arc<[u32]>,
    pub globals: Vec<Global>,
    /// The globals that the host's struct is behind on.
    pub unpublished: Vec<usize>,
    /// How often the host has borrowed its struct to change it.
    pub loans: u64,
    /// There is one while a debugger is attached.
    pub(crate) mirror: Option<Mirror>,
}

/// The interpreter's copy of a global. Converting at each use would make every read of a list as slow as it is long.
#[derive(Clone)]
pub(crate) struct Global {
    pub value: Value,
    /// Its index in the host's struct. One that a reload added has none.
    pub built: Option<usize>,
    pub loans_seen: u64,
    pub unpublished: bool,
}

impl Link {
    /// Every global has its first value, which the host's struct has yet to be given. A host function that the game
    /// lacks keeps its index.
    pub(crate) fn new(code: Arc<Code>, built: &Catalog, interface: &Interface) -> Self {
        let (catalog, functions) = (code.catalog, code.interface.functions.iter().enumerate());
        let host_functions = functions.map(|(index, function)| {
            let mut known = interface.functions.iter();
            known.position(|known| (&known.name, known.scope) == (&function.name, function.scope)).unwrap_or(index)
        });
        let events = built.types.iter().map(|known| {
            catalog.types.iter().position(|named| named.is_event && named.name == known.name).unwrap_or(0) as u32
        });
        let globals = catalog.globals.iter().map(|global| Global {
            value: global.first.clone().unwrap_or_default(),
            built: built.globals.iter().position(|known| known.name == global.name),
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

    pub(crate) fn host_function(&self, function: usize) -> usize {
        self.host_functions[function]
    }

    pub fn global_copies(&self) -> impl Iterator<Item = &Value> {
        self.globals.iter().map(|global| &global.value)
    }

    pub fn event(&self, built: u32) -> u32 {
        self.events[built as usize]
    }
}
