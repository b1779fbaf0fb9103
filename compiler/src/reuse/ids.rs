//! Every id of a declaration in what is made of a function. Those of scopes, handles and host functions never change.

use crate::{
    check::Effects,
    hir::{Action, ActionKind, Expr, ExprKind, Local, Place, Projection, Type, Variable, Wait},
    ir::{Machine, Op, Suspension},
    outline::Draft,
};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Id {
    Function,
    Field,
    Type,
}

type Visit<'a> = &'a mut dyn FnMut(Id, &mut usize);

pub trait Ids {
    fn each_id(&mut self, visit: Visit<'_>);
}

impl Ids for (&mut Arc<Effects>, &mut Arc<Draft>, &mut Arc<Machine>, &mut Vec<Local>) {
    fn each_id(&mut self, visit: Visit<'_>) {
        let (effects, draft, machine) = (Arc::make_mut(self.0), Arc::make_mut(self.1), Arc::make_mut(self.2));
        let callees = draft.callees.iter_mut().map(|(callee, _)| callee);
        let sources = draft.sources.iter_mut().map(|(_, callee)| callee);
        let asked = draft.questions.values_mut().flat_map(|origin| &mut origin.callees);
        effects.callees_mut().chain(callees).chain(sources).chain(asked).for_each(|id| visit(Id::Function, id));
        draft.assigned.iter_mut().for_each(|id| visit(Id::Field, id));
        self.3.iter_mut().chain(&mut machine.locals).for_each(|local| local.ty.each_id(visit));
        machine.blocks.iter_mut().flatten().for_each(|op| op.each_id(visit));
        for wait in machine.waits.iter_mut() {
            match &mut wait.kind {
                Suspension::Action(action) => action.each_id(visit),
                Suspension::Fork { .. } => {}
            }
        }
    }
}

impl Ids for Type {
    fn each_id(&mut self, visit: Visit<'_>) {
        match self {
            Self::Struct(id) | Self::Enum(id) | Self::Tagged(id) | Self::Listener(id) => visit(Id::Type, id),
            Self::Map(types) => {
                let mut own = [types.0.clone(), types.1.clone()];
                own.iter_mut().for_each(|ty| ty.each_id(visit));
                *types = <(_, _)>::from(own).into();
            }
            Self::List(inner) | Self::Optional(inner) => {
                let mut own = Self::clone(inner);
                own.each_id(visit);
                if own != **inner {
                    *inner = own.into();
                }
            }
            Self::Nothing
            | Self::Line
            | Self::Bool
            | Self::Int
            | Self::Float
            | Self::Text
            | Self::Vec2
            | Self::Vec3
            | Self::Task
            | Self::Rng
            | Self::Handle(_)
            | Self::Unknown
            | Self::Error => {}
        }
    }
}

impl Ids for Op {
    fn each_id(&mut self, visit: Visit<'_>) {
        match self {
            Self::Let(_, value) | Self::Return(value) => value.iter_mut().for_each(|value| value.each_id(visit)),
            Self::If(condition, ..) => condition.each_id(visit),
            Self::Assign(place, value) => {
                place.each_id(visit);
                value.each_id(visit);
            }
            Self::Do(action) => action.each_id(visit),
            Self::Count(_)
            | Self::DebugPoint(_)
            | Self::Loop(..)
            | Self::Block(..)
            | Self::Break(_)
            | Self::Reach(_)
            | Self::RunDefers(_)
            | Self::Goto(_)
            | Self::Begin(_)
            | Self::Exit(_)
            | Self::OnJump(..)
            | Self::Stall => {}
        }
    }
}

impl Ids for Action {
    fn each_id(&mut self, visit: Visit<'_>) {
        self.arguments.iter_mut().for_each(|argument| argument.each_id(visit));
        match &mut self.kind {
            ActionKind::Call(id) | ActionKind::Spawn { function: id, .. } | ActionKind::Wait(Wait::Child(id)) => {
                visit(Id::Function, id)
            }
            ActionKind::Listen { event, .. } | ActionKind::Wait(Wait::Event { event, .. }) => visit(Id::Type, event),
            ActionKind::Builtin(_, place) => place.iter_mut().for_each(|place| place.each_id(visit)),
            ActionKind::Host(_)
            | ActionKind::SpawnAttached { .. }
            | ActionKind::CallAttached(_)
            | ActionKind::Print
            | ActionKind::Emit
            | ActionKind::CheckBacklog(_)
            | ActionKind::StopListening(_)
            | ActionKind::Wait(
                Wait::Yield
                | Wait::Frames
                | Wait::Seconds
                | Wait::Forever
                | Wait::NextEvent(_)
                | Wait::Task
                | Wait::Handler(_)
                | Wait::Host(_),
            ) => {}
        }
    }
}

impl Ids for Place {
    fn each_id(&mut self, visit: Visit<'_>) {
        self.variable.each_id(visit);
        for step in &mut self.path {
            match step {
                Projection::Field(id) => visit(Id::Field, id),
                Projection::Index(index, _) | Projection::Key(index, _) => index.each_id(visit),
                Projection::Axis(_) => {}
            }
        }
    }
}

impl Ids for Variable {
    fn each_id(&mut self, visit: Visit<'_>) {
        match self {
            Self::Global(id) | Self::State(id) => visit(Id::Field, id),
            Self::Local(_) => {}
        }
    }
}

impl Ids for Expr {
    fn each_id(&mut self, visit: Visit<'_>) {
        self.ty.each_id(visit);
        self.operands.iter_mut().for_each(|operand| operand.each_id(visit));
        match &mut self.kind {
            ExprKind::Constant(id) | ExprKind::Field(id) | ExprKind::Carried(id) => visit(Id::Field, id),
            ExprKind::Read(variable) => variable.each_id(visit),
            ExprKind::Literal(_)
            | ExprKind::Take(_)
            | ExprKind::This
            | ExprKind::Cancelled
            | ExprKind::Axis(_)
            | ExprKind::Index(_)
            | ExprKind::Apply(..)
            | ExprKind::Some
            | ExprKind::IsSome
            | ExprKind::Present
            | ExprKind::Successor
            | ExprKind::Struct
            | ExprKind::List
            | ExprKind::Map
            | ExprKind::Text(_)
            | ExprKind::And
            | ExprKind::Or
            | ExprKind::Choose => {}
        }
    }
}
