//! The part of the lexer that reads strings, with their escapes and insertions.

use super::{
    lexer::{Lexer, word},
    token::{Digits, Token},
};
use crate::{diagnostic::Diagnostic, limits};
use unicode_ident::is_xid_continue;

impl Lexer<'_> {
    pub(super) fn string(&mut self, quote: char) {
        let (start, tokens, whole) = (self.at, self.out.tokens.len(), self.text);
        self.at += quote.len_utf8();
        let closers: &[char] = match quote {
            '\'' | '"' | '`' => &[quote],
            '‘' | '’' => &['’', '‘', '\''],
            '＇' | '＂' => &[quote],
            '「' | '『' | '«' => &['」', '』', '»'],
            _ => &['”', '“', '"'],
        };
        if let Some(marks) = ["'''", "\"\"\""].into_iter().find(|marks| whole[start..].starts_with(marks)) {
            return self.long_string(start, marks);
        }
        let Some(length) = length_before(self.rest(), closers) else { return self.unclosed_string(start) };
        let end = self.at + length;
        let after = end + whole[end..].chars().next().map_or(0, char::len_utf8);
        if quote == '\'' && is_apostrophe(whole, end) {
            return self.apostrophe(start, end);
        }
        let outcome = if let Some(tag) = closing_tag(&whole[self.at..end]) {
            let tag = self.at + tag;
            let error =
                Diagnostic::error(self.span(tag..tag + 2), "this looks like markup, but `{` begins an insertion");
            Err(error.note("write `{{` and `}}` for braces: `'{{i}}Now{{/i}}'`"))
        } else if matches!(quote, '\'' | '"') {
            self.push(start, Token::OpenQuote);
            self.text = &whole[..end];
            self.contents()
        } else {
            let kind = match quote {
                '`' => "backticks",
                '＇' | '＂' => "full-width quotes",
                '「' | '『' | '«' => "angled quotes",
                _ => "curly quotes",
            };
            let error = self.error(start, format!("a string cannot be written in {kind}"));
            let (contents, whole) = (&whole[self.at..end], self.span(start..after));
            let contents = if quote == '`' { contents.replace("${", "{") } else { contents.into() };
            let straight = if contents.contains('\'') { '"' } else { '\'' };
            Err(error
                .note("use straight quotes: `'…'` or `\"…\"`")
                .maybe_note((quote == '`').then_some("every string can insert values: `'hello {name}'`"))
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

    fn long_string(&mut self, start: usize, marks: &str) {
        self.at = start + marks.len();
        let error = self.error(start, "there are no strings in three quotes");
        self.at += self.rest().find(marks).map_or(self.rest().len(), |end| end + marks.len());
        self.report(error.note("write `\\n` for a line break; a comment starts with `//`, or `///` to document"));
        self.push(start, Token::Unknown);
    }

    /// Takes the string as far as it was meant to go, so that its words give no more errors.
    fn apostrophe(&mut self, start: usize, first: usize) {
        self.at = first + 1;
        let error = self.error(first, "this apostrophe ends the string");
        let error = error.note("put the text in double quotes, as in `\"It's here\"`, or write `\\'`");
        while let Some(length) = length_before(self.rest(), &['\'']) {
            self.at += length + 1;
            if !self.rest().starts_with(char::is_alphabetic) {
                let contents = &self.text[start + 1..self.at - 1];
                let mended = (!contents.contains('"')).then(|| (self.span(start..self.at), format!("\"{contents}\"")));
                self.report(Diagnostic { replacement: mended, ..error });
                return self.push(start, Token::BrokenExpression);
            }
        }
        self.at += self.rest_of_line().len();
        self.report(error);
        self.push(start, Token::Unknown);
    }

    fn unclosed_string(&mut self, start: usize) {
        let line = self.rest_of_line();
        let curly = line.contains(['’', '”']).then_some("curly quotes do not close a string; use straight ones");
        let follows_text = self.text[..start].ends_with(char::is_alphabetic) && self.text[start..].starts_with('\'');
        let apostrophe = follows_text.then_some("if the text has an apostrophe, put it in double quotes");
        self.at += line.len();
        let error = self.error(start, "this string is never closed");
        self.report(
            error
                .note("a string ends with the same quote, and on the same line unless that ends in `\\`; write `\\n` for a line break")
                .maybe_note(curly.or(apostrophe)),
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
            } else if rest.starts_with("\\\n") || rest.starts_with("\\\r") {
                self.at += rest.len() - rest[1..].trim_start().len();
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
                "the escapes are `\\n`, `\\t`, `\\\\`, `\\'`, `\\\"` and `\\u{E9}`; braces are written `{{` and `}}`; \
                a `\\` that joins two lines must be the very last thing on the first",
            )
        })
    }

    fn insertion(&mut self) -> Result<(), Diagnostic> {
        let open = self.at;
        self.at += 1;
        self.push(open, Token::OpenInsertion);
        let (first, digits) = (self.out.tokens.len(), self.rest().bytes().take_while(u8::is_ascii_digit).count());
        let is_numbered = matches!(digits, 1 | 2) && self.rest()[digits..].starts_with(['}', ':']);
        let closing = loop {
            if is_numbered {
                self.at += digits;
                let error = self.error(open, "an insertion takes a value, not the number of an argument");
                break Err(error.note("write the value itself, as in `'{giver} gives {item}'`; `{{` gives a brace"));
            }
            if !self.skip_space() || self.rest().starts_with('{') {
                let error = self.error(open, "this `{` in a string is never closed");
                break Err(error.note("write `{{` for a brace; inside `{…}`, use the other kind of quote"));
            }
            if self.rest().starts_with('}') && self.out.tokens.len() == first {
                break Err(self
                    .error(open, "there is nothing to insert here")
                    .note("write `{name}`, or `{{}}` for braces"));
            }
            if self.rest().starts_with('}') || self.rest().starts_with(":.") || self.is_at_format(first) {
                break self.close_insertion();
            }
            if self.rest().starts_with(":plural(") && self.open_choices(first) == 0 {
                self.at += ":plural".len();
                self.push(self.at - ":plural".len(), Token::Plural);
            }
            self.token();
        };
        // Pushed after an error too, to keep the count of open brackets right.
        self.push(self.at, Token::CloseInsertion(closing.as_ref().copied().unwrap_or_default()));
        closing.map(drop)
    }

    /// Whether `:02` or `:,` follows. In `{ready ? 1:02}` it is a choice's. `first` is the insertion's first token.
    fn is_at_format(&self, first: usize) -> bool {
        let Some(rest) = self.rest().strip_prefix(':').filter(|rest| rest.starts_with(['0', ','])) else {
            return false;
        };
        let is_last = rest.trim_start_matches(|it| matches!(it, '0'..='9' | ',' | '.')).starts_with('}');
        is_last && self.open_choices(first) == 0
    }

    /// How many `?` still lack their `:`.
    fn open_choices(&self, first: usize) -> i32 {
        let (mut depth, mut open_choices) = (0, 0);
        for (_, token, _) in &self.out.tokens[first..] {
            match token {
                Token::OpenParen | Token::OpenBracket | Token::OpenQuote => depth += 1,
                Token::CloseParen | Token::CloseBracket | Token::CloseQuote => depth -= 1,
                Token::Question if depth == 0 => open_choices += 1,
                Token::Colon if depth == 0 => open_choices -= 1,
                _ => {}
            }
        }
        open_choices
    }

    fn close_insertion(&mut self) -> Result<Digits, Diagnostic> {
        let start = self.at;
        let format = self.rest().split_inclusive('}').next().unwrap_or_default();
        self.at += format.len();
        let format = format.strip_prefix(':').map_or("", |format| format.strip_suffix('}').unwrap_or(".?"));
        let (whole, decimals) = format.split_once('.').map_or((format, None), |(whole, rest)| (whole, Some(rest)));
        let count = |digits: &str| digits.parse().ok().filter(|&count| count <= limits::DECIMALS);
        let wrong = |what: &str, example: &str| {
            self.error(start, format!("{what} to {} must stand here, as in `{{{example}}}`", limits::DECIMALS))
        };
        let decimals = decimals.map(|it| count(it).ok_or_else(|| wrong("a number of decimals from 0", "x:.2")));
        let width = match whole {
            "" | "," => 0,
            _ => count(whole).filter(|&width| width > 0).ok_or_else(|| {
                wrong("a 0 and then a width from 1", "n:02").note("`{n:,}` groups thousands, and takes no width")
            })?,
        };
        Ok(Digits { width, grouped: whole == ",", decimals: decimals.transpose()? })
    }
}

/// Whether the `'` at `at` is within a word, and what follows it could not begin a statement.
fn is_apostrophe(text: &str, at: usize) -> bool {
    let after = &text[at + 1..];
    let (word, rest) = after.split_at(after.find(|next| !is_xid_continue(next)).unwrap_or(after.len()));
    let rest = rest.trim_start();
    let goes_on = rest.starts_with(['(', '[', '='])
        || rest.strip_prefix(['+', '-', '*', '/', '%']).is_some_and(|rest| rest.starts_with('='))
        || rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    text[..at].ends_with(char::is_alphanumeric)
        && word.starts_with(char::is_alphabetic)
        && Token::keyword(word).is_none()
        && !goes_on
}

/// The offset of a tag such as `{/i}`, which no insertion can look like.
fn closing_tag(contents: &str) -> Option<usize> {
    let is_tag = |&at: &usize| {
        let braces_before = contents[..at].bytes().rev().take_while(|&byte| byte == b'{').count();
        braces_before % 2 == 0 && contents[at + 2..].starts_with(|next: char| next.is_alphabetic() || next == '}')
    };
    contents.match_indices("{/").map(|(at, _)| at).find(is_tag)
}

/// The bytes before the first of `closers` that is not escaped, unless a line ends first without a `\`.
fn length_before(text: &str, closers: &[char]) -> Option<usize> {
    let (mut escaped, mut characters) = (false, text.char_indices().peekable());
    while let Some((offset, character)) = characters.next() {
        if escaped {
            characters.next_if(|&(_, next)| (character, next) == ('\r', '\n'));
        } else if closers.contains(&character) {
            return Some(offset);
        } else if matches!(character, '\n' | '\r') {
            return None;
        }
        escaped = !escaped && character == '\\';
    }
    None
}
