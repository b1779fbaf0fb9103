//! Reading and writing `state` by name, for values that come from level data.

use crate::{
    Context, Handle, Owner, TaskId, Text, Vec2, Vec3,
    generated::{Catalog, Field, Kind, Literal, Program},
    scheduler::OwnerKey,
};
use alloc::{format, string::String, vec::Vec};
use core::fmt;
use waitscript_core::Value;

/// A script value whose type is known only at run time.
///
/// With the feature `save` it deserializes from plain data in a self-describing format, such as `{"x": [1, 2.5]}`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Setting {
    /// An optional that holds nothing. One that holds a value is just that value.
    None,
    /// A `bool`.
    Bool(bool),
    /// An `int`. It also sets a `float`.
    Int(i64),
    /// A `float`.
    Float(f64),
    /// A `string`, or the name of an enum's variant.
    Text(Text),
    /// A `vec2`.
    Vec2(Vec2),
    /// A `vec3`.
    Vec3(Vec3),
    /// A handle.
    Handle(Owner),
    /// A `task`.
    Task(TaskId),
    /// A list. One of two or three numbers also sets a vector.
    List(Vec<Setting>),
    /// A struct's fields by name. In setting one, fields with defaults may be left out.
    Struct(Vec<(Text, Setting)>),
}

macro_rules! setting_from {
    ($($kind:ty => $variant:ident),+) => {$(
        impl From<$kind> for Setting {
            fn from(value: $kind) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

setting_from!(bool => Bool, i32 => Int, i64 => Int, f32 => Float, f64 => Float, Vec2 => Vec2, Vec3 => Vec3);
setting_from!(&str => Text, String => Text, Text => Text, Owner => Handle, TaskId => Task);

impl<H: Handle> From<H> for Setting {
    fn from(handle: H) -> Self {
        Self::Handle(handle.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Setting {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Setting {
    fn from(values: Vec<T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}

#[cfg(feature = "save")]
impl<'de> serde::Deserialize<'de> for Setting {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        enum Never {}

        #[derive(serde::Deserialize)]
        #[serde(untagged, expecting = "expected a bool, number, string, list or map, or nothing")]
        enum Plain {
            Nothing(Option<Never>),
            Bool(bool),
            Int(i64),
            Float(f64),
            Text(String),
            List(Vec<Setting>),
            Struct(alloc::collections::BTreeMap<String, Setting>),
        }

        Ok(match Plain::deserialize(deserializer)? {
            Plain::Nothing(_) => Self::None,
            Plain::Bool(flag) => flag.into(),
            Plain::Int(number) => number.into(),
            Plain::Float(number) => number.into(),
            Plain::Text(text) => text.into(),
            Plain::List(elements) => Self::List(elements),
            Plain::Struct(fields) => Self::Struct(fields.into_iter().map(|(name, part)| (name.into(), part)).collect()),
        })
    }
}

/// Why `state` could not be read or written by name. Its message names the script and the variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingError(String);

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
        let catalog = self.0.catalog;
        let (file, owner, index) = locate(catalog, script, owner, name)?;
        let fields = self.0.states.get(owner, file).fields();
        Ok(to_setting(catalog, &catalog.file(file).state[index].kind, &fields.parts()[index]))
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
        let (catalog, setting) = (self.0.catalog, value.into());
        let (file, owner, index) = locate(catalog, script, owner, name)?;
        let kind = &catalog.file(file).state[index].kind;
        let mut fields = self.0.states.get(owner, file).fields().parts().to_vec();
        fields[index] = to_value(catalog, kind, &setting).ok_or_else(|| {
            SettingError(format!("`{name}` in `{script}` has type {}, not {setting:?}", catalog.kind_name(kind)))
        })?;
        self.0.states.set(catalog, owner, file, &Value::List(fields.into()));
        Ok(())
    }
}

fn locate(
    catalog: &Catalog,
    script: &str,
    owner: Option<Owner>,
    name: &str,
) -> Result<(u32, OwnerKey, usize), SettingError> {
    let file = catalog.find_file(script).ok_or_else(|| SettingError(format!("there is no script `{script}`")))?;
    let info = catalog.file(file);
    let index = info.state.iter().position(|field| field.name == name).ok_or_else(|| {
        let known: Vec<_> = info.state.iter().map(|field| field.name).collect();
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

fn to_value(catalog: &Catalog, kind: &Kind, setting: &Setting) -> Option<Value> {
    Some(match (kind, setting) {
        (Kind::Optional(_), Setting::None) => Value::None,
        (Kind::Optional(inner), _) => to_value(catalog, inner, setting)?,
        (Kind::Bool, Setting::Bool(flag)) => Value::Bool(*flag),
        (Kind::Int, Setting::Int(number)) => Value::Int(*number),
        (Kind::Float, Setting::Int(number)) => Value::Float(*number as f64),
        (Kind::Float, Setting::Float(number)) => Value::Float(*number),
        (Kind::Text, Setting::Text(text)) => Value::Text(text.clone()),
        (Kind::Vec2, Setting::Vec2(vector)) => Value::Vec2(*vector),
        (Kind::Vec3, Setting::Vec3(vector)) => Value::Vec3(*vector),
        (Kind::Vec2, Setting::List(parts)) => Value::Vec2(vector_parts(parts)?.into()),
        (Kind::Vec3, Setting::List(parts)) => Value::Vec3(vector_parts(parts)?.into()),
        (Kind::Task, Setting::Task(task)) => Value::Task(*task),
        (Kind::Handle(kind), Setting::Handle(owner)) if catalog.handles[usize::from(*kind)] == owner.handle => {
            Value::Handle(owner.id)
        }
        (Kind::Enum(index), Setting::Text(name)) => {
            Value::Variant(catalog.named(*index).variants.iter().position(|variant| name == variant)? as u32)
        }
        (Kind::List(inner), Setting::List(elements)) => {
            Value::List(elements.iter().map(|element| to_value(catalog, inner, element)).collect::<Option<_>>()?)
        }
        (Kind::Struct(index), Setting::Struct(given)) => {
            let fields = catalog.named(*index).fields;
            if !given.iter().all(|(name, _)| fields.iter().any(|field| *name == field.name)) {
                return None;
            }
            let value_of = |field: &Field| match given.iter().find(|(name, _)| *name == field.name) {
                Some((_, setting)) => to_value(catalog, &field.kind, setting),
                None => field.first.as_ref().map(Literal::value),
            };
            Value::List(fields.iter().map(value_of).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn vector_parts<const N: usize>(settings: &[Setting]) -> Option<[f32; N]> {
    let number = |setting: &Setting| match *setting {
        Setting::Int(number) => Some(number as f32),
        Setting::Float(number) => Some(number as f32),
        _ => None,
    };
    settings.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn to_setting(catalog: &Catalog, kind: &Kind, value: &Value) -> Setting {
    match (kind, value) {
        (Kind::Optional(inner), _) => to_setting(catalog, inner, value),
        (_, Value::Bool(flag)) => Setting::Bool(*flag),
        (_, Value::Int(number)) => Setting::Int(*number),
        (_, Value::Float(number)) => Setting::Float(*number),
        (_, Value::Text(text)) => Setting::Text(text.clone()),
        (_, Value::Vec2(vector)) => Setting::Vec2(*vector),
        (_, Value::Vec3(vector)) => Setting::Vec3(*vector),
        (_, Value::Task(task)) => Setting::Task(*task),
        (Kind::Handle(kind), Value::Handle(id)) => OwnerKey { kind: *kind, id: *id }.public(catalog).into(),
        (Kind::Enum(index), Value::Variant(variant)) => catalog.named(*index).variants[*variant as usize].into(),
        (Kind::List(inner), Value::List(elements)) => {
            Setting::List(elements.iter().map(|element| to_setting(catalog, inner, element)).collect())
        }
        (Kind::Struct(index), Value::List(parts)) => {
            let named =
                |(field, part): (&Field, _)| (Text::from_static(field.name), to_setting(catalog, &field.kind, part));
            Setting::Struct(catalog.named(*index).fields.iter().zip(parts).map(named).collect())
        }
        _ => Setting::None,
    }
}
