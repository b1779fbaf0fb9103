//! Mends the tokens around a syntax error so that the rest of the file can be parsed and checked.
//!
//! The grammar ignores line breaks, but they are the best guess at where a broken statement starts and ends.

use super::{
    Failure,
    token::{Spanned, Token, Word},
};
use crate::sources::SourceFile;
use std::{collections::HashSet, ops::Range};

pub(super) struct Repairer<'a> {
    pub source: &'a SourceFile,
    pub tokens: Vec<Spanned>,
    pub doubtful: HashSet<Word>,
}

/// How a token changes the depth of braces.
fn braces(token: &Token) -> i32 {
    i32::from(*token == Token::OpenBrace) - i32::from(*token == Token::CloseBrace)
}

fn brackets(token: &Token) -> i32 {
    let opens = matches!(token, Token::OpenParen | Token::OpenBracket);
    i32::from(opens) - i32::from(matches!(token, Token::CloseParen | Token::CloseBracket))
}

impl Repairer<'_> {
    pub fn token(&self, index: usize) -> Option<&Token> {
        self.tokens.get(index).map(|token| &token.1)
    }

    pub fn line(&self, index: usize) -> u32 {
        self.tokens.get(index).map_or(u32::MAX, |token| self.source.line_of(token.0))
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.line(index) != self.source.line_of(self.tokens[index - 1].2)
    }

    /// The innermost `{` that is still open before `index`.
    pub fn open_brace(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        (0..index).rev().find(|&index| {
            depth += braces(&self.tokens[index].1);
            depth > 0
        })
    }

    /// The outermost `(` or `[` that is still open before `index`.
    pub fn open_bracket(&self, index: usize) -> Option<usize> {
        let (mut depth, mut deepest) = (0, 0);
        let in_statement = (0..index).rev().take_while(|&index| braces(&self.tokens[index].1) == 0);
        in_statement.fold(None, |found, index| {
            depth += brackets(&self.tokens[index].1);
            let is_outermost = depth > deepest;
            deepest = depth.max(deepest);
            if is_outermost { Some(index) } else { found }
        })
    }

    /// The token that closes the `(` or `[` at `open`, if one does before the next brace.
    pub fn closing_bracket(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.tokens.len()).take_while(|&index| braces(&self.tokens[index].1) == 0).find(|&index| {
            depth += brackets(&self.tokens[index].1);
            depth == 0
        })
    }

    /// Whether the error is that a block was not closed before the end of the file or the next declaration.
    pub fn lacks_brace(&self, failure: &Failure) -> bool {
        let starts_declaration =
            matches!(self.token(failure.at), None | Some(Token::Function | Token::Struct | Token::Enum));
        starts_declaration && failure.expects("}") && self.tokens.iter().map(|token| braces(&token.1)).sum::<i32>() > 0
    }

    /// Lua's `end` on a line of its own, where a block lacks its `}`.
    pub fn end_for_brace(&self, failure: &Failure) -> Option<usize> {
        let open = self.lacks_brace(failure).then(|| self.open_brace(failure.at))??;
        (open..failure.at).find(|&index| {
            self.tokens[index].1.spelling() == Some("end") && self.starts_line(index) && self.starts_line(index + 1)
        })
    }

    /// The operator that was surely meant, for `and`, `or`, and `=` within brackets.
    pub fn meant_operator(&self, failure: &Failure) -> Option<Token> {
        let meant = match self.token(failure.at)? {
            Token::And => Token::AndAnd,
            Token::Or => Token::OrOr,
            Token::Assign if self.in_condition(failure.at) && self.token(failure.at + 1) != Some(&Token::Less) => {
                Token::Equal
            }
            _ => return None,
        };
        failure.expects(meant.spelling()?).then_some(meant)
    }

    fn in_condition(&self, index: usize) -> bool {
        let keyword = self.open_bracket(index).and_then(|open| self.token(open.checked_sub(1)?));
        matches!(keyword.and_then(Token::spelling), Some("if" | "while" | "WaitUntil"))
    }

    /// Between two fields of a struct, or two variants.
    pub fn lacks_comma(&self, failure: &Failure) -> bool {
        let is_name = self.token(failure.at).is_some_and(Token::is_name);
        is_name
            && failure.expects(",")
            && failure.expects("}")
            && self.starts_line(failure.at)
            && !self.lacks_brace(failure)
    }

    pub fn repair(&mut self, failure: &Failure) {
        if self.lacks_comma(failure) {
            let end = self.tokens[failure.at - 1].2;
            return self.tokens.insert(failure.at, (end, Token::Comma, end));
        }
        let at = failure.at;
        let open = self.open_bracket(at);
        let inside = open.and_then(|open| Some(open + 1..self.closing_bracket(open)?));
        if let Some(end) = self.end_for_brace(failure) {
            self.tokens[end].1 = Token::CloseBrace;
        } else if self.lacks_brace(failure) {
            // What an author goes on to type belongs to the block.
            let end = self.tokens.get(at).map_or(self.source.text.len() as u32, |token| token.0);
            self.tokens.splice(
                at..at,
                [(end, Token::BrokenStatement, end), (end, Token::CloseBrace, end)]
                    .into_iter()
                    .skip(usize::from(!failure.expects("broken statement"))),
            );
        } else if let Some(meant) = self.meant_operator(failure) {
            self.tokens[at].1 = meant;
        } else if let Some(inside) =
            inside.filter(|inside| inside.len() != 1 || self.tokens[inside.start].1 != Token::BrokenExpression)
        {
            self.replace(inside, Token::BrokenExpression);
        } else {
            let statement = self.statement_around(failure, open);
            self.replace(statement, Token::BrokenStatement);
        }
    }

    fn statement_around(&self, failure: &Failure, open: Option<usize>) -> Range<usize> {
        let at = failure.at;
        let unfinished = at > 0 && !failure.expects("broken statement");
        let ends_before = self.starts_line(at) || matches!(self.token(at), None | Some(Token::CloseBrace));
        let (anchor, last) = match self.token(at) {
            // No statement can stand here, so the construct around or before it goes too.
            Some(Token::BrokenStatement) if at > 0 => match self.tokens[at - 1].1 {
                Token::CloseBrace => (self.open_brace(at - 1).unwrap_or(at - 1), at),
                _ => (at - 1, at),
            },
            _ if unfinished && ends_before => (open.unwrap_or(at - 1), at - 1),
            Some(Token::CloseBrace) => return at..at + 1,
            _ => (open.unwrap_or(at), at),
        };
        let mut start = anchor;
        if self.token(anchor) == Some(&Token::CloseBrace) {
            start = self.open_brace(anchor).unwrap_or(anchor);
        }
        while !self.starts_line(start) && braces(&self.tokens[start - 1].1) == 0 {
            start -= 1;
        }
        let (mut end, mut depth) = (start, 0);
        while let Some(token) = self.token(end) {
            let continues = matches!(token, Token::OpenBrace | Token::Else | Token::Or | Token::And);
            if end > last && depth <= 0 && (*token == Token::CloseBrace || self.starts_line(end) && !continues) {
                break;
            }
            depth += braces(token);
            end += 1;
        }
        start..end
    }

    pub fn replace(&mut self, range: Range<usize>, stand_in: Token) {
        let start = self.tokens.get(range.start).map_or(self.source.text.len() as u32, |token| token.0);
        let end = self.tokens[range.clone()].last().map_or(start, |token| token.2);
        let removed = self.tokens.splice(range, [(start, stand_in, end)]);
        self.doubtful.extend(removed.filter_map(|token| token.1.spelling().map(Word::from)));
    }
}
