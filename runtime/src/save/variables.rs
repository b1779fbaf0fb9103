//! Carries globals and `state` over. One that does not fit gets its first value again, and is reported.

use super::{
    format::{self, FileState},
    values::{Converter, positions, unflatten},
};
use crate::{
    HashMap, LostValue,
    report::reason::{Cause, Reason, damaged},
    scheduler::OwnerKey,
    state::States,
    support::{Catalog, Field, first_values},
};
use alloc::{collections::BTreeSet, format, vec::Vec};
use waitscript_core::Value;

/// Names as a set.
pub fn names_of<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names
}

fn carry(
    converter: &mut Converter<'_>,
    value: Result<Value, Reason>,
    old: &format::Field,
    new: &Field,
    mut lose: impl FnMut(Reason),
) -> Value {
    value.and_then(|value| converter.convert(&value, &old.kind, &new.ty, &|| "it".into())).unwrap_or_else(|reason| {
        lose(reason);
        new.first.clone().unwrap_or_default()
    })
}

pub fn globals(
    converter: &mut Converter<'_>,
    saved: &[(format::Field, format::Atoms)],
    lost: &mut Vec<LostValue>,
) -> Value {
    let fields = &converter.catalog.globals;
    let sources =
        positions(saved.iter().map(|(field, _)| field.name.as_str()), fields.iter().map(|field| field.name.as_str()));
    let mut values = first_values(fields).parts().to_vec();
    for ((field, value), source) in fields.iter().zip(&mut values).zip(sources.iter()) {
        if let Some((old, atoms)) = source.map(|source| &saved[source]) {
            let lose = |reason| lost.push(LostValue { what: format!("global `{}`", field.name), owner: None, reason });
            *value = carry(converter, unflatten(atoms), old, field, lose);
        }
    }
    Value::List(values.into())
}

/// How a saved file is known in the new scripts, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KnownBy {
    Name,
    StateNames,
    Functions,
}

/// The file that has a saved file's state now, if any does.
pub type Home = Option<(u32, KnownBy)>;

/// A renamed file is known by the names of its state, if no other file has or had those, or else by a function that
/// went with it, which `followed` gives.
pub fn home(catalog: &Catalog, saved: &FileState, followed: impl FnOnce() -> Option<u32>) -> Home {
    let by_names = || {
        let names = names_of(saved.fields.iter().map(|field| field.name.as_str()));
        let mut alike = (0..)
            .zip(&catalog.files)
            .filter(|(_, file)| names_of(file.state.iter().map(|field| field.name.as_str())) == names);
        alike
            .next()
            .filter(|_| saved.unique_names && alike.next().is_none())
            .map(|(file, _)| (file, KnownBy::StateNames))
    };
    let by_name = catalog.find_file(&saved.script).map(|file| (file, KnownBy::Name));
    by_name.or_else(by_names).or_else(|| Some((followed()?, KnownBy::Functions)))
}

/// Says which saved file fills a variable, where several have come together in one.
#[derive(Default)]
struct Claims<'a> {
    /// By file and variable: how surely each saved file that had it is known.
    claimants: HashMap<(u32, &'a str), Vec<KnownBy>>,
    filled: BTreeSet<(u32, &'a str, OwnerKey)>,
}

impl<'a> Claims<'a> {
    fn new(saved: &'a [FileState], homes: &[Home]) -> Self {
        let mut claims = Self::default();
        for (saved, (file, known_by)) in saved.iter().zip(homes).filter_map(|(saved, home)| Some((saved, (*home)?))) {
            for field in &saved.fields {
                claims.claimants.entry((file, &field.name)).or_default().push(known_by);
            }
        }
        claims
    }

    /// A surer file has the variable even for owners that never changed it. Among equals, the first record has it.
    fn grant(&mut self, (file, known_by): (u32, KnownBy), name: &'a str, owner: OwnerKey) -> bool {
        let all = &self.claimants[&(file, name)];
        all.len() == 1 || all.iter().all(|&other| known_by <= other) && self.filled.insert((file, name, owner))
    }
}

fn file_removed() -> Reason {
    Cause::FileRemoved.because("its file no longer exists")
}

/// `homes` is by saved file. `lost` also gets the position of the saved file, and of its variable if only one is lost.
pub fn states(
    converter: &mut Converter<'_>,
    all: &[FileState],
    homes: &[Home],
    states: &mut States,
    mut lost: impl FnMut(usize, Option<usize>, LostValue),
) {
    let (catalog, mut claims) = (converter.catalog, Claims::new(all, homes));
    for (index, (saved, &home)) in all.iter().zip(homes).enumerate().filter(|(_, (saved, _))| !saved.owners.is_empty())
    {
        let fields = home.map_or(&[][..], |(file, _)| &catalog.file(file).state);
        let targets = positions(
            fields.iter().map(|field| field.name.as_str()),
            saved.fields.iter().map(|field| field.name.as_str()),
        );
        for (owner, atoms) in &saved.owners {
            let owner = converter.owner(*owner);
            let mut lose = |field: Option<usize>, reason| {
                let what = match field {
                    Some(field) => format!("state `{}` of `{}`", saved.fields[field].name, saved.script),
                    None => format!("the state of `{}`", saved.script),
                };
                let owner = owner.as_ref().ok().and_then(|owner| owner.public(catalog));
                lost(index, field, LostValue { what, owner, reason })
            };
            let placed = home.ok_or_else(file_removed).and_then(|(file, known_by)| {
                let this = catalog.scopes[usize::from(catalog.file(file).scope)].this.unwrap_or(OwnerKey::NOBODY.kind);
                let owner = owner.clone()?;
                if owner.kind == this || fields.is_empty() {
                    Ok((file, known_by, owner, unflatten(atoms)?))
                } else {
                    Err(Cause::OtherOwner.because("its file's scope has another `this` now"))
                }
            });
            let Ok((file, known_by, owner, record)) = placed.map_err(|reason| lose(None, reason)) else { continue };
            // Another saved file may have filled a part of this record.
            let mut values = if fields.is_empty() { Vec::new() } else { states.fields(owner, file).parts().to_vec() };
            for (source, (old, target)) in saved.fields.iter().zip(targets.iter()).enumerate() {
                let mut lose = |reason| lose(Some(source), reason);
                match *target {
                    None if known_by == KnownBy::Name => {}
                    // It may have gone to another file than the functions did.
                    None => lose(file_removed()),
                    Some(target) if claims.grant((file, known_by), &old.name, owner) => {
                        let value = record.parts().get(source).cloned().ok_or_else(damaged);
                        values[target] = carry(converter, value, old, &fields[target], lose);
                    }
                    Some(_) => {
                        lose(Cause::StateMerged.because("another file's `state` of that name has taken its place"))
                    }
                }
            }
            states.set(owner, file, &Value::List(values.into()));
        }
    }
}
