//! A setting to a value of a variable's type, and back.

use crate::{
    Setting, Text,
    scheduler::OwnerKey,
    support::{Catalog, Field, Kind, Literal},
};
use alloc::vec::Vec;
use waitscript_core::{Value, task_id};

pub fn to_value(catalog: &Catalog, kind: &Kind, setting: &Setting) -> Option<Value> {
    Some(match (kind, without_type_name(catalog, kind, setting)) {
        (Kind::Optional(_), Setting::None) => Value::None,
        (Kind::Optional(inner), _) => to_value(catalog, inner, setting)?,
        (Kind::Bool, Setting::Bool(flag)) => Value::Bool(*flag),
        (Kind::Int, Setting::Int(number)) => Value::Int(*number),
        (Kind::Float, number) => Value::Float(float(number)?),
        (Kind::Text, Setting::Text(text)) => Value::Text(text.clone()),
        (Kind::Vec2, Setting::Vec2(vector)) => Value::Vec2(*vector),
        (Kind::Vec3, Setting::Vec3(vector)) => Value::Vec3(*vector),
        (Kind::Vec2, parts) => Value::Vec2(vector_parts(parts, ["x", "y"])?.into()),
        (Kind::Vec3, parts) => Value::Vec3(vector_parts(parts, ["x", "y", "z"])?.into()),
        (Kind::Task, Setting::Task(task)) => Value::Task(*task),
        // RON writes a `TaskId` as a tuple of one.
        (Kind::Task, Setting::List(parts)) if parts.len() == 1 => Value::Task(task_id(id(&parts[0])?)),
        (Kind::Task, number) => Value::Task(task_id(id(number)?)),
        (Kind::Handle(kind), Setting::Handle(owner)) if catalog.handles[usize::from(*kind)] == owner.handle => {
            Value::Handle(owner.id)
        }
        (Kind::Handle(_), number) => Value::Handle(id(number)?),
        (Kind::Enum(index), Setting::Text(name)) => {
            Value::Variant(catalog.named(*index).variants.iter().position(|variant| name == variant)? as u32)
        }
        (Kind::List(inner), Setting::List(elements)) => {
            Value::List(elements.iter().map(|element| to_value(catalog, inner, element)).collect::<Option<_>>()?)
        }
        (Kind::Struct(index), parts) => record(catalog, catalog.named(*index).fields, parts)?,
        _ => return None,
    })
}

/// RON's `Loot(count: 2)` arrives as a struct whose one field is `Loot`.
fn without_type_name<'a>(catalog: &Catalog, kind: &Kind, setting: &'a Setting) -> &'a Setting {
    let Setting::Struct(fields) = setting else { return setting };
    let [(name, inner)] = &fields[..] else { return setting };
    let names_the_type = match *kind {
        Kind::Vec2 => name.eq_ignore_ascii_case("vec2"),
        Kind::Vec3 => name.eq_ignore_ascii_case("vec3"),
        Kind::Task => *name == "TaskId",
        Kind::Handle(kind) => *name == catalog.handles[usize::from(kind)],
        Kind::Struct(index) => {
            let named = catalog.named(index);
            *name == named.name && named.fields.iter().all(|field| *name != field.name)
        }
        _ => false,
    };
    if names_the_type { inner } else { setting }
}

fn float(setting: &Setting) -> Option<f64> {
    match *setting {
        Setting::Int(number) => Some(number as f64),
        Setting::LargeInt(number) => Some(number as f64),
        Setting::Float(number) => Some(number),
        _ => None,
    }
}

fn id(setting: &Setting) -> Option<u64> {
    match *setting {
        Setting::Int(number) => number.try_into().ok(),
        Setting::LargeInt(number) => Some(number),
        _ => None,
    }
}

/// What is given for each of the names: by name, or in a list of them all. Nothing may be left over.
fn parts_of<'a>(setting: &'a Setting, names: &[&str]) -> Option<Vec<Option<&'a Setting>>> {
    match setting {
        Setting::List(given) if given.len() == names.len() => Some(given.iter().map(Some).collect()),
        Setting::Struct(given) if given.iter().all(|(name, _)| names.contains(&name.as_str())) => {
            let find = |wanted: &&str| given.iter().find(|(name, _)| name == wanted).map(|(_, part)| part);
            Some(names.iter().map(find).collect())
        }
        _ => None,
    }
}

fn vector_parts<const N: usize>(setting: &Setting, axes: [&str; N]) -> Option<[f32; N]> {
    let parts = parts_of(setting, &axes)?.into_iter().map(|part| Some(float(part?)? as f32));
    parts.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn record(catalog: &Catalog, fields: &[Field], setting: &Setting) -> Option<Value> {
    let names: Vec<_> = fields.iter().map(|field| field.name).collect();
    let value_of = |(field, part): (&Field, Option<&Setting>)| match part {
        Some(part) => to_value(catalog, &field.kind, part),
        None => field.first.as_ref().map(Literal::value),
    };
    Some(Value::List(fields.iter().zip(parts_of(setting, &names)?).map(value_of).collect::<Option<_>>()?))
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
