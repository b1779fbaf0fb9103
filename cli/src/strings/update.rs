//! Brings a catalogue up to date with the scripts. It adds entries and rewrites its own remarks, and nothing else.

use super::{
    Source,
    catalogue::{Catalogue, Entry, FORMER_SOURCE, OURS, SOURCE, UNTRANSLATED},
};
use crate::{
    outcome::{Failure, Outcome},
    output::{self, counted},
    rewrite::{line_ending, rewrite},
};
use std::{
    collections::{HashMap, HashSet},
    fs,
};

const UNUSED: &str = "no longer in the scripts";
const KEPT: &str = "only in a kept release";

pub fn run(Catalogue { path, text: old, entries }: Catalogue, lines: &[Source<'_>], kept: &HashSet<String>) -> Outcome {
    let named: HashSet<_> = lines.iter().filter(|it| it.line.is_named).map(|it| &*it.line.id).collect();
    let is_bare = |it: &&Entry| it.id.as_deref().is_some_and(|id| named.contains(id)) && it.remark(SOURCE).is_none();
    if let bare @ 1.. = entries.iter().filter(is_bare).count() {
        let (path, bare) = (path.display(), counted(bare, "translation"));
        output::tell(format!("warning: {path}: without a `{OURS}source` comment, {bare} may be of an older wording"))?;
    }
    let entries = merged(entries, lines, kept);
    let new = entries.iter().map(written).collect::<Vec<_>>().join("\n");
    let outcome = match &old {
        Some(old) => {
            let new = new.replace('\n', line_ending(old));
            if new == *old { Ok(()) } else { rewrite(&path, old, &new) }
        }
        None => path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, new)),
    };
    outcome.map_err(|error| Failure::System(format!("could not write `{}`: {error}", path.display())))?;
    let [untranslated, changed, unused] =
        [UNTRANSLATED, FORMER_SOURCE, UNUSED].map(|kind| entries.iter().filter(|it| it.remark(kind).is_some()).count());
    let all = counted(lines.len(), "line");
    output::tell(format!(
        "{}: {all}, {untranslated} untranslated, {changed} changed, {unused} {UNUSED}",
        path.display()
    ))
}

/// A new line goes after the one that is before it in the scripts.
fn merged(old: Vec<Entry>, lines: &[Source<'_>], kept: &HashSet<String>) -> Vec<Entry> {
    let present: HashSet<_> = old.iter().flat_map(|entry| entry.id.clone()).collect();
    let (mut by_id, mut added, mut last) = (HashMap::new(), HashMap::<_, Vec<_>>::new(), None);
    for source in lines {
        if present.contains(&*source.line.id) {
            by_id.insert(&*source.line.id, source);
            last = Some(&*source.line.id);
        } else {
            added.entry(last).or_default().push(untranslated(Entry::default(), source));
        }
    }
    let mut all = Vec::new();
    for entry in old {
        match entry.id.as_deref().and_then(|id| by_id.get(id)) {
            Some(source) => {
                all.extend(added.remove(&None).unwrap_or_default());
                all.push(if entry.is_untranslated() { untranslated(entry, source) } else { translated(entry, source) });
                all.extend(added.remove(&Some(&*source.line.id)).unwrap_or_default());
            }
            None if entry.is_untranslated() && entry.comments.is_empty() => {}
            None => all.push(unused(entry, kept)),
        }
    }
    all.extend(added.remove(&None).unwrap_or_default());
    all
}

fn remarks(kind: &'static str, text: &str) -> impl Iterator<Item = String> {
    text.lines().map(move |line| format!("{kind}{line}").replace(char::is_control, " "))
}

fn about(Source { line, file, number }: &Source<'_>) -> Vec<String> {
    let place = format!("{file}:{number}");
    remarks("", &place).chain(remarks("note: ", &line.note)).chain(remarks(SOURCE, &line.pattern)).collect()
}

fn untranslated(entry: Entry, source: &Source<'_>) -> Entry {
    let (id, mut remarks) = (&source.line.id, about(source));
    remarks.push(UNTRANSLATED.into());
    let message = format!("{id} = {}", source.line.pattern.replace('\n', "\n    "));
    Entry { id: Some(id.to_string()), remarks, message: vec![message], ..entry }
}

/// The mark of a change stays until the translator deletes it, or the source is again what was translated.
fn translated(entry: Entry, source: &Source<'_>) -> Entry {
    let former = entry.remark(FORMER_SOURCE).or(entry.remark(SOURCE)).filter(|former| *former != source.line.pattern);
    let remarks = about(source).into_iter().chain(remarks(FORMER_SOURCE, &former.unwrap_or_default())).collect();
    Entry { remarks, ..entry }
}

/// One that has never had a source is the game's or the translator's own.
fn unused(entry: Entry, kept: &HashSet<String>) -> Entry {
    let Some(source) = entry.remark(FORMER_SOURCE).or(entry.remark(SOURCE)) else { return entry };
    let why = if entry.id.as_ref().is_some_and(|id| kept.contains(id)) { KEPT } else { UNUSED };
    Entry { remarks: [why.into()].into_iter().chain(remarks(SOURCE, &source)).collect(), ..entry }
}

fn written(entry: &Entry) -> String {
    let remarks = entry.remarks.iter().map(|remark| format!("{OURS}{remark}"));
    let lines = entry.comments.iter().cloned().chain(remarks).chain(entry.message.iter().cloned());
    lines.map(|line| line + "\n").collect()
}
