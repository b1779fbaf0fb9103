//! Schedulers for hand-written machines. Each workload picks the cheapest that will do.

use std::ops::Range;

use super::Game;
use super::calendar::Calendar;
use crate::world::World;

/// A script that runs in every step.
pub trait Machine {
    fn resume(&mut self, world: &mut World);
}

/// A script that only ever waits for a time.
pub trait Sleeper {
    /// Gives the next deadline, or `None` at the script's end.
    fn wake(&mut self, world: &mut World) -> Option<f64>;
}

pub trait Scheduler: Default {
    fn step(&mut self, world: &mut World);

    fn settle(&mut self) {}
}

impl<M: Machine> Scheduler for Vec<M> {
    fn step(&mut self, world: &mut World) {
        for machine in self {
            machine.resume(world);
        }
    }
}

impl<A: Scheduler, B: Scheduler> Scheduler for (A, B) {
    fn step(&mut self, world: &mut World) {
        self.0.step(world);
        self.1.step(world);
    }

    fn settle(&mut self) {
        self.0.settle();
        self.1.settle();
    }
}

pub struct Timers<S> {
    due: Vec<S>,
    calendar: Calendar<S>,
}

impl<S> Default for Timers<S> {
    fn default() -> Self {
        Self { due: Vec::new(), calendar: Calendar::default() }
    }
}

impl<S> Timers<S> {
    pub fn push(&mut self, sleeper: S) {
        self.due.push(sleeper);
    }
}

impl<S: Sleeper> Scheduler for Timers<S> {
    fn step(&mut self, world: &mut World) {
        self.calendar.advance(&mut self.due);
        for mut sleeper in self.due.drain(..) {
            if let Some(deadline) = sleeper.wake(world) {
                self.calendar.book(world.steps_before(deadline), sleeper);
            }
        }
    }

    fn settle(&mut self) {
        self.due.shrink_to_fit();
    }
}

pub struct ByHand<S, F> {
    pub world: World,
    pub scheduler: S,
    start: F,
}

impl<S: Scheduler, F: Fn(&mut S, &mut World, usize)> ByHand<S, F> {
    pub fn new(actors: usize, start: F) -> Self {
        Self { world: World::new(actors), scheduler: S::default(), start }
    }
}

/// A game whose scripts all run in every step.
pub fn every_step<M: Machine>(actors: usize, machine: impl Fn(usize) -> M) -> impl Game {
    ByHand::new(actors, move |all: &mut Vec<M>, _, actor| all.push(machine(actor)))
}

impl<S: Scheduler, F: Fn(&mut S, &mut World, usize)> Game for ByHand<S, F> {
    fn start(&mut self, actors: Range<usize>) {
        for actor in actors {
            (self.start)(&mut self.scheduler, &mut self.world, actor);
        }
    }

    fn step(&mut self) {
        self.scheduler.step(&mut self.world);
        self.world.end_frame();
    }

    fn settle(&mut self) {
        self.scheduler.settle();
    }

    fn checksum(&self) -> u64 {
        self.world.checksum()
    }
}
