//! What a line says, as a catalogue holds it, and the id and argument names that follow from that.
//!
//! Catalogues and saves hold the ids, so the way they are made must never change.

use super::{
    ast::{Digits, Expr, ExprKind, Line, Suffix, TextPart},
    token::Word,
};
use std::{collections::HashMap, fmt::Write};
use waitscript_core::hashing::{hash_bytes, mix};

pub struct Wording<'a> {
    pub id: Word,
    /// In Fluent's syntax. Its later lines are not indented as a message's must be.
    pub pattern: String,
    /// For a reader, with only the last form of a plural.
    pub spoken: String,
    /// In source order, those in the forms of a plural too.
    pub insertions: Vec<Insertion<'a>>,
}

pub struct Insertion<'a> {
    pub value: &'a Expr,
    pub digits: Digits,
    pub is_plural: bool,
    /// There is none if an earlier one has the same value.
    pub name: Option<String>,
}

impl Insertion<'_> {
    /// A number with a format is given both ways, since only a number can decide a plural.
    pub fn formatted_name(&self) -> Option<String> {
        self.name.as_ref().filter(|_| self.digits != Digits::default()).map(|name| format!("{name}_shown"))
    }
}

#[derive(Default)]
struct Writer<'a> {
    insertions: Vec<Insertion<'a>>,
    /// By a variable with its fields, and a format.
    known: HashMap<(String, Digits), String>,
    /// By name: the number to try after it next.
    taken: HashMap<String, usize>,
}

impl<'a> Wording<'a> {
    pub fn of(line: &'a Line) -> Self {
        let mut writer = Writer::default();
        let (pattern, spoken) = writer.parts(&line.parts, None);
        let id = if line.name.is_empty() { id_from(&spoken, &pattern).into() } else { line.name.clone() };
        Self { id, pattern, spoken, insertions: writer.insertions }
    }
}

/// Its first words, and a hash that is long enough for a hundred thousand lines that have none in ASCII.
fn id_from(spoken: &str, pattern: &str) -> String {
    let spoken = spoken.replace(['\'', '’'], "").to_ascii_lowercase();
    let is_plain = |word: &&str| word.len() <= 12 && word.is_ascii() && word.starts_with(char::is_alphabetic);
    let words: Vec<_> = spoken.split(|letter: char| !letter.is_alphanumeric()).filter(is_plain).take(3).collect();
    let start = if words.is_empty() { "line".into() } else { words.join("_") };
    format!("{start}_{:012x}", mix(0, hash_bytes(pattern.as_bytes())) >> 16)
}

/// `hero.name` as `hero_name`, if that is all there is to it.
fn path(value: &Expr) -> Option<String> {
    let (base, suffixes) = value.base_and_suffixes();
    let first = match &base.kind {
        ExprKind::Name(name) => name.text.to_string(),
        ExprKind::Global(name) => format!("global.{}", name.text),
        _ => return None,
    };
    suffixes.iter().try_fold(first, |path, suffix| match suffix {
        Suffix::Field(field) => Some(format!("{path}.{}", field.text)),
        _ => None,
    })
}

impl<'a> Writer<'a> {
    /// Gives the argument's name.
    fn insert(&mut self, value: &'a Expr, digits: Digits, is_plural: bool) -> String {
        let path = path(value);
        if let Some(known) = path.clone().and_then(|path| self.known.get(&(path, digits))) {
            self.insertions.push(Insertion { value, digits, is_plural, name: None });
            return known.clone();
        }
        let called = || if let ExprKind::Call(call) = &value.kind { Some(call.name.text.to_string()) } else { None };
        let own = path.as_ref().map(|path| path.trim_start_matches("global.").replace('.', "_")).or_else(called);
        let own = own.filter(|own| own.is_ascii() && own.starts_with(char::is_alphabetic) && !own.ends_with("_shown"));
        let stem = own.unwrap_or("value".into());
        let mut name = stem.clone();
        while self.taken.contains_key(&name) {
            let next = self.taken.entry(stem.clone()).or_default();
            (name, *next) = (format!("{stem}{next}"), *next + 1);
        }
        self.taken.insert(name.clone(), 2);
        self.known.extend(path.map(|path| ((path, digits), name.clone())));
        self.insertions.push(Insertion { value, digits, is_plural, name: Some(name.clone()) });
        name
    }

    /// Gives them as a pattern and as spoken. `counted` is the argument that `#` stands for.
    fn parts(&mut self, parts: &'a [TextPart], counted: Option<&str>) -> (String, String) {
        let (mut pattern, mut spoken) = (String::new(), String::new());
        for part in parts {
            let (own, said) = match part {
                TextPart::Text(text) if let Some(name) = counted => {
                    let pieces = around_numbers(text);
                    let escaped: Vec<_> = pieces.iter().map(|piece| escaped(piece)).collect();
                    (escaped.join(&format!("{{ ${name} }}")), pieces.join(&format!("{{{name}}}")))
                }
                TextPart::Text(text) => (escaped(text), text.to_string()),
                TextPart::Insertion(value, digits) => {
                    let name = self.insert(value, *digits, false);
                    let ending = if *digits == Digits::default() { "" } else { "_shown" };
                    (format!("{{ ${name}{ending} }}"), format!("{{{name}}}"))
                }
                TextPart::Plural(value, forms) => {
                    let name = self.insert(value, Digits::default(), true);
                    let mut all: Vec<_> =
                        forms.iter().map(|(key, form)| (&*key.text, self.parts(form, Some(&name)))).collect();
                    // Fluent takes the first that fits.
                    all.sort_by_key(|(key, _)| (*key == "other", *key == "one"));
                    let form = |(key, (form, _)): &(&str, (String, _))| {
                        format!("\n{}[{key}] {form}", if *key == "other" { "   *" } else { "    " })
                    };
                    let listed: String = all.iter().map(form).collect();
                    (format!("{{ ${name} ->{listed}\n}}"), all.pop().unwrap_or_default().1.1)
                }
            };
            pattern += &own;
            spoken += &said;
        }
        (with_its_edges(&pattern), spoken)
    }
}

/// The text of a plural's form, split at each `#`. A `##` is the mark itself.
pub fn around_numbers(text: &str) -> Vec<String> {
    let (mut pieces, mut piece, mut characters) = (Vec::new(), String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        if character == '#' && characters.next_if_eq(&'#').is_none() {
            pieces.push(std::mem::take(&mut piece));
        } else {
            piece.push(character);
        }
    }
    pieces.push(piece);
    pieces
}

fn escaped(text: &str) -> String {
    let mut pattern = String::new();
    for character in text.chars() {
        let _ = match character {
            '{' | '}' => write!(pattern, "{{\"{character}\"}}"),
            _ if character.is_control() => write!(pattern, "{{\"\\u{:04X}\"}}", u32::from(character)),
            _ => pattern.write_char(character),
        };
    }
    pattern
}

/// Fluent trims a pattern, and takes no empty one.
fn with_its_edges(pattern: &str) -> String {
    let guard = |needed: bool| if needed { "{\"\"}" } else { "" };
    let (start, end) = (pattern.starts_with(char::is_whitespace), pattern.ends_with(char::is_whitespace));
    format!("{}{pattern}{}", guard(start || pattern.is_empty()), guard(end))
}
