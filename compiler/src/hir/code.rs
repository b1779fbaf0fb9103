//! The bodies of functions. An expression may read and fault, but only a statement changes anything or waits.

use super::{FieldId, FunctionId, Modes, Type};
use crate::{builtins::Builtin, span::Span, syntax::Word};
use waitscript_core::Value;
pub use waitscript_core::tables::CHILDREN;

pub type LocalId = usize;
/// Names a loop or a block within one function.
pub type Label = usize;

/// That of the block in which a `choose` offers its options and gets an answer. No `break` names it.
pub const MENU: Label = Label::MAX;

#[derive(Clone, Debug)]
pub struct Local {
    /// For one that the script does not name, a word for what it holds.
    pub name: Word,
    /// What a saved game knows it by. Empty if no wait needs it.
    pub key: Word,
    pub ty: Type,
    pub span: Span,
    /// Whether it lives only until its last use, rather than to the end of its block.
    pub temporary: bool,
    /// Its first value, if that is a constant.
    pub first: Option<Value>,
}

impl Local {
    /// One that no wait keeps.
    pub fn passing(name: &str, value: &Expr) -> Self {
        Self { name: name.into(), key: "".into(), ty: value.ty.clone(), span: value.span, temporary: true, first: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Local(LocalId),
    Global(FieldId),
    State(FieldId),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    pub operands: Vec<Expr>,
    /// Kept low, since Rust's tools recurse over it.
    pub height: u32,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Value),
    /// A constant that holds a list or a struct, and so is made only once.
    Constant(FieldId),
    Read(Variable),
    /// The only read of a temporary.
    Take(LocalId),
    This,
    Cancelled,
    Field(FieldId),
    /// A field of the variant that an enum is known to be.
    Carried(FieldId),
    /// A vector's `x`, `y` or `z`.
    Axis(usize),
    /// The element of a list, or the value in a map; the span is that of the brackets.
    Index(Span),
    Apply(&'static Builtin, Span),
    Some,
    IsSome,
    /// The value of an optional that is known to hold one.
    Present,
    /// The next `int`, for a loop that has checked that there is one.
    Successor,
    /// For an enum with fields, the first operand is the variant.
    Struct,
    List,
    /// Its operands are a key and a value for each entry.
    Map,
    /// Joins its operands as text, floats with these numbers of decimals.
    Text(Vec<Option<u8>>),
    And,
    Or,
    /// Condition, then, otherwise.
    Choose,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub variable: Variable,
    pub path: Vec<Projection>,
}

#[derive(Clone, Debug)]
pub enum Projection {
    Field(FieldId),
    Axis(usize),
    /// The index is a literal or a local that is not the place's own variable.
    Index(Expr, Span),
    /// Likewise, in a map.
    Key(Expr, Span),
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// Without a value, the local is blank until it is assigned.
    Let(LocalId, Option<Expr>),
    Assign(Place, Expr),
    Do(Box<Action>),
    /// Counts a loop round against the limit.
    Count(Span),
    /// Does nothing, but a debugger may stop here.
    DebugPoint(Span),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// Repeats until it is left.
    Loop(Label, Vec<Statement>),
    Block(Label, Vec<Statement>),
    Break(Label),
    Return(Option<Expr>),
    /// The fingerprint is missing for the defer that closes an `Events` loop.
    Defer(Vec<Statement>, Option<u32>),
    Fork {
        race: bool,
        branches: Vec<Vec<Statement>>,
        span: Span,
    },
}

#[derive(Clone, Debug)]
pub struct Action {
    pub kind: ActionKind,
    pub arguments: Vec<Expr>,
    /// Whether the last argument is a handle, which is `this` while the call runs. The others then read nothing.
    pub is_on_handle: bool,
    /// A local that this declares, for the result.
    pub result: Option<LocalId>,
    pub span: Span,
    pub mark: Mark,
}

/// How a saved game recognises a wait.
#[derive(Clone, Debug, Default)]
pub struct Mark {
    pub text: u32,
    /// The fingerprint of the heads of the statements around it.
    pub context: u32,
    /// Those of the next statement in its block, and of all the rest of the block. Both are 0 at the end of one.
    pub sequel: (u32, u32),
    pub label: Option<Word>,
    pub purpose: Purpose,
}

/// What a call or a wait is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Plain,
    /// Its last argument has the options of a `choose`.
    Menu,
    /// The function is left, and the callee takes its place.
    Jump,
    /// It waits for the event of a `skippable`.
    Skip,
}

#[derive(Clone, Debug)]
pub enum ActionKind {
    Call(FunctionId),
    Host(usize),
    /// With the place that it changes, if it does.
    Builtin(&'static Builtin, Option<Place>),
    Print,
    Emit,
    Spawn {
        function: FunctionId,
        modes: Modes,
        owner: Owner,
    },
    /// Spawns a handler of the file that is attached to the last argument.
    SpawnAttached {
        handler: usize,
        modes: Modes,
    },
    /// Calls a handler with a result, of the file that is attached to the handle. Without one it gives `none`.
    CallAttached(usize),
    /// Opens an `Events` loop. The arguments are the values of the fields whose bits are set.
    Listen {
        event: usize,
        fields: u64,
    },
    CheckBacklog(LocalId),
    StopListening(LocalId),
    Wait(Wait),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Inherited,
    Nobody,
    LastArgument,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Yield,
    Frames,
    Seconds,
    Forever,
    Event {
        event: usize,
        fields: u64,
    },
    NextEvent(LocalId),
    Task,
    /// For the task of a call with `as`.
    Child(FunctionId),
    /// Likewise, for a handler on a handle.
    Handler(usize),
    Host(usize),
}

impl Action {
    pub fn is_jump(&self) -> bool {
        self.mark.purpose == Purpose::Jump
    }

    pub fn is_menu(&self) -> bool {
        self.mark.purpose == Purpose::Menu
    }

    /// Those for the callee's parameters, and the handle that it is called on.
    pub fn arguments_and_handle(&self) -> (&[Expr], Option<&Expr>) {
        let (own, handle) = self.arguments.split_at(self.arguments.len() - usize::from(self.is_on_handle));
        (own, handle.first())
    }
}

impl Wait {
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Yield | Self::Frames | Self::Seconds)
    }
}

impl Expr {
    pub fn new(kind: ExprKind, operands: Vec<Self>, ty: Type, span: Span) -> Self {
        let height = operands.iter().map(|operand| operand.height + 1).max().unwrap_or(0);
        Self { kind, ty, span, operands, height }
    }

    pub fn leaf(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self::new(kind, Vec::new(), ty, span)
    }

    pub fn literal(value: Value, ty: Type, span: Span) -> Self {
        Self::leaf(ExprKind::Literal(value), ty, span)
    }

    /// Applies an operation to this one operand.
    pub fn wrap(self, kind: ExprKind, ty: Type) -> Self {
        let span = self.span;
        Self::new(kind, vec![self], ty, span)
    }

    /// That of its own built-in. A division by a constant is a product.
    pub fn builtin_cost(&self) -> Option<u32> {
        let ExprKind::Apply(builtin, _) = self.kind else { return None };
        let is_product = matches!(builtin.rust, "div" | "rem") && matches!(self.operands[1].kind, ExprKind::Literal(_));
        Some(if is_product { 3 } else { builtin.cost })
    }

    /// Visits it and everything in it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.walk(visit));
    }
}

impl Place {
    pub fn local(local: LocalId) -> Self {
        Self { variable: Variable::Local(local), path: Vec::new() }
    }

    pub fn indexes(&self) -> impl Iterator<Item = &Expr> {
        self.path.iter().filter_map(|step| {
            if let Projection::Index(index, _) | Projection::Key(index, _) = step { Some(index) } else { None }
        })
    }
}

impl Statement {
    /// The blocks directly within it.
    pub fn blocks(&self) -> impl Iterator<Item = &[Self]> {
        let (few, many): ([Option<&Vec<_>>; 2], &[Vec<_>]) = match self {
            Self::If(_, then, otherwise) => ([Some(then), Some(otherwise)], &[]),
            Self::Loop(_, body) | Self::Block(_, body) | Self::Defer(body, _) => ([Some(body), None], &[]),
            Self::Fork { branches, .. } => ([None, None], branches),
            _ => ([None, None], &[]),
        };
        few.into_iter().flatten().chain(many).map(Vec::as_slice)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Vec<Self>> {
        let (few, many): ([Option<&mut Vec<_>>; 2], &mut [Vec<_>]) = match self {
            Self::If(_, then, otherwise) => ([Some(then), Some(otherwise)], &mut []),
            Self::Loop(_, body) | Self::Block(_, body) | Self::Defer(body, _) => ([Some(body), None], &mut []),
            Self::Fork { branches, .. } => ([None, None], branches),
            _ => ([None, None], &mut []),
        };
        few.into_iter().flatten().chain(many)
    }

    /// Its own outermost ones, apart from the indexes of places.
    pub fn expressions(&self) -> &[Expr] {
        match self {
            Self::Let(_, Some(value)) | Self::Assign(_, value) | Self::If(value, ..) | Self::Return(Some(value)) => {
                std::slice::from_ref(value)
            }
            Self::Do(action) => &action.arguments,
            _ => &[],
        }
    }

    pub fn expressions_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Let(_, Some(value)) | Self::Assign(_, value) | Self::If(value, ..) | Self::Return(Some(value)) => {
                std::slice::from_mut(value)
            }
            Self::Do(action) => &mut action.arguments,
            _ => &mut [],
        }
    }

    /// The place that it changes.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Assign(place, _) => Some(place),
            Self::Do(action) if let ActionKind::Builtin(_, place) = &action.kind => place.as_ref(),
            _ => None,
        }
    }

    /// Runs a built-in that gives nothing.
    pub fn builtin(builtin: &'static Builtin, place: Option<Place>, arguments: Vec<Expr>, span: Span) -> Self {
        let kind = ActionKind::Builtin(builtin, place);
        Self::Do(Box::new(Action { kind, arguments, is_on_handle: false, result: None, span, mark: Mark::default() }))
    }

    /// Whether it, or any statement within it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.blocks().flatten().any(|inner| inner.any(test))
    }
}

/// Whether control can reach the end of a block. The labels of the `break`s that it can reach are added to `left`.
pub fn completes(block: &[Statement], left: &mut std::collections::HashSet<Label>) -> bool {
    block.iter().all(|statement| match statement {
        Statement::Break(label) => {
            left.insert(*label);
            false
        }
        Statement::Return(_) => false,
        Statement::Do(action) => !matches!(action.kind, ActionKind::Wait(Wait::Forever)) && !action.is_jump(),
        Statement::If(_, then, otherwise) => completes(then, left) | completes(otherwise, left),
        Statement::Block(label, body) => completes(body, left) | left.contains(label),
        Statement::Loop(label, body) => {
            completes(body, left);
            left.contains(label)
        }
        Statement::Fork { race, branches, .. } => {
            let completing = branches.iter().filter(|branch| completes(branch, left)).count();
            if *race { completing > 0 } else { completing == branches.len() }
        }
        _ => true,
    })
}
