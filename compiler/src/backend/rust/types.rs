//! Script types as Rust types, their definitions, and constant values as Rust expressions.

use super::{
    Emitter, IMPORT_RUNTIME,
    spelling::{doc, quoted, script_docs},
    text::{braced, call, enclosed, literal, spaced, with_fields},
};
use crate::hir::{FieldId, Type};
use waitscript_core::Value;

impl Emitter<'_> {
    pub(super) fn rust_type(self, ty: &Type) -> String {
        match ty {
            Type::Nothing | Type::Error => "()".into(),
            Type::Bool => "bool".into(),
            Type::Int | Type::Unknown => "i64".into(),
            Type::Float => "f64".into(),
            Type::Text => "Text".into(),
            Type::Vec2 => "Vec2".into(),
            Type::Vec3 => "Vec3".into(),
            Type::Task => "TaskId".into(),
            Type::Listener(_) => "rt::WaitId".into(),
            Type::Handle(handle) => format!("types::{}", self.names.handles[*handle].defined),
            Type::Struct(named) | Type::Enum(named) => format!("types::{}", self.names.types[*named].defined),
            Type::List(element) => format!("List<{}>", self.rust_type(element)),
            Type::Optional(inner) => format!("Option<{}>", self.rust_type(inner)),
        }
    }

    /// As a host function takes it.
    pub(super) fn lent_type(self, ty: &Type) -> String {
        match ty {
            Type::Text => "&str".into(),
            Type::List(element) => format!("&[{}]", self.rust_type(element)),
            Type::Struct(_) => format!("&{}", self.rust_type(ty)),
            Type::Optional(inner) => format!("Option<{}>", self.lent_type(inner)),
            _ => self.rust_type(ty),
        }
    }

    fn type_argument(self, ty: &Type, wanted: bool) -> String {
        if wanted { format!("::<{}>", self.rust_type(ty)) } else { String::new() }
    }

    /// With `typed`, Rust can tell its type from the expression alone.
    pub(super) fn constant(self, value: &Value, ty: &Type, typed: bool) -> String {
        match (ty, value) {
            (Type::Optional(inner), Value::None) => format!("None{}", self.type_argument(inner, typed)),
            (Type::Optional(inner), _) => format!("Some({})", self.constant(value, inner, typed)),
            (_, Value::Bool(flag)) => flag.to_string(),
            (_, Value::Int(i64::MIN)) => "i64::MIN".into(),
            (_, Value::Int(number)) => format!("{number}{}", if typed { "i64" } else { "" }),
            (_, Value::Float(number)) => float(*number),
            (_, Value::Text(text)) => format!("Text::from_static({})", literal(text)),
            (_, Value::Vec2(v)) => call("rt::vec2", &[v.x, v.y].map(|part| float(part.into()))),
            (_, Value::Vec3(v)) => call("rt::vec3", &[v.x, v.y, v.z].map(|part| float(part.into()))),
            (Type::Enum(named), Value::Variant(index)) => {
                format!("{}::{}", self.rust_type(ty), self.names.variants[*named][*index as usize])
            }
            (Type::Struct(named), _) => {
                let fields = self.program.fields_of(*named).iter().zip(value.parts());
                self.struct_of(*named, fields.map(|(field, part)| self.constant(part, &field.ty, false)).collect())
            }
            (Type::List(element), _) => self.list_of(element, self.elements_of(value, ty), typed),
            _ => "()".into(),
        }
    }

    pub(super) fn elements_of(self, list: &Value, ty: &Type) -> Vec<String> {
        let Type::List(element) = ty else { unreachable!("only lists have elements") };
        list.parts().iter().map(|part| self.constant(part, element, false)).collect()
    }

    pub(super) fn struct_of(self, named: usize, values: Vec<String>) -> String {
        let names = &self.names.fields[self.program.types[named].fields.clone()];
        let fields: Vec<_> = names.iter().zip(values).map(|(name, value)| format!("{name}: {value}")).collect();
        with_fields(&self.rust_type(&Type::Struct(named)), &fields)
    }

    pub(super) fn list_of(self, element: &Type, values: Vec<String>, typed: bool) -> String {
        let element = self.type_argument(element, typed);
        if values.is_empty() {
            format!("List{element}::new()")
        } else {
            format!("List{element}::from({})", enclosed("[", &values, "]"))
        }
    }

    pub(super) fn types(self) -> String {
        let (program, names) = (self.program, self.names);
        let mut items = vec![format!("use super::code::prelude::*;\n{IMPORT_RUNTIME}")];
        for (kind, (handle, name)) in program.handles.iter().zip(&names.handles).enumerate() {
            let (docs, name, shown) = (script_docs(&handle.docs), &name.defined, literal(&handle.name));
            items.push(format!(
                "{docs}#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n\
                 pub struct {name}(pub u64);\n\
                 rt::data_handle!({name} as {shown}, Program, {kind});\n"
            ));
        }
        for (id, named) in program.types.iter().enumerate() {
            let (docs, name) = (script_docs(&named.declared.docs), &names.types[id].defined);
            items.push(if named.variants.is_empty() {
                docs + &self.record(name, &named.declared.name, &named.fields.clone().collect::<Vec<_>>())
            } else {
                docs + &self.enumeration(id)
            });
            if named.is_event {
                let members = format!("type Program = Program;\nconst INDEX: u32 = {id};\n");
                items.push(braced(&format!("impl ::waitscript::Event for {name}"), &members));
            }
        }
        items.push(doc("The scripts' `global` variables.") + &self.record("Globals", "Globals", &program.globals));
        for (id, unit) in program.units.iter().enumerate().filter(|(_, unit)| !unit.state.is_empty()) {
            let (state, per_owner) = (&names.units[id].state, program.scopes[unit.scope].this.is_some());
            let docs = doc(&format!("The `state` of {}.", quoted(&unit.name())));
            items.push(docs + &self.record(state, "State", &unit.state));
            let members = format!("const FILE: u32 = {id};\nconst PER_OWNER: bool = {per_owner};\n");
            items.push(braced(&format!("impl rt::FileState for {state}"), &members));
        }
        spaced(items)
    }

    fn record(self, name: &str, shown: &str, fields: &[FieldId]) -> String {
        let (mut defined, mut described) = (String::new(), String::new());
        for &id in fields {
            let (field, rust) = (&self.program.fields[id], &self.names.fields[id]);
            let (docs, ty) = (script_docs(&field.declared.docs), self.rust_type(&field.ty));
            defined += &format!("{docs}pub {rust}: {ty},\n");
            described += &format!("{rust} as {}: {ty},\n", literal(&field.declared.name));
        }
        let definition = braced(&format!("#[derive(Clone, Debug, PartialEq)]\npub struct {name}"), &defined);
        format!("{definition}rt::data_struct!({name} as {} {{\n{described}}});\n", literal(shown))
    }

    fn enumeration(self, id: usize) -> String {
        let (named, name) = (&self.program.types[id], &self.names.types[id].defined);
        let (mut defined, mut described) = (String::new(), String::new());
        for (variant, rust) in named.variants.iter().zip(&self.names.variants[id]) {
            defined += &format!("{}{rust},\n", script_docs(&variant.docs));
            described += &format!("{rust} as {},\n", literal(&variant.name));
        }
        let derives = "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]";
        let definition = braced(&format!("{derives}\npub enum {name}"), &defined);
        format!("{definition}rt::data_enum!({name} as {} {{\n{described}}});\n", literal(&named.declared.name))
    }
}

fn float(number: f64) -> String {
    match number {
        f64::INFINITY => "f64::INFINITY".into(),
        f64::NEG_INFINITY => "-f64::INFINITY".into(),
        _ if number.is_nan() => "f64::NAN".into(),
        _ => format!("{number:?}"),
    }
}
