//! Squads of guards among crops that sleep inside a call. A few crops wake, and some of those end.

use std::rc::Rc;

use super::patrol::{self, Guard};
use crate::case::Case;
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Sleeper, Timers};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::workloads::sleepers::{TARGETS, measure};
use crate::world::World;
use crate::{random, scripts};

const SCRIPTS: usize = 450_000;
/// Each field of crops is followed by its squad.
const SCRIPTS_PER_FIELD: usize = 50_000;
const GUARDS_PER_SQUAD: usize = 8;
const CROPS_PER_QUICK_ONE: usize = 350;

const LUA: &str = include_str!("../../../lua/rewritten/sleepers.lua");

pub fn case() -> Case {
    Case::new("sleepers rewritten", "step", |peer| measure(&mut *game(peer), SCRIPTS)).with(TARGETS)
}

fn guards(actor: usize) -> bool {
    actor % SCRIPTS_PER_FIELD >= SCRIPTS_PER_FIELD - GUARDS_PER_SQUAD
}

/// Whole numbers of steps, so that no peer has lateness to carry over.
fn stages_and_seconds(actor: usize) -> (i64, f64) {
    let seconds = if actor.is_multiple_of(CROPS_PER_QUICK_ONE) {
        12.0 + 0.25 * random::below(240, actor) as f64
    } else {
        [300.0, 750.0, 1_200.0, 2_700.0, 5_400.0][random::below(5, actor)]
    };
    (2 + actor as i64 % 3, seconds)
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| {
            if guards(actor) {
                patrol::start_guard(actor)
            } else {
                let (stages, seconds) = stages_and_seconds(actor);
                scripts::rewritten::actor::sleepers::ripen(handle(actor), stages, seconds)
            }
        })),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |(busy, asleep): &mut (Vec<_>, Timers<_>), _, actor| {
            if guards(actor) {
                busy.push(Guard::new(actor));
            } else {
                let (stages, seconds) = stages_and_seconds(actor);
                asleep.push(Crop { actor, stages, seconds, stage: 0, frame: 0 });
            }
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, |stage, actor| {
            if guards(actor) { patrol::guard_task(stage, actor) } else { ripen_task(stage, actor) }
        })),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let guard = vm.load(patrol::LUA).function("guard");
            let ripen = vm.load(LUA).function("ripen");
            Box::new(vm.game(move |start, actor| {
                if guards(actor) {
                    let (reach, glances) = patrol::reach_and_glances(actor);
                    start.call((&guard, actor, reach, glances))
                } else {
                    let (stages, seconds) = stages_and_seconds(actor);
                    start.call((&ripen, actor, stages, seconds))
                }
            }))
        }
    }
}

struct Crop {
    actor: usize,
    stages: i64,
    seconds: f64,
    stage: i64,
    frame: i64,
}

impl Sleeper for Crop {
    fn wake(&mut self, world: &mut World) -> Option<f64> {
        if self.stage > 0 {
            world.score(self.actor, self.frame + self.stage);
        }
        if self.stage == self.stages {
            world.destroy(self.actor);
            return None;
        }
        self.stage += 1;
        self.frame = world.animate(self.actor);
        Some(world.now() + self.seconds * self.stage as f64)
    }
}

fn ripen_task(stage: Rc<Stage>, actor: usize) -> Task {
    let (stages, seconds) = stages_and_seconds(actor);
    Box::pin(async move {
        for grown in 0..stages {
            grow(&stage, actor, grown + 1, seconds).await;
        }
        stage.world().destroy(actor);
    })
}

async fn grow(stage: &Stage, actor: usize, growth: i64, seconds: f64) {
    let frame = stage.world().animate(actor);
    let deadline = stage.world().now() + seconds * growth as f64;
    stage.sleep_until(deadline).await;
    stage.world().score(actor, frame + growth);
}
