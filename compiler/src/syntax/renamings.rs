//! `@was(…)`. It is taken out before parsing, so that it is no part of what saves know code by.

use super::token::{Spanned, Token, Word};
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    span::Span,
};
use std::collections::HashMap;

/// The old names of one declaration. `@was(none)` has none.
#[derive(Clone, Debug, Default)]
pub struct Renaming {
    pub span: Span,
    /// Each with a file's name, a declaration's, or both.
    pub names: Vec<(Option<Word>, Option<Word>)>,
    /// Where the declaration starts.
    pub before: u32,
}

const FORMS: &str = "write `@was(old_name)`, `@was('old/file'.old_name)`, `@was('old/file')` or `@was(none)`";

/// Gives each by the name that it stands before.
pub fn extract(
    file: u32,
    tokens: &mut Vec<Spanned>,
    docs: &mut HashMap<u32, String>,
    diagnostics: &mut Diagnostics,
) -> HashMap<Span, Renaming> {
    let mut found = HashMap::new();
    if !(0..tokens.len()).any(|at| tokens[at].1 == Token::At && opens(&tokens[at..])) {
        return found;
    }
    let all = std::mem::take(tokens);
    let mut rest = &all[..];
    while let Some(first) = rest.first() {
        if !opens(rest) {
            tokens.push(first.clone());
            rest = &rest[1..];
            continue;
        }
        let length = 3 + rest[3..].iter().take_while(|(_, token, _)| may_be_within(token)).count();
        let is_closed = rest.get(length).is_some_and(|next| next.1 == Token::CloseParen);
        let (own, after) = rest.split_at(length + usize::from(is_closed));
        let span = Span { file, start: first.0, end: own[own.len() - 1].2 };
        match (old_names(&own[3..length]).filter(|_| is_closed), declared_name(after)) {
            (Some(names), Some(&(start, _, end))) => {
                found.insert(Span { file, start, end }, Renaming { span, names, before: after[0].0 });
                docs.extend(docs.get(&span.start).map(|doc| (after[0].0, doc.clone())));
            }
            (None, _) => diagnostics.push(Diagnostic::error(span, "this `@was` cannot be read").note(FORMS)),
            (_, None) => diagnostics.push(misplaced(span)),
        }
        rest = after;
    }
    found
}

pub fn misplaced(span: Span) -> Diagnostic {
    Diagnostic::error(span, "`@was` must stand before a declaration that a save can name").note(
        "that is a file's `in`, a `script`, function, parameter, `var`, `state`, `param`, `global`, type, field, variant, event, scope or `once`; \
        several old names go in one `@was`",
    )
}

fn opens(tokens: &[Spanned]) -> bool {
    matches!(tokens, [(_, Token::At, _), (_, Token::Name(word), _), (_, Token::OpenParen, _), ..] if &**word == "was")
}

fn may_be_within(token: &Token) -> bool {
    use Token::{CloseQuote, Comma, Dot, OpenQuote, Text};
    token.is_name() || matches!(token, OpenQuote | Text(_) | CloseQuote | Dot | Comma | Token::None)
}

fn old_names(tokens: &[Spanned]) -> Option<Vec<(Option<Word>, Option<Word>)>> {
    let tokens: Vec<_> = tokens.iter().map(|(_, token, _)| token).collect();
    let word = |token: &Token| token.spelling().filter(|_| token.is_name()).map(Word::from);
    let path = |path: &str| Some(super::lexer::word(path.replace('\\', "/").trim_end_matches(".wait")));
    let one = |tokens: &[&Token]| match tokens {
        [name] => Some((None, Some(word(name)?))),
        [module, Token::Dot, name] => Some((None, Some(format!("{}.{}", word(module)?, word(name)?).into()))),
        [Token::OpenQuote, Token::Text(file), Token::CloseQuote] => Some((path(file), None)),
        [Token::OpenQuote, Token::Text(file), Token::CloseQuote, Token::Dot, name] => {
            Some((path(file), Some(word(name)?)))
        }
        _ => None,
    };
    match tokens.strip_suffix(&[&Token::Comma]).unwrap_or(&tokens) {
        [Token::None] => Some(Vec::new()),
        tokens => tokens.split(|token| **token == Token::Comma).map(one).collect(),
    }
}

pub fn begins_declaration(token: &Token) -> bool {
    use Token::{Enum, Event, Function, Global, Handle, In, Param, Scope, Script, Shared, State, Struct, Var, Wait};
    matches!(
        token,
        Shared | Wait | Function | Var | State | Param | Global | Struct | Enum | Event | Handle | Scope | Script | In
    )
}

/// The first name after the words that begin a declaration.
fn declared_name(tokens: &[Spanned]) -> Option<&Spanned> {
    use Token::{Enum, Function, Struct};
    let tokens = match tokens {
        [(_, Token::At, _), _, labelled @ ..]
            if matches!(labelled.first(), Some((_, Token::Once | Token::Choice, _))) =>
        {
            labelled
        }
        _ => tokens,
    };
    let is_keyword = |pair: &&[Spanned]| {
        begins_declaration(&pair[0].1) && (pair[1].1.is_name() || matches!(pair[1].1, Function | Struct | Enum))
    };
    tokens.get(tokens.windows(2).take_while(is_keyword).count()).filter(|name| name.1.is_name())
}
