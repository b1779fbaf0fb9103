//! Speaks the Debug Adapter Protocol to the command.

mod attaching;
pub mod client;
mod looking;
mod mistakes;
mod stopping;
