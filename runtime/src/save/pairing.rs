//! Which wait of an edited function is which wait of the saved one. A wait that is in doubt gets no partner.

use super::format::{Wait, WaitKind};
use crate::HashMap;
use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::hash::Hash;

/// How much may differ between two waits that are taken for the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trust {
    /// It is the same function.
    Full,
    /// It is probably the same function, so a wait's arguments must be the same too.
    Text,
    /// Only labels say that it is the same function.
    Labels,
}

pub fn is_fork(wait: &Wait) -> bool {
    matches!(wait.kind, WaitKind::Race(_) | WaitKind::Sync(_))
}

fn label(wait: &Wait) -> Option<&str> {
    wait.label.as_ref().map(|(label, _)| label.as_str())
}

/// By old wait: the new one. A `race` or `sync` has no partner of its own, as it follows from the waits in it.
pub fn pair(old: &[Wait], new: &[Wait], trust: Trust) -> Vec<Option<u32>> {
    // Waits are paired only with those under the same label, if both versions have that label.
    let mut groups = BTreeMap::<Option<&str>, [Vec<(u32, &Wait)>; 2]>::new();
    let labels = [old, new].map(|waits| waits.iter().filter_map(label).collect::<alloc::collections::BTreeSet<_>>());
    for (side, waits) in [old, new].into_iter().enumerate() {
        for (index, wait) in (0..).zip(waits).filter(|(_, wait)| !is_fork(wait)) {
            groups.entry(label(wait).filter(|label| labels[1 - side].contains(label))).or_default()[side]
                .push((index, wait));
        }
    }
    let mut partners = vec![None; old.len()];
    for (label, [old, new]) in groups.iter().filter(|(label, _)| label.is_some() || trust != Trust::Labels) {
        let mut group = Group {
            sides: [old, new].map(|side| side.iter().map(|(_, wait)| *wait).collect()),
            partners: [old, new].map(|side| vec![None; side.len()]),
        };
        if label.is_some() && old.len() == 1 && new.len() == 1 {
            group.join(0, 0);
        } else {
            group.pair_up(label.is_some() || trust == Trust::Full);
            group.part_the_crossed();
        }
        for ((index, _), partner) in old.iter().zip(&group.partners[0]) {
            partners[*index as usize] = partner.map(|partner| new[partner].0);
        }
    }
    partners
}

/// The old waits and the new, in source order.
struct Group<'a> {
    sides: [Vec<&'a Wait>; 2],
    partners: [Vec<Option<usize>>; 2],
}

/// The old positions of the paired waits that stand before and after a wait.
type Gap = (Option<usize>, Option<usize>);

impl Group<'_> {
    fn join(&mut self, old: usize, new: usize) {
        (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
    }

    fn pair_up(&mut self, arguments_may_change: bool) {
        let (in_context, by_text) = (|wait: &Wait| (wait.text, wait.context), |wait: &Wait| (wait.text, 0));
        self.pair_unique(in_context);
        if self.nothing_moved(arguments_may_change) {
            return (0..self.sides[0].len()).for_each(|position| self.join(position, position));
        }
        self.pair_unique(by_text);
        // Waits that are alike are told apart by the paired waits around them, and then by their order.
        let gaps = [0, 1].map(|side| self.gaps(side));
        for key in [in_context, by_text] {
            self.pair_in_order(|side, position, wait| (key(wait), gaps[side][position]), |_, _| true);
        }
        // Other waits may have moved past a run of them.
        let is_one_run = |side: usize, positions: &[usize]| {
            positions.iter().all(|&position| gaps[side][position] == gaps[side][positions[0]])
        };
        self.pair_in_order(|_, _, wait| in_context(wait), is_one_run);
    }

    /// Parts waits that are alike where the code that followed one now follows another: either may be what moved.
    fn part_the_crossed(&mut self) {
        let mut crossed = Vec::new();
        for sequel in [|wait: &Wait| wait.sequel.0, |wait: &Wait| wait.sequel.1] {
            let changed = |side: usize, position: usize, wait: &Wait| {
                let partner = self.partners[side][position].map(|partner| self.sides[1 - side][partner]);
                (sequel(wait) != 0 && partner.map(sequel) != Some(sequel(wait))).then(|| (wait.text, sequel(wait)))
            };
            for [old, new] in self.by_key(changed).into_values().filter(|sides| !sides.iter().any(Vec::is_empty)) {
                crossed.extend(old.into_iter().chain(new.into_iter().filter_map(|new| self.partners[1][new])));
            }
        }
        crossed.into_iter().for_each(|old| self.partners[0][old] = None);
    }

    fn by_key<K: Hash + Eq>(&self, key: impl Fn(usize, usize, &Wait) -> Option<K>) -> HashMap<K, [Vec<usize>; 2]> {
        let mut classes = HashMap::<K, [Vec<usize>; 2]>::default();
        for (side, waits) in self.sides.iter().enumerate() {
            for (position, wait) in waits.iter().enumerate() {
                key(side, position, wait)
                    .into_iter()
                    .for_each(|key| classes.entry(key).or_default()[side].push(position));
            }
        }
        classes
    }

    fn pair_unique(&mut self, key: impl Fn(&Wait) -> (u32, u32)) {
        for [old, new] in self.by_key(|_, _, wait| Some(key(wait))).into_values() {
            if let (&[old], &[new]) = (&old[..], &new[..]) {
                self.join(old, new);
            }
        }
    }

    /// Pairs the waits that are left, where both versions have as many with one key.
    fn pair_in_order<K: Hash + Eq>(
        &mut self,
        key: impl Fn(usize, usize, &Wait) -> K,
        is_clear: impl Fn(usize, &[usize]) -> bool,
    ) {
        let classes = self
            .by_key(|side, position, wait| self.partners[side][position].is_none().then(|| key(side, position, wait)));
        for [old, new] in
            classes.into_values().filter(|[old, new]| old.len() == new.len() && is_clear(0, old) && is_clear(1, new))
        {
            old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new));
        }
    }

    fn gaps(&self, side: usize) -> Vec<Gap> {
        let anchor =
            |position: usize| self.partners[side][position].map(|partner| if side == 0 { position } else { partner });
        let nearest = |last: &mut Option<usize>, position| {
            *last = anchor(position).or(*last);
            Some(*last)
        };
        let positions = 0..self.sides[side].len();
        let after: Vec<_> = positions.clone().rev().scan(None, nearest).collect();
        positions.scan(None, nearest).zip(after.into_iter().rev()).collect()
    }

    /// Whether both versions have the same kinds of wait in the same order, with no sign that any changed places.
    fn nothing_moved(&self, arguments_may_change: bool) -> bool {
        let pairs = || self.sides[0].iter().zip(&self.sides[1]);
        let stays = |(old, new): (&&Wait, &&Wait)| {
            old.text == new.text
                || arguments_may_change && (old.kind, &old.target, old.context) == (new.kind, &new.target, new.context)
        };
        // What was at one changed position must not be at another now.
        let swapped = |key: fn(&Wait) -> u32| {
            let changed = |_, position: usize, wait: &Wait| {
                (key(self.sides[0][position]) != key(self.sides[1][position])).then(|| key(wait))
            };
            self.by_key(changed).values().any(|[old, new]| !old.is_empty() && !new.is_empty())
        };
        self.sides[0].len() == self.sides[1].len()
            && pairs().all(stays)
            && self.partners[0]
                .iter()
                .enumerate()
                .all(|(position, partner)| partner.is_none_or(|partner| partner == position))
            && !swapped(|wait| wait.text)
            && !swapped(|wait| wait.context)
    }
}
