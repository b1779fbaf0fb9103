//! What a lowered program is turned into.

pub mod rust;
