//! The tables that only saving needs: how to recognise each function's waits, variables and defers after an edit.

use super::{
    Emitter,
    entry::{Entry, record, rows, variant},
    text::braced,
};
use crate::{
    hir::{ActionKind, Function, Mark, Type, Wait},
    lower::ir::{Machine, Suspension, WaitSite},
};
use std::collections::{HashMap, HashSet};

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

impl Emitter<'_> {
    pub(super) fn layouts(self) -> String {
        let imports = "use ::waitscript::__private::{DeferKey, Layout, Target, Variable, WaitKey};";
        let table = format!("{imports}\n\nstatic LAYOUTS: &[Layout] = {};\n", self.layouts_entry());
        braced("rt::if_saving!", &table)
    }

    pub(super) fn layouts_entry(self) -> Entry {
        let (functions, mut census) = (self.program.functions.iter().zip(self.machines), Census::default());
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
        rows(functions.map(|(function, machine)| self.layout(function, machine, &census)))
    }

    fn layout(self, function: &Function, machine: &Machine, census: &Census<'_>) -> Entry {
        let (name, parameters) = (&*function.declared.name, function.signature.parameters.len());
        // The machine of a function that never waits holds only its arguments.
        let waits = function.flow.waits;
        let variables = machine.kept.iter().map(|kept| {
            let local = &machine.locals[kept.local];
            record!(Variable {
                name: &*local.key,
                kind: &local.ty,
                field: machine.storage[kept.local].filter(|_| waits).unwrap_or(kept.local),
                waits: (kept.waits.start, kept.unread_from, kept.waits.end),
                first: local.first.as_ref(),
            })
        });
        let keys = machine.waits.iter().map(|wait| {
            let Mark { text, context, sequel: (next, rest), .. } =
                if let Suspension::Action(action) = &wait.kind { action.mark.clone() } else { Mark::default() };
            let bits = |fingerprint: u32| Entry::Bits(fingerprint.into());
            record!(WaitKey {
                text: bits(text),
                context: bits(context),
                sequel: (bits(next), bits(rest)),
                branch: machine.regions[wait.region].branch_of,
                label: label_of(wait).map(|label| (label, census.labels[label] == 1)),
                target: self.target(machine, wait),
            })
        });
        let defers = machine.defers.iter().filter(|_| waits).map(|defer| {
            record!(DeferKey {
                body: Entry::Bits(defer.fingerprint.map_or(0, Into::into)),
                waits: (defer.waits.start, defer.waits.end),
                implicit: defer.fingerprint.is_none(),
            })
        });
        record!(Layout {
            body: Entry::Bits(function.fingerprint),
            unique_name: census.names[name] == 1,
            unique_body: census.bodies[&(name, function.fingerprint)] == 1,
            result: &function.signature.result,
            fields: if waits { machine.fields.len() + usize::from(!machine.defers.is_empty()) } else { parameters },
            parameters: parameters,
            variables: rows(variables),
            waits: rows(keys),
            defers: rows(defers),
        })
    }

    fn target(self, machine: &Machine, wait: &WaitSite) -> Entry {
        let action = match &wait.kind {
            Suspension::Fork { branches, .. } => return variant!(Target::Branches(branches.len())),
            Suspension::Action(action) => action,
        };
        match action.kind {
            ActionKind::Call(function) | ActionKind::Wait(Wait::Child(function)) => {
                variant!(Target::Function(function))
            }
            ActionKind::Wait(Wait::Host(host)) => {
                let host = &self.program.hosts[host];
                variant!(Target::Host(&*host.declared.name, &host.signature.result))
            }
            ActionKind::Wait(Wait::Event { event, .. }) => variant!(Target::Event(event)),
            ActionKind::Wait(Wait::NextEvent(listener))
                if let (Type::Listener(event), Some(field)) =
                    (&machine.locals[listener].ty, machine.storage[listener]) =>
            {
                variant!(Target::Listener(*event, field))
            }
            _ => variant!(Target::Nothing),
        }
    }
}
