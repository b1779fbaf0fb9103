//! The scripts that a command is given.

use clap::builder::{PathBufValueParser, TypedValueParser};
use std::path::{Path, PathBuf};
use waitscript_compiler::__private::Sources;

/// Parses a `PATH` argument.
pub fn existing_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| path.metadata().map(|_| path))
}

/// Reads scripts under the names that open them from the working folder.
pub fn load(path: &Path) -> Sources {
    let mut sources = crate::crates::load(path);
    sources.show_paths_on_disk();
    sources
}

/// The same, without its libraries and its kept releases.
pub fn load_alone(path: &Path) -> Sources {
    let mut sources = Sources::load(path).without_releases();
    sources.show_paths_on_disk();
    sources
}
