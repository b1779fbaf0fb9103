//! Script names as Rust identifiers, and script text as Rust comments.

use std::collections::HashMap;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::{GeneralSecurityProfile, MixedScript, is_potential_mixed_script_confusable_char, skeleton};

#[rustfmt::skip]
fn is_keyword(name: &str) -> bool {
    matches!(name,
        "abstract" | "as" | "async" | "await" | "become" | "box" | "break" | "const" | "continue" | "do"
        | "dyn" | "else" | "enum" | "extern" | "false" | "final" | "fn" | "for" | "gen" | "if"
        | "impl" | "in" | "let" | "loop" | "macro" | "match" | "mod" | "move" | "mut" | "override"
        | "priv" | "pub" | "ref" | "return" | "static" | "struct" | "trait" | "true" | "try" | "type"
        | "typeof" | "unsafe" | "unsized" | "use" | "virtual" | "where" | "while" | "yield")
}

/// Mends what Rust does not take as a name.
fn valid(name: &str) -> String {
    match name {
        "" => "unnamed".into(),
        "self" | "Self" | "super" | "crate" | "_" => format!("{name}_"),
        // It would make `waitscript::include_scripts!` ambiguous in the module that it is exported to.
        "waitscript" => format!("{name}_"),
        _ if is_keyword(name) => format!("r#{name}"),
        _ if name.starts_with(|first: char| first.is_ascii_digit()) => format!("_{name}"),
        _ => name.into(),
    }
}

/// Accents are dropped, and other letters become their code points.
fn in_ascii(name: &str) -> String {
    if name.is_ascii() {
        return name.into();
    }
    let (mut ascii, mut after_ascii) = (String::new(), false);
    for character in name.nfd() {
        if character.is_ascii() {
            ascii.push(character);
        } else if !(after_ascii && is_combining_mark(character)) {
            ascii.push_str(&format!("u{:x}", u32::from(character)));
        }
        after_ascii = character.is_ascii() || after_ascii && is_combining_mark(character);
    }
    ascii
}

/// Spells the names that the host sees.
///
/// rustc's lints on non-ASCII names cannot be allowed for one module, so a name that would trip one is spelled in ASCII.
#[derive(Default)]
pub struct Speller {
    by_skeleton: HashMap<String, String>,
}

impl Speller {
    pub fn spell(&mut self, name: &str) -> String {
        if name.is_ascii() {
            return valid(name);
        }
        let name: String = name.nfc().collect();
        let foreign = || name.chars().filter(|character| !character.is_ascii());
        let is_latin = |character: char| format!("a{character}").as_str().is_single_script();
        let vouched_for = |character: char| {
            foreign().any(|other| {
                !is_potential_mixed_script_confusable_char(other)
                    && format!("{character}{other}").as_str().is_single_script()
            })
        };
        let shape: String = skeleton(&name).collect();
        let is_safe = name.len() <= 256
            && name.starts_with(|first: char| first.is_ascii() || unicode_ident::is_xid_start(first))
            && foreign().all(|character| {
                character.identifier_allowed()
                    && unicode_ident::is_xid_continue(character)
                    && (is_latin(character) || vouched_for(character))
            })
            && !shape.is_ascii()
            && *self.by_skeleton.entry(shape).or_insert_with(|| name.clone()) == name;
        valid(&if is_safe { name } else { in_ascii(&name) })
    }

    pub fn snake(&mut self, name: &str) -> String {
        self.spell(&heck::AsSnakeCase(name).to_string())
    }
}

/// Hands out ASCII names that only generated code sees, each once.
#[derive(Clone, Default)]
pub struct Namespace {
    /// With a space after each but the last.
    reserved: &'static str,
    /// Each with the last number that was put after it.
    taken: HashMap<String, usize>,
}

impl Namespace {
    pub fn without(reserved: &'static str) -> Self {
        Self { reserved, taken: HashMap::new() }
    }

    pub fn snake(&mut self, name: &str) -> String {
        self.unique(heck::AsSnakeCase(in_ascii(name)).to_string(), "_")
    }

    pub fn camel(&mut self, name: &str) -> String {
        let name = heck::AsUpperCamelCase(in_ascii(name)).to_string();
        self.unique(
            if name.starts_with(|first: char| first.is_ascii_uppercase()) { name } else { format!("N{name}") },
            "",
        )
    }

    fn unique(&mut self, wanted: String, separator: &str) -> String {
        let mut name = valid(&wanted);
        let first = name.clone();
        while self.is_reserved(&name) || self.taken.contains_key(&name) {
            let number = self.taken.entry(first.clone()).or_insert(1);
            *number += 1;
            name = valid(&format!("{wanted}{separator}{number}"));
        }
        self.taken.insert(name.clone(), 1);
        name
    }

    fn is_reserved(&self, name: &str) -> bool {
        self.reserved.contains(name) && self.reserved.split(' ').any(|reserved| reserved == name)
    }
}

/// Names that the compiler makes up may have these marks.
fn word_in_ascii(word: &str) -> String {
    in_ascii(word).replace(['.', '#'], "_")
}

/// No name that generated code uses for its own ends has `_` last.
pub fn local_name(name: &str, number: usize) -> String {
    format!("{}_{number}_", word_in_ascii(name))
}

/// Nor does any start with a capital and have `_` before its number, but those of defers.
pub fn state_name(word: &str, number: u32) -> String {
    let word = word_in_ascii(word);
    let is_plain = word.starts_with(|first: char| first.is_ascii_uppercase()) && word != "Defer";
    format!("{}{word}_{number}", if is_plain { "" } else { "At_" })
}

/// Control characters, and those that change the direction of text, are errors even in a Rust comment.
fn visible(character: char) -> String {
    let hidden = character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if character.is_whitespace() {
        " ".into()
    } else if hidden {
        character.escape_unicode().to_string()
    } else {
        character.into()
    }
}

/// Script text to stand between backticks, on one line and cut short if it is long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let short: String = text.chars().take(LONGEST).map(visible).collect::<String>().replace('`', "'");
    let words: Vec<_> = short.split(' ').filter(|word| !word.is_empty()).collect();
    format!("`{}{}`", words.join(" "), if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// A script's own doc comment, with nothing in it that rustdoc would take for a link, HTML or a test.
pub fn plain_lines(text: &str) -> impl Iterator<Item = String> {
    let escape =
        |character: char| if "\\`[]<>~#".contains(character) { format!("\\{character}") } else { visible(character) };
    let plain =
        move |line: &str| line.chars().map(escape).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
    text.lines().map(plain)
}
