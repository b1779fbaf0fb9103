//! Text to syntax tree. Parsing never fails: what cannot be read is reported and left out.

pub mod ast;
mod explain;
pub mod fingerprints;
mod lexer;
mod repair;
mod strings;
mod token;

#[allow(clippy::all, clippy::pedantic, unused)]
mod parser {
    include!("parser.generated");
}

pub use explain::habit;
pub use token::Word;

use crate::{diagnostic::Diagnostics, limits, sources::Sources};
use fingerprints::Fingerprints;
use lalrpop_util::ParseError;
use repair::Repairer;
use std::collections::{HashMap, HashSet};
use token::{Spanned, Token};

pub struct File {
    pub items: Vec<ast::Item>,
    /// The `///` text of the declaration that starts at each offset.
    pub docs: HashMap<u32, String>,
    pub fingerprints: Fingerprints,
    /// The names in what was left out. They may have been declared there, so their absence is no further mistake.
    pub doubtful: HashSet<Word>,
}

/// A syntax error: the index of the token, or the number of tokens at the end of the file, and what could stand there.
struct Failure {
    at: usize,
    expected: Vec<String>,
}

impl Failure {
    fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected.trim_matches('"') == terminal)
    }
}

pub fn parse(sources: &Sources, id: u32, diagnostics: &mut Diagnostics) -> File {
    let source = sources.file(id);
    let lexed = lexer::lex(id, &source.text, diagnostics);
    let mut faulty_lines: HashSet<_> = lexed.errors.iter().map(|&offset| source.line_of(offset)).collect();
    let mut repairer = Repairer { source, tokens: lexed.tokens, doubtful: HashSet::new() };
    // Each repair parses the file again, so a large file gets fewer.
    let attempts =
        if lexed.abandoned { 0 } else { (2 + 2_000_000 / (repairer.tokens.len() + 1)).min(limits::DIAGNOSTICS) };
    let items = (0..attempts).find_map(|_| {
        let failure = match parse_tokens(id, &repairer.tokens) {
            Ok(items) => return Some(items),
            Err(failure) => failure,
        };
        if let Some(error) = explain::explain(id, &repairer, &failure)
            && error.span.is_some_and(|span| faulty_lines.insert(source.line_of(span.start)))
        {
            diagnostics.push(error);
        }
        repairer.repair(&failure);
        None
    });
    if items.is_none() {
        repairer.replace(0..repairer.tokens.len(), Token::BrokenStatement);
    }
    let Repairer { tokens, doubtful, .. } = repairer;
    File { items: items.unwrap_or_default(), docs: lexed.docs, fingerprints: Fingerprints::new(&tokens), doubtful }
}

fn parse_tokens(file: u32, tokens: &[Spanned]) -> Result<Vec<ast::Item>, Failure> {
    let mut taken = 0;
    let outcome = parser::FileParser::new().parse(file, tokens.iter().cloned().inspect(|_| taken += 1));
    outcome.map_err(|error| match error {
        ParseError::UnrecognizedEof { expected, .. } => Failure { at: tokens.len(), expected },
        ParseError::UnrecognizedToken { expected, .. } => Failure { at: taken - 1, expected },
        _ => Failure { at: taken - 1, expected: Vec::new() },
    })
}
