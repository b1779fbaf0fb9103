//! Speaks the Debug Adapter Protocol to the command.

mod attaching;
mod client;
mod looking;
mod mistakes;
mod stopping;
