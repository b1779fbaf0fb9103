use crate::TaskId;
use alloc::format;
use core::fmt::{Result, Write};

/// How a value reads in `print` and inside a string.
#[doc(hidden)]
pub trait Show {
    fn show(&self, out: &mut dyn Write) -> Result;
}

/// A float with a fixed number of decimals. Halves go away from zero, as they do in `Round`.
pub struct Decimals(pub f64, pub u8);

impl Show for Decimals {
    fn show(&self, out: &mut dyn Write) -> Result {
        let (number, decimals) = (self.0, usize::from(self.1));
        if decimals == 0 {
            return write!(out, "{:.0}", without_negative_zero(libm::round(number)));
        }
        // Rust takes halves to the even digit. A float is exactly one if it is an odd multiple of 2^-(decimals + 1).
        if libm::scalbn(number.abs(), i32::from(self.1) + 1) % 2.0 == 1.0 {
            // With one more decimal it is exact, and ends in 25 or 75, so nothing is carried.
            let exact = format!("{number:.*}", decimals + 1);
            let (kept, last) = exact.split_at(exact.len() - 2);
            return write!(out, "{kept}{}", if last == "25" { 3 } else { 8 });
        }
        let mut digits = OnlyZeros(number.is_sign_negative() && number > -0.1);
        if digits.0 {
            write!(digits, "{number:.decimals$}")?;
        }
        write!(out, "{:.decimals$}", if digits.0 { 0.0 } else { number })
    }
}

/// Stays true while no digit but 0 is written to it.
struct OnlyZeros(bool);

impl Write for OnlyZeros {
    fn write_str(&mut self, text: &str) -> Result {
        self.0 &= !text.bytes().any(|byte| matches!(byte, b'1'..=b'9'));
        Ok(())
    }
}

pub(crate) fn without_negative_zero<F: Default + PartialEq>(number: F) -> F {
    if number == F::default() { F::default() } else { number }
}

impl Show for f64 {
    fn show(&self, out: &mut dyn Write) -> Result {
        write!(out, "{}", without_negative_zero(*self))
    }
}

impl Show for i64 {
    fn show(&self, out: &mut dyn Write) -> Result {
        out.write_str(itoa::Buffer::new().format(*self))
    }
}

impl Show for bool {
    fn show(&self, out: &mut dyn Write) -> Result {
        write!(out, "{self}")
    }
}

impl Show for str {
    fn show(&self, out: &mut dyn Write) -> Result {
        out.write_str(self)
    }
}

impl Show for TaskId {
    fn show(&self, out: &mut dyn Write) -> Result {
        out.write_str("task")
    }
}

impl<T: Show + ?Sized> Show for &T {
    fn show(&self, out: &mut dyn Write) -> Result {
        T::show(self, out)
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self, out: &mut dyn Write) -> Result {
        match self {
            Some(value) => value.show(out),
            None => out.write_str("none"),
        }
    }
}

pub fn show_list(out: &mut dyn Write, elements: impl Iterator<Item = impl Show>) -> Result {
    out.write_str("[")?;
    for (index, element) in elements.enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        element.show(out)?;
    }
    out.write_str("]")
}

pub fn show_map(out: &mut dyn Write, entries: impl ExactSizeIterator<Item = (impl Show, impl Show)>) -> Result {
    out.write_str(if entries.len() == 0 { "[:" } else { "[" })?;
    for (index, (key, value)) in entries.enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        key.show(out)?;
        out.write_str(": ")?;
        value.show(out)?;
    }
    out.write_str("]")
}

pub fn show_variant(out: &mut dyn Write, name: &str, fields: &[(&str, &dyn Show)]) -> Result {
    if fields.is_empty() { out.write_str(name) } else { show_record(out, name, fields) }
}

pub fn show_record(out: &mut dyn Write, name: &str, fields: &[(&str, &dyn Show)]) -> Result {
    write!(out, "{name}(")?;
    for (index, (field, value)) in fields.iter().enumerate() {
        write!(out, "{}{field}: ", if index == 0 { "" } else { ", " })?;
        value.show(out)?;
    }
    out.write_str(")")
}
