//! Adds plain text and Mermaid to the compiler's Markdown.

use pulldown_cmark::{Event, Parser, TagEnd};
pub use waitscript_compiler::__private::ide::markdown::{code, on_one_line, prose};

/// What a reader of this Markdown would see.
pub fn plain(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(words) | Event::Code(words) => text += &words,
            Event::End(TagEnd::Paragraph) => text += "\n\n",
            Event::End(TagEnd::CodeBlock) | Event::SoftBreak => text += "\n",
            _ => {}
        }
    }
    text.trim_end().into()
}

/// What may stand between the quotes of a state's name.
pub fn mermaid(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || " (),.'".contains(character);
    let mut escaped = String::new();
    for character in on_one_line(text).chars() {
        // Mermaid takes any line with `direction LR` in it for that command.
        let ends_keyword = character == ' ' && escaped.to_ascii_lowercase().ends_with("direction");
        if is_plain(character) && !ends_keyword {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}
