//! Ferries that start after a field of geysers. A few geysers rumble, erupt and sleep again.

use std::rc::Rc;

use super::patrol::{self, Ferry};
use crate::case::Case;
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Sleeper, Timers};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::workloads::sleepers::{TARGETS, measure};
use crate::world::World;
use crate::{random, scripts};

const GEYSERS: usize = 640_000;
const FERRIES: usize = 150;
const SCRIPTS: usize = GEYSERS + FERRIES;
const RUMBLE_SECONDS: f64 = 8.0;
const REST_SECONDS_PER_POWER: f64 = 1_500.0;

const LUA: &str = include_str!("../../../lua/recast/sleepers.lua");

pub fn case() -> Case {
    Case::new("sleepers recast", "step", |peer| measure(&mut *game(peer), SCRIPTS)).with(TARGETS)
}

/// Whole hundredths of a second, so that no peer's rounding decides in which step it wakes.
fn first_eruption_and_power(actor: usize) -> (f64, i64) {
    ((4_500 + random::below(1_440_000, actor)) as f64 / 100.0, 1 + actor as i64 % 5)
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| {
            if actor < GEYSERS {
                let (first_eruption, power) = first_eruption_and_power(actor);
                scripts::recast::actor::sleepers::geyser(handle(actor), first_eruption, power)
            } else {
                patrol::start_ferry(actor)
            }
        })),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |(busy, asleep): &mut (Vec<_>, Timers<_>), world, actor| {
            if actor < GEYSERS {
                let (first_eruption, power) = first_eruption_and_power(actor);
                let deadline = world.now() + first_eruption;
                asleep.push(Geyser { actor: actor as u32, power: power as u8, phase: Phase::New, deadline });
            } else {
                busy.push(Ferry::new(actor));
            }
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, |stage, actor| {
            if actor < GEYSERS { geyser_task(stage, actor) } else { patrol::ferry_task(stage, actor) }
        })),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let ferry = vm.load(patrol::LUA).function("ferry");
            let geyser = vm.load(LUA).function("geyser");
            Box::new(vm.game(move |start, actor| {
                if actor < GEYSERS {
                    let (first_eruption, power) = first_eruption_and_power(actor);
                    start.call((&geyser, actor, first_eruption, power))
                } else {
                    start.call((&ferry, actor, patrol::speed(actor)))
                }
            }))
        }
    }
}

enum Phase {
    New,
    Resting,
    Rumbling,
}

struct Geyser {
    actor: u32,
    power: u8,
    phase: Phase,
    deadline: f64,
}

impl Sleeper for Geyser {
    fn wake(&mut self, world: &mut World) -> Option<f64> {
        self.phase = match self.phase {
            Phase::New => Phase::Resting,
            Phase::Resting => {
                world.animate(self.actor as usize);
                self.deadline += RUMBLE_SECONDS;
                Phase::Rumbling
            }
            Phase::Rumbling => {
                world.score(self.actor as usize, self.power.into());
                self.deadline += f64::from(self.power) * REST_SECONDS_PER_POWER;
                Phase::Resting
            }
        };
        Some(self.deadline)
    }
}

fn geyser_task(stage: Rc<Stage>, actor: usize) -> Task {
    let (first_eruption, power) = first_eruption_and_power(actor);
    Box::pin(async move {
        let mut deadline = stage.world().now() + first_eruption;
        loop {
            stage.sleep_until(deadline).await;
            stage.world().animate(actor);
            deadline += RUMBLE_SECONDS;
            stage.sleep_until(deadline).await;
            stage.world().score(actor, power);
            deadline += power as f64 * REST_SECONDS_PER_POWER;
        }
    })
}
