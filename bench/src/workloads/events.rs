//! Scripts that each wait for their own event. A hit should not depend on how many there are.

use std::ops::Range;
use std::rc::Rc;

use mlua::Function;

use super::scaling::{FEW, MANY};
use crate::case::{Case, Sample, Target, time};
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Scheduler};
use crate::peers::lua::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Kind, Peer};
use crate::world::World;
use crate::{random, scripts};

pub const LISTENERS: usize = FEW;
const HITS_PER_STEP: usize = 100;
const STEPS: usize = 3_000;

const LUA: &str = include_str!("../../lua/events.lua");

pub fn cases() -> Vec<Case> {
    let few = Case::new("events among 1,000", "hit", |kind| run(kind, FEW, FEW))
        .with([Target::InterpretedNearLua { must: 1.0 }, Target::NearPeer { peer: Peer::Async, must: 2.0 }]);
    let many = Case::new("events among 100,000", "hit", |kind| run(kind, MANY, FEW))
        .with([Target::NearCase { other: few.name, must: 3.0 }]);
    vec![few, many, Case::new("events to any of 100,000", "hit", |kind| run(kind, MANY, MANY))]
}

/// The hits go round `targets` random listeners: with few, only the crowd differs; with all, every hit misses the cache.
fn run(kind: Kind, listeners: usize, targets: usize) -> Sample {
    match kind {
        Kind::Waitscript => {
            let game = Scripted::new(listeners, |actor| scripts::actor::events::endure(handle(actor)));
            measure(game, listeners, targets, |game, target, damage| {
                game.runtime.emit(scripts::Hit { target: handle(target), damage });
            })
        }
        Kind::Hand => {
            let game = ByHand::new(listeners, |all: &mut Listeners, _, _| all.taken.push(0));
            measure(game, listeners, targets, |game, target, damage| {
                let taken = &mut game.scheduler.taken[target];
                *taken += damage;
                game.world.score(target, *taken);
            })
        }
        Kind::Async => measure(Executor::new(listeners, endure_task), listeners, targets, Executor::hit),
        Kind::Lua => {
            let vm = Vm::new(listeners);
            let module = vm.load(LUA);
            let (endure, hit) = (module.function("endure"), module.function("hit"));
            let game = vm.game(move |start: &Function, actor| start.call((&endure, actor)));
            measure(game, listeners, targets, |_, target, damage| {
                hit.call((target, damage)).expect("the Lua listener runs")
            })
        }
    }
}

fn measure<G: Game>(mut game: G, listeners: usize, targets: usize, hit: impl Fn(&mut G, usize, i64)) -> Sample {
    game.load(listeners);
    let targets = &random::shuffled(listeners)[..targets];
    let total = time(|| {
        for targets in targets.chunks(HITS_PER_STEP).cycle().take(STEPS) {
            for (damage, &target) in (1..).zip(targets) {
                hit(&mut game, target, damage);
            }
            game.step();
        }
    });
    Sample::new(total, STEPS * HITS_PER_STEP, game.checksum())
}

/// Waitscript's listeners, of which some are hit in every step.
pub struct Barrage {
    game: Scripted<fn(usize) -> scripts::Start>,
    hits: usize,
}

impl Default for Barrage {
    fn default() -> Self {
        Self { game: Scripted::new(LISTENERS, |actor| scripts::actor::events::endure(handle(actor))), hits: 0 }
    }
}

impl Game for Barrage {
    fn start(&mut self, actors: Range<usize>) {
        self.game.start(actors);
    }

    fn step(&mut self) {
        for hit in self.hits..self.hits + HITS_PER_STEP {
            self.game.runtime.emit(scripts::Hit { target: handle(random::below(LISTENERS, hit)), damage: 1 });
        }
        self.hits += HITS_PER_STEP;
        self.game.step();
    }

    fn checksum(&self) -> u64 {
        self.game.checksum()
    }
}

/// Indexed by actor. A hit goes straight to its listener, which leaves a step nothing to do.
#[derive(Default)]
struct Listeners {
    taken: Vec<i64>,
}

impl Scheduler for Listeners {
    fn step(&mut self, _: &mut World) {}
}

fn endure_task(stage: Rc<Stage>, actor: usize) -> Task {
    Box::pin(async move {
        let mut taken = 0;
        loop {
            taken += stage.next_hit(actor).await;
            stage.world().score(actor, taken);
        }
    })
}
