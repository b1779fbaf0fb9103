//! A setting to a value of a variable's type, and back.

use crate::{List, Map, Text};
use crate::{
    Setting,
    scheduler::OwnerKey,
    support::{Catalog, Field, Type},
};
use alloc::vec::Vec;
use waitscript_core::{Data, Line, LineArgument};
use waitscript_core::{Value, task_id};

pub fn to_value(catalog: &Catalog, ty: &Type, setting: &Setting) -> Option<Value> {
    let setting = without_type_name(catalog, ty, setting);
    match ty {
        Type::Optional(_) if matches!(setting, Setting::None) => Some(Value::None),
        // TOML has no null.
        Type::Optional(_) if matches!(setting, Setting::Struct(only) if *only == [("none".into(), true.into())]) => {
            Some(Value::None)
        }
        Type::Optional(inner) => to_value(catalog, inner, setting),
        Type::Bool => {
            if let Setting::Bool(flag) = setting {
                Some(Value::Bool(*flag))
            } else {
                None
            }
        }
        Type::Int | Type::Rng => {
            if let Setting::Int(number) = setting {
                Some(Value::Int(*number))
            } else {
                None
            }
        }
        Type::Float => float(setting).map(Value::Float),
        Type::Text => {
            if let Setting::Text(text) = setting {
                Some(Value::Text(text.clone()))
            } else {
                None
            }
        }
        Type::Line => line(setting).map(|line| line.to_value()),
        Type::Vec2 if let Setting::Vec2(vector) = setting => Some(Value::Vec2(*vector)),
        Type::Vec2 => Some(Value::Vec2(vector_parts(setting, ["x", "y"])?.into())),
        Type::Vec3 if let Setting::Vec3(vector) = setting => Some(Value::Vec3(*vector)),
        Type::Vec3 => Some(Value::Vec3(vector_parts(setting, ["x", "y", "z"])?.into())),
        Type::Task => Some(Value::Task(match setting {
            Setting::Task(task) => *task,
            // RON writes a `TaskId` as a tuple of one.
            Setting::List(parts) if parts.len() == 1 => task_id(id(&parts[0])?),
            number => task_id(id(number)?),
        })),
        Type::Handle(handle) if let Setting::Handle(owner) = setting => {
            (catalog.handles[*handle] == owner.handle).then_some(Value::Handle(owner.id))
        }
        Type::Handle(_) => id(setting).map(Value::Handle),
        Type::Enum(named) => {
            let Setting::Text(name) = setting else { return None };
            Some(Value::Variant(catalog.types[*named].variants.iter().position(|variant| name == variant)? as u32))
        }
        Type::List(inner) => {
            let Setting::List(elements) = setting else { return None };
            elements.iter().map(|element| to_value(catalog, inner, element)).collect::<Option<_>>().map(Value::List)
        }
        Type::Map(types) => map(catalog, types, setting).map(Value::Map),
        Type::Struct(named) => Some(Value::List(record(catalog, &catalog.types[*named].fields, setting)?.into())),
        Type::Tagged(named) => variant(catalog, *named, setting).map(Value::List),
        Type::Nothing | Type::Listener(_) | Type::Unknown | Type::Error => None,
    }
}

/// RON's `Loot(count: 2)` arrives as a struct whose one field is `Loot`.
fn without_type_name<'a>(catalog: &Catalog, ty: &Type, setting: &'a Setting) -> &'a Setting {
    let Setting::Struct(fields) = setting else { return setting };
    let [(name, inner)] = &fields[..] else { return setting };
    let names_the_type = match *ty {
        Type::Vec2 => name.eq_ignore_ascii_case("vec2"),
        Type::Vec3 => name.eq_ignore_ascii_case("vec3"),
        Type::Task => *name == "TaskId",
        Type::Handle(handle) => *name == catalog.handles[handle],
        Type::Struct(index) => {
            let named = &catalog.types[index];
            *name == named.name && named.fields.iter().all(|field| *name != field.name)
        }
        Type::Nothing
        | Type::Bool
        | Type::Int
        | Type::Float
        | Type::Text
        | Type::Line
        | Type::Enum(_)
        | Type::List(_)
        | Type::Optional(_)
        | Type::Listener(_)
        | Type::Rng
        | Type::Tagged(_)
        | Type::Map(_)
        | Type::Unknown
        | Type::Error => false,
    };
    if names_the_type { inner } else { setting }
}

fn line(setting: &Setting) -> Option<Line> {
    let (id, text, arguments) = match (setting, parts_of(setting, &["id", "text", "arguments"]).as_deref()) {
        (Setting::Text(text), _) => return Some(text.clone().into()),
        (_, Some(&[Some(Setting::Text(id)), Some(Setting::Text(text)), arguments])) => (id, text, arguments),
        _ => return None,
    };
    let arguments = match arguments {
        Some(Setting::Struct(arguments)) => &arguments[..],
        Some(_) => return None,
        None => &[],
    };
    arguments.iter().try_fold(Line::new(id, text), |whole, (name, given)| {
        let argument = match given {
            Setting::Int(number) => LineArgument::Int(*number),
            Setting::Float(number) => LineArgument::Float(*number),
            Setting::Text(text) => LineArgument::Text(text),
            other => LineArgument::Line(line(other)?),
        };
        Some(whole.with(name, &argument))
    })
}

fn float(setting: &Setting) -> Option<f64> {
    match *setting {
        Setting::Int(number) => Some(number as f64),
        Setting::LargeInt(number) => Some(number as f64),
        Setting::Float(number) => Some(number),
        // JSON has no numbers for these.
        Setting::Text(ref word) if ["inf", "-inf", "NaN"].contains(&word.as_str()) => word.parse().ok(),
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
            let find = |wanted: &&str| given.iter().rfind(|(name, _)| name == wanted).map(|(_, part)| part);
            Some(names.iter().map(find).collect())
        }
        _ => None,
    }
}

fn vector_parts<const N: usize>(setting: &Setting, axes: [&str; N]) -> Option<[f32; N]> {
    let parts = parts_of(setting, &axes)?.into_iter().map(|part| Some(float(part?)? as f32));
    parts.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn record(catalog: &Catalog, fields: &[Field], setting: &Setting) -> Option<Vec<Value>> {
    let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
    let value_of = |(field, part): (&Field, Option<&Setting>)| match part {
        Some(part) => to_value(catalog, &field.ty, part),
        None => field.first.clone(),
    };
    fields.iter().zip(parts_of(setting, &names)?).map(value_of).collect()
}

fn variant(catalog: &Catalog, named: usize, setting: &Setting) -> Option<List<Value>> {
    let (info, no_fields) = (&catalog.types[named], Setting::Struct(Vec::new()));
    let (name, fields) = match setting {
        Setting::Text(name) => (name, &no_fields),
        Setting::Struct(only) if let [(name, fields)] = &only[..] => (name, fields),
        _ => return None,
    };
    let variant = info.variants.iter().position(|variant| name == variant)?;
    let fields = record(catalog, &info.fields[info.fields_of(variant)], fields)?;
    Some([Value::Variant(variant as u32)].into_iter().chain(fields).collect())
}

fn map(catalog: &Catalog, (key, value): &(Type, Type), setting: &Setting) -> Option<Map<Value, Value>> {
    let entry = |own: &Setting, given| Some((to_value(catalog, key, own)?, to_value(catalog, value, given)?));
    // JSON and TOML have only strings as keys.
    let read = |name: &Text| match key {
        Type::Text | Type::Enum(_) => Some(Setting::Text(name.clone())),
        _ => name
            .parse()
            .map(Setting::Int)
            .or_else(|_| name.parse().map(Setting::LargeInt))
            .ok()
            .or(name.parse().ok().map(Setting::Bool)),
    };
    match setting {
        Setting::Map(entries) => entries.iter().map(|(own, given)| entry(own, given)).collect(),
        Setting::Struct(entries) => entries.iter().map(|(name, given)| entry(&read(name)?, given)).collect(),
        _ => None,
    }
}

fn record_setting(catalog: &Catalog, fields: &[Field], parts: &[Value]) -> Setting {
    let field = |(field, part): (&Field, _)| (field.name.clone(), to_setting(catalog, &field.ty, part));
    Setting::Struct(fields.iter().zip(parts).map(field).collect())
}

pub fn to_setting(catalog: &Catalog, ty: &Type, value: &Value) -> Setting {
    match value {
        Value::None => Setting::None,
        Value::Bool(flag) => Setting::Bool(*flag),
        Value::Int(number) => Setting::Int(*number),
        Value::Float(number) => Setting::Float(*number),
        Value::Text(_) if *ty.required() == Type::Line => Line::from_value(value).into(),
        Value::Text(text) => Setting::Text(text.clone()),
        Value::Vec2(vector) => Setting::Vec2(*vector),
        Value::Vec3(vector) => Setting::Vec3(*vector),
        Value::Task(task) => Setting::Task(*task),
        Value::Handle(id) if let Type::Handle(handle) = ty.required() => {
            OwnerKey { kind: *handle as u8, id: *id }.public(catalog).into()
        }
        Value::Variant(variant) if let Type::Enum(named) = ty.required() => {
            Setting::Text(catalog.types[*named].variants[*variant as usize].clone())
        }
        Value::List(elements) if let Type::List(inner) = ty.required() => {
            Setting::List(elements.iter().map(|element| to_setting(catalog, inner, element)).collect())
        }
        Value::List(parts) if let Type::Struct(named) = ty.required() => {
            record_setting(catalog, &catalog.types[*named].fields, parts)
        }
        Value::List(parts) if let Type::Tagged(named) = ty.required() => {
            let (info, variant) = (&catalog.types[*named], parts[0].word() as usize);
            match (info.variants[variant].clone(), &info.fields[info.fields_of(variant)]) {
                (name, []) => Setting::Text(name),
                (name, fields) => Setting::Struct([(name, record_setting(catalog, fields, &parts[1..]))].into()),
            }
        }
        Value::Map(map) if let Type::Map(types) = ty.required() => {
            let entry = |(key, value)| (to_setting(catalog, &types.0, key), to_setting(catalog, &types.1, value));
            Setting::Map(map.iter().map(entry).collect())
        }
        Value::Handle(_) | Value::Variant(_) | Value::Map(_) | Value::List(_) => Setting::None,
    }
}
