//! A script's text in Markdown, written so that it stays text.

/// One line, in which characters that would act on a terminal or reorder the text are spelled out.
pub fn visible(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

pub fn on_one_line(text: &str) -> String {
    visible(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// A paragraph.
pub fn prose(text: &str) -> String {
    let (line, mut escaped) = (on_one_line(text), String::new());
    // What starts a list or a rule is markup only at the start of a line, or after a number there.
    let start = line.find(|character: char| !character.is_ascii_digit());
    for (at, character) in line.char_indices() {
        if "\\`*_[]<>&#|~$".contains(character) || Some(at) == start && character.is_ascii_punctuation() {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub fn code(text: &str) -> String {
    let text = visible(text);
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}
