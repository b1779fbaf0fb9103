//! What generated code provides, so that interpreted scripts can reach the compiled game.

use super::progress::Progress;
use crate::{
    Context, Host, Start, Ticket, TicketId,
    interpreted::{code::Code, machine::Live, registers::Registers},
    support::{Data, OwnerKey, Program, Value},
};
use alloc::{sync::Arc, vec::Vec};
use waitscript_compiler::__private::bytecode::{Argument, Routine};

/// A program whose host functions can be called by index.
pub trait CallHost<H: Host>: crate::Run<H> {
    /// Only the host of a tool follows scripts.
    const OBSERVES: bool = false;

    /// Gives `Value::None` for a `wait function`, and for one without a result.
    fn call_host(call: HostCall<'_>, cx: &mut Context<Self>, host: &mut H) -> crate::Result<Value>;

    fn observe(_: &mut H, _: Progress<'_>) {}
}

pub struct HostCall<'a> {
    /// Its index in the compiled interface.
    pub function: usize,
    pub(crate) arguments: &'a [Argument],
    pub(super) routine: &'a Routine,
    pub(super) registers: &'a Registers,
    pub(crate) ticket: Option<TicketId>,
}

impl HostCall<'_> {
    #[inline]
    pub fn argument<T: Data>(&self, position: usize) -> T {
        self.registers.read(self.arguments[position], self.routine, T::from_value)
    }

    pub fn ticket<T>(&self) -> Ticket<T> {
        Ticket::new(self.ticket.expect("a `wait function` is given a ticket"))
    }
}

/// A new call, in a game that was built without machines.
#[cfg(feature = "hot-reload")]
pub fn interpreted<P: Program>(function: u32, arguments: &[&dyn crate::support::AnyData]) -> P::Machine {
    (P::BRIDGE.from_live)(Live::with((P::BRIDGE.built)().expect("the game has no machines"), function, arguments))
}

#[cfg(feature = "hot-reload")]
impl Live {
    fn with(code: &Arc<Code>, function: u32, arguments: &[&dyn crate::support::AnyData]) -> Self {
        Self::new(code, function, arguments.iter().map(|argument| argument.value()))
    }
}

impl Code {
    pub(crate) fn start<P: Program>(
        code: &Arc<Self>,
        function: u32,
        owner: OwnerKey,
        arguments: Vec<Value>,
    ) -> Start<P> {
        crate::support::start(code.placed(function), owner, (P::BRIDGE.from_live)(Live::new(code, function, arguments)))
    }
}
