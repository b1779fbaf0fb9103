//! The envelope around a saved game: a format number, and bytes that end in their own checksum.

use super::{format::Saved, read};
use crate::{RestoreError, report::FORMAT};
use alloc::vec::Vec;
use base64::{Engine, engine::general_purpose::STANDARD};
use core::fmt;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, SeqAccess, Visitor, value::SeqAccessDeserializer},
};
use xxhash_rust::xxh64::xxh64;

/// A saved runtime. It goes inside the game's own save, in any serde format.
///
/// Every later release of Waitscript can restore it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    format: u32,
    /// One flat string of bytes, so that no serde format can change a float or limit the depth of calls.
    #[serde(serialize_with = "write_data", deserialize_with = "read_data")]
    data: Vec<u8>,
}

fn write_data<S: Serializer>(data: &Vec<u8>, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        serializer.serialize_str(&STANDARD.encode(data))
    } else {
        data.serialize(serializer)
    }
}

fn read_data<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(EitherForm)
    } else {
        Vec::deserialize(deserializer)
    }
}

/// The buffer that serde reads tagged, untagged and flattened types from says it is human-readable, whatever filled it.
struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a script snapshot's data, as Base64 or a sequence of bytes")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Vec<u8>, E> {
        STANDARD.decode(text).map_err(|error| E::custom(format_args!("the script snapshot is damaged: {error}")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, bytes: A) -> Result<Vec<u8>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(bytes))
    }
}

impl Snapshot {
    pub(super) fn seal(mut data: Vec<u8>) -> Self {
        data.extend(xxh64(&data, 0).to_le_bytes());
        Self { format: FORMAT, data }
    }

    fn checksum(&self) -> u64 {
        self.data.last_chunk().copied().map_or(0, u64::from_le_bytes)
    }

    pub(crate) fn open(&self) -> Result<Saved<'_>, RestoreError> {
        match self.format {
            1..=FORMAT => {}
            0 => return Err(RestoreError::Damaged("it has no format")),
            format => return Err(RestoreError::NewerFormat(format)),
        }
        let intact = self.data.split_last_chunk::<8>().filter(|(body, _)| xxh64(body, 0) == self.checksum());
        let (mut rest, _) = intact.ok_or(RestoreError::Damaged("its checksum is wrong"))?;
        let mut read = || {
            let mut saved = read::contents(read::take(&mut rest)?, &mut rest)?;
            if self.format > 1 {
                saved.schema.more = read::take(&mut rest)?;
            }
            rest.is_empty().then_some(saved)
        };
        read().ok_or(RestoreError::Damaged("its contents cannot be read"))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Snapshot");
        fields
            .field("format", &self.format)
            .field("bytes", &self.data.len())
            .field("checksum", &self.checksum())
            .finish()
    }
}
