//! Short lives: starting, timers and retiring.

use std::rc::Rc;

use crate::case::{Case, FRAME, Sample, Target, time_each};
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Scheduler};
use crate::peers::lua::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Kind, Peer};
use crate::scripts;
use crate::world::World;

const SCRIPTS: usize = 100_000;
const STARTS_PER_STEP: usize = 1_000;
const DROPS: usize = 10;
const GAP_SECONDS: f64 = 0.1;
const GAP_STEPS: usize = 6;

const LUA: &str = include_str!("../../lua/drops.lua");

const TARGETS: [Target; 5] = [
    Target::InterpretedNearLua { must: 1.0 },
    Target::NearLimit { must: 4.0, goal: 2.0 },
    Target::FasterThan { peer: Peer::Async, must: 1.0 },
    Target::FasterThan { peer: Peer::Luajit, must: 8.0 },
    Target::WorstStep { must: FRAME },
];

pub fn case() -> Case {
    Case::new("drops", "script", |kind| measure(&mut *game(kind))).with(TARGETS)
}

fn measure(game: &mut dyn Game) -> Sample {
    let steps = time_each(SCRIPTS / STARTS_PER_STEP + DROPS * GAP_STEPS, |step| {
        let first = step * STARTS_PER_STEP;
        if first < SCRIPTS {
            game.start(first..first + STARTS_PER_STEP);
        }
        game.step();
    });
    Sample::from_steps(steps, SCRIPTS, game.checksum())
}

fn game(kind: Kind) -> Box<dyn Game> {
    match kind {
        Kind::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| scripts::actor::drops::mine(handle(actor)))),
        Kind::Hand => Box::new(ByHand::new(SCRIPTS, |ring: &mut Ring, _, actor| {
            ring.slots[ring.due].push(Mine { actor, left: DROPS });
        })),
        Kind::Async => Box::new(Executor::new(SCRIPTS, mine_task)),
        Kind::Lua => {
            let vm = Vm::new(SCRIPTS);
            let mine = vm.load(LUA).function("mine");
            Box::new(vm.game(move |start, actor| start.call((&mine, actor))))
        }
    }
}

struct Mine {
    actor: usize,
    left: usize,
}

/// Every wait is equally long, so a script stays in one slot for life.
#[derive(Default)]
struct Ring {
    slots: [Vec<Mine>; GAP_STEPS],
    due: usize,
}

impl Scheduler for Ring {
    fn step(&mut self, world: &mut World) {
        self.slots[self.due].retain_mut(|mine| {
            if mine.left == 0 {
                world.destroy(mine.actor);
                return false;
            }
            mine.left -= 1;
            world.score(mine.actor, 1);
            true
        });
        self.due = (self.due + 1) % GAP_STEPS;
    }
}

fn mine_task(stage: Rc<Stage>, actor: usize) -> Task {
    Box::pin(async move {
        let mut deadline = stage.world().now();
        for _ in 0..DROPS {
            stage.world().score(actor, 1);
            deadline += GAP_SECONDS;
            stage.sleep_until(deadline).await;
        }
        stage.world().destroy(actor);
    })
}
