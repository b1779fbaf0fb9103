//! Scripts that poll the host from three waiting calls deep.

use std::rc::Rc;

use crate::case::{Case, Sample, Target};
use crate::peers::executor::{Executor, Stage, Task, next_step};
use crate::peers::hand::{self, Machine};
use crate::peers::lua::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Kind, Peer};
use crate::scripts;
use crate::world::World;

pub const SCRIPTS: usize = 10_000;
const STEPS: usize = 600;

const LUA: &str = include_str!("../../lua/cutscene.lua");

const TARGETS: [Target; 4] = [
    Target::InterpretedNearLua { must: 1.0 },
    Target::NearLimit { must: 4.0, goal: 1.5 },
    Target::FasterThan { peer: Peer::Async, must: 1.0 },
    Target::FasterThan { peer: Peer::Luajit, must: 15.0 },
];

pub(super) fn case() -> Case {
    Case::new("cutscene", "resume", |kind| Sample::per_resume(&mut *game(kind), SCRIPTS, STEPS)).with(TARGETS)
}

pub fn game(kind: Kind) -> Box<dyn Game> {
    match kind {
        Kind::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| scripts::actor::cutscene::play(handle(actor)))),
        Kind::Hand => Box::new(hand::every_step(SCRIPTS, Play::new)),
        Kind::Async => Box::new(Executor::new(SCRIPTS, play_task)),
        Kind::Lua => {
            let vm = Vm::new(SCRIPTS);
            let play = vm.load(LUA).function("play");
            Box::new(vm.game(move |start, actor| start.call((&play, actor))))
        }
    }
}

/// By hand the calls flatten into one state for each line.
struct Play {
    actor: usize,
    opening: i64,
    at: Line,
}

enum Line {
    First,
    Second,
}

impl Play {
    fn new(actor: usize) -> Self {
        Self { actor, opening: 0, at: Line::First }
    }
}

impl Machine for Play {
    fn resume(&mut self, world: &mut World) {
        loop {
            let cue = match self.at {
                Line::First => self.opening + 100,
                Line::Second => self.opening + 200,
            };
            if world.animate(self.actor) < cue {
                return;
            }
            world.score(self.actor, cue);
            self.at = match self.at {
                Line::First => Line::Second,
                Line::Second => {
                    self.opening += 200;
                    Line::First
                }
            };
        }
    }
}

fn play_task(stage: Rc<Stage>, actor: usize) -> Task {
    Box::pin(async move {
        let mut opening = 0;
        loop {
            scene(&stage, actor, opening).await;
            opening += 200;
        }
    })
}

async fn scene(stage: &Stage, actor: usize, opening: i64) {
    line(stage, actor, opening + 100).await;
    line(stage, actor, opening + 200).await;
}

async fn line(stage: &Stage, actor: usize, cue: i64) {
    await_cue(stage, actor, cue).await;
    stage.world().score(actor, cue);
}

async fn await_cue(stage: &Stage, actor: usize, cue: i64) {
    while stage.world().animate(actor) < cue {
        next_step().await;
    }
}
