//! Settings into level data, in any self-describing format. `reading.rs` and `convert.rs` take them back.

use super::{convert::to_setting, params::Overrides};
use crate::{
    Setting, Text,
    support::{Catalog, Type, Value},
};
use alloc::string::ToString;
use core::any::type_name;
use serde::{
    Serialize, Serializer,
    ser::{SerializeStruct, SerializeStructVariant},
};

/// Serde cannot ask a format what it lacks: TOML has no null and only strings as keys, and JSON has no infinity.
fn is<S: Serializer>(format: &str) -> bool {
    type_name::<S::Error>().starts_with(format)
}

impl Serialize for Setting {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None if is::<S>("toml") => to.collect_map([("none", true)]),
            Self::None => to.serialize_none(),
            Self::Bool(flag) => flag.serialize(to),
            Self::Int(number) => number.serialize(to),
            Self::LargeInt(number) => number.serialize(to),
            Self::Float(number) if !number.is_finite() && is::<S>("serde_json") => to.collect_str(number),
            Self::Float(number) => number.serialize(to),
            Self::Text(text) => text.as_str().serialize(to),
            Self::Vec2(vector) => <[f32; 2]>::from(*vector).map(Part).serialize(to),
            Self::Vec3(vector) => <[f32; 3]>::from(*vector).map(Part).serialize(to),
            Self::Handle(owner) => owner.id.serialize(to),
            Self::Task(task) => task.serialize(to),
            Self::List(elements) => elements.serialize(to),
            Self::Struct(fields) => to.collect_map(fields.iter().map(|(name, value)| (name.as_str(), value))),
            Self::Map(entries) if is::<S>("toml") => {
                to.collect_map(entries.iter().map(|(key, value)| (spelled(key), value)))
            }
            Self::Map(entries) => to.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

fn spelled(key: &Setting) -> Text {
    match key {
        Setting::Text(text) => text.clone(),
        Setting::Handle(owner) => owner.id.to_string().into(),
        other => super::written::Written(other).to_string().into(),
    }
}

/// A vector's, with the digits of 32 bits, which some formats would widen.
struct Part(f32);

impl Serialize for Part {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let shortest = self.0.to_string().parse().ok().filter(|&wide: &f64| wide as f32 == self.0);
        Setting::Float(shortest.unwrap_or(self.0.into())).serialize(to)
    }
}

impl Serialize for Overrides {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.typed().map(|(field, value)| (field.name.as_str(), Typed(&self.catalog, &field.ty, value))))
    }
}

/// With its type, a value can be written as a variant or a struct where the format has those.
struct Typed<'a>(&'a Catalog, &'a Type, &'a Value);

fn lasting(name: &Text) -> &'static str {
    name.as_static().expect("a catalog's types have lasting names")
}

impl Serialize for Typed<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(catalog, ty, value) = *self;
        match (ty, value) {
            (_, Value::None) => Setting::None.serialize(to),
            (Type::Optional(inner), _) => to.serialize_some(&Self(catalog, inner, value)),
            (Type::List(inner), _) => to.collect_seq(value.parts().iter().map(|part| Self(catalog, inner, part))),
            (Type::Map(types), Value::Map(map)) if is::<S>("toml") => {
                let key = |key| spelled(&to_setting(catalog, &types.0, key));
                to.collect_map(map.iter().map(|(own, value)| (key(own), Self(catalog, &types.1, value))))
            }
            (Type::Map(types), Value::Map(map)) => to.collect_map(
                map.iter().map(|(key, value)| (Self(catalog, &types.0, key), Self(catalog, &types.1, value))),
            ),
            (Type::Struct(named), _) => {
                let info = &catalog.types[*named];
                let mut all = to.serialize_struct(lasting(&info.name), info.fields.len())?;
                for (field, part) in info.fields.iter().zip(value.parts()) {
                    all.serialize_field(lasting(&field.name), &Self(catalog, &field.ty, part))?;
                }
                all.end()
            }
            (Type::Enum(named) | Type::Tagged(named), _) => {
                let (info, index) = (&catalog.types[*named], value.parts().first().unwrap_or(value).word() as usize);
                let (name, variant) = (lasting(&info.name), lasting(&info.variants[index]));
                if value.parts().len() <= 1 {
                    return to.serialize_unit_variant(name, index as u32, variant);
                }
                let fields = &info.fields[info.fields_of(index)];
                let mut all = to.serialize_struct_variant(name, index as u32, variant, fields.len())?;
                for (field, part) in fields.iter().zip(&value.parts()[1..]) {
                    all.serialize_field(lasting(&field.name), &Self(catalog, &field.ty, part))?;
                }
                all.end()
            }
            _ => to_setting(catalog, ty, value).serialize(to),
        }
    }
}
