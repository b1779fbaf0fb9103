//! One function, as the register machine runs it.
//!
//! A call has two banks of registers. *Words* hold scalars, without a tag, and *values* hold all else. The operands of an
//! instruction are words unless it says otherwise, and `then` is the index of an instruction.

use crate::{
    builtins::Builtin,
    hir::{Modes, Owner, Type},
    ir::{DeferId, IdList, RegionId, WaitId},
    span::Span,
};
use std::ops::Range;
use waitscript_core::{Scalar, Value};

#[derive(Default)]
pub struct Routine {
    pub instructions: Vec<Instruction>,
    /// By instruction: where it faults.
    pub spans: Vec<Span>,
    /// What the registers hold as a call begins.
    pub first_words: Vec<u64>,
    pub first_values: Vec<Value>,
    /// By local. The parameters come first.
    pub locals: Vec<Option<Register>>,
    /// By field of the machine.
    pub fields: Vec<Register>,
    /// By region: its first instruction.
    pub starts: IdList<RegionId, u32>,
    pub waits: IdList<WaitId, WaitPoint>,
    pub defers: IdList<DeferId, DeferPoint>,
    pub constants: Vec<Value>,
    pub paths: Vec<Path>,
    pub on_words: Vec<(&'static Builtin, [u32; 3])>,
    pub computations: Vec<Operation<Computation>>,
    pub effects: Vec<Operation<Effect>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    Word(u32, Scalar),
    Value(u32),
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Word(u32, Scalar),
    Copied(u32),
    /// A value that nothing reads again.
    Taken(u32),
    Constant(u32),
}

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Instruction {
    Set { to: u32, word: u64 },
    Copy { to: u32, from: u32 },
    This { to: u32 },
    Add { to: u32, a: u32, b: u32 },
    Subtract { to: u32, a: u32, b: u32 },
    Multiply { to: u32, a: u32, b: u32 },
    Divide { to: u32, a: u32, b: u32 },
    Remainder { to: u32, a: u32, b: u32 },
    AddConstant { to: u32, a: u32, b: i32 },
    MultiplyConstant { to: u32, a: u32, b: i32 },
    DivideConstant { to: u32, a: u32, b: i32 },
    RemainderConstant { to: u32, a: u32, b: i32 },
    /// These two divide by a power of two.
    Shift { to: u32, a: u32, bits: u32 },
    Mask { to: u32, a: u32, mask: u32 },
    AddFloats { to: u32, a: u32, b: u32 },
    SubtractFloats { to: u32, a: u32, b: u32 },
    MultiplyFloats { to: u32, a: u32, b: u32 },
    DivideFloats { to: u32, a: u32, b: u32 },
    Widen { to: u32, from: u32 },
    /// These two are for a `vec2`.
    Axis { to: u32, from: u32, axis: u8 },
    SetAxis { to: u32, from: u32, axis: u8 },
    /// Calls the built-in with this index in `on_words`.
    OnWords { to: u32, index: u32 },

    Jump { then: u32 },
    /// These jump if the comparison gives `when`.
    IfEqual { a: u32, b: u32, when: bool, then: u32 },
    IfLess { a: u32, b: u32, when: bool, then: u32 },
    IfEqualToConstant { a: u32, b: i32, when: bool, then: u32 },
    IfLessThanConstant { a: u32, b: i32, when: bool, then: u32 },
    IfFloatEqual { a: u32, b: u32, when: bool, then: u32 },
    IfFloatLess { a: u32, b: u32, when: bool, then: u32 },
    IfFloatAtMost { a: u32, b: u32, when: bool, then: u32 },
    Count,
    Work { units: u32 },

    /// These two reach an element of a list of scalars that is in a register, which needs no path.
    Element { to: u32, list: u32, index: u32 },
    SetElement { list: u32, index: u32, from: u32, scalar: Scalar },
    /// These look at what a path leads to.
    Read { to: u32, path: u32 },
    ReadAxis { to: u32, path: u32, axis: u8 },
    Length { to: u32, path: u32 },
    IsSome { to: u32, path: u32 },
    /// `to` is a value, in this and the next.
    ReadValue { to: u32, path: u32 },
    SetValue { to: u32, from: Argument },
    Write { path: u32, from: Argument },
    WriteAxis { path: u32, from: u32, axis: u8 },
    /// Empties these values. A list that one still held would be copied when it is next changed.
    Clear { first: u32, end: u32 },
    /// By its index in `computations`.
    Compute(u32),

    /// The rest need more than the registers, the variables and the scheduler.
    Act(u32),
    RunDefers { first: DeferId, end: DeferId },
    Begin(WaitId),
    Return(Option<Argument>),
    /// Ends a branch, by the jump of this number if any.
    Exit(Option<u32>),
    Stall,
    DebugPoint,
}

impl Instruction {
    /// Where it may jump to, and on which outcome.
    pub(super) fn jump(&mut self) -> Option<(&mut u32, Option<&mut bool>)> {
        match self {
            Self::Jump { then } => Some((then, None)),
            Self::IfEqual { when, then, .. }
            | Self::IfLess { when, then, .. }
            | Self::IfEqualToConstant { when, then, .. }
            | Self::IfLessThanConstant { when, then, .. }
            | Self::IfFloatEqual { when, then, .. }
            | Self::IfFloatLess { when, then, .. }
            | Self::IfFloatAtMost { when, then, .. } => Some((then, Some(when))),
            _ => None,
        }
    }
}

/// The way to a part of a variable, which is followed without copying what is around that part.
#[derive(Clone, Debug)]
pub struct Path {
    pub root: Root,
    pub steps: Vec<PathStep>,
}

#[derive(Clone, Copy, Debug)]
pub enum Root {
    Value(u32),
    Constant(u32),
    /// By its position.
    Global(u32),
    State {
        file: u32,
        per_owner: bool,
        position: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum PathStep {
    Field(u32),
    /// The word that holds the index.
    Index(u32, Span),
    Key(Argument, Span),
}

/// What has too many operands for an instruction.
pub struct Operation<Kind> {
    pub kind: Kind,
    pub arguments: Box<[Argument]>,
    pub result: Option<Register>,
    pub span: Span,
    /// The line and column of that.
    pub place: (u32, u32),
}

pub enum Computation {
    /// With the path that it changes, if it does.
    Builtin(&'static Builtin, Option<u32>),
    Struct,
    List,
    Map,
    /// Each part's type, and a float's decimals.
    Text(Box<[(Type, Option<u8>)]>),
}

pub enum Effect {
    /// A call of either kind, with the handle in this word as `this`.
    OnHandle {
        kind: u8,
        word: u32,
        effect: Box<Operation<Effect>>,
    },
    Call(u32),
    /// By handler, within `OnHandle`.
    CallAttached(u32),
    Host(HostUse),
    Print,
    Emit(u32),
    /// With the kind of handle, if the last argument is the owner.
    Spawn {
        function: u32,
        modes: Modes,
        owner: Owner,
        kind: u8,
    },
    /// The last argument is the handle.
    SpawnAttached {
        handler: u32,
        modes: Modes,
        kind: u8,
    },
    Listen(Filter),
    /// The argument of these two is the listener.
    CheckBacklog,
    StopListening,
}

#[derive(Clone, Copy)]
pub struct HostUse {
    pub function: u32,
    /// Whether an argument may hold a list, which must be copied for the host.
    pub takes_lists: bool,
}

/// The arguments are the values of the fields whose bits are set.
#[derive(Clone, Copy)]
pub struct Filter {
    pub event: u32,
    pub fields: u64,
}

pub struct WaitPoint {
    pub operation: Operation<Pause>,
    /// The values that are not needed once it has begun.
    pub spent: Range<u32>,
    /// Whether its result may hold a list or string.
    pub gives_much: bool,
    pub then: u32,
}

pub enum Pause {
    Yield,
    Frames,
    Seconds,
    Forever,
    Event(Filter),
    /// The argument is the listener.
    NextEvent,
    Task,
    /// Without a result of its own, it gives whether the script returned.
    Child {
        has_result: bool,
    },
    Host(HostUse),
    Call(u32),
    Jump(u32),
    /// It gives 0, or one more than the number of the jump by which a branch was left.
    Fork {
        race: bool,
        branches: Box<[RegionId]>,
    },
}

pub struct DeferPoint {
    pub start: u32,
    /// The words that say whether it is pending, and what `Cancelled()` gives in it.
    pub reached: u32,
    pub cancelled: u32,
}
