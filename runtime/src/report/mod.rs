//! What loading and reloading tell the game.

#[cfg(feature = "packs")]
mod pack;
pub(crate) mod reason;
#[cfg(feature = "hot-reload")]
mod reload;
mod restore;

#[cfg(feature = "packs")]
pub use pack::{PackError, PackReport};
pub use reason::{Cause, Reason};
#[cfg(feature = "hot-reload")]
pub use reload::{ReloadError, ReloadReport};
pub(crate) use restore::FORMAT;
pub use restore::{DroppedScript, KeptScript, LostValue, RestoreError, RestoreReport};
