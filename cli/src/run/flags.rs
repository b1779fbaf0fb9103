//! Reads what the flags say of the absent game, and checks it against the scripts' declarations.

use super::Options;
use crate::outcome::{Failure, Outcome};
use serde_json::Value as Json;
use std::collections::{HashMap, VecDeque};
use waitscript::__private::Code;
use waitscript_compiler::__private::{
    Span,
    hir::{Field, Function, HostFunction, Type},
    ide::values::listed,
};
use waitscript_core::{Value, Vec2, Vec3};

/// Host functions are known by their places, since two scopes may each have one of a name.
#[derive(Default)]
pub struct Cues {
    pub answers: HashMap<Span, VecDeque<Value>>,
    /// In seconds.
    pub delays: HashMap<Span, f64>,
    /// Each with its time in seconds and its type.
    pub events: Vec<(f64, usize, Value)>,
}

impl Cues {
    pub fn read(code: &Code, options: &Options) -> Outcome<Self> {
        let mut cues = Self::default();
        each("--answer", &options.answers, |flag| {
            let (name, text) = split(flag, '=')?;
            for host in hosts(code, name, "with a result", |host| host.signature.result != Type::Nothing)? {
                cues.answers.entry(host.declared.span).or_default().push_back(value(
                    code,
                    &host.signature.result,
                    text,
                )?);
            }
            Ok(())
        })?;
        each("--delay", &options.delays, |flag| {
            let (name, text) = split(flag, '=')?;
            for host in hosts(code, name, "that waits", |host| host.wrapper.is_some())? {
                cues.delays.insert(host.declared.span, seconds(text)?);
            }
            Ok(())
        })?;
        each("--emit", &options.events, |flag| {
            let (time, event) = split(flag, ':')?;
            let (name, fields) = event.split_once('=').unwrap_or((event, "{}"));
            let event = code.program.types.iter().position(|named| named.is_event && *named.declared.name == *name);
            let event = event.ok_or(format!("there is no event `{name}`"))?;
            cues.events.push((seconds(time)?, event, value(code, &Type::Struct(event), fields)?));
            Ok(())
        })?;
        Ok(cues)
    }
}

pub fn arguments(code: &Code, function: &Function, flags: &[String]) -> Outcome<Vec<Value>> {
    let parameters = code.program.parameters(&function.signature);
    let mut values: Vec<_> = parameters.iter().map(|parameter| default(code, parameter)).collect();
    each("--arg", flags, |flag| {
        let (name, text) = split(flag, '=')?;
        let signature = code.program.show_signature(&function.declared.name, &function.signature);
        let position = position(parameters, name).ok_or(format!("`{signature}` has no parameter `{name}`"))?;
        values[position] = value(code, &parameters[position].ty, text)?;
        Ok(())
    })?;
    Ok(values)
}

fn each(option: &str, flags: &[String], mut read: impl FnMut(&str) -> Result<(), String>) -> Outcome {
    flags.iter().try_for_each(|flag| read(flag).map_err(|why| Failure::Usage(format!("in `{option} {flag}`: {why}"))))
}

fn split(flag: &str, separator: char) -> Result<(&str, &str), String> {
    flag.split_once(separator).ok_or(format!("a `{separator}` is missing; see --help"))
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|&seconds| seconds >= 0.0).ok_or(format!("`{text}` is not a number of seconds"))
}

fn hosts<'a>(
    code: &'a Code,
    name: &str,
    sort: &str,
    is_of_sort: fn(&HostFunction) -> bool,
) -> Result<Vec<&'a HostFunction>, String> {
    let found: Vec<_> =
        code.program.hosts.iter().filter(|host| *host.declared.name == *name && is_of_sort(host)).collect();
    if found.is_empty() { Err(format!("there is no host function `{name}` {sort}")) } else { Ok(found) }
}

fn position(fields: &[Field], name: &str) -> Option<usize> {
    fields.iter().position(|field| *field.declared.name == *name)
}

fn default(code: &Code, field: &Field) -> Value {
    field.value.clone().unwrap_or_else(|| code.blank(&field.ty))
}

fn value(code: &Code, ty: &Type, text: &str) -> Result<Value, String> {
    let json = match ty.required() {
        _ if matches!(ty, Type::Optional(_)) && matches!(text, "none" | "null") => Some(Json::Null),
        Type::Text | Type::Line | Type::Enum(_) => Some(text.into()),
        Type::Tagged(_) if !text.starts_with('{') => Some(text.into()),
        Type::Nothing
        | Type::Bool
        | Type::Int
        | Type::Float
        | Type::Vec2
        | Type::Vec3
        | Type::Task
        | Type::Handle(_)
        | Type::Struct(_)
        | Type::List(_)
        | Type::Optional(_)
        | Type::Listener(_)
        | Type::Rng
        | Type::Tagged(_)
        | Type::Map(_)
        | Type::Unknown
        | Type::Error => serde_json::from_str(text).ok(),
    };
    let value = json.and_then(|json| from_json(code, ty, &json));
    let hint = match ty.required() {
        Type::Enum(named) | Type::Tagged(named) => {
            format!("it has {}", listed(code.program.types[*named].variants.iter().map(|it| it.name.to_string())))
        }
        Type::Nothing
        | Type::Bool
        | Type::Int
        | Type::Float
        | Type::Text
        | Type::Line
        | Type::Vec2
        | Type::Vec3
        | Type::Task
        | Type::Handle(_)
        | Type::Struct(_)
        | Type::List(_)
        | Type::Optional(_)
        | Type::Listener(_)
        | Type::Rng
        | Type::Map(_)
        | Type::Unknown
        | Type::Error => "see --help".into(),
    };
    value.ok_or_else(|| format!("`{text}` is not of type {}; {hint}", code.program.type_name(ty)))
}

fn from_json(code: &Code, ty: &Type, json: &Json) -> Option<Value> {
    let axes = || json.as_array()?.iter().map(|part| Some(part.as_f64()? as f32)).collect::<Option<Vec<_>>>();
    Some(match ty {
        Type::Optional(_) if json.is_null() => Value::None,
        Type::Optional(inner) => from_json(code, inner, json)?,
        Type::Bool => Value::Bool(json.as_bool()?),
        Type::Int | Type::Rng => Value::Int(json.as_i64()?),
        Type::Float => Value::Float(json.as_f64()?),
        Type::Text => Value::Text(json.as_str()?.into()),
        Type::Line => waitscript::Data::to_value(&waitscript::Line::from(json.as_str()?)),
        Type::Vec2 => Value::Vec2(Vec2::from(<[f32; 2]>::try_from(axes()?).ok()?)),
        Type::Vec3 => Value::Vec3(Vec3::from(<[f32; 3]>::try_from(axes()?).ok()?)),
        Type::Handle(_) => Value::Handle(json.as_u64()?),
        Type::Enum(named) => {
            let (name, variants) = (json.as_str()?, &code.program.types[*named].variants);
            let name = name.strip_prefix(&(code.program.type_name(ty) + ".")).unwrap_or(name);
            Value::Variant(variants.iter().position(|variant| *variant.name == *name)? as u32)
        }
        Type::List(element) => {
            Value::List(json.as_array()?.iter().map(|part| from_json(code, element, part)).collect::<Option<_>>()?)
        }
        Type::Map(types) => {
            let entry =
                |(key, part): (&String, _)| Some((value(code, &types.0, key).ok()?, from_json(code, &types.1, part)?));
            Value::Map(json.as_object()?.iter().map(entry).collect::<Option<_>>()?)
        }
        Type::Struct(named) => Value::List(record(code, code.program.fields_of(*named), json)?.into()),
        Type::Tagged(named) => {
            let none = Json::Object(Default::default());
            let only =
                || json.as_object().filter(|it| it.len() == 1)?.iter().map(|(name, fields)| (&**name, fields)).next();
            let (name, given) = json.as_str().map(|name| (name, &none)).or_else(only)?;
            let variant = from_json(code, &Type::Enum(*named), &name.into())?;
            let fields = &code.program.fields[code.program.types[*named].fields_of(variant.word() as usize)];
            Value::List([variant].into_iter().chain(record(code, fields, given)?).collect())
        }
        Type::Nothing | Type::Task | Type::Listener(_) | Type::Unknown | Type::Error => return None,
    })
}

fn record(code: &Code, fields: &[Field], json: &Json) -> Option<Vec<Value>> {
    let mut parts: Vec<_> = fields.iter().map(|field| default(code, field)).collect();
    for (name, part) in json.as_object()? {
        let position = position(fields, name)?;
        parts[position] = from_json(code, &fields[position].ty, part)?;
    }
    Some(parts)
}
