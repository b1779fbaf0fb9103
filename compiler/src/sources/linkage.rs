//! What a build says beside the scripts: the Rust types that theirs are bound to, and their libraries.

use super::Sources;
use crate::diagnostic::Diagnostic;
use std::{collections::HashMap, path::Path};

/// The name of a script type, and a Rust type.
pub type Binding = (String, String);

#[derive(Clone, Default)]
pub struct Linkage {
    pub bindings: Vec<Binding>,
    pub libraries: Vec<Library>,
    /// Whether only an interface is wanted, which serves any game that includes these scripts.
    pub is_library: bool,
}

#[derive(Clone)]
pub struct Library {
    /// Where its crate includes it: `engine::scripts`.
    pub module: String,
    pub bindings: Vec<Binding>,
}

impl Library {
    pub fn crate_of(module: &str) -> &str {
        module.split("::").next().unwrap_or_default()
    }
}

impl Sources {
    /// Reads the scripts of a library, without its kept releases. Messages show them under its name.
    pub fn library(name: &str, folder: &Path) -> Self {
        let mut sources = Self::read_folder(Path::new(""), folder, Path::new(name));
        sources.files.iter_mut().for_each(|file| file.library = Some(name.into()));
        sources
    }

    /// Stands in for scripts that could not be found.
    pub fn missing(why: String) -> Self {
        Self { problems: vec![Diagnostic::unplaced(why)], ..Self::default() }
    }

    /// The two as one tree of folders. Neither may have kept releases yet.
    pub fn and(mut self, other: Self) -> Self {
        if other.files.is_empty() && other.problems.is_empty() {
            return self;
        }
        let taken: HashMap<_, _> =
            self.files.iter().map(|it| (it.segments.join("/").to_lowercase(), it.path.clone())).collect();
        for file in other.files {
            let name = file.segments.join("/");
            match taken.get(&name.to_lowercase()) {
                None => self.files.push(file),
                Some(first) => self.problems.push(
                    Diagnostic::unplaced(format!("`{first}` and `{}` would both be the script `{name}`", file.path))
                        .note("a game and its libraries share one tree of folders; rename one of the two"),
                ),
            }
        }
        self.problems.extend(other.problems);
        self.sorted()
    }
}
