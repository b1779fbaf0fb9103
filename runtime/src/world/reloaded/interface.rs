//! Compares what the host sees of two versions of the scripts.

use crate::{
    HashMap, hash_of,
    interpreted::code::Code,
    tables::{Declaration, Interface, Tables},
    world::Program,
};
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use waitscript_compiler::__private::{Diagnostic, Span};
use waitscript_core::Type;

impl<'a> Tables<'a> {
    /// Those that the game was compiled with.
    pub(crate) fn built<P: Program>() -> Self {
        Self { catalog: P::catalog(), layouts: P::layouts() }
    }

    pub(crate) fn of(code: &'a Code) -> Self {
        Self { catalog: &code.catalog, layouts: &code.layouts }
    }

    /// The file of exactly this name.
    pub(crate) fn file_named(self, name: &str) -> Option<u32> {
        self.catalog.file_named(name)
    }

    /// The function that has the file and name of one of `other`'s.
    pub(crate) fn counterpart(self, other: Tables, function: u32) -> Option<u32> {
        let function = other.catalog.function(function);
        self.catalog.find_function(self.file_named(&other.catalog.file(function.file).name)?, &function.name)
    }
}

/// Hashes types with everything in them. Where two versions give one hash, their values have the same form.
struct Shapes<'a> {
    tables: Tables<'a>,
    named: HashMap<u32, u64>,
}

impl<'a> Shapes<'a> {
    fn new(tables: Tables<'a>) -> Self {
        Self { tables, named: HashMap::default() }
    }

    fn of(&mut self, ty: &Type) -> u64 {
        let inner = match ty {
            Type::Handle(handle) => *handle as u64,
            Type::Struct(named) | Type::Enum(named) | Type::Tagged(named) => self.of_named(*named as u32),
            Type::Map(types) => hash_of((self.of(&types.0), self.of(&types.1))),
            Type::List(inner) | Type::Optional(inner) => self.of(inner),
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Line
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Listener(_)
            | Type::Rng
            | Type::Unknown
            | Type::Error => 0,
        };
        hash_of((core::mem::discriminant(ty), inner))
    }

    fn of_named(&mut self, index: u32) -> u64 {
        if let Some(&known) = self.named.get(&index) {
            return known;
        }
        let named = self.tables.catalog.named(index);
        let fields: Vec<_> = named.fields.iter().map(|field| (&field.name, self.of(&field.ty))).collect();
        *self.named.entry(index).or_insert(hash_of((
            &named.name,
            named.is_event,
            &named.variants,
            &named.variant_ends,
            fields,
        )))
    }

    /// Of types that are used in a scope, together with its `this`.
    fn of_all<'k>(&mut self, scope: u8, types: impl IntoIterator<Item = &'k Type>) -> u64 {
        let this = self.tables.catalog.scopes[usize::from(scope)].this;
        types.into_iter().fold(hash_of(this), |hash, ty| hash_of((hash, self.of(ty))))
    }

    fn of_declaration(&mut self, declared: &Declaration) -> u64 {
        hash_of((declared.waits, self.of_all(declared.scope, declared.parameters.iter().chain([&declared.result]))))
    }

    fn of_function(&mut self, function: u32) -> u64 {
        let layout = &self.tables.layouts[function as usize];
        let parameters = layout.variables[..layout.parameters as usize].iter().map(|parameter| &parameter.ty);
        self.of_all(self.tables.catalog.function(function).scope, parameters.chain([&layout.result]))
    }
}

/// What an edit has done that keeps the host from starting or calling a function, if anything.
pub(crate) fn change_of_use(from: Tables, then: u32, to: Tables, now: u32, is_call: bool) -> Option<&'static str> {
    if Shapes::new(from).of_function(then) != Shapes::new(to).of_function(now) {
        return Some("changes its parameters, its result or its `this`");
    }
    (is_call && !to.catalog.function(now).waits.is_empty()).then_some("makes it wait")
}

/// A declaration that the host's code depends on, by its index.
#[derive(Clone, Copy)]
enum Seen {
    Handle(usize),
    Scope(usize),
    Function(usize),
    Handler(usize),
    Type(usize),
    Global(usize),
    State(usize, usize),
}

impl Seen {
    /// The host does without what it does not know, unless it has to implement, start or count it.
    fn may_be_added(self) -> bool {
        matches!(self, Self::Type(_) | Self::Global(_) | Self::State(..))
    }

    fn span(self, code: &Code) -> Span {
        let program = &code.program;
        match self {
            Self::Handle(index) => program.handles[index].span,
            Self::Scope(index) => program.scopes[index].declared.span,
            Self::Function(index) => program.hosts[index].declared.span,
            Self::Handler(index) => program.handlers[index].declared.span,
            Self::Type(index) => program.types[index].declared.span,
            Self::Global(index) => program.fields[program.globals[index]].declared.span,
            Self::State(file, index) => program.fields[program.units[file].state[index]].declared.span,
        }
    }
}

/// By how a message names it: each thing that the host sees, and its shape.
fn seen(tables: Tables, interface: &Interface) -> BTreeMap<String, (Seen, u64)> {
    let (catalog, mut shapes, mut all) = (tables.catalog, Shapes::new(tables), BTreeMap::new());
    // Generated code holds the indexes of handles and scopes, so their order counts.
    for (index, name) in catalog.handles.iter().enumerate() {
        all.insert(format!("handle `{name}`"), (Seen::Handle(index), index as u64));
    }
    for (index, scope) in catalog.scopes.iter().enumerate() {
        all.insert(format!("scope `{}`", scope.name), (Seen::Scope(index), hash_of((index, scope.parent, scope.this))));
    }
    let functions =
        interface.functions.iter().enumerate().map(|(index, it)| ("host function", Seen::Function(index), it));
    let handlers = interface.handlers.iter().enumerate().map(|(index, it)| ("handler", Seen::Handler(index), it));
    for (what, seen, declared) in functions.chain(handlers) {
        let scope = &catalog.scopes[usize::from(declared.scope)].name;
        all.insert(format!("{what} `{}` of scope `{scope}`", declared.name), (seen, shapes.of_declaration(declared)));
    }
    for &index in &interface.shared_types {
        all.insert(
            format!("type `{}`", catalog.named(index).name),
            (Seen::Type(index as usize), shapes.of_named(index)),
        );
    }
    for (index, global) in catalog.globals.iter().enumerate() {
        all.insert(format!("global `{}`", global.name), (Seen::Global(index), shapes.of(&global.ty)));
    }
    for (id, file) in catalog.current_files().iter().enumerate() {
        for (index, field) in file.state.iter().enumerate() {
            let shape = shapes.of_all(file.scope, [&field.ty]);
            all.insert(format!("state `{}` of `{}`", field.name, file.name), (Seen::State(id, index), shape));
        }
    }
    all
}

/// Why the compiled game cannot run this code, if it cannot. `used` are the functions that it has started or called.
pub(crate) fn refusals<P: Program>(code: &Code, used: impl Iterator<Item = (u32, bool)>) -> Vec<Diagnostic> {
    let (built, edited) = (Tables::built::<P>(), Tables::of(code));
    let (mut before, mut refusals) = (seen(built, (P::BRIDGE.interface)()), Vec::new());
    for (what, (seen, shape)) in seen(edited, &code.interface) {
        let change = match before.remove(&what) {
            None if !seen.may_be_added() => "adds",
            Some((_, old)) if old != shape => "changes",
            _ => continue,
        };
        refusals
            .push(Diagnostic::error(seen.span(code), format!("this edit {change} the {what}, which the game sees")));
    }
    let removed = before.into_iter().filter(|(_, (seen, _))| !matches!(seen, Seen::State(..)));
    refusals.extend(
        removed.map(|(what, _)| Diagnostic::unplaced(format!("this edit removes the {what}, which the game sees"))),
    );
    refusals.extend(used.filter_map(|(then, is_call)| {
        let now = edited.counterpart(built, then)?;
        let (change, declared) =
            (change_of_use(built, then, edited, now, is_call)?, &code.program.functions[now as usize].declared);
        Some(Diagnostic::error(declared.span, format!("the game runs `{}`, and this edit {change}", declared.name)))
    }));
    refusals.dedup();
    refusals.into_iter().map(|refusal| refusal.note("build the game again, or undo the edit")).collect()
}
