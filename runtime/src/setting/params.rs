//! A file's `param`s, for levels and their editors.

use super::{
    by_name::{SettingError, file_called},
    convert::to_setting,
};
use crate::{
    AsOwner, Context, Program, Setting, Text,
    scheduler::OwnerKey,
    support::{Catalog, Field, Type, Value},
};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;

/// A `param`, as an editor shows it. With the feature `save` it serializes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Param {
    /// As the script spells it.
    pub name: Text,
    /// As a script would write it, such as `[Element]`.
    #[cfg_attr(feature = "save", serde(rename = "type"))]
    pub type_name: String,
    /// What an owner has unless it is set.
    pub default: Setting,
    /// Those of the enum that it is, or is a list, map or optional of.
    pub variants: Vec<Text>,
    /// Its `///` text.
    pub docs: Text,
}

/// The `param`s that are set for one owner. With the feature `save` it serializes as a map from their names to their
/// values, each as a person would write it in that format.
#[derive(Clone)]
pub struct Overrides {
    pub(super) catalog: Arc<Catalog>,
    file: u32,
    values: Vec<(usize, Value)>,
}

impl Overrides {
    /// In the order of the script.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Setting)> {
        self.typed().map(|(field, value)| (field.name.as_str(), to_setting(&self.catalog, &field.ty, value)))
    }

    pub(super) fn typed(&self) -> impl ExactSizeIterator<Item = (&Field, &Value)> {
        self.values.iter().map(|(index, value)| (&self.catalog.file(self.file).state[*index], value))
    }
}

impl fmt::Debug for Overrides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

fn params_in(catalog: &Catalog, file: u32) -> impl Iterator<Item = (usize, &Field)> {
    catalog.file(file).state.iter().enumerate().filter(|(_, field)| field.param.is_some())
}

fn variants_in(catalog: &Catalog, ty: &Type) -> Vec<Text> {
    match ty {
        Type::Enum(named) | Type::Tagged(named) => catalog.types[*named].variants.to_vec(),
        Type::List(inner) | Type::Optional(inner) => variants_in(catalog, inner),
        Type::Map(types) => variants_in(catalog, if matches!(types.0, Type::Enum(_)) { &types.0 } else { &types.1 }),
        _ => Vec::new(),
    }
}

impl<P: Program> Context<P> {
    /// The `param`s of the file with this name, such as `entity/vein`, in its order.
    ///
    /// # Errors
    /// If there is no such file.
    pub fn params(&self, script: &str) -> Result<Vec<Param>, SettingError> {
        let catalog = &*self.0.catalog;
        let param = |(_, field): (_, &Field)| Param {
            name: field.name.clone(),
            type_name: field.ty.name(catalog),
            default: to_setting(catalog, &field.ty, field.first.as_ref().unwrap_or(&Value::None)),
            variants: variants_in(catalog, &field.ty),
            docs: field.param.clone().unwrap_or_default(),
        };
        Ok(params_in(catalog, file_called(catalog, script)?).map(param).collect())
    }

    /// Sets a `param` of the file that is [attached](Self::attach) to the owner. It keeps that value, whatever a patch
    /// makes its default.
    ///
    /// # Errors
    /// If no file is attached, that has no such `param`, or the value is not of its type. Nothing has changed then.
    pub fn set_param(
        &mut self,
        owner: impl AsOwner<P>,
        name: &str,
        value: impl Into<Setting>,
    ) -> Result<(), SettingError> {
        self.set_located(self.param_of(owner, name)?, &value.into())
    }

    /// Lets a `param` follow its default again.
    ///
    /// # Errors
    /// As for [`set_param`](Self::set_param).
    pub fn reset_param(&mut self, owner: impl AsOwner<P>, name: &str) -> Result<(), SettingError> {
        let place @ (_, file, index) = self.param_of(owner, name)?;
        let first = self.0.catalog.file(file).state[index].first.clone().unwrap_or_default();
        self.0.states.set_one(&self.0.catalog, place, first, false);
        Ok(())
    }

    /// Those that are set, of the file that is attached to the owner.
    ///
    /// # Errors
    /// If no file is attached.
    pub fn overrides(&self, owner: impl AsOwner<P>) -> Result<Overrides, SettingError> {
        let ((owner, file), catalog) = (self.attached_file(owner)?, self.0.catalog.clone());
        let (all, pinned) = (self.0.states.fields(owner, file), &self.0.states.index.pinned);
        let is_set = |&(index, field): &(usize, &Field)| {
            !field.is_first(&all.parts()[index]) || pinned.contains(&(owner, file, index))
        };
        let values =
            params_in(&catalog, file).filter(is_set).map(|(index, _)| (index, all.parts()[index].clone())).collect();
        Ok(Overrides { catalog, file, values })
    }

    fn attached_file(&self, owner: impl AsOwner<P>) -> Result<(OwnerKey, u32), SettingError> {
        let (owner, name) =
            self.attachment(owner).ok_or_else(|| SettingError("no script is attached to that owner".into()))?;
        let file = self.0.catalog.file_in_use(name);
        Ok((owner, file.ok_or_else(|| SettingError(format!("there is no script `{name}`")))?))
    }

    fn param_of(&self, owner: impl AsOwner<P>, name: &str) -> Result<(OwnerKey, u32, usize), SettingError> {
        let ((owner, file), catalog) = (self.attached_file(owner)?, &self.0.catalog);
        let (index, _) = params_in(catalog, file).find(|(_, field)| field.name == name).ok_or_else(|| {
            let known: Vec<_> = params_in(catalog, file).map(|(_, field)| field.name.as_str()).collect();
            SettingError(format!("`{}` has no param `{name}`; it has [{}]", catalog.file(file).name, known.join(", ")))
        })?;
        Ok((owner, file, index))
    }
}
