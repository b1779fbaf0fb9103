//! The lowered program: each function as states, with structured code between them.
//!
//! Every path through a state's block ends in `Goto`, `Begin`, `Return`, `Exit` or `Stall`.

use crate::{
    hir::{Action, ActionKind, Expr, Label, Local, LocalId, Place},
    sources::Span,
};
use std::ops::Range;

pub type BlockId = usize;
pub type StateId = usize;
pub type RegionId = usize;
/// Waits and defers are each numbered in source order.
pub type WaitId = usize;
pub type DeferId = usize;

#[derive(Default)]
pub struct Machine {
    /// The function's locals, then those that lowering added.
    pub locals: Vec<Local>,
    pub blocks: Vec<Vec<Op>>,
    pub states: Vec<State>,
    /// The function's body, then each branch of a `race` or `sync`.
    pub regions: Vec<Region>,
    pub waits: Vec<WaitSite>,
    pub defers: Vec<Defer>,
    /// By local: the field that holds it, if it outlives the code of one state.
    pub storage: Vec<Option<usize>>,

    /// By field: the first local that it holds. Locals that never live together may share one.
    pub fields: Vec<LocalId>,
    /// The parameters, then the other locals that some wait keeps.
    pub kept: Vec<Kept>,
    /// Whether it is so long that every local is a field, which lets its code be cut into several Rust functions.
    pub spilled: bool,
    pub size: Size,
    /// Whether it is compiled for speed, and for the game's own host, rather than to be quick to build.
    pub is_hot: bool,
    /// The most hot functions in a chain of waiting calls that starts with it.
    pub hot_chain: usize,
    /// If it is hot, waits and is small enough to be inlined in its callers: its code, with its callees'.
    pub inline_weight: Option<usize>,
    /// Whether it is inlined, starts with a timed wait whatever happens, and has no loop: so it returns in many turns.
    pub is_brief: bool,
    /// Whether it never waits, is small, and is called from a loop or from a hot function that waits.
    pub is_inlined_helper: bool,
}

impl Machine {
    /// The outermost ones, apart from the indexes of places.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let waits = self
            .waits
            .iter()
            .flat_map(|wait| if let Suspension::Action(action) = &wait.kind { &action.arguments[..] } else { &[] });
        waits.chain(self.blocks.iter().flatten().flat_map(|op| match op {
            Op::Let(_, Some(value)) | Op::Assign(_, value) | Op::If(value, ..) | Op::Return(Some(value)) => {
                std::slice::from_ref(value)
            }
            Op::Do(action) => &action.arguments,
            _ => &[],
        }))
    }

    /// Whether nothing but a fault keeps it from going on to the next op.
    pub fn goes_straight_on(&self, op: &Op) -> bool {
        match op {
            Op::If(_, then, otherwise) => {
                [then, otherwise].iter().flat_map(|&&side| &self.blocks[side]).all(|op| self.goes_straight_on(op))
            }
            _ => {
                matches!(op, Op::Let(..) | Op::Assign(..) | Op::Do(_) | Op::Count(_) | Op::Reach(_) | Op::RunDefers(_))
            }
        }
    }
}

pub struct Region {
    /// The first is its start.
    pub states: Vec<StateId>,
    pub defers: Range<DeferId>,
    /// The `race` or `sync` that it is a branch of, and which branch.
    pub branch_of: Option<(WaitId, usize)>,
    pub size: Size,
}

pub struct State {
    pub kind: StateKind,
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

pub struct WaitSite {
    pub kind: Suspension,
    pub span: Span,
    pub region: RegionId,
    pub state: StateId,
}

impl WaitSite {
    pub fn is_timed(&self) -> bool {
        matches!(self.action_kind(), Some(ActionKind::Wait(wait)) if wait.is_timed())
    }

    pub fn action_kind(&self) -> Option<&ActionKind> {
        let Suspension::Action(action) = &self.kind else { return None };
        Some(&action.kind)
    }
}

pub enum Suspension {
    /// A wait, or a call of a function that waits.
    Action(Box<Action>),
    Fork {
        race: bool,
        branches: Vec<RegionId>,
    },
}

pub struct Defer {
    pub block: BlockId,
    /// The defers within it.
    pub nested: Range<DeferId>,
    /// There is none for the defer that closes an `Events` loop.
    pub fingerprint: Option<u32>,
    /// The waits at which it has been reached.
    pub waits: Range<WaitId>,
}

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
