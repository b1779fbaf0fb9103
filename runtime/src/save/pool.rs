//! Values to their saved form. Each list and string is held once, by what it holds, so that the bytes do not show
//! what happened to be shared.

use super::format::{Atom, Atoms};
use crate::{HashMap, Vec2, Vec3, tables::Catalog};
use alloc::{vec, vec::Vec};
use core::mem::ManuallyDrop;
use waitscript_core::{TYPE_NESTING, Type, Value, task_id, task_serial};

/// Rust leaves the sign and payload of a NaN open, even of `f64::NAN`, so every NaN is saved as these bits.
const NAN: u64 = 0x7FF8_0000_0000_0000;
const NAN_PART: u32 = 0x7FC0_0000;

fn float_bytes(number: f64) -> [u8; 8] {
    if number.is_nan() { NAN } else { number.to_bits() }.to_le_bytes()
}

fn part_bytes(part: f32) -> [u8; 4] {
    if part.is_nan() { NAN_PART } else { part.to_bits() }.to_le_bytes()
}

pub struct Pool<'a> {
    catalog: &'a Catalog,
    entries: HashMap<Atoms, u32>,
    /// By address and length. Each is held, so that no address comes twice.
    known: HashMap<(usize, usize), (u32, Value)>,
}

impl<'a> Pool<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, entries: HashMap::default(), known: HashMap::default() }
    }

    pub fn into_entries(self) -> Vec<Atoms> {
        let mut entries: Vec<_> = self.entries.into_iter().collect();
        entries.sort_unstable_by_key(|(_, index)| *index);
        entries.into_iter().map(|(atoms, _)| atoms).collect()
    }

    pub fn flatten(&mut self, value: &Value, ty: &Type) -> Atoms {
        let mut atoms = Vec::with_capacity(1);
        self.add(value, ty, &mut atoms);
        atoms
    }

    pub fn add(&mut self, value: &Value, ty: &Type, atoms: &mut Atoms) {
        if with_simple_atom(value, |atom| atoms.push(atom.clone())).is_some() {
            return;
        }
        let parts = value.parts();
        let atom = match (value, ty.required()) {
            (Value::Text(text), _) => {
                self.pooled(value, (text.as_ptr().addr(), text.len()), |_| vec![Atom::Text(text.as_str().into())])
            }
            (_, Type::Struct(named)) => {
                atoms.push(Atom::Parts(parts.len() as u32));
                return parts
                    .iter()
                    .zip(&self.catalog.types[*named].fields)
                    .for_each(|(part, field)| self.add(part, &field.ty, atoms));
            }
            (_, Type::Tagged(named)) => {
                let info = &self.catalog.types[*named];
                let fields = &info.fields[info.fields_of(parts[0].word() as usize)];
                atoms.extend([Atom::Parts(parts.len() as u32), Atom::Variant(parts[0].word() as u32)]);
                return parts[1..].iter().zip(fields).for_each(|(part, field)| self.add(part, &field.ty, atoms));
            }
            (Value::Map(map), Type::Map(types))
                if let Some(allocation) = map.allocation().filter(|_| !map.is_empty()) =>
            {
                self.pooled(value, (allocation.address, map.len()), |pool| {
                    let (mut atoms, types) =
                        (vec![Atom::Parts(2 * map.len() as u32)], [&types.0, &types.1].into_iter().cycle());
                    value.contents().zip(types).for_each(|(part, ty)| pool.add(part, ty, &mut atoms));
                    atoms
                })
            }
            _ if parts.is_empty() => Atom::Parts(0),
            _ => self.pooled(value, (parts.as_ptr().addr(), parts.len()), |pool| {
                let mut atoms = vec![Atom::Parts(parts.len() as u32)];
                parts.iter().for_each(|part| pool.add(part, ty.required().inner().unwrap_or(ty), &mut atoms));
                atoms
            }),
        };
        atoms.push(atom);
    }

    fn pooled(&mut self, value: &Value, place: (usize, usize), flatten: impl FnOnce(&mut Self) -> Atoms) -> Atom {
        if let Some(&(index, _)) = self.known.get(&place) {
            return Atom::Pooled(index);
        }
        let (atoms, next) = (flatten(self), self.entries.len() as u32);
        let index = *self.entries.entry(atoms).or_insert(next);
        self.known.insert(place, (index, value.clone()));
        Atom::Pooled(index)
    }
}

/// Shows the one atom of a value that has no parts and is no string. Each arm has its own call, so that the call is
/// compiled for that atom.
#[inline(always)]
pub fn with_simple_atom(value: &Value, mut show: impl FnMut(&Atom)) -> Option<()> {
    let mut show = |atom| show(&ManuallyDrop::new(atom));
    match *value {
        Value::None => show(Atom::None),
        Value::Bool(flag) => show(Atom::Bool(flag)),
        Value::Int(number) => show(Atom::Int(number)),
        Value::Float(number) => show(Atom::Float(float_bytes(number))),
        Value::Vec2(vector) => show(Atom::Vec2(<[f32; 2]>::from(vector).map(part_bytes))),
        Value::Vec3(vector) => show(Atom::Vec3(<[f32; 3]>::from(vector).map(part_bytes))),
        Value::Task(task) => show(Atom::Task(task_serial(task))),
        Value::Handle(id) => show(Atom::Handle(id)),
        Value::Variant(index) => show(Atom::Variant(index)),
        Value::Text(_) | Value::List(_) | Value::Map(_) => return None,
    }
    Some(())
}

/// The atoms of each part of a list or struct.
#[derive(Clone, Default)]
pub struct Parts<'a> {
    atoms: &'a [Atom],
    left: usize,
}

impl<'a> Iterator for Parts<'a> {
    type Item = &'a [Atom];

    #[inline]
    fn next(&mut self) -> Option<&'a [Atom]> {
        let mut open = 1u64;
        let last = self.atoms.iter().position(|atom| {
            open = open - 1 + if let Atom::Parts(inner) = atom { u64::from(*inner) } else { 0 };
            open == 0
        })?;
        self.left = self.left.checked_sub(1)?;
        self.atoms.split_off(..=last)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Parts<'_> {}

pub fn parts_of(atoms: &[Atom]) -> Option<Parts<'_>> {
    let [Atom::Parts(count), atoms @ ..] = atoms else { return None };
    let parts = Parts { atoms, left: *count as usize };
    let mut rest = parts.clone();
    rest.by_ref().for_each(drop);
    (rest.left == 0 && rest.atoms.is_empty()).then_some(parts)
}

/// There is none for a list or struct.
pub fn simple_value(atoms: &[Atom]) -> Option<Value> {
    let [atom] = atoms else { return None };
    Some(match atom {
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
        Atom::Parts(_) | Atom::Pooled(_) => return None,
    })
}

/// The value as it was saved, unless it has more than `left` values in it.
pub fn small_value(atoms: &[Atom], pool: &[Atoms], left: &mut u32, depth: usize) -> Option<Value> {
    *left = left.checked_sub(1).filter(|_| depth <= TYPE_NESTING)?;
    let atoms = if let [Atom::Pooled(index)] = atoms { pool.get(*index as usize)? } else { atoms };
    match atoms {
        [Atom::Parts(count), ..] if count > left => None,
        [Atom::Parts(_), ..] => parts_of(atoms)?
            .map(|part| small_value(part, pool, left, depth + 1))
            .collect::<Option<_>>()
            .map(Value::List),
        _ => simple_value(atoms),
    }
}
