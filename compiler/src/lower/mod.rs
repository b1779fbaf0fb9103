//! Checked functions to state machines, with all that the language promises of them. Nothing here can fail.

mod copies;
mod costs;
mod counts;
mod lifetimes;
mod states;

use crate::{
    hir::Program,
    ir::Machine,
    threads::{FUNCTIONS_FOR_A_THREAD, share_out},
};

/// By function. One that never waits has a single state.
pub fn lower(program: &mut Program) -> Vec<Machine> {
    copies::avoid(program);
    costs::charge(program);
    let program = &*program;
    share_out(program.functions.len(), FUNCTIONS_FOR_A_THREAD, || {
        |id: usize| {
            let mut machine = states::split(program, &program.functions[id]);
            counts::drop_needless(&mut machine);
            machine
        }
    })
}
