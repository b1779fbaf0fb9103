//! `macro_rules!` hands over `$e` in an invisible group. Text has none, so brackets must hold an expression together.
//!
//! A macro cannot tell an expression from a type or a statement, which take no brackets. So they are written only where
//! an operator beside the group would take a part of it. That also keeps the fingerprints of all other code.

use proc_macro::{Delimiter, Punct, Spacing, TokenStream, TokenTree};

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    As,
    Conditional,
    Or,
    And,
    Comparison,
    Fallback,
    Sum,
    Product,
    Prefix,
    Suffix,
}

/// The tokens of a stream, looking through invisible groups that hold all of it.
pub fn unwrapped(stream: TokenStream) -> Vec<TokenTree> {
    let tokens: Vec<_> = stream.into_iter().collect();
    match &tokens[..] {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => unwrapped(group.stream()),
        _ => tokens,
    }
}

/// By token: whether it is a fragment that needs brackets.
pub fn need_brackets(tokens: &[TokenTree]) -> Vec<bool> {
    let around = bindings(tokens);
    let needs = |(index, token): (usize, &TokenTree)| {
        let TokenTree::Group(group) = token else { return false };
        let inside = (group.delimiter() == Delimiter::None).then(|| loosest(&unwrapped(group.stream())));
        let Some(inside) = inside.flatten() else { return false };
        let is_infix_or_prefix = |binding: &Binding| *binding != Binding::Suffix;
        let left = index.checked_sub(1).and_then(|left| around[left]).filter(is_infix_or_prefix);
        let right = around.get(index + 1).copied().flatten();
        // Operators of one kind group to the left, but comparisons do not chain.
        left >= Some(inside) || right > Some(inside) || right == Some(inside) && inside == Binding::Comparison
    };
    tokens.iter().enumerate().map(needs).collect()
}

fn loosest(tokens: &[TokenTree]) -> Option<Binding> {
    match tokens {
        [TokenTree::Literal(number)] => number.to_string().starts_with('-').then_some(Binding::Prefix),
        _ => bindings(tokens).into_iter().flatten().min().filter(|&loosest| loosest != Binding::Suffix),
    }
}

/// By token: the binding of the operator that it is a part of.
fn bindings(tokens: &[TokenTree]) -> Vec<Option<Binding>> {
    let (mut all, mut after_value) = (Vec::new(), false);
    while let Some(token) = tokens.get(all.len()) {
        let (binding, length, is_value) = match token {
            TokenTree::Punct(_) => {
                let mark = mark_at(&tokens[all.len()..]);
                (binding_of(&mark, after_value), mark.len(), false)
            }
            TokenTree::Ident(word) => match &*word.to_string() {
                "as" => (Some(Binding::As), 1, false),
                word => (None, 1, !matches!(word, "return" | "in" | "case")),
            },
            TokenTree::Group(group) if after_value && group.delimiter() == Delimiter::Bracket => {
                (Some(Binding::Suffix), 1, true)
            }
            _ => (None, 1, true),
        };
        all.extend(std::iter::repeat_n(binding, length));
        after_value = is_value;
    }
    all
}

/// Rust has no `??`, so `macro_rules!` forgets that its halves touch.
pub fn are_joined(first: &Punct, second: &Punct) -> bool {
    first.spacing() == Spacing::Joint || *first == '?' && *second == '?'
}

/// Rust gives each character of an operator as a token.
fn mark_at(tokens: &[TokenTree]) -> String {
    const PAIRS: [&str; 14] = ["==", "!=", "<=", ">=", "&&", "||", "??", "..", "->", "+=", "-=", "*=", "/=", "%="];
    match tokens {
        [TokenTree::Punct(first), TokenTree::Punct(second), ..]
            if are_joined(first, second) && PAIRS.contains(&&*format!("{first}{second}")) =>
        {
            format!("{first}{second}")
        }
        _ => tokens[0].to_string(),
    }
}

fn binding_of(mark: &str, after_value: bool) -> Option<Binding> {
    Some(match mark {
        "?" => Binding::Conditional,
        "||" => Binding::Or,
        "&&" => Binding::And,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => Binding::Comparison,
        "??" => Binding::Fallback,
        "+" | "-" if after_value => Binding::Sum,
        "*" | "/" | "%" => Binding::Product,
        "-" | "!" => Binding::Prefix,
        "." => Binding::Suffix,
        _ => return None,
    })
}
