//! Speaks the Debug Adapter Protocol to the command.

mod attaching;
pub mod changing;
pub mod client;
mod defaults;
mod looking;
mod mistakes;
mod stopping;
