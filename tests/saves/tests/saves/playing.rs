//! Plays scripts on the stage, a step at a time.

use crate::conformance::stage::{STEP, Stage};
use waitscript::{Run, Runtime};

/// Plays until step `end` is next, or nothing is left. The tickets that are due before that step are finished.
pub fn play_until<P: Run<Stage>>(end: i64, rt: &mut Runtime<P>, stage: &mut Stage) {
    while stage.step < end && !rt.is_idle() {
        step(rt, stage);
    }
}

pub fn step<P: Run<Stage>>(rt: &mut Runtime<P>, stage: &mut Stage) {
    rt.step(stage, STEP);
    stage.step += 1;
    stage.answer_what_is_due(rt);
}
