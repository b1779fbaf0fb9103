//! The names and places of everything in a program.

use super::{
    canonical,
    renamings::{mark_contested, synonyms, variable_was, was},
    settled,
};
use crate::hir::CHILDREN;
use crate::{
    hir::{Action, ActionKind, Declared, FieldId, Function, Program, Purpose, Wait},
    ir::{Machine, Suspension, WaitSite},
    sources::Sources,
    span::Span,
};
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::{Arc, Mutex, PoisonError},
};
use waitscript_core::{
    Text,
    tables::{Catalog, Field, FileInfo, FunctionInfo, Modes, Plan, ScopeInfo, TypeInfo, Was, first_mark},
};

pub fn catalog(
    sources: &Sources,
    program: &Program,
    machines: &[Arc<Machine>],
    assigned: &HashSet<FieldId>,
) -> Catalog {
    let plain = |declared: &Declared| was(program, declared.span, &[""]);
    let mut fingerprints = HashMap::<u64, usize>::new();
    program.units.iter().for_each(|unit| *fingerprints.entry(unit.fingerprint).or_default() += 1);
    let variable = |id: FieldId, is_global| variable(program, id, is_global, assigned);
    let place = |span: Span| sources.file(span.file).line_and_column(span.start);
    let scopes = program.scopes.iter().map(|scope| ScopeInfo {
        name: name(&scope.declared),
        was: plain(&scope.declared),
        parent: scope.parent.map(|parent| parent as u8),
        this: scope.this.map(|handle| handle as u8),
    });
    let types = program.types.iter().map(|named| TypeInfo {
        name: lasting_name(&named.declared),
        is_event: named.is_event,
        was: plain(&named.declared),
        variants_were: named.variants.iter().map(plain).collect(),
        fields: named
            .fields
            .clone()
            .map(|id| Field { name: lasting_name(&program.fields[id].declared), ..field(program, id) })
            .collect(),
        variants: named.variants.iter().map(lasting_name).collect(),
        variant_ends: named.variant_ends[..].into(),
    });
    let files = program.units.iter().map(|unit| FileInfo {
        name: unit.name().as_str().into(),
        path: Text::from(&*sources.file(unit.span.file).path),
        scope: unit.scope as u8,
        state: unit.state.iter().map(|&id| variable(id, false)).collect(),
        was: if unit.release.is_some() { Was::default() } else { was(program, unit.span, &[]) },
        fingerprint: if fingerprints[&unit.fingerprint] == 1 { unit.fingerprint } else { 0 },
        release: unit.release.map(|release| release as u32),
        part: None,
    });
    let wait = |wait: &WaitSite| {
        let (line, column) = place(wait.span);
        (line, column, wait.table_kind())
    };
    let functions = program.functions.iter().zip(machines).enumerate().map(|(id, (function, machine))| FunctionInfo {
        name: name(&function.declared),
        was: function_was(program, function),
        file: function.declared.unit as u32,
        scope: function.declared.scope as u8,
        modes: Modes(program.modes(id).0),
        handler: function.handler.map(|handler| program.handlers[handler].declared.scope as u8),
        recursive: function.flow.recursive,
        depth: function.flow.depth as u32,
        is_scene: function.flow.is_scene,
        menus: waits_for(machine, Purpose::Menu).map(|(id, _)| id).collect(),
        skip_waits: waits_for(machine, Purpose::Skip).map(|(id, _)| id).collect(),
        children: machine
            .fields
            .iter()
            .position(|&local| *machine.locals[local].key == *CHILDREN)
            .map(|field| field as u32),
        place: place(function.declared.span),
        waits: machine.waits.iter().map(wait).collect(),
        plan: plan(machine, function.flow.catches),
    });
    let skips = machines.iter().flat_map(|machine| waits_for(machine, Purpose::Skip));
    let event = |(_, action): (_, &Action)| match action.kind {
        ActionKind::Wait(Wait::Event { event, .. }) => Some(event as u32),
        _ => None,
    };
    let mut catalog = Catalog {
        skip_events: skips.filter_map(event).collect::<BTreeSet<_>>().into_iter().collect(),
        scopes: scopes.collect(),
        handles: program.handles.iter().map(|handle| lasting(&handle.name)).collect(),
        types: types.collect(),
        handles_were: program.handles.iter().map(plain).collect(),
        globals: program.globals.iter().map(|&id| variable(id, true)).collect(),
        files: files.collect(),
        functions: functions.collect(),
        releases: program.kept.releases.clone().into(),
        synonyms: synonyms(program),
        ..Catalog::default()
    };
    mark_contested(&mut catalog);
    catalog
}

fn plan(machine: &Machine, catches: bool) -> Plan {
    let forks = machine.waits.with_ids().filter_map(|(id, wait)| match &wait.kind {
        Suspension::Fork { branches, .. } => Some((id.0, branches.iter().map(|branch| branch.0).collect())),
        Suspension::Action(_) => None,
    });
    Plan {
        catches,
        forks: forks.collect(),
        regions: machine.regions.iter().map(|region| (region.defers.start.0, region.defers.end.0)).collect(),
        nested_ends: machine.defers.iter().map(|defer| defer.nested.end.0).collect(),
    }
}

fn name(declared: &Declared) -> Text {
    Text::from(&*declared.name)
}

/// Serde takes only such names for types, fields and variants.
fn lasting_name(declared: &Declared) -> Text {
    Text::from_static(lasting(&declared.name))
}

fn function_was(program: &Program, function: &Function) -> Was {
    let Declared { span, unit, scope, .. } = function.declared;
    if program.is_kept(&function.declared) || !program.renamings.contains_key(&span) {
        return Was::default();
    }
    let mut was = was(program, span, &[&program.units[unit].name()]);
    // The name of what stands in for a `wait function` starts with its scope's.
    for (_, name) in was.names.iter_mut().filter(|_| function.wraps.is_some()) {
        *name = Text::from(&*format!("{}.{name}", program.scope_name(scope)));
    }
    was
}

fn field(program: &Program, id: FieldId) -> Field {
    let field = &program.fields[id];
    Field {
        name: name(&field.declared),
        ty: settled(&field.ty),
        first: field.value.as_ref().map(canonical),
        was: was(program, field.declared.span, &[""]),
        is_assigned: true,
        first_mark: (0, 0),
        earlier_marks: Box::default(),
        param: program.params.contains(&id).then(|| field.declared.docs.as_str().into()),
    }
}

fn variable(program: &Program, id: FieldId, is_global: bool, assigned: &HashSet<FieldId>) -> Field {
    let field = field(program, id);
    Field {
        was: variable_was(program, id, is_global),
        is_assigned: assigned.contains(&id) || program.kept.old_homes.contains_key(&id),
        first_mark: field.first.as_ref().and_then(|first| first_mark(first, u32::MAX)).unwrap_or_default(),
        earlier_marks: program.kept.first_marks.get(&id).cloned().unwrap_or_default().into(),
        ..field
    }
}

/// Each name is kept once, however often the scripts are compiled.
pub fn lasting(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = names.get(name).copied().unwrap_or_else(|| String::from(name).leak());
    names.insert(lasting);
    lasting
}

fn waits_for(machine: &Machine, purpose: Purpose) -> impl Iterator<Item = (u32, &Action)> {
    let actions = machine.waits.with_ids().filter_map(|(id, wait)| Some((id.0, wait.action()?)));
    actions.filter(move |(_, action)| action.mark.purpose == purpose)
}
