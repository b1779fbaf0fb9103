//! Couriers that start in pairs among lairs. A few lairs wake and then sleep twice as long, or end.

use std::rc::Rc;

use super::patrol::{self, Courier};
use crate::case::Case;
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Sleeper, Timers};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::workloads::sleepers::{TARGETS, measure};
use crate::world::World;
use crate::{random, scripts};

const SCRIPTS: usize = 780_000;
const SCRIPTS_PER_REGION: usize = 13_000;
const COURIERS_PER_REGION: usize = 2;
const LONGEST_LULL: f64 = 14_400.0;
const CHIEF_POINTS: i64 = 50;

const LUA: &str = include_str!("../../../lua/independent/sleepers.lua");

pub fn case() -> Case {
    Case::new("sleepers independent", "step", |peer| measure(&mut *game(peer), SCRIPTS)).with(TARGETS)
}

fn is_courier(actor: usize) -> bool {
    actor % SCRIPTS_PER_REGION < COURIERS_PER_REGION
}

/// Whole hundredths of a second, so that no peer's rounding decides in which step it wakes.
fn lull_and_raids(actor: usize) -> (f64, i64) {
    ((2_000 + random::below(1_080_000, actor)) as f64 / 100.0, 2 + actor as i64 % 4)
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| {
            if is_courier(actor) {
                patrol::start_courier(actor)
            } else {
                let (lull, raids) = lull_and_raids(actor);
                scripts::independent::actor::sleepers::lair(handle(actor), lull, raids)
            }
        })),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |(busy, asleep): &mut (Vec<_>, Timers<_>), world, actor| {
            if is_courier(actor) {
                busy.push(Courier::new(actor));
            } else {
                let (lull, raids) = lull_and_raids(actor);
                asleep.push(Lair {
                    actor: actor as u32,
                    raids: raids as u8,
                    begun: false,
                    lull,
                    deadline: world.now(),
                });
            }
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, |stage, actor| {
            if is_courier(actor) { patrol::courier_task(stage, actor) } else { lair_task(stage, actor) }
        })),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let courier = vm.load(patrol::LUA).function("courier");
            let lair = vm.load(LUA).function("lair");
            Box::new(vm.game(move |start, actor| {
                if is_courier(actor) {
                    let (pace, stamina) = patrol::pace_and_stamina(actor);
                    start.call((&courier, actor, pace, stamina))
                } else {
                    let (lull, raids) = lull_and_raids(actor);
                    start.call((&lair, actor, lull, raids))
                }
            }))
        }
    }
}

struct Lair {
    actor: u32,
    raids: u8,
    begun: bool,
    lull: f64,
    deadline: f64,
}

impl Sleeper for Lair {
    #[inline]
    fn wake(&mut self, world: &mut World) -> Option<f64> {
        let actor = self.actor as usize;
        if self.begun {
            self.raids -= 1;
            if self.raids == 0 {
                world.animate(actor);
                world.score(actor, CHIEF_POINTS);
                return None;
            }
            world.score(actor, self.raids.into());
            self.lull = (self.lull * 2.0).min(LONGEST_LULL);
        }
        self.begun = true;
        self.deadline += self.lull;
        Some(self.deadline)
    }
}

fn lair_task(stage: Rc<Stage>, actor: usize) -> Task {
    let (mut lull, mut raids) = lull_and_raids(actor);
    Box::pin(async move {
        let mut deadline = stage.world().now();
        loop {
            deadline += lull;
            stage.sleep_until(deadline).await;
            raids -= 1;
            if raids == 0 {
                break;
            }
            stage.world().score(actor, raids);
            lull = (lull * 2.0).min(LONGEST_LULL);
        }
        stage.world().animate(actor);
        stage.world().score(actor, CHIEF_POINTS);
    })
}
