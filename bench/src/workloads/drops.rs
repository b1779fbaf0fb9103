//! Short lives: starting, timers and retiring.

use std::rc::Rc;

use crate::case::{Case, FRAME, Sample, Target, time_each};
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Scheduler, Sleeper, Timers};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::world::World;
use crate::{random, scripts};

const SCRIPTS: usize = 100_000;
const STARTS_PER_STEP: usize = 1_000;
const DROPS: usize = 10;
const GAP_SECONDS: f64 = 0.1;
const GAP_STEPS: usize = 6;

const VARIED_SCRIPTS: usize = 60_000;
const VARIED_STARTS_PER_STEP: usize = 400;
/// 0.3 s.
const LONGEST_GAP_STEPS: usize = 18;
const VARIED_LONGEST_LIFE: usize = 14 * LONGEST_GAP_STEPS;

const LUA: &str = include_str!("../../lua/drops.lua");

pub(super) const TARGETS: [Target; 4] = [
    Target::NearLimit { must: 4.0, goal: 2.0 },
    Target::FasterThan { peer: Peer::Async, must: 1.0 },
    Target::FasterThan { peer: Peer::Luajit, must: 8.0 },
    Target::WorstStep { must: FRAME },
];

pub fn case() -> Case {
    let run = |peer| measure(&mut *game(peer), SCRIPTS, STARTS_PER_STEP, DROPS * GAP_STEPS);
    Case::new("drops", "script", run).with(TARGETS)
}

pub(super) fn measure(game: &mut dyn Game, scripts: usize, starts_per_step: usize, longest_life: usize) -> Sample {
    let steps = time_each(scripts / starts_per_step + longest_life, |step| {
        let first = step * starts_per_step;
        if first < scripts {
            game.start(first..first + starts_per_step);
        }
        game.step();
    });
    Sample::from_steps(steps, scripts, game.checksum())
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| scripts::actor::drops::mine(handle(actor)))),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |ring: &mut Ring, _, actor| {
            ring.slots[ring.due].push(Mine { actor, left: DROPS });
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, mine_task)),
        Peer::Luajit => {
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

/// Each script has its own count and delay, and most delays are no whole number of steps.
pub fn variation() -> Case {
    let game = |peer| varied_game(peer, |actor| (3 + actor as i64 % 12, gap(actor)));
    let run = move |peer| measure(&mut *game(peer), VARIED_SCRIPTS, VARIED_STARTS_PER_STEP, VARIED_LONGEST_LIFE);
    Case::new("drops varied", "script", run).with(TARGETS)
}

/// With one wait each, most of the time goes on starting and ending.
pub fn brief_variation() -> Case {
    let game = |peer| varied_game(peer, |actor| (1, gap(actor)));
    let run = move |peer| measure(&mut *game(peer), VARIED_SCRIPTS, VARIED_STARTS_PER_STEP, LONGEST_GAP_STEPS);
    Case::new("drops brief", "script", run).with(TARGETS)
}

/// Gaps are whole milliseconds, so that no peer's rounding decides in which step it wakes.
fn gap(actor: usize) -> f64 {
    (20 + random::below(281, actor)) as f64 / 1e3
}

fn varied_game(peer: Peer, count_and_gap: impl Fn(usize) -> (i64, f64) + Copy + 'static) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(VARIED_SCRIPTS, move |actor| {
            let (count, gap) = count_and_gap(actor);
            scripts::actor::drops::scatter(handle(actor), count, gap)
        })),
        Peer::Hand => Box::new(ByHand::new(VARIED_SCRIPTS, move |timers: &mut Timers<_>, world, actor| {
            let (count, gap) = count_and_gap(actor);
            timers.push(Scatter { actor, count, gap, dropped: 0, total: 0, deadline: world.now() });
        })),
        Peer::Async => Box::new(Executor::new(VARIED_SCRIPTS, move |stage, actor| {
            scatter_task(stage, actor, count_and_gap(actor))
        })),
        Peer::Luajit => {
            let vm = Vm::new(VARIED_SCRIPTS);
            let scatter = vm.load(LUA).function("scatter");
            Box::new(vm.game(move |start, actor| {
                let (count, gap) = count_and_gap(actor);
                start.call((&scatter, actor, count, gap))
            }))
        }
    }
}

struct Scatter {
    actor: usize,
    count: i64,
    gap: f64,
    dropped: i64,
    total: i64,
    deadline: f64,
}

impl Sleeper for Scatter {
    fn wake(&mut self, world: &mut World) -> Option<f64> {
        if self.dropped == self.count {
            world.destroy(self.actor);
            return None;
        }
        self.dropped += 1;
        self.total += self.dropped;
        world.score(self.actor, self.total);
        self.deadline += self.gap;
        Some(self.deadline)
    }
}

fn scatter_task(stage: Rc<Stage>, actor: usize, (count, gap): (i64, f64)) -> Task {
    Box::pin(async move {
        let mut deadline = stage.world().now();
        let mut total = 0;
        for dropped in 0..count {
            total += dropped + 1;
            stage.world().score(actor, total);
            deadline += gap;
            stage.sleep_until(deadline).await;
        }
        stage.world().destroy(actor);
    })
}
