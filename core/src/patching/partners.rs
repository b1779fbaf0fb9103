//! Which step of an edited function is which step of the saved one. One that is in doubt gets no partner.

use super::Side;
use crate::{
    hashing::{hash_bytes, mix},
    tables::StepKind,
};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec,
    vec::Vec,
};

struct Pairing<'s, 'a> {
    sides: [&'s mut Side<'a>; 2],
    /// By step: the hash of a label that both versions have, or 0.
    labels: [Vec<u64>; 2],
}

pub fn pair<'a>(old: &mut Side<'a>, new: &mut Side<'a>) {
    let all =
        [&*old, &*new].map(|side| side.outline.waits.iter().flat_map(|wait| &wait.label).collect::<BTreeSet<_>>());
    let labels = [&*old, &*new].map(|side| {
        let mut labels = vec![0; side.outline.steps.len()];
        for wait in &side.outline.waits {
            let shared = wait.label.as_ref().filter(|label| all.iter().all(|known| known.contains(label)));
            labels[wait.step as usize] = shared.map_or(0, |label| hash_bytes(label.as_bytes()));
        }
        labels
    });
    let contexts = [&*old, &*new].map(contexts);
    let mut pairing = Pairing { sides: [old, new], labels };
    let text = |it: &Pairing<'_, '_>, side: usize, step: usize| (it.labels[side][step], it.sides[side].exact[step]);
    pairing.join(true, |it, side, step| Some(it.labels[side][step]).filter(|&label| label != 0));
    pairing.join(true, |it, side, step| Some((text(it, side, step), contexts[side][step])));
    pairing.join(true, |it, side, step| Some(text(it, side, step)));
    for only_single in [true, false] {
        let gaps = pairing.gaps();
        pairing
            .join(only_single, |it, side, step| Some((text(it, side, step), contexts[side][step], gaps[side][step])));
    }
    pairing.join(false, |it, side, step| Some((text(it, side, step), contexts[side][step])));
    let gaps = pairing.gaps();
    pairing.join(false, |it, side, step| Some((text(it, side, step), gaps[side][step])));
    pairing.join_edited();
}

/// By step: the hash of the blocks around it.
fn contexts(side: &Side<'_>) -> Vec<u64> {
    surroundings(side, &side.exact, |_| true)
}

/// By step: the hash of the blocks that decide whether it runs. Every branch of a fork does.
pub fn guards(side: &Side<'_>) -> Vec<u64> {
    surroundings(side, &side.exact, |kind| !matches!(kind, StepKind::Fork | StepKind::Branch))
}

/// By step: the hash of the arms around it, whatever their wording.
pub fn conditions(side: &Side<'_>) -> Vec<u64> {
    surroundings(side, &side.form, |kind| matches!(kind, StepKind::Arm(_) | StepKind::Else(_)))
}

fn surroundings(side: &Side<'_>, keys: &[u64], counts: fn(StepKind) -> bool) -> Vec<u64> {
    let mut hashes = Vec::with_capacity(side.outline.steps.len());
    for step in &side.outline.steps {
        hashes.push(step.within.map_or(0, |block| {
            let (outer, kind) = (hashes[block as usize], side.step(block).kind);
            // An `else` has the key of its `if`.
            let key = mix(keys[block as usize], matches!(kind, StepKind::Else(_)).into());
            if counts(kind) { mix(outer, key) } else { outer }
        }));
    }
    hashes
}

/// The old indexes of the paired steps that stand before and after a step.
type Gap = (Option<u32>, Option<u32>);

/// Steps are paired only within one of these.
fn family(kind: StepKind) -> Option<StepKind> {
    match kind {
        StepKind::Fork | StepKind::Branch => None,
        StepKind::Pause => Some(StepKind::Wait),
        StepKind::Arm(_) => Some(StepKind::Arm(0)),
        StepKind::Else(_) => Some(StepKind::Else(0)),
        other => Some(other),
    }
}

impl Pairing<'_, '_> {
    /// The steps without partners that have one key, where both versions have as many.
    fn alike<K: Ord>(&self, key: impl Fn(&Self, usize, usize) -> Option<K>) -> Vec<[Vec<u32>; 2]> {
        let mut classes = BTreeMap::<_, [Vec<u32>; 2]>::new();
        for (side, own) in self.sides.iter().enumerate() {
            for (index, step) in
                own.outline.steps.iter().enumerate().filter(|(index, _)| own.partners[*index].is_none())
            {
                if let Some(key) = family(step.kind).zip(key(self, side, index)) {
                    classes.entry(key).or_default()[side].push(index as u32);
                }
            }
        }
        classes.into_values().filter(|[old, new]| old.len() == new.len()).collect()
    }

    fn join<K: Ord>(&mut self, only_single: bool, key: impl Fn(&Self, usize, usize) -> Option<K>) {
        for [old, new] in self.alike(key).into_iter().filter(|[old, _]| !only_single || old.len() == 1) {
            old.into_iter().zip(new).for_each(|(old, new)| self.link(old, new));
        }
    }

    fn link(&mut self, old: u32, new: u32) {
        (self.sides[0].partners[old as usize], self.sides[1].partners[new as usize]) = (Some(new), Some(old));
    }

    fn gaps(&self) -> [Vec<Gap>; 2] {
        [0, 1].map(|side| {
            let partners = &self.sides[side].partners;
            let nearest = |last: &mut Option<u32>, step: usize| {
                *last = partners[step].map(|partner| if side == 0 { step as u32 } else { partner }).or(*last);
                Some(*last)
            };
            let after: Vec<_> = (0..partners.len()).rev().scan(None, nearest).collect();
            (0..partners.len()).scan(None, nearest).zip(after.into_iter().rev()).collect()
        })
    }

    /// Pairs the only wait, and the only block of each kind, that changed between unchanged neighbours.
    fn join_edited(&mut self) {
        let gaps = self.gaps();
        let edited = self.alike(|it, side, step| Some((it.labels[side][step], gaps[side][step])));
        for (old, new) in edited.iter().filter(|[old, _]| old.len() == 1).map(|[old, new]| (old[0], new[0])) {
            let [before, after] = &self.sides;
            let is_edit = match before.step(old).kind {
                StepKind::Wait | StepKind::Pause => before.targets[old as usize] == after.targets[new as usize],
                StepKind::Arm(_) | StepKind::Else(_) | StepKind::Loop => true,
                _ => false,
            };
            if is_edit {
                self.link(old, new);
            }
        }
        self.join_edited_defers();
    }

    /// A defer has been edited if it stands where it stood, and still does one of the things that it did.
    fn join_edited_defers(&mut self) {
        let [(old_places, old_deeds), (new_places, new_deeds)] = [0, 1].map(|side| self.defers(side));
        let places = [old_places, new_places];
        for [old, new] in self.alike(|_, side, step| places[side].get(&(step as u32)).copied()) {
            for (old, new) in old.into_iter().zip(new) {
                let (before, after) = (old_deeds.get(&old), new_deeds.get(&new));
                if before.zip(after).is_none_or(|(before, after)| !before.is_disjoint(after)) {
                    self.link(old, new);
                }
            }
        }
    }

    /// By defer: the paired wait that it stands after, and the targets of its effects.
    fn defers(&self, side: usize) -> (BTreeMap<u32, Option<u32>>, BTreeMap<u32, BTreeSet<u32>>) {
        let own = &*self.sides[side];
        let (mut places, mut deeds, mut last_wait) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<_>>::new(), None);
        let mut outermost = Vec::<Option<u32>>::new();
        for (index, step) in (0..).zip(&own.outline.steps) {
            let around = step.within.and_then(|block| outermost[block as usize]);
            outermost.push(around.or((step.kind == StepKind::Defer).then_some(index)));
            match (step.kind, own.partners[index as usize]) {
                (StepKind::Defer, _) => _ = places.insert(index, last_wait),
                (StepKind::Wait | StepKind::Pause, Some(partner)) => last_wait = Some([index, partner][side]),
                _ => {}
            }
            if let Some(defer) = around.filter(|_| step.is_effect()) {
                deeds.entry(defer).or_default().insert(own.targets[index as usize]);
            }
        }
        (places, deeds)
    }
}
