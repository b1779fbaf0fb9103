//! A setting to a value of a variable's type, and back.

use crate::{
    Setting, Text,
    generated::{Catalog, Field, Kind, Literal},
    scheduler::OwnerKey,
};
use alloc::vec::Vec;
use waitscript_core::Value;

pub fn to_value(catalog: &Catalog, kind: &Kind, setting: &Setting) -> Option<Value> {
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

pub fn to_setting(catalog: &Catalog, kind: &Kind, value: &Value) -> Setting {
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
