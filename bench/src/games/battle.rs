//! Units that think in one branch of a race, listen for hits in the other, and keep their health in `state`.

use std::cell::Cell;
use std::rc::Rc;

use super::Genre;
use super::players::{self, Engine, Machines, Token};
use crate::peers::Kind;
use crate::peers::executor::Task;
use crate::peers::racing::{Track, race};
use crate::peers::scripted::handle;
use crate::scripts;
use crate::world::{About, Notice};

pub const GENRE: Genre = Genre {
    name: "battle",
    cast: 10_000,
    actors: 10_000,
    steps: 600,
    direct: |_, _| {},
    player: |kind, world| match kind {
        Kind::Waitscript => players::scripted(world, |actor| scripts::actor::battle::fight(handle(actor))),
        Kind::Hand => players::by_hand::<Army>(world),
        Kind::Async => players::futures(world, fight, None),
        Kind::Lua => players::coroutines(world, include_str!("../../lua/games/battle.lua")),
    },
};

fn speed(health: i64) -> f64 {
    if health > 50 { 1.5 } else { 0.75 }
}

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Resting,
    Walking,
    Drinking,
    Swinging,
    Falling,
}

struct Unit {
    doing: Doing,
    potions: u8,
    paces: u8,
    /// Counts its falls, which end what it waited for.
    life: u32,
    foe: u32,
    health: i64,
}

#[derive(Default)]
struct Army(Vec<Unit>);

impl Machines for Army {
    fn start(&mut self, actor: usize, engine: &mut Engine) {
        self.0.push(Unit { doing: Doing::Falling, potions: 0, paces: 0, life: 0, foe: 0, health: 0 });
        self.wake((actor as u32, 0), engine);
    }

    #[inline]
    fn wake(&mut self, token: Token, engine: &mut Engine) {
        let actor = token.0 as usize;
        let unit = &mut self.0[actor];
        if unit.life != token.1 {
            return;
        }
        match unit.doing {
            Doing::Walking => {}
            Doing::Falling | Doing::Resting => {
                if unit.doing == Doing::Falling {
                    (unit.health, unit.potions) = (100, 2);
                }
                unit.foe = engine.world.pick_foe(actor) as u32;
                (unit.doing, unit.paces) = (Doing::Walking, 4 + engine.world.roll(actor, 12) as u8);
            }
            Doing::Drinking | Doing::Swinging => {
                match unit.doing {
                    Doing::Drinking => (unit.potions, unit.health) = (unit.potions - 1, unit.health + 25),
                    _ => engine.world.strike(unit.foe as usize, 15),
                }
                unit.doing = Doing::Resting;
                return engine.sleep(15, token);
            }
        }
        if unit.paces > 0 {
            unit.paces -= 1;
            engine.world.walk(actor, speed(unit.health));
            return engine.sleep(1, token);
        }
        let frames;
        (unit.doing, frames) =
            if unit.health < 30 && unit.potions > 0 { (Doing::Drinking, 20) } else { (Doing::Swinging, 12) };
        engine.play(frames, token);
    }

    #[inline]
    fn hear(&mut self, hit: Notice, engine: &mut Engine) {
        let unit = &mut self.0[hit.key];
        if unit.doing == Doing::Falling {
            return;
        }
        unit.health -= hit.amount;
        engine.world.score(hit.key, unit.health);
        if unit.health <= 0 {
            (unit.doing, unit.life) = (Doing::Falling, unit.life + 1);
            engine.play(30, (hit.key as u32, unit.life));
        }
    }
}

fn fight(track: Rc<Track>, actor: usize) -> Task {
    Box::pin(async move {
        loop {
            let health = Cell::new(100);
            race(think(&track, actor, &health), take_hits(&track, actor, &health)).await;
            track.play(30).await;
        }
    })
}

async fn think(track: &Track, actor: usize, health: &Cell<i64>) {
    let mut potions = 2;
    loop {
        let foe = track.world().pick_foe(actor);
        let paces = 4 + track.world().roll(actor, 12);
        for _ in 0..paces {
            track.world().walk(actor, speed(health.get()));
            track.sleep(1).await;
        }
        if health.get() < 30 && potions > 0 {
            track.play(20).await;
            potions -= 1;
            health.set(health.get() + 25);
        } else {
            track.play(12).await;
            track.world().strike(foe, 15);
        }
        track.sleep(15).await;
    }
}

async fn take_hits(track: &Track, actor: usize, health: &Cell<i64>) {
    while health.get() > 0 {
        let damage = track.next(About::Hit, actor).await;
        health.set(health.get() - damage);
        track.world().score(actor, health.get());
    }
}
