//! Which of the program's files and functions the saved ones are now.

use super::format::{Declared, Saved, Schema};
use crate::{
    HashMap,
    tables::{KeptFunction, Tables},
};
use alloc::{collections::BTreeSet, vec::Vec};
use waitscript_core::patching::{Former, file_heirs, function_heirs, is_same, moved_function};

pub struct Heirs<'a> {
    schema: &'a Schema<'a>,
    tables: Tables<'a>,
    pub files: HashMap<&'a str, u32>,
    /// By saved function.
    functions: Vec<Option<u32>>,
}

impl<'a> Heirs<'a> {
    pub fn new(saved: &'a Saved<'a>, tables: Tables<'a>) -> Self {
        let (schema, catalog) = (&saved.schema, tables.catalog);
        let names = schema.functions.iter().map(|it| &*it.script).chain(saved.states.iter().map(|it| &*it.script));
        let names = names.chain(schema.more.attached.keys().map(|name| &**name));
        let marked = |name: &'a str| {
            schema.more.files.get(name).map_or((name, 0, 0), |&(marker, fingerprint)| (name, marker, fingerprint))
        };
        let old: Vec<_> = names.collect::<BTreeSet<_>>().into_iter().map(marked).collect();
        let files: HashMap<_, _> =
            old.iter().zip(file_heirs(&old, catalog)).filter_map(|(old, heir)| Some((old.0, heir?))).collect();
        // Scripts on today's code and on old code may each have a function of one name.
        let former = |(index, old): (u32, &'a super::format::Function)| {
            ((&*old.script, &*old.name), schema.marker(Declared::Function(index)))
        };
        let distinct: Vec<_> = (0..).zip(&schema.functions).map(former).collect::<BTreeSet<_>>().into_iter().collect();
        let formers = distinct.iter().map(|&(name, marker)| Former {
            name,
            home_now: files.get(name.0).map(|&it| &*catalog.file(it).name),
            marker,
        });
        let by_name: HashMap<_, _> =
            distinct.iter().zip(function_heirs(&formers.collect::<Vec<_>>(), catalog)).collect();
        let heir = |(index, old): (u32, &'a super::format::Function)| {
            let identity = schema.outline(index).identity;
            by_name[&former((index, old))].or_else(|| {
                moved_function((catalog.part_of(&old.script), &old.name), old.body, identity, catalog, tables.layouts)
                    .filter(|_| old.unique_body)
            })
        };
        Self { schema, tables, functions: (0..).zip(&schema.functions).map(heir).collect(), files }
    }

    pub fn todays(&self, old: u32) -> Option<u32> {
        *self.functions.get(old as usize)?
    }

    fn is_named(&self, kept: &KeptFunction, old: u32) -> bool {
        self.schema.functions.get(old as usize).is_some_and(|old| kept.file == *old.script && kept.name == *old.name)
    }

    /// The function that it is called as in the code of this release, and the one that runs.
    pub fn within(&self, old: u32, release: Option<u32>) -> Option<(u32, u32)> {
        let Some(release) = release.map(|release| &self.tables.catalog.releases[release as usize]) else {
            return self.todays(old).map(|function| (function, function));
        };
        let named = release.functions.iter().find(|kept| self.is_named(kept, old));
        let kept = named.or_else(|| release.called_as(self.todays(old)?)).map(|kept| (kept.called_as, kept.version));
        // A pack's script may wait in a function of the game, and only one of the two have changed.
        let is_of_another = |function: &u32| self.tables.catalog.part_of_function(*function) != release.part;
        kept.or_else(|| self.todays(old).filter(is_of_another).map(|function| (function, function)))
    }

    /// What runs for a call that names `callee`, if that is the saved function.
    pub fn as_callee(&self, old: u32, callee: u32, release: Option<u32>) -> Option<u32> {
        let (catalog, saved) = (self.tables.catalog, self.schema.functions.get(old as usize)?);
        let (kept, version) =
            (release.and_then(|it| catalog.releases[it as usize].called_as(callee)), catalog.version(callee, release));
        let layout = self.tables.layout(version);
        let is_it = self.todays(old) == Some(callee)
            || kept.is_some_and(|kept| self.is_named(kept, old))
            || is_same(self.schema.outline(old), &layout.outline)
            || saved.body == layout.body && catalog.function(version).name == *saved.name;
        is_it.then_some(version)
    }

    /// The file that the saved functions of a file have all moved to.
    pub fn file_of_functions(&self, script: &str) -> Option<u32> {
        let own = (0..).zip(&self.schema.functions).filter(|(_, function)| function.script == script);
        let mut files =
            own.map(|(index, _)| self.todays(index).map(|function| self.tables.catalog.function(function).file));
        let first = files.next()?;
        first.filter(|_| files.all(|file| file == first))
    }
}
