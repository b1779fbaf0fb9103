//! Runs Waitscript scripts in a Bevy app.
//!
//! Implement the traits of the scripts' scopes for [`WorldHost`], add a [`ScriptsPlugin`], and give entities a
//! [`Script`]. Systems reach the runtime through the resource [`Scripts`].
//!
//! | feature | adds |
//! |---|---|
//! | `reflect` | reflection for [`Script`], so that inspectors show it and scenes hold it |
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
mod value;

pub use convert::{EntityHandle, EntityLike, ToBevy, ToScript};
pub use host::{TicketAbandoned, TicketCovered, TicketSkipped, WorldHost};
pub use plugin::{ScriptsPlugin, StepScripts};
pub use script::Script;
pub use scripts::Scripts;
pub use value::{IntoScriptValue, ScriptValue};
