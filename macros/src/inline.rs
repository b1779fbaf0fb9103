//! Turns the tokens of an inline script back into text, for the compiler's one lexer.

use proc_macro::{Delimiter, Spacing, Span, TokenStream, TokenTree};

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
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match &token {
                TokenTree::Punct(punct) if *punct == '#' && tokens.peek().and_then(doc_comment).is_some() => {
                    let doc = tokens.next().as_ref().and_then(doc_comment).unwrap_or_default();
                    doc.lines().for_each(|line| self.write(&format!("///{line}\n"), punct.span()));
                }
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::None => ("", ""),
                    };
                    self.write(open, group.span_open());
                    self.write_all(group.stream());
                    self.write(close, group.span_close());
                }
                _ => self.write(&token.to_string(), token.span()),
            }
            self.joined = matches!(&token, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
        }
    }

    fn write(&mut self, token: &str, span: Span) {
        if !std::mem::take(&mut self.joined) {
            self.push(&"\n".repeat(span.line().saturating_sub(self.line)));
            // Under rust-analyzer, or out of another macro, positions need not advance.
            let in_place = span.line() == self.line && span.column() >= self.column;
            self.push(&" ".repeat(if in_place { span.column() - self.column } else { 1 }));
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
    let [name, _, text] = &group.stream().into_iter().collect::<Vec<_>>()[..] else { return None };
    let text = litrs::StringLit::parse(text.to_string()).ok()?;
    (name.to_string() == "doc").then(|| text.value().into())
}
