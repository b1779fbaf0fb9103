//! The `script!` macro: a thin shell over the compiler.

mod bindings;
mod fragments;
mod inline;

use proc_macro::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use waitscript_compiler::__private::{Compiled, Diagnostic, Severity, Sources, compile_with, crate_root};

/// Compiles scripts in place, with no build script.
///
/// `script!("scripts")` takes a folder or a file, from the crate's root. The crate is rebuilt when one of the files
/// changes, but a macro cannot notice a new file in a folder, so prefer `build.rs` for folders.
///
/// `script! { … }` takes the script itself. Its top-level statements are started as `main()`, and Rust's lexer allows
/// only `"…"` for its strings.
///
/// Either may begin with `#![bind(Entity = hecs::Entity, vec3 = glam::Vec3)]`, which does what `Build::bind` does.
#[proc_macro]
pub fn script(input: TokenStream) -> TokenStream {
    let (bindings, input) = bindings::split(input);
    match litrs::StringLit::parse(input.to_string()) {
        Ok(path) => {
            from_path(path.value(), bindings, input.into_iter().next().map_or_else(Span::call_site, |path| path.span()))
        }
        Err(_) => {
            let script = inline::Script::new(input);
            let mut sources = Sources::inline(&script.file, script.text.clone());
            sources.linkage.bindings = bindings;
            expand(&sources, |error| {
                let span = error.span.map_or_else(Span::call_site, |span| script.span_at(span.start as usize));
                compile_error(&[std::slice::from_ref(&error.message), &error.notes].concat().join("\n"), span)
            })
        }
    }
}

fn from_path(path: &str, bindings: Vec<(String, String)>, span: Span) -> TokenStream {
    let mut sources = Sources::load_from(&crate_root(), path.as_ref());
    sources.linkage.bindings = bindings;
    let mut output = expand(&sources, |error| {
        let rendered = sources.render(error);
        compile_error(rendered.strip_prefix("error: ").unwrap_or(&rendered), span)
    });
    for file in sources.paths_on_disk() {
        let path = Literal::string(&file.to_string_lossy());
        output.extend(parse(&format!("const _: () = {{ let _ = ::core::include_bytes!({path}); }};")));
    }
    output
}

fn expand(sources: &Sources, as_error: impl Fn(&Diagnostic) -> TokenStream) -> TokenStream {
    let Compiled { diagnostics, rust } = compile_with(sources, Default::default());
    let mut output = rust.as_deref().map(parse).unwrap_or_default();
    for diagnostic in &diagnostics {
        match diagnostic.severity {
            Severity::Error => output.extend(as_error(diagnostic)),
            // A macro cannot raise a warning on stable Rust, but cargo shows what it prints.
            Severity::Warning => eprintln!("{}\n", sources.render(diagnostic)),
        }
    }
    output
}

fn parse(rust: &str) -> TokenStream {
    rust.parse().expect("the compiler generates valid Rust")
}

fn compile_error(message: &str, span: Span) -> TokenStream {
    let mut tokens: [TokenTree; 3] = [
        Ident::new("compile_error", span).into(),
        Punct::new('!', Spacing::Alone).into(),
        Group::new(Delimiter::Brace, TokenTree::from(Literal::string(message)).into()).into(),
    ];
    tokens.iter_mut().for_each(|token| token.set_span(span));
    tokens.into_iter().collect()
}
