//! `waitscript check --saves-from`: puts the runtime's audit into words.

use std::collections::{HashMap, HashSet};
use waitscript::__private::{Code, Field, Finding, GLOBALS, Moment, Subject, Type, audit};
use waitscript_compiler::__private::{
    Diagnostic,
    hir::{ActionKind, FieldId, FunctionId},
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
    findings.iter().filter(matters).map(|finding| describe(old, finding)).chain(grown_lists(old, new)).collect()
}

/// A list that scripts change keeps its saved value, so old saves lack what its first value has gained.
fn grown_lists(old: &Code, new: &Code) -> Vec<Diagnostic> {
    fn all(code: &Code) -> impl Iterator<Item = ((&str, &str), (FieldId, &Field))> {
        let files = code
            .catalog
            .files
            .iter()
            .zip(&code.program.units)
            .map(|(file, unit)| (&*file.name, &file.state, &unit.state));
        let homes = files.chain([(GLOBALS, &code.catalog.globals, &code.program.globals)]);
        homes.flat_map(|(home, fields, ids)| {
            fields.iter().zip(ids).map(move |(field, &id)| ((home, &*field.name), (id, field)))
        })
    }
    let length = |field: &Field| {
        field
            .first
            .as_ref()
            .filter(|_| matches!(field.ty, Type::List(_) | Type::Map(_)))
            .map(|first| first.as_map().map_or(first.parts().len(), |map| map.len()))
    };
    let today: HashMap<_, _> = all(new).collect();
    let warning = |(name, (id, was)): ((&str, &str), (FieldId, &Field))| {
        let (before, after) =
            today.get(&name).filter(|(_, is)| is.is_assigned).and_then(|(_, is)| length(was).zip(length(is)))?;
        let message = format!(
            "the first value of `{}` has grown from {before} to {after} items, but old saves keep their own list",
            name.1
        );
        let warning = Diagnostic::warning(old.program.fields[id].declared.span, message);
        (after > before).then(|| {
            warning.note("scripts change it, so bring it up to date in a script that the game runs after loading")
        })
    };
    all(old).filter_map(warning).collect()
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
            old.layouts[*function].waits[*wait].label.as_ref(),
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
        Moment::Attached => Some("only if the file was attached to an owner"),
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
