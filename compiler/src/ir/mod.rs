//! The lowered program: each function as states, with structured code between them.
//!
//! Every path through a state's block ends in `Goto`, `Begin`, `Return`, `Exit` or `Stall`.

mod dump;
mod index;
mod validate;
pub mod visit;

pub use dump::dump;
pub use index::*;
pub use validate::validate;

use crate::{
    hir::{Action, ActionKind, Expr, Label, Local, LocalId, Place, Wait},
    span::Span,
};
use std::ops::Range;
use waitscript_core::tables::WaitKind;

#[derive(Clone, Default)]
pub struct Machine {
    /// The function's locals, then those that lowering added.
    pub locals: Vec<Local>,
    pub parameters: usize,
    pub blocks: IdList<BlockId, Vec<Op>>,
    pub states: IdList<StateId, State>,
    /// The function's body, then each branch of a `race` or `sync`.
    pub regions: IdList<RegionId, Region>,
    pub waits: IdList<WaitId, WaitSite>,
    pub defers: IdList<DeferId, Defer>,
    /// By local: the field that holds it, if it outlives the code of one state.
    pub storage: Vec<Option<usize>>,

    /// By field: the first local that it holds. Locals that never live together may share one.
    pub fields: Vec<LocalId>,
    /// The parameters, then the other locals that some wait keeps.
    pub kept: Vec<Kept>,
    /// Whether every way through it leads to a timed wait.
    pub ends_turn: bool,
    /// Whether it is so long that every local is a field, which lets its code be cut into several Rust functions.
    pub spilled: bool,
    pub size: Size,
    /// Whether it is compiled for speed, and for the game's own host, rather than to be quick to build.
    pub is_hot: bool,
    /// The most hot functions in a chain of waiting calls that starts with it.
    pub hot_chain: usize,
    /// If it is hot, waits and is small enough to be inlined in its callers: its code, with its callees'.
    pub inline_weight: Option<usize>,
    /// Whether it never waits, is small, and is called from a loop or from a hot function that waits.
    pub is_inlined_helper: bool,
}

impl Machine {
    /// The blocks that no other holds: those of its states, and of its defers.
    pub fn roots(&self) -> impl Iterator<Item = BlockId> {
        self.states.iter().map(|state| state.block).chain(self.defers.iter().map(|defer| defer.block))
    }

    /// Whether nothing but a fault keeps it from going on to the next op.
    pub fn goes_straight_on(&self, op: &Op) -> bool {
        match op {
            Op::If(_, then, otherwise) => {
                [then, otherwise].iter().flat_map(|&&side| &self.blocks[side]).all(|op| self.goes_straight_on(op))
            }
            _ => {
                matches!(
                    op,
                    Op::Let(..)
                        | Op::Assign(..)
                        | Op::Do(_)
                        | Op::Count(_)
                        | Op::DebugPoint(_)
                        | Op::Reach(_)
                        | Op::RunDefers(_)
                )
            }
        }
    }
}

#[derive(Clone)]
pub struct Region {
    /// The first is its start.
    pub states: Vec<StateId>,
    pub defers: Range<DeferId>,
    /// The `race` or `sync` that it is a branch of, and which branch.
    pub branch_of: Option<(WaitId, usize)>,
    pub size: Size,
}

#[derive(Clone)]
pub struct State {
    pub kind: StateKind,
    pub region: RegionId,
    pub block: BlockId,
    /// Whether its code stands in place of each `Goto` to it, so that it needs no variant.
    pub inline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Start,
    /// The head of a loop that has a wait in it.
    Loop,
    /// Where paths meet after a wait.
    Join,
    /// Its block runs when the wait is over.
    Wait(WaitId),
}

#[derive(Clone)]
pub struct WaitSite {
    pub kind: Suspension,
    pub span: Span,
    pub region: RegionId,
    pub state: StateId,
    pub is_in_loop: bool,
}

impl WaitSite {
    pub fn is_timed(&self) -> bool {
        matches!(self.action_kind(), Some(ActionKind::Wait(wait)) if wait.is_timed())
    }

    pub fn action(&self) -> Option<&Action> {
        if let Suspension::Action(action) = &self.kind { Some(action) } else { None }
    }

    pub fn table_kind(&self) -> WaitKind {
        match &self.kind {
            Suspension::Fork { race: true, .. } => WaitKind::Race,
            Suspension::Fork { race: false, .. } => WaitKind::Sync,
            Suspension::Action(action) => match action.kind {
                ActionKind::Wait(Wait::Yield) => WaitKind::Yield,
                ActionKind::Wait(Wait::Frames) => WaitKind::Frames,
                ActionKind::Wait(Wait::Seconds) => WaitKind::Seconds,
                ActionKind::Wait(Wait::Forever) => WaitKind::Forever,
                ActionKind::Wait(Wait::Event { .. }) => WaitKind::Event,
                ActionKind::Wait(Wait::NextEvent(_)) => WaitKind::NextEvent,
                ActionKind::Wait(Wait::Task) => WaitKind::Task,
                ActionKind::Wait(Wait::Child(_) | Wait::Handler(_)) => WaitKind::Child,
                ActionKind::Wait(Wait::Host(_)) => WaitKind::Ticket,
                _ if action.is_jump() => WaitKind::Jump,
                _ => WaitKind::Call,
            },
        }
    }

    pub fn action_kind(&self) -> Option<&ActionKind> {
        self.action().map(|action| &action.kind)
    }
}

#[derive(Clone)]
pub enum Suspension {
    /// A wait, or a call of a function that waits.
    Action(Box<Action>),
    Fork {
        race: bool,
        branches: Vec<RegionId>,
    },
}

#[derive(Clone)]
pub struct Defer {
    pub block: BlockId,
    /// The defers within it.
    pub nested: Range<DeferId>,
    /// There is none for the defer that closes an `Events` loop.
    pub fingerprint: Option<u32>,
    /// The waits at which it has been reached.
    pub waits: Range<WaitId>,
}

#[derive(Clone)]
pub struct Kept {
    pub local: LocalId,
    pub waits: Range<WaitId>,
    /// The first wait after which it is never read.
    pub unread_from: WaitId,
}

#[derive(Clone, Debug)]
pub enum Op {
    Let(LocalId, Option<Expr>),
    Assign(Place, Expr),
    /// An action that does not wait.
    Do(Box<Action>),
    Count(Span),
    DebugPoint(Span),
    If(Expr, BlockId, BlockId),
    /// These two have no wait in them.
    Loop(Label, BlockId),
    Block(Label, BlockId),
    Break(Label),
    Reach(DeferId),
    /// Runs those of the defers that were reached, last first.
    RunDefers(Range<DeferId>),
    Goto(StateId),
    Begin(WaitId),
    Return(Option<Expr>),
    /// Ends a branch, by the jump of this number if any.
    Exit(Option<usize>),
    /// After a `race` or `sync`: runs the block if a branch was left by the jump of this number.
    OnJump(usize, BlockId),
    /// Waits for ever.
    Stall,
}

impl Op {
    /// The blocks directly within it.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + use<> {
        match *self {
            Self::If(_, then, otherwise) => [Some(then), Some(otherwise)],
            Self::Loop(_, body) | Self::Block(_, body) | Self::OnJump(_, body) => [Some(body), None],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }
}

/// An upper bound on a machine's Rust type, which decides what is held inline.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub bytes: usize,
    pub align: usize,
    /// How deep its types nest.
    pub depth: usize,
    /// Whether cancelling it can have anything to do.
    pub unwinds: bool,
    /// Whether it holds nothing on the heap.
    pub is_copy: bool,
}
