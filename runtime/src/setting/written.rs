//! A setting as a script would write it, for messages.

use crate::Setting;
use core::fmt::{self, Write};
use waitscript_core::Show;

pub struct Written<'a>(pub &'a Setting);

impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self.0 {
            Setting::None => f.write_str("none"),
            Setting::Bool(flag) => flag.show(f),
            Setting::Int(number) => number.show(f),
            Setting::LargeInt(number) => write!(f, "{number}"),
            // This keeps the point in `2.0`, which is why it is no `int`.
            Setting::Float(number) => write!(f, "{number:?}"),
            Setting::Text(text) => write_quoted(f, text),
            Setting::Vec2(vector) => f.write_str("vec2").and_then(|()| vector.show(f)),
            Setting::Vec3(vector) => f.write_str("vec3").and_then(|()| vector.show(f)),
            Setting::Handle(owner) => write!(f, "{owner}"),
            Setting::Task(task) => task.show(f),
            Setting::List(elements) => {
                f.write_char('[')?;
                for (index, element) in elements.iter().enumerate() {
                    write!(f, "{}{}", comma(index), Written(element))?;
                }
                f.write_char(']')
            }
            Setting::Map(entries) => {
                f.write_str(if entries.is_empty() { "[:" } else { "[" })?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{}: {}", comma(index), Written(key), Written(value))?;
                }
                f.write_char(']')
            }
            // A setting does not know its struct's name.
            Setting::Struct(fields) => {
                f.write_char('(')?;
                for (index, (name, value)) in fields.iter().enumerate() {
                    write!(f, "{}{name}: {}", comma(index), Written(value))?;
                }
                f.write_char(')')
            }
        }
    }
}

fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('\'')?;
    for character in text.chars() {
        match character {
            '{' | '}' => write!(f, "{character}{character}"),
            '\'' | '\\' | '\n' | '\t' => write!(f, "{}", character.escape_default()),
            _ if character.is_control() => write!(f, "{}", character.escape_unicode()),
            _ => f.write_char(character),
        }?;
    }
    f.write_char('\'')
}
