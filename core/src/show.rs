use crate::{List, TaskId, Text};
use core::fmt::{Result, Write};

/// How a value reads in `print` and inside a string.
#[doc(hidden)]
pub trait Show {
    fn show(&self, out: &mut dyn Write) -> Result;
}

/// A float with a fixed number of decimals.
pub struct Decimals(pub f64, pub u8);

impl Show for Decimals {
    fn show(&self, out: &mut dyn Write) -> Result {
        write!(out, "{:.*}", usize::from(self.1), self.0)
    }
}

macro_rules! show_as_displayed {
    ($($kind:ty),+) => {$(
        impl Show for $kind {
            fn show(&self, out: &mut dyn Write) -> Result {
                write!(out, "{self}")
            }
        }
    )+};
}

show_as_displayed!(i64, f64, bool, Text, &str);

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

impl<T: Show> Show for List<T> {
    fn show(&self, out: &mut dyn Write) -> Result {
        show_list(out, self.iter())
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

pub fn show_record(out: &mut dyn Write, name: &str, fields: &[(&str, &dyn Show)]) -> Result {
    write!(out, "{name}(")?;
    for (index, (field, value)) in fields.iter().enumerate() {
        write!(out, "{}{field}: ", if index == 0 { "" } else { ", " })?;
        value.show(out)?;
    }
    out.write_str(")")
}
