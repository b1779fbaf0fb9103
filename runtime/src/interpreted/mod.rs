//! Interpreted code and scripts as data, and the tools that only look at them. `dev` runs them.

pub mod code;
pub mod debug;
pub(crate) mod edit;
pub(crate) mod globals;
pub(crate) mod link;
pub mod machine;
pub(crate) mod registers;
pub(crate) mod watch;

pub use code::Code;
pub(crate) use link::{Link, Reloading};
pub use machine::Live;
