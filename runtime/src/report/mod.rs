//! What loading and reloading tell the game.

pub(crate) mod reason;
#[cfg(feature = "hot-reload")]
mod reload;
mod restore;

pub use reason::{Cause, Reason};
#[cfg(feature = "hot-reload")]
pub use reload::{ReloadError, ReloadReport};
pub(crate) use restore::FORMAT;
pub use restore::{DroppedScript, KeptScript, LostValue, RestoreError, RestoreReport};
