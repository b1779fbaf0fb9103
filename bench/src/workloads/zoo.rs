//! Many kinds and sizes of script in random order, so that dispatch and memory layout matter.
//! `build/zoo.rs` writes the kinds.

use std::rc::Rc;

use self::kinds::{FUTURES, LOCALS, Locals, STARTS};
use crate::case::{Case, Sample, Target};
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Scheduler};
use crate::peers::lua::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Kind};
use crate::random;
use crate::scripts::{Actor, Start};
use crate::world::World;

const SCRIPTS: usize = 10_000;
const STEPS: usize = 200;
/// The first turn is not timed.
const FRAMES: i64 = STEPS as i64 + 1;

const LUA: &str = include_str!(concat!(env!("OUT_DIR"), "/zoo.lua"));

type NewStart = fn(Actor, i64) -> Start;
type NewFuture = fn(Rc<Stage>, usize, i64) -> Task;
type NewLocals = fn(&mut dyn FnMut() -> i64) -> Locals;

mod kinds {
    include!(concat!(env!("OUT_DIR"), "/zoo.rs"));
}

pub fn case() -> Case {
    Case::new("zoo", "resume", |kind| Sample::per_resume(&mut *game(kind), SCRIPTS, STEPS))
        .with([Target::NearLimit { must: 7.0, goal: 3.0 }])
}

fn kind_of(actor: usize) -> usize {
    random::below(STARTS.len(), actor)
}

fn game(kind: Kind) -> Box<dyn Game> {
    match kind {
        Kind::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| STARTS[kind_of(actor)](handle(actor), FRAMES))),
        Kind::Hand => Box::new(ByHand::new(SCRIPTS, |zoo: &mut Zoo, world, actor| {
            let locals = LOCALS[kind_of(actor)](&mut || world.animate(actor));
            zoo.0.push(Animal { actor, frames: FRAMES, locals });
        })),
        Kind::Async => Box::new(Executor::new(SCRIPTS, |stage, actor| FUTURES[kind_of(actor)](stage, actor, FRAMES))),
        Kind::Lua => {
            let vm = Vm::new(SCRIPTS);
            let module = vm.load(LUA);
            let kinds: Vec<_> = (0..STARTS.len()).map(|kind| module.function(&format!("kind{kind}"))).collect();
            Box::new(vm.game(move |start, actor| start.call((&kinds[kind_of(actor)], actor, FRAMES))))
        }
    }
}

fn filled<const N: usize>(fill: &mut dyn FnMut() -> i64) -> [i64; N] {
    std::array::from_fn(|_| fill())
}

struct Animal {
    actor: usize,
    frames: i64,
    locals: Locals,
}

#[derive(Default)]
struct Zoo(Vec<Animal>);

impl Scheduler for Zoo {
    fn step(&mut self, world: &mut World) {
        self.0.retain_mut(|animal| {
            if animal.frames == 0 {
                world.score(animal.actor, animal.locals.sum());
                return false;
            }
            animal.frames -= 1;
            world.score(animal.actor, animal.locals.advance());
            true
        });
    }

    /// The limit owes no order, so it groups the kinds and its dispatch is predicted.
    fn settle(&mut self) {
        self.0.sort_by_key(|animal| kind_of(animal.actor));
    }
}
