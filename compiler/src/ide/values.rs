//! Values as a script would write them.

use super::markdown::visible;
use crate::{
    evaluate::Shown,
    hir::{Field, Program, Type},
};
use waitscript_core::{Data, Line, Show, Value};

pub fn literal(program: &Program, ty: &Type, value: &Value) -> String {
    let mut printed = String::new();
    match value {
        Value::Text(_) if *ty.required() == Type::Line => {
            let line = Line::from_value(value);
            let mark = if line.id().is_some() { "$" } else { "" };
            return format!("{mark}{}", literal(program, &Type::Text, &Value::Text(line.text().into())));
        }
        Value::Text(text) => {
            let escaped = text.replace('\\', "\\\\").replace('\'', "\\'").replace('{', "{{").replace('}', "}}");
            return format!("'{}'", visible(&escaped));
        }
        Value::List(elements) if let Type::List(element) = ty.required() => {
            return format!("[{}]", listed(elements.iter().map(|value| literal(program, element, value))));
        }
        Value::List(parts) if let Type::Struct(named) = ty.required() => {
            return record(program, &program.type_name(ty.required()), program.fields_of(*named), parts);
        }
        Value::List(_) if let Type::Tagged(named) = ty.required() => {
            let (variant, fields, parts) = program.variant_of(*named, value);
            let name = format!("{}.{}", program.type_name(ty.required()), variant.name);
            return if fields.is_empty() { name } else { record(program, &name, fields, parts) };
        }
        Value::Map(map)
            if let Type::Map(types) = ty.required()
                && !map.is_empty() =>
        {
            let entry =
                |(key, value)| format!("{}: {}", literal(program, &types.0, key), literal(program, &types.1, value));
            return format!("[{}]", listed(map.iter().map(entry)));
        }
        Value::Int(seed) if *ty.required() == Type::Rng => return format!("rng({seed})"),
        Value::Variant(_) => printed = program.type_name(ty.required()) + ".",
        Value::Vec2(_) | Value::Vec3(_) => printed = program.type_name(ty.required()),
        Value::None
        | Value::Bool(_)
        | Value::Int(_)
        | Value::Float(_)
        | Value::Task(_)
        | Value::Handle(_)
        | Value::List(_)
        | Value::Map(_) => {}
    }
    Shown { program, ty, value, decimals: None }.show(&mut printed).expect("a string takes any text");
    printed
}

fn record(program: &Program, name: &str, fields: &[Field], parts: &[Value]) -> String {
    let field = |(field, part): (&Field, _)| format!("{}: {}", field.declared.name, literal(program, &field.ty, part));
    format!("{name}({})", listed(fields.iter().zip(parts).map(field)))
}

/// `count: int = 1`
pub fn declaration(program: &Program, field: &Field) -> String {
    let value = field.value.as_ref().map(|value| format!(" = {}", literal(program, &field.ty, value)));
    format!("{}: {}{}", field.declared.name, program.type_name(&field.ty), value.unwrap_or_default())
}

pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
