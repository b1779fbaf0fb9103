//! Small pieces of Rust. `quote!` copies each token that it is given, which an unoptimised build script is slow at, so
//! the commonest pieces are moved or shared instead.

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{TokenStreamExt, quote};

/// It must be a name that `spelling.rs` has made.
pub fn ident(name: &str) -> Ident {
    match name.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    }
}

/// Without a suffix, so that it takes the type that is wanted.
pub fn number(number: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(number.try_into().unwrap_or(u64::MAX))
}

/// One line of a doc comment.
pub fn doc(line: &str) -> TokenStream {
    let line = if line.is_empty() { String::new() } else { format!(" {line}") };
    quote!(#[doc = #line])
}

pub fn script_docs(text: &str) -> TokenStream {
    super::spelling::plain_lines(text).map(|line| doc(&line)).collect()
}

pub fn single(token: impl Into<TokenTree>) -> TokenStream {
    TokenStream::from(token.into())
}

/// Tokens that are copied as one.
pub fn shared(tokens: TokenStream) -> Group {
    Group::new(Delimiter::None, tokens)
}

pub fn braced(tokens: TokenStream) -> Group {
    Group::new(Delimiter::Brace, tokens)
}

pub fn statement(mut tokens: TokenStream) -> TokenStream {
    tokens.append(Punct::new(';', Spacing::Alone));
    tokens
}
