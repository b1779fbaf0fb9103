//! Runs Waitscript scripts in a Bevy app.
//!
//! Implement the traits of the scripts' scopes for [`WorldHost`], add a [`ScriptsPlugin`], and give entities a
//! [`Script`]. Systems reach the runtime through the resource [`Scripts`].
//!
//! | feature | adds |
//! |---|---|
//! | `save` | snapshots, and `Scripts::restore_in` |
//! | `hot-reload` | `Runtime::watch`, with its reports in the log: for development only |
#![warn(missing_docs)]

mod convert;
mod host;
mod link;
mod logging;
mod names;
mod news;
mod plugin;
mod script;
mod scripts;

pub use convert::{EntityHandle, ToBevy, ToScript};
pub use host::{TicketAbandoned, TicketCovered, TicketSkipped, WorldHost};
pub use plugin::{ScriptsPlugin, StepScripts};
pub use script::Script;
pub use scripts::Scripts;
