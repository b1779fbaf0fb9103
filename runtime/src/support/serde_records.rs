//! Deserializes a script's struct as serde's derive would. A game has a struct for each file with `state`, and the
//! derive's dozen functions for each are slow to build.

use super::Data;
use alloc::vec;
use core::{fmt, marker::PhantomData};
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

pub trait Record: Data {
    fn read_field<'de, D: Deserializer<'de>>(&mut self, name: &str, from: D) -> Result<(), D::Error>;
}

type Names = &'static [&'static str];

pub fn read_record<'de, R: Record, D: Deserializer<'de>>(
    name: &'static str,
    fields: Names,
    from: D,
) -> Result<R, D::Error> {
    from.deserialize_struct(name, fields, Whole { name, fields, record: R::blank() })
}

struct Whole<R> {
    name: &'static str,
    fields: Names,
    record: R,
}

impl<'de, R: Record> Visitor<'de> for Whole<R> {
    type Value = R;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", self.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut values: A) -> Result<R, A::Error> {
        for index in 0..self.fields.len() {
            if values.next_element_seed(Field(&mut self.record, self.fields[index]))?.is_none() {
                return Err(Error::invalid_length(index, &self));
            }
        }
        Ok(self.record)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<R, A::Error> {
        let mut seen = vec![false; self.fields.len()];
        while let Some(key) = entries.next_key_seed(Key(self.fields))? {
            match key {
                None => _ = entries.next_value::<IgnoredAny>()?,
                Some(index) if seen[index] => return Err(Error::duplicate_field(self.fields[index])),
                Some(index) => {
                    seen[index] = entries.next_value_seed(Field(&mut self.record, self.fields[index])).map(|()| true)?
                }
            }
        }
        for index in (0..seen.len()).filter(|&index| !seen[index]) {
            self.record.read_field(self.fields[index], Missing::<A::Error>(self.fields[index], PhantomData))?;
        }
        Ok(self.record)
    }
}

struct Field<'a, R>(&'a mut R, &'static str);

impl<'de, R: Record> DeserializeSeed<'de> for Field<'_, R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.read_field(self.1, from)
    }
}

/// Gives the index of a field, or nothing for one that the struct lacks.
struct Key(Names);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("field identifier")
    }

    fn visit_u64<E>(self, index: u64) -> Result<Self::Value, E> {
        Ok(usize::try_from(index).ok().filter(|&index| index < self.0.len()))
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        self.visit_bytes(name.as_bytes())
    }

    fn visit_bytes<E>(self, name: &[u8]) -> Result<Self::Value, E> {
        Ok(self.0.iter().position(|field| field.as_bytes() == name))
    }
}

/// Only an optional may be left out.
struct Missing<E>(&'static str, PhantomData<E>);

impl<'de, E: Error> Deserializer<'de> for Missing<E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, E> {
        Err(E::missing_field(self.0))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_none()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
