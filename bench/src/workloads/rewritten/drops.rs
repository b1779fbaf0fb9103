//! Fires that catch after a fuse, then burn their fuel with a short or a long wait between calls.

use std::mem;
use std::rc::Rc;

use crate::case::Case;
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Scheduler};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::workloads::drops::{TARGETS, measure};
use crate::world::{STEPS_PER_SECOND, World};
use crate::{random, scripts};

const SCRIPTS: usize = 78_000;
const STARTS_PER_STEP: usize = 650;
/// No fire lasts two seconds.
const LONGEST_LIFE: usize = 120;

/// Every wait is a whole number of ticks, which spares the limit any floats.
const TICKS_PER_STEP: u32 = 5;
const FUSE_TICKS: u32 = 75;
const FLARE_TICKS: u32 = 45;
const FLICKER_TICKS: u32 = 12;
/// More than the steps in the longest wait.
const SLOTS: usize = 16;

const LUA: &str = include_str!("../../../lua/rewritten/drops.lua");

pub fn case() -> Case {
    let run = |peer| measure(&mut *game(peer), SCRIPTS, STARTS_PER_STEP, LONGEST_LIFE);
    Case::new("drops rewritten", "script", run).with(TARGETS)
}

fn fuel(actor: usize) -> i64 {
    8 + random::below(25, actor) as i64
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => {
            Box::new(Scripted::new(SCRIPTS, |actor| scripts::rewritten::actor::drops::burn(handle(actor), fuel(actor))))
        }
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |ring: &mut Ring, world, actor| {
            let fuel = fuel(actor);
            world.score(actor, fuel);
            let tick = ring.step * TICKS_PER_STEP + FUSE_TICKS;
            ring.book(Fire { actor: actor as u32, fuel: fuel as i32, heat: 1, tick });
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, burn_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let burn = vm.load(LUA).function("burn");
            Box::new(vm.game(move |start, actor| start.call((&burn, actor, fuel(actor)))))
        }
    }
}

struct Fire {
    actor: u32,
    fuel: i32,
    heat: i32,
    tick: u32,
}

#[derive(Default)]
struct Ring {
    slots: [Vec<Fire>; SLOTS],
    step: u32,
}

impl Ring {
    #[inline]
    fn book(&mut self, fire: Fire) {
        self.slots[fire.tick.div_ceil(TICKS_PER_STEP) as usize % SLOTS].push(fire);
    }
}

impl Scheduler for Ring {
    fn step(&mut self, world: &mut World) {
        let slot = self.step as usize % SLOTS;
        let mut due = mem::take(&mut self.slots[slot]);
        for mut fire in due.drain(..) {
            let actor = fire.actor as usize;
            if fire.fuel <= 0 {
                world.destroy(actor);
                continue;
            }
            fire.fuel -= fire.heat;
            if fire.fuel % 4 == 0 {
                fire.heat += 1;
                world.walk(actor, 0.5);
                fire.tick += FLARE_TICKS;
            } else {
                world.score(actor, fire.heat.into());
                fire.tick += FLICKER_TICKS;
            }
            self.book(fire);
        }
        self.slots[slot] = due;
        self.step += 1;
    }
}

const fn seconds(ticks: u32) -> f64 {
    ticks as f64 / (TICKS_PER_STEP as f64 * STEPS_PER_SECOND)
}

fn burn_task(stage: Rc<Stage>, actor: usize) -> Task {
    let mut fuel = fuel(actor);
    Box::pin(async move {
        stage.world().score(actor, fuel);
        let mut deadline = stage.world().now() + seconds(FUSE_TICKS);
        stage.sleep_until(deadline).await;
        let mut heat = 1;
        while fuel > 0 {
            fuel -= heat;
            if fuel % 4 == 0 {
                heat += 1;
                stage.world().walk(actor, 0.5);
                deadline += seconds(FLARE_TICKS);
            } else {
                stage.world().score(actor, heat);
                deadline += seconds(FLICKER_TICKS);
            }
            stage.sleep_until(deadline).await;
        }
        stage.world().destroy(actor);
    })
}
