//! The debugger. It answers the Debug Adapter Protocol's requests on the game's own thread: between steps, before each
//! statement, and for as long as the game is stopped. `waitscript dap` passes those requests on.
//!
//! None of it is generic over the program, so that a game compiles it once.

mod breakpoints;
mod files;
mod inspection;
mod log_points;
mod mirror;
mod preview;
pub mod protocol;
mod scene;
mod session;
mod wire;

pub(crate) use mirror::Mirror;
pub(crate) use scene::{Scene, Variable};
pub(crate) use session::Occasion;
pub use session::Session;
pub(crate) use wire::Door;
pub use wire::connect;

use alloc::sync::Arc;
use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// A runtime and its clones have one debugger between them.
#[derive(Clone)]
pub(crate) struct Debugger {
    pub scripts: Arc<PathBuf>,
    visits: Arc<Mutex<Visits>>,
}

pub(crate) struct Visits {
    pub door: Option<Door>,
    pub session: Option<Session>,
}

impl Debugger {
    pub fn new(scripts: &Path, visits: Visits) -> Self {
        Self { scripts: Arc::new(scripts.into()), visits: Arc::new(Mutex::new(visits)) }
    }

    pub fn visits(&self) -> MutexGuard<'_, Visits> {
        self.visits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets in a client that has come, unless there is one. Says whether there is one then.
    pub fn admit(&self) -> bool {
        let Visits { door, session } = &mut *self.visits();
        match door.as_ref().and_then(Door::newcomer) {
            Some(newcomer) if session.is_some() => newcomer.dismiss("another debugger is attached to this game"),
            Some(newcomer) => *session = Some(newcomer),
            None => {}
        }
        session.is_some()
    }

    pub fn consult(&self, scene: &Scene<'_>, occasion: Occasion<'_>) {
        self.visits().session.take_if(|session| session.consult(scene, occasion).is_none());
    }
}
