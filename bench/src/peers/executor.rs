//! A minimal frame executor. A future leaves word of what it waits for, so no waker is needed.

use std::cell::{Cell, RefCell, RefMut};
use std::mem;
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::Game;
use super::calendar::Calendar;
use crate::world::World;

pub type Task = Pin<Box<dyn Future<Output = ()>>>;

/// Why the task that was just polled leaves the ready list.
#[derive(Clone, Copy)]
enum Parking {
    Sleep { steps_to_skip: usize },
    Hit { actor: usize },
}

/// What the futures share with the executor.
pub struct Stage {
    world: RefCell<World>,
    parking: Cell<Option<Parking>>,
    damage: Cell<i64>,
}

impl Stage {
    #[inline]
    pub fn world(&self) -> RefMut<'_, World> {
        self.world.borrow_mut()
    }

    #[inline]
    pub fn sleep_until(&self, deadline: f64) -> Pause {
        let steps_to_skip = self.world().steps_before(deadline);
        self.parking.set(Some(Parking::Sleep { steps_to_skip }));
        Pause { over: false }
    }

    /// Gives the damage.
    pub async fn next_hit(&self, actor: usize) -> i64 {
        self.parking.set(Some(Parking::Hit { actor }));
        Pause { over: false }.await;
        self.damage.get()
    }
}

#[inline]
pub fn next_step() -> Pause {
    Pause { over: false }
}

pub struct Pause {
    over: bool,
}

impl Future for Pause {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if mem::replace(&mut self.over, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

#[derive(Default)]
struct Parked {
    sleepers: Calendar<Task>,
    listeners: Vec<Option<Task>>,
}

impl Parked {
    #[inline]
    fn add(&mut self, task: Task, parking: Parking) {
        match parking {
            Parking::Sleep { steps_to_skip } => self.sleepers.book(steps_to_skip, task),
            Parking::Hit { actor } => {
                if self.listeners.len() <= actor {
                    self.listeners.resize_with(actor + 1, || None);
                }
                self.listeners[actor] = Some(task);
            }
        }
    }
}

pub struct Executor<F> {
    stage: Rc<Stage>,
    ready: Vec<Task>,
    parked: Parked,
    script: F,
}

impl<F: Fn(Rc<Stage>, usize) -> Task> Executor<F> {
    pub fn new(actors: usize, script: F) -> Self {
        let stage = Stage { world: RefCell::new(World::new(actors)), parking: Cell::new(None), damage: Cell::new(0) };
        Self { stage: Rc::new(stage), ready: Vec::new(), parked: Parked::default(), script }
    }

    pub fn hit(&mut self, target: usize, damage: i64) {
        let Some(mut task) = self.parked.listeners.get_mut(target).and_then(Option::take) else {
            return;
        };
        self.stage.damage.set(damage);
        if task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            match self.stage.parking.take() {
                Some(parking) => self.parked.add(task, parking),
                None => self.ready.push(task),
            }
        }
    }
}

impl<F: Fn(Rc<Stage>, usize) -> Task> Game for Executor<F> {
    fn start(&mut self, actors: Range<usize>) {
        self.ready.extend(actors.map(|actor| (self.script)(self.stage.clone(), actor)));
    }

    fn step(&mut self) {
        self.parked.sleepers.advance(&mut self.ready);
        let parking = &self.stage.parking;
        let mut context = Context::from_waker(Waker::noop());
        let leaves = |task: &mut Task| task.as_mut().poll(&mut context).is_ready() || parking.get().is_some();
        for task in self.ready.extract_if(.., leaves) {
            if let Some(parking) = parking.take() {
                self.parked.add(task, parking);
            }
        }
        self.stage.world().end_frame();
    }

    fn settle(&mut self) {
        self.ready.shrink_to_fit();
    }

    fn checksum(&self) -> u64 {
        self.stage.world().checksum()
    }
}
