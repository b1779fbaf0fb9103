//! A small engine. Its types were there before any script.

mod host;
mod level;

pub use level::{Level, Thing};

use glam::Vec2;
use hecs::{Entity, World};
use scripts::{GameOn, Runtime};
use std::time::Duration;
use waitscript::Ticket;

pub mod scripts {
    waitscript::include_scripts!("scripts");
}

pub const FRAME: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Blunt,
    Fire,
    Frost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage {
    pub amount: u32,
    pub element: Element,
    pub source: Option<Entity>,
}

struct Label {
    name: String,
    team: String,
}

struct Body {
    at: Vec2,
    facing: Vec2,
    size: f32,
}

struct Health(i64);

struct Walk {
    to: Vec2,
    speed: f32,
    ticket: Ticket<Vec2>,
}

#[derive(Default)]
pub struct Engine {
    pub world: World,
    pub log: Vec<String>,
    pub score: i64,
    weather: Option<Element>,
}

impl Engine {
    pub fn frame(&mut self, scripts: &mut Runtime<impl GameOn<Self>>) {
        let mut arrived = Vec::new();
        for (entity, (body, walk)) in self.world.query_mut::<(&mut Body, &Walk)>() {
            body.at = body.at.move_towards(walk.to, walk.speed * FRAME.as_secs_f32());
            if body.at == walk.to {
                scripts.finish(walk.ticket, body.at);
                arrived.push(entity);
            }
        }
        arrived.into_iter().for_each(|entity| drop(self.world.remove_one::<Walk>(entity)));
        scripts.step(self, FRAME);
    }

    /// Plays a level until its scripts have ended, and gives what it logged.
    pub fn play(mut scripts: Runtime<impl GameOn<Self>>, level: &str) -> waitscript::Result<Vec<String>> {
        let mut engine = Self::default();
        engine.load(&mut scripts, ron::from_str(level)?)?;
        while !scripts.is_idle() {
            engine.frame(&mut scripts);
        }
        Ok(engine.log)
    }
}
