//! Saved values, into the types that the scripts have now.

use super::pool::Parts;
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
use core::ops::Range;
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
    /// By old and new type, and some variants or fields of each: where each old one is now.
    members: HashMap<Members, Rc<[Option<usize>]>>,
}

type Members = ([u32; 2], [Range<usize>; 2]);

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

    /// By old handle type.
    #[cfg(feature = "packs")]
    pub fn first_kinds(&self) -> Vec<Option<usize>> {
        self.kinds.iter().map(|kinds| kinds.first().copied()).collect()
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
            Type::Rng => matches!(old, [KindPart::Rng]),
            Type::Line => matches!(old, [KindPart::Line | KindPart::Text]),
            Type::Map(new) => {
                matches!(old, [KindPart::Map, key, old @ ..] if self.fits(&[*key], &new.0) && self.fits(old, &new.1))
            }
            Type::Enum(new) | Type::Tagged(new) => matches!(old, [KindPart::Enum(old)] if same_name(*old, *new)),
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
        let atoms = self
            .schema
            .more
            .pool
            .get(index as usize)
            .filter(|_| matches!(new.required(), Type::Text | Type::Line | Type::List(_) | Type::Map(_)));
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
            Type::Line if let ([Atom::Text(text)], [KindPart::Text]) = (atoms, old) => {
                Ok(crate::Data::to_value(&crate::Line::from(&**text)))
            }
            Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Rng
            | Type::Line => simple_value(atoms).filter(|value| new.admits(value, self.catalog)).ok_or_else(damaged),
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
            Type::Map(new) => self.map(atoms, old, new),
            Type::Enum(new) | Type::Tagged(new) => {
                let &[KindPart::Enum(old)] = old else { return Err(damaged()) };
                self.variant(atoms, old, *new as u32)
            }
            Type::Struct(new) => {
                let &[KindPart::Struct(old)] = old else { return Err(damaged()) };
                self.record(atoms, old, *new as u32)
            }
            Type::Nothing | Type::Listener(_) | Type::Unknown | Type::Error => Err(damaged()),
        }
    }

    /// Of two keys that have become one, the first stays.
    fn map(&mut self, atoms: &[Atom], old: &'a [KindPart], new: &(Type, Type)) -> Result<Value, Reason> {
        let (Some(mut parts), [KindPart::Map, _, old_value @ ..]) = (parts_of(atoms), old) else {
            return Err(damaged());
        };
        let mut map = crate::Map::new();
        while let Some(key) = parts.next() {
            let key = self.convert_fitting(key, &old[1..2], &new.0)?;
            let value = self.convert_fitting(parts.next().ok_or_else(damaged)?, old_value, &new.1)?;
            if !map.contains_key(&key) {
                map.insert(key, value);
            }
        }
        Ok(Value::Map(map))
    }

    /// An enum may have gained its first fields, or lost its last.
    fn variant(&mut self, atoms: &[Atom], old: u32, new: u32) -> Result<Value, Reason> {
        let mut parts = parts_of(atoms);
        let Some(&[Atom::Variant(index)]) = parts.as_mut().map_or(Some(atoms), Iterator::next) else {
            return Err(damaged());
        };
        let (was, is, index) = (self.old_type(old)?, self.catalog.named(new), index as usize);
        let name = was.variants.get(index).ok_or_else(damaged)?;
        let heir = self.members(old, new, true)?[index].ok_or_else(|| removed(&format!("`{}.{name}`", was.name)))?;
        if is.fields.is_empty() {
            return Ok(Value::Variant(heir as u32));
        }
        let ends = self.schema.more.variant_ends.get(&old).map_or(&[][..], Vec::as_slice);
        let ranges = [waitscript_core::fields_of_variant(ends, index), is.fields_of(heir)];
        let fields = self.fields(parts.unwrap_or_default(), [old, new], ranges)?;
        Ok(Value::List([Value::Variant(heir as u32)].into_iter().chain(fields).collect()))
    }

    /// By old variant of an enum, or field of a struct: where it is now.
    pub fn members(&mut self, old: u32, new: u32, of_enum: bool) -> Result<Rc<[Option<usize>]>, Reason> {
        let (was, is) = (self.old_type(old)?, self.catalog.named(new));
        if was.variants.is_empty() == of_enum || is.variants.is_empty() == of_enum {
            return Err(damaged());
        }
        let counts =
            if of_enum { [was.variants.len(), is.variants.len()] } else { [was.fields.len(), is.fields.len()] };
        self.heirs_among([old, new], counts.map(|count| 0..count))
    }

    /// The ranges count a type's variants, and then its fields.
    fn heirs_among(
        &mut self,
        [old, new]: [u32; 2],
        [before, after]: [Range<usize>; 2],
    ) -> Result<Rc<[Option<usize>]>, Reason> {
        let (schema, was, is) = (self.schema, self.old_type(old)?, self.catalog.named(new));
        let find = || {
            let names = (0..).zip(was.variants.iter().chain(was.fields.iter().map(|field| &field.name)));
            let former =
                |(index, name): (u32, &'a String)| Former::plain(name, schema.marker(Declared::Member(old, index)));
            let formers: Vec<_> = names.skip(before.start).take(before.len()).map(former).collect();
            let members =
                is.variants.iter().zip(&is.variants_were).chain(is.fields.iter().map(|it| (&it.name, &it.was)));
            let members = members.skip(after.start).take(after.len());
            heirs(&formers, &members.map(|(name, was): (_, &Was)| (("", name.as_str()), was)).collect::<Vec<_>>())
                .into()
        };
        Ok(self.members.entry(([old, new], [before.clone(), after.clone()])).or_insert_with(find).clone())
    }

    pub fn record(&mut self, atoms: &[Atom], old: u32, new: u32) -> Result<Value, Reason> {
        let (was, is) = (self.old_type(old)?, self.catalog.named(new));
        let parts =
            parts_of(atoms).filter(|_| was.variants.is_empty() && is.variants.is_empty()).ok_or_else(damaged)?;
        Ok(Value::List(self.fields(parts, [old, new], [0..was.fields.len(), 0..is.fields.len()])?.into()))
    }

    /// Those of a struct or of one variant, which are these of its old and new type's.
    fn fields(
        &mut self,
        parts: Parts<'_>,
        [old, new]: [u32; 2],
        [before, after]: [Range<usize>; 2],
    ) -> Result<Vec<Value>, Reason> {
        let (was, is) = (self.old_type(old)?, self.catalog.named(new));
        let old_fields = was.fields.get(before.clone()).filter(|it| it.len() == parts.len()).ok_or_else(damaged)?;
        let past = |variants: usize, range: &Range<usize>| variants + range.start..variants + range.end;
        let heirs =
            self.heirs_among([old, new], [past(was.variants.len(), &before), past(is.variants.len(), &after)])?;
        let (fields, mut values) = (&is.fields[after.clone()], alloc::vec![None; after.len()]);
        for ((part, old), heir) in parts.zip(old_fields).zip(heirs.iter()) {
            if let &Some(heir) = heir {
                let name = || format!("the field `{}.{}`", is.name, fields[heir].name);
                values[heir] = Some(self.convert(part, &old.kind, &fields[heir].ty, &name)?);
            }
        }
        let or_default = |(value, field): (Option<Value>, &crate::tables::Field)| {
            let mut gone = old_fields.iter().zip(heirs.iter()).filter(|(_, heir)| heir.is_none()).map(|(old, _)| old);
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
        values.into_iter().zip(fields).map(or_default).collect()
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
