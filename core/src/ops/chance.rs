//! Random numbers, from the runtime's generator or a script's own. It is all written here, so that no library's update
//! changes the numbers that a seed gives.

use super::{Checked, Environment, lerp};
use crate::{Data, List, Meter, Problem, Rng, Value};
use rand_pcg::{
    Pcg64Mcg,
    rand_core::{Rng as _, SeedableRng},
};

#[inline]
fn fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

/// Uniform in `0..=most`.
fn up_to(most: u64, mut random_bits: impl FnMut() -> u64) -> u64 {
    loop {
        let drawn = random_bits().checked_shr(most.leading_zeros()).unwrap_or(0);
        if drawn <= most {
            return drawn;
        }
    }
}

#[inline]
fn between(low: i64, high: i64, random_bits: impl FnMut() -> u64) -> Checked<i64> {
    if low > high {
        return Err(Problem::EmptyRange { low, high });
    }
    Ok(low.wrapping_add_unsigned(up_to(high.abs_diff(low), random_bits)))
}

#[inline]
pub fn random(runtime: &mut (impl Environment + ?Sized)) -> f64 {
    fraction(runtime.random_bits())
}

#[inline]
pub fn random_float(low: f64, high: f64, runtime: &mut (impl Environment + ?Sized)) -> f64 {
    lerp(low, high, random(runtime))
}

pub fn random_int(low: i64, high: i64, runtime: &mut (impl Environment + ?Sized)) -> Checked<i64> {
    between(low, high, || runtime.random_bits())
}

#[inline]
pub fn rng(seed: i64) -> Rng {
    Rng::new(seed)
}

/// SplitMix64. `R` is an [`Rng`], or its value.
#[inline]
pub fn draw<R: Data>(rng: &mut R) -> i64 {
    let state = rng.ordinal().wrapping_add(0x9E37_79B9_7F4A_7C15);
    *rng = R::from_value(&Value::Int(state.cast_signed()));
    let mixed = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    (mixed ^ mixed >> 31).cast_signed()
}

#[inline]
pub fn draw_fraction<R: Data>(rng: &mut R) -> f64 {
    fraction(draw(rng).cast_unsigned())
}

#[inline]
pub fn draw_float<R: Data>(rng: &mut R, low: f64, high: f64) -> f64 {
    lerp(low, high, draw_fraction(rng))
}

pub fn draw_int<R: Data>(rng: &mut R, low: i64, high: i64) -> Checked<i64> {
    between(low, high, || draw(rng).cast_unsigned())
}

/// It draws one number from the runtime, however long the list is.
pub fn shuffle<T: Data>(list: &mut List<T>, runtime: &mut (impl Environment + ?Sized)) -> Checked<()> {
    shuffle_with(list, runtime.random_bits().cast_signed(), runtime)
}

pub fn shuffle_with<T: Data>(list: &mut List<T>, drawn: i64, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    let mut random = Pcg64Mcg::seed_from_u64(drawn.cast_unsigned());
    meter.work(list.len() as u64 * (8 + T::VALUES))?;
    let elements = list.elements_mut(meter)?;
    for last in (1..elements.len()).rev() {
        elements.swap(last, up_to(last as u64, || random.next_u64()) as usize);
    }
    Ok(())
}

fn pick_by<T: Clone>(list: &[T], random_bits: impl FnMut() -> u64) -> Option<T> {
    Some(list[up_to(list.len().checked_sub(1)? as u64, random_bits) as usize].clone())
}

pub fn pick<T: Clone>(list: &[T], runtime: &mut (impl Environment + ?Sized)) -> Option<T> {
    pick_by(list, || runtime.random_bits())
}

pub fn pick_with<T: Clone>(list: &[T], mut drawn: i64) -> Option<T> {
    pick_by(list, || draw(&mut drawn).cast_unsigned())
}

pub fn pick_weighted<T: Clone, W: Data>(
    list: &[T],
    weights: &[W],
    runtime: &mut (impl Environment + ?Sized),
) -> Checked<Option<T>> {
    pick_weighted_with(list, weights, runtime.random_bits().cast_signed(), runtime)
}

/// There is a float for each element. One that is not above 0 is never picked.
pub fn pick_weighted_with<T: Clone, W: Data>(
    list: &[T],
    weights: &[W],
    drawn: i64,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<Option<T>> {
    meter.work(2 * weights.len() as u64)?;
    let weights = weights.iter().map(|weight| f64::from_value(&weight.to_value()));
    let candidates = weights.enumerate().filter(|&(_, weight)| weight > 0.0);
    // As parts of the largest, they have a sum that is finite.
    let Some(largest) = candidates.clone().map(|(_, weight)| weight).reduce(f64::max) else { return Ok(None) };
    let shares =
        candidates.map(|(position, weight)| (position, if weight == largest { 1.0 } else { weight / largest }));
    let (mut left, mut picked) = (fraction(drawn.cast_unsigned()) * shares.clone().map(|it| it.1).sum::<f64>(), 0);
    for (position, share) in shares.filter(|&(_, share)| share > 0.0) {
        (picked, left) = (position, left - share);
        if left < 0.0 {
            break;
        }
    }
    Ok(Some(list[picked].clone()))
}
