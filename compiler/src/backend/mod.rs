//! What a lowered program is turned into.

pub mod metadata;
pub mod rust;
