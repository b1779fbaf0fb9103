//! The serde form of a ticket: a struct, or as the key of a map that takes only strings, `task:number`.
//!
//! Serde does not tell a value that it is a key, and a string in every place would fail in a tagged or flattened type.
//! So the two places that differ are known by the names of their types. Any other gets the struct.

use crate::{TaskId, TicketId};
use core::{any::type_name, fmt};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{
        Error, MapAccess, SeqAccess, Unexpected, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use waitscript_core::{task_id, task_serial};

#[derive(Serialize, Deserialize)]
#[serde(remote = "TicketId", rename = "TicketId")]
struct Fields {
    task: TaskId,
    number: u64,
}

/// Without its path and its parameters.
fn bare_name<T>() -> &'static str {
    type_name::<T>().split('<').next().and_then(|path| path.rsplit(':').next()).unwrap_or_default()
}

impl Serialize for TicketId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if bare_name::<S>().ends_with("KeySerializer") {
            serializer.collect_str(&format_args!("{}:{}", task_serial(self.task), self.number))
        } else {
            Fields::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for TicketId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A format hands over a key as it is, but serde's own buffer refuses a string where a struct is asked for.
        if matches!(bare_name::<D>(), "ContentDeserializer" | "ContentRefDeserializer") {
            deserializer.deserialize_any(EitherForm)
        } else {
            deserializer.deserialize_struct("TicketId", &["task", "number"], EitherForm)
        }
    }
}

struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = TicketId;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a ticket, as a struct or as `task:number`")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<TicketId, E> {
        let numbers = key.split_once(':').and_then(|(task, number)| task.parse().ok().zip(number.parse().ok()));
        let (task, number) = numbers.ok_or_else(|| E::invalid_value(Unexpected::Str(key), &self))?;
        Ok(TicketId { task: task_id(task), number })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<TicketId, A::Error> {
        Fields::deserialize(SeqAccessDeserializer::new(fields))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<TicketId, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(fields))
    }
}
