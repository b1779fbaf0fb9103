//! The message of a log point, as a script would write it.

use alloc::string::String;

/// A string with the same insertions. Outside those, quotes and backslashes stand for themselves.
pub fn as_string(message: &str) -> String {
    let (mut string, mut is_inserting) = (String::from('"'), false);
    let mut rest = message.chars().peekable();
    while let Some(character) = rest.next() {
        match character {
            '{' if !is_inserting && rest.next_if_eq(&'{').is_some() => string += "{{",
            '{' | '}' => {
                is_inserting = character == '{';
                string.push(character);
            }
            '"' | '\\' | '\n' | '\r' if !is_inserting => string.extend(character.escape_default()),
            _ => string.push(character),
        }
    }
    string + "\""
}
