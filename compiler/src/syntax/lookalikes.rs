//! Places where the layout shows that the author may mean another language's construct. The grammar ignores layout, and
//! only the checker can tell whether they are mistakes.

use super::{
    lexer::{Lexed, word},
    token::{Token, Word},
};
use std::collections::{HashMap, HashSet};
use unicode_ident::is_xid_continue;

#[derive(Default)]
pub struct Lookalikes {
    /// The offsets of the tokens that follow a `yield` and one space, as the value of a `yield` would.
    pub yielded: HashSet<u32>,
    /// By the end of the token before it: the first operand in a comment that reads like Python's `// 2` or `//= 2`.
    pub divisors: HashMap<u32, Word>,
}

impl Lookalikes {
    pub(super) fn find(text: &str, lexed: &Lexed) -> Self {
        let yields = lexed.tokens.windows(2).filter(|pair| pair[0].1 == Token::Yield);
        let yielded = yields.filter(|pair| text.get(pair[0].2 as usize..pair[1].0 as usize) == Some(" "));
        let divisors = lexed.comments.iter().filter_map(|comment| {
            let before = &text[..comment.start as usize];
            let code = before.strip_suffix(' ').unwrap_or(before);
            Some((code.len() as u32, divisor(&text[comment.start as usize..comment.end as usize])?))
        });
        Self { yielded: yielded.map(|pair| pair[1].0).collect(), divisors: divisors.collect() }
    }
}

/// The comment must be nothing but operands with operators between them.
fn divisor(comment: &str) -> Option<Word> {
    let comment = comment.strip_prefix("//")?;
    let mut words = comment.strip_prefix('=').unwrap_or(comment).split_whitespace();
    let is_operand = |word: &&str| word.chars().all(is_xid_continue);
    let first = words.next().filter(is_operand)?;
    while let Some(operator) = words.next() {
        words.next().filter(is_operand).filter(|_| ["+", "-", "*", "/", "//", "%"].contains(&operator))?;
    }
    Some(word(first))
}
