//! The part of the lexer that reports marks from other languages and keyboards, and goes on with what was meant.

use super::{
    habits::{BITS, FUNCTION_VALUE},
    lexer::Lexer,
    token::{MARKS, Token},
};
use unicode_ident::is_xid_continue;

/// Each with what it is here.
const FOREIGN: &[(&str, Token)] = &[
    ("===", Token::Equal),
    ("!==", Token::NotEqual),
    ("~=", Token::NotEqual),
    ("<>", Token::NotEqual),
    (":=", Token::Assign),
    ("::", Token::Dot),
];

/// The mark that a character from a word processor or an East Asian keyboard stands for.
fn plain(character: char) -> Option<String> {
    let mark = match character {
        '！'..='～' => return char::from_u32(u32::from(character) - 0xFEE0).map(String::from),
        '–' | '—' | '−' => "-",
        '×' => "*",
        '÷' => "/",
        '≠' => "!=",
        '≤' => "<=",
        '≥' => ">=",
        '→' => "->",
        '、' => ",",
        '。' => ".",
        '【' => "[",
        '】' => "]",
        _ => return None,
    };
    Some(mark.into())
}

impl Lexer<'_> {
    pub(super) fn foreign_mark(&mut self) -> Option<Token> {
        let (start, rest) = (self.at, self.rest());
        if rest.starts_with("=>") {
            self.at += 2;
            return Some(self.double_arrow(start));
        }
        let (mark, meant) = FOREIGN.iter().find(|(mark, _)| rest.starts_with(mark))?;
        self.at += mark.len();
        Some(self.mistaken_for(start, meant))
    }

    fn mistaken_for(&mut self, start: usize, meant: &Token) -> Token {
        let (written, spelling) = (&self.text[start..self.at], meant.spelling().unwrap_or_default());
        let is_wide = written.starts_with(|first| ('！'..='～').contains(&first));
        let what = if is_wide { "a full-width character, and not" } else { "not" };
        let error = self.error(start, format!("`{written}` is {what} part of Waitscript"));
        let error = error.note(format!("write `{spelling}`")).replace_with(spelling);
        // What a comparison means is certain, so a further error on its line is one of its own.
        if matches!(meant, Token::Equal | Token::NotEqual) {
            self.diagnostics.push(error)
        } else {
            self.report(error)
        }
        meant.clone()
    }

    fn double_arrow(&mut self, start: usize) -> Token {
        const LONGEST_SIGNATURE: usize = 64;
        let mut before = self.out.tokens.iter().rev().map(|token| &token.1).take(LONGEST_SIGNATURE).peekable();
        let after_bracket = before.peek() == Some(&&Token::CloseParen);
        let opener = before.skip_while(|token| **token != Token::OpenParen).nth(2);
        if after_bracket && opener == Some(&Token::Function) {
            return self.mistaken_for(start, &Token::Arrow);
        }
        let others = (!after_bracket).then_some("\"at least\" is written `>=`, and a case `case 1 { … }`");
        self.report(self.error(start, "`=>` cannot stand here").note(FUNCTION_VALUE).maybe_note(others));
        Token::Unknown
    }

    /// As two signs it would compile, but it is a decrement or Lua's comment.
    pub(super) fn double_minus(&mut self) {
        let (start, after) = (self.at, &self.rest()[2..]);
        self.at += 2;
        let error = self.error(start, "there is no `--`");
        let follows_value = self.text[..start].ends_with(|last| is_xid_continue(last) || last == ']');
        if after.starts_with("[[") {
            self.at += after.find("]]").map_or(after.len(), |end| end + 2);
            self.report(error.note("a long comment is written `/* … */`"));
        } else if follows_value || after.starts_with(|next| is_xid_continue(next) || next == '(') {
            let ends_statement =
                after.trim_start_matches([' ', '\t']).chars().next().is_none_or(|next| "\r\n;}".contains(next));
            let error = error.note("write `i -= 1` to count down, `//` for a comment, or `- -` for two signs");
            self.report(error.maybe_replace_with(ends_statement.then_some(" -= 1")));
            self.push(start, Token::Unknown);
        } else {
            self.at += self.rest_of_line().len();
            self.report(error.note("a comment starts with `//`; to count down, write `i -= 1`").replace_with("//"));
        }
    }

    pub(super) fn unknown(&mut self, character: char) -> Token {
        let start = self.at;
        if let Some(meant) = self.typographic_mark() {
            return self.mistaken_for(start, meant);
        }
        self.at += character.len_utf8();
        if matches!(character, '&' | '|') {
            return self.single_for_double(start, character);
        }
        let is_invisible = matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}');
        let starts_comment = character == '#' && self.rest().starts_with([' ', '!', '#']);
        let hint = match character {
            '#' => Some("a comment starts with `//`, and a list's length is `xs.Len()`"),
            '^' => Some("a power is written `Pow(x, y)`, and \"one but not both\" `a != b`"),
            '~' => Some(BITS),
            '$' => {
                Some("every string can insert values, as in `'hello {name}'`; a line is `$'Hello'` or `$name 'Hello'`")
            }
            '\\' => Some("a statement can go on in the next line without it"),
            '\0' => Some("the file may have been saved as UTF-16; save it as UTF-8"),
            '！'..='～' => Some("it is a full-width character; type the plain one"),
            _ if is_invisible => Some("it is invisible; delete it"),
            _ => None,
        };
        let shown = if character == '\\' { "\\".into() } else { character.escape_debug().to_string() };
        let error = self.error(start, format!("the character `{shown}` has no meaning here")).maybe_note(hint);
        self.report(error.maybe_replace_with(is_invisible.then_some("").or(starts_comment.then_some("//"))));
        self.out.abandoned |= character == '\0';
        if starts_comment {
            self.at += self.rest_of_line().len();
        }
        Token::Unknown
    }

    /// Reads the longest run of such characters that spells one of our marks.
    fn typographic_mark(&mut self) -> Option<&'static Token> {
        let (mut spelled, mut found, start) = (String::new(), None, self.at);
        for (offset, character) in self.rest().char_indices().take(3) {
            let Some(plain) = plain(character) else { break };
            spelled += &plain;
            if let Some((_, token)) = MARKS.iter().find(|(mark, _)| *mark == spelled) {
                (found, self.at) = (Some(token), start + offset + character.len_utf8());
            }
        }
        found
    }

    fn single_for_double(&mut self, start: usize, mark: char) -> Token {
        let has_number = matches!(self.out.tokens.last(), Some((_, Token::Int(_), _)))
            || self.rest().trim_start_matches(' ').starts_with(|next: char| next.is_ascii_digit() || next == '=');
        let error = self.error(start, format!("`{mark}` is not part of Waitscript"));
        let error = error.note(format!("between two conditions, write `{mark}{mark}`")).note(BITS);
        self.report(error.maybe_replace_with((!has_number).then(|| format!("{mark}{mark}"))));
        Token::Unknown
    }
}
