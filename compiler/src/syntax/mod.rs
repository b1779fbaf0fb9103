//! Text to syntax tree. Parsing never fails: what cannot be read is reported and left out.

pub mod ast;
mod explain;
pub mod fingerprints;
mod foreign_marks;
pub mod habits;
mod lexer;
mod lookalikes;
pub mod renamings;
mod repair;
pub mod story;
mod strings;
mod token;
pub mod wording;

#[allow(clippy::all, clippy::pedantic, unused)]
mod parser {
    include!("parser.generated");
}

pub use lexer::{Lexed, lex};
pub use token::{Spanned, Token, Word};

use crate::{
    diagnostic::Diagnostics,
    limits,
    sources::{SourceFile, Sources},
    span::Span,
    threads::{FILES_FOR_A_THREAD, share_out},
};
use fingerprints::Fingerprints;
use lalrpop_util::ParseError;
use lookalikes::Lookalikes;
use repair::Repairer;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

pub struct File {
    pub items: Vec<ast::Item>,
    /// The `///` text of the declaration that starts at each offset.
    pub docs: HashMap<u32, String>,
    pub fingerprints: Fingerprints,
    /// The names in what was left out. They may have been declared there, so their absence is no further mistake.
    pub doubtful: HashSet<Word>,
    pub lookalikes: Lookalikes,
    /// By the name that each stands before.
    pub renamings: HashMap<Span, renamings::Renaming>,
    pub lines: Vec<story::WrittenLine>,
    /// The `state` that remembers each `once`, in source order.
    pub onces: Vec<ast::Field>,
    /// Whether parsing it gave no error or warning.
    is_clean: bool,
}

impl File {
    /// The variable of the `once` or `option` that starts here.
    pub fn once_at(&self, offset: u32) -> Option<&ast::Field> {
        self.onces.binary_search_by_key(&offset, |once| once.name.span.start).ok().map(|found| &self.onces[found])
    }
}

/// The trees of a compilation, by file, for the next one to take those that have not changed.
pub struct Trees(pub(crate) Vec<Arc<File>>);

impl Trees {
    pub fn files(&self) -> &[Arc<File>] {
        &self.0
    }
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

/// With the files of kept releases.
pub fn parse_all(
    sources: &Sources,
    earlier: Option<(&Sources, &Trees)>,
    diagnostics: &mut Diagnostics,
) -> Vec<Arc<File>> {
    let known = |id: u32| {
        let (texts, trees) = earlier?;
        trees.0.get(id as usize).filter(|tree| tree.is_clean && texts.file(id).text == sources.file(id).text).cloned()
    };
    let parse_one = |id: usize| {
        let mut own = Diagnostics::default();
        (known(id as u32).unwrap_or_else(|| parse(sources, id as u32, &mut own)), own)
    };
    let (files, found): (_, Vec<_>) =
        share_out(sources.ids_with_kept().len(), FILES_FOR_A_THREAD, || parse_one).into_iter().unzip();
    found.into_iter().for_each(|own| diagnostics.absorb(own));
    files
}

pub fn parse(sources: &Sources, id: u32, diagnostics: &mut Diagnostics) -> Arc<File> {
    let (source, before) = (sources.file(id), diagnostics.count());
    let mut lexed = lexer::lex(id, &source.text, diagnostics);
    let renamings = renamings::extract(id, &mut lexed.tokens, &mut lexed.docs, diagnostics);
    let mut faulty_lines: HashSet<_> = lexed.errors.iter().map(|&offset| source.line_of(offset)).collect();
    let lookalikes = Lookalikes::find(&source.text, &lexed);
    let mut repairer = Repairer { source, tokens: lexed.tokens, doubtful: HashSet::new() };
    let attempts = if lexed.abandoned { 0 } else { attempts(&repairer.tokens) };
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
    let (items, fingerprints) = (items.unwrap_or_default(), Fingerprints::new(&tokens));
    let lines = story::lines(source, (&tokens, &lexed.docs), &items, |tokens| parse_expression(id, tokens));
    Arc::new(File {
        onces: story::Keys { lines: &lines, fingerprints: &fingerprints }.variables(&items),
        items,
        lines,
        docs: lexed.docs,
        fingerprints,
        doubtful,
        lookalikes,
        renamings,
        is_clean: diagnostics.count() == before,
    })
}

/// Each repair parses the file again, so a large file gets fewer.
fn attempts(tokens: &[Spanned]) -> usize {
    (2 + 2_000_000 / (tokens.len() + 1)).min(limits::DIAGNOSTICS)
}

/// The terminals of the grammar that could stand at `offset`, after these first tokens of the file. There is no answer
/// if a syntax error just before leaves it unclear.
pub fn expected_after(source: &SourceFile, mut tokens: Vec<Spanned>, offset: u32) -> Option<Vec<String>> {
    let stop = (offset, Token::Unknown, offset);
    tokens.push(stop.clone());
    let mut repairer = Repairer { source, tokens, doubtful: HashSet::new() };
    for _ in 0..attempts(&repairer.tokens) {
        let failure = parse_tokens(0, &repairer.tokens).err().filter(|_| repairer.tokens.last() == Some(&stop))?;
        if failure.at == repairer.tokens.len() - 1 {
            return Some(failure.expected.iter().map(|terminal| terminal.trim_matches('"').into()).collect());
        }
        repairer.repair(&failure);
    }
    None
}

pub fn parse_expression(file: u32, tokens: &[Spanned]) -> Option<ast::Expr> {
    match parse_tokens(file, &[&[(0, Token::Return, 0)], tokens].concat()).ok()?.pop()?.kind {
        ast::ItemKind::Statement(ast::Statement { kind: ast::StatementKind::Return(value), .. }) => value,
        _ => None,
    }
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
