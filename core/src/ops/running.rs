//! The built-ins that read or change the runtime.

use super::Checked;
use crate::{ALLOCATION, Data, List, Meter, Problem, TaskId, Text, task_id};

/// What a built-in can ask of the runtime, for the script that calls it.
pub trait Environment: Meter {
    fn seconds_on_clock(&self) -> f64;
    fn seconds_in_step(&self) -> f64;
    fn is_live(&self, task: TaskId) -> bool;
    fn cancel_task(&mut self, task: TaskId);
    fn attach(&mut self, kind: u8, id: u64, file: Text);
    fn random_bits(&mut self) -> u64;
    fn is_skipping(&self) -> bool;
    fn end_skip(&mut self);
    fn note_child(&mut self, task: TaskId);
    /// One that no task has or will have.
    fn unused_id(&mut self) -> u64;
}

/// Why a built-in gave no result. Those that fail only with a [`Problem`] give that, as it has nothing to drop.
pub enum Mishap {
    Problem(Problem),
    Assertion(Text),
}

impl From<Problem> for Mishap {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl core::fmt::Display for Mishap {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Problem(problem) => problem.fmt(f),
            Self::Assertion(message) if message.is_empty() => f.write_str("assertion failed"),
            Self::Assertion(message) => write!(f, "assertion failed: {message}"),
        }
    }
}

#[inline]
pub fn assert(holds: bool) -> Result<(), Mishap> {
    assert_with(holds, "")
}

#[inline]
pub fn assert_with(holds: bool, message: &str) -> Result<(), Mishap> {
    if holds { Ok(()) } else { Err(Mishap::Assertion(message.into())) }
}

/// That of a stretch of code, which the compiler has added up.
#[inline]
pub fn work(units: i64, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    meter.work(units as u64)
}

#[inline]
pub fn time(runtime: &(impl Environment + ?Sized)) -> f64 {
    runtime.seconds_on_clock()
}

#[inline]
pub fn delta_time(runtime: &(impl Environment + ?Sized)) -> f64 {
    runtime.seconds_in_step()
}

pub fn done(task: TaskId, runtime: &(impl Environment + ?Sized)) -> bool {
    !runtime.is_live(task)
}

pub fn cancel(task: TaskId, runtime: &mut (impl Environment + ?Sized)) {
    runtime.cancel_task(task);
}

/// Makes the file of this name the one whose handlers run for a handle. An empty name leaves it none.
pub fn attach<H: Data>(handle: &H, kind: i64, file: Text, runtime: &mut (impl Environment + ?Sized)) -> Checked<()> {
    runtime.allocate(ALLOCATION).map(|()| runtime.attach(kind as u8, handle.ordinal(), file))
}

/// Now and then it forgets those that have ended, so that a loop can spawn for ever.
pub fn add_child<T: Data>(tasks: &mut List<T>, task: T, runtime: &mut (impl Environment + ?Sized)) -> Checked<()> {
    if tasks.len() >= 8 && tasks.len().is_power_of_two() {
        runtime.work(8 * tasks.len() as u64)?;
        let live: List<T> = tasks.iter().filter(|task| runtime.is_live(task_id(task.ordinal()))).cloned().collect();
        if live.len() <= tasks.len() / 2 {
            *tasks = live;
        }
    }
    runtime.note_child(task_id(task.ordinal()));
    super::push(tasks, task, runtime)
}

/// It was paid for when each was added, so it cannot fault.
pub fn cancel_all<T: Data>(tasks: &[T], runtime: &mut (impl Environment + ?Sized)) {
    tasks.iter().for_each(|task| runtime.cancel_task(task_id(task.ordinal())));
}

pub fn skipping(runtime: &(impl Environment + ?Sized)) -> bool {
    runtime.is_skipping()
}

/// What a script waits for while it skips.
pub fn skip_task(_: &(impl Environment + ?Sized)) -> TaskId {
    crate::SKIP
}

pub fn end_skip(runtime: &mut (impl Environment + ?Sized)) {
    runtime.end_skip();
}

pub fn new_handle(runtime: &mut (impl Environment + ?Sized)) -> crate::Value {
    crate::Value::Handle(runtime.unused_id())
}

/// A constant is worked out before any script runs.
impl Environment for crate::Allowance {
    fn seconds_on_clock(&self) -> f64 {
        0.0
    }

    fn seconds_in_step(&self) -> f64 {
        0.0
    }

    fn is_live(&self, _: TaskId) -> bool {
        false
    }

    fn cancel_task(&mut self, _: TaskId) {}

    fn attach(&mut self, _: u8, _: u64, _: Text) {}

    fn random_bits(&mut self) -> u64 {
        0
    }

    fn is_skipping(&self) -> bool {
        false
    }

    fn end_skip(&mut self) {}

    fn note_child(&mut self, _: TaskId) {}

    fn unused_id(&mut self) -> u64 {
        0
    }
}
