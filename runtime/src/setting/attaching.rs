//! Attaching files to handles, by name.

use super::by_name::{SettingError, file_called};
use crate::{Context, Owner, Program, scheduler::OwnerKey};
use alloc::format;

impl<P: Program> Context<P> {
    /// Makes the file with this name, such as `door/cellar`, the one whose handlers run when a script calls them on the
    /// owner. It starts nothing, and replaces any earlier one.
    ///
    /// # Errors
    /// If there is no such file, or the owner is not of the type of its `this`. Nothing has changed then.
    pub fn attach(&mut self, owner: impl Into<Owner>, script: &str) -> Result<(), SettingError> {
        let (owner, catalog) = (owner.into(), &self.0.catalog);
        let file = catalog.file(file_called(catalog, script)?);
        let scope = &catalog.scopes[usize::from(file.scope)];
        let key = self.key_of(owner).filter(|key| scope.this == Some(key.kind)).ok_or_else(|| {
            SettingError(format!(
                "`{script}` is in scope `{}`, whose `this` is not of type {}",
                scope.name, owner.handle
            ))
        })?;
        self.0.scheduler.attached.insert(key, file.name.clone());
        Ok(())
    }

    /// Leaves the owner with no file attached. It stops no script.
    pub fn detach(&mut self, owner: impl Into<Owner>) {
        self.key_of(owner.into()).into_iter().for_each(|key| self.0.scheduler.detach(key));
    }

    /// The name of the file that is attached to the owner.
    pub fn attached(&self, owner: impl Into<Owner>) -> Option<&str> {
        self.0.scheduler.attached.get(&self.key_of(owner.into())?).map(|name| name.as_str())
    }

    fn key_of(&self, owner: Owner) -> Option<OwnerKey> {
        let kind = self.0.catalog.handles.iter().position(|&handle| handle == owner.handle)?;
        Some(OwnerKey { kind: kind as u8, id: owner.id })
    }
}
