//! The compiler's answers in the protocol's types.

use super::positions::{location, range};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemLabelDetails, DocumentHighlight, DocumentSymbol, Documentation,
    Hover, HoverContents, InsertTextFormat, Location, MarkupContent, MarkupKind, OneOf, ParameterInformation,
    ParameterLabel, SignatureHelp, SignatureInformation, SymbolKind, TextEdit, WorkspaceEdit, WorkspaceSymbol,
};
use std::collections::HashMap;
use waitscript_compiler::__private::{
    Span,
    ide::{
        Snapshot,
        offer::{self, Insertion, Offer},
        outline::{self, Entry, Listed},
        signatures::{self, Overload},
    },
};

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn documentation(text: String) -> Option<Documentation> {
    (!text.is_empty()).then(|| Documentation::MarkupContent(markdown(text)))
}

pub fn hover(snapshot: &Snapshot, (span, text): (Span, String)) -> Hover {
    Hover { contents: HoverContents::Markup(markdown(text)), range: Some(range(snapshot, span)) }
}

pub fn completion(offer: Offer, takes_snippets: bool) -> CompletionItem {
    let (insert_text, insert_text_format) = match offer.insertion {
        Insertion::Label => (None, None),
        Insertion::Head(head) if takes_snippets => (Some(head + "\n{\n\t$0\n}"), Some(InsertTextFormat::SNIPPET)),
        Insertion::Head(text) | Insertion::Text(text) => (Some(text), None),
    };
    CompletionItem {
        sort_text: Some(format!("{}{}", offer.rank as u8, offer.label)),
        label: offer.label,
        label_details: offer
            .waits
            .then(|| CompletionItemLabelDetails { detail: None, description: Some("waits".into()) }),
        kind: Some(completion_kind(offer.kind)),
        detail: offer.source,
        documentation: documentation(offer.explanation),
        insert_text,
        insert_text_format,
        ..Default::default()
    }
}

fn completion_kind(kind: offer::Kind) -> CompletionItemKind {
    match kind {
        offer::Kind::Argument => CompletionItemKind::PROPERTY,
        offer::Kind::Constant => CompletionItemKind::CONSTANT,
        offer::Kind::Enum => CompletionItemKind::ENUM,
        offer::Kind::Event => CompletionItemKind::EVENT,
        offer::Kind::Field => CompletionItemKind::FIELD,
        offer::Kind::Function => CompletionItemKind::FUNCTION,
        offer::Kind::Keyword => CompletionItemKind::KEYWORD,
        offer::Kind::Method => CompletionItemKind::METHOD,
        offer::Kind::Scope => CompletionItemKind::MODULE,
        offer::Kind::Struct => CompletionItemKind::STRUCT,
        offer::Kind::Variable => CompletionItemKind::VARIABLE,
        offer::Kind::Variant => CompletionItemKind::ENUM_MEMBER,
    }
}

pub fn signature_help(help: signatures::SignatureHelp) -> SignatureHelp {
    let signatures: Vec<_> = help.overloads.iter().map(|overload| signature(overload, &help.explanation)).collect();
    let active = help.overloads.iter().position(|overload| overload.active_parameter.is_some()).unwrap_or(0);
    SignatureHelp {
        active_parameter: signatures[active].active_parameter,
        active_signature: Some(active as u32),
        signatures,
    }
}

fn signature(Overload { callable, active_parameter }: &Overload, explanation: &str) -> SignatureInformation {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut next = units(&callable.name) + 1;
    let parameters = callable.parameters.iter().map(|parameter| {
        let (start, end) = (next, next + units(&parameter.label));
        next = end + 2;
        ParameterInformation {
            label: ParameterLabel::LabelOffsets([start, end]),
            documentation: documentation(parameter.docs.clone()),
        }
    });
    SignatureInformation {
        label: callable.label(),
        documentation: Some(Documentation::MarkupContent(markdown(explanation.into()))),
        parameters: Some(parameters.collect()),
        active_parameter: Some(active_parameter.unwrap_or(callable.parameters.len()) as u32),
    }
}

pub fn highlights(snapshot: &Snapshot, spans: Vec<Span>) -> Vec<DocumentHighlight> {
    spans.into_iter().map(|span| DocumentHighlight { range: range(snapshot, span), kind: None }).collect()
}

pub fn locations(snapshot: &Snapshot, spans: Vec<Span>) -> Vec<Location> {
    spans.into_iter().map(|span| location(snapshot, span)).collect()
}

pub fn replacement(snapshot: &Snapshot, spans: Vec<Span>, new: &str) -> WorkspaceEdit {
    let mut changes = HashMap::<_, Vec<_>>::new();
    for Location { uri, range } in locations(snapshot, spans) {
        changes.entry(uri).or_default().push(TextEdit::new(range, new.into()));
    }
    WorkspaceEdit::new(changes)
}

/// With a `@was` that the user may accept.
pub fn replacement_with_offer(
    snapshot: &Snapshot,
    spans: Vec<Span>,
    new: &str,
    (at, was): (Span, String),
) -> serde_json::Value {
    use serde_json::json;
    let offered = locations(snapshot, vec![at])
        .into_iter()
        .map(|it| (it.uri, json!({"range": it.range, "newText": was, "annotationId": "was"})));
    let renamed = locations(snapshot, spans).into_iter().map(|it| (it.uri, json!({"range": it.range, "newText": new})));
    let mut by_file = std::collections::BTreeMap::<_, Vec<_>>::new();
    offered.chain(renamed).for_each(|(uri, edit)| by_file.entry(uri.to_string()).or_default().push(edit));
    let changes =
        by_file.into_iter().map(|(uri, edits)| json!({"textDocument": {"uri": uri, "version": null}, "edits": edits}));
    json!({
        "documentChanges": changes.collect::<Vec<_>>(),
        "changeAnnotations": {"was": {"label": "Add `@was`, so that saved games keep it", "needsConfirmation": true}},
    })
}

#[expect(deprecated, reason = "the field `deprecated` must be given")]
pub fn symbol_tree(snapshot: &Snapshot, entries: Vec<Entry>) -> Vec<DocumentSymbol> {
    let symbol = |entry: Entry| DocumentSymbol {
        name: entry.name,
        kind: symbol_kind(entry.kind),
        range: range(snapshot, entry.whole),
        selection_range: range(snapshot, entry.name_span),
        children: Some(symbol_tree(snapshot, entry.children)),
        detail: None,
        tags: None,
        deprecated: None,
    };
    entries.into_iter().map(symbol).collect()
}

pub fn symbol_list(snapshot: &Snapshot, list: Vec<Listed>) -> Vec<WorkspaceSymbol> {
    let symbol = |listed: Listed| WorkspaceSymbol {
        name: listed.name,
        kind: symbol_kind(listed.kind),
        location: OneOf::Left(location(snapshot, listed.name_span)),
        container_name: Some(listed.container),
        tags: None,
        data: None,
    };
    list.into_iter().map(symbol).collect()
}

fn symbol_kind(kind: outline::Kind) -> SymbolKind {
    match kind {
        outline::Kind::Constant => SymbolKind::CONSTANT,
        outline::Kind::Enum => SymbolKind::ENUM,
        outline::Kind::Event => SymbolKind::EVENT,
        outline::Kind::Field => SymbolKind::FIELD,
        outline::Kind::Function => SymbolKind::FUNCTION,
        outline::Kind::Handle => SymbolKind::CLASS,
        outline::Kind::Handler => SymbolKind::METHOD,
        outline::Kind::Scope => SymbolKind::NAMESPACE,
        outline::Kind::Script => SymbolKind::MODULE,
        outline::Kind::Struct => SymbolKind::STRUCT,
        outline::Kind::Variable => SymbolKind::VARIABLE,
        outline::Kind::Variant => SymbolKind::ENUM_MEMBER,
    }
}
