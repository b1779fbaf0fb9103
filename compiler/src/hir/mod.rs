//! The checked program: every name resolved, every value typed, and every effect a statement of its own.

mod code;
mod debug_points;
mod types;

pub use code::*;
pub use debug_points::*;
pub use types::*;

use crate::{
    span::Span,
    syntax::{Word, renamings::Renaming},
};
use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};
use waitscript_core::{
    Value,
    tables::{Outline, PACK_MARK, Release},
};

pub type ScopeId = usize;
pub type UnitId = usize;
pub type FunctionId = usize;
pub type FieldId = usize;

/// The scope `None`.
pub const ROOT_SCOPE: ScopeId = 0;

/// The module of all that a pack declares. No script can write it, so it is none of the game's.
pub const PACK_MODULE: &str = "#pack";

#[derive(Clone, Default)]
pub struct Program {
    /// Each after its parent.
    pub scopes: Vec<Scope>,
    /// Sorted by name.
    pub units: Vec<Unit>,
    pub handles: Vec<Declared>,
    pub types: Vec<NamedType>,
    /// Sorted by unit.
    pub functions: Vec<Function>,
    pub hosts: Vec<HostFunction>,
    pub handlers: Vec<Handler>,
    /// Everything with a name, a type and perhaps a constant value: parameters, fields, constants, state and globals.
    pub fields: Vec<Field>,
    pub globals: Vec<FieldId>,
    pub constants: Vec<FieldId>,
    /// The `state` that only the host sets.
    pub params: BTreeSet<FieldId>,
    pub has_debug_points: bool,
    /// Whether tests are compiled, which they are not for a game.
    pub has_tests: bool,
    pub is_pack: bool,
    /// The name under which a game is loading it as a pack.
    pub pack: Option<String>,
    /// The globals that are a test's variables, so that its mocks can see them, each with its test.
    pub test_variables: Vec<(FieldId, FunctionId)>,
    /// By the span of a declaration's name, or of a unit.
    pub renamings: HashMap<Span, Renaming>,
    /// What is compiled of kept releases.
    pub kept: Kept,
}

#[derive(Clone, Default)]
pub struct Kept {
    /// Newest first.
    pub releases: Vec<Release>,
    /// By function: its outline in its own release, by which saves know it.
    pub outlines: HashMap<FunctionId, Outline>,
    /// By variable that only kept code has: its old home.
    pub old_homes: HashMap<FieldId, String>,
    /// By variable of today's: its first values in the releases.
    pub first_marks: HashMap<FieldId, Vec<(u64, u32)>>,
}

/// What every declaration has.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub name: Word,
    pub span: Span,
    pub docs: String,
    pub unit: UnitId,
    pub scope: ScopeId,
    /// Whether other files can see it.
    pub shared: bool,
}

#[derive(Clone)]
pub struct Scope {
    pub declared: Declared,
    pub parent: Option<ScopeId>,
    /// The handle type of its own or an ancestor's `this`.
    pub this: Option<usize>,
}

/// A file or a `script` block.
#[derive(Clone)]
pub struct Unit {
    /// Folders, file and blocks. An inline script has none.
    pub segments: Vec<String>,
    /// The block's name, or the start of the file.
    pub span: Span,
    pub around: Option<UnitId>,
    pub scope: ScopeId,
    pub scope_from: ScopeFrom,
    pub module: Option<Word>,
    pub state: Vec<FieldId>,
    pub fingerprint: u64,
    /// The kept release that it is a part of. Those come after today's.
    pub release: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScopeFrom {
    Header,
    Folder(String),
    FileAround,
    Nowhere,
    /// Its header names no scope, which has been reported.
    Mistake,
}

/// A struct, event or enum.
#[derive(Clone)]
pub struct NamedType {
    pub declared: Declared,
    pub is_event: bool,
    pub fields: Range<FieldId>,
    /// Only an enum has any.
    pub variants: Vec<Declared>,
    /// By variant, if the enum has fields: where its own end among them.
    pub variant_ends: Vec<u32>,
}

impl NamedType {
    pub fn fields_of(&self, variant: usize) -> Range<FieldId> {
        let own = waitscript_core::fields_of_variant(&self.variant_ends, variant);
        self.fields.start + own.start..self.fields.start + own.end
    }

    /// The variant that has this field.
    pub fn variant_with(&self, field: FieldId) -> usize {
        self.variant_ends.partition_point(|&end| self.fields.start + end as usize <= field)
    }
}

#[derive(Clone)]
pub struct Field {
    pub declared: Declared,
    pub ty: Type,
    pub value: Option<Value>,
}

#[derive(Clone)]
pub struct Signature {
    pub parameters: Range<FieldId>,
    pub result: Type,
    /// Whether a syntax error hid the parameters.
    pub broken: bool,
}

#[derive(Clone)]
pub struct HostFunction {
    pub declared: Declared,
    pub signature: Signature,
    /// For a `wait function`, the script function that only calls it, so that it can be spawned.
    pub wrapper: Option<FunctionId>,
    /// Whether other scopes may call it on a handle.
    pub is_shared: bool,
}

#[derive(Clone)]
pub struct Handler {
    pub declared: Declared,
    pub signature: Signature,
    pub modes: Modes,
}

#[derive(Clone)]
pub struct Function {
    pub declared: Declared,
    pub signature: Signature,
    pub handler: Option<usize>,
    pub wraps: Option<usize>,
    pub testing: Option<Testing>,
    /// The parameters come first.
    pub locals: Vec<Local>,
    /// Lowering takes it.
    pub body: Vec<Statement>,
    pub debug_points: DebugPoints,
    pub fingerprint: u64,
    pub flow: Flow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Testing {
    Test,
    /// With its test, and once it is checked what it stands in for.
    Mock(FunctionId, Option<Mocked>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mocked {
    Function(FunctionId),
    Host(usize),
}

/// What follows from who calls whom.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    pub waits: bool,
    pub recursive: bool,
    /// Whether it has a `jump`, or one leads to it.
    pub is_scene: bool,
    /// Whether a fault may run defers, or give up waits, before it has left the function.
    pub catches: bool,
    /// Callees come first, except within a recursion.
    pub order: usize,
    /// The length of the longest chain of calls that it starts.
    pub depth: usize,
}

impl Flow {
    /// Whether its calls are noted while they run, for a fault's trace and the limit on recursion.
    pub fn is_noted(self) -> bool {
        self.catches || self.recursive
    }
}

/// Start modes, with the bits that the runtime gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes(pub u8);

impl Modes {
    pub const NAMES: [&str; 5] = ["persistent", "once", "restart", "push", "interrupt"];

    fn bit(name: &str) -> u8 {
        Self::NAMES.iter().position(|&known| known == name).map_or(0, |index| 1 << index)
    }

    pub fn has(self, name: &str) -> bool {
        self.0 & Self::bit(name) != 0
    }

    pub fn with(self, name: &str) -> Self {
        Self(self.0 | Self::bit(name))
    }
}

impl Function {
    /// Before its body is checked.
    pub(crate) fn empty(declared: Declared, signature: Signature) -> Self {
        let (locals, body, flow) = (Vec::new(), Vec::new(), Flow::default());
        Self {
            declared,
            signature,
            handler: None,
            wraps: None,
            testing: None,
            locals,
            body,
            debug_points: Default::default(),
            fingerprint: 0,
            flow,
        }
    }
}

impl Unit {
    /// Before anything is declared in it.
    pub(crate) fn empty(
        segments: Vec<String>,
        span: Span,
        around: Option<UnitId>,
        scope: ScopeId,
        scope_from: ScopeFrom,
    ) -> Self {
        Self {
            segments,
            span,
            around,
            scope,
            scope_from,
            module: None,
            state: Vec::new(),
            fingerprint: 0,
            release: None,
        }
    }

    /// Whether it is a part of the interface that a pack is checked against.
    pub fn is_games(&self) -> bool {
        self.segments.first().is_some_and(|first| first == crate::sources::GAME_FOLDER)
    }

    /// Without the folder of a game's interface.
    pub fn own_name(&self) -> String {
        self.segments[usize::from(self.is_games())..].join("/")
    }

    /// The one that other files name its declarations by.
    pub fn written_module(&self) -> Option<&Word> {
        self.module.as_ref().filter(|module| ***module != *PACK_MODULE)
    }

    /// As level data names it: `entity/vein`.
    pub fn name(&self) -> String {
        self.segments.join("/")
    }
}

impl Program {
    /// Whether it is a part of a kept release, which the host does not see.
    pub fn is_kept(&self, declared: &Declared) -> bool {
        self.units.get(declared.unit).is_some_and(|unit| unit.release.is_some())
    }

    /// Whether this is a pack, and that is its game's. A function of the game is known only by its head.
    pub fn is_games(&self, declared: &Declared) -> bool {
        self.units.get(declared.unit).is_some_and(Unit::is_games)
    }

    pub fn name_in_runtime(&self, unit: &Unit) -> String {
        match &self.pack {
            Some(pack) if !unit.is_games() => format!("{pack}{PACK_MARK}{}", unit.name()),
            Some(_) => unit.own_name(),
            None => unit.name(),
        }
    }

    pub fn is_test_variable(&self, field: FieldId) -> bool {
        self.test_variables.binary_search_by_key(&field, |(own, _)| *own).is_ok()
    }

    /// Whether some kept release runs another function in its place.
    pub fn is_replaced(&self, function: FunctionId) -> bool {
        let mut versions = self.kept.releases.iter().filter_map(|release| release.called_as(function as u32));
        versions.any(|kept| kept.version != kept.called_as)
    }

    /// The scope, then its parent, and so on up to `None`.
    pub fn lineage(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// Whether `scope` has the names of `other`.
    pub fn sees(&self, scope: ScopeId, other: ScopeId) -> bool {
        self.lineage(scope).any(|ancestor| ancestor == other)
    }

    /// Within a recursion there is no such order.
    pub fn callees_first(&self) -> Vec<FunctionId> {
        let mut functions: Vec<_> = (0..self.functions.len()).collect();
        functions.sort_by_key(|&function| self.functions[function].flow.order);
        functions
    }

    /// The file whose `state` has this variable, and whether each owner has its own.
    pub fn home_of_state(&self, field: FieldId) -> (u32, bool) {
        let file = self.fields[field].declared.unit;
        (file as u32, self.scopes[self.units[file].scope].this.is_some())
    }

    pub fn scope_name(&self, scope: ScopeId) -> &str {
        &self.scopes[scope].declared.name
    }

    pub fn modes(&self, function: FunctionId) -> Modes {
        self.functions[function].handler.map_or(Modes::default(), |handler| self.handlers[handler].modes)
    }

    pub fn fields_of(&self, named: usize) -> &[Field] {
        &self.fields[self.types[named].fields.clone()]
    }

    pub fn parameters(&self, signature: &Signature) -> &[Field] {
        &self.fields[signature.parameters.clone()]
    }

    /// As a script would declare it: `Walk(steps: int) -> bool`.
    pub fn show_signature(&self, name: &str, signature: &Signature) -> String {
        let show = |field: &Field| format!("{}: {}", field.declared.name, self.type_name(&field.ty));
        let parameters: Vec<_> = self.parameters(signature).iter().map(show).collect();
        let result = Some(&signature.result).filter(|&result| *result != Type::Nothing);
        let result = result.map_or(String::new(), |result| format!(" -> {}", self.type_name(result)));
        format!("{name}({}){result}", parameters.join(", "))
    }
}
