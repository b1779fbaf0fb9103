//! Waitscript, used as a game would use it.

use std::ops::Range;

use waitscript::{Fault, Result, Ticket};

use super::Game;
use super::calendar::Calendar;
use crate::case::FRAME;
use crate::scripts::{self, Actor, Context, Runtime, Start};
use crate::world::World;

pub struct Host {
    pub world: World,
    pub animations: Calendar<Ticket<()>>,
}

impl Host {
    pub fn new(world: World) -> Self {
        Self { world, animations: Calendar::default() }
    }
}

impl waitscript::Host for Host {
    fn on_fault(&mut self, fault: &Fault) {
        panic!("a script faulted: {fault}");
    }
}

impl scripts::ActorScope for Host {
    #[inline]
    fn walk(&mut self, _: &mut Context, this: Actor, distance: f64) -> Result<()> {
        self.world.walk(this.0 as usize, distance);
        Ok(())
    }

    #[inline]
    fn animate(&mut self, _: &mut Context, this: Actor) -> Result<i64> {
        Ok(self.world.animate(this.0 as usize))
    }

    #[inline]
    fn score(&mut self, _: &mut Context, this: Actor, points: i64) -> Result<()> {
        self.world.score(this.0 as usize, points);
        Ok(())
    }

    #[inline]
    fn destroy(&mut self, cx: &mut Context, this: Actor) -> Result<()> {
        self.world.destroy(this.0 as usize);
        cx.retire(this);
        Ok(())
    }

    #[inline]
    fn roll(&mut self, _: &mut Context, this: Actor, sides: i64) -> Result<i64> {
        Ok(self.world.roll(this.0 as usize, sides as usize) as i64)
    }

    #[inline]
    fn pick_foe(&mut self, _: &mut Context, this: Actor) -> Result<Actor> {
        Ok(handle(self.world.pick_foe(this.0 as usize)))
    }

    #[inline]
    fn strike(&mut self, _: &mut Context, _: Actor, foe: Actor, damage: i64) -> Result<()> {
        self.world.strike(foe.0 as usize, damage);
        Ok(())
    }

    #[inline]
    fn make_bullet(&mut self, _: &mut Context, this: Actor) -> Result<Actor> {
        Ok(handle(self.world.make_bullet(this.0 as usize)))
    }

    #[inline]
    fn play(&mut self, _: &mut Context, _: Actor, frames: i64, ticket: Ticket<()>) -> Result<()> {
        self.animations.book(frames as usize - 1, ticket);
        Ok(())
    }
}

#[cfg(feature = "large")]
mod large {
    use super::{Host, scripts};

    include!(concat!(env!("OUT_DIR"), "/large_host.rs"));
}

pub fn runtime() -> Runtime {
    #[allow(unused_mut)]
    let mut runtime = Runtime::new();
    #[cfg(feature = "interpreter")]
    runtime.reload(concat!(env!("OUT_DIR"), "/gathered/scripts")).expect("the scripts reload");
    #[cfg(feature = "packs")]
    {
        const PACK: &str = "global turns = 0  function OnGreet() { while (true) { turns += 1  yield } }";
        runtime.load_pack("mod", waitscript::Pack::files([("actor/ghost.wait", PACK)])).expect("the pack loads");
        let ghost =
            scripts::ActorScript::find(&runtime, "actor/ghost").and_then(|it| it.on_greet(&runtime, Actor(u64::MAX)));
        runtime.start(ghost.expect("the pack has the handler"));
    }
    runtime
}

pub fn handle(actor: usize) -> Actor {
    Actor(actor as u64)
}

pub struct Scripted<F> {
    pub runtime: Runtime,
    pub host: Host,
    script: F,
}

impl<F: Fn(usize) -> Start> Scripted<F> {
    pub fn new(actors: usize, script: F) -> Self {
        // The large game never runs here, but the optimiser must believe that it could.
        #[cfg(feature = "large")]
        std::hint::black_box(large::start_every_handler as fn(&mut Runtime));

        Self { runtime: runtime(), host: Host::new(World::new(actors)), script }
    }
}

impl<F: Fn(usize) -> Start> Game for Scripted<F> {
    fn start(&mut self, actors: Range<usize>) {
        for actor in actors {
            self.runtime.start((self.script)(actor));
        }
    }

    fn step(&mut self) {
        self.runtime.step(&mut self.host, FRAME);
        self.host.world.end_frame();
    }

    fn checksum(&self) -> u64 {
        self.host.world.checksum()
    }
}
