//! Interpreted code and scripts as data, and the tools that only look at them. `vm` runs them.

pub mod code;
#[cfg(feature = "hot-reload")]
pub mod debug;
#[cfg(feature = "hot-reload")]
pub(crate) mod edit;
pub(crate) mod globals;
pub(crate) mod link;
pub mod machine;
pub(crate) mod placing;
#[cfg(feature = "hot-reload")]
mod questions;
pub(crate) mod registers;
#[cfg(feature = "hot-reload")]
pub(crate) mod watch;

pub use code::Code;
pub(crate) use link::{Link, Linked, Reloading};
pub use machine::Live;
