//! A program, and the context that its scripts and host functions share. Each is defined in terms of the other.

mod arrivals;
#[allow(missing_docs)]
mod callee;
mod context;
#[cfg(feature = "save")]
#[allow(missing_docs)]
mod patched;
mod program;
#[cfg(feature = "hot-reload")]
#[allow(missing_docs)]
pub(crate) mod reloaded;
mod start;

pub use callee::*;
pub use context::*;
#[cfg(feature = "save")]
pub use patched::*;
pub use program::*;
#[cfg(feature = "hot-reload")]
pub use reloaded::Bridge;
pub use start::*;
