//! Saved values, into the types that the scripts have now.

use super::{
    format::{self, Atom, Declared, KindPart, Schema},
    handles::{Handles, Mapped},
    pool::{parts_of, simple_value},
};
use crate::{
    HashMap, Owner,
    report::reason::{Cause, Reason, damaged},
    scheduler::OwnerKey,
    support::{Catalog, Type},
    tables::Was,
};
use alloc::{format, rc::Rc, string::String, vec::Vec};
use waitscript_core::{
    Value,
    patching::{Former, heirs, is_heir},
};

pub fn removed(what: &str) -> Reason {
    Cause::NameRemoved.because(format!("{what} no longer exists"))
}

pub struct Converter<'a> {
    pub schema: &'a Schema<'a>,
    pub catalog: &'a Catalog,
    pub handles: Handles<'a>,
    /// By pooled value, and the types that it had and has.
    pooled: HashMap<(u32, &'a [KindPart], Type), Value>,
    /// By old handle type: the kinds that it may be now, of which an owner takes the first.
    kinds: Vec<Vec<usize>>,
    /// By old and new type: where each old field or variant is now.
    members: HashMap<(u32, u32), Rc<[Option<usize>]>>,
}

impl<'a> Converter<'a> {
    pub fn new(schema: &'a Schema<'a>, catalog: &'a Catalog, map_handle: &'a mut dyn FnMut(Owner) -> Mapped) -> Self {
        let kinds = |(old, name): (u32, &String)| {
            let is_it = |&new: &usize| {
                is_heir(name, schema.marker(Declared::Handle(old)), catalog.handles[new], &catalog.handles_were[new])
            };
            let mut kinds: Vec<_> = (0..catalog.handles.len()).filter(is_it).collect();
            kinds.sort_by_key(|&new| catalog.handles[new] == name);
            kinds
        };
        Self {
            kinds: (0..).zip(&schema.handles).map(kinds).collect(),
            schema,
            catalog,
            handles: Handles::new(catalog, map_handle),
            pooled: HashMap::default(),
            members: HashMap::default(),
        }
    }

    pub fn old_type(&self, index: u32) -> Result<&'a format::NamedType, Reason> {
        self.schema.types.get(index as usize).ok_or_else(damaged)
    }

    pub fn owner(&mut self, owner: Option<format::Owner>) -> Result<OwnerKey, Reason> {
        let Some((handle, id)) = owner else { return Ok(OwnerKey::NOBODY) };
        let name = self.schema.handles.get(handle as usize).ok_or_else(damaged)?;
        let kind = self.kinds[handle as usize].first();
        let kind = *kind.ok_or_else(|| removed(&format!("its owner's handle type `{name}`")))? as u8;
        self.handles.owner(OwnerKey { kind, id })
    }

    fn is_handle(&self, old: u32, new: usize) -> bool {
        self.kinds.get(old as usize).is_some_and(|kinds| kinds.contains(&new))
    }

    pub fn is_type(&self, old: u32, new: usize) -> bool {
        let (marker, new) = (self.schema.marker(Declared::Type(old)), &self.catalog.types[new]);
        self.old_type(old).is_ok_and(|old| is_heir(&old.name, marker, &new.name, &new.was))
    }

    /// Whether the new type is the old one or a widening of it. Named types only need their names.
    #[inline]
    pub fn fits(&self, old: &[KindPart], new: &Type) -> bool {
        let same_name = |old, new| self.is_type(old, new);
        match new {
            Type::Nothing => matches!(old, [KindPart::Nothing]),
            Type::Bool => matches!(old, [KindPart::Bool]),
            Type::Int => matches!(old, [KindPart::Int]),
            Type::Float => matches!(old, [KindPart::Float | KindPart::Int]),
            Type::Text => matches!(old, [KindPart::Text]),
            Type::Vec2 => matches!(old, [KindPart::Vec2]),
            Type::Vec3 => matches!(old, [KindPart::Vec3]),
            Type::Task => matches!(old, [KindPart::Task]),
            Type::Handle(new) => matches!(old, [KindPart::Handle(old)] if self.is_handle(*old, *new)),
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
    #[inline]
    pub fn convert(
        &mut self,
        atoms: &[Atom],
        old: &'a [KindPart],
        new: &Type,
        what: &dyn Fn() -> String,
    ) -> Result<Value, Reason> {
        if !self.fits(old, new) {
            return Err(self.other_type(&what(), new));
        }
        self.convert_fitting(atoms, old, new)
    }

    #[inline]
    fn convert_fitting(&mut self, atoms: &[Atom], old: &'a [KindPart], new: &Type) -> Result<Value, Reason> {
        let &[Atom::Pooled(index)] = atoms else { return self.convert_unpooled(atoms, old, new) };
        let key = (index, old, new.clone());
        if let Some(known) = self.pooled.get(&key) {
            return Ok(known.clone());
        }
        let atoms =
            self.schema.more.pool.get(index as usize).filter(|_| matches!(new.required(), Type::Text | Type::List(_)));
        let value = self.convert_unpooled(atoms.ok_or_else(damaged)?, old, new)?;
        Ok(self.pooled.entry(key).or_insert(value).clone())
    }

    fn convert_unpooled(&mut self, atoms: &[Atom], old: &'a [KindPart], new: &Type) -> Result<Value, Reason> {
        if matches!((atoms, old), ([Atom::None], [KindPart::Optional, ..] | [KindPart::Nothing])) {
            return Ok(Value::None);
        }
        match new {
            Type::Optional(new) => self.convert_unpooled(atoms, required(old), new),
            Type::Float if let ([Atom::Int(number)], [KindPart::Int]) = (atoms, old) => {
                Ok(Value::Float(*number as f64))
            }
            Type::Bool | Type::Int | Type::Float | Type::Text | Type::Vec2 | Type::Vec3 | Type::Task => {
                simple_value(atoms).filter(|value| new.admits(value, self.catalog)).ok_or_else(damaged)
            }
            Type::Handle(handle) => {
                let &[Atom::Handle(id)] = atoms else { return Err(damaged()) };
                Ok(Value::Handle(self.handles.value(OwnerKey { kind: *handle as u8, id })))
            }
            Type::List(new) => {
                let (Some(elements), [KindPart::List, old @ ..]) = (parts_of(atoms), old) else {
                    return Err(damaged());
                };
                let elements = elements.map(|element| self.convert_fitting(element, old, new));
                elements.collect::<Result<_, _>>().map(Value::List)
            }
            Type::Enum(new) => {
                let (&[Atom::Variant(index)], &[KindPart::Enum(old)]) = (atoms, old) else { return Err(damaged()) };
                let (was, heirs) = (self.old_type(old)?, self.members(old, *new as u32, true)?);
                let name = was.variants.get(index as usize).ok_or_else(damaged)?;
                heirs[index as usize]
                    .map(|now| Value::Variant(now as u32))
                    .ok_or_else(|| removed(&format!("`{}.{name}`", was.name)))
            }
            Type::Struct(new) => {
                let &[KindPart::Struct(old)] = old else { return Err(damaged()) };
                self.record(atoms, old, *new as u32)
            }
            Type::Nothing | Type::Listener(_) | Type::Unknown | Type::Error => Err(damaged()),
        }
    }

    /// By old variant or field: where it is now.
    pub fn members(&mut self, old: u32, new: u32, of_enum: bool) -> Result<Rc<[Option<usize>]>, Reason> {
        let (schema, was, is) = (self.schema, self.old_type(old)?, self.catalog.named(new));
        if was.variants.is_empty() == of_enum || is.variants.is_empty() == of_enum || of_enum && !was.fields.is_empty()
        {
            return Err(damaged());
        }
        let find = || {
            let names = (0..).zip(was.variants.iter().chain(was.fields.iter().map(|field| &field.name)));
            let formers: Vec<_> =
                names.map(|(index, name)| Former::plain(name, schema.marker(Declared::Member(old, index)))).collect();
            let members =
                is.variants.iter().zip(&is.variants_were).chain(is.fields.iter().map(|it| (&it.name, &it.was)));
            heirs(&formers, &members.map(|(name, was): (_, &Was)| (("", name.as_str()), was)).collect::<Vec<_>>())
                .into()
        };
        Ok(self.members.entry((old, new)).or_insert_with(find).clone())
    }

    pub fn record(&mut self, atoms: &[Atom], old: u32, new: u32) -> Result<Value, Reason> {
        let (was, is, heirs) = (self.old_type(old)?, self.catalog.named(new), self.members(old, new, false)?);
        let (parts, mut values) = (
            parts_of(atoms).filter(|it| it.len() == was.fields.len()).ok_or_else(damaged)?,
            alloc::vec![None; is.fields.len()],
        );
        for ((part, old), heir) in parts.zip(&was.fields).zip(heirs.iter()) {
            if let Some(field) = heir.map(|heir| &is.fields[heir]) {
                let name = || format!("the field `{}.{}`", is.name, field.name);
                values[heir.unwrap_or(0)] = Some(self.convert(part, &old.kind, &field.ty, &name)?);
            }
        }
        let or_default = |(value, field): (Option<Value>, &crate::tables::Field)| {
            let mut gone = was.fields.iter().zip(heirs.iter()).filter(|(_, heir)| heir.is_none()).map(|(old, _)| old);
            match value {
                Some(value) => Ok(value),
                None if let Some(old) = gone.find(|old| !field.was.is_new && self.fits(&old.kind, &field.ty)) => {
                    Err(renamed(
                        &format!("the field `{}.{}`", was.name, old.name),
                        &field.name,
                        &format!("@was({})", old.name),
                    ))
                }
                None => field.first.clone().ok_or_else(|| {
                    Cause::NewField.because(format!("the new field `{}.{}` has no default", is.name, field.name))
                }),
            }
        };
        Ok(Value::List(values.into_iter().zip(&is.fields).map(or_default).collect::<Result<_, _>>()?))
    }
}

pub fn renamed(what: &str, new: &str, line: &str) -> Reason {
    Cause::Renamed.because(format!(
        "{what} is gone, and the new `{new}` could be it; write `{line}` before that, or else `@was(none)`"
    ))
}

/// Without its `?`, if it has one.
fn required(kind: &[KindPart]) -> &[KindPart] {
    if let [KindPart::Optional, inner @ ..] = kind { inner } else { kind }
}
