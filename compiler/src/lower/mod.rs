//! Checked functions to state machines, with all that the language promises of them. Nothing here can fail.

mod copies;
mod costs;
mod counts;
mod lifetimes;
mod states;

use crate::{hir::Program, ir::Machine};

/// By function. One that never waits has a single state.
pub fn lower(program: &mut Program) -> Vec<Machine> {
    copies::avoid(program);
    costs::charge(program);
    let mut machines: Vec<_> = program.functions.iter().map(|function| states::split(program, function)).collect();
    machines.iter_mut().for_each(counts::drop_needless);
    machines
}
