//! Finds what an edit changes that the compiled game depends on.

use super::interface::{Shapes, change_of_use};
use crate::{
    hash_of,
    interpreted::code::Code,
    tables::{Declaration, Interface, Tables},
    world::Program,
};
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use waitscript_compiler::__private::{Diagnostic, Span};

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
        all.insert(format!("{what} `{}` of scope `{scope}`", declared.name), (seen, shape_of(declared, &mut shapes)));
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
    for (id, file) in catalog.files_in(None).map(|id| (id as usize, catalog.file(id))) {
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

fn shape_of(declared: &Declaration, shapes: &mut Shapes<'_>) -> u64 {
    hash_of((declared.waits, shapes.of_all(declared.scope, declared.parameters.iter().chain([&declared.result]))))
}
