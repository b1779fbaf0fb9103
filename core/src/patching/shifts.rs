//! How an edit has changed what a script has done, and has yet to do.

use super::Class;
use crate::{
    hashing::mix,
    tables::{Catalog, Step, StepKind},
};
use alloc::{collections::BTreeMap, vec::Vec};

/// By effect and class: how many more the new version has. The calls of one script add up.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Shifts {
    counts: BTreeMap<(u64, Class), i64>,
    /// Old effects of the script's own calls that were to come, each with its [`Step::key`] and [`Step::total`].
    due: BTreeMap<u64, (u64, u32)>,
}

impl Shifts {
    pub fn count(&mut self, key: u64, class: Class, change: i64) {
        let count = self.counts.entry((key, class)).or_default();
        *count += change;
        if *count == 0 {
            self.counts.remove(&(key, class));
        }
    }

    /// Counts an effect by its hash, and by its target alone, since an edit may both move and change it. Lines of
    /// dialogue and pauses are too many for that.
    pub fn count_effect(&mut self, step: &Step, class: Class, change: i64, catalog: &Catalog) {
        let is_line = matches!(step.kind, StepKind::Wait | StepKind::Print) && step.form != step.exact;
        if step.is_effect() {
            self.count(effect_key(step, catalog), class, change);
        }
        if step.is_effect() && !is_line && step.kind != StepKind::Pause {
            self.count(catalog.synonym(step.target).into(), class, change);
        }
    }

    pub(super) fn note_due<'a>(&mut self, steps: impl Iterator<Item = &'a Step>, catalog: &Catalog) {
        for step in steps.filter(|step| step.is_effect() && step.kind != StepKind::Pause && step.total > 0) {
            let key = effect_key(step, catalog);
            if self.to_come(key) < 0 {
                self.due.insert(key, (step.key(), step.total));
            }
        }
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        if !other.counts.is_empty() || !other.due.is_empty() {
            self.add_some(other);
        }
    }

    fn add_some(&mut self, other: &Self) {
        other.counts.iter().for_each(|(&(key, class), &change)| self.count(key, class, change));
        self.due.extend(&other.due);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn has_gains(&self) -> bool {
        self.counts.values().any(|&change| change > 0)
    }

    /// Whether some effect has left one class and come to another.
    pub fn has_crossing(&self) -> bool {
        let all: Vec<_> = self.counts.iter().map(|((key, _), change)| (key, change.signum())).collect();
        all.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
    }

    /// The effects that the script was going to do and now will not: each one's key, and its old total.
    pub fn missed(&self) -> impl Iterator<Item = (u64, u32)> {
        self.due.iter().filter(|(key, _)| self.to_come(**key) < 0).map(|(_, &missed)| missed)
    }

    pub(super) fn to_come(&self, key: u64) -> i64 {
        self.counts.range((key, Class::Later(0))..=(key, Class::Future)).map(|(_, change)| change).sum()
    }
}

fn effect_key(step: &Step, catalog: &Catalog) -> u64 {
    mix(catalog.synonym(step.target).into(), step.exact.into())
}
