//! What a generated `StandIn` is made of.

use super::Value;
use crate::{Context, Error, Program, TicketId};
use alloc::{format, string::String, vec::Vec};
use core::fmt::Debug;

/// `Hurt(Entity(1), 5)`
pub fn written_call(name: &str, arguments: &[&dyn Debug]) -> String {
    let arguments: Vec<_> = arguments.iter().map(|argument| format!("{argument:?}")).collect();
    format!("{name}({})", arguments.join(", "))
}

pub fn unanswered(name: &str, method: &str) -> Error {
    format!("`{name}` has a result, so the stand-in needs `{method}`").into()
}

pub fn finish_in_next_step<P: Program>(cx: &mut Context<P>, ticket: TicketId, result: Value) {
    cx.0.scheduler.finish_in_next_step(ticket, result);
}
