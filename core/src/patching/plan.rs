//! The rules for one call of a saved script, at one of its waits.

use super::{Class, Comparison, Doubt, Shifts, Side, view::View};
use crate::tables::{Question, StepKind, WaitKind};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

/// Where a variable gets its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// An old variable, and whether anything still reads this one.
    Saved(u32, bool),
    /// Its constant first value.
    First,
    /// A new parameter's default, which is its value only if the call passes no other.
    Default,
    /// Nothing reads it any more.
    Unneeded,
}

/// How to carry over a call at one wait, or before its start.
#[derive(Default)]
pub struct Plan {
    /// By the new function's index.
    pub variables: Vec<(usize, Source)>,
    /// The pending defers, each with the old one that says whether it was reached. One that closes an `Events` loop has
    /// none, and always was.
    pub defers: Vec<(usize, Option<u32>)>,
    /// Of its own effects. The script may go on only if those of all its calls, and of all they call, have no crossing.
    pub shifts: Shifts,
    /// In the old version and the new: the positions of its other callees.
    pub callees: [BTreeSet<(Class, u32)>; 2],
    /// Whether what is to come does something else with the locals.
    pub uses_changed: bool,
    /// Whether the wait has other arguments, apart from their wording.
    pub arguments_changed: bool,
}

fn is_timed(kind: WaitKind) -> bool {
    matches!(kind, WaitKind::Yield | WaitKind::Frames | WaitKind::Seconds)
}

impl<'a> Comparison<'a> {
    /// The wait that an old one is now.
    pub fn partner(&self, wait: u32) -> Result<u32, Doubt> {
        let old = &self.old.outline.waits[wait as usize];
        let partner = self.waits[wait as usize].ok_or_else(|| self.why_unpaired(old.step))?;
        let new = &self.new.outline.waits[partner as usize];
        // A callee is compared when its own call is.
        let same_target = self.has_same_target(wait, partner) || matches!(old.kind, WaitKind::Call | WaitKind::Child);
        let is_alike = old.kind == new.kind && same_target || is_timed(old.kind) && is_timed(new.kind);
        if is_alike { Ok(partner) } else { Err(Doubt::OtherWait) }
    }

    pub fn has_same_target(&self, old: u32, new: u32) -> bool {
        let target = |side: &Side<'_>, wait: u32| side.targets[side.outline.waits[wait as usize].step as usize];
        target(&self.old, old) == target(&self.new, new)
    }

    fn why_unpaired(&self, step: u32) -> Doubt {
        let (old, new) = (&self.old, &self.new);
        let others =
            || new.outline.waits.iter().map(|wait| wait.step as usize).filter(|&it| new.partners[it].is_none());
        if others().any(|other| new.exact[other] == old.exact[step as usize]) {
            Doubt::WaitUnclear
        } else if others().any(|other| new.targets[other] == old.targets[step as usize]) {
            Doubt::WaitChanged
        } else {
            Doubt::WaitRemoved
        }
    }

    /// `wait` is the old one; there is none for a script that has not begun. `is_untouched` says that nothing which the
    /// function can reach has changed.
    pub fn plan(&self, wait: Option<u32>, is_untouched: bool) -> Result<Plan, Doubt> {
        let Some(wait) = wait else { return Ok(Plan { variables: self.variables(None, None)?, ..Plan::default() }) };
        let waits = [wait, self.partner(wait)?];
        self.check_question(waits, is_untouched)?;
        if is_untouched {
            return Ok(Plan {
                variables: self.variables(Some(waits), None)?,
                defers: self.defers(waits)?,
                ..Plan::default()
            });
        }
        let sides = [(&self.old, self.old.classes(waits[0], true)), (&self.new, self.new.classes(waits[1], false))];
        let view = View { sides, waits };
        view.check_blocks()?;
        let (variables, defers) = (self.variables(Some(waits), Some(&view))?, self.defers(waits)?);
        view.check_loops()?;
        let moved = view.shifts(|side, index, step, _| {
            (step.is_effect() || step.kind == StepKind::Assign).then_some(side.exact[index])
        });
        let uses_changed = view.uses_changed();
        let mut plan = Plan { variables, defers, uses_changed, ..Plan::default() };
        for (index, (side, classes)) in view.sides.iter().enumerate() {
            for (position, (step, &class)) in (0..).zip(side.outline.steps.iter().zip(classes)) {
                plan.shifts.count_effect(step, class, [-1, 1][index], self.catalog);
                plan.callees[index].extend(step.callee.filter(|_| position != view.step(index)).map(|it| (class, it)));
            }
        }
        if moved.has_crossing() || plan.shifts.has_crossing() {
            return Err(Doubt::Crossed);
        }
        // One that another with its target has replaced was edited, not moved.
        let by_target = view.shifts(|side, index, step, _| step.is_effect().then_some(side.targets[index].into()));
        let due = self.old.outline.steps.iter().zip(&self.old.targets).zip(&view.sides[0].1);
        let due = due.filter(|((_, target), class)| class.is_to_come() && by_target.to_come((**target).into()) < 0);
        plan.shifts.note_due(due.map(|((step, _), _)| step), self.catalog);
        view.check_values(&plan)?;
        plan.arguments_changed = self.old.step(view.step(0)).form != self.new.step(view.step(1)).form;
        Ok(plan)
    }

    /// An answer to the old question must not be read against a new one.
    fn check_question(&self, [old, new]: [u32; 2], is_untouched: bool) -> Result<(), Doubt> {
        let (was, is) = (&self.old.outline.waits[old as usize], &self.new.outline.waits[new as usize]);
        let is_labelled = was.label.is_some() && was.label == is.label;
        match (&was.question, &is.question) {
            (Some(old), Some(new)) if old.firsts != new.firsts && old.exact == new.exact => {
                Err(Doubt::FirstValueChanged)
            }
            _ if is_untouched => Ok(()),
            (_, None) => Ok(()),
            (Some(old), Some(new)) if old.exact == new.exact || is_labelled && is_reworded(old, new) => Ok(()),
            (None, Some(_))
                if self.old.step(was.step).reads.is_empty()
                    && self.old.step(was.step).exact == self.new.step(is.step).exact =>
            {
                Ok(())
            }
            _ => Err(Doubt::QuestionChanged),
        }
    }

    /// By alias, for the old version and the new: the locals that the wait keeps.
    fn kept(&self, waits: Option<[u32; 2]>) -> BTreeMap<u64, [Vec<usize>; 2]> {
        let mut by_alias = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for (index, side) in [&self.old, &self.new].into_iter().enumerate() {
            for (position, local) in side.outline.locals.iter().enumerate() {
                if waits.map_or(position < side.outline.parameters as usize, |waits| local.is_kept_at(waits[index])) {
                    by_alias.entry(side.aliases[position]).or_default()[index].push(position);
                }
            }
        }
        by_alias
    }

    fn variables(&self, waits: Option<[u32; 2]>, view: Option<&View<'_, '_>>) -> Result<Vec<(usize, Source)>, Doubt> {
        let (kept, [before, after]) = (self.kept(waits), [self.old.outline, self.new.outline]);
        // Only the parts of an expression can share a name, and then they are in the order of their evaluation.
        let pairs = kept.values().flat_map(|[old, new]| {
            new.iter().enumerate().map(|(nth, &index)| (index, (old.len() == new.len()).then(|| old[nth])))
        });
        let gone = kept.values().filter(|[_, new]| new.is_empty()).flat_map(|[old, _]| old);
        let gone: BTreeSet<_> = gone
            .filter(|&&old| !before.locals[old].name.starts_with('#'))
            .map(|&old| (before.locals[old].ty, old as u32))
            .collect();
        // Several that are gone are taken to be in the order of the new ones.
        let mut last_replaced = BTreeMap::new();
        let changed = view.map(View::changed_on_the_way).unwrap_or_default();
        let source = |(index, old): (usize, Option<usize>)| {
            let (local, new) = (&after.locals[index], index as u32);
            let is_read = waits.is_none_or(|[_, wait]| wait < local.waits.1);
            let from = |first| gone.range((local.ty, first)..=(local.ty, u32::MAX)).next().map(|&(_, old)| old);
            let may_replace = old.is_none() && !local.was.is_new && !local.name.starts_with('#');
            let replaced = last_replaced
                .get(&local.ty)
                .and_then(|&last| from(last + 1))
                .or_else(|| from(0))
                .filter(|_| may_replace);
            last_replaced.extend(replaced.map(|old| (local.ty, old)));
            let source = match (old, replaced) {
                (Some(old), _) => Ok(Source::Saved(old as u32, is_read)),
                (None, Some(old)) if is_of_one_loop(&before.locals[old as usize].name, &local.name) => {
                    Err(Doubt::LoopChanged)
                }
                (None, Some(old)) => Err(Doubt::Renamed(new, old)),
                _ if !local.has_first => Err(Doubt::NewVariable(new)),
                _ if changed.contains(&new) => Err(Doubt::ChangedOnTheWay(new)),
                _ if new < after.parameters && !is_read => Ok(Source::Unneeded),
                _ => Ok(if new < after.parameters { Source::Default } else { Source::First }),
            };
            source
                .or_else(|doubt| if is_read { Err(doubt) } else { Ok(Source::Unneeded) })
                .map(|source| (index, source))
        };
        pairs.collect::<BTreeMap<_, _>>().into_iter().map(source).collect()
    }

    /// By old defer: the one that it is now.
    pub fn defer_partners(&self) -> Vec<Option<usize>> {
        let new = self.new.outline.defers.iter().enumerate();
        let by_step: BTreeMap<_, _> = new.filter_map(|(index, defer)| Some((defer.0?, index))).collect();
        let partner = |step: Option<u32>| by_step.get(&self.old.partners[step? as usize]?).copied();
        self.old.outline.defers.iter().map(|defer| partner(defer.0)).collect()
    }

    /// The variables that a new defer takes from around it, each with the old ones that it may be.
    pub fn needs_of(&self, defer: usize) -> Vec<(usize, Vec<u32>)> {
        let (outline, mut needs, mut declared) = (self.new.outline, BTreeSet::<u32>::new(), BTreeSet::<u32>::new());
        let first = outline.defers[defer].0.map_or(outline.steps.len(), |step| step as usize + 1);
        for step in
            outline.steps[first..].iter().take_while(|step| step.within.is_some_and(|it| it as usize + 1 >= first))
        {
            needs.extend(step.reads.iter().filter(|local| !declared.contains(*local)));
            declared.extend(step.writes.iter().filter(|_| step.kind != StepKind::Assign));
        }
        let sources = |local: u32| {
            let alike = (0..).zip(&self.old.aliases).filter(|(_, alias)| **alias == self.new.aliases[local as usize]);
            (local as usize, alike.map(|(old, _)| old).collect())
        };
        needs.into_iter().map(sources).collect()
    }

    /// A pending defer must still be pending. One that was added before the wait was never reached.
    fn defers(&self, [old_wait, new_wait]: [u32; 2]) -> Result<Vec<(usize, Option<u32>)>, Doubt> {
        let (old, new) = (&self.old.outline.defers, &self.new.outline.defers);
        let is_pending = |defer: &(_, u32, u32), wait| (defer.1..defer.2).contains(&wait);
        let closing = new.iter().enumerate().filter(|(_, defer)| defer.0.is_none() && is_pending(defer, new_wait));
        let mut defers: Vec<_> = closing.map(|(index, _)| (index, None)).collect();
        for (index, (defer, partner)) in (0..).zip(old.iter().zip(self.defer_partners())) {
            match (defer.0.is_some() && is_pending(defer, old_wait), partner) {
                (true, Some(partner)) if is_pending(&new[partner], new_wait) => defers.push((partner, Some(index))),
                (true, _) => return Err(Doubt::DeferRemoved),
                (false, Some(partner)) if is_pending(&new[partner], new_wait) => return Err(Doubt::Crossed),
                (false, _) => {}
            }
        }
        Ok(defers)
    }
}

/// Whether only texts differ, and none has gone to another's place.
fn is_reworded(old: &Question, new: &Question) -> bool {
    let changed = || old.texts.iter().zip(&new.texts).filter(|(old, new)| old != new);
    let gone: BTreeSet<_> = changed().map(|(old, _)| old).collect();
    (old.unworded, old.firsts, old.texts.len()) == (new.unworded, new.firsts, new.texts.len())
        && !changed().any(|(_, new)| gone.contains(new))
}

/// The parts of a `for` loop have its variable's name before a dot.
fn is_of_one_loop(old: &str, new: &str) -> bool {
    old.split('.').next() == new.split('.').next()
}
