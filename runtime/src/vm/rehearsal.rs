//! What a test or a terminal puts in the place of functions and menus.

use super::Vm;
use crate::{
    interpreted::machine::Held,
    support::{self as rt, Step},
    vm::progress::Milestone,
};
use waitscript_compiler::__private::{
    bytecode::{Operation, Pause},
    hir::Mocked,
    ir::WaitId,
};

impl Vm<'_> {
    #[inline]
    pub(super) fn mock_of(&mut self, target: Mocked) -> Option<u32> {
        if self.watchers.host { self.game.link().rehearsal.as_ref()?.mocks.get(&target).copied() } else { None }
    }

    /// The function that runs when this one is called or spawned.
    #[inline]
    pub(super) fn or_mock(&mut self, function: u32) -> u32 {
        self.mock_of(Mocked::Function(function as usize)).unwrap_or(function)
    }

    #[cold]
    pub(super) fn open_in_rehearsal(&mut self, wait: WaitId, operation: &Operation<Pause>) -> Step<Held> {
        let mock = match operation.kind {
            Pause::Host(host) => self.mock_of(Mocked::Host(host.function as usize)),
            Pause::Call(function) => self.mock_of(Mocked::Function(function as usize)),
            _ => None,
        };
        if let Some(mock) = mock {
            return self.open_call(mock, operation);
        }
        let site = &self.code.machines[self.function as usize].waits[wait];
        let takes_over = site.action().is_some_and(|action| action.is_menu()) && self.game.link().rehearsal.is_some();
        let Some(&last) = operation.arguments.last().filter(|_| takes_over) else { return self.open(operation) };
        let (options, (wait, ticket)) =
            (self.registers.take(last, self.routine), rt::open_ticket(self.game.scheduler()));
        self.registers.spend(&operation.arguments);
        self.game.observe(Milestone::Menu { site, options: options.parts(), ticket });
        Ok(Held::Open(wait))
    }
}
