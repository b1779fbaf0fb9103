//! The syntax tree. Chains of operators, suffixes and `else if`s are flat, so only brackets make it deep.

pub use super::token::Digits;
use super::token::Word;
use crate::{limits, span::Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: Word,
    pub span: Span,
}

#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub shared: bool,
    pub span: Span,
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant)] // A file has few items, and never moves them.
pub enum ItemKind {
    /// `in Entity`
    Header(Name),
    /// `module Mines`
    Module(Name),
    Function(Signature, Block),
    Variable(Storage, Field),
    Struct(Name, Vec<Field>),
    Event(Name, Vec<Field>),
    Enum(Name, Vec<Variant>),
    Handle(Name),
    Scope {
        name: Name,
        parent: Option<Name>,
        members: Vec<Member>,
    },
    Script {
        name: Name,
        scope: Option<Name>,
        items: Vec<Item>,
    },
    /// With its title.
    Test(Name, Block),
    Statement(Statement),
}

#[derive(Debug)]
pub struct Variant {
    pub name: Name,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Const,
    State,
    Param,
    Global,
}

#[derive(Debug)]
pub struct Member {
    pub kind: MemberKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum MemberKind {
    This(Type),
    Function { signature: Signature, waits: bool, shared: bool },
    Handler(Vec<Name>, Signature),
    Event(Name, Vec<Field>),
    Broken,
}

#[derive(Debug)]
pub struct Signature {
    pub name: Name,
    /// There are none after a syntax error among them.
    pub parameters: Option<Vec<Field>>,
    pub result: Option<Type>,
}

/// A parameter, a field, or a variable with its first value.
#[derive(Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Option<Type>,
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub optional: bool,
    pub span: Span,
}

#[derive(Debug)]
pub enum TypeKind {
    Named(Name),
    List(Box<Type>),
    Map(Box<[Type; 2]>),
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub label: Option<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Var(Field),
    /// `var door = Linked() else { return }`
    VarElse(Field, Block),
    /// With the operator of `+=` and its like.
    Assign {
        target: Expr,
        operator: Option<Operator>,
        value: Expr,
    },
    Expr(Expr),
    If {
        arms: Vec<(Condition, Block)>,
        otherwise: Option<Block>,
    },
    While(Condition, Block),
    /// The head is missing after a syntax error in it.
    For(Option<ForHead>, Block),
    Switch(Expr, Vec<Case>),
    Race(Vec<Block>),
    Sync(Vec<Block>),
    Defer(Block),
    Choose {
        menu: Call,
        options: Vec<Choice>,
        otherwise: Option<Block>,
    },
    Once(Block, Option<Block>),
    /// A call, perhaps after a module's name.
    Jump(Expr),
    /// The call has the event and its filter as arguments.
    Skippable(Call, Block),
    /// The function that it stands in for, and the names of its parameters.
    Mock(Name, Vec<Name>, Block),
    Yield,
    /// With the label of the loop, if it names one.
    Break(Option<Name>),
    Continue(Option<Name>),
    Return(Option<Expr>),
    Broken,
}

/// An `option` of a `choose`.
#[derive(Debug)]
pub struct Choice {
    pub label: Option<Name>,
    pub keyword: Span,
    pub text: Expr,
    pub condition: Option<Expr>,
    pub is_once: bool,
    pub body: Block,
}

#[derive(Debug)]
pub struct Condition {
    /// The `v` of `if (var v = a)`.
    pub binding: Option<Name>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct ForHead {
    /// The `i` of `for (i, x in xs)`.
    pub index: Option<Name>,
    pub name: Name,
    pub sequence: Sequence,
    /// What follows `by`.
    pub step: Option<Expr>,
}

/// What a loop goes through, or a case matches.
#[derive(Debug)]
pub enum Sequence {
    Range(Range),
    Single(Expr),
}

#[derive(Debug)]
pub struct Range {
    pub first: Expr,
    pub end: Expr,
    pub inclusive: bool,
}

#[derive(Debug)]
pub struct Case {
    /// Empty for `default`.
    pub values: Vec<Sequence>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Operator {
    pub symbol: &'static str,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(u64),
    Float(f64),
    Bool(bool),
    None,
    Text(Vec<TextPart>),
    Line(Line),
    List(Vec<Expr>),
    Map(Vec<MapEntry>),
    This,
    Name(Name),
    /// `global.gold`
    Global(Name),
    Call(Call),
    Suffixed(Box<Expr>, Vec<Suffix>),
    /// The operators stand in source order.
    Prefixed(Vec<Operator>, Box<Expr>),
    /// Operators of one precedence.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// `a ? b : c ? d : e`, with how deep other conditionals nest between a `?` and its `:`.
    Conditional {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
        depth: usize,
    },
    Spawn {
        modes: Vec<Name>,
        /// A call, perhaps after a module's name or a handle.
        callee: Box<Expr>,
        owner: Option<Box<Expr>>,
    },
    As(Box<Expr>, Box<Expr>),
    /// `x => x.price`, which only a method's first argument can be.
    Lambda(Name, Box<Expr>),
    /// Stands for conditionals nested past the limit.
    TooDeep,
    Broken,
}

/// A key and its value.
pub type MapEntry = [Expr; 2];

#[derive(Clone, Debug)]
pub enum TextPart {
    Text(Word),
    Insertion(Expr, Digits),
    /// Each form has a word or a number before it.
    Plural(Expr, Vec<(Name, Vec<TextPart>)>),
}

#[derive(Clone, Debug)]
pub struct Line {
    /// What follows the `$`, which may be nothing.
    pub name: Word,
    pub parts: Vec<TextPart>,
}

#[derive(Clone, Debug)]
pub enum Suffix {
    Field(Name),
    Index(Expr, Span),
    Method(Call),
    /// The `?` of `?.`
    IfPresent(Span),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Argument>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

impl Name {
    /// A name of a module, as in `Mines.Intro`.
    pub fn qualified(module: &Self, member: &Self) -> Self {
        Self { text: format!("{}.{}", module.text, member.text).into(), span: module.span.to(member.span) }
    }

    /// The place of the name without its module's.
    pub fn own_span(&self) -> Span {
        let Some((_, member)) = self.text.split_once('.') else { return self.span };
        Span { start: self.span.end.saturating_sub(member.len() as u32), ..self.span }
    }

    /// Whether it is `_`, which any number of locals may be called.
    pub fn is_blank(&self) -> bool {
        &*self.text == "_"
    }
}

impl Statement {
    /// The blocks directly within it.
    pub fn blocks(&self) -> Vec<&Block> {
        use StatementKind::*;
        match &self.kind {
            VarElse(_, block)
            | While(_, block)
            | For(_, block)
            | Defer(block)
            | Skippable(_, block)
            | Mock(.., block) => vec![block],
            If { arms, otherwise } => arms.iter().map(|(_, block)| block).chain(otherwise).collect(),
            Switch(_, cases) => cases.iter().map(|case| &case.body).collect(),
            Race(branches) | Sync(branches) => branches.iter().collect(),
            Choose { options, otherwise, .. } => options.iter().map(|option| &option.body).chain(otherwise).collect(),
            Once(first, later) => [first].into_iter().chain(later).collect(),
            Var(_) | Assign { .. } | Expr(_) | Jump(_) | Yield | Break(_) | Continue(_) | Return(_) | Broken => {
                Vec::new()
            }
        }
    }
}

impl Suffix {
    pub fn span(&self) -> Span {
        match self {
            Self::Field(name) => name.span,
            Self::Index(_, span) | Self::IfPresent(span) => *span,
            Self::Method(call) => call.span,
        }
    }
}

impl Expr {
    pub fn base_and_suffixes(&self) -> (&Self, &[Suffix]) {
        if let ExprKind::Suffixed(base, suffixes) = &self.kind { (base, suffixes) } else { (self, &[]) }
    }

    /// Its value, if it is an `int` in digits, with or without a sign.
    pub fn whole_number(&self) -> Option<i128> {
        match &self.kind {
            ExprKind::Int(number) => Some(i128::from(*number)),
            ExprKind::Prefixed(signs, operand) if matches!(signs[..], [Operator { symbol: "-", .. }]) => {
                operand.whole_number().map(|number| -number)
            }
            _ => None,
        }
    }

    pub(super) fn chain(first: Self, rest: Vec<(Operator, Self)>, span: Span) -> Self {
        Self { span, kind: ExprKind::Chain(Box::new(first), rest) }
    }

    pub(super) fn conditional(arms: Vec<(Self, Self)>, otherwise: Self, span: Span) -> Self {
        let depth_of = |(_, value): &(Self, Self)| match value.kind {
            ExprKind::Conditional { depth, .. } => depth,
            ExprKind::TooDeep => limits::NESTING,
            _ => 0,
        };
        let depth = arms.iter().map(depth_of).max().unwrap_or(0) + 1;
        let otherwise = Box::new(otherwise);
        let kind =
            if depth > limits::NESTING { ExprKind::TooDeep } else { ExprKind::Conditional { arms, otherwise, depth } };
        Self { kind, span }
    }
}
