//! Attaching files to handles, by name.

use super::by_name::{SettingError, file_called};
use crate::{AsOwner, Context, Program, Text, scheduler::OwnerKey};
use alloc::{format, vec::Vec};

impl<P: Program> Context<P> {
    /// Makes the file with this name, such as `door/cellar`, the one whose handlers run when a script calls them on the
    /// owner. It starts nothing, and replaces any earlier one.
    ///
    /// # Errors
    /// If there is no such file, or the owner is not of the type of its `this`. Nothing has changed then.
    pub fn attach(&mut self, owner: impl AsOwner<P>, script: &str) -> Result<(), SettingError> {
        let catalog = &self.0.catalog;
        let file = catalog.file(file_called(catalog, script)?);
        let (scope, mut keys) = (&catalog.scopes[usize::from(file.scope)], Vec::new());
        owner.each_owner(&catalog.handles, |kind, id| keys.push(OwnerKey { kind, id }));
        let Some(&fitting) = keys.iter().find(|key| scope.this == Some(key.kind)) else {
            let given = keys.first().map_or("of that owner", |key| catalog.handles[usize::from(key.kind)]);
            return Err(SettingError(format!(
                "`{script}` is in scope `{}`, whose `this` is not of type {given}",
                scope.name
            )));
        };
        keys.into_iter().for_each(|key| self.0.scheduler.detach(key));
        self.0.scheduler.attached.insert(fitting, file.name.clone());
        Ok(())
    }

    /// Leaves the owner with no file attached. It stops no script.
    pub fn detach(&mut self, owner: impl AsOwner<P>) {
        owner.each_owner(&self.0.catalog.handles, |kind, id| self.0.scheduler.detach(OwnerKey { kind, id }));
    }

    /// The name of the file that is attached to the owner.
    pub fn attached(&self, owner: impl AsOwner<P>) -> Option<&str> {
        let file = self.0.catalog.file_in_use(self.attachment(owner)?.1)?;
        Some(&self.0.catalog.file(file).name)
    }

    pub(super) fn attachment(&self, owner: impl AsOwner<P>) -> Option<(OwnerKey, &Text)> {
        let mut found = None;
        owner.each_owner(&self.0.catalog.handles, |kind, id| {
            let key = OwnerKey { kind, id };
            found = found.or(self.0.scheduler.attached.get(&key).map(|name| (key, name)));
        });
        found
    }
}
