//! From a name to its declaration, and to its other uses.

use super::{
    cursor::meaning_at,
    snapshot::Snapshot,
    view::{View, Waiting},
};
use crate::{check::Meaning, resolve::Symbol, span::Span};
use std::sync::Arc;

/// From the name of a function that defines a handler, it leads on to the handler.
pub fn definition(view: &View, file: u32, offset: u32) -> Option<Span> {
    let (span, meaning) = match meaning_at(view, file, offset)? {
        (span, Meaning::This(handle)) => (span, Meaning::Symbol(Symbol::Handle(handle))),
        other => other,
    };
    view.declaration(&meaning).filter(|&declared| declared != span).or_else(|| view.identity(&meaning))
}

pub fn highlights(view: &View, file: u32, offset: u32) -> Option<Vec<Span>> {
    let identity = view.identity(&view.use_at(file, offset)?.1)?;
    Some(uses_of(view, identity).collect())
}

pub fn references(view: &View, file: u32, offset: u32, with_declaration: bool) -> Option<Vec<Span>> {
    let (span, meaning) = meaning_at(view, file, offset)?;
    let identity = view.identity(&meaning)?;
    let wide = view_of(view.snapshot.clone(), &files_with(&view.snapshot, &[view.snapshot.excerpt(span)]));
    Some(uses_of(&wide, identity).filter(|&span| with_declaration || span != identity).collect())
}

pub(super) fn uses_of(view: &View, identity: Span) -> impl Iterator<Item = Span> {
    view.uses.iter().filter(move |(_, meaning)| view.identity(meaning) == Some(identity)).map(|(span, _)| *span)
}

/// By file: whether one of the names may be in it. One with accents can be encoded in several ways.
pub(super) fn files_with(snapshot: &Snapshot, names: &[&str]) -> Vec<bool> {
    let has = |text: &str| names.iter().any(|name| text.contains(name) || !name.is_ascii() && !text.is_ascii());
    snapshot.sources.ids().map(|file| has(snapshot.text(file))).collect()
}

pub(super) fn view_of(snapshot: Arc<Snapshot>, files: &[bool]) -> View {
    View::new(snapshot, &|file| files[file as usize], &Waiting::default())
}
