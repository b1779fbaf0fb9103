//! The built-ins that read or change the runtime.

use super::{Checked, lerp};
use crate::{Data, List, Meter, Problem, TaskId, Text};
use rand_pcg::{
    Pcg64Mcg,
    rand_core::{Rng, SeedableRng},
};

/// What a built-in can ask of the runtime, for the script that calls it.
pub trait Environment: Meter {
    fn seconds_on_clock(&self) -> f64;
    fn seconds_in_step(&self) -> f64;
    fn is_live(&self, task: TaskId) -> bool;
    fn cancel_task(&mut self, task: TaskId);
    fn random_bits(&mut self) -> u64;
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

#[inline]
pub fn random(runtime: &mut (impl Environment + ?Sized)) -> f64 {
    (runtime.random_bits() >> 11) as f64 / (1u64 << 53) as f64
}

#[inline]
pub fn random_float(low: f64, high: f64, runtime: &mut (impl Environment + ?Sized)) -> f64 {
    lerp(low, high, random(runtime))
}

pub fn random_int(low: i64, high: i64, runtime: &mut (impl Environment + ?Sized)) -> Checked<i64> {
    if low > high {
        return Err(Problem::EmptyRange { low, high });
    }
    Ok(low.wrapping_add_unsigned(up_to(high.abs_diff(low), || runtime.random_bits())))
}

/// It draws one number from the runtime, however long the list is.
pub fn shuffle<T: Data + Clone>(list: &mut List<T>, runtime: &mut (impl Environment + ?Sized)) -> Checked<()> {
    let mut random = Pcg64Mcg::seed_from_u64(runtime.random_bits());
    runtime.work(list.len() as u64 * (8 + T::VALUES))?;
    let elements = list.elements_mut(runtime)?;
    for last in (1..elements.len()).rev() {
        elements.swap(last, up_to(last as u64, || random.next_u64()) as usize);
    }
    Ok(())
}

pub fn pick<T: Clone>(list: &[T], runtime: &mut (impl Environment + ?Sized)) -> Option<T> {
    let last = list.len().checked_sub(1)?;
    Some(list[up_to(last as u64, || runtime.random_bits()) as usize].clone())
}

/// There is a float for each element. One that is not above 0 is never picked.
pub fn pick_weighted<T: Clone, W: Data>(
    list: &[T],
    weights: &[W],
    runtime: &mut (impl Environment + ?Sized),
) -> Checked<Option<T>> {
    runtime.work(2 * weights.len() as u64)?;
    let weights = weights.iter().map(|weight| f64::from_value(&weight.to_value()));
    let candidates = weights.enumerate().filter(|&(_, weight)| weight > 0.0);
    // As parts of the largest, they have a sum that is finite.
    let Some(largest) = candidates.clone().map(|(_, weight)| weight).reduce(f64::max) else { return Ok(None) };
    let shares =
        candidates.map(|(position, weight)| (position, if weight == largest { 1.0 } else { weight / largest }));
    let (mut left, mut picked) = (random(runtime) * shares.clone().map(|(_, share)| share).sum::<f64>(), 0);
    for (position, share) in shares.filter(|&(_, share)| share > 0.0) {
        (picked, left) = (position, left - share);
        if left < 0.0 {
            break;
        }
    }
    Ok(Some(list[picked].clone()))
}

/// Uniform in `0..=most`. Written here so that no library's update changes the numbers that a seed gives.
fn up_to(most: u64, mut random_bits: impl FnMut() -> u64) -> u64 {
    loop {
        let drawn = random_bits().checked_shr(most.leading_zeros()).unwrap_or(0);
        if drawn <= most {
            return drawn;
        }
    }
}

/// A constant is worked out before any script runs.
impl Environment for crate::Unmetered {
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

    fn random_bits(&mut self) -> u64 {
        0
    }
}
