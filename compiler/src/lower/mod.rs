//! Checked functions to state machines, with all that the language promises of them. Nothing here can fail.

mod copies;
mod costs;
mod counts;
mod lifetimes;
mod states;

use crate::{
    hir::Program,
    ir::Machine,
    threads::{FUNCTIONS_FOR_A_THREAD, map_shared},
};

/// By function. One that never waits has a single state.
pub fn lower(program: &mut Program) -> Vec<Machine> {
    copies::avoid(program);
    costs::charge(program);
    let bodies: Vec<_> = program.functions.iter_mut().map(|function| std::mem::take(&mut function.body)).collect();
    let program = &*program;
    map_shared(program.functions.iter().zip(bodies), FUNCTIONS_FOR_A_THREAD, |(function, body)| {
        let mut machine = states::split(program, function, body);
        counts::drop_needless(&mut machine);
        machine
    })
}
