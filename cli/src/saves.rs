//! `waitscript check --saves-from`: puts the runtime's audit into words.

use std::collections::{HashMap, HashSet};
use waitscript::__private::{Code, Finding, Moment, Subject, audit};
use waitscript_compiler::__private::{
    Diagnostic,
    hir::{ActionKind, Field, FieldId, FunctionId, Program},
    ir::{Op, Suspension},
};

/// The diagnostics point into the old scripts, since that is where a saved script is.
pub fn losses(old: &Code, new: &Code) -> Vec<Diagnostic> {
    let (findings, is_only_called) = (audit(old, new), only_called(old));
    let fails_at_a_wait: HashSet<_> = findings
        .iter()
        .filter_map(|finding| match finding.subject {
            Subject::Script(function, Some(_)) if finding.moment == Moment::Any => Some(function),
            _ => None,
        })
        .collect();
    let matters = |finding: &&Finding| match finding.subject {
        // What stands in for a `wait function` runs only when that is spawned.
        Subject::Script(function, _) if old.program.functions[function].wraps.is_some() && is_only_called[function] => {
            false
        }
        Subject::Script(function, None) => !is_only_called[function] && !fails_at_a_wait.contains(&function),
        _ => true,
    };
    findings
        .iter()
        .filter(matters)
        .map(|finding| describe(old, finding))
        .chain(renamed(&old.program, &new.program))
        .collect()
}

/// To `restore`, a rename is one variable removed and another added, and neither is a loss.
fn renamed(old: &Program, new: &Program) -> Vec<Diagnostic> {
    let new_states: HashMap<_, _> = new.units.iter().map(|unit| (unit.name(), &unit.state)).collect();
    let states = old.units.iter().filter_map(|unit| Some((&unit.state, *new_states.get(&unit.name())?)));
    let mut warnings = Vec::new();
    for (before, after) in states.chain([(&old.globals, &new.globals)]) {
        let added = only_in((new, after), (old, before));
        let added: HashMap<_, _> = added.map(|field| (new.type_name(&field.ty), &field.declared.name)).collect();
        for gone in only_in((old, before), (new, after)) {
            let Some(successor) = added.get(&old.type_name(&gone.ty)) else { continue };
            let message =
                format!("if `{}` was renamed to `{successor}`, its saved value would be lost", gone.declared.name);
            warnings.push(Diagnostic::warning(gone.declared.span, message).note("keep the old name"));
        }
    }
    warnings
}

type Variables<'a> = (&'a Program, &'a [FieldId]);

fn only_in<'a>(
    (program, own): Variables<'a>,
    (other_program, others): Variables<'a>,
) -> impl Iterator<Item = &'a Field> {
    let others: HashSet<_> = others.iter().map(|&id| &other_program.fields[id].declared.name).collect();
    own.iter().map(|&id| &program.fields[id]).filter(move |field| !others.contains(&field.declared.name))
}

/// By function: whether scripts call it and nothing says that it is ever started, so that no save finds it unbegun.
fn only_called(code: &Code) -> Vec<bool> {
    let (mut called, mut spawned) = (vec![false; code.machines.len()], vec![false; code.machines.len()]);
    for machine in &code.machines {
        let at_once =
            machine.blocks.iter().flatten().filter_map(|op| if let Op::Do(action) = op { Some(action) } else { None });
        let waiting = machine
            .waits
            .iter()
            .filter_map(|wait| if let Suspension::Action(action) = &wait.kind { Some(action) } else { None });
        for action in at_once.chain(waiting) {
            match action.kind {
                ActionKind::Call(function) => called[function] = true,
                ActionKind::Spawn { function, .. } => spawned[function] = true,
                _ => {}
            }
        }
    }
    let functions = code.program.functions.iter().enumerate();
    functions
        .map(|(id, function)| (called[id] || function.wraps.is_some()) && !spawned[id] && function.handler.is_none())
        .collect()
}

fn describe(old: &Code, Finding { subject, span, reason, moment, through }: &Finding) -> Diagnostic {
    let name = |function: FunctionId| &old.program.functions[function].declared.name;
    let (what, label) = match subject {
        Subject::Script(function, Some(wait)) => (
            format!("a script saved at this wait in `{}` would be dropped", name(*function)),
            old.layouts[*function].waits[*wait].label.as_ref().map(|(label, _)| label),
        ),
        Subject::Script(function, None) => {
            (format!("a script started with `{}` would be dropped", name(*function)), None)
        }
        Subject::Value(what) => (format!("{what} would be lost"), None),
    };
    let condition = match moment {
        Moment::Any => None,
        Moment::BranchEnded => Some("only if other branches of its `sync` had ended"),
        Moment::Answered => {
            Some("only if the save was made after the event or result came, and before the script took it")
        }
        Moment::BeforeFirstTurn => Some("only if the save was made between the script's start and its first turn"),
        Moment::JustEmitted => Some("only if the save was made between the event's `Emit` and the next step"),
        Moment::FileIdle => Some("only if the save holds no script that is running a function of this file"),
    };
    let level =
        if matches!(moment, Moment::Any | Moment::BranchEnded) { Diagnostic::error } else { Diagnostic::warning };
    let mut diagnostic = level(*span, format!("{what}: {reason}")).maybe_note(condition).note(reason.cause().advice());
    if let Some(call) = through {
        diagnostic = diagnostic.related(*call, "when it was called here");
    }
    let is_wait = matches!(subject, Subject::Script(_, Some(_)));
    diagnostic.maybe_note((is_wait && reason.cause().is_mended_by_a_label()).then(|| match label {
        Some(label) => format!("or put its label, `@{label}`, on the wait that takes its place"),
        None => {
            "a wait with the same `@label` in both versions survives such edits, so label it for the next patch".into()
        }
    }))
}
