//! A world with interpreted code: the scripts of a reload, or packs.

mod globals;
pub(crate) mod interface;
pub(crate) mod joining;
mod link;
#[cfg(feature = "hot-reload")]
pub(crate) mod refusals;
#[cfg(feature = "hot-reload")]
mod reloaded;
mod translation;

pub use link::{Bridge, GlobalAccess};
