//! Attaches each saved file to its owners again.

use super::Loader;
use crate::report::{Cause, LostValue};
use alloc::format;

impl Loader<'_> {
    pub fn attach(&mut self) {
        let catalog = self.rebuilder.tables.catalog;
        for (name, owners) in &self.saved.schema.more.attached {
            let file = self.rebuilder.heirs.files.get(&**name).map(|&file| catalog.file(file));
            // The game's own file takes back the place that a pack's had taken.
            let file = file.or_else(|| catalog.replaced_by(name).map(|file| catalog.file(file)));
            for &owner in owners {
                let owner = self.rebuilder.converter.owner(Some(owner));
                let reason = match (&owner, file) {
                    (Ok(owner), Some(file)) if catalog.scopes[usize::from(file.scope)].this == Some(owner.kind) => {
                        self.scheduler.attached.insert(*owner, file.name.clone());
                        continue;
                    }
                    (Ok(_), Some(_)) => Cause::OtherOwner.because("its file has another kind of owner now"),
                    (Ok(_), None) => Cause::FileRemoved.because("its file no longer exists"),
                    (Err(reason), _) => reason.clone(),
                };
                let owner = owner.ok().and_then(|owner| owner.public(catalog));
                self.report.lost.push(LostValue { what: format!("the attachment of `{name}`"), owner, reason });
            }
        }
    }
}
