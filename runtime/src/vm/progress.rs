//! What an interpreted script does besides calling the host, for tools that follow it.

use crate::{Owner, TaskId, support::Value};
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
    /// In a rehearsal, in place of the call of a menu.
    Menu {
        site: &'a WaitSite,
        options: &'a [Value],
        ticket: crate::Ticket<i64>,
    },
    /// A statement, in a rehearsal that tells of those.
    Reached(waitscript_compiler::__private::Span),
    Returned(&'a Value),
    /// Its defers have run after a fault or a cancellation.
    Unwound,
}
