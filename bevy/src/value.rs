//! A setting in Bevy's types, which reflection can look into and a scene can map.

use crate::{ToBevy, ToScript};
use bevy_ecs::entity::{Entity, EntityMapper, MapEntities};
use bevy_math::{Vec2, Vec3};
use waitscript::{__private::task_serial, Setting};

/// The value of a `param` in a [`Script`](crate::Script). It sets what the [`Setting`] of its name does.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(no_field_bounds))]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum ScriptValue {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Also a variant, by its name.
    Text(String),
    Vec2(Vec2),
    Vec3(Vec3),
    /// A handle that a scene maps.
    Entity(Entity),
    /// Any other handle, or a task.
    Id(u64),
    List(Vec<ScriptValue>),
    Struct(Vec<(String, ScriptValue)>),
    Map(Vec<(ScriptValue, ScriptValue)>),
}

/// Whatever gives a [`Setting`]; and Bevy's entities and vectors, alone or in a `Vec`. `How` is always inferred.
pub trait IntoScriptValue<How> {
    /// The value.
    fn into_script_value(self) -> ScriptValue;
}

impl<T: Into<Setting>> IntoScriptValue<Setting> for T {
    fn into_script_value(self) -> ScriptValue {
        let value = Setting::into_script_value;
        match self.into() {
            Setting::Bool(flag) => ScriptValue::Bool(flag),
            Setting::Int(number) => ScriptValue::Int(number),
            Setting::Float(number) => ScriptValue::Float(number),
            Setting::Text(text) => ScriptValue::Text(text.into()),
            Setting::Vec2(vector) => ScriptValue::Vec2(vector.to_bevy()),
            Setting::Vec3(vector) => ScriptValue::Vec3(vector.to_bevy()),
            Setting::Handle(owner) => ScriptValue::Id(owner.id()),
            Setting::Task(task) => ScriptValue::Id(task_serial(task)),
            Setting::LargeInt(id) => ScriptValue::Id(id),
            Setting::List(all) => ScriptValue::List(all.into_iter().map(value).collect()),
            Setting::Struct(all) => {
                ScriptValue::Struct(all.into_iter().map(|(name, it)| (name.into(), value(it))).collect())
            }
            Setting::Map(all) => ScriptValue::Map(all.into_iter().map(|(key, it)| (value(key), value(it))).collect()),
            _ => ScriptValue::None,
        }
    }
}

macro_rules! from_bevy {
    ($($kind:ident),+) => {$(
        impl IntoScriptValue<ScriptValue> for $kind {
            fn into_script_value(self) -> ScriptValue {
                ScriptValue::$kind(self)
            }
        }
    )+};
}

from_bevy!(Entity, Vec2, Vec3);

impl IntoScriptValue<ScriptValue> for ScriptValue {
    fn into_script_value(self) -> Self {
        self
    }
}

impl<T: IntoScriptValue<ScriptValue>> IntoScriptValue<ScriptValue> for Vec<T> {
    fn into_script_value(self) -> ScriptValue {
        ScriptValue::List(self.into_iter().map(T::into_script_value).collect())
    }
}

impl ScriptValue {
    pub(crate) fn setting(&self) -> Setting {
        match self {
            Self::None => Setting::None,
            Self::Bool(flag) => Setting::Bool(*flag),
            Self::Int(number) => Setting::Int(*number),
            Self::Float(number) => Setting::Float(*number),
            Self::Text(text) => text.as_str().into(),
            Self::Vec2(vector) => Setting::Vec2(vector.to_script()),
            Self::Vec3(vector) => Setting::Vec3(vector.to_script()),
            Self::Entity(entity) => Setting::LargeInt(entity.to_bits()),
            Self::Id(id) => Setting::LargeInt(*id),
            Self::List(all) => Setting::List(all.iter().map(Self::setting).collect()),
            Self::Struct(all) => {
                Setting::Struct(all.iter().map(|(name, it)| (name.as_str().into(), it.setting())).collect())
            }
            Self::Map(all) => Setting::Map(all.iter().map(|(key, it)| (key.setting(), it.setting())).collect()),
        }
    }
}

impl MapEntities for ScriptValue {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        match self {
            Self::Entity(entity) => *entity = mapper.get_mapped(*entity),
            Self::List(all) => all.iter_mut().for_each(|it| it.map_entities(mapper)),
            Self::Struct(all) => all.iter_mut().for_each(|(_, it)| it.map_entities(mapper)),
            Self::Map(all) => all.iter_mut().flat_map(|(key, it)| [key, it]).for_each(|it| it.map_entities(mapper)),
            _ => {}
        }
    }
}
