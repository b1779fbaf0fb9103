//! What loading a pack did, and why one is refused.

use super::RestoreReport;
use alloc::{string::String, vec::Vec};
use core::fmt;

/// What loading a pack did. `Display` sums it up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackReport {
    /// The pack's name.
    pub pack: String,
    /// The name of each of its files and `script` blocks, such as `dlc1:entity/dragon`, in sorted order.
    pub files: Vec<String>,
    /// What could not be carried over from its earlier version, or from a save that had it.
    pub carried: RestoreReport,
    /// The compiler's warnings, each with its excerpt.
    pub warnings: Vec<String>,
}

/// Why a pack was refused. Nothing has changed. `Display` lists the errors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackError {
    /// The pack's name.
    pub pack: String,
    /// Each with its excerpt, if it has a place.
    pub errors: Vec<String>,
}

impl fmt::Display for PackReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.warnings.iter().try_for_each(|warning| write!(f, "{warning}\n\n"))?;
        write!(f, "loaded the pack `{}`", self.pack)?;
        if self.carried.is_empty() { Ok(()) } else { write!(f, ":\n{}", self.carried) }
    }
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.errors.iter().try_for_each(|error| write!(f, "{error}\n\n"))?;
        write!(f, "the pack `{}` was not loaded", self.pack)
    }
}

impl core::error::Error for PackError {}
