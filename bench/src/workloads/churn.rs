//! Endless starts and cancels, which must leave nothing behind.

use waitscript::TaskId;

use super::sleepers::{self, PATROLS};
use crate::peers::Game;
use crate::peers::scripted::Scripted;
use crate::scripts::Start;

pub const BATCH: usize = 1_000;

pub struct Churn {
    game: Scripted<fn(usize) -> Start>,
    batch: Vec<TaskId>,
    next_actor: usize,
}

impl Default for Churn {
    /// The patrols stay, so the runtime is never empty and cannot simply start afresh.
    fn default() -> Self {
        let script: fn(usize) -> Start = sleepers::start_patrol_or_sleep;
        let mut game = Scripted::new(PATROLS, script);
        game.load(PATROLS);
        Self { game, batch: Vec::with_capacity(BATCH), next_actor: PATROLS }
    }
}

impl Churn {
    /// Cancels the last batch of sleepers and starts another. Owners are always new and timers
    /// never fall due, so a leak of either shows.
    pub fn replace_batch(&mut self) {
        for task in self.batch.drain(..) {
            self.game.runtime.cancel(task);
        }
        for actor in self.next_actor..self.next_actor + BATCH {
            self.batch.push(self.game.runtime.start(sleepers::start_sleep(actor)));
        }
        self.next_actor += BATCH;
        self.game.step();
    }
}
