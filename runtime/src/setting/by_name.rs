//! Reading and writing `state` by name.

use super::{
    convert::{to_setting, to_value},
    written::Written,
};
use crate::{
    Context, Owner, Program, Setting,
    scheduler::OwnerKey,
    support::{Catalog, Field, Type},
};
use alloc::{format, string::String, vec::Vec};
use core::fmt;

/// Why a file could not be attached, or its `state` or a `param` read or written, by name. Its message names what is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingError(pub(super) String);

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for SettingError {}

impl<P: Program> Context<P> {
    /// Reads a `state` variable of the file with this name, such as `entity/vein`. `owner` is `None` for a file whose
    /// scope has no `this`.
    ///
    /// # Errors
    /// If there is no such file or variable, or the owner is not of the type of the file's `this`.
    pub fn state(&self, script: &str, owner: Option<Owner>, name: &str) -> Result<Setting, SettingError> {
        let catalog = &self.0.catalog;
        let (file, owner, index) = locate(catalog, script, owner, name)?;
        let fields = self.0.states.fields(owner, file);
        Ok(to_setting(catalog, &catalog.file(file).state[index].ty, &fields.parts()[index]))
    }

    /// Writes a `state` variable, named as for [`state`](Self::state).
    ///
    /// # Errors
    /// As for `state`, or if the value is not of the variable's type. Nothing has changed then.
    pub fn set_state(
        &mut self,
        script: &str,
        owner: Option<Owner>,
        name: &str,
        value: impl Into<Setting>,
    ) -> Result<(), SettingError> {
        let (file, owner, index) = locate(&self.0.catalog, script, owner, name)?;
        self.set_located((owner, file, index), &value.into())
    }

    pub(super) fn set_located(&mut self, place: (OwnerKey, u32, usize), setting: &Setting) -> Result<(), SettingError> {
        let (catalog, file) = (&self.0.catalog, self.0.catalog.file(place.1));
        let Field { name, ty, .. } = &file.state[place.2];
        let value = to_value(catalog, ty, setting).ok_or_else(|| {
            let culprit = wrong_field(catalog, ty, setting).map(|why| format!(": {why}")).unwrap_or_default();
            let (script, ty, given) = (&file.name, ty.name(&**catalog), Written(setting));
            let hint = if may_have_lost_a_name(setting) { LOST_NAME } else { "" };
            SettingError(format!("`{name}` in `{script}` has type {ty}, so it cannot be {given}{culprit}{hint}"))
        })?;
        self.0.states.set_one(catalog, place, value, true);
        Ok(())
    }
}

/// Why a struct that is given by its fields does not fit.
fn wrong_field(catalog: &Catalog, ty: &Type, setting: &Setting) -> Option<String> {
    let (&Type::Struct(named), Setting::Struct(given)) = (ty.required(), setting) else { return None };
    let fields = &catalog.types[named].fields;
    let wrong = given.iter().find_map(|(name, part)| match fields.iter().find(|field| field.name == *name) {
        None if *name == catalog.types[named].name => wrong_field(catalog, ty, part),
        None => Some(format!("it has no field `{name}`")),
        Some(Field { ty, .. }) => {
            to_value(catalog, ty, part).is_none().then(|| format!("its `{name}` has type {}", ty.name(catalog)))
        }
    });
    let is_given =
        |field: &Field| given.iter().any(|(name, _)| *name == field.name || *name == catalog.types[named].name);
    wrong.or_else(|| Some(format!("it needs `{}`", fields.iter().find(|it| it.first.is_none() && !is_given(it))?.name)))
}

const LOST_NAME: &str = "; `ron::Value`, and ron before 0.12, read a variant's name as `()` unless it is in quotes";

fn may_have_lost_a_name(setting: &Setting) -> bool {
    match setting {
        Setting::List(elements) => elements.iter().any(may_have_lost_a_name),
        Setting::Map(entries) => {
            entries.iter().any(|(key, value)| may_have_lost_a_name(key) || may_have_lost_a_name(value))
        }
        Setting::Struct(fields) => fields.is_empty() || fields.iter().any(|(_, part)| may_have_lost_a_name(part)),
        _ => false,
    }
}

pub(super) fn file_called(catalog: &Catalog, script: &str) -> Result<u32, SettingError> {
    catalog.find_for_host(script).ok_or_else(|| SettingError(format!("there is no script `{script}`")))
}

fn locate(
    catalog: &Catalog,
    script: &str,
    owner: Option<Owner>,
    name: &str,
) -> Result<(u32, OwnerKey, usize), SettingError> {
    let file = file_called(catalog, script)?;
    let info = catalog.file(file);
    let index = info.state.iter().position(|field| field.name == name).ok_or_else(|| {
        let known: Vec<_> = info.state.iter().map(|field| field.name.as_str()).collect();
        SettingError(format!("`{script}` has no state `{name}`; it has [{}]", known.join(", ")))
    })?;
    let this = catalog.scopes[usize::from(info.scope)].this.map(|kind| (kind, catalog.handles[usize::from(kind)]));
    match (this, owner) {
        (None, None) => Ok((file, OwnerKey::NOBODY, index)),
        (Some((kind, handle)), Some(owner)) if owner.handle == handle => {
            Ok((file, OwnerKey { kind, id: owner.id }, index))
        }
        (Some((_, handle)), _) => Err(SettingError(format!("`{name}` in `{script}` needs an owner of type {handle}"))),
        (None, Some(_)) => Err(SettingError(format!("`{name}` in `{script}` has no owner: its scope has no `this`"))),
    }
}
