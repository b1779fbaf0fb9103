//! Guards that speed up towards a post, look about, and turn back.

use std::rc::Rc;

use crate::case::{Case, Sample};
use crate::peers::executor::{Executor, Stage, Task, next_step};
use crate::peers::hand::{self, Machine};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::random;
use crate::scripts::{self, Start};
use crate::workloads::patrol::TARGETS;
use crate::world::World;

const SCRIPTS: usize = 14_000;
const STEPS: usize = 250;
const ACCELERATION: f64 = 0.125;
const TOP_SPEED: f64 = 1.5;

pub(super) const LUA: &str = include_str!("../../../lua/rewritten/patrol.lua");

pub fn case() -> Case {
    Case::new("patrol rewritten", "resume", |peer| Sample::per_resume(&mut *game(peer), SCRIPTS, STEPS)).with(TARGETS)
}

pub(super) fn reach_and_glances(actor: usize) -> (f64, i64) {
    (12.0 + 0.5 * random::below(64, actor) as f64, 3 + actor as i64 % 6)
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, start_guard)),
        Peer::Hand => Box::new(hand::every_step(SCRIPTS, Guard::new)),
        Peer::Async => Box::new(Executor::new(SCRIPTS, guard_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let guard = vm.load(LUA).function("guard");
            Box::new(vm.game(move |start, actor| {
                let (reach, glances) = reach_and_glances(actor);
                start.call((&guard, actor, reach, glances))
            }))
        }
    }
}

pub(super) fn start_guard(actor: usize) -> Start {
    let (reach, glances) = reach_and_glances(actor);
    scripts::rewritten::actor::patrol::guard(handle(actor), reach, glances)
}

/// A guard stays beyond its post while it looks about, so its place says what it is doing.
pub(super) struct Guard {
    actor: usize,
    reach: f64,
    x: f64,
    heading: f64,
    speed: f64,
    glances: u32,
    glanced: u32,
}

impl Guard {
    pub(super) fn new(actor: usize) -> Self {
        let (reach, glances) = reach_and_glances(actor);
        Self { actor, reach, x: 0.0, heading: 1.0, speed: 0.0, glances: glances as u32, glanced: 0 }
    }
}

impl Machine for Guard {
    #[inline]
    fn resume(&mut self, world: &mut World) {
        if self.x * self.heading >= self.reach {
            if self.glanced < self.glances {
                self.glanced += 1;
                if world.animate(self.actor) % 4 == 0 {
                    world.score(self.actor, self.glanced.into());
                }
                return;
            }
            (self.heading, self.speed, self.glanced) = (-self.heading, 0.0, 0);
        }
        self.speed = (self.speed + ACCELERATION).min(TOP_SPEED);
        let distance = self.speed * self.heading;
        self.x += distance;
        world.walk(self.actor, distance);
    }
}

pub(super) fn guard_task(stage: Rc<Stage>, actor: usize) -> Task {
    let (reach, glances) = reach_and_glances(actor);
    Box::pin(async move {
        let (mut x, mut heading) = (0.0, 1.0);
        loop {
            let mut speed = 0.0;
            while x * heading < reach {
                speed = (speed + ACCELERATION).min(TOP_SPEED);
                x += speed * heading;
                stage.world().walk(actor, speed * heading);
                next_step().await;
            }
            for glanced in 0..glances {
                if stage.world().animate(actor) % 4 == 0 {
                    stage.world().score(actor, glanced + 1);
                }
                next_step().await;
            }
            heading = -heading;
        }
    })
}
