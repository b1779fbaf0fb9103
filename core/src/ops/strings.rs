use super::Checked;
use crate::{Problem, Show, Text};
use alloc::string::String;
use core::fmt;

#[inline]
pub fn characters(text: &str) -> i64 {
    text.chars().count() as i64
}

#[inline]
pub fn contains_text(text: &str, part: &str) -> bool {
    text.contains(part)
}

#[inline]
pub fn starts_with(text: &str, part: &str) -> bool {
    text.starts_with(part)
}

#[inline]
pub fn ends_with(text: &str, part: &str) -> bool {
    text.ends_with(part)
}

/// The limit is in characters, which need counting only once the bytes have passed it.
fn room_for(max: usize, a: &str, b: &str) -> Checked<()> {
    let fits = a.len() + b.len() <= max || a.chars().count() + b.chars().count() <= max;
    if fits { Ok(()) } else { Err(Problem::TooLong(max)) }
}

pub fn join(max: usize, a: &str, b: &str) -> Checked<Text> {
    room_for(max, a, b)?;
    Ok([a, b].concat().into())
}

pub fn append(max: usize, text: &mut Text, more: &str) -> Checked<()> {
    room_for(max, text, more)?;
    text.append(more);
    Ok(())
}

/// Joins the parts of a string with values in it, stopping as soon as it is too long.
pub fn text(max: usize, parts: &[&dyn Show]) -> Checked<Text> {
    let mut out = Bounded { text: String::new(), room: max };
    parts.iter().try_for_each(|part| part.show(&mut out)).map_err(|_| Problem::TooLong(max))?;
    Ok(out.text.into())
}

struct Bounded {
    text: String,
    room: usize,
}

impl fmt::Write for Bounded {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        self.room = self.room.checked_sub(part.chars().count()).ok_or(fmt::Error)?;
        self.text.push_str(part);
        Ok(())
    }
}
