//! What an interpreted script does besides calling the host, for tools that follow it.

use super::bridge::CallHost;
use crate::{Context, Host, Owner, TaskId, support::Value};
use waitscript_compiler::__private::{hir::FunctionId, ir::WaitSite};

pub struct Progress<'a> {
    pub task: TaskId,
    /// The function that the script was started with.
    pub function: FunctionId,
    pub owner: Option<Owner>,
    pub milestone: Milestone<'a>,
}

pub enum Milestone<'a> {
    /// Its first turn begins.
    Started,
    /// It begins a wait, a `race` or `sync`, or a call of a function that waits.
    Waits(&'a WaitSite),
    Returned(&'a Value),
    /// Its defers have run after a fault or a cancellation.
    Unwound,
}

/// Tells the host what the script whose turn it is has reached.
pub(super) fn reach<P: CallHost<H>, H: Host>(cx: &Context<P>, host: &mut H, milestone: Milestone<'_>) {
    let (roster, slot) = (&cx.0.scheduler.roster, cx.0.scheduler.turn.entry.slot);
    P::observe(host, || Progress {
        task: roster.script(slot).id,
        function: roster[slot].function as usize,
        owner: roster.owner(slot).public(cx.0.catalog),
        milestone,
    });
}
