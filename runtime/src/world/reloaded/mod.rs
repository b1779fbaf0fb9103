//! A world whose scripts have been reloaded.

pub(crate) mod interface;
mod link;
mod translation;

pub use link::{Bridge, GlobalAccess};
