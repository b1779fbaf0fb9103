//! What a runtime holds to run interpreted code in a compiled game.

use super::{
    Code,
    debug::{Debugger, Mirror},
    globals::{Globals, ReadGlobal},
    registers::Registers,
    watch::Watcher,
};
use crate::{
    Fault, HashMap, Text,
    tables::{Catalog, Interface},
};
use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};
use waitscript_compiler::__private::hir::Mocked;

/// What a runtime remembers across reloads and restores.
#[derive(Clone, Default)]
pub(crate) struct Reloading {
    /// The compiled functions that the host has started, or called.
    pub(crate) used: BTreeSet<(u32, bool)>,
    /// The files that reloads have added, in the order they came.
    pub(crate) added_files: Vec<Text>,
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
    pub globals: Globals,
    /// By function of the built scripts, and whether it is called: the same in the code, once the host has used it.
    pub(crate) starts: HashMap<(u32, bool), u32>,
    /// Those of calls that have ended, with no values in them.
    pub(crate) spare_registers: Vec<Registers>,
    /// There is one while a debugger is attached.
    pub(crate) mirror: Option<Mirror>,
    pub(crate) rehearsal: Option<Arc<Rehearsal>>,
}

/// Scripts play with no game. Their host answers each `choose` that waits and has no mock.
#[derive(Default)]
pub struct Rehearsal {
    pub mocks: HashMap<Mocked, u32>,
    pub tells_statements: bool,
}

impl Link {
    /// A host function that the game lacks keeps its index.
    pub(crate) fn new(code: Arc<Code>, built: &Catalog, interface: &Interface, read_global: ReadGlobal) -> Self {
        let (catalog, functions) = (&code.catalog, code.interface.functions.iter().enumerate());
        let host_functions = functions.map(|(index, function)| {
            let mut known = interface.functions.iter();
            known.position(|known| (&known.name, known.scope) == (&function.name, function.scope)).unwrap_or(index)
        });
        let events = built.types.iter().map(|known| {
            catalog.types.iter().position(|named| named.is_event && named.name == known.name).unwrap_or(0) as u32
        });
        Self {
            host_functions: host_functions.collect(),
            events: events.collect(),
            globals: Globals::new(catalog, built, read_global),
            starts: HashMap::default(),
            spare_registers: Vec::new(),
            mirror: None,
            rehearsal: None,
            code,
        }
    }

    #[inline]
    pub(crate) fn host_function(&self, function: usize) -> usize {
        self.host_functions[function]
    }

    pub fn event(&self, built: u32) -> u32 {
        self.events[built as usize]
    }
}
