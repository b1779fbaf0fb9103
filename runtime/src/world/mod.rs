//! A program, and the context that its scripts and host functions share. Each is defined in terms of the other.

mod arrivals;
#[allow(missing_docs)]
mod callee;
mod context;
#[cfg(feature = "packs")]
#[allow(missing_docs)]
pub(crate) mod linked;
#[cfg(feature = "save")]
#[allow(missing_docs)]
mod patched;
mod program;
mod start;

pub use callee::*;
pub use context::*;
#[cfg(feature = "packs")]
pub use linked::Bridge;
#[cfg(feature = "save")]
pub use patched::*;
pub use program::*;
pub use start::*;
