//! What a name means in a file, and why it means nothing.

use crate::{
    diagnostic::Diagnostic,
    hir::{Declared, FieldId, FunctionId, Program, ROOT_SCOPE, ScopeFrom, ScopeId, UnitId},
    span::Span,
    syntax::{
        File, Word,
        ast::{Item, ItemKind, Name},
    },
};
use std::collections::BTreeSet;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

pub const HANDLER_HINT: &str = "each file has its own handlers; call one on a handle, as in `door.OnUse()`, or move its work to a \
    `shared function` with another name";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Function(FunctionId),
    Host(usize),
    Const(FieldId),
    State(FieldId),
    Global(FieldId),
    /// A struct, event or enum.
    Named(usize),
    Handle(usize),
}

/// What a name is wanted as. A local may share a name with a function or a type without hiding it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Value,
    Global,
    Callable,
    Type,
}

impl Symbol {
    pub fn is(self, class: Class) -> bool {
        match class {
            Class::Value => matches!(self, Self::Const(_) | Self::State(_) | Self::Global(_)),
            Class::Global => matches!(self, Self::Global(_)),
            Class::Callable => matches!(self, Self::Function(_) | Self::Host(_) | Self::Named(_)),
            Class::Type => matches!(self, Self::Named(_) | Self::Handle(_)),
        }
    }

    pub fn declared(self, program: &Program) -> &Declared {
        match self {
            Self::Function(function) => &program.functions[function].declared,
            Self::Host(host) => &program.hosts[host].declared,
            Self::Const(field) | Self::State(field) | Self::Global(field) => &program.fields[field].declared,
            Self::Named(named) => &program.types[named].declared,
            Self::Handle(handle) => &program.handles[handle],
        }
    }

    /// The scope that a script must be within to see it, if it is shared.
    pub fn home(self, program: &Program) -> ScopeId {
        match self {
            Self::Const(_) | Self::Handle(_) => ROOT_SCOPE,
            Self::Named(named) if !program.types[named].is_event => ROOT_SCOPE,
            _ => self.declared(program).scope,
        }
    }

    pub fn noun(self, program: &Program) -> &'static str {
        match self {
            Self::Function(_) | Self::Host(_) => "a function",
            Self::Const(_) => "a const",
            Self::State(_) => "a state variable",
            Self::Global(_) => "a global",
            Self::Named(named) if program.types[named].is_event => "an event",
            Self::Named(named) if program.types[named].variants.is_empty() => "a struct",
            Self::Named(_) => "an enum",
            Self::Handle(_) => "a handle type",
        }
    }
}

/// What a variable that the script does not declare is found by.
pub fn unwritable(name: &str) -> Word {
    format!("#{name}").into()
}

/// A kept release, a type of today, and what the release called one of its variants if it is an enum.
pub type KeptRecord = (usize, usize, Word);

#[derive(Clone, Default)]
pub struct Symbols {
    pub by_unit: Vec<HashMap<Word, Symbol>>,
    /// Those of a module are here as `Mines.Intro`.
    pub shared: HashMap<Word, Vec<Symbol>>,
    pub modules: BTreeSet<Word>,
    /// By kept release: what its shared names mean today.
    pub kept_shared: Vec<HashMap<Word, Vec<Symbol>>>,
    /// The fields that it had, which kept code may give or bind by position.
    pub kept_fields: HashMap<KeptRecord, Vec<Word>>,
    pub handlers: HashMap<Word, Vec<usize>>,
    /// Names that a syntax error may have hidden the declarations of.
    pub doubtful: HashSet<Word>,
    /// Scopes that may lack names because of a mistake in their parents.
    pub orphans: HashSet<ScopeId>,
    /// Whether some file could not be read at all.
    pub incomplete: bool,
}

impl Symbols {
    /// Whether a mistake that has been reported leaves it unclear what the scope of this code has.
    pub fn is_unclear(&self, program: &Program, unit: UnitId, scope: ScopeId) -> bool {
        program.units[unit].scope_from == ScopeFrom::Mistake || self.orphans.contains(&scope)
    }

    pub fn shared_in(&self, program: &Program, unit: UnitId) -> &HashMap<Word, Vec<Symbol>> {
        program.units[unit].release.map_or(&self.shared, |release| &self.kept_shared[release])
    }

    /// The shared ones of this name: those of the file's module, and then those of none.
    pub fn shared_as(&self, program: &Program, unit: UnitId, name: &str) -> [&[Symbol]; 2] {
        let named = |name: &str| self.shared_in(program, unit).get(name).map_or(&[][..], Vec::as_slice);
        [program.units[unit].module.as_ref().map_or(&[][..], |module| named(&format!("{module}.{name}"))), named(name)]
    }

    /// Those of this name in any module, each with its module.
    pub fn in_modules<'a>(&'a self, program: &Program, unit: UnitId, name: &str) -> Vec<(&'a Word, Symbol)> {
        let named = |module: &Word| self.shared_in(program, unit).get(&*format!("{module}.{name}"));
        self.modules
            .iter()
            .flat_map(|module| named(module).into_iter().flatten().map(move |&it| (module, it)))
            .collect()
    }

    /// The file's own names come first, then the constants and types of the files around it, then the shared ones.
    pub fn find(&self, program: &Program, unit: UnitId, scope: ScopeId, name: &str, class: Class) -> Option<Symbol> {
        let own = self.by_unit[unit].get(name);
        let around = std::iter::successors(program.units[unit].around, |&unit| program.units[unit].around);
        let inherited =
            around.filter_map(|unit| self.by_unit[unit].get(name)).filter(|symbol| is_inherited(program, **symbol));
        let in_scope =
            |symbol: &&Symbol| program.sees(scope, symbol.home(program)) || self.is_unclear(program, unit, scope);
        let shared = self.shared_as(program, unit, name).into_iter().flatten().filter(in_scope);
        own.into_iter().chain(inherited).chain(shared).copied().find(|symbol| symbol.is(class))
    }

    /// Every name of this class that the code can see, in no fixed order.
    pub fn visible<'a>(
        &'a self,
        program: &'a Program,
        unit: UnitId,
        scope: ScopeId,
        class: Class,
    ) -> impl Iterator<Item = &'a str> {
        let units = std::iter::successors(Some(unit), |&unit| program.units[unit].around);
        let names = units.flat_map(|unit| self.by_unit[unit].keys()).chain(self.shared.keys());
        let in_own_module =
            move |name: &'a str| name.strip_prefix(program.units[unit].module.as_deref()?)?.strip_prefix('.');
        names
            .map(move |name| in_own_module(name).unwrap_or(name))
            .filter(move |name| !name.starts_with('#') && self.find(program, unit, scope, name, class).is_some())
    }

    pub fn handler(&self, program: &Program, scope: ScopeId, name: &str) -> Option<usize> {
        let named = self.handlers.get(name)?.iter();
        named.copied().find(|&handler| program.sees(scope, program.handlers[handler].declared.scope))
    }

    /// The error for a name that exists, but in another scope.
    pub fn out_of_scope(
        &self,
        program: &Program,
        unit: UnitId,
        scope: ScopeId,
        name: &Name,
        class: Class,
    ) -> Option<Diagnostic> {
        let others: Vec<_> =
            self.shared_as(program, unit, &name.text).into_iter().flatten().filter(|symbol| symbol.is(class)).collect();
        let homes: Vec<_> =
            others.iter().map(|symbol| format!("`{}`", program.scope_name(symbol.home(program)))).collect();
        let (text, first) = (&name.text, others.first()?);
        let message = format!(
            "`{}` belongs to scope {}, but this script is in scope `{}`",
            name.text,
            homes.join(" and "),
            program.scope_name(scope)
        );
        let hint = match first {
            Symbol::Function(_) => {
                Some(format!("a shared function of another scope is called for an owner: `{text}(…) as owner`"))
            }
            Symbol::Host(host) if program.hosts[*host].is_shared => {
                Some(format!("call it on a handle: `other.{text}(…)`"))
            }
            Symbol::Host(_) => Some(format!(
                "call it in a `shared function` of scope {}, and call that with `as`; or move this script to that scope",
                homes[0]
            )),
            _ => None,
        };
        Some(Diagnostic::error(name.span, message).maybe_note(why_in_scope(program, unit, scope)).maybe_note(hint))
    }

    /// The error for a name that exists, but in another module.
    pub fn out_of_module(&self, program: &Program, unit: UnitId, name: &Name, class: Class) -> Option<Diagnostic> {
        let found = self.in_modules(program, unit, &name.text).into_iter().filter(|(_, symbol)| symbol.is(class));
        let names: Vec<_> = found.map(|(module, _)| format!("{module}.{}", name.text)).collect();
        let error =
            Diagnostic::error(name.span, format!("`{}` belongs to a module that this file is not in", name.text));
        Some(error.note(format!("write `{}`", names.join("` or `"))).replace_with(names.first()?))
    }

    /// The error for a name that exists, but is private to another file.
    pub fn private(&self, program: &Program, files: &[Arc<File>], name: &Name, class: Class) -> Option<Diagnostic> {
        let (module, own) = name.text.split_once('.').map_or((None, &*name.text), |(module, own)| (Some(module), own));
        let homes = self
            .by_unit
            .iter()
            .zip(&program.units)
            .filter(|(_, it)| module.is_none() || it.module.as_deref() == module);
        let symbol = homes.filter_map(|(names, _)| names.get(own)).find(|symbol| symbol.is(class))?;
        let declared = symbol.declared(program);
        let owner = program.units[declared.unit].name();
        let owner = if owner.is_empty() { "the script around this one".into() } else { format!("`{owner}`") };
        let error = Diagnostic::error(name.span, format!("`{}` is private to {owner}", name.text))
            .related(declared.span, "it is declared here");
        if matches!(symbol, Symbol::State(_)) {
            return Some(error.note("make it a `global`, or write a `shared` function there that uses it"));
        }
        if matches!(symbol, Symbol::Function(_)) && self.handler(program, declared.scope, &name.text).is_some() {
            return Some(error.note(HANDLER_HINT));
        }
        if &*name.text == "Main" {
            return Some(error.note("move its statements to a `shared function` with another name"));
        }
        let error = error.note("declare it `shared` to use it in other files");
        Some(match declaration_at(&files[declared.span.file as usize].items, declared.span) {
            Some(item) => error.replace(Span { end: item.span.start, ..item.span }, "shared "),
            None => error,
        })
    }
}

/// There is none for the `Main` that statements form.
fn declaration_at(items: &[Item], name: Span) -> Option<&Item> {
    let item = items.get(items.partition_point(|item| item.span.end <= name.start))?;
    match &item.kind {
        ItemKind::Script { items, .. } => declaration_at(items, name),
        ItemKind::Statement(_) => None,
        _ => Some(item),
    }
}

fn is_inherited(program: &Program, symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Const(_) | Symbol::Handle(_))
        || matches!(symbol, Symbol::Named(named) if !program.types[named].is_event)
}

/// Says why a file is in its scope. Code within a `scope` declaration needs no reason.
pub fn why_in_scope(program: &Program, unit: UnitId, scope: ScopeId) -> Option<String> {
    let (unit, name) = (Some(&program.units[unit]).filter(|unit| unit.scope == scope)?, program.scope_name(scope));
    Some(match &unit.scope_from {
        ScopeFrom::Header | ScopeFrom::Mistake => format!("it is in `{name}` because of its header, `in {name}`"),
        ScopeFrom::Folder(folder) => format!("it is in `{name}` because of its folder, `{folder}`"),
        ScopeFrom::FileAround => format!("it is in `{name}` because the file around it is"),
        ScopeFrom::Nowhere => {
            "it has no scope: give it a header such as `in Game`, or move it to a folder named like a scope".into()
        }
    })
}
