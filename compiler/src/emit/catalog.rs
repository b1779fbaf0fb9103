//! The tables in which the program describes itself to the runtime. They are data, so they are written a row a line.

use super::{Emitter, indented, pretty, spelling::ident, types::type_text};
use crate::{
    lower::{
        boxes_root,
        ir::{Op, Suspension, WaitSite},
    },
    program::{ActionKind, ExprKind, FieldId, Type, Wait},
};
use proc_macro2::Literal;
use quote::quote;
use std::collections::BTreeSet;
use waitscript_core::Value;

pub fn string(text: &str) -> String {
    Literal::string(text).to_string()
}

pub fn row(items: impl IntoIterator<Item = String>) -> String {
    format!("&[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub fn rows(items: impl IntoIterator<Item = String>) -> String {
    let lines: String = items.into_iter().map(|item| item + ",\n").collect();
    if lines.is_empty() { "&[]".into() } else { format!("&[\n{}]", indented(&lines)) }
}

pub fn optional(item: Option<impl std::fmt::Display>) -> String {
    item.map_or("None".into(), |item| format!("Some({item})"))
}

pub fn kind(ty: &Type) -> String {
    match ty {
        Type::List(inner) => format!("Kind::List(&{})", kind(inner)),
        Type::Optional(inner) => format!("Kind::Optional(&{})", kind(inner)),
        Type::Unknown | Type::Error => "Kind::Int".into(),
        // The rest are spelled alike in both.
        _ => format!("Kind::{ty:?}"),
    }
}

pub fn literal(value: &Value) -> String {
    let bits = |part: f32| if part.is_nan() { f32::NAN } else { part }.to_bits();
    match value {
        Value::Bool(flag) => format!("Literal::Bool({flag})"),
        Value::Int(number) => format!("Literal::Int({number})"),
        Value::Float(number) => {
            format!("Literal::Float({:#x})", if number.is_nan() { f64::NAN } else { *number }.to_bits())
        }
        Value::Text(text) => format!("Literal::Text({})", string(text)),
        Value::Vec2(v) => format!("Literal::Vec2({:#x}, {:#x})", bits(v.x), bits(v.y)),
        Value::Vec3(v) => format!("Literal::Vec3({:#x}, {:#x}, {:#x})", bits(v.x), bits(v.y), bits(v.z)),
        Value::Variant(index) => format!("Literal::Variant({index})"),
        Value::List(parts) => format!("Literal::List({})", row(parts.iter().map(literal))),
        Value::None | Value::Task(_) | Value::Handle(_) => "Literal::None".into(),
    }
}

fn wait_kind(wait: &WaitSite) -> &'static str {
    match &wait.kind {
        Suspension::Fork { race: true, .. } => "Race",
        Suspension::Fork { race: false, .. } => "Sync",
        Suspension::Action(action) => match action.kind {
            ActionKind::Wait(Wait::Yield) => "Yield",
            ActionKind::Wait(Wait::Frames) => "Frames",
            ActionKind::Wait(Wait::Seconds) => "Seconds",
            ActionKind::Wait(Wait::Forever) => "Forever",
            ActionKind::Wait(Wait::Event { .. }) => "Event",
            ActionKind::Wait(Wait::NextEvent(_)) => "NextEvent",
            ActionKind::Wait(Wait::Task) => "Task",
            ActionKind::Wait(Wait::Child(_)) => "Child",
            ActionKind::Wait(Wait::Host(_)) => "Ticket",
            _ => "Call",
        },
    }
}

impl Emitter<'_> {
    pub(super) fn catalog(self) -> String {
        let constants = self.constants_in_use();
        let names: Vec<_> = constants.iter().map(|&field| ident(&self.names.constants[field])).collect();
        let fields = constants.iter().map(|&field| &self.program.fields[field]);
        let (types, values): (Vec<_>, Vec<_>) = fields
            .map(|field| {
                (self.rust_type(&field.ty), field.value.as_ref().map(|value| self.constant(value, &field.ty, false)))
            })
            .unzip();
        let version = env!("CARGO_PKG_VERSION");
        let items = pretty(quote! {
            use super::code::prelude::*;
            use ::waitscript::__private::{Field, FileInfo, FunctionInfo, Kind, Literal, Modes, ScopeInfo, TypeInfo, WaitKind};

            const _: () = rt::require_version(#version);

            pub struct Program;

            pub struct Constants { #(pub #names: #types),* }

            impl rt::Program for Program {
                type Machine = Machine;
                type Globals = types::Globals;
                type Constants = Constants;
                type Scope = api::Scope;

                fn catalog() -> &'static rt::Catalog { &CATALOG }
                fn constants() -> Constants { Constants { #(#names: #values),* } }
                fn scope_index(scope: api::Scope) -> u8 { scope as u8 }
            }
        });
        [items, self.machines_list(), self.tables(), self.layouts()].join("\n")
    }

    fn constants_in_use(self) -> BTreeSet<FieldId> {
        let mut used = BTreeSet::new();
        for machine in self.machines {
            let waits = machine
                .waits
                .iter()
                .flat_map(|wait| if let Suspension::Action(action) = &wait.kind { &action.arguments[..] } else { &[] });
            let ops = machine.blocks.iter().flatten().flat_map(|op| match op {
                Op::Let(_, Some(value)) | Op::Assign(_, value) | Op::If(value, ..) | Op::Return(Some(value)) => {
                    std::slice::from_ref(value)
                }
                Op::Do(action) => &action.arguments,
                _ => &[],
            });
            waits.chain(ops).for_each(|expr| {
                expr.walk(&mut |part| {
                    used.extend(if let ExprKind::Constant(field) = part.kind { Some(field) } else { None })
                })
            });
        }
        used
    }

    fn machines_list(self) -> String {
        let entries =
            self.program.functions.iter().zip(&self.names.functions).enumerate().map(|(id, (function, names))| {
                let (runner, boxed) = (
                    if function.flow.waits { "waits" } else { "returns" },
                    if boxes_root(&self.machines[id]) { "boxed " } else { "" },
                );
                format!(
                    "    {id} {} {runner} {boxed}({}::{}),\n",
                    names.variant,
                    type_text(&self.path_of(id)),
                    names.machine
                )
            });
        format!("rt::machines! {{\n{}}}\n", entries.collect::<String>())
    }

    fn field_rows(self, fields: impl Iterator<Item = FieldId>) -> String {
        rows(fields.map(|field| &self.program.fields[field]).map(|field| {
            format!(
                "Field {{ name: {}, kind: {}, first: {} }}",
                string(&field.declared.name),
                kind(&field.ty),
                optional(field.value.as_ref().map(literal))
            )
        }))
    }

    fn tables(self) -> String {
        let program = self.program;
        let scopes = program.scopes.iter().map(|scope| {
            format!(
                "ScopeInfo {{ name: {}, parent: {}, this: {} }}",
                string(&scope.declared.name),
                optional(scope.parent),
                optional(scope.this)
            )
        });
        let types = program.types.iter().map(|named| {
            let (fields, variants) = (
                self.field_rows(named.fields.clone()),
                row(named.variants.iter().map(|variant| string(&variant.name))),
            );
            format!(
                "TypeInfo {{ name: {}, is_event: {}, variants: {variants}, fields: {fields} }}",
                string(&named.declared.name),
                named.is_event
            )
        });
        let files = program.units.iter().zip(&self.names.units).map(|(unit, names)| {
            let (name, path, state) = (
                string(&unit.name()),
                string(&self.sources.file(unit.span.file).path),
                self.field_rows(unit.state.iter().copied()),
            );
            let make = optional((!unit.state.is_empty()).then(|| format!("rt::make_state::<types::{}>", names.state)));
            format!(
                "FileInfo {{ name: {name}, path: {path}, scope: {}, make_state: {make}, state: {state} }}",
                unit.scope
            )
        });
        let functions = program.functions.iter().zip(self.machines).enumerate().map(|(id, (function, machine))| {
            let waits = row(machine.waits.iter().map(|wait| {
                let (line, column) = self.sources.file(wait.span.file).line_and_column(wait.span.start);
                format!("({line}, {column}, WaitKind::{})", wait_kind(wait))
            }));
            let (declared, modes, recursive) = (&function.declared, program.modes(id).0, function.flow.recursive);
            let (name, file, scope) = (string(&declared.name), declared.unit, declared.scope);
            format!("FunctionInfo {{ name: {name}, file: {file}, scope: {scope}, modes: Modes({modes}), recursive: {recursive}, waits: {waits} }}")
        });
        let (handles, globals) = (
            row(program.handles.iter().map(|handle| string(&handle.name))),
            self.field_rows(program.globals.iter().copied()),
        );
        let tables = [
            ("scopes", rows(scopes)),
            ("handles", handles),
            ("types", rows(types)),
            ("globals", globals),
            ("files", rows(files)),
            ("functions", rows(functions)),
        ];
        let tables: String = tables.iter().map(|(name, table)| format!("{name}: {table},\n")).collect();
        format!("static CATALOG: rt::Catalog = rt::Catalog {{\n{}}};\n", indented(&tables))
    }
}
