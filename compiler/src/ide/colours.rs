//! What each word is, and which calls wait.

use super::{stages, view::View};
use crate::{
    builtins,
    check::{Meaning, Role},
    resolve::Symbol,
    span::Span,
    syntax::Token,
};

pub struct Colour {
    pub span: Span,
    pub kind: Kind,
    pub quality: Option<Quality>,
    pub waits: bool,
    pub is_declaration: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Method,
    Variable,
    Parameter,
    Property,
    Struct,
    Enum,
    Variant,
    Event,
    Type,
    Scope,
    Keyword,
    Comment,
    String,
    Number,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    ReadOnly,
    /// It outlives a call.
    Lasting,
    BuiltIn,
}

/// In source order. An editor with a grammar of its own wants only names.
pub fn of_file(view: &View, file: u32, names_only: bool) -> Vec<Colour> {
    let name = |&(span, ref meaning): &(Span, Meaning)| {
        let (kind, quality) = classify(view, meaning);
        Colour {
            span,
            kind,
            quality,
            waits: view.waits(meaning),
            is_declaration: view.declaration(meaning) == Some(span),
        }
    };
    let mut all: Vec<_> = view.uses.iter().filter(|(span, _)| span.file == file).map(name).collect();
    if !names_only {
        let plain = |(start, end, kind)| Colour {
            span: Span { file, start, end },
            kind,
            quality: None,
            waits: false,
            is_declaration: false,
        };
        all.extend(lexical(view.snapshot.text(file)).into_iter().map(plain));
        all.retain(|colour| colour.span.start < colour.span.end);
        // A special word that stands as a name is in both lists.
        all.sort_by_key(|colour| colour.span.start);
        all.dedup_by_key(|colour| colour.span.start);
    }
    all
}

/// The start, end and kind of each keyword, and each line of a literal or comment.
fn lexical(text: &str) -> Vec<(u32, u32, Kind)> {
    let lexed = stages::lex(text);
    let kind = |token: &Token| match token {
        Token::Int(_) | Token::Float(_) => Some(Kind::Number),
        Token::OpenQuote | Token::Text(_) | Token::CloseQuote | Token::Line(_) => Some(Kind::String),
        Token::Skippable | Token::Plural => Some(Kind::Keyword),
        _ => Token::keyword(token.spelling()?).map(|_| Kind::Keyword),
    };
    let tokens = lexed.tokens.iter().filter_map(|(start, token, end)| Some((*start, *end, kind(token)?)));
    let mut all = Vec::new();
    for (mut start, end, kind) in tokens.chain(lexed.comments.iter().map(|it| (it.start, it.end, Kind::Comment))) {
        for line in text[start as usize..end as usize].split(['\r', '\n']) {
            all.push((start, start + line.len() as u32, kind));
            start += line.len() as u32 + 1;
        }
    }
    all
}

fn classify(view: &View, meaning: &Meaning) -> (Kind, Option<Quality>) {
    match meaning {
        Meaning::Local(span) => match view.locals[span].role {
            Role::Parameter => (Kind::Parameter, None),
            Role::Variable => (Kind::Variable, None),
            Role::LoopVariable => (Kind::Variable, Some(Quality::ReadOnly)),
        },
        Meaning::Symbol(Symbol::Function(_) | Symbol::Host(_)) | Meaning::Handler(_) => (Kind::Function, None),
        Meaning::Symbol(Symbol::Const(_)) => (Kind::Variable, Some(Quality::ReadOnly)),
        Meaning::Symbol(Symbol::State(_) | Symbol::Global(_)) => (Kind::Variable, Some(Quality::Lasting)),
        Meaning::Symbol(Symbol::Named(id)) if view.program.types[*id].is_event => (Kind::Event, None),
        Meaning::Symbol(Symbol::Named(id)) if view.program.types[*id].variants.is_empty() => (Kind::Struct, None),
        Meaning::Symbol(Symbol::Named(_)) => (Kind::Enum, None),
        Meaning::Symbol(Symbol::Handle(_)) => (Kind::Type, None),
        Meaning::Field(_) | Meaning::Axis(_) => (Kind::Property, None),
        Meaning::Variant(..) => (Kind::Variant, None),
        Meaning::Scope(_) => (Kind::Scope, None),
        Meaning::This(_) => (Kind::Keyword, None),
        Meaning::BuiltIn(name) if builtins::is_value(name) => (Kind::Variable, Some(Quality::ReadOnly)),
        Meaning::BuiltIn(_) => (Kind::Function, Some(Quality::BuiltIn)),
        Meaning::BuiltInType(_) => (Kind::Type, Some(Quality::BuiltIn)),
        Meaning::Method(_) | Meaning::Query(_) => (Kind::Method, Some(Quality::BuiltIn)),
    }
}
