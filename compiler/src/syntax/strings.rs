//! The part of the lexer that reads strings, with their escapes and insertions.

use super::{
    lexer::{Lexer, word},
    token::Token,
};
use crate::{diagnostic::Diagnostic, limits};

impl Lexer<'_> {
    pub(super) fn string(&mut self, quote: char) {
        let (start, tokens, whole) = (self.at, self.out.tokens.len(), self.text);
        self.at += quote.len_utf8();
        let closers: &[char] = match quote {
            '\'' | '"' | '`' => &[quote],
            '‘' | '’' => &['’', '‘', '\''],
            _ => &['”', '“', '"'],
        };
        let Some(length) = length_before(self.rest(), closers) else { return self.unclosed_string(start) };
        let end = self.at + length;
        let after = end + whole[end..].chars().next().map_or(0, char::len_utf8);
        let outcome = if matches!(quote, '\'' | '"') {
            self.push(start, Token::OpenQuote);
            self.text = &whole[..end];
            self.contents()
        } else {
            let kind = if quote == '`' { "backticks" } else { "curly quotes" };
            let error = self.error(start, format!("a string cannot be written in {kind}"));
            let (contents, whole) = (&whole[self.at..end], self.span(start..after));
            let straight = if contents.contains('\'') { '"' } else { '\'' };
            Err(error
                .note("use straight quotes: `'…'` or `\"…\"`")
                .replace(whole, format!("{straight}{contents}{straight}")))
        };
        (self.text, self.at) = (whole, after);
        match outcome {
            Ok(()) => self.push(end, Token::CloseQuote),
            Err(error) => {
                self.report(error);
                self.out.tokens.truncate(tokens);
                self.push(start, Token::BrokenExpression);
            }
        }
    }

    fn unclosed_string(&mut self, start: usize) {
        let line = self.rest_of_line();
        let curly = line.contains(['’', '”']).then_some("curly quotes do not close a string; use straight ones");
        self.at += line.len();
        let error = self.error(start, "this string is never closed");
        self.report(
            error
                .note("a string ends on the line it starts on, with the same quote; write `\\n` for a line break")
                .maybe_note(curly),
        );
        self.push(start, Token::Unknown);
    }

    fn contents(&mut self) -> Result<(), Diagnostic> {
        let (mut text, mut text_start) = (String::new(), self.at);
        loop {
            let (start, rest) = (self.at, self.rest());
            let plain = rest.find(['\\', '{', '}']).unwrap_or(rest.len());
            if plain > 0 {
                text.push_str(&word(&rest[..plain]));
                self.at += plain;
            } else if rest.starts_with("{{") || rest.starts_with("}}") {
                text.push_str(&rest[..1]);
                self.at += 2;
            } else if rest.starts_with('\\') {
                text.push(self.escape()?);
            } else if rest.starts_with('}') {
                self.at += 1;
                return Err(self
                    .error(start, "this `}` in a string closes nothing")
                    .note("write `}}` for a brace")
                    .replace_with("}}"));
            } else {
                if !text.is_empty() {
                    self.push(text_start, Token::Text(std::mem::take(&mut text).into()));
                }
                if rest.is_empty() {
                    return Ok(());
                }
                self.insertion()?;
                text_start = self.at;
            }
        }
    }

    fn escape(&mut self) -> Result<char, Diagnostic> {
        let start = self.at;
        let letter = self.rest()[1..].chars().next().unwrap_or('\\');
        self.at = (self.at + 1 + letter.len_utf8()).min(self.text.len());
        let escaped = match letter {
            'n' => Some('\n'),
            't' => Some('\t'),
            '\\' | '\'' | '"' => Some(letter),
            'u' => self.rest().strip_prefix('{').and_then(|rest| rest.split_once('}')).and_then(|(digits, _)| {
                self.at += digits.len() + 2;
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)
            }),
            _ => None,
        };
        escaped.ok_or_else(|| {
            let error = self.error(start, "this is not an escape that a string can have");
            error.note(
                "the escapes are `\\n`, `\\t`, `\\\\`, `\\'`, `\\\"` and `\\u{E9}`; braces are written `{{` and `}}`",
            )
        })
    }

    fn insertion(&mut self) -> Result<(), Diagnostic> {
        let open = self.at;
        self.at += 1;
        self.push(open, Token::OpenInsertion);
        let first = self.out.tokens.len();
        let closing = loop {
            if !self.skip_space() || self.rest().starts_with('{') {
                let error = self.error(open, "this `{` in a string is never closed");
                break Err(error.note("write `{{` for a brace; inside `{…}`, use the other kind of quote"));
            }
            if self.rest().starts_with('}') && self.out.tokens.len() == first {
                break Err(self
                    .error(open, "there is nothing to insert here")
                    .note("write `{name}`, or `{{}}` for braces"));
            }
            if self.rest().starts_with('}') || self.rest().starts_with(":.") {
                break self.close_insertion();
            }
            self.token();
        };
        // Pushed after an error too, to keep the count of open brackets right.
        self.push(self.at, Token::CloseInsertion(*closing.as_ref().unwrap_or(&None)));
        closing.map(drop)
    }

    fn close_insertion(&mut self) -> Result<Option<u8>, Diagnostic> {
        let start = self.at;
        let format = self.rest().split_inclusive('}').next().unwrap_or_default();
        self.at += format.len();
        if format == "}" {
            return Ok(None);
        }
        let decimals = format[2..].strip_suffix('}').and_then(|digits| digits.parse().ok());
        decimals.filter(|&decimals| decimals <= limits::DECIMALS).map(Some).ok_or_else(|| {
            self.error(
                start,
                format!("a number of decimals from 0 to {} must stand here, as in `{{x:.2}}`", limits::DECIMALS),
            )
        })
    }
}

/// The bytes before the first of `closers` on this line that is not escaped.
fn length_before(text: &str, closers: &[char]) -> Option<usize> {
    let mut escaped = false;
    for (offset, character) in text.char_indices().take_while(|&(_, character)| !matches!(character, '\n' | '\r')) {
        if !escaped && closers.contains(&character) {
            return Some(offset);
        }
        escaped = !escaped && character == '\\';
    }
    None
}
