use super::Checked;
use crate::{
    ALLOCATION, Meter, Problem, Show, Text,
    meter::{BYTES_IN_A_UNIT, go_through},
};
use alloc::string::String;
use core::{cmp::Ordering, fmt};

#[inline]
pub fn characters(text: &Text, meter: &mut (impl Meter + ?Sized)) -> Checked<i64> {
    text.characters(meter).map(|count| count as i64)
}

pub fn contains_text(text: &str, part: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
    if part.len() > text.len() {
        return Ok(false);
    }
    pay_to_search(text, part, meter).map(|()| text.contains(part))
}

/// At worst a search looks at each byte a few times, one by one.
pub(super) fn pay_to_search(text: &str, part: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    meter.work((text.len() + part.len()) as u64 / 3)
}

#[inline]
pub fn starts_with(text: &str, part: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
    go_through(text.len().min(part.len()), meter).map(|()| text.starts_with(part))
}

#[inline]
pub fn ends_with(text: &str, part: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
    go_through(text.len().min(part.len()), meter).map(|()| text.ends_with(part))
}

macro_rules! orderings {
    ($($name:ident: $holds:ident),+) => {$(
        #[inline]
        pub fn $name(a: &str, b: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
            go_through(a.len().min(b.len()), meter).map(|()| Ordering::$holds(a.cmp(b)))
        }
    )+};
}

orderings!(text_below: is_lt, text_at_most: is_le, text_above: is_gt, text_at_least: is_ge);

pub fn join(a: &str, b: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    go_through(a.len() + b.len(), meter)?;
    let characters = a.chars().count() + b.chars().count();
    if characters > meter.max_length() {
        return Err(Problem::TooLong(meter.max_length()));
    }
    meter.allocate(ALLOCATION + (a.len() + b.len()) as u64)?;
    Ok(Text::counted([a, b].concat(), characters))
}

pub fn append(text: &mut Text, more: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    if !text.extend_in_place(more, meter)? {
        *text = join(text, more, meter)?;
    }
    Ok(())
}

/// `target = first + rest`, which is done in place if `first` was read from `target`.
pub fn set_joined(target: &mut Text, first: Text, rest: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    if core::ptr::eq(target.as_str(), first.as_str()) {
        drop(first);
        return append(target, rest, meter);
    }
    *target = join(&first, rest, meter)?;
    Ok(())
}

/// Joins the parts of a string with values in it, stopping as soon as it passes a limit.
pub fn text(parts: &[&dyn Show], meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    let mut out = Metered { text: String::new(), characters: 0, meter, outcome: Ok(()) };
    out.meter.allocate(ALLOCATION)?;
    let _ = parts.iter().try_for_each(|part| part.show(&mut out));
    out.outcome.map(|()| Text::counted(out.text, out.characters))
}

struct Metered<'a, M: ?Sized> {
    text: String,
    characters: usize,
    meter: &'a mut M,
    outcome: Checked<()>,
}

impl<M: Meter + ?Sized> Metered<'_, M> {
    fn add(&mut self, part: &str) -> Checked<()> {
        // Finding a float's digits takes time as their square, and no float has more than these.
        let digits = part.bytes().take(512).take_while(u8::is_ascii_digit).count() as u64;
        self.meter.work(4 + digits * digits / 16 + part.len() as u64 / BYTES_IN_A_UNIT)?;
        self.characters += part.chars().count();
        if self.characters > self.meter.max_length() {
            return Err(Problem::TooLong(self.meter.max_length()));
        }
        crate::text::push_str(&mut self.text, part, self.meter)
    }
}

impl<M: Meter + ?Sized> fmt::Write for Metered<'_, M> {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        self.add(part).map_err(|problem| {
            self.outcome = Err(problem);
            fmt::Error
        })
    }
}
