//! Making and spawning scripts.

use super::{Modes, OwnerKey, Problem, Program};
use crate::{Call, Context, Start, TaskId, scheduler::roster::flag};
use core::marker::PhantomData;

#[inline]
pub fn start<P: Program>(function: u32, owner: OwnerKey, machine: P::Machine) -> Start<P> {
    Start { function, machine, owner, modes: Modes::NONE }
}

#[inline]
pub fn call<P: Program, R>(function: u32, owner: OwnerKey, machine: P::Machine) -> Call<P, R> {
    Call { start: start(function, owner, machine), result: PhantomData }
}

/// Spawns a script for the owner given with `as`, or else on the owner and clock of the running one.
#[inline(never)]
pub fn spawn<P: Program>(
    cx: &mut Context<P>,
    function: u32,
    machine: P::Machine,
    named_owner: Option<OwnerKey>,
    modes: Modes,
) -> Result<TaskId, Problem> {
    let scheduler = &mut cx.0.scheduler;
    let limits = scheduler.limits;
    if scheduler.spawns_in_step >= limits.spawns_per_step {
        return Err(Problem::TooManySpawns(limits.spawns_per_step));
    }
    if scheduler.roster.count >= limits.live_scripts as usize {
        return Err(Problem::TooManyScripts(limits.live_scripts));
    }
    scheduler.spawns_in_step += 1;
    let spawner = scheduler.roster[scheduler.turn.slot];
    let persistent = cx.0.catalog.function(function).modes.with(modes).has(Modes::PERSISTENT);
    let (owner, clock) = match named_owner {
        Some(owner) => (owner, None),
        None if spawner.has(flag::DOOMED) && !persistent => return Ok(scheduler.ended_task()),
        None => (scheduler.roster.owner(scheduler.turn.slot), Some(spawner.clock)),
    };
    Ok(cx.start_on_clock(Start { function, machine, owner, modes }, clock))
}

/// The file of this name, if its scope is `scope` or a descendant with the same `this`.
pub fn find_script<P: Program>(cx: &Context<P>, scope: u8, name: &str) -> Option<u32> {
    let catalog = cx.0.catalog;
    let this_of = |scope: u8| catalog.scopes[usize::from(scope)].this;
    let fits = |own: u8| catalog.is_within(own, scope) && this_of(own) == this_of(scope);
    let file = catalog.find_file(name).filter(|&file| fits(catalog.file(file).scope));
    #[cfg(feature = "hot-reload")]
    let file = file.map(|file| cx.0.lasting_key(file));
    file
}

/// The function with which a file defines a handler.
pub fn find_handler<P: Program>(cx: &Context<P>, file: u32, name: &str) -> Option<u32> {
    cx.0.catalog.find_function(file, name)
}
