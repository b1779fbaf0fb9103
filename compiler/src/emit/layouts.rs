//! The tables that only saving needs: how to recognise each function's waits, variables and defers after an edit.

use super::{
    Emitter,
    catalog::{kind, literal, optional, rows, string},
    indented,
};
use crate::{
    lower::ir::{Machine, Suspension, WaitSite},
    program::{ActionKind, Function, Mark, Type, Wait},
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
        let layouts = rows(functions.map(|(function, machine)| self.layout(function, machine, &census)));
        let imports = "use ::waitscript::__private::{DeferKey, Layout, Target, Variable, WaitKey};";
        let table = format!("{imports}\n\nstatic LAYOUTS: &[Layout] = {layouts};\n");
        format!("rt::if_saving! {{\n{}}}\n", indented(&table))
    }

    fn layout(self, function: &Function, machine: &Machine, census: &Census<'_>) -> String {
        let (name, parameters) = (&*function.declared.name, function.signature.parameters.len());
        // The machine of a function that never waits holds only its arguments.
        let waits = function.flow.waits;
        let variables = machine.kept.iter().map(|kept| {
            let local = &machine.locals[kept.local];
            let (field, first) = (
                machine.storage[kept.local].filter(|_| waits).unwrap_or(kept.local),
                optional(local.first.as_ref().map(literal)),
            );
            let range = (kept.waits.start, kept.unread_from, kept.waits.end);
            format!(
                "Variable {{ name: {}, kind: {}, field: {field}, waits: {range:?}, first: {first} }}",
                string(&local.key),
                kind(&local.ty)
            )
        });
        let keys = machine.waits.iter().map(|wait| {
            let Mark { text, context, sequel: (next, rest), .. } = if let Suspension::Action(action) = &wait.kind { action.mark.clone() } else { Mark::default() };
            let label = optional(label_of(wait).map(|label| format!("({}, {})", string(label), census.labels[label] == 1)));
            let (branch, target) = (machine.regions[wait.region].branch_of, self.target(machine, wait));
            format!("WaitKey {{ text: {text:#x}, context: {context:#x}, sequel: ({next:#x}, {rest:#x}), branch: {branch:?}, label: {label}, target: Target::{target} }}")
        });
        let defers = machine.defers.iter().filter(|_| waits).map(|defer| {
            let (body, range) = (defer.fingerprint.unwrap_or(0), (defer.waits.start, defer.waits.end));
            format!("DeferKey {{ body: {body:#x}, waits: {range:?}, implicit: {} }}", defer.fingerprint.is_none())
        });
        let fields = if waits { machine.fields.len() + usize::from(!machine.defers.is_empty()) } else { parameters };
        let (unique_name, unique_body) = (census.names[name] == 1, census.bodies[&(name, function.fingerprint)] == 1);
        format!(
            "Layout {{ body: {:#x}, unique_name: {unique_name}, unique_body: {unique_body}, result: {}, fields: {fields}, parameters: {parameters}, variables: {}, waits: {}, defers: {} }}",
            function.fingerprint,
            kind(&function.signature.result),
            rows(variables),
            rows(keys),
            rows(defers),
        )
    }

    fn target(self, machine: &Machine, wait: &WaitSite) -> String {
        let action = match &wait.kind {
            Suspension::Fork { branches, .. } => return format!("Branches({})", branches.len()),
            Suspension::Action(action) => action,
        };
        match action.kind {
            ActionKind::Call(function) | ActionKind::Wait(Wait::Child(function)) => format!("Function({function})"),
            ActionKind::Wait(Wait::Host(host)) => format!(
                "Host({}, {})",
                string(&self.program.hosts[host].declared.name),
                kind(&self.program.hosts[host].signature.result)
            ),
            ActionKind::Wait(Wait::Event { event, .. }) => format!("Event({event})"),
            ActionKind::Wait(Wait::NextEvent(listener))
                if let (Type::Listener(event), Some(field)) =
                    (&machine.locals[listener].ty, machine.storage[listener]) =>
            {
                format!("Listener({event}, {field})")
            }
            _ => "Nothing".into(),
        }
    }
}
