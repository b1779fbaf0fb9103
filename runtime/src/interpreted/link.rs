//! What a runtime holds to run interpreted code in a compiled game.

use super::{
    Code,
    globals::{Globals, ReadGlobal},
    registers::Registers,
};
use crate::{
    Fault, HashMap, Text,
    tables::{Catalog, Interface, Layouts, Tables},
};
use alloc::{sync::Arc, vec::Vec};
use waitscript_compiler::__private::{Sources, hir::Mocked};

/// What a runtime remembers while its code changes, and across restores.
#[derive(Clone, Default)]
pub(crate) struct Reloading {
    /// The compiled functions that the host has started, or called.
    #[cfg(feature = "hot-reload")]
    pub(crate) used: alloc::collections::BTreeSet<(u32, bool)>,
    /// The files that reloads and packs have added, in the order they came, and the position of each.
    pub(crate) added_files: Arc<(Vec<Text>, HashMap<Text, u32>)>,
    pub(crate) failed_starts: Vec<Fault>,
    #[cfg(feature = "hot-reload")]
    pub(crate) debugger: Option<super::debug::Debugger>,
    #[cfg(feature = "hot-reload")]
    pub watcher: Option<super::watch::Watcher>,
}

/// A pack that the game has accepted.
#[derive(Clone)]
pub(crate) struct Checked {
    pub name: Text,
    pub terms: Terms,
    /// Without the game's interface, which a reload may change.
    #[cfg_attr(not(feature = "hot-reload"), expect(dead_code))]
    pub sources: Arc<Sources>,
    pub code: Arc<Code>,
    /// The game's index of each type in the interface.
    pub games_types: Arc<[u32]>,
}

/// What the host allows a pack.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    pub kept_scopes: Vec<usize>,
    pub may_replace: bool,
}

/// All the code of a runtime that is not compiled.
pub(crate) struct Linked {
    /// There is none while the game's own scripts run compiled.
    pub game: Option<Arc<Code>>,
    /// Each has its place. They are the first of the catalog's.
    pub packs: Vec<Checked>,
    pub catalog: Arc<Catalog>,
    /// Without packs, they are those of the game's code.
    pub layouts: Option<Layouts>,
}

impl Linked {
    pub fn of_game(code: Arc<Code>) -> Self {
        Self { catalog: code.catalog.clone(), game: Some(code), packs: Vec::new(), layouts: None }
    }

    pub fn tables(&self) -> Tables<'_> {
        let layouts = self.layouts.as_ref().or(self.game.as_ref().map(|code| &code.layouts));
        Tables { catalog: &self.catalog, layouts: layouts.map_or(&[], |layouts| layouts) }
    }

    /// The code that has a function, with its number there. There is none for one that is compiled.
    #[inline]
    pub fn code_of(&self, function: u32) -> Option<(&Arc<Code>, u32)> {
        let pack = self.catalog.part_of_function(function).map(|pack| &self.packs[pack as usize].code);
        pack.or(self.game.as_ref()).and_then(|code| Some((code, code.own(function)?)))
    }
}

#[derive(Clone)]
pub(crate) struct Link {
    pub linked: Arc<Linked>,
    /// By host function of the code: its index in the compiled program. A pack has those of its game's code.
    host_functions: Arc<[usize]>,
    /// By type of the compiled program: the same event in the code.
    events: Arc<[u32]>,
    pub globals: Globals,
    /// By function of the built scripts, and whether it is called: the same in the code, once the host has used it.
    #[cfg(feature = "hot-reload")]
    pub(crate) starts: HashMap<(u32, bool), u32>,
    /// Those of calls that have ended, with no values in them.
    pub(crate) spare_registers: Vec<Registers>,
    /// There is one while a debugger is attached.
    #[cfg(feature = "hot-reload")]
    pub(crate) mirror: Option<super::debug::Mirror>,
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
    pub(crate) fn new(linked: Arc<Linked>, built: &Catalog, interface: &Interface, read_global: ReadGlobal) -> Self {
        let reloaded = linked.game.as_deref();
        let host_functions =
            reloaded.iter().flat_map(|code| &code.interface.functions).enumerate().map(|(index, it)| {
                let mut known = interface.functions.iter();
                known.position(|known| (&known.name, known.scope) == (&it.name, it.scope)).unwrap_or(index)
            });
        let events = reloaded.iter().flat_map(|code| {
            built.types.iter().map(|known| {
                code.catalog.types.iter().position(|named| named.is_event && named.name == known.name).unwrap_or(0)
                    as u32
            })
        });
        Self {
            host_functions: host_functions.collect(),
            events: events.collect(),
            globals: Globals::new(&linked.catalog, built, reloaded.is_some(), read_global),
            #[cfg(feature = "hot-reload")]
            starts: HashMap::default(),
            spare_registers: Vec::new(),
            #[cfg(feature = "hot-reload")]
            mirror: None,
            rehearsal: None,
            linked,
        }
    }

    #[inline]
    pub(crate) fn host_function(&self, function: usize) -> usize {
        self.host_functions.get(function).copied().unwrap_or(function)
    }

    #[inline]
    pub fn event(&self, built: u32) -> u32 {
        self.events.get(built as usize).copied().unwrap_or(built)
    }
}
