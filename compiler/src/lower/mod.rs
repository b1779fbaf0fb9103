//! Checked functions to state machines. Nothing here can fail.

pub mod ir;
mod lifetimes;
mod shortcuts;
mod sizes;
mod states;

pub use sizes::{boxes_callee, boxes_root};

use crate::program::Program;

/// By function. One that never waits has a single state.
pub fn lower(program: &Program) -> Vec<ir::Machine> {
    let mut machines: Vec<_> = program.functions.iter().map(|function| states::split(program, function)).collect();
    machines.iter_mut().for_each(shortcuts::take);
    sizes::measure(program, &mut machines);
    machines
}
