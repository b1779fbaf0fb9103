//! Retires the owners that the game says are gone, and reports what that costs.

use super::Loader;
use crate::LostValue;
use alloc::{collections::BTreeSet, format, vec::Vec};
use waitscript_core::task_id;

impl Loader<'_> {
    /// What was on its way out when the game was saved is no loss.
    pub(super) fn retire_gone_owners(&mut self) {
        let gone = self.rebuilder.converter.handles.gone.clone();
        if gone.is_empty() {
            return;
        }
        let (saved, roster) = (self.saved, &self.scheduler.roster);
        let slots = saved.scripts.iter().filter_map(|script| Some((script, roster.find(task_id(script.id))?)));
        let live: Vec<_> = slots.filter(|&(_, slot)| roster[slot].is_live()).collect();
        gone.keys().for_each(|&owner| self.scheduler.retire(owner));
        for (script, slot) in live {
            let owner = self.scheduler.roster.owner(slot);
            if let Some(reason) = gone.get(&owner).filter(|_| !self.scheduler.roster[slot].is_live()) {
                self.report_script(&script.read(), Some(owner), (reason.clone(), None), Vec::new());
            }
        }
        let retired: BTreeSet<_> = self.scheduler.retired.iter().copied().collect();
        for state in &saved.states {
            let owners = state.owners.iter().filter_map(|(owner, _)| self.rebuilder.converter.owner(*owner).ok());
            for owner in owners.filter(|owner| gone.contains_key(owner) && !retired.contains(owner)) {
                self.report.lost.push(LostValue {
                    what: format!("the state of `{}`", state.script),
                    owner: owner.public(self.rebuilder.tables.catalog),
                    reason: gone[&owner].clone(),
                });
            }
        }
        self.scheduler.retired.extend(gone.keys());
    }
}
