//! Patrols in a build with the profiler, while it is stopped and while it counts.

use super::patrol::{SCRIPTS, start_patrol};
use crate::case::{Case, Sample};
use crate::peers::scripted::Scripted;

const STEPS: usize = 100;

pub fn cases() -> Vec<Case> {
    let case = |name, counts: bool| {
        Case::solo(name, "resume", move || {
            let mut game = Scripted::new(SCRIPTS, start_patrol);
            if counts {
                game.runtime.start_profile();
            }
            Sample::per_resume(&mut game, SCRIPTS, STEPS)
        })
    };
    vec![case("profiler stopped", false), case("profiler counting", true)]
}
