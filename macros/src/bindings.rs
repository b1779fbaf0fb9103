//! `#![bind(Entity = hecs::Entity, …)]` at the start of the macro.

use proc_macro::{TokenStream, TokenTree};

/// Gives each script type with its Rust type, and the rest of the input. The compiler finds any mistake in the two.
pub fn split(input: TokenStream) -> (Vec<(String, String)>, TokenStream) {
    let tokens: Vec<_> = input.clone().into_iter().collect();
    let [TokenTree::Punct(hash), TokenTree::Punct(mark), TokenTree::Group(attribute), rest @ ..] = &tokens[..] else {
        return (Vec::new(), input);
    };
    match &attribute.stream().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Ident(name), TokenTree::Group(list)]
            if *hash == '#' && *mark == '!' && name.to_string() == "bind" =>
        {
            (pairs(&list.stream().into_iter().collect::<Vec<_>>()), rest.iter().cloned().collect())
        }
        _ => (Vec::new(), input),
    }
}

fn pairs(tokens: &[TokenTree]) -> Vec<(String, String)> {
    let mut depth = 0;
    let ends_one = |token: &TokenTree| {
        let TokenTree::Punct(mark) = token else { return false };
        depth += i32::from(*mark == '<') - i32::from(*mark == '>');
        *mark == ',' && depth == 0
    };
    let pair = |tokens: &[TokenTree]| {
        let text = tokens.iter().cloned().collect::<TokenStream>().to_string();
        let (script, rust) = text.split_once('=').unwrap_or((&text, ""));
        (script.replace(' ', ""), rust.into())
    };
    tokens.split(ends_one).filter(|tokens| !tokens.is_empty()).map(pair).collect()
}
