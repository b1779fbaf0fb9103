//! Finding a catalog's files, among those of the game and of its packs.

use super::{Catalog, FunctionInfo, GLOBALS};
use core::ops::Range;

/// A pack by its index, or the game.
pub type Part = Option<u32>;

/// Stands between the name of a pack and that of its file, global or event.
pub const PACK_MARK: char = ':';

/// What a kept release calls the home of the variables that only it still has.
pub const KEPT_HOME: char = '~';

/// The name of the pack that it starts with, if any, and the rest.
pub fn split_pack(name: &str) -> (Option<&str>, &str) {
    name.split_once(PACK_MARK).map_or((None, name), |(pack, own)| (Some(pack.trim_start_matches(KEPT_HOME)), own))
}

impl Catalog {
    /// Whose file, global or event has this name.
    #[inline]
    pub fn part_of(&self, name: &str) -> Part {
        let pack = self.packs.first().and_then(|_| split_pack(name).0)?;
        self.packs.iter().position(|known| known.name == pack).map(|index| index as u32)
    }

    /// Takes a home and a name, as in [`Was`](super::Was).
    pub fn part_of_variable(&self, (home, name): (&str, &str)) -> Part {
        self.part_of(if home == GLOBALS { name } else { home })
    }

    pub fn part_of_function(&self, function: u32) -> Part {
        self.file(self.function(function).file).part
    }

    pub fn is_missing(&self, part: Part) -> bool {
        part.is_some_and(|pack| self.packs[pack as usize].is_missing)
    }

    /// Without those of kept releases.
    pub fn files_in(&self, part: Part) -> Range<u32> {
        let first = part.map_or(0, |_| self.files.partition_point(|file| file.part < part));
        let count = self.files[first..].partition_point(|file| file.part == part && file.release.is_none());
        first as u32..(first + count) as u32
    }

    /// Likewise.
    pub fn functions_in(&self, part: Part) -> impl Iterator<Item = (u32, &FunctionInfo)> {
        let Range { start, end } = self.files_in(part);
        let [first, end] = [start, end].map(|file| self.functions.partition_point(|function| function.file < file));
        (first as u32..).zip(&self.functions[first..end])
    }

    /// The game, and then each pack.
    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        [None].into_iter().chain((0..self.packs.len() as u32).map(Some))
    }

    /// Today's file of exactly this name.
    pub fn file_named(&self, name: &str) -> Option<u32> {
        let Range { start, end } = self.files_in(self.part_of(name));
        let found = self.files[start as usize..end as usize].binary_search_by(|file| file.name.as_str().cmp(name));
        found.ok().map(|file| start + file as u32)
    }

    /// Level data is typed by people and written on many systems, so letter case, the kind of slash and a `.wait`
    /// ending make no difference.
    pub fn find_file(&self, name: &str) -> Option<u32> {
        self.file_named(name).or_else(|| self.find_loosely(self.files_in(self.part_of(name)), name, |own| own))
    }

    fn find_loosely(
        &self,
        mut files: impl Iterator<Item = u32>,
        name: &str,
        known_as: fn(&str) -> &str,
    ) -> Option<u32> {
        let name = name.replace('\\', "/").to_lowercase();
        let name = name.strip_suffix(".wait").unwrap_or(&name);
        files.find(|&file| known_as(&self.file(file).name).chars().flat_map(char::to_lowercase).eq(name.chars()))
    }

    /// The game's file that has the name of this file of a pack.
    pub fn replaced_by(&self, name: &str) -> Option<u32> {
        let (Some(_), own) = split_pack(name) else { return None };
        self.find_file(own).filter(|&file| self.file(file).part.is_none())
    }

    /// The file whose handlers run for an owner that has this one attached. The game's stands in for a missing pack's.
    #[inline]
    pub fn file_in_use(&self, attached: &str) -> Option<u32> {
        let file = self.file_named(attached)?;
        let stand_in = || self.replaced_by(attached).filter(|&own| self.this_of(own) == self.this_of(file));
        if self.is_missing(self.file(file).part) { stand_in() } else { Some(file) }
    }

    fn this_of(&self, file: u32) -> Option<u8> {
        self.scopes[usize::from(self.file(file).scope)].this
    }

    /// What the host means by a name. It may leave out that of the pack, and then gets what has replaced the file.
    pub fn find_for_host(&self, name: &str) -> Option<u32> {
        let part = self.part_of(name);
        if part.is_some() || self.packs.is_empty() {
            return self.find_file(name).filter(|_| !self.is_missing(part));
        }
        let in_packs = self.parts().skip(1).filter(|&part| !self.is_missing(part)).flat_map(|part| self.files_in(part));
        let file = self.find_file(name).or_else(|| self.find_loosely(in_packs, name, |own| split_pack(own).1))?;
        Some(self.replaced.binary_search_by_key(&file, |pair| pair.0).map_or(file, |found| self.replaced[found].1))
    }
}
