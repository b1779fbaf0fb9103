//! Jumps are written to targets, which become indexes once all code is there.

use super::{Instruction, Writer, push};
use crate::ir::StateId;

#[derive(Clone, Copy)]
pub(super) struct Target(pub u32);

impl Target {
    pub fn of_state(state: StateId) -> Self {
        Self(state.0)
    }
}

impl Writer<'_> {
    pub(super) fn new_target(&mut self) -> Target {
        Target(push(&mut self.targets, 0))
    }

    /// Makes the next instruction the target.
    pub(super) fn place(&mut self, target: Target) {
        self.targets[target.0 as usize] = self.next_instruction();
    }

    pub(super) fn jump(&mut self, target: Target) {
        self.emit(Instruction::Jump { then: target.0 });
    }

    pub(super) fn resolve_jumps(&mut self) {
        let instructions = &mut self.routine.instructions;
        for (then, _) in instructions.iter_mut().filter_map(Instruction::jump) {
            *then = self.targets[*then as usize];
        }
        // A jump back to a loop's test becomes that test, so that a round takes one jump.
        for at in 0..instructions.len() {
            let Instruction::Jump { then: head } = instructions[at] else { continue };
            let Some(mut test) = instructions.get(head as usize).copied() else { continue };
            if let Some((then, Some(when))) = test.jump()
                && *then as usize == at + 1
            {
                (*then, *when) = (head + 1, !*when);
                instructions[at] = test;
            }
        }
    }
}
