//! What the place of the cursor rules out, although the grammar and the scope allow it.

use super::{
    cursor::{Cursor, unclosed},
    offer::{Kind, Offer},
};
use crate::{
    builtins::special::{Special, SpecialKind},
    syntax::{Spanned, Token},
};

#[derive(Clone, Copy)]
pub struct Place {
    pub in_test: bool,
    in_loop: bool,
    pub in_defer: bool,
    cannot_wait: bool,
    pub takes_a_constant: bool,
}

impl Place {
    pub fn of(cursor: &Cursor<'_>) -> Self {
        let is_defer = |head: &[Spanned]| matches!(head, [.., (_, Token::Defer, _)]);
        let is_condition = |head: &[Spanned]| {
            head.last().and_then(|(_, name, _)| Special::kind_of(name.spelling()?)) == Some(SpecialKind::WaitUntil)
        };
        let source = cursor.view.snapshot.sources.file(cursor.word.file);
        let line = source.line_of(cursor.word.start);
        let first = cursor.tokens.partition_point(|(start, ..)| source.line_of(*start) < line);
        let on_line: Vec<_> = cursor.tokens[first..].iter().filter_map(|(_, token, _)| token.spelling()).collect();
        let in_defer = cursor.heads().any(is_defer);
        let declares =
            matches!(on_line[..], ["shared", "const", ..] | ["const" | "state" | "param" | "global", _, "=" | ":", ..]);
        Self {
            in_loop: cursor.heads().take_while(|head| !is_defer(head)).any(starts_a_loop),
            in_defer,
            in_test: cursor
                .heads()
                .any(|head| matches!(head, [.., (_, Token::Test, _), _, _, (_, Token::CloseQuote, _)])),
            // What is spawned may wait, wherever that is.
            cannot_wait: (in_defer || cursor.heads().any(is_condition)) && !on_line.contains(&"spawn"),
            takes_a_constant: declares || cursor.back(1) == Some(&Token::Case),
        }
    }

    pub fn allows(&self, offer: &Offer) -> bool {
        match (offer.kind, &*offer.label) {
            (Kind::Keyword, "break" | "continue") => self.in_loop,
            (Kind::Keyword, "return") => !self.in_defer,
            (Kind::Keyword, "yield" | "race" | "sync" | "jump" | "skippable" | "choose") => !self.cannot_wait,
            (Kind::Keyword, "spawn" | "this" | "global") | (Kind::Variable, _) => !self.takes_a_constant,
            _ => !(offer.waits && (self.cannot_wait || self.takes_a_constant)),
        }
    }
}

fn starts_a_loop(head: &[Spanned]) -> bool {
    let [inside @ .., (_, Token::CloseParen, _)] = head else { return false };
    unclosed(inside).is_some_and(|open| matches!(inside[..open], [.., (_, Token::While | Token::For, _)]))
}
