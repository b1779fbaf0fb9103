//! Files and `script` blocks, and the scope that each is in.

use super::scopes::Scopes;
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hir::{ROOT_SCOPE, ScopeFrom, Unit, UnitId},
    sources::Sources,
    span::Span,
    syntax::{
        self,
        ast::{Item, ItemKind, Name},
    },
};
use std::sync::Arc;

pub struct Found<'a> {
    pub segments: Vec<String>,
    pub span: Span,
    pub around: Option<UnitId>,
    pub header: Option<&'a Name>,
    pub module: Option<&'a Name>,
    pub items: &'a [Item],
}

/// Sorted by name, so that a file comes before its blocks.
pub fn find<'a>(
    sources: &Sources,
    ids: &[u32],
    files: &'a [Arc<syntax::File>],
    diagnostics: &mut Diagnostics,
) -> Vec<Found<'a>> {
    let file_unit = |(id, file): (u32, &'a Arc<syntax::File>)| {
        let (segments, span) = (sources.file(id).segments.clone(), Span { file: id, start: 0, end: 0 });
        Found { segments, span, around: None, header: None, module: None, items: &file.items }
    };
    let mut found: Vec<_> = ids.iter().map(|&id| (id, &files[id as usize])).map(file_unit).collect();
    let mut next = 0;
    while next < found.len() {
        let is_header = |item: &&Item| matches!(item.kind, ItemKind::Header(_) | ItemKind::Module(_));
        let headers = found[next].items.iter().take_while(is_header).count();
        for (position, item) in found[next].items.iter().enumerate() {
            match &item.kind {
                ItemKind::Module(name)
                    if position < headers && found[next].around.is_none() && found[next].module.is_none() =>
                {
                    found[next].module = Some(name)
                }
                ItemKind::Module(_) => {
                    diagnostics.error(item.span, "a file names its module once, at its top, beside its `in`")
                }
                ItemKind::Header(name) if position < headers && found[next].header.is_none() => {
                    found[next].header = Some(name)
                }
                ItemKind::Header(_) => diagnostics.push(
                    Diagnostic::error(item.span, "a file names its scope once, before anything else")
                        .note("for a part in another scope, write `script name in Scope { … }`"),
                ),
                ItemKind::Script { name, scope, items } => {
                    let segments = [&found[next].segments[..], &[name.text.to_string()]].concat();
                    found.push(Found {
                        segments,
                        span: name.span,
                        around: Some(next),
                        header: scope.as_ref(),
                        module: found[next].module,
                        items,
                    });
                }
                _ => {}
            }
        }
        next += 1;
    }
    let mut numbered: Vec<_> = found.into_iter().enumerate().collect();
    numbered.sort_by_cached_key(|(_, unit)| unit.segments.join("/"));
    // Saves and level data know a script by its name alone.
    for [(_, first), (_, second)] in numbered.array_windows().filter(|[a, b]| a.1.segments == b.1.segments) {
        let error =
            Diagnostic::error(second.span, format!("two scripts have the name `{}`", second.segments.join("/")));
        diagnostics.push(error.related(first.span, "the other is here").note("rename one of them"));
    }
    let mut sorted_position = vec![0; numbered.len()];
    numbered.iter().enumerate().for_each(|(position, (before, _))| sorted_position[*before] = position);
    numbered
        .into_iter()
        .map(|(_, unit)| Found { around: unit.around.map(|around| sorted_position[around]), ..unit })
        .collect()
}

pub fn place(found: &[Found<'_>], scopes: &Scopes<'_>, diagnostics: &mut Diagnostics) -> Vec<Unit> {
    let mut units: Vec<Unit> = Vec::new();
    for unit in found {
        let mut folders = unit.segments.iter().rev().skip(1);
        let (scope, scope_from) = match (unit.header, unit.around.map(|around| &units[around])) {
            (Some(name), _) => scopes
                .named(name, diagnostics)
                .map_or((ROOT_SCOPE, ScopeFrom::Mistake), |scope| (scope, ScopeFrom::Header)),
            (None, Some(around)) if around.scope_from == ScopeFrom::Mistake => (around.scope, ScopeFrom::Mistake),
            (None, Some(around)) => (around.scope, ScopeFrom::FileAround),
            (None, None) => folders
                .find_map(|folder| Some((scopes.for_folder(folder)?, ScopeFrom::Folder(folder.clone()))))
                .unwrap_or((ROOT_SCOPE, ScopeFrom::Nowhere)),
        };
        let placed = Unit::empty(unit.segments.clone(), unit.span, unit.around, scope, scope_from);
        units.push(Unit { module: unit.module.map(|name| name.text.clone()), ..placed });
    }
    units
}
