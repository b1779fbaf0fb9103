//! The names and places of everything in a program.

use super::{canonical, settled};
use crate::{
    hir::{ActionKind, Declared, FieldId, Program, Wait},
    ir::{Machine, Suspension, WaitSite},
    sources::Sources,
    span::Span,
};
use waitscript_core::{
    Text,
    tables::{Catalog, Field, FileInfo, FunctionInfo, Modes, Plan, ScopeInfo, TypeInfo, WaitKind},
};

pub fn catalog(sources: &Sources, program: &Program, machines: &[Machine]) -> Catalog {
    let place = |span: Span| sources.file(span.file).line_and_column(span.start);
    let scopes = program.scopes.iter().map(|scope| ScopeInfo {
        name: name(&scope.declared),
        parent: scope.parent.map(|parent| parent as u8),
        this: scope.this.map(|handle| handle as u8),
    });
    let types = program.types.iter().map(|named| TypeInfo {
        name: name(&named.declared),
        is_event: named.is_event,
        fields: fields(program, named.fields.clone()),
        variants: named.variants.iter().map(name).collect(),
    });
    let files = program.units.iter().map(|unit| FileInfo {
        name: unit.name().as_str().into(),
        path: Text::from(&*sources.file(unit.span.file).path),
        scope: unit.scope as u8,
        state: fields(program, unit.state.iter().copied()),
    });
    let wait = |wait: &WaitSite| {
        let (line, column) = place(wait.span);
        (line, column, wait_kind(wait))
    };
    let functions = program.functions.iter().zip(machines).enumerate().map(|(id, (function, machine))| FunctionInfo {
        name: name(&function.declared),
        file: function.declared.unit as u32,
        scope: function.declared.scope as u8,
        modes: Modes(program.modes(id).0),
        recursive: function.flow.recursive,
        place: place(function.declared.span),
        waits: machine.waits.iter().map(wait).collect(),
        plan: plan(machine, function.flow.catches),
    });
    Catalog {
        scopes: scopes.collect(),
        handles: program.handles.iter().map(name).collect(),
        types: types.collect(),
        globals: fields(program, program.globals.iter().copied()),
        files: files.collect(),
        functions: functions.collect(),
    }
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

fn fields(program: &Program, ids: impl Iterator<Item = FieldId>) -> Box<[Field]> {
    ids.map(|id| &program.fields[id])
        .map(|field| Field {
            name: name(&field.declared),
            ty: settled(&field.ty),
            first: field.value.as_ref().map(canonical),
        })
        .collect()
}

fn wait_kind(wait: &WaitSite) -> WaitKind {
    match &wait.kind {
        Suspension::Fork { race: true, .. } => WaitKind::Race,
        Suspension::Fork { race: false, .. } => WaitKind::Sync,
        Suspension::Action(action) => match action.kind {
            ActionKind::Wait(Wait::Yield) => WaitKind::Yield,
            ActionKind::Wait(Wait::Frames) => WaitKind::Frames,
            ActionKind::Wait(Wait::Seconds) => WaitKind::Seconds,
            ActionKind::Wait(Wait::Forever) => WaitKind::Forever,
            ActionKind::Wait(Wait::Event { .. }) => WaitKind::Event,
            ActionKind::Wait(Wait::NextEvent(_)) => WaitKind::NextEvent,
            ActionKind::Wait(Wait::Task) => WaitKind::Task,
            ActionKind::Wait(Wait::Child(_)) => WaitKind::Child,
            ActionKind::Wait(Wait::Host(_)) => WaitKind::Ticket,
            _ => WaitKind::Call,
        },
    }
}
