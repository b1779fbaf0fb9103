//! The rules that compare what stands around a wait in two versions.

use super::{
    Class, Doubt, Plan, Shifts, Side, Source,
    partners::{conditions, guards},
};
use crate::{
    hashing::{mix, shorten},
    tables::{Step, StepKind},
};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

/// Both versions, as seen from the wait.
pub(super) struct View<'c, 'a> {
    pub sides: [(&'c Side<'a>, Vec<Class>); 2],
    pub waits: [u32; 2],
}

impl View<'_, '_> {
    pub fn step(&self, side: usize) -> u32 {
        self.sides[side].0.outline.waits[self.waits[side] as usize].step
    }

    /// Counts the steps that have a key.
    pub fn shifts(&self, key: impl Fn(&Side<'_>, usize, &Step, Class) -> Option<u64>) -> Shifts {
        let mut shifts = Shifts::default();
        for ((side, classes), change) in self.sides.iter().zip([-1, 1]) {
            for (index, (step, &class)) in side.outline.steps.iter().zip(classes).enumerate() {
                key(side, index, step, class).into_iter().for_each(|key| shifts.count(key, class, change));
            }
        }
        shifts
    }

    /// The wait must be in the same arms and loops, of those that both versions have.
    pub fn check_blocks(&self) -> Result<(), Doubt> {
        let around = [0, 1].map(|side| self.sides[side].0.outline.around(self.step(side)).collect::<BTreeSet<_>>());
        let mut unpaired = [Vec::new(), Vec::new()];
        for (index, (side, _)) in self.sides.iter().enumerate() {
            for &block in &around[index] {
                match (side.partners[block as usize], side.step(block).kind) {
                    (Some(partner), _) if around[1 - index].contains(&partner) => {}
                    (Some(_), StepKind::Loop) => return Err(Doubt::LoopChanged),
                    (Some(_), _) => return Err(Doubt::OtherArm),
                    (None, kind @ (StepKind::Arm(_) | StepKind::Else(_))) => {
                        unpaired[index].push(matches!(kind, StepKind::Else(_)))
                    }
                    (None, _) => {}
                }
            }
        }
        let is_alike = unpaired[0] == unpaired[1] || unpaired.iter().any(Vec::is_empty);
        if is_alike { Ok(()) } else { Err(Doubt::OtherArm) }
    }

    /// What a loop around the wait counts with must be set and changed as it was.
    pub fn check_loops(&self) -> Result<(), Doubt> {
        let mut counters = BTreeSet::new();
        for (index, (side, classes)) in self.sides.iter().enumerate() {
            let in_loops = side
                .outline
                .steps
                .iter()
                .zip(classes)
                .filter(|(_, class)| !matches!(class, Class::Past | Class::Future));
            let changed: BTreeSet<_> =
                in_loops.filter(|(step, _)| step.kind == StepKind::Assign).flat_map(|(step, _)| step.writes).collect();
            let is_bound = |local: u32| {
                [".end", ".last"].iter().any(|end| side.outline.locals[local as usize].name.ends_with(end))
            };
            let loops = side.outline.around(self.step(index)).map(|block| side.step(block));
            let tested = loops.filter(|block| block.kind == StepKind::Loop).flat_map(|block| &block.reads);
            let counting = tested.filter(|&&local| changed.contains(&local) || index == 1 && is_bound(local));
            counters.extend(counting.map(|&local| side.aliases[local as usize]));
        }
        let writes = self.shifts(|side, index, step, class| {
            let is_counter = step.writes.is_some_and(|local| counters.contains(&side.aliases[local as usize]));
            (is_counter
                && class != Class::Future
                && side.outline.locals[step.writes? as usize].is_kept_at(self.wait_in(side)))
            .then_some(side.exact[index])
        });
        if writes.is_empty() { Ok(()) } else { Err(Doubt::LoopChanged) }
    }

    pub fn wait_in(&self, side: &Side<'_>) -> u32 {
        self.waits[usize::from(!core::ptr::addr_eq(side, self.sides[0].0))]
    }

    /// The new locals that something changes before the wait.
    pub fn changed_on_the_way(&self) -> BTreeSet<u32> {
        let steps = self.sides[1].0.outline.steps.iter().zip(&self.sides[1].1);
        steps
            .filter(|(step, class)| step.kind == StepKind::Assign && class.may_have_run())
            .flat_map(|(step, _)| step.writes)
            .collect()
    }

    pub fn uses_changed(&self) -> bool {
        let to_come = |uses: fn(&Step) -> bool| {
            self.shifts(|side, index, step, class| (class.is_to_come() && uses(step)).then_some(side.form[index]))
        };
        self.has_other_guards()
            || !to_come(|step| step.writes.is_some()).is_empty()
            || to_come(|step| !step.reads.is_empty()).has_gains()
    }

    /// Whether an effect to come is now under other conditions.
    fn has_other_guards(&self) -> bool {
        let mut guarded = Shifts::default();
        for ((side, classes), change) in self.sides.iter().zip([-1, 1]) {
            let steps = side.outline.steps.iter().zip(classes).zip(side.exact.iter().zip(guards(side)));
            for (_, (&key, context)) in steps.filter(|((step, class), _)| step.is_effect() && class.is_to_come()) {
                guarded.count(key, Class::Beside(shorten(context)), change);
            }
        }
        guarded.has_crossing()
    }

    /// Adds the new version's locals that have been set from these, or under a condition on them.
    fn spread(&self, mut changed: BTreeSet<u64>) -> BTreeSet<u64> {
        let (side, classes) = &self.sides[1];
        // A loop may carry a change to its own start.
        for _ in 0..2 {
            let mut depends = Vec::with_capacity(classes.len());
            for (step, class) in side.outline.steps.iter().zip(classes) {
                let chain =
                    if let StepKind::Arm(first) | StepKind::Else(first) = step.kind { Some(first) } else { None };
                let guards = step.within.into_iter().chain(chain).any(|it| depends.get(it as usize) == Some(&true));
                let own = guards || step.reads.iter().any(|&local| changed.contains(&side.aliases[local as usize]));
                changed.extend(step.writes.filter(|_| own && class.may_have_run()).map(|it| side.aliases[it as usize]));
                depends.push(own);
            }
        }
        changed
    }

    /// A value that the old version worked out must not meet code that expects the new version's.
    pub fn check_values(&self, plan: &Plan) -> Result<(), Doubt> {
        let mut by_variable = BTreeMap::<u64, [Shifts; 2]>::new();
        for ((side, classes), change) in self.sides.iter().zip([-1, 1]) {
            let (guards, conditions) = (guards(side), conditions(side));
            for (index, (step, &class)) in side.outline.steps.iter().zip(classes).enumerate() {
                let Some(local) = step.writes.filter(|_| class.may_have_run()) else { continue };
                let [so_far, in_rounds] = by_variable.entry(side.aliases[local as usize]).or_default();
                so_far.count(
                    mix(mix(side.form[index], step.source.into()), guards[index]),
                    class,
                    if class.is_to_come() { 0 } else { change },
                );
                in_rounds.count(
                    mix(side.form[index], conditions[index]),
                    class,
                    if matches!(class, Class::Earlier(_) | Class::Later(_)) { change } else { 0 },
                );
            }
        }
        let changed =
            self.spread(by_variable.iter().filter(|(_, [so_far, _])| !so_far.is_empty()).map(|(&it, _)| it).collect());
        let (new, classes) = &self.sides[1];
        let at_last = new.outline.steps.iter().zip(classes).filter(|(_, class)| **class == Class::Future);
        let read_at_last: BTreeSet<_> = at_last.flat_map(|(step, _)| &step.reads).collect();
        for &(index, source) in &plan.variables {
            if let (Source::Saved(old, true), Some([_, in_rounds])) = (source, by_variable.get(&new.aliases[index]))
                && (plan.uses_changed && changed.contains(&new.aliases[index])
                    || !in_rounds.is_empty() && read_at_last.contains(&(index as u32)))
            {
                return Err(Doubt::ValuesChanged(old));
            }
        }
        Ok(())
    }
}
