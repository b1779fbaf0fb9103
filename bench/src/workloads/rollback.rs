//! Putting a saved runtime back, as a networked game does when a late input arrives.

use std::hint::black_box;
use std::time::Duration;

use super::patrol::{self, Patrol, SCRIPTS};
use crate::case::{Absent, Case, Sample, Target, time};
use crate::peers::hand::ByHand;
use crate::peers::scripted::Scripted;
use crate::peers::{Game, Kind};

const ROLLBACKS: usize = 200;
const STEPS_BETWEEN: usize = 3;

pub fn cases() -> Vec<Case> {
    let step = Case::solo("patrol step", "step", || {
        let mut game = patrol::game(Kind::Waitscript);
        game.load(SCRIPTS);
        let total = time(|| game.run(ROLLBACKS));
        Sample::new(total, ROLLBACKS, game.checksum())
    });
    let rollback =
        Case::for_some("rollback", "clone_from", run).with([Target::NearCase { other: step.name, must: 4.0 }]);
    vec![step, rollback]
}

fn run(kind: Kind) -> Result<Sample, Absent> {
    match kind {
        Kind::Waitscript => Ok(measure(Scripted::new(SCRIPTS, patrol::start_patrol), |game| &mut game.runtime)),
        Kind::Hand => {
            let game = ByHand::new(SCRIPTS, |all: &mut Vec<_>, _, actor| all.push(Patrol::new(actor)));
            Ok(measure(game, |game| &mut game.scheduler))
        }
        Kind::Async | Kind::Lua => Err("cannot clone"),
    }
}

/// The world is not rolled back, so the checksum shows that the scripts were.
fn measure<G: Game, S: Clone>(mut game: G, scripts: impl Fn(&mut G) -> &mut S) -> Sample {
    game.load(SCRIPTS);
    let saved = scripts(&mut game).clone();
    let mut total = Duration::ZERO;
    for _ in 0..ROLLBACKS {
        game.run(STEPS_BETWEEN);
        total += time(|| black_box(scripts(&mut game)).clone_from(&saved));
    }
    Sample::new(total, ROLLBACKS, game.checksum())
}
