//! Fireworks whose bursts grow, with waits in nested loops. A few are duds and end early.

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

const SCRIPTS: usize = 84_000;
const STARTS_PER_STEP: usize = 700;
/// The longest fuse and four bursts take 1.77 s.
const LONGEST_LIFE: usize = 110;
const LIFT: f64 = 6.0;
const FIRST_SPARK_POINTS: i64 = 10;

/// Every wait is a whole number of ticks, which spares the limit any float deadlines.
const TICKS_PER_STEP: u32 = 5;
const CLIMB_TICKS: u32 = 54;
const SPARK_TICKS: u32 = 18;
/// More than the steps in the longest wait.
const SLOTS: usize = 32;

const LUA: &str = include_str!("../../../lua/independent/drops.lua");

pub fn case() -> Case {
    let run = |peer| measure(&mut *game(peer), SCRIPTS, STARTS_PER_STEP, LONGEST_LIFE);
    Case::new("drops independent", "script", run).with(TARGETS)
}

fn fuse_ticks_and_bursts(actor: usize) -> (u32, u8) {
    let bursts = if actor.is_multiple_of(17) { 0 } else { 2 + (actor % 3) as u8 };
    (45 + 9 * random::below(11, actor) as u32, bursts)
}

const fn seconds(ticks: u32) -> f64 {
    ticks as f64 / (TICKS_PER_STEP as f64 * STEPS_PER_SECOND)
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| {
            let (fuse, bursts) = fuse_ticks_and_bursts(actor);
            scripts::independent::actor::drops::firework(handle(actor), seconds(fuse), bursts.into())
        })),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |ring: &mut Ring, _, actor| {
            let (fuse, bursts) = fuse_ticks_and_bursts(actor);
            let tick = ring.step * TICKS_PER_STEP + fuse;
            ring.book(Firework { actor: actor as u32, tick, bursts, burst: 0, spark: 0 });
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, firework_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let firework = vm.load(LUA).function("firework");
            Box::new(vm.game(move |start, actor| {
                let (fuse, bursts) = fuse_ticks_and_bursts(actor);
                start.call((&firework, actor, seconds(fuse), bursts))
            }))
        }
    }
}

struct Firework {
    actor: u32,
    tick: u32,
    bursts: u8,
    burst: u8,
    spark: u8,
}

#[derive(Default)]
struct Ring {
    slots: [Vec<Firework>; SLOTS],
    step: u32,
}

impl Ring {
    #[inline]
    fn book(&mut self, firework: Firework) {
        self.slots[firework.tick.div_ceil(TICKS_PER_STEP) as usize % SLOTS].push(firework);
    }
}

impl Scheduler for Ring {
    fn step(&mut self, world: &mut World) {
        let slot = self.step as usize % SLOTS;
        let mut due = mem::take(&mut self.slots[slot]);
        for mut firework in due.drain(..) {
            let actor = firework.actor as usize;
            if firework.spark < firework.burst {
                world.score(actor, FIRST_SPARK_POINTS - i64::from(firework.spark));
                firework.spark += 1;
                firework.tick += SPARK_TICKS;
            } else if firework.burst < firework.bursts {
                (firework.burst, firework.spark) = (firework.burst + 1, 0);
                world.walk(actor, LIFT / f64::from(firework.burst));
                firework.tick += CLIMB_TICKS;
            } else {
                world.destroy(actor);
                continue;
            }
            self.book(firework);
        }
        self.slots[slot] = due;
        self.step += 1;
    }
}

fn firework_task(stage: Rc<Stage>, actor: usize) -> Task {
    let (fuse, bursts) = fuse_ticks_and_bursts(actor);
    Box::pin(async move {
        let mut deadline = stage.world().now() + seconds(fuse);
        stage.sleep_until(deadline).await;
        for burst in 1..bursts + 1 {
            stage.world().walk(actor, LIFT / f64::from(burst));
            deadline += seconds(CLIMB_TICKS);
            stage.sleep_until(deadline).await;
            for spark in 0..burst {
                stage.world().score(actor, FIRST_SPARK_POINTS - i64::from(spark));
                deadline += seconds(SPARK_TICKS);
                stage.sleep_until(deadline).await;
            }
        }
        stage.world().destroy(actor);
    })
}
