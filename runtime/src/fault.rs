use crate::generated::{Catalog, Site};
use alloc::{string::String, vec::Vec};
use core::fmt;

/// A place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    function: String,
    file: String,
    line: u32,
    column: u32,
}

impl Place {
    pub(crate) fn new(function: &str, file: &str, line: u32, column: u32) -> Self {
        Self { function: function.into(), file: file.into(), line, column }
    }

    pub(crate) fn of(catalog: &Catalog, site: Site) -> Self {
        let function = catalog.function(site.function);
        Self::new(function.name, catalog.file(function.file).path, site.line, site.column)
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

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "script fault: {}", self.message)?;
        for run in self.trace.chunk_by(|a, b| a == b) {
            write!(f, "\n  in {}", run[0])?;
            if run.len() > 1 {
                write!(f, ", {} times", run.len())?;
            }
        }
        Ok(())
    }
}

impl core::error::Error for Fault {}
