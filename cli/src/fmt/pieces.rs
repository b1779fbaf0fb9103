//! A file as the pieces that the formatter copies unchanged: tokens, whole strings and comments.

use waitscript_compiler::__private::ide::{Lexed, Token};

pub struct Piece<'a> {
    /// A comment has none, and a string has its opening quote.
    pub token: Option<&'a Token>,
    pub start: u32,
    pub text: &'a str,
    /// How many line breaks the author wrote before it.
    pub breaks: usize,
    /// How much white space the author wrote just before it.
    pub gap: usize,
    /// For a brace: whether its block is on one line.
    pub is_inline: bool,
}

impl Piece<'_> {
    pub fn is(&self, token: Token) -> bool {
        self.token == Some(&token)
    }
}

/// The text must be free of syntax errors. Semicolons are left out, but for one that ends a loop's label.
pub fn pieces<'a>(text: &'a str, lexed: &'a Lexed) -> Vec<Piece<'a>> {
    let mut spans: Vec<_> = lexed.comments.iter().map(|comment| (comment.start, None, comment.end)).collect();
    let mut open_strings = Vec::new();
    for (index, (start, token, end)) in lexed.tokens.iter().enumerate() {
        let is = |index: usize, wanted| lexed.tokens.get(index).is_some_and(|other| other.1 == wanted);
        match token {
            Token::OpenQuote => open_strings.push((*start, token)),
            Token::CloseQuote => spans.extend(open_strings.pop().map(|(start, quote)| (start, Some(quote), *end))),
            Token::Semicolon if is(index.wrapping_sub(2), Token::AtLoop) && !is(index + 1, Token::CloseBrace) => {
                spans.last_mut().into_iter().for_each(|label| label.2 = *end);
            }
            Token::Semicolon => {}
            _ => spans.push((*start, Some(token), *end)),
        }
    }
    spans.sort_by_key(|&(start, ..)| start);
    let (mut pieces, mut open_braces) = (Vec::<Piece>::new(), Vec::new());
    let (mut done, mut line) = (0, 0);
    for (start, token, end) in spans {
        // What starts within the last piece is part of a string.
        let Some(before) = text.get(done..start as usize) else { continue };
        let (text, breaks) = (text[start as usize..end as usize].trim_end(), line_breaks(before));
        let gap = before.chars().rev().take_while(|character| character.is_whitespace()).count();
        let mut piece = Piece { token, start, text, breaks, gap, is_inline: false };
        line += breaks;
        if piece.is(Token::OpenBrace) {
            open_braces.push((pieces.len(), line));
        } else if piece.is(Token::CloseBrace)
            && let Some((open, first_line)) = open_braces.pop()
        {
            piece.is_inline = line == first_line;
            pieces[open].is_inline = piece.is_inline;
        }
        (done, line) = (end as usize, line + line_breaks(text));
        pieces.push(piece);
    }
    pieces
}

fn line_breaks(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}
