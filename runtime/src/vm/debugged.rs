//! What the machine tells a debugger. A game that has only packs has none.
#![cfg_attr(not(feature = "hot-reload"), allow(unused))]

use super::{Game, Vm};
#[cfg(feature = "hot-reload")]
use crate::interpreted::debug::Occasion;
use crate::{
    interpreted::{Live, registers::Frame},
    support::Stop,
};
use alloc::vec::Vec;

/// The calls that led to the running one. They are on the stack of the game's thread.
pub(super) trait Callers {
    /// Innermost first.
    fn list<'s>(&'s mut self, frames: &mut Vec<Frame<'s>>);
}

impl Callers for () {
    fn list(&mut self, _: &mut Vec<Frame<'_>>) {}
}

impl Callers for (Frame<'_>, &mut dyn Callers) {
    fn list<'s>(&'s mut self, frames: &mut Vec<Frame<'s>>) {
        let (Frame { function, registers, span, callee_on }, outer) = self;
        frames.push(Frame { function: *function, registers, span: *span, callee_on: *callee_on });
        outer.list(frames);
    }
}

impl Vm<'_> {
    #[cfg(feature = "hot-reload")]
    #[cold]
    fn consult_debugger(&mut self, span: waitscript_compiler::__private::Span, occasion: Occasion<'_>) {
        let mut frames =
            alloc::vec![Frame { function: self.function, registers: self.registers, span, callee_on: None }];
        self.callers.list(&mut frames);
        self.game.consult_debugger(&mut frames, occasion);
    }

    pub(super) fn show_statement(&mut self, at: u32) {
        #[cfg(feature = "hot-reload")]
        self.consult_debugger(self.routine.spans[at as usize], Occasion::Statement);
    }

    /// Lets a debugger stop at a fault of this very call, while its variables are as they were.
    #[inline]
    pub(super) fn show_fault(&mut self, stop: &Stop) {
        #[cfg(feature = "hot-reload")]
        if self.watchers.debugger
            && let Stop::Fault(raised) = stop
            && let [site] = raised.trace[..]
            && site.function == self.function
        {
            self.consult_debugger(self.code.span_of(site), Occasion::Fault(&raised.message));
        }
    }
}

impl Live {
    /// Tells the debugger that the script waits, or takes it back for a turn, with any variables that were set.
    #[cold]
    pub(super) fn reflect(&mut self, game: &mut dyn Game, waits: bool) {
        let scheduler = game.scheduler();
        let script = (!scheduler.in_call()).then(|| scheduler.roster.script(scheduler.turn.entry.slot));
        #[cfg(feature = "hot-reload")]
        if let Some((script, mirror)) = script.zip(game.link().mirror.as_mut()) {
            mirror.take_changed(script).into_iter().for_each(|changed| *self = changed);
            mirror.set(script, waits.then_some(self));
        }
    }
}
