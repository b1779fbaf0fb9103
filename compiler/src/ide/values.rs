//! Values as a script would write them.

use super::markdown::visible;
use crate::{
    evaluate::Shown,
    hir::{Field, Program, Type},
};
use waitscript_core::{Show, Value};

pub fn literal(program: &Program, ty: &Type, value: &Value) -> String {
    let mut printed = String::new();
    match value {
        Value::Text(text) => {
            let escaped = text.replace('\\', "\\\\").replace('\'', "\\'").replace('{', "{{").replace('}', "}}");
            return format!("'{}'", visible(&escaped));
        }
        Value::List(elements) if let Type::List(element) = ty.required() => {
            return format!("[{}]", listed(elements.iter().map(|value| literal(program, element, value))));
        }
        Value::List(parts) if let Type::Struct(named) = ty.required() => {
            let fields = program.fields_of(*named).iter().zip(parts.iter());
            let fields =
                fields.map(|(field, part)| format!("{}: {}", field.declared.name, literal(program, &field.ty, part)));
            return format!("{}({})", program.type_name(ty.required()), listed(fields));
        }
        Value::Variant(_) => printed = program.type_name(ty.required()) + ".",
        Value::Vec2(_) | Value::Vec3(_) => printed = program.type_name(ty.required()),
        Value::None
        | Value::Bool(_)
        | Value::Int(_)
        | Value::Float(_)
        | Value::Task(_)
        | Value::Handle(_)
        | Value::List(_) => {}
    }
    Shown { program, ty, value, decimals: None }.show(&mut printed).expect("a string takes any text");
    printed
}

/// `count: int = 1`
pub fn declaration(program: &Program, field: &Field) -> String {
    let value = field.value.as_ref().map(|value| format!(" = {}", literal(program, &field.ty, value)));
    format!("{}: {}{}", field.declared.name, program.type_name(&field.ty), value.unwrap_or_default())
}

pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
