//! Renames a declaration and its uses, if the compiler then finds the same program.

use super::{
    navigation::{files_with, uses_of, view_of},
    snapshot::Snapshot,
    stages,
    view::View,
};
use crate::{
    check::{Meaning, Role},
    diagnostic::{Diagnostic, Severity},
    resolve::Symbol,
    sources::Location,
    span::Span,
    syntax::{Token, renamings::begins_declaration},
};
use std::{collections::HashMap, path::Path, sync::Arc};

/// The name at the cursor, and what identifies all its uses.
fn target(view: &View, file: u32, offset: u32) -> Result<(Span, Span), String> {
    let (span, meaning) = view.use_at(file, offset).ok_or("there is nothing to rename here")?;
    let identity = view.identity(meaning).ok_or_else(|| format!("`{}` is built in", view.snapshot.excerpt(*span)))?;
    Ok((*span, identity))
}

pub fn prepare(view: &View, file: u32, offset: u32) -> Result<Span, String> {
    target(view, file, offset).map(|(span, _)| span)
}

/// The names to replace with `new`, in source order.
pub fn rename(view: &View, file: u32, offset: u32, new: &str) -> Result<Vec<Span>, String> {
    let (snapshot, (span, identity)) = (&view.snapshot, target(view, file, offset)?);
    match &stages::lex(new).tokens[..] {
        [(0, token, end)] if *end as usize == new.len() && token.is_name() => {}
        [(_, token, _)] if token.is_reserved() => return Err(format!("`{new}` is a reserved word")),
        _ => return Err(format!("`{new}` is not a name: it takes letters, digits and `_`, and no digit comes first")),
    }
    let old = snapshot.excerpt(span);
    let files = files_with(snapshot, &[old, new]);
    let before = view_of(snapshot.clone(), &files);
    let spans: Vec<_> = uses_of(&before, identity).collect();
    require_all_uses(&before, old, identity)?;
    let after = view_of(Arc::new(edited(snapshot, &spans, new)), &files);
    let mut units = before.program.units.iter().zip(&after.program.units);
    if let Some((moved, _)) = units.find(|(before, after)| before.scope != after.scope) {
        return Err(format!(
            "with that name, `{}` would change its scope, which goes by its folder's name",
            moved.name()
        ));
    }
    let (old_errors, new_errors) = (errors(&before), errors(&after));
    if new_errors.len() > old_errors.len() {
        let is_new = |error: &&&Diagnostic| !old_errors.iter().any(|old| old.message == error.message);
        return Err(format!("with that name, {}", new_errors.iter().find(is_new).unwrap_or(&new_errors[0]).message));
    }
    if bindings(&before) != bindings(&after) {
        return Err(format!("`{new}` is in use, so some names would come to mean something else"));
    }
    Ok(spans)
}

/// The edit that lets saves follow a rename, if they can name what is at the cursor.
pub fn keep_old_name(view: &View, file: u32, offset: u32) -> Option<(Span, String)> {
    let (used, meaning) = view.use_at(file, offset)?;
    let old = view.declared(meaning).map_or(view.snapshot.excerpt(*used), |declared| &declared.name);
    let name = view.identity(meaning)?;
    let is_handler =
        matches!(*meaning, Meaning::Symbol(Symbol::Function(it)) if view.program.functions[it].handler.is_some());
    if is_handler || matches!(meaning, Meaning::Symbol(Symbol::Const(_)) | Meaning::Handler(_) | Meaning::This(_)) {
        return None;
    }
    let at = |start: u32| Span { start, end: start, ..name };
    if let Some(known) = view.program.renamings.get(&name) {
        let tokens = stages::lex(view.snapshot.excerpt(known.span)).tokens;
        return (!known.names.is_empty()).then(|| (at(known.span.start + tokens[2].2), format!("{old}, ")));
    }
    let tokens = stages::lex(view.snapshot.text(name.file)).tokens;
    let before = tokens[..tokens.partition_point(|token| token.0 < name.start)].iter().rev();
    let start = before.take_while(|token| begins_declaration(&token.1)).last().map_or(name.start, |token| token.0);
    Some((at(start), format!("@was({old}) ")))
}

fn errors(view: &View) -> Vec<&Diagnostic> {
    let syntax_errors = view.snapshot.sources.ids().flat_map(|file| view.snapshot.syntax_errors(file));
    syntax_errors.chain(&view.diagnostics).filter(|diagnostic| diagnostic.severity == Severity::Error).collect()
}

/// Fails if there may be a use that the checker did not get to.
fn require_all_uses(view: &View, name: &str, identity: Span) -> Result<(), String> {
    let sources = &view.snapshot.sources;
    let is_local = view.locals.get(&identity).is_some_and(|local| local.role != Role::Parameter);
    if let Some(problem) = sources.problems().first().filter(|_| !is_local) {
        return Err(format!("a file that may use `{name}` cannot be read: {}", problem.message));
    }
    let errors = errors(view);
    // A broken declaration hides uses in other files too, and those get no error of their own.
    let mut files = sources.ids().filter(|&file| !errors.is_empty() && (!is_local || file == identity.file));
    let Some(hidden) = files.find_map(|file| word_without_meaning(view, file, name)) else { return Ok(()) };
    let mistakes = errors.iter().filter_map(|error| error.span);
    let nearest = mistakes.min_by_key(|span| (span.file != hidden.file, span.start.abs_diff(hidden.start)));
    let [hidden, mistake] = [hidden, nearest.unwrap_or(hidden)].map(|span| {
        let Location { file, line, column } = sources.location(span);
        format!("{file}:{line}:{column}")
    });
    Err(format!("a mistake may hide what `{name}` means at {hidden}; first mend the error at {mistake}"))
}

fn word_without_meaning(view: &View, file: u32, name: &str) -> Option<Span> {
    let (_, name, _) = stages::lex(name).tokens.pop()?;
    let mut tokens = stages::lex(view.snapshot.text(file)).tokens.into_iter();
    let is_hidden = |(start, token, _): &(u32, Token, u32)| *token == name && view.use_at(file, *start).is_none();
    tokens.find(is_hidden).map(|(start, _, end)| Span { file, start, end })
}

fn edited(snapshot: &Snapshot, spans: &[Span], new: &str) -> Snapshot {
    let mut sources = snapshot.sources.clone();
    for spans in spans.chunk_by(|a, b| a.file == b.file) {
        let (file, mut text, mut done) = (snapshot.sources.file(spans[0].file), String::new(), 0);
        for span in spans {
            text.extend([&file.text[done..span.start as usize], new]);
            done = span.end as usize;
        }
        let within = file.segments.join("/") + ".wait";
        sources = sources.overlay(snapshot.path(spans[0].file), Path::new(&within), text + &file.text[done..]);
    }
    Snapshot::new(sources, Some(snapshot))
}

/// For each name, in source order, the first that means the same. No offsets are in it, so a rename keeps it.
fn bindings(view: &View) -> Vec<usize> {
    let mut first = HashMap::new();
    let uses = view.uses.iter().enumerate();
    uses.map(|(index, (_, meaning))| *first.entry(view.identity(meaning)).or_insert(index)).collect()
}
