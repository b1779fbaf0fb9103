//! Steps in which growth, timer upkeep or compaction could drop a frame.

use super::sleepers::{self, NO_SPIKE, PATROLS, SCRIPTS, SLEEP_SECONDS, SLEEPERS};
use crate::case::{Case, FRAME, Sample, Target, time_each};
use crate::peers::scripted::Scripted;
use crate::peers::{Game, Kind};
use crate::world::STEPS_PER_SECOND;

const ARRIVALS_PER_STEP: usize = 1_000;
const CANCELLED: usize = 100_000;
/// Long enough to include upkeep that is put off.
const STEPS_FROM_CANCEL: usize = 600;

const NO_DROPPED_FRAME: Target = Target::WorstStep { must: FRAME };

pub fn cases() -> Vec<Case> {
    vec![
        Case::solo("sleepers arriving", "step", arrive).with([NO_DROPPED_FRAME]),
        Case::solo("sleepers' whole hour", "step", sleep_through).with([NO_SPIKE]),
        Case::solo("mass cancel", "step", cancel_all).with([NO_DROPPED_FRAME]),
    ]
}

fn measure<G: Game + ?Sized>(game: &mut G, steps: usize, mut before_step: impl FnMut(&mut G, usize)) -> Sample {
    let times = time_each(steps, |step| {
        before_step(game, step);
        game.step();
    });
    Sample::from_steps(times, steps, game.checksum())
}

fn arrive() -> Sample {
    let mut game = sleepers::game(Kind::Waitscript);
    game.load(PATROLS);
    measure(&mut *game, SLEEPERS / ARRIVALS_PER_STEP, |game, step| {
        let first = PATROLS + step * ARRIVALS_PER_STEP;
        game.start(first..first + ARRIVALS_PER_STEP);
    })
}

/// Runs until just before the sleepers wake, since timers may be moved as their deadline nears.
fn sleep_through() -> Sample {
    let mut game = sleepers::game(Kind::Waitscript);
    game.load(SCRIPTS);
    measure(&mut *game, (SLEEP_SECONDS * STEPS_PER_SECOND) as usize - 1, |_, _| {})
}

/// The calls of `cancel` count towards the first step.
fn cancel_all() -> Sample {
    let mut game = Scripted::new(PATROLS + CANCELLED, sleepers::start_patrol_or_sleep);
    game.start(0..PATROLS);
    let actors = PATROLS..PATROLS + CANCELLED;
    let tasks: Vec<_> = actors.map(|actor| game.runtime.start(sleepers::start_sleep(actor))).collect();
    game.step();
    let sample = measure(&mut game, STEPS_FROM_CANCEL, |game, step| {
        if step == 0 {
            for &task in &tasks {
                game.runtime.cancel(task);
            }
        }
    });
    assert!(tasks.iter().all(|&task| !game.runtime.is_running(task)));
    sample
}
