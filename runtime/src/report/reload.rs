//! What a reload did, and why one is refused.

use super::RestoreReport;
use alloc::{string::String, vec::Vec};
use core::fmt;

/// What a reload did. `Display` sums it up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReloadReport {
    /// The running scripts and the values that could not be carried over.
    pub carried: RestoreReport,
    /// The compiler's warnings, each with its excerpt.
    pub warnings: Vec<String>,
}

/// Why edited scripts were refused. The old ones run on. `Display` lists the errors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReloadError {
    /// The mistakes in the scripts, or what they change that the game sees, each with its excerpt.
    pub errors: Vec<String>,
}

impl fmt::Display for ReloadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.warnings.iter().try_for_each(|warning| write!(f, "{warning}\n\n"))?;
        write!(f, "scripts reloaded:{}{}", if self.carried.is_empty() { " " } else { "\n" }, self.carried)
    }
}

impl fmt::Display for ReloadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.errors.iter().try_for_each(|error| write!(f, "{error}\n\n"))?;
        f.write_str("scripts not reloaded: the old ones run on")
    }
}

impl core::error::Error for ReloadError {}
