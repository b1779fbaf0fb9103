//! Checked functions to state machines. Nothing here can fail.

mod copies;
mod costs;
mod counts;
mod helpers;
pub mod ir;
mod lifetimes;
mod pace;
mod sizes;
mod states;
mod unfolding;

pub use sizes::{boxes_callee, boxes_root, packs_variables};

use crate::hir::Program;

/// By function. One that never waits has a single state.
pub fn lower(program: &mut Program) -> Vec<ir::Machine> {
    let mut callees_first: Vec<_> = (0..program.functions.len()).collect();
    callees_first.sort_by_key(|&function| program.functions[function].flow.order);
    copies::avoid(program);
    costs::charge(program, &callees_first);
    let program = &*program;
    let mut machines: Vec<_> = program.functions.iter().map(|function| states::split(program, function)).collect();

    for &function in &callees_first {
        counts::drop_needless(&mut machines[function]);
        pace::choose(program, &mut machines, function);
        unfolding::unfold(&mut machines, function);
        sizes::measure(program, &mut machines, function);
    }
    helpers::choose_inlined(program, &mut machines, &callees_first);
    machines
}
