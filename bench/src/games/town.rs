//! People who follow a schedule, which a greeting interrupts.

use std::rc::Rc;

use super::players::{self, Engine, Machines, Token};
use super::{Genre, Orders};
use crate::peers::Kind;
use crate::peers::executor::Task;
use crate::peers::racing::Track;
use crate::peers::scripted::handle;
use crate::scripts;

const PEOPLE: usize = 10_000;
const GREETINGS_PER_STEP: usize = 40;
/// A distance, shifts and a wage.
const DAY: [(usize, u8, i64); 3] = [(20, 3, 5), (45, 1, 0), (30, 4, 7)];

pub const GENRE: Genre = Genre {
    name: "town",
    cast: PEOPLE,
    actors: PEOPLE,
    steps: 2_000,
    direct,
    player: |kind, world| match kind {
        Kind::Waitscript => players::scripted(world, |actor| scripts::actor::town::live(handle(actor))),
        Kind::Hand => players::by_hand::<Town>(world),
        Kind::Async => players::futures(world, live, Some(greet)),
        Kind::Lua => players::coroutines(world, include_str!("../../lua/games/town.lua")),
    },
};

/// Steps of a prime reach everyone before anyone is greeted again.
fn direct(frame: usize, orders: &mut Orders) {
    let first = frame * GREETINGS_PER_STEP;
    orders.greeted.extend((first..first + GREETINGS_PER_STEP).map(|count| count * 3_571 % PEOPLE));
}

const ARRIVED: u32 = 0;
const WORKED: u32 = 1;
const WAVED: u32 = 2;
const CHATTED: u32 = 3;
const GREETING_FRAMES: usize = 25;

#[derive(Default)]
struct Person {
    mood: i64,
    /// The frame in which its shift ends.
    due: usize,
    chore: u8,
    shifts: u8,
    is_greeted: bool,
    /// What ended while it was greeted.
    missed: Option<u32>,
}

#[derive(Default)]
struct Town(Vec<Person>);

impl Person {
    fn set_off(&self, actor: usize, engine: &mut Engine) {
        let frames = DAY[self.chore as usize].0 + engine.world.roll(actor, 20);
        engine.play(frames, (actor as u32, ARRIVED));
    }
}

impl Machines for Town {
    fn start(&mut self, actor: usize, engine: &mut Engine) {
        self.0.push(Person::default());
        self.0[actor].set_off(actor, engine);
    }

    fn wake(&mut self, (id, mut what): Token, engine: &mut Engine) {
        let (actor, now) = (id as usize, engine.world.frame());
        let person = &mut self.0[actor];
        match what {
            WAVED => {
                engine.world.score(actor, person.mood);
                return engine.sleep(15, (id, CHATTED));
            }
            CHATTED => {
                person.is_greeted = false;
                let Some(missed) = person.missed.take() else { return };
                what = missed;
            }
            WORKED if person.due > now => return engine.sleep(person.due - now, (id, WORKED)),
            _ if person.is_greeted => return person.missed = Some(what),
            _ => {}
        }
        let (distance, shifts, wage) = DAY[person.chore as usize];
        if what == ARRIVED {
            engine.world.walk(actor, distance as f64);
            person.shifts = shifts;
        }
        if person.shifts > 0 {
            engine.world.score(actor, wage + person.mood);
            (person.shifts, person.due) = (person.shifts - 1, now + 30);
            return engine.sleep(30, (id, WORKED));
        }
        person.chore = (person.chore + 1) % DAY.len() as u8;
        if person.chore == 0 {
            person.mood = 0;
        }
        person.set_off(actor, engine);
    }

    fn greet(&mut self, actor: usize, engine: &mut Engine) {
        let person = &mut self.0[actor];
        (person.mood, person.is_greeted) = (person.mood + 1, true);
        if person.due > engine.world.frame() {
            person.due += GREETING_FRAMES;
        }
        engine.play(10, (actor as u32, WAVED));
    }
}

fn live(track: Rc<Track>, actor: usize) -> Task {
    Box::pin(async move {
        let mood = &track.moods[actor];
        loop {
            for &(distance, shifts, wage) in &DAY {
                let frames = distance + track.world().roll(actor, 20);
                track.play(frames).await;
                track.world().walk(actor, distance as f64);
                for _ in 0..shifts {
                    track.world().score(actor, wage + mood.get());
                    track.sleep(30).await;
                }
            }
            mood.set(0);
        }
    })
}

fn greet(track: Rc<Track>, actor: usize) -> Task {
    Box::pin(async move {
        let mood = &track.moods[actor];
        mood.set(mood.get() + 1);
        track.play(10).await;
        track.world().score(actor, mood.get());
        track.sleep(15).await;
    })
}
