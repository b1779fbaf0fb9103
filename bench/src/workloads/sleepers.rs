//! A few busy scripts among very many that sleep, which should cost nothing.

use std::rc::Rc;
use std::time::Duration;

use super::patrol::{self, Patrol};
use crate::case::{Case, Sample, Target, time, time_each};
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Sleeper, Timers};
use crate::peers::lua::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Kind, Peer};
use crate::scripts::{self, Start};
use crate::world::World;

pub const PATROLS: usize = 100;
pub const SLEEPERS: usize = 1_000_000;
pub const SCRIPTS: usize = PATROLS + SLEEPERS;
pub(super) const SLEEP_SECONDS: f64 = 3600.0;
const STEPS: usize = 6_000;

const LUA: &str = include_str!("../../lua/sleepers.lua");

/// A step that takes longer, with so little to do, is a spike.
pub(super) const NO_SPIKE: Target = Target::WorstStep { must: Duration::from_millis(1) };

const TARGETS: [Target; 3] =
    [Target::NearLimit { must: 6.0, goal: 2.0 }, Target::FasterThan { peer: Peer::Luajit, must: 10.0 }, NO_SPIKE];

pub(super) fn case() -> Case {
    Case::new("sleepers", "step", |kind| measure(&mut *game(kind), SCRIPTS)).with(TARGETS)
}

/// Reading the clock would be a good part of so short a step, so single steps get a second pass.
pub(super) fn measure(game: &mut dyn Game, scripts: usize) -> Sample {
    game.load(scripts);
    let total = time(|| game.run(STEPS));
    let steps = time_each(STEPS, |_| game.step());
    Sample { steps, ..Sample::new(total, STEPS, game.checksum()) }
}

/// The first [`PATROLS`] actors patrol, and the rest sleep.
pub fn game(kind: Kind) -> Box<dyn Game> {
    match kind {
        Kind::Waitscript => Box::new(Scripted::new(SCRIPTS, start_patrol_or_sleep)),
        Kind::Hand => Box::new(ByHand::new(SCRIPTS, |(busy, asleep): &mut (Vec<_>, Timers<_>), _, actor| {
            if actor < PATROLS {
                busy.push(Patrol::new(actor));
            } else {
                asleep.push(Sleep::Start { actor });
            }
        })),
        Kind::Async => Box::new(Executor::new(SCRIPTS, |stage, actor| {
            if actor < PATROLS { patrol::patrol_task(stage, actor) } else { sleep_task(stage, actor) }
        })),
        Kind::Lua => {
            let vm = Vm::new(SCRIPTS);
            let patrol = vm.load(patrol::LUA).function("patrol");
            let sleep = vm.load(LUA).function("sleep");
            Box::new(vm.game(move |start, actor| start.call((if actor < PATROLS { &patrol } else { &sleep }, actor))))
        }
    }
}

pub(super) fn start_sleep(actor: usize) -> Start {
    scripts::actor::sleepers::sleep(handle(actor))
}

pub(super) fn start_patrol_or_sleep(actor: usize) -> Start {
    if actor < PATROLS { patrol::start_patrol(actor) } else { start_sleep(actor) }
}

enum Sleep {
    Start { actor: usize },
    Asleep { actor: usize },
}

impl Sleeper for Sleep {
    fn wake(&mut self, world: &mut World) -> Option<f64> {
        match *self {
            Self::Start { actor } => {
                *self = Self::Asleep { actor };
                Some(world.now() + SLEEP_SECONDS)
            }
            Self::Asleep { actor } => {
                world.score(actor, 1);
                None
            }
        }
    }
}

fn sleep_task(stage: Rc<Stage>, actor: usize) -> Task {
    Box::pin(async move {
        let deadline = stage.world().now() + SLEEP_SECONDS;
        stage.sleep_until(deadline).await;
        stage.world().score(actor, 1);
    })
}
