//! Semantic tokens: what each word is, and which calls wait.

use super::view::View;
use lsp_types::{Position, Range};
use serde_json::{Value, json};
use waitscript_compiler::__private::{
    Span, builtin_constant,
    editor::{self, Meaning, Role, Symbol, Token},
};

const TYPES: [&str; 15] = [
    "function",
    "method",
    "variable",
    "parameter",
    "property",
    "struct",
    "enum",
    "enumMember",
    "event",
    "type",
    "namespace",
    "keyword",
    "comment",
    "string",
    "number",
];
/// `async` is the protocol's nearest word for waiting, and `static` marks what outlives a call.
const MODIFIERS: [&str; 5] = ["async", "declaration", "readonly", "static", "defaultLibrary"];

pub fn legend() -> Value {
    json!({ "tokenTypes": TYPES, "tokenModifiers": MODIFIERS })
}

/// Five numbers for each token, as the protocol packs them. An editor with a grammar of its own wants only names.
pub fn tokens(view: &View, file: u32, names_only: bool) -> Vec<u32> {
    let name = |(span, meaning): &(Span, Meaning)| {
        let (kind, modifier) = classify(view, meaning);
        let applies = |name: &str| match name {
            "async" => view.waits(meaning),
            "declaration" => view.declaration(meaning) == Some(*span),
            _ => name == modifier,
        };
        (*span, kind, MODIFIERS.iter().enumerate().map(|(bit, name)| u32::from(applies(name)) << bit).sum())
    };
    let mut all: Vec<_> = view.uses.iter().filter(|(span, _)| span.file == file).map(name).collect();
    if !names_only {
        all.extend(
            lexical(view.snapshot.text(file))
                .into_iter()
                .map(|(start, end, kind)| (Span { file, start, end }, kind, 0)),
        );
        all.retain(|(span, ..)| span.start < span.end);
        // A special word that stands as a name is in both lists.
        all.sort_by_key(|(span, ..)| span.start);
        all.dedup_by_key(|(span, ..)| span.start);
    }
    let (mut data, mut last) = (Vec::new(), Position::default());
    for (span, kind, modifiers) in all {
        let kind = TYPES.iter().position(|&known| known == kind).expect("the legend has every type") as u32;
        let Range { start, end } = view.snapshot.range(span);
        let column = start.character - if start.line == last.line { last.character } else { 0 };
        data.extend([start.line - last.line, column, end.character - start.character, kind, modifiers]);
        last = start;
    }
    data
}

/// The start, end and type of each keyword, literal and line of a comment.
fn lexical(text: &str) -> Vec<(u32, u32, &'static str)> {
    let lexed = editor::lex(text);
    let kind = |token: &Token| match token {
        Token::Int(_) | Token::Float(_) => Some("number"),
        Token::OpenQuote | Token::Text(_) | Token::CloseQuote => Some("string"),
        _ => Token::keyword(token.spelling()?).map(|_| "keyword"),
    };
    let mut all: Vec<_> =
        lexed.tokens.iter().filter_map(|(start, token, end)| Some((*start, *end, kind(token)?))).collect();
    for comment in lexed.comments {
        let mut start = comment.start;
        for line in text[start as usize..comment.end as usize].split(['\r', '\n']) {
            all.push((start, start + line.len() as u32, "comment"));
            start += line.len() as u32 + 1;
        }
    }
    all
}

fn classify(view: &View, meaning: &Meaning) -> (&'static str, &'static str) {
    match meaning {
        Meaning::Local(span) => match view.locals[span].role {
            Role::Parameter => ("parameter", ""),
            Role::Variable => ("variable", ""),
            Role::LoopVariable => ("variable", "readonly"),
        },
        Meaning::Symbol(Symbol::Function(_) | Symbol::Host(_)) | Meaning::Handler(_) => ("function", ""),
        Meaning::Symbol(Symbol::Const(_)) => ("variable", "readonly"),
        Meaning::Symbol(Symbol::State(_) | Symbol::Global(_)) => ("variable", "static"),
        Meaning::Symbol(Symbol::Named(id)) if view.program.types[*id].is_event => ("event", ""),
        Meaning::Symbol(Symbol::Named(id)) if view.program.types[*id].variants.is_empty() => ("struct", ""),
        Meaning::Symbol(Symbol::Named(_)) => ("enum", ""),
        Meaning::Symbol(Symbol::Handle(_)) => ("type", ""),
        Meaning::Field(_) | Meaning::Axis(_) => ("property", ""),
        Meaning::Variant(..) => ("enumMember", ""),
        Meaning::Scope(_) => ("namespace", ""),
        Meaning::This(_) => ("keyword", ""),
        Meaning::BuiltIn(name) if builtin_constant(name).is_some() => ("variable", "readonly"),
        Meaning::BuiltIn(_) => ("function", "defaultLibrary"),
        Meaning::BuiltInType(_) => ("type", "defaultLibrary"),
        Meaning::Method(_) => ("method", "defaultLibrary"),
    }
}
