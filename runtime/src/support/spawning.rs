//! Making and spawning scripts.

use super::{Data, Meter, Modes, OwnerKey, Problem, Program, Root, Value};
use crate::{
    Call, Context, Start, TaskId,
    scheduler::{budget::price, roster::flag},
};

#[inline]
pub fn start<P: Program>(function: u32, owner: OwnerKey, machine: P::Machine) -> Start<P> {
    Start { function, machine, owner, modes: Modes::NONE }
}

#[inline]
pub fn call<P: Program, R: Data>(start: Start<P>) -> Call<P, R> {
    Call { start, read: |value| Ok(R::from_value(value)) }
}

/// For a result that has bound types in it.
#[inline]
pub fn call_giving<P: Program, R>(start: Start<P>, read: fn(&Value) -> crate::Result<R>) -> Call<P, R> {
    Call { start, read }
}

/// Spawns a script for the owner given with `as`, or else on the owner and clock of the running one.
#[inline(never)]
pub fn spawn<P: Program>(
    function: u32,
    machine: P::Machine,
    named_owner: Option<OwnerKey>,
    modes: Modes,
    cx: &mut Context<P>,
) -> Result<TaskId, Problem> {
    let scheduler = &mut cx.0.scheduler;
    let limits = scheduler.limits;
    if !scheduler.count_spawn() {
        return Err(Problem::TooManySpawns(limits.spawns_per_step));
    }
    if scheduler.roster.count >= limits.live_scripts as usize {
        return Err(Problem::TooManyScripts(limits.live_scripts));
    }
    scheduler.allocate(price::SCRIPT_BYTES + machine.boxed_bytes())?;

    let spawner = scheduler.roster[scheduler.turn.entry.slot];
    let persistent = cx.0.catalog.function(function).modes.with(modes).has(Modes::PERSISTENT);
    let (owner, clock) = match named_owner {
        Some(owner) => (owner, None),
        None if scheduler.turn.acting_kind.is_some() => (scheduler.this(), None),
        None if spawner.has(flag::DOOMED) && !persistent => return Ok(scheduler.ended_task()),
        None => (scheduler.roster.owner(scheduler.turn.entry.slot), Some(spawner.clock)),
    };
    let task = cx.start_on_clock(Start { function, machine, owner, modes }, clock);
    let scheduler = &mut cx.0.scheduler;
    if scheduler.is_for_pack()
        && let Some(slot) = scheduler.roster.find(task)
    {
        scheduler.roster[slot].flags |= flag::OF_PACK;
    }
    Ok(task)
}
