//! Ferries that follow a list of stops, each at its own speed.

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

const SCRIPTS: usize = 9_000;
const STEPS: usize = 450;
const STOPS: [f64; 5] = [18.0, 42.5, 27.0, -12.0, 0.0];
const CLOSE_ENOUGH: f64 = 0.01;

pub(super) const LUA: &str = include_str!("../../../lua/recast/patrol.lua");

pub fn case() -> Case {
    Case::new("patrol recast", "resume", |peer| Sample::per_resume(&mut *game(peer), SCRIPTS, STEPS)).with(TARGETS)
}

pub(super) fn speed(actor: usize) -> f64 {
    0.3 + 0.05 * random::below(13, actor) as f64
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, start_ferry)),
        Peer::Hand => Box::new(hand::every_step(SCRIPTS, Ferry::new)),
        Peer::Async => Box::new(Executor::new(SCRIPTS, ferry_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let ferry = vm.load(LUA).function("ferry");
            Box::new(vm.game(move |start, actor| start.call((&ferry, actor, speed(actor)))))
        }
    }
}

pub(super) fn start_ferry(actor: usize) -> Start {
    scripts::recast::actor::patrol::ferry(handle(actor), speed(actor))
}

/// Plain comparisons, since no NaN needs the care that `f64::max` takes.
#[inline]
fn stride(gap: f64, speed: f64) -> f64 {
    let forward = if gap < speed { gap } else { speed };
    if forward > -speed { forward } else { -speed }
}

pub(super) struct Ferry {
    actor: u32,
    leg: u32,
    speed: f64,
    at: f64,
    stop: f64,
}

impl Ferry {
    pub(super) fn new(actor: usize) -> Self {
        Self { actor: actor as u32, leg: 0, speed: speed(actor), at: 0.0, stop: STOPS[0] }
    }
}

impl Machine for Ferry {
    #[inline]
    fn resume(&mut self, world: &mut World) {
        let actor = self.actor as usize;
        if (self.stop - self.at).abs() <= CLOSE_ENOUGH {
            world.score(actor, 1);
            self.leg += 1;
            self.stop = STOPS[self.leg as usize % STOPS.len()];
        }
        let stride = stride(self.stop - self.at, self.speed);
        world.walk(actor, stride);
        self.at += stride;
    }
}

pub(super) fn ferry_task(stage: Rc<Stage>, actor: usize) -> Task {
    let speed = speed(actor);
    Box::pin(async move {
        let mut at = 0.0;
        loop {
            for &stop in &STOPS {
                while (stop - at).abs() > CLOSE_ENOUGH {
                    let stride = stride(stop - at, speed);
                    stage.world().walk(actor, stride);
                    at += stride;
                    next_step().await;
                }
                stage.world().score(actor, 1);
            }
        }
    })
}
