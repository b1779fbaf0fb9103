//! Which functions of a release a script may need because it cannot go on in today's code.
//!
//! The loader judges a whole script, with all its calls. This judges each function alone, and errs towards doubt.

use super::{Version, lineage::Heirs};
use crate::{
    diagnostic::Diagnostic,
    hir::{ActionKind, FunctionId},
    ir::{Machine, Op},
};
use std::collections::{HashMap, HashSet};
use waitscript_core::tables::WaitKind;
use waitscript_core::{
    patching::{Comparison, Doubt, Source},
    tables::{Layout, Outline, Step, StepKind, Target},
};

/// Keeping a function costs less than judging more waits times steps than this.
const MOST_JUDGED: usize = 1 << 16;

fn spawned_in(machine: &Machine) -> impl Iterator<Item = FunctionId> {
    machine.blocks.iter().flatten().filter_map(|op| match op {
        Op::Do(action) if let ActionKind::Spawn { function, .. } = action.kind => Some(function),
        _ => None,
    })
}

/// The functions of these files and names.
pub fn started_with(old: &Version, running: &[(String, String)]) -> Vec<FunctionId> {
    let catalog = &old.tables.catalog;
    let found = running.iter().filter_map(|(file, name)| catalog.find_function(catalog.file_named(file)?, name));
    found.map(|function| function as usize).collect()
}

/// The functions that a script in doubt may have been started with.
pub fn in_need(old: &Version, today: &Version, heirs: &Heirs, errors: &mut Vec<Diagnostic>) -> Vec<FunctionId> {
    let (functions, layouts, catalog) = (&old.program.functions, &old.tables.layouts, &today.tables.catalog);
    let effects =
        || today.tables.layouts.iter().flat_map(|layout| &layout.outline.steps).filter(|step| step.is_effect());
    let targets = effects().map(|step| catalog.synonym(step.target)).collect();
    let judge = Judge {
        old,
        today,
        heirs,
        targets,
        effects: effects().map(|step| (catalog.synonym(step.target), step.exact)).collect(),
    };
    let mut callers = vec![Vec::new(); functions.len()];
    for (caller, layout) in layouts.iter().enumerate() {
        layout.callees.iter().for_each(|&callee| callers[callee as usize].push(caller));
    }
    let mut left: Vec<_> =
        (0..functions.len()).filter(|&id| functions[id].wraps.is_none() && !judge.is_harmless(id, errors)).collect();
    let mut in_doubt = vec![false; functions.len()];
    while let Some(function) = left.pop() {
        if !std::mem::replace(&mut in_doubt[function], true) {
            left.extend(&callers[function]);
        }
    }
    // A save holds a function that never waits only between its start and its first turn.
    let spawned: HashSet<_> = old.machines.iter().flat_map(|machine| spawned_in(machine)).collect();
    let cannot_start = |id: usize| {
        heirs.functions[id].is_none_or(|heir| !super::versions::has_signature(old, today, heirs, id, heir as usize))
    };
    let may_be_saved = |id: usize| {
        functions[id].flow.waits || (functions[id].handler.is_some() || spawned.contains(&id)) && cannot_start(id)
    };
    (0..functions.len()).filter(|&id| in_doubt[id] && may_be_saved(id)).collect()
}

struct Judge<'a> {
    old: &'a Version,
    today: &'a Version,
    heirs: &'a Heirs,
    /// Of all today's effects.
    targets: HashSet<u32>,
    effects: HashSet<(u32, u32)>,
}

impl Judge<'_> {
    fn is_harmless(&self, id: FunctionId, errors: &mut Vec<Diagnostic>) -> bool {
        let Some(heir) = self.heirs.functions[id].map(|heir| heir as usize) else { return false };
        let (old, new) = (&self.old.tables.layouts[id], &self.today.tables.layouts[heir]);
        // A script may have come to it by a jump, or have left a call of it by one.
        if self.old.program.functions[id].flow.is_scene && !self.today.program.functions[heir].flow.is_scene {
            return false;
        }
        let is_same = waitscript_core::patching::is_same(&old.outline, &new.outline);
        let asks_alike =
            |(old, new): (&waitscript_core::tables::WaitOutline, &waitscript_core::tables::WaitOutline)| {
                let [old, new] = [old, new].map(|wait| wait.question.as_ref().map(|it| (it.exact, it.firsts)));
                old == new
            };
        let calls_alike = |(&old, &new): (&u32, &u32)| self.heirs.functions[old as usize] == Some(new);
        if !super::versions::has_signature(self.old, self.today, self.heirs, id, heir)
            || is_same && !old.callees.iter().zip(&new.callees).all(calls_alike)
        {
            return false;
        }
        if is_same && old.outline.waits.iter().zip(&new.outline.waits).all(asks_alike) {
            return true;
        }
        if old.waits.len() * old.outline.steps.len().max(new.outline.steps.len()) > MOST_JUDGED {
            return false;
        }
        let comparison = Comparison::new(&old.outline, &new.outline, &self.today.tables.catalog);
        let mut goes_on = true;
        for wait in (0..old.waits.len())
            .filter(|&wait| !matches!(old.outline.waits[wait].kind, WaitKind::Race | WaitKind::Sync | WaitKind::Jump))
        {
            match self.goes_on(&comparison, [old, new], wait as u32) {
                Err(Doubt::FirstValueChanged) => errors.push(
                    Diagnostic::error(
                        self.old.machines[id].waits[crate::ir::WaitId(wait as u32)].span,
                        "a save could lose a script at this wait: it asks about a global or `state` whose first value has changed",
                    )
                    .note("leave that variable as it was, and put the new list in a `const` or a new variable"),
                ),
                verdict => goes_on &= verdict == Ok(true),
            }
        }
        goes_on && has_same_forks(&comparison, old, new) && !self.gives_away_effects(&old.outline, &new.outline)
    }

    fn goes_on(&self, comparison: &Comparison<'_>, [old, new]: [&Layout; 2], wait: u32) -> Result<bool, Doubt> {
        let (plan, partner) = (comparison.plan(Some(wait), false)?, comparison.partner(wait)?);
        // An earlier patch may have left a variable blank that was not read.
        let is_carried = |&(index, source): &(usize, Source)| match source {
            Source::Saved(was, true) => {
                let was = &old.variables[was as usize];
                let is_alike = match (&was.ty, &new.variables[index].ty) {
                    (crate::hir::Type::Listener(was), crate::hir::Type::Listener(is)) => {
                        self.heirs.lineage.types[*was] == Some(*is)
                    }
                    (was, is) => self.heirs.is_same(was, is),
                };
                wait < was.waits.1 && is_alike
            }
            Source::Saved(_, false) | Source::First | Source::Unneeded => true,
            Source::Default => false,
        };
        let has_same_target = match (&old.waits[wait as usize].target, &new.waits[partner as usize].target) {
            (Target::Function(was), Target::Function(is)) => self.heirs.functions[*was as usize] == Some(*is),
            (Target::Host(_, was), Target::Host(_, is)) => self.heirs.is_same(was, is),
            _ => true,
        };
        Ok(has_same_target && !plan.arguments_changed && plan.variables.iter().all(is_carried))
    }

    /// Whether it has lost an effect that some function could have taken over.
    fn gives_away_effects(&self, old: &Outline, new: &Outline) -> bool {
        let target = |step: &Step| self.today.tables.catalog.synonym(step.target);
        let mut surplus = HashMap::<_, i64>::new();
        for (outline, change) in [(old, 1), (new, -1)] {
            for step in outline.steps.iter().filter(|step| step.is_effect()) {
                *surplus.entry((target(step), step.exact, true)).or_default() += change;
                *surplus.entry((target(step), step.form, false)).or_default() += change;
            }
        }
        old.steps.iter().filter(|step| step.is_effect()).any(|step| {
            let has_lost_form = surplus[&(target(step), step.form, false)] > 0 && step.kind != StepKind::Pause;
            surplus[&(target(step), step.exact, true)] > 0 && self.effects.contains(&(target(step), step.exact))
                || has_lost_form && (step.callee.is_some() || self.targets.contains(&target(step)))
        })
    }
}

/// Whether each wait is in the same branch of the same `race` or `sync`.
fn has_same_forks(comparison: &Comparison<'_>, old: &Layout, new: &Layout) -> bool {
    let forks =
        |layout: &Layout| -> Vec<_> {
            let all = layout.waits.iter().zip(&layout.outline.waits).enumerate();
            all.filter_map(|(index, (key, wait))| {
                if let Target::Branches(count) = key.target { Some((index, (count, wait.kind))) } else { None }
            })
            .collect()
        };
    let (before, after) = (forks(old), forks(new));
    let branch = |layout: &Layout, forks: &[(usize, _)], wait: usize| {
        layout.waits[wait]
            .branch
            .map(|(fork, branch)| (forks.partition_point(|(index, _)| *index < fork as usize), branch))
    };
    let waits = comparison.partners().iter().enumerate().filter_map(|(was, is)| Some((was, (*is)? as usize)));
    let mut pairs = waits.chain(before.iter().zip(&after).map(|(was, is)| (was.0, is.0)));
    before.iter().map(|it| it.1).eq(after.iter().map(|it| it.1))
        && pairs.all(|(was, is)| branch(old, &before, was) == branch(new, &after, is))
}
