//! Where a pack's scripts are, and what it is allowed.

use crate::{Program, interpreted::link::Terms};
use alloc::{string::String, vec::Vec};
use core::{fmt, marker::PhantomData};
use std::path::{Path, PathBuf};
use waitscript_compiler::__private::{PackFiles, Sources, read_pack};

/// Scripts that the game was not built with, for [`Runtime::load_pack`](crate::Runtime::load_pack). A path becomes one.
/// Needs the feature `packs`.
#[must_use = "nothing is read until it is passed to `load_pack`"]
pub struct Pack<P> {
    origin: Origin,
    pub(super) terms: Terms,
    program: PhantomData<P>,
}

enum Origin {
    Folder(PathBuf),
    Files(PackFiles),
}

impl<P: Program> Pack<P> {
    /// The scripts in a folder. No link is followed, not even the folder itself.
    pub fn folder(path: impl AsRef<Path>) -> Self {
        Self { origin: Origin::Folder(path.as_ref().into()), terms: Terms::default(), program: PhantomData }
    }

    /// Takes each file's path within the pack, such as `entity/dragon.wait`, and its contents. Files that are not scripts
    /// are passed over.
    pub fn files(files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(path, contents)| (path.as_ref().into(), contents.into()));
        Self { origin: Origin::Files(files.collect()), terms: Terms::default(), program: PhantomData }
    }

    /// Keeps a scope and its descendants from the pack. It can have no file in them, and use none of their functions,
    /// handlers, events or globals.
    pub fn without(mut self, scope: P::Scope) -> Self {
        self.terms.kept_scopes.push(P::scope_index(scope).into());
        self
    }

    /// Lets the pack's files take the place of those with the same names, in the game or in packs before it, wherever
    /// the host names a file.
    pub fn may_replace(mut self) -> Self {
        self.terms.may_replace = true;
        self
    }

    pub(super) fn read(self, name: &str) -> Result<Sources, String> {
        match self.origin {
            Origin::Folder(path) => Sources::of_pack(name, read_pack(&path)?),
            Origin::Files(files) => Sources::of_pack(name, files),
        }
    }
}

impl<P: Program, T: AsRef<Path>> From<T> for Pack<P> {
    fn from(path: T) -> Self {
        Self::folder(path)
    }
}

impl<P> fmt::Debug for Pack<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack").field("may_replace", &self.terms.may_replace).finish_non_exhaustive()
    }
}
