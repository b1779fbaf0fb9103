//! What each declaration of a release has become, by the loader's own rules.

use super::Version;
use crate::{
    hir::{FieldId, Type},
    resolve::{Lineage, Symbol},
};
use waitscript_core::{
    patching::{Former, Home, Variables, file_heirs, function_heirs, heirs, is_heir, moved_function},
    tables::{Catalog, GLOBALS, Was},
};

pub struct Heirs {
    pub lineage: Lineage,
    /// By old file, and by old function.
    pub files: Vec<Option<u32>>,
    pub functions: Vec<Option<u32>>,
    /// By position in [`variables_of`].
    pub variables: Variables,
}

pub fn by_name<'a, N: std::ops::Deref<Target = str> + 'a>(
    old: impl Iterator<Item = (&'a N, &'a Was)>,
    new: impl Iterator<Item = (&'a N, &'a Was)>,
) -> Vec<Option<usize>> {
    let old: Vec<_> = old.map(|(name, was)| Former::plain(name, was.marker())).collect();
    heirs(&old, &new.map(|(name, was)| (("", &**name), was)).collect::<Vec<_>>())
}

pub fn variables_of(catalog: &Catalog) -> Vec<Home> {
    let states = (0..)
        .zip(&catalog.files)
        .flat_map(|(file, it)| (0..it.state.len()).map(move |index| Home { file: Some(file), index }));
    (0..catalog.globals.len()).map(|index| Home { file: None, index }).chain(states).collect()
}

impl Version {
    pub(super) fn field_at(&self, home: Home) -> FieldId {
        home.file.map_or(&self.program.globals, |file| &self.program.units[file as usize].state)[home.index]
    }
}

pub fn former<'a>(home: Home, old: &'a Catalog, new: &'a Catalog, files: &[Option<u32>]) -> Former<'a> {
    let field = home.field(old);
    let home_now = home.file.map_or(Some(GLOBALS), |file| Some(&new.file(files[file as usize]?).name));
    Former {
        name: (home.file.map_or(GLOBALS, |file| &old.file(file).name), &field.name),
        home_now,
        marker: field.was.marker(),
    }
}

impl Heirs {
    pub fn between(old: &Version, today: &Version) -> Self {
        let (was, is) = (&old.tables.catalog, &today.tables.catalog);
        let files: Vec<_> = was.files.iter().map(|file| (&*file.name, file.was.marker(), file.fingerprint)).collect();
        let files = file_heirs(&files, is);
        let functions = was.functions.iter().map(|function| Former {
            name: (&was.file(function.file).name, &function.name),
            home_now: files[function.file as usize].map(|file| &*is.file(file).name),
            marker: function.was.marker(),
        });
        let mut functions = function_heirs(&functions.collect::<Vec<_>>(), is);
        for ((heir, function), layout) in functions.iter_mut().zip(&was.functions).zip(&old.tables.layouts) {
            if heir.is_none() && layout.unique_body {
                *heir = moved_function(
                    (None, &function.name),
                    layout.body,
                    layout.outline.identity,
                    is,
                    &today.tables.layouts,
                );
            }
        }
        let homes = variables_of(was);
        let variables =
            Variables::succeed(&homes.iter().map(|&home| former(home, was, is, &files)).collect::<Vec<_>>(), is);
        let symbol = |heir: Home| {
            if heir.file.is_some() { Symbol::State(today.field_at(heir)) } else { Symbol::Global(today.field_at(heir)) }
        };
        let bound =
            homes.iter().zip(&variables.heirs).filter_map(|(&home, heir)| Some((old.field_at(home), symbol((*heir)?))));
        let lineage = Lineage {
            scopes: by_name(
                was.scopes.iter().map(|it| (&it.name, &it.was)),
                is.scopes.iter().map(|it| (&it.name, &it.was)),
            ),
            handles: by_name(was.handles.iter().zip(&was.handles_were), is.handles.iter().zip(&is.handles_were)),
            types: (0..was.types.len()).map(|named| type_heir(old, today, named, &files)).collect(),
            hosts: (0..old.program.hosts.len()).map(|host| host_heir(old, today, host)).collect(),
            variables: bound.collect(),
        };
        Self { lineage, files, functions, variables }
    }

    /// Whether today's type is just the old one.
    pub fn is_same(&self, old: &Type, new: &Type) -> bool {
        match (old, new) {
            (Type::Handle(old), Type::Handle(new)) => self.lineage.handles[*old] == Some(*new),
            (Type::Map(old), Type::Map(new)) => self.is_same(&old.0, &new.0) && self.is_same(&old.1, &new.1),
            (Type::Struct(old), Type::Struct(new))
            | (Type::Enum(old) | Type::Tagged(old), Type::Enum(new) | Type::Tagged(new)) => {
                self.lineage.types[*old] == Some(*new)
            }
            (Type::List(old), Type::List(new)) | (Type::Optional(old), Type::Optional(new)) => self.is_same(old, new),
            (old, new) => old == new && !matches!(old, Type::Listener(_)),
        }
    }
}

/// Files may have private types of one name, so that of its own file comes first.
fn type_heir(old: &Version, today: &Version, named: usize, files: &[Option<u32>]) -> Option<usize> {
    let (was, declared) = (&old.tables.catalog.types[named], &old.program.types[named].declared);
    let is_rival = |is: &waitscript_core::tables::TypeInfo| {
        is_heir(&was.name, was.was.marker(), &is.name, &is.was) && was.variants.is_empty() == is.variants.is_empty()
    };
    let rivals =
        today.tables.catalog.types.iter().zip(&today.program.types).enumerate().filter(|(_, (is, _))| is_rival(is));
    let rank = |(id, (is, new)): (usize, (&waitscript_core::tables::TypeInfo, &crate::hir::NamedType))| {
        let is_home = files[declared.unit] == Some(new.declared.unit as u32);
        let is_in_reach = is_home || new.declared.shared || declared.shared || !is.was.names.is_empty();
        is_in_reach.then_some(((is_home, is.name != was.name && is.was.marker() != was.was.marker()), id))
    };
    rivals.filter_map(rank).max().map(|(_, id)| id)
}

/// Scopes that do not see each other may have host functions of one name.
fn host_heir(old: &Version, today: &Version, host: usize) -> Option<usize> {
    let (was, program) = (&old.program.hosts[host].declared, &today.program);
    let rank = |(id, is): (usize, &crate::hir::HostFunction)| {
        let renaming = program.renamings.get(&is.declared.span);
        let had_name = renaming.is_some_and(|it| it.names.iter().any(|(_, name)| name.as_ref() == Some(&was.name)));
        let is_home = program.scope_name(is.declared.scope) == old.program.scope_name(was.scope);
        (had_name || is.declared.name == was.name).then_some(((is_home, had_name), id))
    };
    program.hosts.iter().enumerate().filter_map(rank).max().map(|(_, id)| id)
}
