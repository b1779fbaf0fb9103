//! Checked functions to state machines, with all that the language promises of them. Nothing here can fail.

mod copies;
mod costs;
mod counts;
mod lifetimes;
mod states;

use crate::{
    hir::{FunctionId, Program},
    ir::Machine,
    threads::{FUNCTIONS_FOR_A_THREAD, map_shared},
};
use std::sync::Arc;

/// By function. One that never waits has a single state.
pub fn lower(program: &mut Program) -> Vec<Machine> {
    lower_rest(program, &|_| None).into_iter().map(Arc::unwrap_or_clone).collect()
}

/// A function whose machine is known has no body.
pub fn lower_rest(
    program: &mut Program,
    known: &(dyn Fn(FunctionId) -> Option<Arc<Machine>> + Sync),
) -> Vec<Arc<Machine>> {
    copies::avoid(program);
    let ends_turn = costs::charge(program, |id| Some(known(id)?.ends_turn));
    let bodies: Vec<_> = program.functions.iter_mut().map(|function| std::mem::take(&mut function.body)).collect();
    let program = &*program;
    map_shared(bodies.into_iter().enumerate(), FUNCTIONS_FOR_A_THREAD, |(id, body)| {
        known(id).unwrap_or_else(|| {
            let mut machine = states::split(program, &program.functions[id], body);
            counts::drop_needless(&mut machine);
            Arc::new(Machine { ends_turn: ends_turn[id], ..machine })
        })
    })
}
