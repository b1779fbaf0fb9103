//! Turns the tokens of an inline script back into text, for the compiler's one lexer.

use crate::fragments;
use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};

pub struct Script {
    pub file: String,
    /// Each token stands on its own line and column where it can, so that faults name the true place.
    pub text: String,
    /// Where each token starts in the text.
    spans: Vec<(usize, Span)>,
    line: usize,
    column: usize,
    /// Whether the next token continues an operator.
    joined: bool,
}

impl Script {
    pub fn new(tokens: TokenStream) -> Self {
        let file = Span::call_site().file().replace('\\', "/");
        let mut script = Self { file, text: String::new(), spans: Vec::new(), line: 1, column: 1, joined: false };
        script.write_all(tokens);
        script
    }

    pub fn span_at(&self, offset: usize) -> Span {
        let after = self.spans.partition_point(|&(start, _)| start <= offset);
        self.spans.get(after.saturating_sub(1)).map_or_else(Span::call_site, |&(_, span)| span)
    }

    fn write_all(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut tokens = tokens.iter().zip(fragments::need_brackets(&tokens)).peekable();
        while let Some((token, needs_brackets)) = tokens.next() {
            match token {
                TokenTree::Punct(punct)
                    if *punct == '#'
                        && let Some(doc) = tokens.peek().and_then(|(next, _)| doc_comment(next)) =>
                {
                    tokens.next();
                    doc.lines().for_each(|line| self.write(&format!("///{line}\n"), punct.span()));
                }
                TokenTree::Group(group) => match group.delimiter() {
                    Delimiter::None if !needs_brackets => self.write_all(group.stream()),
                    Delimiter::None | Delimiter::Parenthesis => self.write_group("(", group, ")"),
                    Delimiter::Brace => self.write_group("{", group, "}"),
                    Delimiter::Bracket => self.write_group("[", group, "]"),
                },
                _ => self.write(&token.to_string(), token.span()),
            }
            self.joined = matches!((token, tokens.peek()), (TokenTree::Punct(first), Some((TokenTree::Punct(second), _)))
                if fragments::are_joined(first, second));
        }
    }

    fn write_group(&mut self, open: &str, group: &Group, close: &str) {
        self.write(open, group.span_open());
        self.write_all(group.stream());
        self.write(close, group.span_close());
    }

    fn write(&mut self, token: &str, span: Span) {
        if !std::mem::take(&mut self.joined) {
            self.push(&"\n".repeat(span.line().saturating_sub(self.line)));
            // Under rust-analyzer, or out of another macro, positions need not advance. A line break may then be lost,
            // and two spaces keep the statement after a `yield` apart from it.
            let in_place = span.line() == self.line && span.column() >= self.column;
            self.push(&" ".repeat(if in_place { span.column() - self.column } else { 2 }));
        }
        self.spans.push((self.text.len(), span));
        self.push(token);
    }

    fn push(&mut self, text: &str) {
        for character in text.chars() {
            (self.line, self.column) =
                if character == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.text.push_str(text);
    }
}

/// rustc hands a macro `/// text` as `#[doc = " text"]`.
fn doc_comment(token: &TokenTree) -> Option<String> {
    let TokenTree::Group(group) = token else { return None };
    let [name, _, text] = &fragments::unwrapped(group.stream())[..] else { return None };
    let text = litrs::StringLit::parse(text.to_string()).ok()?;
    (name.to_string() == "doc").then(|| text.value().into())
}
