//! The outlines that a snapshot holds, and those that stand in where it has none.

use super::format::{self, Schema, WaitKind};
use crate::{
    HashMap, RestoreError,
    tables::{self, Local, OUTLINE_VERSION, Outline, Question, Step, StepKind, Tables, WaitOutline},
};
use alloc::{borrow::Cow, vec, vec::Vec};
use waitscript_core::{
    hashing::{hash_name, mix, shorten},
    patching::moved_function,
};

/// Copies outlines from a program's tables.
#[derive(Default)]
pub struct Outliner<'a> {
    pub outlines: Vec<(Cow<'a, Outline>, Vec<u32>)>,
    known: HashMap<(u32, Option<u32>), u32>,
}

impl<'a> Outliner<'a> {
    /// Adds those of a function and of all that it can call, in the code of this release.
    pub fn add(&mut self, tables: Tables<'a>, function: u32, release: Option<u32>) -> u32 {
        let mut left = Vec::new();
        let first = self.place(tables, function, release, &mut left);
        while let Some((index, function)) = left.pop() {
            let versions =
                tables.layout(function).callees.iter().map(|&callee| tables.catalog.version(callee, release));
            let callees = versions.map(|callee| self.place(tables, callee, release, &mut left)).collect();
            self.outlines[index as usize].1 = callees;
        }
        first
    }

    fn place(&mut self, tables: Tables<'a>, function: u32, release: Option<u32>, left: &mut Vec<(u32, u32)>) -> u32 {
        *self.known.entry((function, release)).or_insert_with(|| {
            left.push((self.outlines.len() as u32, function));
            self.outlines.push((Cow::Borrowed(&tables.layout(function).outline), Vec::new()));
            self.outlines.len() as u32 - 1
        })
    }

    /// Its callees are not known.
    fn add_alone(&mut self, outline: Cow<'a, Outline>) -> u32 {
        let (unknown, count) = (self.outlines.len() as u32, outline.steps.iter().filter_map(|step| step.callee).max());
        self.outlines.extend([Default::default(), (outline, vec![unknown; count.map_or(0, |last| last as usize + 1)])]);
        unknown + 1
    }
}

fn describes(outline: &Outline, function: &format::Function) -> bool {
    let names = function.variables.iter().map(|(field, ..)| field.name.as_str());
    (outline.waits.len(), outline.defers.len(), outline.parameters)
        == (function.waits.len(), function.defers.len(), function.parameters)
        && names.eq(outline.locals.iter().take(function.variables.len()).map(|local| local.name.as_str()))
        && outline
            .locals
            .iter()
            .enumerate()
            .skip(function.variables.len())
            .all(|(index, it)| it.waits.0 >= it.waits.2 && index >= outline.parameters as usize)
}

/// Checks a snapshot's outlines. Where it has none that can be compared, they come from the function itself, if today's
/// scripts or a kept release have it unchanged, and else from its waits.
pub fn complete<'a>(schema: &mut Schema<'a>, tables: Tables<'a>) -> Result<(), RestoreError> {
    if schema.more.outline_version != OUTLINE_VERSION {
        supply(schema, tables);
    }
    let (more, count) = (&schema.more, schema.more.outlines.len());
    let is_sound = |(outline, callees): &(Cow<'_, Outline>, Vec<u32>)| {
        outline.is_sound(callees.len()) && callees.iter().all(|&it| (it as usize) < count)
    };
    let fits = |(function, &index): (&format::Function, &u32)| {
        more.outlines.get(index as usize).is_some_and(|it| describes(&it.0, function))
    };
    let is_whole = more.outlines.iter().all(is_sound)
        && more.outline_of.len() == schema.functions.len()
        && schema.functions.iter().zip(&more.outline_of).all(fits);
    if is_whole { Ok(()) } else { Err(RestoreError::Damaged("its functions are not as it describes them")) }
}

fn supply<'a>(schema: &mut Schema<'a>, tables: Tables<'a>) {
    let (catalog, mut outliner) = (tables.catalog, Outliner::default());
    let is_it = |function: &u32, old: &format::Function| {
        tables.layout(*function).body == old.body && describes(&tables.layout(*function).outline, old)
    };
    let kept = |release: &tables::Release, old: &format::Function| {
        let named = release.functions.iter().find(|it| it.file == *old.script && it.name == *old.name);
        named.map(|it| it.version).filter(|version| is_it(version, old))
    };
    // The release that made the save is the newest that has the most of its functions, unless today's has them all.
    let todays = |old: &format::Function| {
        let named = catalog.find_file(&old.script).and_then(|file| catalog.find_function(file, &old.name));
        let same_body = || {
            catalog
                .functions_in(None)
                .map(|(id, _)| id)
                .find(|it| catalog.function(*it).name == *old.name && is_it(it, old))
        };
        named
            .or_else(|| moved_function((None, &old.name), old.body, 0, catalog, tables.layouts))
            .filter(|it| is_it(it, old))
            .or_else(same_body)
    };
    let is_edited = !catalog.releases.is_empty() && schema.functions.iter().any(|old| todays(old).is_none());
    let releases = (0..catalog.releases.len() as u32).zip(&catalog.releases).rev().filter(|_| is_edited);
    let origin =
        releases.max_by_key(|(_, release)| schema.functions.iter().filter(|old| kept(release, old).is_some()).count());
    let outline = |old: &format::Function| {
        let mut unkept = catalog.releases.iter().flat_map(|release| &release.outlines);
        if let Some((release, version)) = origin.and_then(|(index, release)| Some((index, kept(release, old)?))) {
            outliner.add(tables, version, Some(release))
        } else if let Some(function) = todays(old) {
            outliner.add(tables, function, None)
        } else {
            let known = unkept.find(|(body, outline)| *body == old.body && describes(outline, old));
            outliner
                .add_alone(known.map_or_else(|| Cow::Owned(coarse(old, None)), |(_, outline)| Cow::Borrowed(outline)))
        }
    };
    schema.more.outline_of = schema.functions.iter().map(outline).collect();
    schema.more.outlines = outliner.outlines;
    schema.coarse = vec![Default::default(); catalog.functions.len()];
}

/// An outline with only what format 1 tells: the waits, the heads around each, the statement after it, and the defers.
/// `whole` is the function's own, if it is today's.
pub fn coarse(function: &format::Function, whole: Option<&Outline>) -> Outline {
    let mut steps = Vec::new();
    let mut push = |kind, within, target, exact| {
        let kind = if let StepKind::Arm(_) = kind { StepKind::Arm(steps.len() as u32) } else { kind };
        steps.push(Step { kind, within, target, exact, form: exact, ..Step::default() });
        steps.len() as u32 - 1
    };
    let defers = function
        .defers
        .iter()
        .map(|&(body, first, end)| (body.map(|body| push(StepKind::Defer, None, 0, body)), first, end))
        .collect();
    let mut arm = (0, None);
    let wait = |(index, wait): (usize, &format::Wait)| {
        let (kind, step_kind) = kinds(wait.kind);
        if step_kind != StepKind::Fork && wait.context != arm.0 {
            arm = (wait.context, (wait.context != 0).then(|| push(StepKind::Arm(0), None, 0, wait.context)));
        }
        let target = if wait.target.is_empty() { kind as u32 } else { hash_name(&wait.target) };
        let step = push(step_kind, arm.1, target, wait.text);
        if wait.sequel.0 != 0 {
            push(StepKind::Pause, arm.1, 0, shorten(mix(1, wait.sequel.0.into())));
        }
        let is_read = whole.is_none_or(|whole| whole.waits[index].question.is_some());
        // Under a label, rewording cannot be told from any other change.
        let question = is_read.then(|| Question { exact: wait.text, unworded: wait.text, ..Question::default() });
        WaitOutline { step, kind, label: wait.label.as_ref().map(|(label, _)| label.as_str().into()), question }
    };
    let waits = function.waits.iter().enumerate().map(wait).collect();
    // Nothing tells a line of dialogue from another wait, so each counts as one.
    steps.iter_mut().filter(|step| step.kind == StepKind::Wait).for_each(|step| step.form = !step.exact);
    let local = |(index, (field, first, end)): (usize, &(format::Field, u32, u32))| {
        let ty = field.kind.iter().map(|part| crate::hash_of(core::mem::discriminant(part))).fold(0, mix);
        let own = Local { name: field.name.as_str().into(), waits: (*first, *end, *end), ..Local::default() };
        Local { ty: shorten(ty), usage: 0, ..whole.map_or(own, |whole| whole.locals[index].clone()) }
    };
    let locals = function.variables.iter().enumerate().map(local).collect();
    Outline { identity: 0, steps: steps.into(), locals, parameters: function.parameters, waits, defers }
}

fn kinds(kind: WaitKind) -> (tables::WaitKind, StepKind) {
    match kind {
        WaitKind::Yield => (tables::WaitKind::Yield, StepKind::Pause),
        WaitKind::Frames => (tables::WaitKind::Frames, StepKind::Pause),
        WaitKind::Seconds => (tables::WaitKind::Seconds, StepKind::Pause),
        WaitKind::Forever => (tables::WaitKind::Forever, StepKind::Pause),
        WaitKind::Event => (tables::WaitKind::Event, StepKind::Wait),
        WaitKind::NextEvent => (tables::WaitKind::NextEvent, StepKind::Wait),
        WaitKind::Task => (tables::WaitKind::Task, StepKind::Wait),
        WaitKind::Child => (tables::WaitKind::Child, StepKind::Wait),
        WaitKind::Ticket => (tables::WaitKind::Ticket, StepKind::Wait),
        WaitKind::Call => (tables::WaitKind::Call, StepKind::Wait),
        WaitKind::Jump => (tables::WaitKind::Jump, StepKind::Wait),
        WaitKind::Race(_) => (tables::WaitKind::Race, StepKind::Fork),
        WaitKind::Sync(_) => (tables::WaitKind::Sync, StepKind::Fork),
    }
}
