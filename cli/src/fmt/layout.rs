//! Decides the white space between pieces.
//!
//! It never measures a line. The author says where a statement breaks and which blocks are on one line, and nothing
//! here changes either, so formatting again changes nothing.

use super::{pieces::Piece, structure::Structure};
use waitscript_compiler::__private::ide::Token;

const INDENT: &str = "    ";

/// An open brace or bracket.
#[derive(Clone, Copy, Default)]
struct Level {
    /// That of the lines directly within it.
    indent: usize,
    is_bracket: bool,
    is_inline: bool,
    /// How many `?` in it still lack their `:`.
    conditionals: usize,
}

/// Where a token goes.
#[derive(Clone, Copy)]
struct Place {
    starts_line: bool,
    /// If it does not start a line.
    spaces: usize,
    /// If it does, as it must after a `//` comment.
    indent: usize,
    may_follow_blank: bool,
}

struct Layout<'a> {
    structure: &'a Structure,
    ending: &'a str,
    out: String,
    level: Level,
    outer: Vec<Level>,
    line_indent: usize,
    line_has_code: bool,
    /// The last two that are not comments, the very last first.
    previous: [Option<&'a Piece<'a>>; 2],
    /// Whether the last token is an operator before its operand.
    after_prefix: bool,
}

pub fn lay_out(pieces: &[Piece], structure: &Structure, ending: &str) -> String {
    let mut layout = Layout {
        structure,
        ending,
        out: String::new(),
        level: Level::default(),
        outer: Vec::new(),
        line_indent: 0,
        line_has_code: false,
        previous: [None; 2],
        after_prefix: false,
    };
    let mut done = 0;
    for group in pieces.split_inclusive(|piece| piece.token.is_some()) {
        done += group.len();
        match group.split_last() {
            Some((piece @ Piece { token: Some(token), .. }, comments)) => {
                layout.token(comments, piece, token, &pieces[done..])
            }
            _ => layout.comments(group, 0),
        }
    }
    if pieces.is_empty() { layout.out } else { layout.out + ending }
}

fn ends_value(token: &Token) -> bool {
    use Token::{CloseBracket, CloseParen, False, Float, Int, OpenQuote, This, True};
    token.is_name()
        || matches!(
            token,
            Int(_) | Float(_) | OpenQuote | CloseParen | CloseBracket | This | True | False | Token::None
        )
}

impl<'a> Layout<'a> {
    fn token(&mut self, comments: &[Piece], piece: &'a Piece<'a>, token: &Token, rest: &[Piece]) {
        let place = self.place(piece, token, rest);
        let closes = matches!(token, Token::CloseBrace | Token::CloseParen | Token::CloseBracket);
        self.comments(comments, if closes { self.level.indent } else { place.indent });
        let is_line_comment = |comment: &Piece| comment.text.starts_with("//");
        let starts_line = match comments.last() {
            None => place.starts_line,
            Some(comment) if is_line_comment(comment) || piece.breaks > 0 => true,
            Some(_) => {
                place.starts_line && (self.line_has_code || matches!(token, Token::OpenBrace | Token::CloseBrace))
            }
        };
        if starts_line {
            let follows_opener = comments.is_empty() && self.follows_opener();
            self.start_line(place.indent, piece.breaks > 1 && place.may_follow_blank && !follows_opener);
        } else if !self.out.is_empty() {
            self.out += &" ".repeat(if comments.is_empty() { place.spaces } else { 1 });
        }
        self.out += piece.text;
        self.line_has_code = true;
        self.pass(piece, token);
    }

    /// One after code stays there, as far from it as it was, which keeps a column of them straight.
    fn comments(&mut self, comments: &[Piece], indent: usize) {
        for (index, comment) in comments.iter().enumerate() {
            if comment.breaks > 0 || self.out.is_empty() {
                self.start_line(indent, comment.breaks > 1 && !(index == 0 && self.follows_opener()));
            } else {
                self.out += &" ".repeat(comment.gap.max(1));
            }
            self.out += comment.text;
        }
    }

    fn start_line(&mut self, indent: usize, after_blank: bool) {
        if !self.out.is_empty() {
            self.out += &self.ending.repeat(1 + usize::from(after_blank));
        }
        self.out += &INDENT.repeat(indent);
        (self.line_indent, self.line_has_code) = (indent, false);
    }

    fn last_token(&self) -> Option<&'a Token> {
        self.previous[0]?.token
    }

    fn follows_opener(&self) -> bool {
        matches!(self.last_token(), Some(Token::OpenBrace | Token::OpenParen | Token::OpenBracket))
    }

    fn place(&self, piece: &Piece, token: &Token, rest: &[Piece]) -> Place {
        let (level, last) = (self.level, self.last_token());
        let plain = Place { starts_line: piece.breaks > 0, spaces: 1, indent: level.indent, may_follow_blank: false };
        let follows_label = self.previous[1].is_some_and(|before| before.is(Token::At));
        match token {
            _ if self.structure.yielded.contains(&piece.start) => plain,
            _ if self.structure.renamed.contains(&piece.start) => plain,
            _ if *token == Token::At && !self.structure.inner_renamings.contains(&piece.start)
                || self.structure.starts.contains(&piece.start) =>
            {
                let is_set_apart = matches!(token, Token::Case | Token::Default | Token::Choice)
                    || matches!(last, Some(Token::OpenBrace | Token::Comma));
                let spaces = if is_set_apart { 1 } else { 2 };
                Place { starts_line: !level.is_inline, spaces, may_follow_blank: true, ..plain }
            }
            Token::OpenBrace => Place { starts_line: !piece.is_inline, ..plain },
            Token::CloseBrace => Place { starts_line: !piece.is_inline, indent: level.indent - 1, ..plain },
            Token::CloseParen | Token::CloseBracket => Place { spaces: 0, indent: level.indent - 1, ..plain },
            Token::Else if last != Some(&Token::CloseBrace) => Place { indent: level.indent + 1, ..plain },
            Token::Else | Token::Or | Token::And => {
                let blocks = [self.previous[0], rest.iter().find(|next| next.is(Token::OpenBrace))];
                let has_tall_neighbour = blocks.into_iter().flatten().any(|brace| !brace.is_inline);
                Place { starts_line: plain.starts_line || has_tall_neighbour, ..plain }
            }
            _ if follows_label && *token == Token::OpenParen => Place { starts_line: false, spaces: 0, ..plain },
            _ if follows_label || last == Some(&Token::Else) => Place { starts_line: false, ..plain },
            _ => Place {
                spaces: usize::from(self.has_space_before(piece, token)),
                indent: level.indent + usize::from(!level.is_bracket),
                may_follow_blank: level.is_bracket,
                ..plain
            },
        }
    }

    fn has_space_before(&self, piece: &Piece, token: &Token) -> bool {
        use Token::{At, AtLoop, Colon, Comma, Dot, IfPresent, OpenBracket, OpenParen, Question, Through, UpTo};
        let Some(last) = self.last_token() else { return false };
        match (last, token) {
            (Token::Minus, Token::Minus) => true,
            (Token::Line(mark), _) => mark.len() > 1,
            _ if self.after_prefix => false,
            (OpenParen | OpenBracket | Dot | At | AtLoop | UpTo | Through, _) => false,
            (_, Comma | Dot | IfPresent | UpTo | Through) => false,
            (Token::By, _) if self.structure.steps.contains(&piece.start) => true,
            (_, OpenParen | OpenBracket) => !ends_value(last),
            (_, Question) => !self.structure.optional_marks.contains(&piece.start),
            (_, Colon) => {
                let follows_scope =
                    self.previous[0].is_some_and(|name| self.structure.scope_names.contains(&name.start));
                self.level.conditionals > 0 || follows_scope
            }
            _ => true,
        }
    }

    /// Notes what a token that has been written means for those after it.
    fn pass(&mut self, piece: &'a Piece<'a>, token: &Token) {
        match token {
            Token::OpenBrace | Token::OpenParen | Token::OpenBracket => {
                let is_bracket = *token != Token::OpenBrace;
                let indent = 1 + if is_bracket { self.line_indent } else { self.level.indent };
                let inner = Level { indent, is_bracket, is_inline: piece.is_inline, conditionals: 0 };
                self.outer.push(std::mem::replace(&mut self.level, inner));
            }
            Token::CloseBrace | Token::CloseParen | Token::CloseBracket => {
                self.level = self.outer.pop().unwrap_or_default()
            }
            Token::Question if !self.structure.optional_marks.contains(&piece.start) => self.level.conditionals += 1,
            Token::Colon => self.level.conditionals = self.level.conditionals.saturating_sub(1),
            _ => {}
        }
        let follows_value = self.last_token().is_some_and(ends_value) && !self.structure.steps.contains(&piece.start);
        self.after_prefix = *token == Token::Not || *token == Token::Minus && !follows_value;
        self.previous = [Some(piece), self.previous[0]];
    }
}
