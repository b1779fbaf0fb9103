//! Coins that bounce ever more quickly, lie still, and blink before they vanish.

use std::rc::Rc;

use crate::case::Case;
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Sleeper, Timers};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::workloads::drops::{TARGETS, measure};
use crate::world::World;
use crate::{random, scripts};

const SCRIPTS: usize = 90_000;
const STARTS_PER_STEP: usize = 500;
/// The highest bounce makes a life of just under 2.1 s.
const LONGEST_LIFE: usize = 130;

const BOUNCINESS: f64 = 0.65;
const LEAST_AIRTIME: f64 = 0.06;
const REST_SECONDS: f64 = 0.5;
const BLINKS: u8 = 3;
const DARK_SECONDS: f64 = 0.07;
const LIT_SECONDS: f64 = 0.12;

const LUA: &str = include_str!("../../../lua/recast/drops.lua");

pub fn case() -> Case {
    let run = |peer| measure(&mut *game(peer), SCRIPTS, STARTS_PER_STEP, LONGEST_LIFE);
    Case::new("drops recast", "script", run).with(TARGETS)
}

fn value_and_airtime(actor: usize) -> (i64, f64) {
    ([1, 1, 5, 20][actor % 4], 0.2 + 0.02 * random::below(11, actor) as f64)
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| {
            let (value, airtime) = value_and_airtime(actor);
            scripts::recast::actor::drops::coin(handle(actor), value, airtime)
        })),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |timers: &mut Timers<_>, world, actor| {
            let (value, airtime) = value_and_airtime(actor);
            timers.push(Coin { actor: actor as u32, value: value as u8, phase: 0, airtime, deadline: world.now() });
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, coin_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let coin = vm.load(LUA).function("coin");
            Box::new(vm.game(move |start, actor| {
                let (value, airtime) = value_and_airtime(actor);
                start.call((&coin, actor, value, airtime))
            }))
        }
    }
}

struct Coin {
    actor: u32,
    value: u8,
    /// Waits begun since the last bounce.
    phase: u8,
    airtime: f64,
    deadline: f64,
}

impl Sleeper for Coin {
    #[inline]
    fn wake(&mut self, world: &mut World) -> Option<f64> {
        let actor = self.actor as usize;
        if self.airtime > LEAST_AIRTIME {
            world.walk(actor, self.airtime * 3.0);
            self.deadline += self.airtime;
            self.airtime *= BOUNCINESS;
            return Some(self.deadline);
        }
        if self.phase > 2 * BLINKS {
            world.destroy(actor);
            return None;
        }
        let (points, seconds) = match self.phase {
            0 => (self.value.into(), REST_SECONDS),
            phase if phase % 2 == 1 => (-1, DARK_SECONDS),
            _ => (1, LIT_SECONDS),
        };
        world.score(actor, points);
        self.phase += 1;
        self.deadline += seconds;
        Some(self.deadline)
    }
}

fn coin_task(stage: Rc<Stage>, actor: usize) -> Task {
    let (value, mut airtime) = value_and_airtime(actor);
    Box::pin(async move {
        let mut deadline = stage.world().now();
        while airtime > LEAST_AIRTIME {
            stage.world().walk(actor, airtime * 3.0);
            deadline += airtime;
            stage.sleep_until(deadline).await;
            airtime *= BOUNCINESS;
        }
        stage.world().score(actor, value);
        deadline += REST_SECONDS;
        stage.sleep_until(deadline).await;
        for _ in 0..BLINKS {
            stage.world().score(actor, -1);
            deadline += DARK_SECONDS;
            stage.sleep_until(deadline).await;
            stage.world().score(actor, 1);
            deadline += LIT_SECONDS;
            stage.sleep_until(deadline).await;
        }
        stage.world().destroy(actor);
    })
}
