//! The tables in which a program describes itself. The interpreter takes them as they are, and generated code holds
//! what [`Encoded::encode`] makes of them.

mod catalog;
mod interface;
mod layouts;
mod renamings;

pub use catalog::lasting;

use crate::{hir::Program, ir::Machine, outline::Outlines, sources::Sources, threads::beside};
use std::sync::Arc;
use waitscript_core::{
    Type, Value,
    tables::{Catalog, Encoded, Export, Interface, Layouts},
};

pub struct Tables {
    pub catalog: Arc<Catalog>,
    pub layouts: Layouts,
    pub interface: Interface,
}

/// Each table's name in generated code, and its bytes.
pub type EncodedTables = Vec<(&'static str, Vec<u8>)>;

impl Tables {
    pub fn encode(self, sources: &Sources, export: &Export) -> EncodedTables {
        vec![
            ("CATALOG", self.catalog.encode()),
            ("LAYOUTS", self.layouts.encode()),
            ("INTERFACE", self.interface.encode()),
            ("SOURCES", sources.encode()),
            ("EXPORT", export.encode()),
        ]
    }
}

pub fn tables(sources: &Sources, program: &Program, machines: &[Arc<Machine>], outlines: Outlines) -> Tables {
    let ((catalog, interface), layouts) = beside(
        || (catalog::catalog(sources, program, machines, &outlines.assigned), interface::interface(sources, program)),
        || layouts::layouts(program, machines, outlines.functions),
    );
    Tables { catalog: Arc::new(catalog), layouts, interface }
}

/// The type as saves know it. What a `[]` or `none` that nothing says more of would hold counts as `int`.
fn settled(ty: &Type) -> Type {
    match ty {
        Type::Unknown | Type::Error => Type::Int,
        Type::List(inner) => settled(inner).list(),
        Type::Map(types) => Type::map(settled(&types.0), settled(&types.1)),
        Type::Optional(inner) => settled(inner).optional(),
        Type::Nothing
        | Type::Bool
        | Type::Int
        | Type::Float
        | Type::Text
        | Type::Vec2
        | Type::Vec3
        | Type::Task
        | Type::Handle(_)
        | Type::Struct(_)
        | Type::Enum(_)
        | Type::Listener(_)
        | Type::Line
        | Type::Rng
        | Type::Tagged(_) => ty.clone(),
    }
}

/// The bits of a NaN depend on the machine that worked it out, and the tables must not.
pub fn canonical(value: &Value) -> Value {
    let part = |part: f32| if part.is_nan() { f32::NAN } else { part };
    match value {
        Value::Float(number) => Value::Float(if number.is_nan() { f64::NAN } else { *number }),
        Value::Vec2(vector) => Value::Vec2(<[f32; 2]>::from(*vector).map(part).into()),
        Value::Vec3(vector) => Value::Vec3(<[f32; 3]>::from(*vector).map(part).into()),
        Value::List(parts) => Value::List(parts.iter().map(canonical).collect()),
        Value::Map(map) => Value::Map(map.iter().map(|(key, value)| (key.clone(), canonical(value))).collect()),
        Value::None
        | Value::Bool(_)
        | Value::Int(_)
        | Value::Text(_)
        | Value::Task(_)
        | Value::Handle(_)
        | Value::Variant(_) => value.clone(),
    }
}
