//! A game's interface, as scripts. It is the game's own files without all that a pack cannot name, so each name in it
//! means what it does in the game, and its declarations are in the same order.

use crate::{
    diagnostic::Diagnostics,
    hir::Program,
    sources::Sources,
    span::Span,
    syntax::{
        self, File, Lexed,
        ast::{Item, ItemKind, Name, Storage},
    },
};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};
use waitscript_core::tables::Export;

pub fn export(sources: &Sources, files: &[Arc<File>], program: &Program) -> Export {
    let waiting: HashSet<_> = program.functions.iter().filter(|it| it.flow.waits).map(|it| it.declared.span).collect();
    let (mut texts, mut spans) = (Vec::new(), Vec::new());
    // A pack may attach any script that has a `this`.
    let attachable =
        program.units.iter().filter(|unit| unit.release.is_none() && program.scopes[unit.scope].this.is_some());
    let mut attachable: Vec<_> = attachable.map(|unit| unit.span).collect();
    attachable.sort_unstable();
    for id in sources.ids() {
        if is_empty(&files[id as usize].items, Span { file: id, start: 0, end: u32::MAX }, &attachable) {
            continue;
        }
        let (source, tree) = (sources.file(id), &*files[id as usize]);
        let lexed = syntax::lex(id, &source.text, &mut Diagnostics::default());
        let shown = Contents::of(&tree.items).shown(&lexed);
        let writer = Writer {
            text: &source.text,
            lexed: &lexed,
            tree,
            shown: &shown,
            waiting: &waiting,
            attachable: &attachable,
        };
        texts.push((source.segments.join("/").into(), writer.items(&tree.items).replace("\r\n", "\n").into()));
        spans.extend(shown);
    }
    spans.sort_unstable();
    let is_shown = |name: Span| {
        spans[..spans.partition_point(|item| *item <= name)]
            .last()
            .is_some_and(|it| it.file == name.file && name.end <= it.end)
    };
    let types =
        (0..).zip(&program.types).filter(|(_, it)| !program.is_kept(&it.declared) && is_shown(it.declared.span));
    Export { files: texts.into(), types: types.map(|(index, _)| index).collect() }
}

/// Whether a file or block has nothing for a pack.
fn is_empty(items: &[Item], whole: Span, attachable: &[Span]) -> bool {
    let next = attachable.get(attachable.partition_point(|it| (it.file, it.start) < (whole.file, whole.start)));
    Contents::of(items).seen.is_empty() && next.is_none_or(|it| it.file != whole.file || it.start >= whole.end)
}

/// The declarations of a file and of its blocks.
#[derive(Default)]
struct Contents<'a> {
    seen: Vec<&'a Item>,
    /// The private constants and types, which the others may need.
    private: HashMap<&'a str, Vec<&'a Item>>,
}

impl<'a> Contents<'a> {
    fn of(items: &'a [Item]) -> Self {
        let mut contents = Self::default();
        contents.add(items);
        contents
    }

    fn add(&mut self, items: &'a [Item]) {
        for item in items {
            let private: &Name = match &item.kind {
                ItemKind::Script { items, .. } => {
                    self.add(items);
                    continue;
                }
                ItemKind::Struct(name, _) | ItemKind::Enum(name, _) if !item.shared => name,
                ItemKind::Variable(Storage::Const, field) if !item.shared => &field.name,
                kind => {
                    let is_always_seen = matches!(
                        kind,
                        ItemKind::Variable(Storage::Global, _)
                            | ItemKind::Event(..)
                            | ItemKind::Handle(_)
                            | ItemKind::Scope { .. }
                    );
                    self.seen.extend((item.shared || is_always_seen).then_some(item));
                    continue;
                }
            };
            self.private.entry(&private.text).or_default().push(item);
        }
    }

    fn shown(mut self, lexed: &Lexed) -> HashSet<Span> {
        let mut shown = HashSet::new();
        while let Some(item) = self.seen.pop() {
            let (head, tokens) = (head_of(item), &lexed.tokens);
            let own = tokens[tokens.partition_point(|token| token.0 < head.start)..].iter();
            let names = own.take_while(|token| token.0 < head.end).filter_map(|token| token.1.spelling());
            self.seen.extend(names.filter_map(|name| self.private.remove(name)).flatten());
            shown.insert(item.span);
        }
        shown
    }
}

/// All of it but a function's body.
fn head_of(item: &Item) -> Span {
    match &item.kind {
        ItemKind::Function(_, body) => Span { end: body.span.start, ..item.span },
        _ => item.span,
    }
}

struct Writer<'a> {
    text: &'a str,
    lexed: &'a Lexed,
    tree: &'a File,
    shown: &'a HashSet<Span>,
    /// The names of the functions that wait.
    waiting: &'a HashSet<Span>,
    attachable: &'a [Span],
}

impl Writer<'_> {
    fn items(&self, items: &[Item]) -> String {
        let item = |item: &Item| {
            let code = match &item.kind {
                ItemKind::Header(_) | ItemKind::Module(_) => return Some(self.without_comments(item.span) + "\n"),
                ItemKind::Script { name, scope, items } => {
                    let scope = scope.as_ref().map(|scope| format!(" in {}", scope.text)).unwrap_or_default();
                    let is_empty = is_empty(items, item.span, self.attachable);
                    return (!is_empty).then(|| format!("script {}{scope}\n{{\n{}}}\n", name.text, self.items(items)));
                }
                _ if !self.shown.contains(&item.span) => return None,
                ItemKind::Function(signature, _) => {
                    let body = if self.waiting.contains(&signature.name.span) { "{ yield }" } else { "{ }" };
                    format!("{} {body}", self.without_comments(head_of(item)).trim_end())
                }
                _ => self.without_comments(item.span),
            };
            let docs = self.tree.docs.get(&item.span.start).into_iter().flat_map(|docs| docs.lines());
            Some(docs.map(|line| format!("/// {line}\n")).chain([code, "\n".into()]).collect())
        };
        items.iter().filter_map(item).collect::<Vec<_>>().join("\n")
    }

    /// Only `///` comments are meant for those who use a declaration.
    fn without_comments(&self, span: Span) -> String {
        let (comments, mut text, mut at) = (&self.lexed.comments, String::new(), span.start as usize);
        let own =
            comments[comments.partition_point(|it| it.start < span.start)..].iter().take_while(|it| it.end <= span.end);
        for comment in own.map(|it| it.start as usize..it.end as usize) {
            if self.text[comment.clone()].strip_prefix("///").is_none_or(|doc| doc.starts_with('/')) {
                text.extend([&self.text[at..comment.start], " "]);
                at = comment.end;
            }
        }
        text + &self.text[at..span.end as usize]
    }
}
