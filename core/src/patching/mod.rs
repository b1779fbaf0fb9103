//! The rule of certainty: whether a script that was saved in one version of a function may go on in another. The loader
//! applies it to saves, and the compiler to kept releases.

mod classes;
mod heirs;
mod locals;
mod partners;
mod plan;
mod shifts;
mod succession;
mod view;

pub use classes::Class;
pub use heirs::{Former, Name, heirs, is_heir};
pub use plan::{Plan, Source};
pub use shifts::Shifts;
pub use succession::*;

use crate::{
    hashing::mix,
    tables::{Catalog, Outline, Step},
};
use alloc::vec::Vec;

/// Why a script may not go on. A local is one of the new version's, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    WaitRemoved,
    WaitChanged,
    WaitUnclear,
    OtherWait,
    OtherArm,
    Crossed,
    QuestionChanged,
    FirstValueChanged,
    NewVariable(u32),
    ChangedOnTheWay(u32),
    /// With the old local that it may have been.
    Renamed(u32, u32),
    LoopChanged,
    /// With the old local.
    ValuesChanged(u32),
    DeferRemoved,
}

/// One of two versions of a function.
struct Side<'a> {
    outline: &'a Outline,
    /// By local: a hash that is the same for the same local in both.
    aliases: Vec<u64>,
    /// By step: the hash of its target under any name, and its hashes with their locals.
    targets: Vec<u32>,
    exact: Vec<u64>,
    form: Vec<u64>,
    /// By step: the same one in the other version.
    partners: Vec<Option<u32>>,
}

impl<'a> Side<'a> {
    fn new(outline: &'a Outline, aliases: Vec<u64>, catalog: &Catalog) -> Self {
        let targets: Vec<_> = outline.steps.iter().map(|step| catalog.synonym(step.target)).collect();
        let keys = |own: fn(&Step) -> u32| {
            let key = |(step, &target): (&Step, &u32)| {
                let locals = step.writes.iter().chain(&step.reads).map(|&local| aliases[local as usize]);
                locals.fold(mix(target.into(), own(step).into()), mix)
            };
            outline.steps.iter().zip(&targets).map(key).collect()
        };
        let (exact, form) = (keys(|step| step.exact), keys(|step| step.form));
        Self { outline, aliases, targets, exact, form, partners: alloc::vec![None; outline.steps.len()] }
    }

    fn step(&self, index: u32) -> &'a Step {
        &self.outline.steps[index as usize]
    }
}

/// Two versions of a function, with what is the same in them.
pub struct Comparison<'a> {
    old: Side<'a>,
    new: Side<'a>,
    /// By old wait: the new one.
    waits: Vec<Option<u32>>,
    catalog: &'a Catalog,
}

impl<'a> Comparison<'a> {
    /// Both must be [sound](Outline::is_sound). The catalog is the new version's.
    pub fn new(old: &'a Outline, new: &'a Outline, catalog: &'a Catalog) -> Self {
        let is_same = is_same(old, new);
        let [old_aliases, new_aliases] = locals::aliases(old, new, is_same);
        let (mut old, mut new) = (Side::new(old, old_aliases, catalog), Side::new(new, new_aliases, catalog));
        if is_same {
            old.partners = (0..old.outline.steps.len() as u32).map(Some).collect();
            new.partners.clone_from(&old.partners);
        } else {
            partners::pair(&mut old, &mut new);
        }
        let mut wait_of = alloc::vec![None; new.outline.steps.len()];
        (0..).zip(&new.outline.waits).for_each(|(index, wait)| wait_of[wait.step as usize] = Some(index));
        let waits = old.outline.waits.iter().map(|wait| wait_of[old.partners[wait.step as usize]? as usize]).collect();
        Self { old, new, waits, catalog }
    }

    pub fn is_same(&self) -> bool {
        is_same(self.old.outline, self.new.outline)
    }

    /// By old wait: the new one that may be it.
    pub fn partners(&self) -> &[Option<u32>] {
        &self.waits
    }
}

/// Whether they differ in nothing but the names of their locals.
pub fn is_same(old: &Outline, new: &Outline) -> bool {
    let shape = |it: &Outline| (it.identity, it.steps.len(), it.locals.len(), it.waits.len(), it.defers.len());
    old.identity != 0 && shape(old) == shape(new)
}
