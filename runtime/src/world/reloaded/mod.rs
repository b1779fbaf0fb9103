//! A world whose scripts have been reloaded.

mod globals;
pub(crate) mod interface;
mod link;
mod translation;

pub use link::{Bridge, GlobalAccess};
