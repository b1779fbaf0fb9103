//! Values and waits in a line each, however large they are.

use crate::{Until, interpreted::code::Code};
use alloc::{format, string::String};
use core::fmt;
use waitscript_compiler::__private::{Shown, Span, hir::Type};
use waitscript_core::{Show, Value, task_serial};

/// In characters.
const LONGEST_TEXT: usize = 10_000;
const LONGEST_SUMMARY: usize = 100;
const LONGEST_EXCERPT: usize = 60;

/// Takes text until it is full, and then ends whatever writes to it.
struct Line {
    text: String,
    room: usize,
}

impl fmt::Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            if character.is_control() {
                self.text.extend(character.escape_debug())
            } else {
                self.text.push(character)
            }
            Ok(())
        })
    }
}

fn line(room: usize, shown: &dyn Show) -> String {
    let mut line = Line { text: String::new(), room };
    if shown.show(&mut line).is_ok() { line.text } else { line.text + "…" }
}

pub fn abridged(text: &str, room: usize) -> String {
    line(room, &text)
}

pub fn preview(code: &Code, ty: &Type, value: &Value) -> String {
    match value {
        Value::Text(_) if *ty.required() == Type::Line => {
            let own: crate::Line = crate::Data::from_value(value);
            format!("{}'{}'", own.id().map(|id| format!("${id} ")).unwrap_or_default(), line(LONGEST_TEXT, &own))
        }
        Value::Text(text) => format!("'{}'", line(LONGEST_TEXT, text)),
        Value::Task(task) => format!("script {}", task_serial(*task)),
        Value::None
        | Value::Bool(_)
        | Value::Int(_)
        | Value::Float(_)
        | Value::Vec2(_)
        | Value::Vec3(_)
        | Value::Handle(_)
        | Value::Variant(_)
        | Value::Map(_)
        | Value::List(_) => line(LONGEST_SUMMARY, &Shown { program: &code.program, ty, value, decimals: None }),
    }
}

/// A wait as the script writes it, with what only the runtime knows of it.
pub fn progress(code: &Code, wait: Span, until: &Until) -> String {
    let written = &code.sources.file(wait.file).text[wait.range()];
    let words: alloc::vec::Vec<_> = written.split_whitespace().take(LONGEST_EXCERPT).collect();
    let written = abridged(&words.join(" "), LONGEST_EXCERPT);
    match until {
        Until::Time(left) => format!("{written}, {:.3} s left", left.as_secs_f64()),
        Until::Frames(left @ 2..) => format!("{written}, {left} frames left"),
        Until::Task(task) => format!("{written}, script {}", task_serial(*task)),
        _ => written,
    }
}
