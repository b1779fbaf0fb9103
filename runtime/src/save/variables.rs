//! Carries globals and `state` over. One that does not fit gets its first value again, and is reported.

use super::{
    LostValue,
    format::{self, FileState},
    reason::{Cause, Reason, damaged},
    values::{Converter, field_sources, positions, unflatten},
};
use crate::{
    generated::{Catalog, Field, Literal, first_values},
    scheduler::OwnerKey,
    state::States,
};
use alloc::{format, string::String, vec::Vec};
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
    value.and_then(|value| converter.convert(&value, &old.kind, &new.kind, &|| "it".into())).unwrap_or_else(|reason| {
        lose(reason);
        new.first.as_ref().map(Literal::value).unwrap_or_default()
    })
}

pub fn globals(
    converter: &mut Converter<'_>,
    saved: &[(format::Field, format::Atoms)],
    lost: &mut Vec<LostValue>,
) -> Value {
    let fields = converter.catalog.globals;
    let sources = positions(saved.iter().map(|(field, _)| field.name.as_str()), fields.iter().map(|field| field.name));
    let mut values = first_values(fields).parts().to_vec();
    for ((field, value), source) in fields.iter().zip(&mut values).zip(sources.iter()) {
        if let Some((old, atoms)) = source.map(|source| &saved[source]) {
            let lose = |reason| lost.push(LostValue { what: format!("global `{}`", field.name), owner: None, reason });
            *value = carry(converter, unflatten(atoms), old, field, lose);
        }
    }
    Value::List(values.into())
}

/// The file that has the saved file's state now. A renamed one is known by the names of its state, if no other file has
/// or had those, or else by a function that went with it, which `followed` gives.
pub fn file_now(
    catalog: &Catalog,
    saved: &FileState,
    all: &[FileState],
    followed: impl FnOnce() -> Option<u32>,
) -> Option<u32> {
    let by_names = || {
        let names = names_of(saved.fields.iter().map(|field| field.name.as_str()));
        let mut alike =
            (0..).zip(catalog.files).filter(|(_, file)| names_of(file.state.iter().map(|field| field.name)) == names);
        alike.next().filter(|_| saved.unique_names && alike.next().is_none()).map(|(file, _)| file)
    };
    let is_new = |&file: &u32| all.iter().all(|other| other.script != catalog.file(file).name);
    catalog.find_file(&saved.script).or_else(|| by_names().or_else(followed).filter(is_new))
}

pub fn state(
    converter: &mut Converter<'_>,
    saved: &FileState,
    file: Option<u32>,
    states: &mut States,
    lost: &mut Vec<LostValue>,
) {
    let catalog = converter.catalog;
    let fields = file.map_or(&[][..], |file| catalog.file(file).state);
    let sources = field_sources(&saved.fields, fields);
    for (owner, atoms) in &saved.owners {
        let owner = converter.owner(*owner);
        let mut lose = |what: String, reason| {
            lost.push(LostValue { what, owner: owner.as_ref().ok().and_then(|owner| owner.public(catalog)), reason })
        };
        let placed = file.ok_or_else(|| Cause::FileRemoved.because("its file no longer exists")).and_then(|file| {
            let this = catalog.scopes[usize::from(catalog.file(file).scope)].this.unwrap_or(OwnerKey::NOBODY.kind);
            let owner = owner.clone()?;
            if owner.kind == this || fields.is_empty() {
                Ok((file, owner, unflatten(atoms)?))
            } else {
                Err(Cause::OtherOwner.because("its file's scope has another `this` now"))
            }
        });
        match placed {
            Err(reason) => lose(format!("the state of `{}`", saved.script), reason),
            Ok((file, owner, old)) => {
                let mut values = first_values(fields).parts().to_vec();
                for ((field, value), source) in fields.iter().zip(&mut values).zip(sources.iter()) {
                    if let Some(source) = *source {
                        let lose = |reason| lose(format!("state `{}` of `{}`", field.name, saved.script), reason);
                        *value = carry(
                            converter,
                            old.parts().get(source).cloned().ok_or_else(damaged),
                            &saved.fields[source],
                            field,
                            lose,
                        );
                    }
                }
                states.set(catalog, owner, file, &Value::List(values.into()));
            }
        }
    }
}
