//! A setting from level data, in any self-describing format.

use crate::Setting;
use alloc::vec::Vec;
use core::{any::type_name, fmt};
use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, SeqAccess, Visitor, value::SeqAccessDeserializer},
};

/// RON tells the names of variants only to the buffer of an untagged enum.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a bool, number, string, list or map, or nothing")]
enum Buffered {
    Whole(Plain),
}

impl<'de> Deserialize<'de> for Setting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Buffered::deserialize(deserializer).map(|Buffered::Whole(plain)| plain.0)
    }
}

struct Plain(Setting);

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Self)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Setting;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a script value")
    }

    /// This is `null` elsewhere. In RON it is `()`, or a variant whose name was lost, and neither is `None`.
    fn visit_unit<E: Error>(self) -> Result<Setting, E> {
        Ok(if type_name::<E>().starts_with("ron::") { Setting::Struct(Vec::new()) } else { Setting::None })
    }

    fn visit_none<E: Error>(self) -> Result<Setting, E> {
        Ok(Setting::None)
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<Setting, D::Error> {
        value.deserialize_any(self)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, value: D) -> Result<Setting, D::Error> {
        value.deserialize_any(self)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Setting, E> {
        Ok(flag.into())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Setting, E> {
        Ok(number.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Setting, E> {
        Ok(number.try_into().map_or(Setting::LargeInt(number), Setting::Int))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Setting, E> {
        Ok(number.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Setting, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<Setting, A::Error> {
        let elements = Vec::<Plain>::deserialize(SeqAccessDeserializer::new(elements))?;
        Ok(Setting::List(elements.into_iter().map(|element| element.0).collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut given: A) -> Result<Setting, A::Error> {
        let mut entries = Vec::new();
        while let Some((Plain(key), Plain(value))) = given.next_entry()? {
            entries.push((key, value));
        }
        let name = |(key, _): &(Setting, _)| if let Setting::Text(name) = key { Some(name.clone()) } else { None };
        Ok(match entries.iter().map(name).collect::<Option<Vec<_>>>() {
            Some(names) => {
                Setting::Struct(names.into_iter().zip(entries).map(|(name, (_, value))| (name, value)).collect())
            }
            None => Setting::Map(entries),
        })
    }
}
