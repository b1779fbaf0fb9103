//! Describes what each function does, for the rule by which a saved script goes on after a patch. A change to any hash
//! here is a new `OUTLINE_VERSION`.

mod digests;
mod questions;
mod steps;

use crate::{
    hashing::{mix, shorten},
    hir::{FieldId, Function, FunctionId, LocalId, Program},
    ir::Machine,
    span::Span,
    threads::{FUNCTIONS_FOR_A_THREAD, map_shared, share_out},
};
use digests::Names;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};
pub use steps::Draft;
use waitscript_core::{
    Text,
    tables::{Local, Outline, Question, Step, StepKind, WaitOutline, Was},
};

/// What can be said before lowering, which changes the code.
pub struct Drafts {
    pub drafts: Vec<Arc<Draft>>,
    assigned: HashSet<FieldId>,
    /// By field: what the drafts know of its value.
    pub values: Vec<u64>,
}

pub struct Outlines {
    /// By function: its outline and its callees.
    pub functions: Vec<(Outline, Vec<FunctionId>)>,
    /// The globals and `state` that today's scripts change.
    pub assigned: HashSet<FieldId>,
}

/// A function whose draft is known has no body.
pub fn draft(program: &Program, known: &(dyn Fn(FunctionId) -> Option<Arc<Draft>> + Sync)) -> Drafts {
    let assigned_in =
        |id| known(id).map_or_else(|| digests::assigned_in(&program.functions[id]), |it| it.assigned.clone());
    let assigned = share_out(program.functions.len(), FUNCTIONS_FOR_A_THREAD, || assigned_in);
    let current = assigned.iter().zip(&program.functions).filter(|(_, function)| !program.is_kept(&function.declared));
    let names = Names::of(program, current.flat_map(|(fields, _)| fields).copied().collect());
    let drafts = map_shared(assigned.into_iter().enumerate(), FUNCTIONS_FOR_A_THREAD, |(id, assigned)| {
        known(id).unwrap_or_else(|| Arc::new(Draft { assigned, ..steps::draft(program, &names, id) }))
    });
    Drafts { drafts, assigned: names.assigned, values: names.values }
}

impl Drafts {
    pub fn finish(&self, program: &Program, machines: &[Arc<Machine>]) -> Outlines {
        let (drafts, calls) = (&self.drafts, Calls::follow(program, &self.drafts));
        let mut totals = HashMap::<u64, u32>::new();
        for (draft, function) in drafts.iter().zip(&program.functions) {
            let counts =
                |step: &&Step| step.is_effect() && step.kind != StepKind::Pause && !calls.is_quiet(draft, step);
            if !program.is_kept(&function.declared) {
                draft.steps.iter().filter(counts).for_each(|step| *totals.entry(step.key()).or_default() += 1);
            }
        }
        let finish = |id: usize| {
            let mut outline = outline(program, &program.functions[id], &machines[id], &drafts[id], &calls);
            for step in outline.steps.iter_mut().filter(|step| step.is_effect()) {
                step.total = totals.get(&step.key()).copied().unwrap_or(0);
            }
            if let Some(own) = program.kept.outlines.get(&id) {
                outline.identity = own.identity;
                outline.steps.iter_mut().zip(&own.steps).for_each(|(step, own)| step.source = own.source);
                outline
                    .waits
                    .iter_mut()
                    .zip(&own.waits)
                    .for_each(|(wait, own)| wait.question.clone_from(&own.question));
            }
            (outline, drafts[id].callees.iter().map(|&(callee, _)| callee).collect())
        };
        Outlines {
            functions: share_out(drafts.len(), FUNCTIONS_FOR_A_THREAD, || finish),
            assigned: self.assigned.clone(),
        }
    }
}

/// By function, with its callees: whether it has an effect, its form, and its identity and first values.
struct Calls {
    acts: Vec<bool>,
    forms: Vec<u64>,
    deep: Vec<(u64, u64)>,
}

impl Calls {
    fn follow(program: &Program, drafts: &[Arc<Draft>]) -> Self {
        let (mut acts, mut deep) = (vec![false; drafts.len()], vec![(0, 0); drafts.len()]);
        let (order, mut forms) = (program.callees_first(), vec![0; drafts.len()]);
        for cycle in order.chunk_by(|&a, &b| program.functions[a].flow.order == program.functions[b].flow.order) {
            let members = || cycle.iter().map(|&id| &drafts[id]);
            let callees =
                || members().flat_map(|draft| &draft.callees).filter(|(_, is_spawned)| !is_spawned).map(|(id, _)| id);
            let spawns = members().flat_map(|draft| &draft.callees).any(|(_, is_spawned)| *is_spawned);
            let has_effect =
                members().flat_map(|draft| &draft.steps).any(|step| step.is_effect() && step.callee.is_none())
                    || spawns
                    || cycle.iter().any(|&id| program.is_games(&program.functions[id].declared))
                    || callees().any(|&callee| acts[callee]);
            let own_forms =
                members().flat_map(|draft| &draft.steps).map(|step| mix(step.target.into(), step.form.into()));
            let form = own_forms.chain(callees().map(|&callee| forms[callee])).fold(0, mix);
            let parts =
                members().map(|draft| (draft.identity, draft.firsts)).chain(callees().map(|&callee| deep[callee]));
            let all = parts.fold((0, 0), |all: (u64, u64), part| (mix(all.0, part.0), all.1.wrapping_add(part.1)));
            cycle.iter().for_each(|&id| (acts[id], deep[id], forms[id]) = (has_effect, all, form));
        }
        Self { acts, forms, deep }
    }

    fn is_quiet(&self, draft: &Draft, step: &Step) -> bool {
        let does_nothing =
            |callee: u32| matches!(draft.callees[callee as usize], (callee, false) if !self.acts[callee]);
        step.kind == StepKind::Effect && step.callee.is_some_and(does_nothing)
    }

    /// Makes calls of functions without effects quiet, and gives steps their sources.
    fn steps_of(&self, draft: &Draft) -> Vec<Step> {
        let mut steps = draft.steps.clone();
        for &(step, callee) in &draft.sources {
            steps[step as usize].source = shorten(mix(steps[step as usize].source.into(), self.forms[callee]));
        }
        steps.iter_mut().filter(|step| self.is_quiet(draft, step)).for_each(|step| step.kind = StepKind::Quiet);
        steps
    }
}

fn outline(program: &Program, function: &Function, machine: &Machine, draft: &Draft, calls: &Calls) -> Outline {
    let mut order: Vec<LocalId> = machine.kept.iter().map(|kept| kept.local).collect();
    let mut positions = vec![None; machine.locals.len()];
    (0..).zip(&order).for_each(|(position, &local)| positions[local] = Some(position));
    for local in (0..draft.types.len()).filter(|&local| !machine.locals[local].temporary) {
        positions[local].get_or_insert_with(|| {
            order.push(local);
            order.len() as u32 - 1
        });
    }
    let (mut steps, mut usages) = (calls.steps_of(draft), vec![0; order.len()]);
    for step in &mut steps {
        let hash = mix(step.target.into(), step.form.into());
        for (nth, local) in (0..).zip(step.writes.iter_mut().chain(&mut step.reads)) {
            *local = positions[*local as usize].expect("steps name no temporaries");
            usages[*local as usize] = mix(usages[*local as usize], mix(hash, nth));
        }
    }
    let local = |(position, &id): (usize, &LocalId)| {
        let (local, kept) = (&machine.locals[id], machine.kept.get(position));
        Local {
            name: Text::from(&*local.key),
            was: if local.temporary { Was::default() } else { local_was(program, local.span, &local.key) },
            ty: draft.types.get(id).copied().unwrap_or(0),
            usage: shorten(usages[position]),
            waits: kept.map_or((0, 0, 0), |kept| (kept.waits.start.0, kept.unread_from.0, kept.waits.end.0)),
            has_first: local.first.is_some(),
        }
    };
    let waits = machine.waits.iter().map(|wait| WaitOutline {
        step: draft.waits[&wait.span],
        kind: wait.table_kind(),
        label: wait.action().and_then(|action| action.mark.label.as_deref()).map(Text::from),
        question: draft.questions.get(&wait.span).map(|origin| {
            let with_callees = |own| origin.callees.iter().map(|&callee| calls.deep[callee].0).fold(own, mix);
            let firsts =
                origin.callees.iter().map(|&callee| calls.deep[callee].1).fold(origin.firsts, u64::wrapping_add);
            let [exact, unworded] = [origin.exact, origin.unworded].map(with_callees).map(shorten);
            Question { exact, unworded, texts: origin.texts[..].into(), firsts: shorten(firsts) }
        }),
    });
    // Lowering leaves out those that cannot be reached.
    let mut drafted = draft.defers.iter();
    let mut step_of = |fingerprint| drafted.find(|(own, _)| *own == fingerprint).map(|&(_, step)| step);
    let defers = machine.defers.iter().filter(|_| function.flow.waits);
    Outline {
        identity: draft.identity.max(1),
        locals: order.iter().enumerate().map(local).collect(),
        steps: steps.into(),
        parameters: machine.parameters as u32,
        waits: waits.collect(),
        defers: defers.map(|it| (it.fingerprint.and_then(&mut step_of), it.waits.start.0, it.waits.end.0)).collect(),
    }
}

/// The parts of a `for` loop are renamed with its variable.
fn local_was(program: &Program, span: Span, key: &str) -> Was {
    let Some(renaming) = program.renamings.get(&span) else { return Was::default() };
    let part = key.find('.').map_or("", |dot| &key[dot..]);
    let names = renaming
        .names
        .iter()
        .flat_map(|(_, name)| name)
        .map(|name| (Text::default(), Text::from(&*format!("{name}{part}"))));
    Was::named(names.collect(), renaming.names.is_empty())
}
