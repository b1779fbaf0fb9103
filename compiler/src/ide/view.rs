//! A check of some files of a snapshot, with what each name in them stands for.

use super::{
    snapshot::Snapshot,
    stages::{self, Analysis},
};
use crate::{
    builtins::special::Special,
    check::{LocalNote, Meaning},
    diagnostic::Diagnostic,
    hir::{Declared, Function, Program},
    resolve::{Symbol, Symbols},
    span::Span,
    syntax::{
        Word,
        ast::{Item, ItemKind, MemberKind, Name, Type, TypeKind},
    },
};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

pub struct View {
    pub snapshot: Arc<Snapshot>,
    pub program: Program,
    pub symbols: Symbols,
    pub diagnostics: Vec<Diagnostic>,
    /// By the place of their declaration.
    pub locals: HashMap<Span, LocalNote>,
    /// The names in the files that were wanted, declarations included, in source order.
    pub uses: Vec<(Span, Meaning)>,
}

/// The shared functions that waited in the last check of a whole folder, by their scope and name. It stands in for
/// checking those that a file could call, but does not.
#[derive(Default, PartialEq)]
pub struct Waiting(HashSet<(Word, Word)>);

impl Waiting {
    pub fn in_program(program: &Program) -> Self {
        let waiting = program.functions.iter().filter(|function| function.declared.shared && function.flow.waits);
        Self(waiting.map(|function| Self::key(program, function)).collect())
    }

    fn key(program: &Program, function: &Function) -> (Word, Word) {
        (program.scopes[function.declared.scope].declared.name.clone(), function.declared.name.clone())
    }
}

impl View {
    pub fn new(snapshot: Arc<Snapshot>, is_wanted: &dyn Fn(u32) -> bool, waiting: &Waiting) -> Self {
        let Analysis { diagnostics, mut program, symbols, notes } =
            stages::analyse(&snapshot.sources, &snapshot.trees, is_wanted);
        for id in (0..program.functions.len()).filter(|&id| !notes.checked[id]) {
            program.functions[id].flow.waits = waiting.0.contains(&Waiting::key(&program, &program.functions[id]));
        }
        let mut uses: Vec<_> = declarations(&program).map(|(declared, meaning)| (declared.span, meaning)).collect();
        uses.extend(notes.uses);
        snapshot.trees.iter().for_each(|tree| scope_uses(&program, &tree.items, &mut uses));
        // Neither the scope `None` nor the `Main` that statements form is written anywhere.
        uses.retain(|(span, _)| is_wanted(span.file) && span.start < span.end);
        uses.retain(|(span, _)| snapshot.trees[span.file as usize].once_at(span.start).is_none());
        uses.sort_by_key(|(span, _)| *span);
        uses.dedup_by_key(|(span, _)| *span);
        let locals = notes.locals.into_iter().map(|local| (local.name.span, local)).collect();
        Self { snapshot, program, symbols, diagnostics, locals, uses }
    }

    /// The name that an offset is in, or at the end of.
    pub fn use_at(&self, file: u32, offset: u32) -> Option<&(Span, Meaning)> {
        let after = self.uses.partition_point(|(span, _)| (span.file, span.start) <= (file, offset));
        self.uses[..after].last().filter(|(span, _)| span.file == file && offset <= span.end)
    }

    /// Built-ins and locals have none.
    pub fn declared(&self, meaning: &Meaning) -> Option<&Declared> {
        let program = &self.program;
        Some(match *meaning {
            Meaning::Symbol(symbol) => symbol.declared(program),
            Meaning::Field(field) => &program.fields[field].declared,
            Meaning::Variant(named, index) => &program.types[named].variants[index],
            Meaning::Scope(scope) => &program.scopes[scope].parent.map(|_| &program.scopes[scope])?.declared,
            Meaning::Handler(handler) => &program.handlers[handler].declared,
            _ => return None,
        })
    }

    pub fn declaration(&self, meaning: &Meaning) -> Option<Span> {
        if let Meaning::Local(span) = meaning {
            Some(*span)
        } else {
            self.declared(meaning).map(|declared| declared.span)
        }
    }

    /// What is the same for all names that must be spelled alike: a handler and the functions that define it are one.
    pub fn identity(&self, meaning: &Meaning) -> Option<Span> {
        match *meaning {
            Meaning::Symbol(Symbol::Function(function))
                if let Some(handler) = self.program.functions[function].handler =>
            {
                self.declaration(&Meaning::Handler(handler))
            }
            _ => self.declaration(meaning),
        }
    }

    pub fn waits(&self, meaning: &Meaning) -> bool {
        match meaning {
            Meaning::Symbol(Symbol::Function(function)) => self.program.functions[*function].flow.waits,
            Meaning::Symbol(Symbol::Host(host)) => self.program.hosts[*host].wrapper.is_some(),
            Meaning::BuiltIn(name) => Special::named(name).is_some_and(|special| special.waits),
            _ => false,
        }
    }
}

/// All but the parameters of script functions, which are locals.
fn declarations(program: &Program) -> impl Iterator<Item = (&Declared, Meaning)> {
    let functions = (0..program.functions.len())
        .filter(|&id| program.functions[id].wraps.is_none() && program.functions[id].testing.is_none());
    let symbols = (functions.map(Symbol::Function))
        .chain((0..program.hosts.len()).map(Symbol::Host))
        .chain((0..program.types.len()).map(Symbol::Named))
        .chain((0..program.handles.len()).map(Symbol::Handle))
        .chain(program.constants.iter().copied().map(Symbol::Const))
        .chain(program.globals.iter().copied().filter(|&field| !program.is_test_variable(field)).map(Symbol::Global))
        .chain(program.units.iter().flat_map(|unit| &unit.state).copied().map(Symbol::State));
    let fields = (program.types.iter().map(|named| named.fields.clone()))
        .chain(program.hosts.iter().map(|host| host.signature.parameters.clone()))
        .chain(program.handlers.iter().map(|handler| handler.signature.parameters.clone()));
    let variants = program.types.iter().enumerate().flat_map(|(id, named)| {
        named.variants.iter().enumerate().map(move |(index, variant)| (variant, Meaning::Variant(id, index)))
    });
    (symbols.map(|symbol| (symbol.declared(program), Meaning::Symbol(symbol))))
        .chain(fields.flatten().map(|field| (&program.fields[field].declared, Meaning::Field(field))))
        .chain(program.scopes.iter().enumerate().map(|(id, scope)| (&scope.declared, Meaning::Scope(id))))
        .chain(program.handlers.iter().enumerate().map(|(id, handler)| (&handler.declared, Meaning::Handler(id))))
        .chain(variants)
}

/// The names of scopes and of the types of `this`, which are settled before the checker runs.
fn scope_uses(program: &Program, items: &[Item], uses: &mut Vec<(Span, Meaning)>) {
    let scope_use = |name: &Name| {
        let scope = program.scopes.iter().position(|scope| scope.declared.name == name.text)?;
        Some((name.span, Meaning::Scope(scope)))
    };
    for item in items {
        match &item.kind {
            ItemKind::Header(name) => uses.extend(scope_use(name)),
            ItemKind::Script { scope, items, .. } => {
                uses.extend(scope.iter().filter_map(scope_use));
                scope_uses(program, items, uses);
            }
            ItemKind::Scope { parent, members, .. } => {
                uses.extend(parent.iter().filter_map(scope_use));
                for member in members {
                    if let MemberKind::This(Type { kind: TypeKind::Named(name), .. }) = &member.kind
                        && let Some(handle) = program.handles.iter().position(|handle| handle.name == name.text)
                    {
                        uses.push((name.span, Meaning::Symbol(Symbol::Handle(handle))));
                    }
                }
            }
            _ => {}
        }
    }
}
