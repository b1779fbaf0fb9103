//! Adds what is needed of a kept release to today's program, with its names bound to today's declarations.

use super::lookup::KeptRecord;
use super::{Resolved, Symbol};
use crate::{
    hir::{
        Declared, Field, FieldId, Function, FunctionId, NamedType, ROOT_SCOPE, ScopeFrom, ScopeId, Signature, Type,
        Unit, UnitId,
    },
    syntax::Word,
};
use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};
use waitscript_core::tables::{GLOBALS, KEPT_HOME};

/// What a release's declarations are today, each list by the release's own ids.
#[derive(Default)]
pub struct Lineage {
    pub scopes: Vec<Option<ScopeId>>,
    pub handles: Vec<Option<usize>>,
    pub types: Vec<Option<usize>>,
    pub hosts: Vec<Option<usize>>,
    pub variables: HashMap<FieldId, Symbol>,
}

/// What to add of one release.
#[derive(Default)]
pub struct Graft {
    pub lineage: Lineage,
    /// By old function: the one that its name means now.
    pub called_as: Vec<Option<FunctionId>>,
    /// In order. They take the next ids.
    pub functions: Vec<FunctionId>,
    /// The variables that those use, and that today's scripts do not have.
    pub variables: BTreeSet<FieldId>,
}

struct Grafter<'g, 'a> {
    today: &'g mut Resolved<'a>,
    old: &'g Resolved<'a>,
    graft: &'g Graft,
    release: usize,
    units: HashMap<UnitId, UnitId>,
    /// By old type, and by old constant or variable.
    types: HashMap<usize, usize>,
    fields: HashMap<FieldId, Symbol>,
}

pub fn graft<'a>(today: &mut Resolved<'a>, old: &Resolved<'a>, graft: &Graft) {
    let release = today.symbols.kept_shared.len();
    let mut grafter =
        Grafter { today, old, graft, release, units: HashMap::new(), types: HashMap::new(), fields: HashMap::new() };
    if !graft.functions.is_empty() {
        grafter.add_units();
        grafter.add_types();
        grafter.add_values();
        graft.functions.iter().for_each(|&function| grafter.add_function(function));
    }
    let bound = |symbols: &Vec<Symbol>| symbols.iter().filter_map(|&symbol| grafter.bound(symbol)).collect();
    let shared = old.symbols.shared.iter().map(|(name, symbols)| (name.clone(), bound(symbols))).collect();
    for (&was, &is) in &grafter.units {
        let names =
            old.symbols.by_unit[was].iter().filter_map(|(name, &symbol)| Some((name.clone(), grafter.bound(symbol)?)));
        grafter.today.symbols.by_unit[is] = names.collect::<HashMap<Word, _>>();
    }
    let orders = grafter.field_orders();
    today.symbols.kept_fields.extend(orders);
    today.symbols.modules.extend(old.symbols.modules.iter().cloned());
    today.symbols.kept_shared.push(shared);
}

impl Grafter<'_, '_> {
    fn bound(&self, symbol: Symbol) -> Option<Symbol> {
        let lineage = &self.graft.lineage;
        match symbol {
            Symbol::Function(function) => self.graft.called_as[function].map(Symbol::Function),
            Symbol::Host(host) => lineage.hosts[host].map(Symbol::Host),
            Symbol::Handle(handle) => lineage.handles[handle].map(Symbol::Handle),
            Symbol::Named(named) => lineage.types[named].or(self.types.get(&named).copied()).map(Symbol::Named),
            Symbol::Const(field) | Symbol::State(field) | Symbol::Global(field) => {
                lineage.variables.get(&field).or(self.fields.get(&field)).copied()
            }
        }
    }

    fn field_orders(&self) -> Vec<(KeptRecord, Vec<Word>)> {
        let old = &self.old.program;
        let names = |fields: Range<FieldId>| old.fields[fields].iter().map(|it| it.declared.name.clone()).collect();
        let mut orders = Vec::new();
        for (named, heir) in old.types.iter().zip(&self.graft.lineage.types) {
            let Some(heir) = *heir else { continue };
            orders.push(((self.release, heir, "".into()), names(named.fields.clone())));
            for (index, variant) in named.variants.iter().enumerate() {
                orders.push(((self.release, heir, variant.name.clone()), names(named.fields_of(index))));
            }
        }
        orders
    }

    fn scope(&self, old: ScopeId) -> ScopeId {
        self.old.program.lineage(old).find_map(|scope| self.graft.lineage.scopes[scope]).unwrap_or(ROOT_SCOPE)
    }

    fn declared(&self, old: &Declared) -> Declared {
        Declared { unit: self.units[&old.unit], scope: self.scope(old.scope), shared: false, ..old.clone() }
    }

    fn add_unit(&mut self, old: &Unit, segments: Vec<String>, scope: ScopeId) -> UnitId {
        let unit =
            Unit::empty(segments, old.span, old.around.map(|around| self.units[&around]), scope, ScopeFrom::Header);
        self.today.program.units.push(Unit { release: Some(self.release), module: old.module.clone(), ..unit });
        self.today.symbols.by_unit.push(HashMap::new());
        self.today.program.units.len() - 1
    }

    fn add_units(&mut self) {
        let (old, graft) = (&self.old.program, self.graft);
        let functions = graft.functions.iter().map(|&function| &old.functions[function].declared);
        let constants = old.constants.iter().filter(|&&field| old.fields[field].declared.shared);
        let values = constants.chain(&graft.variables).map(|&field| &old.fields[field].declared);
        let types = old.types.iter().zip(&graft.lineage.types).filter(|(_, heir)| heir.is_none());
        let homes =
            functions.chain(values).chain(types.map(|(named, _)| &named.declared)).map(|declared| declared.unit);
        let needed: BTreeSet<_> =
            homes.flat_map(|unit| std::iter::successors(Some(unit), |&unit| old.units[unit].around)).collect();
        for was in needed {
            let unit = &old.units[was];
            let is = self.add_unit(unit, vec![format!("{KEPT_HOME}{}", unit.name())], self.scope(unit.scope));
            self.units.insert(was, is);
        }
    }

    fn add_field(&mut self, old: FieldId) -> FieldId {
        let declared = self.declared(&self.old.program.fields[old].declared);
        self.today.program.fields.push(Field { declared, ty: Type::Error, value: None });
        self.today.syntax.fields.push(self.old.syntax.fields[old]);
        self.today.program.fields.len() - 1
    }

    fn add_fields(&mut self, old: Range<FieldId>) -> Range<FieldId> {
        let first = self.today.program.fields.len();
        old.for_each(|field| _ = self.add_field(field));
        first..self.today.program.fields.len()
    }

    /// Whether a newer release has already added this type or variable.
    fn is_copy_of(&self, new: &Declared, old: &Declared) -> bool {
        let home = || self.today.program.units[new.unit].name();
        new.name == old.name && home().strip_prefix(KEPT_HOME) == Some(&self.old.program.units[old.unit].name())
    }

    fn add_types(&mut self) {
        for (id, named) in
            self.old.program.types.iter().enumerate().filter(|(id, _)| self.graft.lineage.types[*id].is_none())
        {
            let known = self.today.program.types.iter().position(|new| self.is_copy_of(&new.declared, &named.declared));
            let copy = known.unwrap_or_else(|| {
                let (declared, fields) = (self.declared(&named.declared), self.add_fields(named.fields.clone()));
                self.today.program.types.push(NamedType {
                    declared,
                    is_event: named.is_event,
                    fields,
                    variants: named.variants.clone(),
                    variant_ends: named.variant_ends.clone(),
                });
                self.today.program.types.len() - 1
            });
            self.types.insert(id, copy);
        }
    }

    /// Constants are the release's own. A variable that is gone lives on as `state` of the kept code.
    fn add_values(&mut self) {
        let old = &self.old.program;
        for &field in &old.constants {
            if self.units.contains_key(&old.fields[field].declared.unit) {
                let copy = self.add_field(field);
                self.today.program.constants.push(copy);
                self.fields.insert(field, Symbol::Const(copy));
            }
        }
        for &field in &self.graft.variables {
            let (declared, is_global) = (&old.fields[field].declared, old.globals.contains(&field));
            let home = if is_global { GLOBALS.into() } else { old.units[declared.unit].name() };
            let program = &self.today.program;
            let mut known = program.kept.old_homes.iter();
            let known =
                known.find(|(copy, known)| **known == home && program.fields[**copy].declared.name == declared.name);
            let copy = known.map(|(copy, _)| *copy).unwrap_or_else(|| self.add_variable(field, home));
            self.fields.insert(field, Symbol::State(copy));
        }
    }

    fn add_variable(&mut self, old: FieldId, home: String) -> FieldId {
        let (copy, was) = (self.add_field(old), self.old.program.fields[old].declared.unit);
        let mut unit = self.units[&was];
        // A global has no owner, whatever the scope of its file. Its first value sees that file's constants.
        if home == GLOBALS {
            let around = Some(unit);
            unit = self.add_unit(&self.old.program.units[was], vec![format!("{KEPT_HOME}{GLOBALS}")], ROOT_SCOPE);
            self.today.program.units[unit].around = around;
        }
        let program = &mut self.today.program;
        let declared = &mut program.fields[copy].declared;
        (declared.unit, declared.scope) = (unit, program.units[unit].scope);
        program.units[unit].state.push(copy);
        program.kept.old_homes.insert(copy, home);
        copy
    }

    fn add_function(&mut self, old: FunctionId) {
        let function = &self.old.program.functions[old];
        let signature = Signature {
            parameters: self.add_fields(function.signature.parameters.clone()),
            ..function.signature.clone()
        };
        self.today.program.functions.push(Function::empty(self.declared(&function.declared), signature));
        self.today.syntax.functions.push(self.old.syntax.functions[old].clone());
    }
}
