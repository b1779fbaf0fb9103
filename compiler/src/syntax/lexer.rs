//! Text to tokens. It reports what it cannot read and goes on, with the token that was most likely meant.

use super::token::{MARKS, Spanned, Token, Word};
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    limits,
    span::Span,
};
use std::{collections::HashMap, ops::Range};
use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Spanned>,
    /// The `///` text before the token at each offset.
    pub docs: HashMap<u32, String>,
    pub comments: Vec<Range<u32>>,
    /// Where there were errors that leave the tokens in doubt, in order.
    pub errors: Vec<u32>,
    /// Set if the file was given up on, in which case the tokens are only its beginning.
    pub abandoned: bool,
}

pub(super) struct Lexer<'a> {
    file: u32,
    /// Ends where lexing must stop: at the end of the file, or of the string that an insertion is in.
    pub text: &'a str,
    pub at: usize,
    depth: usize,
    doc: String,
    pub out: Lexed,
    pub diagnostics: &'a mut Diagnostics,
}

pub fn lex(file: u32, text: &str, diagnostics: &mut Diagnostics) -> Lexed {
    let mut lexer = Lexer { file, text, at: 0, depth: 0, doc: String::new(), out: Lexed::default(), diagnostics };
    while lexer.skip_space() {
        lexer.token();
    }
    lexer.out.errors.sort_unstable();
    mark_loop_labels(&mut lexer.out.tokens);
    mark_skippables(&mut lexer.out.tokens);
    lexer.out
}

/// Any other label after a `break` is the next statement's.
fn mark_loop_labels(tokens: &mut [Spanned]) {
    for index in 0..tokens.len() {
        if let [(_, Token::Break | Token::Continue, _), (_, at @ Token::At, _), (_, name, _), (_, after, _), ..] =
            &mut tokens[index..]
            && name.is_name()
            && matches!(after, Token::CloseBrace | Token::Semicolon)
        {
            *at = Token::AtLoop;
        }
    }
}

/// No call is followed by a block, unless it is in the head of something else.
fn mark_skippables(tokens: &mut [Spanned]) {
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        match tokens[index].1 {
            Token::OpenParen => open.push(index),
            Token::CloseParen => {
                let (Some(open), Some((_, Token::OpenBrace, _))) = (open.pop(), tokens.get(index + 1)) else {
                    continue;
                };
                if let [before @ .., (_, word, _)] = &mut tokens[..open]
                    && word.spelling() == Some("skippable")
                    && !matches!(
                        before.last(),
                        Some((
                            _,
                            Token::Function
                                | Token::Dot
                                | Token::Comma
                                | Token::Case
                                | Token::Choose
                                | Token::Choice
                                | Token::Mock,
                            _
                        ))
                    )
                {
                    *word = Token::Skippable;
                }
            }
            _ => {}
        }
    }
}

pub(super) fn word(text: &str) -> Word {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

impl<'a> Lexer<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn rest_of_line(&self) -> &'a str {
        self.rest().split(['\n', '\r']).next().unwrap_or_default()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !wanted(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// An error on what was read from `start` on.
    pub fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span(start..self.at), message)
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span { file: self.file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn report(&mut self, error: Diagnostic) {
        self.out.errors.extend(error.span.map(|span| span.start));
        self.diagnostics.push(error);
        self.out.abandoned |= self.out.errors.len() > limits::DIAGNOSTICS;
    }

    pub fn push(&mut self, start: usize, token: Token) {
        match token {
            Token::OpenParen | Token::OpenBrace | Token::OpenBracket | Token::OpenInsertion => self.depth += 1,
            Token::CloseParen | Token::CloseBrace | Token::CloseBracket | Token::CloseInsertion(_) => {
                self.depth = self.depth.saturating_sub(1);
            }
            _ => {}
        }
        if self.depth > limits::NESTING && !self.out.abandoned {
            let message = format!("blocks and brackets are nested deeper than the limit of {}", limits::NESTING);
            self.report(self.error(start, message));
            self.out.abandoned = true;
        }
        if !self.doc.is_empty() {
            self.out.docs.insert(start as u32, std::mem::take(&mut self.doc).trim_end().into());
        }
        self.out.tokens.push((start as u32, token, self.at as u32));
    }

    /// Skips white space and comments, and says whether a token follows.
    pub fn skip_space(&mut self) -> bool {
        loop {
            self.take_while(char::is_whitespace);
            let (start, rest) = (self.at, self.rest());
            if rest.starts_with("//") {
                let line = self.rest_of_line();
                self.at += line.len();
                if let Some(doc) = line.strip_prefix("///").filter(|doc| !doc.starts_with('/')) {
                    self.doc.extend([doc.strip_prefix(' ').unwrap_or(doc).trim_end(), "\n"]);
                }
            } else if let Some(comment) = rest.strip_prefix("/*") {
                self.at += 2;
                let end = comment.find("*/");
                if end.is_none() {
                    self.report(self.error(start, "this comment is never closed").note("end it with `*/`"));
                }
                self.at += end.map_or(comment.len(), |end| end + 2);
            } else {
                return !rest.is_empty() && !self.out.abandoned;
            }
            self.out.comments.push(start as u32..self.at as u32);
        }
    }

    pub fn token(&mut self) {
        let (start, rest) = (self.at, self.rest());
        let first = rest.chars().next().unwrap_or_default();
        let starts = |&&(mark, _): &&(&str, Token)| mark.as_bytes()[0] == first as u8 && rest.starts_with(mark);
        let token = if first == '_' || is_xid_start(first) {
            let name = self.take_while(is_xid_continue);
            Token::keyword(name).unwrap_or_else(|| Token::Name(word(name)))
        } else if first.is_ascii_digit() {
            self.number()
        } else if "'\"‘’“”„`＇＂「『«".contains(first) {
            return self.string(first);
        } else if let Some(mark) = self.line_mark() {
            mark
        } else if rest.starts_with("--") {
            return self.double_minus();
        } else if rest.strip_prefix("?.").is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit())) {
            self.at += 1;
            Token::IfPresent
        } else if rest.starts_with("=>") && self.follows_first_argument() {
            self.at += 2;
            Token::Gives
        } else if let Some(token) = self.foreign_mark() {
            token
        } else if let Some((mark, token)) = MARKS.iter().find(starts) {
            self.at += mark.len();
            token.clone()
        } else {
            self.unknown(first)
        };
        self.push(start, token);
    }

    fn line_mark(&mut self) -> Option<Token> {
        let (start, rest) = (self.at, self.rest().strip_prefix('$')?);
        let after = rest.trim_start_matches(is_xid_continue);
        let name = &rest[..rest.len() - after.len()];
        after
            .trim_start_matches(|gap: char| gap.is_whitespace() && !"\r\n".contains(gap))
            .strip_prefix(['\'', '"', '‘', '“'])?;
        self.at += 1 + name.len();
        if !name.is_ascii() || name.starts_with(|first: char| !first.is_alphabetic()) {
            let error = self.error(start, "a catalogue cannot hold this name");
            self.diagnostics
                .push(error.note("a line's name has only a to z, digits and `_`, and begins with a letter"));
        }
        Some(Token::Line(self.text[start..self.at].into()))
    }

    /// Elsewhere, `=>` is another language's, or a slip for `>=`.
    fn follows_first_argument(&self) -> bool {
        matches!(&self.out.tokens[..], [.., (_, Token::Dot, _), _, (_, Token::OpenParen, _), (_, name, _)] if name.is_name())
    }

    fn number(&mut self) -> Token {
        let start = self.at;
        let hexadecimal = self.take_while(is_xid_continue).strip_prefix("0x").is_some();
        let digit_after = |lexer: &Self, marks: &[char]| {
            !hexadecimal
                && lexer.rest().strip_prefix(marks).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        for marks in [&['.'][..], &['+', '-']] {
            if digit_after(self, marks) && (marks == ['.'] || self.text[..self.at].ends_with(['e', 'E'])) {
                self.at += 1;
                self.take_while(is_xid_continue);
            }
        }
        let digits = self.text[start..self.at].replace('_', "");
        let whole = if hexadecimal { u64::from_str_radix(&digits[2..], 16) } else { digits.parse() };
        let looks_whole = hexadecimal || digits.bytes().all(|byte| byte.is_ascii_digit());
        let error = match (whole, digits.parse::<f64>()) {
            (Ok(number), _) => return Token::Int(number),
            (Err(error), _) if looks_whole && *error.kind() == std::num::IntErrorKind::PosOverflow => {
                return Token::Int(u64::MAX);
            }
            (_, Ok(number)) if number.is_finite() => return Token::Float(number),
            (_, Ok(_)) => self.error(start, "this number is too large for a float"),
            _ => self
                .error(start, "this is not a number")
                .note("numbers look like `10`, `1_000`, `0xFF`, `0.25` and `1e-3`, with no suffix"),
        };
        self.report(error);
        Token::BrokenExpression
    }
}
