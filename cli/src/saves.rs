//! `waitscript check --saves-from`: puts the runtime's audit into words.

use std::collections::HashSet;
use waitscript::__private::{Code, Finding, Moment, Subject, audit};
use waitscript_compiler::__private::{
    Diagnostic,
    ir::{Op, Suspension},
    program::{ActionKind, FunctionId},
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
    findings.iter().filter(matters).map(|finding| describe(old, finding)).collect()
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
            old.layouts[*function].waits[*wait].label.map(|(label, _)| label),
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
    let mut diagnostic = level(*span, format!("{what}: {reason}")).maybe_note(condition).note(advice(reason));
    if let Some(call) = through {
        diagnostic = diagnostic.related(*call, "when it was called here");
    }
    let is_wait = matches!(subject, Subject::Script(_, Some(_)));
    diagnostic.maybe_note((is_wait && LABELS_HELP.iter().any(|part| reason.contains(part))).then(|| match label {
        Some(label) => format!("or put its label, `@{label}`, on the wait that takes its place"),
        None => {
            "a wait with the same `@label` in both versions survives such edits, so label it for the next patch".into()
        }
    }))
}

const LABELS_HELP: [&str; 3] = ["removed or changed", "several alike", "function no longer exists"];

/// By a part of the loader's reason; the first that fits is meant.
const ADVICE: [(&str, &str); 17] = [
    ("removed or changed", "keep this wait as it was, if need be in a branch that new scripts never take"),
    ("several alike", "write the waits that were added differently from this one, or move them to a new function"),
    ("function no longer exists", "keep a function of this name in this file; its code may change"),
    ("waits for something else", "keep the old wait, and add the new one after it"),
    ("names another function", "keep calling the old function here, and let that call the new one"),
    ("a part of the expression", "leave the expression around the wait as it was, and change its result afterwards"),
    ("no constant first value", "give it a constant first value, or declare it after this wait"),
    ("is a new parameter", "leave the call's arguments as they were, so that the parameter takes its default"),
    ("has no default", "give the field a default"),
    (
        "of another type",
        "keep its type, and add another of the new type under a new name; `int` may become `float`, and `T` `T?`",
    ),
    ("pending defers", "in one patch, either edit the defers around this wait or add and remove some, not both"),
    ("branches", "keep the old waits in the branches that they were in, and add new branches after those"),
    ("needs an owner", "keep the function in a scope with the same `this`"),
    ("another `this`", "keep the file in a scope with the same `this`"),
    (
        "file no longer exists",
        "keep the file's name, or rename it in a patch that leaves the names of its `state` alone",
    ),
    ("that it waits on", "keep the field, even if new code ignores it"),
    ("no longer exists", "keep it declared under its old name, even if new code never uses it"),
];

fn advice(reason: &str) -> &'static str {
    let known = ADVICE.iter().find(|(part, _)| reason.contains(part));
    known.map_or("undo the edit, or have the game make up for what `restore` reports", |(_, advice)| advice)
}
