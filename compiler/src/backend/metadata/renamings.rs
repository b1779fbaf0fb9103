//! What `@was` says, as the tables hold it.

use crate::{
    hashing::hash_name,
    hir::{FieldId, Program},
    span::Span,
};
use std::collections::{BTreeMap, HashSet};
use waitscript_core::{
    Text,
    tables::{Catalog, GLOBALS, Was},
};

/// `homes` are where a name alone may have been.
pub fn was(program: &Program, span: Span, homes: &[&str]) -> Was {
    let Some(renaming) = program.renamings.get(&span) else { return Was::default() };
    let names = renaming.names.iter().flat_map(|(file, name)| match (file, name) {
        (Some(file), Some(name)) => vec![(&**file, &**name)],
        (Some(file), None) => vec![("", &**file)],
        (None, name) => homes.iter().flat_map(|&home| Some((home, name.as_deref()?))).collect(),
    });
    Was::named(names.map(|(home, name)| (home.into(), name.into())).collect(), renaming.names.is_empty())
}

/// That of a global or of `state`, either of which may have been the other.
pub fn variable_was(program: &Program, id: FieldId, is_global: bool) -> Was {
    let declared = &program.fields[id].declared;
    if let Some(home) = program.kept.old_homes.get(&id) {
        return Was::named([(home.as_str().into(), Text::from(&*declared.name))].into(), false);
    }
    let file = program.units[declared.unit].name();
    was(program, declared.span, &if is_global { [GLOBALS, &file] } else { [&file, GLOBALS] })
}

/// What takes a name that another declaration says it had is new, and saves must be able to tell.
pub fn mark_contested(catalog: &mut Catalog) {
    let current = catalog.files_in(None).len();
    let Catalog { globals, files, functions, .. } = catalog;
    let names: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
    let functions = functions.iter_mut().map(|it| ((names[it.file as usize].clone(), it.name.clone()), &mut it.was));
    mark_among(functions.collect());
    mark_among(files[..current].iter_mut().map(|it| ((Text::default(), it.name.clone()), &mut it.was)).collect());
    let states = files[..current]
        .iter_mut()
        .zip(&names)
        .flat_map(|(file, home)| file.state.iter_mut().map(move |it| (home.clone(), it)));
    let variables = globals.iter_mut().map(|it| (Text::from(GLOBALS), it)).chain(states);
    mark_among(variables.map(|(home, it)| ((home, it.name.clone()), &mut it.was)).collect());
}

fn mark_among(all: Vec<((Text, Text), &mut Was)>) {
    let claimed: HashSet<_> = all.iter().flat_map(|(_, was)| &was.names).cloned().collect();
    if !claimed.is_empty() {
        all.into_iter()
            .filter(|(name, was)| was.names.is_empty() && claimed.contains(name))
            .for_each(|(_, was)| was.is_new = true);
    }
}

pub fn synonyms(program: &Program) -> Box<[(u32, u32)]> {
    let functions = program.functions.iter().map(|it| &it.declared).chain(program.hosts.iter().map(|it| &it.declared));
    let variables = program.units.iter().flat_map(|unit| &unit.state).chain(&program.globals);
    let all = functions
        .chain(program.types.iter().map(|it| &it.declared))
        .chain(variables.map(|&it| &program.fields[it].declared));
    // Each name leads to a lower one of its set.
    let mut lower = BTreeMap::new();
    let lowest = |lower: &BTreeMap<u32, u32>, name| {
        std::iter::successors(Some(name), |it| lower.get(it).copied()).last().unwrap_or(name)
    };
    for declared in all {
        for old in program.renamings.get(&declared.span).iter().flat_map(|it| &it.names).flat_map(|(_, name)| name) {
            let (a, b) = (lowest(&lower, hash_name(old)), lowest(&lower, hash_name(&declared.name)));
            lower.extend((a != b).then_some((a.max(b), a.min(b))));
        }
    }
    lower.keys().map(|&name| (name, lowest(&lower, name))).collect()
}
