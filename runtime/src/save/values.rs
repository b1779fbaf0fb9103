//! Values to their saved form and back, into the types that the scripts have now.

use super::{
    format::{self, Atom, Atoms, KindPart, Schema},
    handles::{Handles, Mapped},
};
use crate::{
    HashMap, Owner, Text, Vec2, Vec3,
    report::reason::{Cause, Reason, damaged},
    scheduler::OwnerKey,
    support::{Catalog, Field, Type},
};
use alloc::{format, rc::Rc, string::String, vec::Vec};
use waitscript_core::{TYPE_NESTING, Value, task_id, task_serial};

/// Deeper than any type that the compiler accepts, with room for the record around a file's `state`.
const DEEPEST: usize = 2 * TYPE_NESTING;

/// Rust leaves the sign and payload of a NaN open, even of `f64::NAN`, so every NaN is saved as these bits.
const NAN: u64 = 0x7FF8_0000_0000_0000;
const NAN_PART: u32 = 0x7FC0_0000;

fn float_bytes(number: f64) -> [u8; 8] {
    if number.is_nan() { NAN } else { number.to_bits() }.to_le_bytes()
}

fn part_bytes(part: f32) -> [u8; 4] {
    if part.is_nan() { NAN_PART } else { part.to_bits() }.to_le_bytes()
}

pub fn flatten(value: &Value) -> Atoms {
    fn add(value: &Value, atoms: &mut Atoms) {
        atoms.push(match value {
            Value::None => Atom::None,
            Value::Bool(flag) => Atom::Bool(*flag),
            Value::Int(number) => Atom::Int(*number),
            Value::Float(number) => Atom::Float(float_bytes(*number)),
            Value::Text(text) => Atom::Text(text.as_str().into()),
            Value::Vec2(vector) => Atom::Vec2(<[f32; 2]>::from(*vector).map(part_bytes)),
            Value::Vec3(vector) => Atom::Vec3(<[f32; 3]>::from(*vector).map(part_bytes)),
            Value::Task(task) => Atom::Task(task_serial(*task)),
            Value::Handle(id) => Atom::Handle(*id),
            Value::Variant(index) => Atom::Variant(*index),
            Value::List(parts) => Atom::Parts(parts.len() as u32),
        });
        value.parts().iter().for_each(|part| add(part, atoms));
    }
    let mut atoms = Vec::with_capacity(1);
    add(value, &mut atoms);
    atoms
}

pub fn unflatten(atoms: &[Atom]) -> Result<Value, Reason> {
    fn take(atoms: &mut core::slice::Iter<'_, Atom>, depth: usize) -> Option<Value> {
        Some(match atoms.next().filter(|_| depth < DEEPEST)? {
            Atom::None => Value::None,
            Atom::Bool(flag) => Value::Bool(*flag),
            Atom::Int(number) => Value::Int(*number),
            Atom::Float(bits) => Value::Float(f64::from_le_bytes(*bits)),
            Atom::Text(text) => Value::Text(text.as_str().into()),
            Atom::Vec2(bits) => Value::Vec2(Vec2::from(bits.map(f32::from_le_bytes))),
            Atom::Vec3(bits) => Value::Vec3(Vec3::from(bits.map(f32::from_le_bytes))),
            Atom::Task(serial) => Value::Task(task_id(*serial)),
            Atom::Handle(id) => Value::Handle(*id),
            Atom::Variant(index) => Value::Variant(*index),
            Atom::Parts(count) => Value::List((0..*count).map(|_| take(atoms, depth + 1)).collect::<Option<_>>()?),
        })
    }
    let mut atoms = atoms.iter();
    take(&mut atoms, 0).filter(|_| atoms.len() == 0).ok_or_else(damaged)
}

/// For each of `wanted`, where its name is among `known`.
pub fn positions<'a>(
    known: impl Iterator<Item = &'a str>,
    wanted: impl Iterator<Item = &'a str>,
) -> Rc<[Option<usize>]> {
    let known: HashMap<_, _> = known.enumerate().map(|(position, name)| (name, position)).collect();
    wanted.map(|name| known.get(name).copied()).collect()
}

pub fn removed(what: &str) -> Reason {
    Cause::NameRemoved.because(format!("{what} no longer exists"))
}

pub struct Converter<'a> {
    pub schema: &'a Schema,
    pub catalog: &'static Catalog,
    pub handles: Handles<'a>,
    /// By old and new type: for a struct, where each new field was; for an enum, where each old variant is.
    members: HashMap<(u32, u32), Rc<[Option<usize>]>>,
}

impl<'a> Converter<'a> {
    pub fn new(schema: &'a Schema, catalog: &'static Catalog, map_handle: &'a mut dyn FnMut(Owner) -> Mapped) -> Self {
        Self { schema, catalog, handles: Handles::new(catalog, map_handle), members: HashMap::default() }
    }

    pub fn old_type(&self, index: u32) -> Result<&'a format::NamedType, Reason> {
        self.schema.types.get(index as usize).ok_or_else(damaged)
    }

    pub fn owner(&mut self, owner: Option<format::Owner>) -> Result<OwnerKey, Reason> {
        let Some((handle, id)) = owner else { return Ok(OwnerKey::NOBODY) };
        let name = self.schema.handles.get(handle as usize).ok_or_else(damaged)?;
        let kind = self.catalog.handles.iter().position(|known| *known == **name);
        let kind = kind.ok_or_else(|| removed(&format!("its owner's handle type `{name}`")))? as u8;
        self.handles.owner(OwnerKey { kind, id })
    }

    /// Whether the new type is the old one or a widening of it. Named types only need their names.
    pub fn fits(&self, old: &[KindPart], new: &Type) -> bool {
        let same_name =
            |old: u32, new: usize| self.old_type(old).is_ok_and(|old| self.catalog.types[new].name == *old.name);
        match new {
            Type::Nothing => matches!(old, [KindPart::Nothing]),
            Type::Bool => matches!(old, [KindPart::Bool]),
            Type::Int => matches!(old, [KindPart::Int]),
            Type::Float => matches!(old, [KindPart::Float | KindPart::Int]),
            Type::Text => matches!(old, [KindPart::Text]),
            Type::Vec2 => matches!(old, [KindPart::Vec2]),
            Type::Vec3 => matches!(old, [KindPart::Vec3]),
            Type::Task => matches!(old, [KindPart::Task]),
            Type::Handle(new) => {
                let is_new = |old: &String| self.catalog.handles[*new] == **old;
                matches!(old, [KindPart::Handle(old)] if self.schema.handles.get(*old as usize).is_some_and(is_new))
            }
            Type::Struct(new) => matches!(old, [KindPart::Struct(old)] if same_name(*old, *new)),
            Type::Enum(new) => matches!(old, [KindPart::Enum(old)] if same_name(*old, *new)),
            Type::Listener(new) => matches!(old, [KindPart::Listener(old)] if same_name(*old, *new)),
            Type::List(new) => matches!(old, [KindPart::List, old @ ..] if self.fits(old, new)),
            Type::Optional(new) => self.fits(required(old), new),
            Type::Unknown | Type::Error => false,
        }
    }

    pub fn other_type(&self, what: &str, new: &Type) -> Reason {
        Cause::OtherType.because(format!("{what} is now of another type, {}", new.name(self.catalog)))
    }

    /// `what` names the value in a reason.
    pub fn convert(
        &mut self,
        value: &Value,
        old: &[KindPart],
        new: &Type,
        what: &dyn Fn() -> String,
    ) -> Result<Value, Reason> {
        if !self.fits(old, new) {
            return Err(self.other_type(&what(), new));
        }
        self.convert_fitting(value, old, new)
    }

    pub fn convert_fitting(&mut self, value: &Value, old: &[KindPart], new: &Type) -> Result<Value, Reason> {
        if matches!((value, old), (Value::None, [KindPart::Optional, ..] | [KindPart::Nothing])) {
            return Ok(Value::None);
        }
        match new {
            Type::Optional(new) => self.convert_fitting(value, required(old), new),
            Type::Float if let (Value::Int(number), [KindPart::Int]) = (value, old) => Ok(Value::Float(*number as f64)),
            Type::Bool | Type::Int | Type::Float | Type::Text | Type::Vec2 | Type::Vec3 | Type::Task => {
                new.admits(value, self.catalog).then(|| value.clone()).ok_or_else(damaged)
            }
            Type::Handle(handle) => {
                let &Value::Handle(id) = value else { return Err(damaged()) };
                Ok(Value::Handle(self.handles.value(OwnerKey { kind: *handle as u8, id })))
            }
            Type::List(new) => {
                let (Value::List(elements), [KindPart::List, old @ ..]) = (value, old) else { return Err(damaged()) };
                let elements = elements.iter().map(|element| self.convert_fitting(element, old, new));
                elements.collect::<Result<_, _>>().map(Value::List)
            }
            Type::Enum(new) => {
                let (Value::Variant(index), [KindPart::Enum(old)]) = (value, old) else { return Err(damaged()) };
                self.variant(*index as usize, *old, *new as u32)
            }
            Type::Struct(new) => {
                let (Value::List(parts), [KindPart::Struct(old)]) = (value, old) else { return Err(damaged()) };
                self.record(parts, *old, *new as u32)
            }
            Type::Nothing | Type::Listener(_) | Type::Unknown | Type::Error => Err(damaged()),
        }
    }

    fn variant(&mut self, index: usize, old: u32, new: u32) -> Result<Value, Reason> {
        let (was, is) = (self.old_type(old)?, self.catalog.named(new));
        let name = was.variants.get(index).ok_or_else(damaged)?;
        let now = self.members.entry((old, new)).or_insert_with(|| {
            positions(is.variants.iter().map(Text::as_str), was.variants.iter().map(String::as_str))
        })[index];
        now.map(|now| Value::Variant(now as u32)).ok_or_else(|| removed(&format!("`{}.{name}`", was.name)))
    }

    fn record(&mut self, parts: &[Value], old: u32, new: u32) -> Result<Value, Reason> {
        let (was, is) = (self.old_type(old)?, self.catalog.named(new));
        let sources = self.members.entry((old, new)).or_insert_with(|| field_sources(&was.fields, &is.fields)).clone();
        let field = |(field, source): (&Field, &Option<usize>)| match *source {
            Some(source) => {
                self.convert(parts.get(source).ok_or_else(damaged)?, &was.fields[source].kind, &field.ty, &|| {
                    format!("the field `{}.{}`", is.name, field.name)
                })
            }
            None => field.first.clone().ok_or_else(|| {
                Cause::NewField.because(format!("the new field `{}.{}` has no default", is.name, field.name))
            }),
        };
        Ok(Value::List(is.fields.iter().zip(sources.iter()).map(field).collect::<Result<_, _>>()?))
    }
}

/// Without its `?`, if it has one.
fn required(kind: &[KindPart]) -> &[KindPart] {
    if let [KindPart::Optional, inner @ ..] = kind { inner } else { kind }
}

/// For each new field, where it was among the old.
fn field_sources(old: &[format::Field], new: &[Field]) -> Rc<[Option<usize>]> {
    positions(old.iter().map(|field| field.name.as_str()), new.iter().map(|field| field.name.as_str()))
}
