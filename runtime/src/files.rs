//! Which script files there are, for checking level data.

use crate::{Context, Program};

impl<P: Program> Context<P> {
    /// The name of each file and `script` block, such as `entity/vein`, in sorted order. Those of each pack follow,
    /// such as `dlc1:entity/dragon`.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        let catalog = &*self.0.catalog;
        let files = catalog.parts().filter(|&part| !catalog.is_missing(part)).flat_map(|part| catalog.files_in(part));
        files.map(|file| catalog.file(file).name.as_str())
    }

    /// The name of this file's scope, or `None` if there is no such file. The file is named as for the generated `find`.
    pub fn scope_of(&self, script: &str) -> Option<&str> {
        let catalog = &self.0.catalog;
        Some(&catalog.scopes[usize::from(catalog.file(catalog.find_for_host(script)?).scope)].name)
    }
}
