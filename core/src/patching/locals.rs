//! Which local of one version is which of the other.

use super::{Former, heirs};
use crate::{
    hashing::{hash_bytes, mix},
    tables::{Local, Outline},
};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

/// For each version, by local: the hash of its old name. Locals of one name are never in view together.
pub fn aliases(old: &Outline, new: &Outline, is_same: bool) -> [Vec<u64>; 2] {
    if is_same {
        return [old, new].map(|outline| (0..outline.locals.len() as u64).collect());
    }
    let own = |local: &Local| hash_bytes(local.name.as_bytes());
    let (before, mut after): (Vec<_>, Vec<_>) =
        (old.locals.iter().map(own).collect(), new.locals.iter().map(own).collect());
    for (was, is) in used_alike(old, new) {
        after[is] = before[was];
    }
    if new.locals.iter().any(|local| local.was.marker() != 0) {
        let formers: Vec<_> = old.locals.iter().map(|local| Former::plain(&local.name, local.was.marker())).collect();
        let names: Vec<_> = new.locals.iter().map(|local| (("", local.name.as_str()), &local.was)).collect();
        for (alias, _) in after.iter_mut().zip(&new.locals).filter(|(_, local)| local.was.is_new) {
            *alias = mix(*alias, 1);
        }
        for (was, is) in heirs(&formers, &names).into_iter().enumerate() {
            is.into_iter().filter(|&is| new.locals[is].was.marker() != 0).for_each(|is| after[is] = before[was]);
        }
    }
    [before, after]
}

/// The pairs that differ only in their names: of one type, in the same statements, and with no rival.
fn used_alike(old: &Outline, new: &Outline) -> impl Iterator<Item = (usize, usize)> {
    let named = [old, new].map(|it| it.locals.iter().map(|local| (&local.name, local.usage)).collect::<BTreeSet<_>>());
    let mut by_use = BTreeMap::<_, [Vec<usize>; 2]>::new();
    for (side, outline) in [old, new].into_iter().enumerate() {
        for (index, local) in outline.locals.iter().enumerate() {
            if local.usage != 0 && !named[1 - side].contains(&(&local.name, local.usage)) {
                by_use.entry((local.ty, local.usage)).or_default()[side].push(index);
            }
        }
    }
    by_use.into_values().filter(|[old, new]| old.len() == 1 && new.len() == 1).map(|[old, new]| (old[0], new[0]))
}
