//! An executor for the games, whose futures wait for several things at once. A wait books its task's number where it
//! will be woken, and finds out for itself whether it is over, so a wake that is no longer wanted does no harm.

use std::cell::{Cell, RefCell, RefMut};
use std::future::poll_fn;
use std::mem;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::calendar::Calendar;
use super::executor::Task;
use crate::world::{About, Notice, World};

const KINDS_OF_NOTICE: usize = About::Collected as usize + 1;

/// What the futures share with the executor.
pub struct Track {
    world: RefCell<World>,
    /// A number for each actor, for what its tasks share.
    pub moods: Vec<Cell<i64>>,
    frame: Cell<usize>,
    /// The task that is being polled, the frames that it has spent covered, and its last finished ticket.
    task: Cell<u32>,
    lost: Cell<usize>,
    finished: Cell<u32>,
    tickets: Cell<u32>,
    /// How many have been delivered, and the topic and amount of the one that is being delivered.
    notices: Cell<u64>,
    notice: Cell<Option<(usize, i64)>>,
    timers: RefCell<Calendar<u32>>,
    animations: RefCell<Calendar<(u32, u32)>>,
    listeners: RefCell<Vec<Vec<u32>>>,
    spawned: RefCell<Vec<Task>>,
}

#[inline]
fn topic(about: About, key: usize) -> usize {
    key * KINDS_OF_NOTICE + about as usize
}

impl Track {
    #[inline]
    pub fn world(&self) -> RefMut<'_, World> {
        self.world.borrow_mut()
    }

    #[inline]
    pub fn spawn(&self, task: Task) {
        self.spawned.borrow_mut().push(task);
    }

    #[inline]
    pub fn sleep(&self, frames: usize) -> impl Future<Output = ()> {
        let (deadline, mut booked) = (self.frame.get() - self.lost.get() + frames, 0);
        poll_fn(move |_| {
            let (due, now) = (deadline + self.lost.get(), self.frame.get());
            if due <= now {
                return Poll::Ready(());
            }
            if mem::replace(&mut booked, due) != due {
                self.timers.borrow_mut().book(due - now - 1, self.task.get());
            }
            Poll::Pending
        })
    }

    #[inline]
    pub fn play(&self, frames: usize) -> impl Future<Output = ()> {
        let ticket = self.tickets.get() + 1;
        self.tickets.set(ticket);
        self.animations.borrow_mut().book(frames - 1, (self.task.get(), ticket));
        poll_fn(move |_| if self.finished.get() == ticket { Poll::Ready(()) } else { Poll::Pending })
    }

    /// Gives its amount.
    #[inline]
    pub fn next(&self, about: About, key: usize) -> impl Future<Output = i64> {
        let (wanted, seen, mut listeners) = (topic(about, key), self.notices.get(), self.listeners.borrow_mut());
        if listeners.len() <= wanted {
            listeners.resize_with(wanted + 1, Vec::new);
        }
        listeners[wanted].push(self.task.get());
        poll_fn(move |_| match self.notice.get() {
            Some((topic, amount)) if topic == wanted && self.notices.get() > seen => Poll::Ready(amount),
            _ => Poll::Pending,
        })
    }
}

#[inline]
pub async fn race(first: impl Future<Output = ()>, second: impl Future<Output = ()>) {
    let (mut first, mut second) = (pin!(first), pin!(second));
    poll_fn(
        |context| if first.as_mut().poll(context).is_ready() { Poll::Ready(()) } else { second.as_mut().poll(context) },
    )
    .await;
}

#[derive(Default)]
struct Place {
    task: Option<Task>,
    lost: u32,
    finished: u32,
    is_covered: bool,
    /// Another task, and the frame since which.
    covers: Option<(u32, u32)>,
}

pub struct Racing {
    pub track: Rc<Track>,
    places: Vec<Place>,
    free: Vec<u32>,
    finished: Vec<(u32, u32)>,
    due: Vec<u32>,
}

impl Racing {
    pub fn new(world: World) -> Self {
        let track = Track {
            moods: vec![Cell::new(0); world.actors()],
            world: RefCell::new(world),
            frame: Cell::default(),
            task: Cell::default(),
            lost: Cell::default(),
            finished: Cell::default(),
            tickets: Cell::default(),
            notices: Cell::default(),
            notice: Cell::default(),
            timers: RefCell::default(),
            animations: RefCell::default(),
            listeners: RefCell::default(),
            spawned: RefCell::default(),
        };
        Self { track: Rc::new(track), places: Vec::new(), free: Vec::new(), finished: Vec::new(), due: Vec::new() }
    }

    pub fn start(&mut self, script: fn(Rc<Track>, usize) -> Task, actor: usize, covering: Option<usize>) {
        let covers = covering.map(|task| (task as u32, self.track.frame.get() as u32));
        covering.into_iter().for_each(|task| self.places[task].is_covered = true);
        self.add(script(self.track.clone(), actor), covers);
    }

    fn add(&mut self, task: Task, covers: Option<(u32, u32)>) {
        let id = self.free.pop().unwrap_or_else(|| {
            self.places.push(Place::default());
            self.places.len() as u32 - 1
        });
        self.places[id as usize] = Place { task: Some(task), covers, ..Place::default() };
        self.poll(id);
    }

    #[inline]
    fn poll(&mut self, id: u32) {
        let (place, track) = (&mut self.places[id as usize], &*self.track);
        let Some(task) = place.task.as_mut().filter(|_| !place.is_covered) else { return };
        track.task.set(id);
        track.lost.set(place.lost as usize);
        track.finished.set(place.finished);
        if task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready() {
            self.end(id);
        }
    }

    fn end(&mut self, id: u32) {
        self.free.push(id);
        if let Some((covered, since)) = mem::take(&mut self.places[id as usize]).covers {
            let place = &mut self.places[covered as usize];
            place.is_covered = false;
            place.lost += self.track.frame.get() as u32 - since;
            self.poll(covered);
        }
    }

    pub fn begin_step(&mut self) {
        self.track.frame.set(self.track.frame.get() + 1);
        self.track.timers.borrow_mut().advance(&mut self.due);
        self.track.animations.borrow_mut().advance(&mut self.finished);
        for index in 0..self.finished.len() {
            let (id, ticket) = self.finished[index];
            let finished = &mut self.places[id as usize].finished;
            *finished = ticket.max(*finished);
            self.poll(id);
        }
        self.finished.clear();
    }

    pub fn run_due(&mut self) {
        self.poll_all_due();
        while let Some(task) = { self.track.spawned.borrow_mut().pop() } {
            self.add(task, None);
        }
    }

    fn poll_all_due(&mut self) {
        (0..self.due.len()).for_each(|index| self.poll(self.due[index]));
        self.due.clear();
    }

    #[inline]
    pub fn deliver(&mut self, notice: Notice) {
        let topic = topic(notice.about, notice.key);
        if let Some(listeners) = self.track.listeners.borrow_mut().get_mut(topic) {
            self.due.append(listeners);
        }
        self.track.notices.set(self.track.notices.get() + 1);
        self.track.notice.set(Some((topic, notice.amount)));
        self.poll_all_due();
        self.track.notice.set(None);
    }
}
