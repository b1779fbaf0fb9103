//! Enters every declaration in the program and in the tables of names.

use super::unwritable;
use super::{FunctionSyntax, Resolved, Symbol, Symbols, Syntax, scopes::Scopes, units::Found};
use crate::hir::Testing;
use crate::syntax::Word;
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hir::{
        Declared, Field, FieldId, Function, Handler, HostFunction, Modes, NamedType, Program, ScopeId, Signature, Type,
        Unit, UnitId,
    },
    limits,
    span::Span,
    syntax::{
        self,
        ast::{self, Item, ItemKind, Member, MemberKind, Name, Storage, TypeKind},
    },
};
use std::{collections::HashMap, ops::Range, sync::Arc};

struct Declarer<'a, 'd> {
    files: &'a [Arc<syntax::File>],
    program: Program,
    symbols: Symbols,
    syntax: Syntax<'a>,
    diagnostics: &'d mut Diagnostics,
    unit: UnitId,
    scope: ScopeId,
}

pub fn declare<'a>(
    files: &'a [Arc<syntax::File>],
    found: &[Found<'a>],
    scopes: Scopes<'a>,
    units: Vec<Unit>,
    has_tests: bool,
    diagnostics: &mut Diagnostics,
) -> Resolved<'a> {
    let doubtful = files.iter().flat_map(|file| file.doubtful.iter().cloned()).collect();
    let symbols = Symbols {
        by_unit: vec![HashMap::new(); units.len()],
        doubtful,
        modules: units.iter().filter_map(Unit::written_module).cloned().collect(),
        orphans: scopes.orphans,
        ..Symbols::default()
    };
    let program = Program { scopes: scopes.all, units, has_tests, ..Program::default() };
    let mut declarer = Declarer { files, program, symbols, syntax: Syntax::default(), diagnostics, unit: 0, scope: 0 };
    for (unit, found) in found.iter().enumerate() {
        declarer.unit = unit;
        for (scope, members) in scopes.members.iter().enumerate() {
            declarer.scope = scope;
            if declarer.program.scopes[scope].declared.unit == unit {
                members.iter().for_each(|member| declarer.member(member));
            }
        }
        declarer.scope = declarer.program.units[unit].scope;
        found.items.iter().for_each(|item| declarer.item(item));
        declarer.main(found.items);
        found.items.iter().for_each(|item| declarer.onces(item));
        declarer.mark_unit(found);
    }
    scopes.members.iter().enumerate().for_each(|(scope, members)| declarer.this(scope, members));
    found.iter().filter_map(|found| found.module).for_each(|module| declarer.check_module(module));
    declarer.part_twin_globals();
    Resolved { program: declarer.program, symbols: declarer.symbols, syntax: declarer.syntax }
}

/// Reads the modes of a handler or a spawn.
pub fn modes(words: &[Name], diagnostics: &mut Diagnostics) -> Modes {
    words.iter().fold(Modes::default(), |modes, word| {
        let rival = [["once", "restart"], ["push", "interrupt"]].into_iter().find(|pair| pair.contains(&&*word.text));
        if modes.has(&word.text) {
            diagnostics.error(word.span, format!("`{}` is written twice", word.text));
        } else if let Some([a, b]) = rival.filter(|pair| pair.iter().any(|mode| modes.has(mode))) {
            diagnostics.error(word.span, format!("`{a}` and `{b}` exclude each other"));
        }
        modes.with(&word.text)
    })
}

impl<'a> Declarer<'a, '_> {
    /// `start` is where the whole declaration starts, which its doc comment stands before.
    fn declared(&self, name: &Name, start: u32, shared: bool) -> Declared {
        let docs = self.files[name.span.file as usize].docs.get(&start).cloned().unwrap_or_default();
        Declared { name: name.text.clone(), span: name.span, docs, unit: self.unit, scope: self.scope, shared }
    }

    /// Notes what a save may know it by once it has moved.
    fn mark_unit(&mut self, found: &Found<'a>) {
        let file = &self.files[found.span.file as usize];
        let fingerprints = found
            .items
            .iter()
            .filter(|item| !matches!(item.kind, ItemKind::Test(..)))
            .map(|item| file.fingerprints.of(item.span));
        self.program.units[self.unit].fingerprint = fingerprints.fold(1, crate::hashing::mix);
        if found.around.is_none() {
            self.program.renamings.extend(file.renamings.clone());
            let header = found.header.and_then(|header| self.program.renamings.remove(&header.span));
            self.program.renamings.extend(header.map(|renaming| (found.span, renaming)));
        }
    }

    fn item(&mut self, item: &'a Item) {
        let declared = |name| self.declared(name, item.span.start, item.shared);
        let symbol = match &item.kind {
            ItemKind::Function(signature, body) => {
                let (declared, parameters) = (declared(&signature.name), self.signature(signature));
                let syntax = FunctionSyntax {
                    result: signature.result.as_ref(),
                    statements: body.statements.iter().collect(),
                    ..FunctionSyntax::default()
                };
                Symbol::Function(self.function(declared, parameters, syntax))
            }
            ItemKind::Variable(storage, field) => {
                let declared = Declared { shared: item.shared || *storage == Storage::Global, ..declared(&field.name) };
                let field = self.field(declared, field);
                match storage {
                    Storage::Const => Symbol::Const(push(&mut self.program.constants, field)),
                    Storage::State | Storage::Param => {
                        self.program.params.extend((*storage == Storage::Param).then_some(field));
                        Symbol::State(push(&mut self.program.units[self.unit].state, field))
                    }
                    Storage::Global => Symbol::Global(push(&mut self.program.globals, field)),
                }
            }
            ItemKind::Struct(name, fields) => self.record(declared(name), false, fields),
            ItemKind::Event(name, fields) => self.record(Declared { shared: true, ..declared(name) }, true, fields),
            ItemKind::Enum(name, variants) => self.enumeration(declared(name), variants),
            ItemKind::Handle(name) => {
                self.program.handles.push(Declared { shared: true, ..declared(name) });
                if self.program.handles.len() == limits::KINDS + 1 {
                    self.diagnostics
                        .error(name.span, format!("there are more handle types than the limit of {}", limits::KINDS));
                }
                Symbol::Handle(self.program.handles.len() - 1)
            }
            ItemKind::Test(title, body) if self.program.has_tests => return self.test(title, body),
            ItemKind::Test(..)
            | ItemKind::Header(_)
            | ItemKind::Module(_)
            | ItemKind::Scope { .. }
            | ItemKind::Script { .. }
            | ItemKind::Statement(_) => return,
        };
        self.enter_in_unit(symbol);
    }

    /// A test and each of its mocks is a function that no name leads to.
    fn test(&mut self, title: &Name, body: &'a ast::Block) {
        let mut add = |name: &Name, body: &'a ast::Block, mocks, testing| {
            let signature = Signature { parameters: 0..0, result: Type::Nothing, broken: false };
            let syntax =
                FunctionSyntax { statements: body.statements.iter().collect(), mocks, ..FunctionSyntax::default() };
            let function = self.function(self.declared(name, u32::MAX, false), signature, syntax);
            self.program.functions[function].testing = Some(testing);
            function
        };
        let test = add(title, body, None, Testing::Test);
        for statement in &body.statements {
            if let ast::StatementKind::Mock(target, parameters, body) = &statement.kind {
                let name = Name { text: format!("mock {}", target.text).into(), span: target.span };
                add(&name, body, Some((target, &parameters[..])), Testing::Mock(test, None));
            }
        }
    }

    fn onces(&mut self, item: &Item) {
        if matches!(item.kind, ItemKind::Script { .. })
            || matches!(item.kind, ItemKind::Test(..)) && !self.program.has_tests
        {
            return;
        }
        let all = &self.files[item.span.file as usize].onces;
        let [first, end] =
            [item.span.start, item.span.end].map(|at| all.partition_point(|once| once.name.span.start < at));
        for once in &all[first..end] {
            let field = self.field(self.declared(&once.name, u32::MAX, false), once);
            self.program.units[self.unit].state.push(field);
            if let Some(other) =
                self.symbols.by_unit[self.unit].insert(unwritable(&once.name.text), Symbol::State(field))
            {
                let error =
                    Diagnostic::error(once.name.span, "a save could not tell this `once` from another in its file");
                let error = error.related(other.declared(&self.program).span, "the other is here");
                self.diagnostics.push(error.note("put a label of its own before one of them, as in `@second_visit`"));
            }
        }
    }

    fn main(&mut self, items: &'a [Item]) {
        let statements: Vec<_> = items
            .iter()
            .filter_map(|item| if let ItemKind::Statement(statement) = &item.kind { Some(statement) } else { None })
            .collect();
        let mut whole = statements.iter().filter(|statement| !matches!(statement.kind, ast::StatementKind::Broken));
        let Some(first) = whole.next() else { return };
        if let Some(other) = self.symbols.by_unit[self.unit].get("Main") {
            let error = Diagnostic::error(
                first.span,
                "statements at the top level form the function `Main`, but this file declares a `Main` too",
            );
            return self.diagnostics.push(error.related(other.declared(&self.program).span, "it is declared here"));
        }
        let name = Name { text: "Main".into(), span: Span { end: first.span.start, ..first.span } };
        let signature = Signature { parameters: 0..0, result: Type::Nothing, broken: false };
        let declared = self.declared(&name, u32::MAX, false);
        let main = self.function(
            declared,
            signature,
            FunctionSyntax { statements, is_top_level: true, ..FunctionSyntax::default() },
        );
        self.enter_in_unit(Symbol::Function(main));
    }

    fn member(&mut self, member: &'a Member) {
        let declared = |name| self.declared(name, member.span.start, true);
        match &member.kind {
            MemberKind::Function { signature: syntax, waits, shared } => {
                let (declared, signature, host) =
                    (declared(&syntax.name), self.signature(syntax), self.program.hosts.len());
                let wrapper = waits.then(|| {
                    let name = format!("{}.{}", self.program.scope_name(self.scope), declared.name).into();
                    let syntax = FunctionSyntax { result: syntax.result.as_ref(), ..FunctionSyntax::default() };
                    let wrapper = self.function(Declared { name, ..declared.clone() }, signature.clone(), syntax);
                    self.program.functions[wrapper].wraps = Some(host);
                    wrapper
                });
                self.program.hosts.push(HostFunction { declared, signature, wrapper, is_shared: *shared });
                self.syntax.hosts.push(syntax);
                self.share(Symbol::Host(host), syntax.name.text.clone());
            }
            MemberKind::Handler(words, syntax) => self.handler(declared(&syntax.name), words, syntax),
            MemberKind::Event(name, fields) => {
                let event = self.record(declared(name), true, fields);
                self.share(event, name.text.clone());
            }
            MemberKind::This(_) | MemberKind::Broken => {}
        }
    }

    fn handler(&mut self, declared: Declared, words: &[Name], syntax: &'a ast::Signature) {
        if let Some(word) = words.first().filter(|_| syntax.result.is_some()) {
            self.diagnostics.error(word.span, "a handler with a result has no modes: it is called, and never waits");
        }
        if let Some(word) = words.iter().find(|word| &*word.text == "child") {
            self.diagnostics
                .error(word.span, "only a `spawn` makes a `child`: a handler has no function that spawned it");
        }
        let (signature, modes) = (self.signature(syntax), modes(words, self.diagnostics));
        let named = self.symbols.handlers.entry(declared.name.clone()).or_default();
        let mut others = named.iter().map(|&other| &self.program.handlers[other].declared);
        if let Some(first) = others
            .find(|other| self.program.sees(self.scope, other.scope) || self.program.sees(other.scope, self.scope))
        {
            return self.diagnostics.push(twice(&declared, first.span, "in one scope"));
        }
        named.push(self.program.handlers.len());
        self.syntax.handlers.push(syntax);
        self.program.handlers.push(Handler { declared, signature, modes });
    }

    /// Parents come first, so theirs is known.
    fn this(&mut self, scope: ScopeId, members: &[Member]) {
        let mut this = self.program.scopes[scope].parent.and_then(|parent| self.program.scopes[parent].this);
        for member in members {
            let MemberKind::This(ty) = &member.kind else { continue };
            let name = if let (TypeKind::Named(name), false) = (&ty.kind, ty.optional) { &*name.text } else { "" };
            let handle = self.program.handles.iter().position(|handle| *handle.name == *name);
            if this.is_some() && handle != this {
                self.diagnostics.error(
                    member.span,
                    format!(
                        "scope `{}` already has a `this`, of its own or from a parent",
                        self.program.scope_name(scope)
                    ),
                );
            } else if handle.is_none() {
                self.symbols
                    .orphans
                    .extend((scope..self.program.scopes.len()).filter(|&other| self.program.sees(other, scope)));
                if !self.symbols.doubtful.contains(name) {
                    let error = Diagnostic::error(ty.span, "the type of `this` must be a handle type")
                        .note("declare one with `handle Entity`");
                    self.diagnostics.push(error.suggest(name, self.program.handles.iter().map(|handle| &*handle.name)));
                }
            }
            this = this.or(handle);
        }
        self.program.scopes[scope].this = this;
    }

    fn function(&mut self, declared: Declared, signature: Signature, syntax: FunctionSyntax<'a>) -> usize {
        self.program.functions.push(Function::empty(declared, signature));
        self.syntax.functions.push(syntax);
        self.program.functions.len() - 1
    }

    fn signature(&mut self, syntax: &'a ast::Signature) -> Signature {
        let parameters = syntax.parameters.as_deref().unwrap_or_default();
        let named = parameters.iter().map(|parameter| &parameter.name).filter(|name| !name.is_blank());
        self.check_distinct(named, "among these parameters");
        let parameters = self.fields(parameters, limits::PARAMETERS, "parameters");
        Signature { parameters, result: Type::Nothing, broken: syntax.parameters.is_none() }
    }

    fn record(&mut self, declared: Declared, is_event: bool, fields: &'a [ast::Field]) -> Symbol {
        self.check_distinct(fields.iter().map(|field| &field.name), "among these fields");
        let fields = self.fields(fields, if is_event { limits::EVENT_FIELDS } else { limits::STRUCT_VALUES }, "fields");
        self.program.types.push(NamedType {
            declared,
            is_event,
            fields,
            variants: Vec::new(),
            variant_ends: Vec::new(),
        });
        Symbol::Named(self.program.types.len() - 1)
    }

    fn enumeration(&mut self, declared: Declared, syntax: &'a [ast::Variant]) -> Symbol {
        if syntax.is_empty() {
            self.diagnostics.error(declared.span, "an enum needs at least one variant");
        }
        self.check_distinct(syntax.iter().map(|variant| &variant.name), "in this enum");
        let variants = syntax.iter().map(|it| self.declared(&it.name, it.name.span.start, false)).collect();
        let (first, mut variant_ends) = (self.program.fields.len(), Vec::new());
        for variant in syntax {
            self.check_distinct(variant.fields.iter().map(|field| &field.name), "among these fields");
            variant_ends.push((self.fields(&variant.fields, limits::STRUCT_VALUES, "fields").end - first) as u32);
        }
        let fields = first..self.program.fields.len();
        variant_ends.retain(|_| !fields.is_empty());
        self.program.types.push(NamedType { declared, is_event: false, fields, variants, variant_ends });
        Symbol::Named(self.program.types.len() - 1)
    }

    fn fields(&mut self, fields: &'a [ast::Field], limit: usize, noun: &str) -> Range<FieldId> {
        if let Some(extra) = fields.get(limit) {
            self.diagnostics.error(extra.name.span, format!("there are more {noun} here than the limit of {limit}"));
        }
        let first = self.program.fields.len();
        for field in fields.iter().take(limit) {
            self.field(self.declared(&field.name, field.name.span.start, false), field);
        }
        first..self.program.fields.len()
    }

    fn field(&mut self, declared: Declared, syntax: &'a ast::Field) -> FieldId {
        self.program.fields.push(Field { declared, ty: Type::Error, value: None });
        self.syntax.fields.push(syntax);
        self.program.fields.len() - 1
    }

    fn check_distinct<'n>(&mut self, names: impl Iterator<Item = &'n Name>, place: &str) {
        let mut seen = HashMap::new();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.diagnostics.push(twice(&self.declared(name, u32::MAX, false), first, place));
            }
        }
    }

    fn enter_in_unit(&mut self, symbol: Symbol) {
        let declared = symbol.declared(&self.program);
        if let Some(first) = self.symbols.by_unit[self.unit].get(&declared.name) {
            return self.diagnostics.push(twice(declared, first.declared(&self.program).span, "in this file"));
        }
        self.symbols.by_unit[self.unit].insert(declared.name.clone(), symbol);
        if !declared.shared {
            return;
        }
        let module = self.program.units[self.unit].module.as_ref().filter(|_| !matches!(symbol, Symbol::Handle(_)));
        let name: Word = module.map_or(declared.name.clone(), |module| format!("{module}.{}", declared.name).into());
        // Saves and the host know a function by its file, but these by their names alone.
        match symbol {
            _ if self.program.units[self.unit].written_module().is_none() => {}
            Symbol::Global(field) => self.program.fields[field].declared.name = name.clone(),
            Symbol::Named(named) => self.program.types[named].declared.name = name.clone(),
            _ => {}
        }
        self.share(symbol, name);
    }

    /// A value or type of its name would hide it.
    fn check_module(&mut self, module: &Name) {
        let mut namesakes = self.symbols.shared.get(&module.text).into_iter().flatten();
        if let Some(other) =
            namesakes.find(|symbol| matches!(symbol, Symbol::Const(_) | Symbol::Global(_) | Symbol::Named(_)))
        {
            let message =
                format!("`{}` is {} too, so a module cannot have that name", module.text, other.noun(&self.program));
            let error = Diagnostic::error(module.span, message);
            self.diagnostics.push(error.related(other.declared(&self.program).span, "it is declared here"));
        }
    }

    /// Scopes that do not see each other may have globals of one name, which saves and the host must tell apart.
    fn part_twin_globals(&mut self) {
        for symbols in self.symbols.shared.values() {
            let globals =
                || symbols.iter().filter_map(|it| if let Symbol::Global(field) = it { Some(*field) } else { None });
            for field in globals().filter(|_| globals().nth(1).is_some()) {
                let declared = &self.program.fields[field].declared;
                let name = format!("{}.{}", self.program.scope_name(declared.scope), declared.name);
                self.program.fields[field].declared.name = name.into();
            }
        }
    }

    fn share(&mut self, symbol: Symbol, name: Word) {
        let (program, home) = (&self.program, symbol.home(&self.program));
        let (declared, named) = (symbol.declared(program), self.symbols.shared.entry(name).or_default());
        let seen_together =
            |other: &&Symbol| program.sees(home, other.home(program)) || program.sees(other.home(program), home);
        match named.iter().find(seen_together) {
            Some(first) => {
                let place = format!(
                    "where scope `{}` sees both, as both are shared",
                    program.scope_name(home.max(first.home(program)))
                );
                self.diagnostics.push(twice(declared, first.declared(program).span, &place));
            }
            None => named.push(symbol),
        }
    }
}

fn push(list: &mut Vec<FieldId>, field: FieldId) -> FieldId {
    list.push(field);
    field
}

fn twice(second: &Declared, first: Span, place: &str) -> Diagnostic {
    Diagnostic::error(second.span, format!("`{}` is declared twice {place}", second.name))
        .related(first, "the other is here")
}
