//! Rust as text. The emitter writes lines without indentation, and `indent` adds it at the end.
//!
//! A build script runs unoptimised, and users build its dependencies. Parsing and printing tokens would take most of
//! both times.

use std::borrow::Borrow;

/// A list that is longer than this gets a line for each item.
const LONGEST_LIST: usize = 100;

/// A string literal. It never spans lines, and hides no character that rustc rejects.
pub fn literal(text: &str) -> String {
    format!("{text:?}")
}

/// Items with commas, between brackets.
pub fn enclosed<T: Borrow<str>>(open: &str, items: &[T], close: &str) -> String {
    let line = items.join(", ");
    if items.len() < 2 || line.len() <= LONGEST_LIST {
        return [open, &line, close].concat();
    }
    [open.trim_end(), "\n", &items.join(",\n"), ",\n", close.trim_start()].concat()
}

pub fn call<T: Borrow<str>>(function: &str, arguments: &[T]) -> String {
    [function, &enclosed("(", arguments, ")")].concat()
}

/// A struct literal.
pub fn with_fields(name: &str, fields: &[String]) -> String {
    if fields.is_empty() { format!("{name} {{}}") } else { format!("{name} {}", enclosed("{ ", fields, " }")) }
}

/// Whole lines between braces.
pub fn braced(head: &str, lines: &str) -> String {
    [head, if lines.is_empty() { " {" } else { " {\n" }, lines, "}\n"].concat()
}

/// Items with a blank line between two.
pub fn spaced(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().filter(|item| !item.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn module(docs: &str, name: &str, items: &str) -> String {
    braced(&format!("{docs}pub mod {name}"), items)
}

/// Indents the lines between one that ends with a bracket and one that starts with its partner.
pub fn indent(text: &str) -> String {
    let (mut indented, mut margin) = (String::with_capacity(text.len() * 2), String::new());
    for line in text.split_terminator('\n') {
        if let [b'}' | b')' | b']', ..] = line.as_bytes() {
            margin.truncate(margin.len().saturating_sub(4));
        }
        if !line.is_empty() {
            indented += &margin;
        }
        indented += line;
        indented += "\n";
        match line.as_bytes() {
            [b'/', ..] => {}
            [.., b'{' | b'(' | b'['] => margin += "    ",
            _ => {}
        }
    }
    indented
}
