use crate::{Text, tables::Catalog};
use alloc::{string::String, vec::Vec};
use core::fmt;

pub(crate) const HEADING: &str = "script fault: ";

/// A place in a script function.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub function: u32,
    pub line: u32,
    pub column: u32,
}

/// A place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    function: Text,
    file: Text,
    line: u32,
    column: u32,
}

impl Place {
    #[cfg(feature = "save")]
    pub(crate) fn new(function: &str, file: &str, line: u32, column: u32) -> Self {
        Self { function: function.into(), file: file.into(), line, column }
    }

    pub(crate) fn of(catalog: &Catalog, site: Site) -> Self {
        let function = catalog.function(site.function);
        let file = catalog.file(function.file).path.clone();
        Self { function: function.name.clone(), file, line: site.line, column: site.column }
    }

    /// The script function's name.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The file, as a path from the crate's root.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u32 {
        self.column
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}:{}:{})", self.function, self.file, self.line, self.column)
    }
}

/// What stopped a script: an overflow, a bad index, a limit, or an error from a host function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    message: String,
    /// Never empty.
    trace: Vec<Place>,
}

impl Fault {
    pub(crate) fn new(message: String, trace: Vec<Place>) -> Self {
        Self { message, trace }
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file of the operator, call or loop that faulted, as a path from the crate's root.
    pub fn file(&self) -> &str {
        self.trace[0].file()
    }

    /// Its line, from 1.
    pub fn line(&self) -> u32 {
        self.trace[0].line
    }

    /// Its column in characters, from 1.
    pub fn column(&self) -> u32 {
        self.trace[0].column
    }

    /// The place of the fault, then of each call that led to it, innermost first.
    pub fn trace(&self) -> &[Place] {
        &self.trace
    }
}

/// Of the innermost and the outermost calls of a long trace.
const MOST_SHOWN: usize = 16;
const LAST_SHOWN: usize = 4;

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{HEADING}{}", self.message)?;
        let (mut rest, mut shown) = (&self.trace[..], 0);
        while !rest.is_empty() {
            let (calls, times) = longest_repeat(rest);
            rest[..calls].iter().try_for_each(|place| write!(f, "\n  in {place}"))?;
            match (calls, times) {
                (_, 1) => {}
                (1, _) => write!(f, ", {times} times")?,
                _ => write!(f, "\n  (these {calls} calls, {times} times)")?,
            }
            rest = &rest[calls * times..];
            shown += calls;
            // A recursion can take its calls in no order at all.
            if shown >= MOST_SHOWN && rest.len() > LAST_SHOWN {
                write!(f, "\n  ({} more calls)", rest.len() - LAST_SHOWN)?;
                rest = &rest[rest.len() - LAST_SHOWN..];
            }
        }
        Ok(())
    }
}

/// The length of the run of calls at the start of a trace whose repeats cover most of it, and how often it comes.
fn longest_repeat(trace: &[Place]) -> (usize, usize) {
    let times = |calls: usize| trace.chunks_exact(calls).take_while(|run| **run == trace[..calls]).count();
    let repeats = (1..=MOST_SHOWN.min(trace.len() / 2)).map(|calls| (calls, times(calls)));
    repeats.filter(|&(_, times)| times > 1).rev().max_by_key(|(calls, times)| calls * times).unwrap_or((1, 1))
}

impl core::error::Error for Fault {}
