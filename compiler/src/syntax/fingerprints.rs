//! Hashes of runs of tokens, by which a saved game recognises code after an edit.
//!
//! Saves hold these numbers, so the way they are made must never change. Comments, layout, the kind of quote, commas
//! and semicolons do not count.

use super::token::{Digits, Spanned, Token};
use crate::{
    hashing::{BASE, combine, hash_bytes},
    span::Span,
};

/// Running sums, so that any span is hashed at once.
#[derive(Default)]
pub struct Fingerprints {
    starts: Vec<u32>,
    sums: Vec<u64>,
}

impl Fingerprints {
    pub fn new(tokens: &[Spanned]) -> Self {
        let mut fingerprints = Self { starts: Vec::new(), sums: vec![0] };
        let mut sum = 0;
        for (start, token, _) in tokens.iter().filter(|token| !matches!(token.1, Token::Comma | Token::Semicolon)) {
            let (kind, content) = match token {
                Token::Int(number) => (1, hash_bytes(&number.to_le_bytes())),
                Token::Float(number) => (2, hash_bytes(&number.to_le_bytes())),
                Token::Text(text) => (3, hash_bytes(text.as_bytes())),
                &Token::CloseInsertion(Digits { width, grouped, decimals }) => {
                    let decimals = decimals.map_or(0, |decimals| u64::from(decimals) + 1);
                    (4, decimals | u64::from(width) << 16 | u64::from(grouped) << 24)
                }
                other => (5, hash_bytes(other.spelling().unwrap_or("'").as_bytes())),
            };
            sum = combine(sum, combine(kind, content));
            fingerprints.starts.push(*start);
            fingerprints.sums.push(sum);
        }
        fingerprints
    }

    pub fn of(&self, span: Span) -> u64 {
        let first = self.starts.partition_point(|&start| start < span.start);
        let end = self.starts.partition_point(|&start| start < span.end).max(first);
        self.sums[end].wrapping_sub(self.sums[first].wrapping_mul(BASE.wrapping_pow((end - first) as u32)))
    }
}
