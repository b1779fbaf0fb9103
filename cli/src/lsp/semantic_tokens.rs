//! Colours, as the protocol names and packs them.

use super::positions;
use lsp_types::{Position, Range};
use serde_json::{Value, json};
use waitscript_compiler::__private::ide::{
    Snapshot,
    colours::{Colour, Kind, Quality},
};

const TYPES: [(Kind, &str); 15] = [
    (Kind::Function, "function"),
    (Kind::Method, "method"),
    (Kind::Variable, "variable"),
    (Kind::Parameter, "parameter"),
    (Kind::Property, "property"),
    (Kind::Struct, "struct"),
    (Kind::Enum, "enum"),
    (Kind::Variant, "enumMember"),
    (Kind::Event, "event"),
    (Kind::Type, "type"),
    (Kind::Scope, "namespace"),
    (Kind::Keyword, "keyword"),
    (Kind::Comment, "comment"),
    (Kind::String, "string"),
    (Kind::Number, "number"),
];

type Applies = fn(&Colour) -> bool;

/// `async` is the protocol's nearest word for waiting.
const MODIFIERS: [(&str, Applies); 5] = [
    ("async", |colour| colour.waits),
    ("declaration", |colour| colour.is_declaration),
    ("readonly", |colour| colour.quality == Some(Quality::ReadOnly)),
    ("static", |colour| colour.quality == Some(Quality::Lasting)),
    ("defaultLibrary", |colour| colour.quality == Some(Quality::BuiltIn)),
];

pub fn legend() -> Value {
    json!({ "tokenTypes": TYPES.map(|(_, name)| name), "tokenModifiers": MODIFIERS.map(|(name, _)| name) })
}

/// Five numbers for each token.
pub fn packed(snapshot: &Snapshot, colours: &[Colour]) -> Vec<u32> {
    let (mut data, mut last) = (Vec::new(), Position::default());
    for colour in colours {
        let kind = TYPES.iter().position(|&(kind, _)| kind == colour.kind).expect("the legend has every kind") as u32;
        let modifiers = MODIFIERS.iter().enumerate().map(|(bit, (_, applies))| u32::from(applies(colour)) << bit).sum();
        let Range { start, end } = positions::range(snapshot, colour.span);
        let column = start.character - if start.line == last.line { last.character } else { 0 };
        data.extend([start.line - last.line, column, end.character - start.character, kind, modifiers]);
        last = start;
    }
    data
}
