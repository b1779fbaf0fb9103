//! Which script files there are, for checking level data.

use crate::{Context, Program};

impl<P: Program> Context<P> {
    /// The name of each file and `script` block, such as `entity/vein`, in sorted order.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.0.catalog.current_files().iter().map(|file| file.name.as_str())
    }

    /// The name of this file's scope, or `None` if there is no such file. The file is named as for the generated `find`.
    pub fn scope_of(&self, script: &str) -> Option<&str> {
        let catalog = &self.0.catalog;
        Some(&catalog.scopes[usize::from(catalog.file(catalog.find_file(script)?).scope)].name)
    }
}
