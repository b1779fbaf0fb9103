//! The built-ins that need the runtime. The others are in `waitscript_core::ops`.

use super::{Data, Meter, Problem, Program, elements_mut};
use crate::{Context, Error, List, TaskId};
use rand_pcg::{
    Pcg64Mcg,
    rand_core::{Rng, SeedableRng},
};

#[inline]
pub fn delta_time<P: Program>(cx: &Context<P>) -> f64 {
    cx.0.scheduler.turn.time.step_seconds
}

#[inline]
pub fn time<P: Program>(cx: &Context<P>) -> f64 {
    cx.0.scheduler.turn.time.clock_seconds
}

#[inline]
pub fn assert(holds: bool) -> crate::Result<()> {
    assert_with(holds, "")
}

#[inline]
pub fn assert_with(holds: bool, message: &str) -> crate::Result<()> {
    match (holds, message) {
        (true, _) => Ok(()),
        (false, "") => Err(Error::msg("assertion failed")),
        (false, _) => Err(Error::msg(format_args!("assertion failed: {message}"))),
    }
}

/// Works out both sides of a choice, before it is known which is wanted.
#[inline(always)]
pub fn both(sides: impl FnOnce() -> Result<[i64; 2], Problem>) -> Result<[i64; 2], Problem> {
    sides()
}

/// `mul` by a positive constant. With the check apart from the product, that can be a shift or an addition.
#[inline(always)]
pub fn mul_by_constant(number: i64, factor: i64) -> Result<i64, Problem> {
    let fits = (i64::MIN / factor..=i64::MAX / factor).contains(&number);
    if fits { Ok(number.wrapping_mul(factor)) } else { Err(Problem::Overflow) }
}

pub fn cancel<P: Program>(task: TaskId, cx: &mut Context<P>) {
    cx.cancel(task);
}

pub fn done<P: Program>(task: TaskId, cx: &Context<P>) -> bool {
    !cx.is_running(task)
}

#[inline]
pub fn random_bits<P: Program>(cx: &mut Context<P>) -> u64 {
    cx.0.random.next_u64()
}

#[inline]
pub fn random<P: Program>(cx: &mut Context<P>) -> f64 {
    (random_bits(cx) >> 11) as f64 / (1u64 << 53) as f64
}

#[inline]
pub fn random_float<P: Program>(low: f64, high: f64, cx: &mut Context<P>) -> f64 {
    super::lerp(low, high, random(cx))
}

pub fn random_int<P: Program>(low: i64, high: i64, cx: &mut Context<P>) -> Result<i64, Problem> {
    if low > high {
        return Err(Problem::EmptyRange { low, high });
    }
    Ok(low.wrapping_add_unsigned(up_to(&mut cx.0.random, high.abs_diff(low))))
}

/// Takes a seed, not the context, because the list may be a global inside the context.
pub fn shuffle<T: Data + Clone>(seed: u64, list: &mut List<T>, meter: &mut impl Meter) -> Result<(), Problem> {
    meter.work(list.len() as u64 * (8 + T::VALUES))?;
    let (mut random, elements) = (Pcg64Mcg::seed_from_u64(seed), elements_mut(list, meter)?);
    for last in (1..elements.len()).rev() {
        elements.swap(last, up_to(&mut random, last as u64) as usize);
    }
    Ok(())
}

/// Uniform in `0..=most`. Written here so that no library's update changes the numbers that a seed gives.
fn up_to(random: &mut Pcg64Mcg, most: u64) -> u64 {
    loop {
        let drawn = random.next_u64().checked_shr(most.leading_zeros()).unwrap_or(0);
        if drawn <= most {
            return drawn;
        }
    }
}
