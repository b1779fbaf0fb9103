//! The lines of a file, and the variables in which it remembers each `once`.

use super::{
    ast::{Choice, Expr, ExprKind, Field, Item, ItemKind, Name, Statement, StatementKind},
    fingerprints::Fingerprints,
    token::{Spanned, Token, Word},
    wording::{Insertion, Wording},
};
use crate::{sources::SourceFile, span::Span};
use std::collections::HashMap;

/// A line where it stands.
pub struct WrittenLine {
    /// From its `$`.
    pub span: Span,
    pub id: Word,
    pub is_named: bool,
    pub pattern: String,
    pub spoken: String,
    pub arguments: Vec<String>,
    /// The `///` text before it.
    pub note: String,
}

/// In source order, without those of tests. `parse` takes the tokens of one expression.
pub fn lines(
    source: &SourceFile,
    (tokens, docs): (&[Spanned], &HashMap<u32, String>),
    items: &[Item],
    parse: impl Fn(&[Spanned]) -> Option<Expr>,
) -> Vec<WrittenLine> {
    let tests = tests_in(items);
    let line_at = |first: usize| {
        let (start, Token::Line(_), _) = tokens[first] else { return None };
        if is_within(&tests, start) {
            return None;
        }
        let mut depth = 0;
        let length = tokens[first..].iter().skip(1).position(|(_, token, _)| {
            depth += i32::from(*token == Token::OpenQuote) - i32::from(*token == Token::CloseQuote);
            depth == 0
        })?;
        let Expr { kind: ExprKind::Line(line), span } = parse(&tokens[first..first + length + 2])? else { return None };
        let Wording { id, pattern, spoken, insertions } = Wording::of(&line);
        let line_start = source.line_range(source.line_of(start)).start as u32;
        let note = docs.get(&tokens[tokens.partition_point(|token| token.0 < line_start)].0);
        let names = |insertion: &Insertion<'_>| [insertion.name.clone(), insertion.formatted_name()];
        let arguments = insertions.iter().flat_map(names).flatten().collect();
        let (is_named, note) = (!line.name.is_empty(), note.cloned().unwrap_or_default());
        Some(WrittenLine { span, id, is_named, pattern, spoken, arguments, note })
    };
    (0..tokens.len()).filter_map(line_at).collect()
}

/// In source order.
pub fn tests_in(items: &[Item]) -> Vec<Span> {
    let of_item = |item: &Item| match &item.kind {
        ItemKind::Test(..) => vec![item.span],
        ItemKind::Script { items, .. } => tests_in(items),
        _ => Vec::new(),
    };
    items.iter().flat_map(of_item).collect()
}

/// The spans are in source order, and apart.
pub fn is_within(spans: &[Span], offset: u32) -> bool {
    spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.start <= offset)
}

/// What saves know an option or a `once` by.
pub struct Keys<'a> {
    pub lines: &'a [WrittenLine],
    pub fingerprints: &'a Fingerprints,
}

impl Keys<'_> {
    /// Its label, or else the id of the first line in its code, or else a hash of that code.
    fn of(&self, label: Option<&Name>, code: Span) -> Word {
        let first = self.lines.get(self.lines.partition_point(|line| line.span.start < code.start));
        let named = label.map(|label| &label.text).or(first.filter(|it| it.span.end <= code.end).map(|it| &it.id));
        let hash = || waitscript_core::hashing::mix(0, self.fingerprints.of(code)) >> 16;
        named.cloned().unwrap_or_else(|| format!("{:012x}", hash()).into())
    }

    pub fn of_option(&self, option: &Choice) -> Word {
        self.of(option.label.as_ref(), option.text.span)
    }

    /// Each is `state` that stands at its keyword. They are in source order.
    pub fn variables(&self, items: &[Item]) -> Vec<Field> {
        let mut found = Vec::new();
        for item in items {
            match &item.kind {
                ItemKind::Function(_, body) | ItemKind::Test(_, body) => {
                    body.statements.iter().for_each(|statement| self.add_variables(statement, &mut found));
                }
                ItemKind::Statement(statement) => self.add_variables(statement, &mut found),
                ItemKind::Script { items, .. } => found.extend(self.variables(items)),
                _ => {}
            }
        }
        found.sort_by_key(|field| field.name.span);
        found
    }

    fn add_variables(&self, statement: &Statement, found: &mut Vec<Field>) {
        let variable = |key: Word, span| Field {
            name: Name { text: format!("once_{key}").into(), span },
            ty: None,
            value: Some(Expr { kind: ExprKind::Bool(false), span }),
        };
        match &statement.kind {
            StatementKind::Once(first, _) => {
                let keyword = Span { end: statement.span.start + "once".len() as u32, ..statement.span };
                found.push(variable(self.of(statement.label.as_ref(), first.span), keyword));
            }
            StatementKind::Choose { options, .. } => {
                found.extend(options.iter().filter(|it| it.is_once).map(|it| variable(self.of_option(it), it.keyword)));
            }
            _ => {}
        }
        for block in statement.blocks() {
            block.statements.iter().for_each(|inner| self.add_variables(inner, found));
        }
    }
}
