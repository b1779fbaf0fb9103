//! Loading with other code than runs now, or without a pack that the save had.
//!
//! A missing pack gets a catalog of the variables that the save holds for it. They are then carried, mapped, retired and
//! saved again as any others are.

use super::{
    Mapped,
    format::{self, Declared, KindPart, Saved, Schema},
    load::load,
    values::Converter,
};
use crate::{
    Owner, RestoreError, RestoreReport, Runtime,
    interpreted::{Code, Linked, link::Checked},
    state::States,
    support::{Program, Type},
    tables::{Catalog, Field, FileInfo, PackInfo, Tables, TypeInfo, Was, split_pack},
    world::linked::joining::{Joined, append},
};
use alloc::{boxed::Box, collections::BTreeMap, string::String, sync::Arc, vec::Vec};
use waitscript_core::TYPE_NESTING;

impl<P: Program> Runtime<P> {
    /// A new runtime with these packs, and the game's compiled scripts or this code in their place.
    pub(crate) fn loaded_with(
        &self,
        game: Option<&Arc<Code>>,
        packs: &[Checked],
        saved: &Saved,
        map: &mut dyn FnMut(Owner) -> Mapped,
    ) -> Result<(Self, RestoreReport), RestoreError> {
        let missing = saved.schema.more.packs.iter().filter(|name| packs.iter().all(|pack| pack.name != ***name));
        let (missing, mut loaded): (Vec<_>, _) = (missing.collect(), self.emptied());
        if !packs.is_empty() || !missing.is_empty() {
            let mut joined = Joined::new(game.map_or(Tables::built::<P>(), |code| Tables::of(code)), packs);
            add_missing(&mut joined.catalog, saved, &missing);
            loaded.0.adopt(joined.finish(game.cloned()));
        } else if let Some(code) = game {
            loaded.0.adopt(Linked::of_game(code.clone()));
        } else {
            let world = &mut loaded.0;
            (world.live, world.catalog) = (None, P::catalog().clone());
            world.states = States::new(P::catalog(), P::make_state);
        }
        let linked = loaded.0.live.as_ref().map(|link| link.linked.clone());
        let report = load(&mut loaded, linked.as_deref().map_or(Tables::built::<P>(), Linked::tables), saved, map)?;
        Ok((loaded, report))
    }
}

#[derive(Default)]
struct Missing<'a> {
    globals: Vec<Field>,
    /// Each with its scope and its `state`.
    files: BTreeMap<&'a str, (u8, Box<[Field]>)>,
}

fn add_missing(catalog: &mut Catalog, saved: &Saved, names: &[&String]) {
    if names.is_empty() {
        return;
    }
    let (schema, mut packs) = (&saved.schema, BTreeMap::new());
    packs.extend(names.iter().map(|name| (name.as_str(), Missing::default())));
    let handles = Converter::new(schema, catalog, &mut Mapped::To).first_kinds();
    let mut shapes =
        Shapes { schema, handles: &handles, first: catalog.types.len(), types: Vec::new(), depths: Vec::new() };
    (0..).zip(&schema.types).for_each(|(index, named)| shapes.add(index, named));
    let scope_of = |owner: Option<format::Owner>| {
        let kind = owner.and_then(|(handle, _)| *handles.get(handle as usize)?);
        catalog.scopes.iter().position(|scope| scope.this.map(usize::from) == kind).unwrap_or(0) as u8
    };
    for (index, (field, _)) in (0..).zip(&saved.globals) {
        if let Some(pack) = split_pack(&field.name).0.and_then(|pack| packs.get_mut(pack)) {
            pack.globals.extend(shapes.variable(Declared::Global(index), field));
        }
    }
    let states = (0..)
        .zip(&saved.states)
        .filter_map(|(index, it)| Some((&it.script, it.owners.first()?.0, index, &it.fields[..])));
    let attached = schema.more.attached.iter().map(|(name, owners)| (name, owners.first().copied(), 0, &[][..]));
    for (name, owner, file, fields) in states.chain(attached) {
        if let Some(pack) = split_pack(name).0.and_then(|pack| packs.get_mut(pack)) {
            let state = (0..).zip(fields).filter_map(|(index, it)| shapes.variable(Declared::State(file, index), it));
            pack.files.entry(name).or_insert_with(|| (scope_of(owner), state.collect()));
        }
    }
    let first = append(&mut catalog.packs, packs.keys().map(|&name| PackInfo { name: name.into(), is_missing: true }));
    let (mut globals, mut files) = (Vec::new(), Vec::new());
    for (part, pack) in (first..).zip(packs.into_values()) {
        globals.extend(pack.globals);
        files.extend(pack.files.into_iter().map(|(name, (scope, state))| {
            let (saved_marker, fingerprint) = schema.more.files.get(name).copied().unwrap_or_default();
            let was = Was { saved_marker, ..Was::default() };
            FileInfo {
                name: name.into(),
                path: name.into(),
                scope,
                state,
                was,
                fingerprint,
                release: None,
                part: Some(part),
            }
        }));
    }
    append(&mut catalog.globals, globals);
    append(&mut catalog.files, files);
    append(&mut catalog.types, shapes.types);
}

/// The types of a save, as a catalog has them. One that the game cannot have is `Type::Error`, which no value fits.
struct Shapes<'a> {
    schema: &'a Schema<'a>,
    /// By saved handle type.
    handles: &'a [Option<usize>],
    /// The catalog's index for the first of these, which are by saved type.
    first: usize,
    types: Vec<TypeInfo>,
    /// There is none for a type that is not sound.
    depths: Vec<Option<usize>>,
}

impl Shapes<'_> {
    fn was(&self, declared: Declared) -> Was {
        Was { saved_marker: self.schema.marker(declared), ..Was::default() }
    }

    /// A save describes each type after those in it.
    fn add(&mut self, index: u32, named: &format::NamedType) {
        let (variants, ends) = (named.variants.len(), self.schema.more.variant_ends.get(&index));
        let fields =
            (variants as u32..).zip(&named.fields).map(|(member, it)| self.field(Declared::Member(index, member), it));
        let (fields, depths): (Vec<_>, Vec<_>) = fields.unzip();
        let is_sound = match ends {
            None => variants == 0 || fields.is_empty(),
            Some(ends) => ends.len() == variants && ends.is_sorted() && ends.last() == Some(&(fields.len() as u32)),
        };
        self.depths.push(is_sound.then(|| 1 + depths.into_iter().max().unwrap_or(0)));
        self.types.push(TypeInfo {
            name: named.name.as_str().into(),
            was: self.was(Declared::Type(index)),
            is_event: false,
            fields: fields.into(),
            variants: named.variants.iter().map(|name| name.as_str().into()).collect(),
            variants_were: (0..variants as u32).map(|member| self.was(Declared::Member(index, member))).collect(),
            variant_ends: ends.map_or(&[][..], Vec::as_slice).into(),
        });
    }

    /// With its depth.
    fn ty(&self, kind: &[KindPart], around: usize) -> Option<(Type, usize)> {
        let inner = |kind| self.ty(kind, around + 1);
        Some(match *kind {
            _ if around > 2 * TYPE_NESTING => return None,
            [KindPart::List, ref rest @ ..] => inner(rest).map(|(ty, depth)| (ty.list(), depth + 1))?,
            [KindPart::Optional, ref rest @ ..] => inner(rest).map(|(ty, depth)| (ty.optional(), depth))?,
            [KindPart::Map, _, ref rest @ ..] => {
                let (key, value) = (inner(&kind[1..2])?, inner(rest)?);
                (Type::map(key.0, value.0), key.1.max(value.1) + 1)
            }
            [part @ (KindPart::Struct(index) | KindPart::Enum(index))] => {
                let (named, depth) = (self.types.get(index as usize)?, self.depths[index as usize]?);
                let make = match (part, named.fields.is_empty()) {
                    (KindPart::Struct(_), _) => Type::Struct,
                    (_, true) => Type::Enum,
                    (_, false) => Type::Tagged,
                };
                (make(self.first + index as usize), depth)
            }
            [KindPart::Handle(handle)] => (Type::Handle((*self.handles.get(handle as usize)?)?), 0),
            [KindPart::Bool] => (Type::Bool, 0),
            [KindPart::Int] => (Type::Int, 0),
            [KindPart::Float] => (Type::Float, 0),
            [KindPart::Text] => (Type::Text, 0),
            [KindPart::Vec2] => (Type::Vec2, 0),
            [KindPart::Vec3] => (Type::Vec3, 0),
            [KindPart::Task] => (Type::Task, 0),
            [KindPart::Rng] => (Type::Rng, 0),
            [KindPart::Line] => (Type::Line, 0),
            _ => return None,
        })
    }

    fn field(&self, declared: Declared, field: &format::Field) -> (Field, usize) {
        let (ty, depth) = self.ty(&field.kind, 0).filter(|it| it.1 <= 2 * TYPE_NESTING).unwrap_or((Type::Error, 0));
        let field = Field {
            name: field.name.as_str().into(),
            ty,
            first: None,
            was: self.was(declared),
            is_assigned: true,
            first_mark: self.schema.more.first_marks.get(&declared).copied().unwrap_or_default(),
            earlier_marks: Box::default(),
            // Any may be a `param` that was set to its default.
            param: Some(Default::default()),
        };
        (field, depth)
    }

    /// One that an earlier load has reported as lost is left out.
    fn variable(&self, declared: Declared, field: &format::Field) -> Option<Field> {
        (field.kind != [KindPart::Nothing]).then(|| self.field(declared, field).0)
    }
}
