//! Which of a program's files, functions and variables those of an earlier version have become.

use super::{Former, heirs};
use crate::tables::{Catalog, Field, GLOBALS, KEPT_HOME, Layout, Part, split_pack};
use alloc::{collections::BTreeSet, vec::Vec};

/// Where a global or a variable of `state` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    /// A global has none.
    pub file: Option<u32>,
    pub index: usize,
}

impl Home {
    pub fn field(self, catalog: &Catalog) -> &Field {
        &self.file.map_or(&catalog.globals, |file| &catalog.file(file).state)[self.index]
    }

    fn name(self, catalog: &Catalog) -> (&str, &str) {
        (self.file.map_or(GLOBALS, |file| &catalog.file(file).name), &self.field(catalog).name)
    }

    /// Whether only a kept release still has it.
    pub fn is_kept(self, catalog: &Catalog) -> bool {
        self.file.is_some_and(|file| catalog.file(file).release.is_some())
    }

    /// The type of the handle that owns it.
    pub fn owner(self, catalog: &Catalog) -> Option<u8> {
        catalog.scopes[usize::from(catalog.file(self.file?).scope)].this
    }
}

/// Takes each file's name, marker and fingerprint. One that has moved unchanged needs no `@was`.
pub fn file_heirs(old: &[(&str, u32, u64)], catalog: &Catalog) -> Vec<Option<u32>> {
    let files = catalog.parts().flat_map(|part| catalog.files_in(part));
    let mut rivals: BTreeSet<_> = files.filter(|&file| catalog.file(file).was.marker() != 0).collect();
    let names: Vec<_> =
        old.iter().map(|&(name, ..)| catalog.find_file(name).inspect(|&file| _ = rivals.insert(file))).collect();
    // A name that differs only in its letter case is the same.
    let former = |(&(name, marker, _), same): (&(_, _, _), &Option<u32>)| {
        Former::plain(same.map_or(name, |same| &catalog.file(same).name), marker)
    };
    let rivals: Vec<u32> = rivals.into_iter().collect();
    let new: Vec<_> = rivals.iter().map(|&file| (("", &*catalog.file(file).name), &catalog.file(file).was)).collect();
    let by_name = heirs(&old.iter().zip(&names).map(former).collect::<Vec<_>>(), &new);
    let unchanged = |&(name, _, fingerprint): &(_, _, u64)| {
        let is_it = |&file: &u32| catalog.file(file).fingerprint == fingerprint && !catalog.file(file).was.is_new;
        catalog.files_in(catalog.part_of(name)).find(is_it).filter(|_| fingerprint != 0)
    };
    let heir = |(heir, old): (Option<usize>, _)| heir.map(|heir| rivals[heir]).or_else(|| unchanged(old));
    by_name.into_iter().zip(old).map(heir).collect()
}

/// By name and `@was`.
pub fn function_heirs(old: &[Former<'_>], catalog: &Catalog) -> Vec<Option<u32>> {
    let marked = catalog
        .parts()
        .flat_map(|part| catalog.functions_in(part))
        .filter(|(_, function)| !function.was.names.is_empty());
    let namesakes = old.iter().filter_map(|old| catalog.find_function(catalog.file_named(old.home_now?)?, old.name.1));
    let rivals: Vec<u32> = marked.map(|(id, _)| id).chain(namesakes).collect::<BTreeSet<_>>().into_iter().collect();
    let named = |&id: &u32| {
        let function = catalog.function(id);
        ((&*catalog.file(function.file).name, &*function.name), &function.was)
    };
    heirs(old, &rivals.iter().map(named).collect::<Vec<_>>()).into_iter().map(|heir| Some(rivals[heir?])).collect()
}

/// The same function in another file. No other may have had its name and body, or have them now.
pub fn moved_function(
    (part, name): (Part, &str),
    body: u64,
    identity: u64,
    catalog: &Catalog,
    layouts: &[Layout],
) -> Option<u32> {
    let mut found = catalog.functions_in(part).filter(|&(id, function)| {
        let layout = &layouts[id as usize];
        function.name == name
            && !function.was.is_new
            && layout.unique_body
            && (layout.body == body || layout.outline.identity == identity)
    });
    found.next().filter(|_| found.next().is_none()).map(|(id, _)| id)
}

/// What has become of the variables of an earlier version.
pub struct Variables {
    /// By old variable.
    pub heirs: Vec<Option<Home>>,
    /// Today's that are nobody's heirs, but have the home or the name of an old one.
    new: Vec<Home>,
}

impl Variables {
    /// With each variable must come all the others of its home, and all of its name.
    pub fn succeed(old: &[Former<'_>], catalog: &Catalog) -> Self {
        let (homes, names): (BTreeSet<_>, BTreeSet<_>) =
            old.iter().map(|old| (old.home_now, split_pack(old.name.1).1)).unzip();
        let states = (0..)
            .zip(&catalog.files)
            .flat_map(|(file, info)| (0..info.state.len()).map(move |index| Home { file: Some(file), index }));
        let all = (0..catalog.globals.len()).map(|index| Home { file: None, index }).chain(states);
        let may_be_heir = |home: &Home| {
            let (place, name) = home.name(catalog);
            homes.contains(&Some(place))
                || names.contains(split_pack(name).1)
                || !home.field(catalog).was.names.is_empty()
        };
        let rivals: Vec<_> = all.filter(may_be_heir).collect();
        let named: Vec<_> = rivals.iter().map(|home| (home.name(catalog), &home.field(catalog).was)).collect();
        let heirs: Vec<_> = heirs(old, &named).into_iter().map(|heir| Some(rivals[heir?])).collect();
        let taken: BTreeSet<_> = heirs.iter().flatten().collect();
        let is_open = |home: &Home| !taken.contains(home) && !home.is_kept(catalog) && !home.field(catalog).was.is_new;
        Self { new: rivals.iter().copied().filter(is_open).collect(), heirs }
    }

    /// For a variable that today's scripts do not have: a new one that could be it under another name or in another home.
    pub fn suspect(
        &self,
        index: usize,
        old: Former<'_>,
        catalog: &Catalog,
        fits: impl Fn(&Field) -> bool,
    ) -> Option<Home> {
        let is_gone = self.heirs[index].is_none_or(|heir| heir.is_kept(catalog)) && !old.name.0.starts_with(KEPT_HOME);
        let namesake = |home: &Home| split_pack(home.name(catalog).1).1 == split_pack(old.name.1).1;
        let neighbour = |home: &Home| Some(home.name(catalog).0) == old.home_now && fits(home.field(catalog));
        let part = catalog.part_of_variable(old.name);
        let new =
            || self.new.iter().copied().filter(|home| is_gone && catalog.part_of_variable(home.name(catalog)) == part);
        new().find(namesake).or_else(|| new().find(neighbour))
    }
}

/// What to write before a suspect, to make it the heir of this variable.
pub fn was_line(old: Former<'_>, suspect: Home, catalog: &Catalog) -> alloc::string::String {
    let [home, name] = [old.name.0, old.name.1].map(|it| split_pack(it).1);
    if home == GLOBALS || old.home_now == Some(suspect.name(catalog).0) {
        return alloc::format!("@was({name})");
    }
    alloc::format!("@was('{home}'.{name})")
}
