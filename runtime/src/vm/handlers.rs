//! How the host and compiled scripts reach the handlers of interpreted files.

use super::foreign::paid_machine;
use crate::{
    Context, Program, Start, TaskId,
    interpreted::{Code, machine::Foreign},
    support::{self as rt, AnyData, Checked, Data, HandlerKey, Modes, OwnerKey, Site, Step, Value},
};
use alloc::vec::Vec;

/// Takes the file's lasting key.
#[inline]
pub fn is_interpreted<P: Program>(cx: &Context<P>, key: u32) -> bool {
    cx.0.code().is_some() || key as usize >= P::catalog().files.len()
}

/// The start of a handler, if the file with this lasting key is still there and defines it.
pub fn interpreted_handler<P: Program>(
    cx: &Context<P>,
    key: u32,
    handler: HandlerKey<'_>,
    owner: OwnerKey,
    arguments: Vec<Value>,
) -> Option<Start<P>> {
    let catalog = &cx.0.catalog;
    let placed = rt::handler_in(catalog, cx.0.file_of_key(key)?, handler)?;
    let (code, function) = cx.0.live.as_ref()?.linked.code_of(placed)?;
    // The file may have been moved to a scope whose `this` is another type.
    let this = catalog.scopes[usize::from(catalog.function(placed).scope)].this;
    let fits = this.unwrap_or(OwnerKey::NOBODY.kind) == owner.kind && code.takes(function, &arguments);
    fits.then(|| Code::start(code, function, owner, arguments))
}

fn converted<P: Program>(arguments: &[&dyn AnyData], cx: &mut Context<P>) -> Checked<Vec<Value>> {
    arguments.iter().map(|&argument| rt::convert_any(argument, &mut cx.0.scheduler)).collect()
}

/// For a handler that no compiled file has.
pub fn spawn_in_pack<P: Program>(
    function: Option<u32>,
    arguments: &[&dyn AnyData],
    owner: OwnerKey,
    modes: Modes,
    cx: &mut Context<P>,
) -> Checked<TaskId> {
    let Some(function) = function else { return Ok(cx.0.scheduler.ended_task()) };
    rt::spawn(function, paid_machine(function, converted(arguments, cx)?, cx)?, Some(owner), modes, cx)
}

/// The same for one with a result, from this function, line and column. `T` is an optional.
pub fn answer_in_pack<P: Program, T: Data>(
    function: Option<u32>,
    arguments: &[&dyn AnyData],
    (caller, line, column): (u32, u32, u32),
    cx: &mut Context<P>,
    resume: impl FnOnce(&mut P::Machine, &mut Context<P>) -> Step<()>,
) -> Step<T> {
    let Some(function) = function else { return Ok(T::blank()) };
    let attached = rt::enter_attached(function, cx).map_err(rt::unplaced)?;
    let callee = converted(arguments, cx).and_then(|arguments| Foreign::open(function, arguments, cx));
    let site = Site { function: caller, line, column };
    let outcome = callee.map_err(rt::unplaced).and_then(|mut callee| callee.resume(site, cx, resume));
    attached.leave(&mut cx.0.scheduler);
    outcome.map(|result| T::from_value(&result))
}
