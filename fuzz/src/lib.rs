//! The game that packs and saves are fuzzed in.

use scripts::{Context, Entity, GameScope, Program, Runtime, Scope, SystemScript};
use std::time::Duration;
use waitscript::{Error, Fault, Host, Pack, Result, Snapshot, Ticket};

pub mod scripts {
    waitscript::script!("game");
}

#[derive(Default)]
pub struct Game {
    entities: u64,
    asked: Vec<(i64, i64, Ticket<i64>)>,
}

impl Host for Game {
    fn on_print(&mut self, _: &str) {}

    fn on_fault(&mut self, fault: &Fault) {
        assert!(!fault.to_string().is_empty());
    }
}

impl GameScope for Game {
    fn new_entity(&mut self, cx: &mut Context) -> Result<Entity> {
        self.entities += 1;
        cx.attach(Entity(self.entities), "entity/door")?;
        Ok(Entity(self.entities))
    }

    fn destroy(&mut self, cx: &mut Context, entity: Entity) -> Result<()> {
        cx.retire(entity);
        Ok(())
    }

    fn end_scene(&mut self, cx: &mut Context) -> Result<()> {
        cx.end_scene();
        Ok(())
    }

    fn pause_entities(&mut self, cx: &mut Context, paused: bool) -> Result<()> {
        cx.set_paused(Scope::Entity, paused);
        Ok(())
    }

    fn scale_entities(&mut self, cx: &mut Context, scale: f64) -> Result<()> {
        cx.set_time_scale(Scope::Entity, scale);
        Ok(())
    }

    fn fail(&mut self, _: &mut Context, message: &str) -> Result<()> {
        Err(Error::msg(message))
    }

    fn ask(&mut self, _: &mut Context, frames: i64, answer: i64, ticket: Ticket<i64>) -> Result<()> {
        self.asked.push((frames, answer, ticket));
        Ok(())
    }
}

impl Game {
    pub fn play(&mut self, rt: &mut Runtime, steps: usize) {
        for _ in 0..steps {
            self.asked.iter_mut().for_each(|(frames, ..)| *frames = frames.saturating_sub(1));
            self.asked.extract_if(.., |it| it.0 <= 0).for_each(|(_, answer, ticket)| _ = rt.finish(ticket, answer));
            rt.step(self, Duration::from_millis(50));
        }
    }
}

/// With limits so low that a runaway costs the fuzzer little.
pub fn runtime() -> Runtime {
    let mut rt = Runtime::new();
    let mut limits = rt.limits();
    (limits.rounds_per_turn, limits.work_per_turn, limits.work_per_step) = (2_000, 20_000, 50_000);
    (limits.memory, limits.live_scripts, limits.spawns_per_step) = (1 << 20, 200, 100);
    rt.set_limits(limits);
    rt
}

pub fn start_each_main(rt: &mut Runtime) {
    let mains: Vec<_> = rt.file_names().filter_map(|name| SystemScript::find(rt, name)?.main(rt)).collect();
    mains.into_iter().for_each(|main| _ = rt.start(main));
}

/// The game's own scripts again, and one that waits in the game's.
pub fn sample_pack() -> Pack<Program> {
    let world = include_str!("../game/game/world.wait").replace("function Dive", "function Swim");
    Pack::files([("game/world.wait", &*world), ("entity/door.wait", include_str!("../game/entity/door.wait"))])
        .may_replace()
}

/// A snapshot of these bytes whose own checksum is right, so that the loader goes on to read them.
pub fn sealed(format: u32, body: &[u8]) -> Snapshot {
    let data = [body, &xxhash_rust::xxh64::xxh64(body, 0).to_le_bytes()].concat();
    postcard::from_bytes(&postcard::to_allocvec(&(format, data)).unwrap()).unwrap()
}

pub fn body_of(snapshot: &Snapshot) -> Vec<u8> {
    let (_, mut data): (u32, Vec<u8>) = postcard::from_bytes(&postcard::to_allocvec(snapshot).unwrap()).unwrap();
    data.truncate(data.len() - 8);
    data
}
