//! Attaching files to handles, by name.

use super::by_name::{SettingError, file_called};
use crate::{AsOwner, Context, Program, Text, scheduler::OwnerKey};
use alloc::format;

impl<P: Program> Context<P> {
    /// Makes the file with this name, such as `door/cellar`, the one whose handlers run when a script calls them on the
    /// owner. It starts nothing, and replaces any earlier one.
    ///
    /// # Errors
    /// If there is no such file, or the owner is not of the type of its `this`. Nothing has changed then.
    pub fn attach(&mut self, owner: impl AsOwner<P>, script: &str) -> Result<(), SettingError> {
        let catalog = &self.0.catalog;
        let file = catalog.file(file_called(catalog, script)?);
        let (scope, mut fitting, mut given) = (&catalog.scopes[usize::from(file.scope)], None, "of that owner");
        owner.each_owner(&catalog.handles, |kind, id| {
            fitting = fitting.or((scope.this == Some(kind)).then_some(OwnerKey { kind, id }));
            given = catalog.handles[usize::from(kind)];
        });
        let unfit = || format!("`{script}` is in scope `{}`, whose `this` is not of type {given}", scope.name);
        self.0.scheduler.attached.insert(fitting.ok_or_else(|| SettingError(unfit()))?, file.name.clone());
        Ok(())
    }

    /// Leaves the owner with no file attached. It stops no script.
    pub fn detach(&mut self, owner: impl AsOwner<P>) {
        owner.each_owner(&self.0.catalog.handles, |kind, id| self.0.scheduler.detach(OwnerKey { kind, id }));
    }

    /// The name of the file that is attached to the owner.
    pub fn attached(&self, owner: impl AsOwner<P>) -> Option<&str> {
        self.attachment(owner).map(|(_, name)| name.as_str())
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
