//! Tests that run cargo and rustc on crates that use Waitscript.

mod awkward;
mod consumer;
mod large;
mod limits;
mod lints;
mod mine;
mod names;
mod rebuilds;
mod rejected;
mod types;
mod ways_in;
