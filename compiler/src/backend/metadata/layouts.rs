//! The tables that only saving needs: how to recognise each function's waits, variables and defers after an edit.

use super::{canonical, settled};
use crate::{
    hir::{ActionKind, Function, FunctionId, Mark, Program, Type, Wait},
    ir::{Machine, Suspension, WaitSite},
};
use std::{collections::HashMap, sync::Arc};
use waitscript_core::{
    Text,
    tables::{DeferKey, Layout, Layouts, Outline, Target, Variable, WaitKey},
};

pub fn layouts(program: &Program, machines: &[Arc<Machine>], outlines: Vec<(Outline, Vec<FunctionId>)>) -> Layouts {
    let mut bodies = HashMap::<_, usize>::new();
    for function in program.functions.iter().filter(|function| !program.is_kept(&function.declared)) {
        *bodies.entry((&function.declared.name, function.fingerprint)).or_default() += 1;
    }
    let layout = |((function, machine), outline): ((&Function, &Arc<Machine>), _)| {
        let is_unique =
            !program.is_kept(&function.declared) && bodies[&(&function.declared.name, function.fingerprint)] == 1;
        layout(program, function, machine, is_unique, outline)
    };
    program.functions.iter().zip(machines).zip(outlines).map(layout).collect()
}

fn layout(
    program: &Program,
    function: &Function,
    machine: &Machine,
    unique_body: bool,
    (outline, callees): (Outline, Vec<FunctionId>),
) -> Layout {
    let parameters = function.signature.parameters.len();
    // The machine of a function that never waits holds only its arguments.
    let waits = function.flow.waits;
    let fields = if waits { machine.fields.len() + usize::from(!machine.defers.is_empty()) } else { parameters };
    let variables = machine.kept.iter().map(|kept| {
        let local = &machine.locals[kept.local];
        Variable {
            name: Text::from(&*local.key),
            ty: settled(&local.ty),
            field: machine.storage[kept.local].filter(|_| waits).unwrap_or(kept.local) as u32,
            waits: (kept.waits.start.0, kept.unread_from.0, kept.waits.end.0),
            first: local.first.as_ref().map(canonical),
        }
    });
    let keys = machine.waits.iter().map(|wait| {
        let Mark { text, context, sequel, label, .. } =
            if let Suspension::Action(action) = &wait.kind { action.mark.clone() } else { Mark::default() };
        WaitKey {
            text,
            context,
            sequel,
            branch: machine.regions[wait.region].branch_of.map(|(fork, branch)| (fork.0, branch as u32)),
            label: label.as_deref().map(Text::from),
            target: target(program, machine, wait),
        }
    });
    let defers = machine.defers.iter().filter(|_| waits).map(|defer| DeferKey {
        body: defer.fingerprint.unwrap_or(0),
        waits: (defer.waits.start.0, defer.waits.end.0),
        implicit: defer.fingerprint.is_none(),
    });
    Layout {
        body: function.fingerprint,
        unique_body,
        outline,
        callees: callees.into_iter().map(|callee| callee as u32).collect(),
        result: settled(&function.signature.result),
        fields: fields as u32,
        variables: variables.collect(),
        parameters: parameters as u32,
        waits: keys.collect(),
        defers: defers.collect(),
    }
}

fn target(program: &Program, machine: &Machine, wait: &WaitSite) -> Target {
    let action = match &wait.kind {
        Suspension::Fork { branches, .. } => return Target::Branches(branches.len() as u32),
        Suspension::Action(action) => action,
    };
    match action.kind {
        ActionKind::Call(function) | ActionKind::Wait(Wait::Child(function)) => Target::Function(function as u32),
        ActionKind::Wait(Wait::Host(host)) => {
            let host = &program.hosts[host];
            Target::Host(Text::from(&*host.declared.name), settled(&host.signature.result))
        }
        ActionKind::Wait(Wait::Event { event, .. }) => Target::Event(event as u32),
        ActionKind::Wait(Wait::NextEvent(listener))
            if let (Type::Listener(event), Some(field)) = (&machine.locals[listener].ty, machine.storage[listener]) =>
        {
            Target::Listener(*event as u32, field as u32)
        }
        _ => Target::Nothing,
    }
}
