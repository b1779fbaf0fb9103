//! Many kinds and sizes of script in random order, so that dispatch and memory layout matter.
//! `build/zoo.rs` writes the kinds.

use std::rc::Rc;

use crate::case::{Case, Sample, Target};
use crate::peers::executor::{Executor, Stage, Task};
use crate::peers::hand::{ByHand, Scheduler};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::random;
use crate::scripts::{Actor, Start};
use crate::world::World;

const SCRIPTS: usize = 10_000;
const STEPS: usize = 200;

pub(super) type NewStart = fn(Actor, i64) -> Start;
pub(super) type NewFuture = fn(Rc<Stage>, usize, i64) -> Task;
pub(super) type NewLocals<L> = fn(&mut dyn FnMut() -> i64) -> L;

/// One generated zoo. The type itself holds the locals of any of its kinds, for the limit.
pub(super) trait Kinds: Sized + 'static {
    const SEED: usize;
    const STARTS: &[NewStart];
    const FUTURES: &[NewFuture];
    const LOCALS: &[NewLocals<Self>];
    const LUA: &str;

    fn advance(&mut self) -> i64;

    fn sum(&self) -> i64;

    fn kind_of(actor: usize) -> usize {
        random::below(Self::STARTS.len(), Self::SEED + actor)
    }
}

mod generated {
    include!(concat!(env!("OUT_DIR"), "/zoo.rs"));
}

pub fn case() -> Case {
    case_of::<generated::Locals>("zoo", SCRIPTS, STEPS)
}

pub(super) fn case_of<K: Kinds>(name: &'static str, scripts: usize, steps: usize) -> Case {
    // The first turn is not timed.
    let frames = steps as i64 + 1;
    Case::new(name, "resume", move |peer| Sample::per_resume(&mut *game::<K>(peer, scripts, frames), scripts, steps))
        .with([Target::NearLimit { must: 7.0, goal: 3.0 }])
}

fn game<K: Kinds>(peer: Peer, scripts: usize, frames: i64) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => {
            Box::new(Scripted::new(scripts, move |actor| K::STARTS[K::kind_of(actor)](handle(actor), frames)))
        }
        Peer::Hand => Box::new(ByHand::new(scripts, move |zoo: &mut Zoo<K>, world, actor| {
            let locals = K::LOCALS[K::kind_of(actor)](&mut || world.animate(actor));
            zoo.0.push(Animal { actor, frames, locals });
        })),
        Peer::Async => {
            Box::new(Executor::new(scripts, move |stage, actor| K::FUTURES[K::kind_of(actor)](stage, actor, frames)))
        }
        Peer::Luajit => {
            let vm = Vm::new(scripts);
            let module = vm.load(K::LUA);
            let kinds: Vec<_> = (0..K::STARTS.len()).map(|kind| module.function(&format!("kind{kind}"))).collect();
            Box::new(vm.game(move |start, actor| start.call((&kinds[K::kind_of(actor)], actor, frames))))
        }
    }
}

pub(super) fn filled<const N: usize>(fill: &mut dyn FnMut() -> i64) -> [i64; N] {
    std::array::from_fn(|_| fill())
}

struct Animal<K> {
    actor: usize,
    frames: i64,
    locals: K,
}

struct Zoo<K>(Vec<Animal<K>>);

impl<K> Default for Zoo<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Kinds> Scheduler for Zoo<K> {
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
        self.0.sort_by_key(|animal| K::kind_of(animal.actor));
    }
}
