//! The one walk over the IR. A visitor overrides what it cares about, and calls the `walk_` function to go on inside.

use super::{BlockId, Machine, Op, Suspension};
use crate::hir::{Action, ActionKind, Expr, ExprKind, LocalId, Place, Variable, Wait};

#[allow(unused_variables)]
pub trait Visitor<'a>: Sized {
    fn op(&mut self, machine: &'a Machine, op: &'a Op) {
        walk_op(self, machine, op);
    }

    /// That of a wait comes where the wait begins.
    fn action(&mut self, action: &'a Action) {
        walk_action(self, action);
    }

    /// One that is changed.
    fn place(&mut self, place: &'a Place) {
        walk_place(self, place);
    }

    fn expr(&mut self, expr: &'a Expr) {
        walk_expr(self, expr);
    }

    /// One that is read or changed.
    fn local(&mut self, local: LocalId) {}
}

/// The code of every state and defer.
pub fn walk<'a>(visitor: &mut impl Visitor<'a>, machine: &'a Machine) {
    machine.roots().for_each(|block| walk_block(visitor, machine, block));
}

pub fn walk_block<'a>(visitor: &mut impl Visitor<'a>, machine: &'a Machine, block: BlockId) {
    machine.blocks[block].iter().for_each(|op| visitor.op(machine, op));
}

pub fn walk_op<'a>(visitor: &mut impl Visitor<'a>, machine: &'a Machine, op: &'a Op) {
    match op {
        Op::Let(_, Some(value)) | Op::If(value, ..) | Op::Return(Some(value)) => visitor.expr(value),
        Op::Assign(place, value) => {
            visitor.expr(value);
            visitor.place(place);
        }
        Op::Do(action) => visitor.action(action),
        Op::Begin(wait) => match &machine.waits[*wait].kind {
            Suspension::Action(action) => visitor.action(action),
            Suspension::Fork { .. } => {}
        },
        Op::Let(_, None)
        | Op::Return(None)
        | Op::Count(_)
        | Op::DebugPoint(_)
        | Op::Loop(..)
        | Op::Block(..)
        | Op::Break(_)
        | Op::Reach(_)
        | Op::RunDefers(_)
        | Op::Goto(_)
        | Op::Exit(_)
        | Op::OnJump(..)
        | Op::Stall => {}
    }
    op.blocks().for_each(|block| walk_block(visitor, machine, block));
}

pub fn walk_action<'a>(visitor: &mut impl Visitor<'a>, action: &'a Action) {
    action.arguments.iter().for_each(|argument| visitor.expr(argument));
    match &action.kind {
        ActionKind::Builtin(_, Some(place)) => visitor.place(place),
        ActionKind::CheckBacklog(listener)
        | ActionKind::StopListening(listener)
        | ActionKind::Wait(Wait::NextEvent(listener)) => visitor.local(*listener),
        _ => {}
    }
}

pub fn walk_place<'a>(visitor: &mut impl Visitor<'a>, place: &'a Place) {
    place.indexes().for_each(|index| visitor.expr(index));
    if let Variable::Local(local) = place.variable {
        visitor.local(local);
    }
}

pub fn walk_expr<'a>(visitor: &mut impl Visitor<'a>, expr: &'a Expr) {
    if let ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local) = expr.kind {
        visitor.local(local);
    }
    expr.operands.iter().for_each(|operand| visitor.expr(operand));
}
