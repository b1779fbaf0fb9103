//! One entry in a list of completions.

pub struct Offer {
    pub label: String,
    pub kind: Kind,
    pub rank: Rank,
    pub insertion: Insertion,
    /// As a script would declare it.
    pub source: Option<String>,
    /// In Markdown. It may be empty.
    pub explanation: String,
    pub waits: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Argument,
    Constant,
    Enum,
    Event,
    Field,
    Function,
    Keyword,
    Method,
    Scope,
    Struct,
    Variable,
    Variant,
}

/// The order of the list, where what has been typed does not decide it.
#[derive(Clone, Copy)]
pub enum Rank {
    Fitting,
    Local,
    Declared,
    BuiltIn,
    Keyword,
}

pub enum Insertion {
    Label,
    Text(String),
    /// The head of a function, which a body should follow.
    Head(String),
}

impl Offer {
    pub(super) fn new(label: impl Into<String>, kind: Kind, rank: Rank) -> Self {
        Self {
            label: label.into(),
            kind,
            rank,
            insertion: Insertion::Label,
            source: None,
            explanation: String::new(),
            waits: false,
        }
    }
}
