//! The structured code within a state or a defer.

use super::{Height, Instruction, Register, Target, Writer};
use crate::{
    hir::{Expr, Label, LocalId},
    ir::{BlockId, Op},
};

impl Writer<'_> {
    pub(super) fn block(&mut self, block: BlockId) {
        let (ops, before) = (&self.machine.blocks[block], self.height);
        ops.iter().for_each(|op| self.op(op));
        let leaves = |op: &Op| matches!(op, Op::Break(_) | Op::Goto(_) | Op::Begin(_) | Op::Return(_) | Op::Exit(_));
        if !ops.last().is_some_and(leaves) {
            self.clear_above(before);
        }
        self.height = before;
    }

    fn op(&mut self, op: &Op) {
        match op {
            Op::Let(local, value) => self.bind(*local, value.as_ref()),
            Op::Assign(place, value) => self.briefly(|writer| writer.assign(place, value)),
            Op::Do(action) => self.action(action),
            Op::Count(span) => self.emit_at(*span, Instruction::Count),
            Op::DebugPoint(span) if self.shared.has_debug_points => self.emit_at(*span, Instruction::DebugPoint),
            Op::DebugPoint(_) => {}
            Op::If(condition, then, otherwise) => self.conditional(condition, *then, *otherwise),
            Op::Loop(label, body) => self.labelled(*label, *body, true),
            Op::Block(label, body) => self.labelled(*label, *body, false),
            Op::Break(_) | Op::Goto(_) => {
                let (target, height) = self.destination(op).expect("both are jumps");
                self.clear_above(height);
                self.jump(target);
            }
            Op::Reach(defer) => self.emit(Instruction::Set { to: self.routine.defers[*defer].reached, word: 1 }),
            Op::RunDefers(defers) => self.emit(Instruction::RunDefers { first: defers.start, end: defers.end }),
            Op::Begin(wait) => self.begin(*wait),
            Op::Return(Some(value)) => {
                let value = self.briefly(|writer| writer.last_argument(value));
                self.emit(Instruction::Return(Some(value)));
            }
            Op::Return(None) => self.leave(Instruction::Return(None)),
            Op::Exit(jump) => self.leave(Instruction::Exit(jump.map(|jump| jump as u32))),
            Op::OnJump(jump, body) => {
                let after = self.new_target();
                let (a, b) = (self.news, *jump as i32 + 1);
                self.emit(Instruction::IfEqualToConstant { a, b, when: false, then: after.0 });
                self.block(*body);
                self.place(after);
            }
            Op::Stall => self.emit(Instruction::Stall),
        }
    }

    /// The call may outlast a defer or a branch.
    fn leave(&mut self, instruction: Instruction) {
        self.clear_above(self.floor);
        self.emit(instruction);
    }

    fn bind(&mut self, local: LocalId, value: Option<&Expr>) {
        let (register, declared) = (self.declare(local), &self.machine.locals[local]);
        match value {
            Some(value) => self.store(value, register),
            None => {
                let blank = Expr::literal(declared.ty.blank(self.shared.program), declared.ty.clone(), declared.span);
                self.store(&blank, register);
            }
        }
    }

    pub(super) fn store(&mut self, value: &Expr, register: Register) {
        match register {
            Register::Word(to, _) => self.word_into(value, to),
            Register::Value(to) => self.value_into(value, to),
        }
    }

    fn destination(&self, op: &Op) -> Option<(Target, Height)> {
        match op {
            Op::Break(label) => Some(self.labels[label]),
            Op::Goto(state) => Some((Target::of_state(*state), self.floor)),
            _ => None,
        }
    }

    /// Where a block goes, if it does nothing else.
    fn only_jump(&self, block: BlockId) -> Option<Target> {
        let (target, height) = match &self.machine.blocks[block][..] {
            [op] => self.destination(op)?,
            [Op::DebugPoint(_), op] if !self.shared.has_debug_points => self.destination(op)?,
            _ => return None,
        };
        (height.values == self.height.values).then_some(target)
    }

    fn conditional(&mut self, condition: &Expr, then: BlockId, otherwise: BlockId) {
        if let Some(target) = self.only_jump(then) {
            self.branch(condition, true, target);
            return self.block(otherwise);
        }
        let (other, end) = (self.new_target(), self.new_target());
        self.branch(condition, false, other);
        self.block(then);
        if !self.machine.blocks[otherwise].is_empty() {
            self.jump(end);
        }
        self.place(other);
        self.block(otherwise);
        self.place(end);
    }

    fn labelled(&mut self, label: Label, body: BlockId, repeats: bool) {
        let (head, end) = (self.new_target(), self.new_target());
        self.labels.insert(label, (end, self.height));
        self.place(head);
        self.block(body);
        if repeats {
            self.jump(head);
        }
        self.place(end);
    }
}
