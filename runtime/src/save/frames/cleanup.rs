//! Finds the defers that a script had reached, once it cannot go on.

use super::Rebuilder;
use crate::{
    save::format::{self, Stored},
    world::Cleanup,
};
use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use waitscript_core::{Data, Value, hashing::hash_name, tables::CHILDREN_DEFER};

impl<'a> Rebuilder<'a> {
    /// Gives what can run in the code of this release, and names the defers that cannot.
    pub fn cleanups(
        &mut self,
        saved: &format::Script,
        owner_kind: u8,
        release: Option<u32>,
    ) -> (Vec<Cleanup>, Vec<String>) {
        let (mut cleanups, mut lost) = (Vec::new(), Vec::new());
        for frame in &saved.frames {
            let Ok(old) = self.old_function(frame.function) else { continue };
            let is_written = |defer: &&u32| old.defers.get(**defer as usize).is_some_and(|defer| defer.0.is_some());
            let mut reached: Vec<u32> = frame.reached_defers.iter().filter(is_written).copied().collect();
            if !reached.is_empty() {
                cleanups.extend(self.cleanup(frame, &mut reached, owner_kind, release));
            }
            // The loader cancels children itself.
            let is_own = |defer: &u32| old.defers[*defer as usize].0.is_some_and(|it| it != hash_name(CHILDREN_DEFER));
            reached.retain(is_own);
            let ordinal = |defer: u32| (0..=defer).filter(is_own).count();
            lost.extend(reached.into_iter().map(|defer| format!("defer {} of `{}`", ordinal(defer), old.name)));
        }
        (cleanups, lost)
    }

    /// Takes those that it finds out of `reached`.
    fn cleanup(
        &mut self,
        frame: &format::Frame,
        reached: &mut Vec<u32>,
        owner_kind: u8,
        release: Option<u32>,
    ) -> Option<Cleanup> {
        let (catalog, (_, function)) = (self.tables.catalog, self.heirs.within(frame.function, release)?);
        let this = catalog.scopes[usize::from(catalog.function(function).scope)].this;
        let patch =
            self.patch((frame.function, function, release)).ok().filter(|_| this.is_none_or(|it| it == owner_kind))?;
        let (layout, partners) = (patch.layout, patch.comparison.defer_partners());
        let (mut flags, mut values) = (vec![false; layout.defers.len()], BTreeMap::new());
        let mut value = |(index, sources): (usize, Vec<u32>)| {
            let variable = layout.variables.get(index)?;
            let (old, Stored::Value(atoms)) = frame.variables.iter().find(|(old, _)| sources.contains(old))? else {
                return None;
            };
            let kind = &patch.old.variables.get(*old as usize)?.0.kind;
            Some((index as u32, self.converter.convert(atoms, kind, &variable.ty, &String::new).ok()?))
        };
        reached.retain(|&old| {
            let Some(defer) = partners[old as usize] else { return true };
            // An outline that stands in does not say what a defer needs, so it takes all that it could.
            let in_view = |(_, local): &(usize, &crate::tables::Variable)| {
                local.waits.0 <= layout.defers[defer].waits.0 && layout.defers[defer].waits.1 <= local.waits.2
            };
            let named = |(index, local): (usize, &crate::tables::Variable)| {
                (
                    index,
                    (0..)
                        .zip(&patch.old.variables)
                        .filter(|(_, old)| local.name == *old.0.name)
                        .map(|(old, _)| old)
                        .collect(),
                )
            };
            let needs = match patch.is_coarse() {
                true => layout.variables.iter().enumerate().filter(in_view).map(named).collect(),
                false => patch.comparison.needs_of(defer),
            };
            let found: Option<Vec<_>> = needs.into_iter().map(&mut value).collect();
            flags[defer] |= found.is_some();
            found.map(|found| values.extend(found)).is_none()
        });
        let mut fields = vec![Value::None; layout.fields as usize];
        *fields.last_mut().filter(|_| flags.contains(&true))? = Value::List(flags.iter().map(bool::to_value).collect());
        let variables = values.keys().copied().collect();
        values.into_iter().for_each(|(index, value)| fields[layout.variables[index as usize].field as usize] = value);
        Some(Cleanup { function, fields, variables })
    }
}
