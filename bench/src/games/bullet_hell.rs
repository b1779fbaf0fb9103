//! Turrets whose bullets are scripts: each flies for under a second, unless a bomb clears the screen.

use std::rc::Rc;

use super::players::{self, Engine, Machines, Token};
use super::{Genre, Orders};
use crate::peers::Kind;
use crate::peers::executor::Task;
use crate::peers::racing::{Track, race};
use crate::peers::scripted::handle;
use crate::scripts;
use crate::world::{About, BULLETS_PER_TURRET, Notice, World};

const TURRETS: usize = 1_000;

pub const GENRE: Genre = Genre {
    name: "bullet-hell",
    cast: TURRETS,
    actors: TURRETS * (1 + BULLETS_PER_TURRET),
    steps: 600,
    direct,
    player: |kind, world| match kind {
        Kind::Waitscript => players::scripted(world, |actor| scripts::actor::bullet_hell::turret(handle(actor))),
        Kind::Hand => players::by_hand::<Screen>(world),
        Kind::Async => players::futures(world, turret, None),
        Kind::Lua => players::coroutines(world, include_str!("../../lua/games/bullet_hell.lua")),
    },
};

/// Turrets fire in even steps, so the peers need not agree on whether a shot comes before a bomb.
fn direct(frame: usize, orders: &mut Orders) {
    if frame % 120 == 119 {
        orders.notices.push(Notice { about: About::Bomb, key: 0, amount: 0 });
    }
}

struct Bullet {
    actor: usize,
    speed: f64,
    range: usize,
}

impl Bullet {
    #[inline]
    fn new(turret: usize, world: &mut World) -> Self {
        let (speed, range) = (2 + world.roll(turret, 4), 10 + world.roll(turret, 30));
        Self { actor: world.make_bullet(turret), speed: speed as f64, range }
    }

    #[inline]
    fn fly(&mut self, world: &mut World) {
        world.walk(self.actor, self.speed);
        self.speed *= 0.98;
        self.range -= 1;
    }
}

#[derive(Default)]
struct Screen(Vec<Bullet>);

/// A turret's token counts the shots of its burst.
impl Machines for Screen {
    fn start(&mut self, actor: usize, engine: &mut Engine) {
        let frames = 2 + 2 * engine.world.roll(actor, 23);
        engine.sleep(frames, (actor as u32, 0));
    }

    fn wake(&mut self, (turret, shot): Token, engine: &mut Engine) {
        let mut bullet = Bullet::new(turret as usize, &mut engine.world);
        bullet.fly(&mut engine.world);
        self.0.push(bullet);
        engine.sleep(if shot == 7 { 32 } else { 2 }, (turret, (shot + 1) % 8));
    }

    fn every_step(&mut self, Engine { world, .. }: &mut Engine) {
        self.0.retain_mut(|bullet| {
            let flies = bullet.range > 0;
            if flies {
                bullet.fly(world)
            } else {
                world.destroy(bullet.actor)
            }
            flies
        });
    }

    fn hear(&mut self, _: Notice, Engine { world, .. }: &mut Engine) {
        for bullet in self.0.drain(..) {
            world.score(bullet.actor, 1);
            world.destroy(bullet.actor);
        }
    }
}

fn turret(track: Rc<Track>, actor: usize) -> Task {
    Box::pin(async move {
        let frames = 2 + 2 * track.world().roll(actor, 23);
        track.sleep(frames).await;
        loop {
            for _ in 0..8 {
                let bullet = Bullet::new(actor, &mut track.world());
                track.spawn(Box::pin(fly(track.clone(), bullet)));
                track.sleep(2).await;
            }
            track.sleep(30).await;
        }
    })
}

async fn fly(track: Rc<Track>, mut bullet: Bullet) {
    let actor = bullet.actor;
    let flight = async {
        while bullet.range > 0 {
            bullet.fly(&mut track.world());
            track.sleep(1).await;
        }
    };
    let bomb = async {
        track.next(About::Bomb, 0).await;
        track.world().score(actor, 1);
    };
    race(flight, bomb).await;
    track.world().destroy(actor);
}
