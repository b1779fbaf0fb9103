//! Where each step of a function stands, as seen from one of its waits.

use super::Side;
use crate::tables::StepKind;
use alloc::{collections::BTreeSet, vec, vec::Vec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Past,
    /// In so many loops with the wait: earlier in its round, or later.
    Earlier(u32),
    Later(u32),
    Future,
    /// In another arm, or in a defer that the script never reached.
    Aside,
    /// In another branch of a `race` or `sync`, which has this number in both versions.
    Beside(u32),
}

impl Class {
    pub fn is_to_come(self) -> bool {
        matches!(self, Self::Later(_) | Self::Future)
    }

    /// Whether a script at the wait may have run it.
    pub fn may_have_run(self) -> bool {
        !matches!(self, Self::Future | Self::Aside)
    }
}

fn chain_of(kind: StepKind) -> Option<u32> {
    if let StepKind::Arm(first) | StepKind::Else(first) = kind { Some(first) } else { None }
}

impl Side<'_> {
    /// By step.
    pub(super) fn classes(&self, wait: u32, is_old: bool) -> Vec<Class> {
        let (outline, here) = (self.outline, self.outline.waits[wait as usize].step);
        // By block around the wait, after the function itself: what in it holds the wait, and how many loops it is in.
        let (mut ways, mut loops, mut block) = (vec![None; outline.steps.len() + 1], 0, 0);
        let around: Vec<_> = [here].into_iter().chain(outline.around(here)).collect();
        for &inner in around.iter().rev() {
            ways[block] = Some((inner, loops));
            (block, loops) = (inner as usize + 1, loops + u32::from(self.step(inner).kind == StepKind::Loop));
        }
        let pending = outline.defers.iter().filter(|(_, first, end)| (*first..*end).contains(&wait));
        let (pending, branches): (BTreeSet<_>, _) =
            (pending.filter_map(|defer| defer.0).collect(), self.branches(is_old));
        let mut classes = Vec::with_capacity(outline.steps.len());
        for (index, step) in (0..).zip(&outline.steps) {
            let block = step.within.map_or(0, |block| block as usize + 1);
            let Some((way, loops)) = ways[block] else {
                classes.push(classes[block - 1]);
                continue;
            };
            let is_pending = pending.contains(&index);
            classes.push(match step.kind {
                StepKind::Branch if index != way => Class::Beside(branches[index as usize].unwrap_or(!step.exact)),
                kind if index != way && chain_of(kind).is_some() && chain_of(kind) == chain_of(self.step(way).kind) => {
                    Class::Aside
                }
                _ if is_pending && !is_old && self.partners[index as usize].is_none() => Class::Aside,
                _ if is_pending || index > way => [Class::Future, Class::Later(loops)][usize::from(loops > 0)],
                _ => [Class::Past, Class::Earlier(loops)][usize::from(loops > 0)],
            });
        }
        classes
    }

    /// By block: the lowest old index of a paired wait in it.
    fn branches(&self, is_old: bool) -> Vec<Option<u32>> {
        let mut lowest = vec![None::<u32>; self.outline.steps.len()];
        for (index, step) in self.outline.steps.iter().enumerate().rev() {
            if matches!(step.kind, StepKind::Wait | StepKind::Pause) {
                lowest[index] = self.partners[index].map(|partner| if is_old { index as u32 } else { partner });
            }
            if let Some(block) = step.within {
                lowest[block as usize] = lowest[block as usize].into_iter().chain(lowest[index]).min();
            }
        }
        lowest
    }
}
