//! The declarations of a file as a tree, and a search through those of a folder.

use super::snapshot::Snapshot;
use crate::{
    span::Span,
    syntax::ast::{Field, Item, ItemKind, Member, MemberKind, Name, Storage},
};

pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub whole: Span,
    pub name_span: Span,
    pub children: Vec<Entry>,
}

/// An entry taken out of its tree.
pub struct Listed {
    pub name: String,
    pub kind: Kind,
    pub name_span: Span,
    /// The name of what holds it.
    pub container: String,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Constant,
    Enum,
    Event,
    Field,
    Function,
    Handle,
    Handler,
    Scope,
    Script,
    Struct,
    Variable,
    Variant,
}

pub fn of_file(snapshot: &Snapshot, file: u32) -> Vec<Entry> {
    of_items(&snapshot.trees[file as usize].items)
}

/// In source order.
pub fn flat(snapshot: &Snapshot, file: u32) -> Vec<Listed> {
    let unit = snapshot.sources.file(file).segments.join("/");
    let mut pending: Vec<_> = of_file(snapshot, file).into_iter().rev().map(|entry| (entry, unit.clone())).collect();
    let mut all = Vec::new();
    while let Some((Entry { name, kind, name_span, children, .. }, container)) = pending.pop() {
        pending.extend(children.into_iter().rev().map(|child| (child, name.clone())));
        all.push(Listed { name, kind, name_span, container });
    }
    all
}

/// Finds the names that have the letters of `query` in its order, in any letter case.
pub fn search(snapshot: &Snapshot, query: &str) -> Vec<Listed> {
    let query = query.to_lowercase();
    let matches = |listed: &Listed| {
        let mut letters = listed.name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    snapshot.sources.ids().flat_map(|file| flat(snapshot, file)).filter(matches).collect()
}

fn of_items(items: &[Item]) -> Vec<Entry> {
    let of_item = |item: &Item| {
        let (name, kind, children) = match &item.kind {
            ItemKind::Function(signature, _) => (&signature.name, Kind::Function, Vec::new()),
            ItemKind::Variable(Storage::Const, field) => (&field.name, Kind::Constant, Vec::new()),
            ItemKind::Variable(_, field) => (&field.name, Kind::Variable, Vec::new()),
            ItemKind::Struct(name, fields) => (name, Kind::Struct, of_fields(fields)),
            ItemKind::Event(name, fields) => (name, Kind::Event, of_fields(fields)),
            ItemKind::Enum(name, variants) => {
                let of_variant = |it: &crate::syntax::ast::Variant| {
                    let whole = it.fields.last().map_or(it.name.span, |last| it.name.span.to(last.name.span));
                    entry(&it.name, Kind::Variant, whole, of_fields(&it.fields))
                };
                (name, Kind::Enum, variants.iter().map(of_variant).collect())
            }
            ItemKind::Test(title, _) => (title, Kind::Function, Vec::new()),
            ItemKind::Handle(name) => (name, Kind::Handle, Vec::new()),
            ItemKind::Scope { name, members, .. } => {
                (name, Kind::Scope, members.iter().filter_map(of_member).collect())
            }
            ItemKind::Script { name, items, .. } => (name, Kind::Script, of_items(items)),
            ItemKind::Header(_) | ItemKind::Module(_) | ItemKind::Statement(_) => return None,
        };
        Some(entry(name, kind, item.span, children))
    };
    items.iter().filter_map(of_item).collect()
}

fn of_member(member: &Member) -> Option<Entry> {
    let (name, kind, children) = match &member.kind {
        MemberKind::Function { signature, .. } => (&signature.name, Kind::Function, Vec::new()),
        MemberKind::Handler(_, signature) => (&signature.name, Kind::Handler, Vec::new()),
        MemberKind::Event(name, fields) => (name, Kind::Event, of_fields(fields)),
        MemberKind::This(_) | MemberKind::Broken => return None,
    };
    Some(entry(name, kind, member.span, children))
}

fn of_fields(fields: &[Field]) -> Vec<Entry> {
    fields.iter().map(|Field { name, .. }| entry(name, Kind::Field, name.span, Vec::new())).collect()
}

fn entry(name: &Name, kind: Kind, whole: Span, children: Vec<Entry>) -> Entry {
    Entry { name: name.text.to_string(), kind, whole, name_span: name.span, children }
}
