//! The same count, kept in `state` and in a global.

use crate::case::{Case, Sample, Target};
use crate::peers::scripted::{Scripted, handle};
use crate::scripts::actor::variables::{count_in_global, count_in_state};
use crate::scripts::{Actor, Start};

const SCRIPTS: usize = 10_000;
const STEPS: usize = 200;

pub fn cases() -> Vec<Case> {
    let case = |name, script: fn(Actor) -> Start| {
        Case::solo(name, "turn", move || {
            Sample::per_resume(&mut Scripted::new(SCRIPTS, |actor| script(handle(actor))), SCRIPTS, STEPS)
        })
    };
    let global = case("a global, 16 uses", count_in_global);
    let state = case("state, 16 uses", count_in_state).with([Target::NearCase { other: global.name, must: 2.0 }]);
    vec![global, state]
}
