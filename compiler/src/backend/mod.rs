//! What a lowered program is turned into.

pub mod bytecode;
pub mod metadata;
pub mod rust;
