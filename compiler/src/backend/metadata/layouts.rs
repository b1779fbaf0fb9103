//! The tables that only saving needs: how to recognise each function's waits, variables and defers after an edit.

use super::{canonical, settled};
use crate::{
    hir::{ActionKind, Function, Mark, Program, Type, Wait},
    ir::{Machine, Suspension, WaitSite},
};
use std::collections::{HashMap, HashSet};
use waitscript_core::{
    Text,
    tables::{DeferKey, Layout, Layouts, Target, Variable, WaitKey},
};

/// How many functions have each name, each name and body, and each label.
#[derive(Default)]
struct Census<'a> {
    names: HashMap<&'a str, usize>,
    bodies: HashMap<(&'a str, u64), usize>,
    labels: HashMap<&'a str, usize>,
}

fn label_of(wait: &WaitSite) -> Option<&str> {
    if let Suspension::Action(action) = &wait.kind { action.mark.label.as_deref() } else { None }
}

pub fn layouts(program: &Program, machines: &[Machine]) -> Layouts {
    let (functions, mut census) = (program.functions.iter().zip(machines), Census::default());
    for (function, machine) in functions.clone() {
        *census.names.entry(&function.declared.name).or_default() += 1;
        *census.bodies.entry((&function.declared.name, function.fingerprint)).or_default() += 1;
        machine
            .waits
            .iter()
            .filter_map(label_of)
            .collect::<HashSet<_>>()
            .into_iter()
            .for_each(|label| *census.labels.entry(label).or_default() += 1);
    }
    functions.map(|(function, machine)| layout(program, function, machine, &census)).collect()
}

fn layout(program: &Program, function: &Function, machine: &Machine, census: &Census<'_>) -> Layout {
    let (name, parameters) = (&*function.declared.name, function.signature.parameters.len());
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
        let Mark { text, context, sequel, .. } =
            if let Suspension::Action(action) = &wait.kind { action.mark.clone() } else { Mark::default() };
        WaitKey {
            text,
            context,
            sequel,
            branch: machine.regions[wait.region].branch_of.map(|(fork, branch)| (fork.0, branch as u32)),
            label: label_of(wait).map(|label| (label.into(), census.labels[label] == 1)),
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
        unique_name: census.names[name] == 1,
        unique_body: census.bodies[&(name, function.fingerprint)] == 1,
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
