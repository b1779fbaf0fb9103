use super::Checked;
use crate::Problem;
use core::hint::cold_path;

// libm gives the same bits on every platform, which the standard library does not promise.
pub use libm::{atan2, cos, fabs as abs_float, pow, sin, sqrt};

#[inline]
pub fn add(a: i64, b: i64) -> Checked<i64> {
    a.checked_add(b).ok_or(Problem::Overflow)
}

#[inline]
pub fn sub(a: i64, b: i64) -> Checked<i64> {
    a.checked_sub(b).ok_or(Problem::Overflow)
}

#[inline]
pub fn mul(a: i64, b: i64) -> Checked<i64> {
    a.checked_mul(b).ok_or(Problem::Overflow)
}

#[inline]
pub fn neg(a: i64) -> Checked<i64> {
    a.checked_neg().ok_or(Problem::Overflow)
}

#[inline]
pub fn abs(a: i64) -> Checked<i64> {
    a.checked_abs().ok_or(Problem::Overflow)
}

/// Rounds down.
#[inline]
pub fn div(a: i64, b: i64) -> Checked<i64> {
    if b > 0 {
        // LLVM does not always find the shift by itself.
        return Ok(if b & (b - 1) == 0 { a >> b.trailing_zeros() } else { a.div_euclid(b) });
    }
    cold_path();
    if b == 0 {
        return Err(Problem::DivisionByZero);
    }
    Ok(a.checked_div(b).ok_or(Problem::Overflow)? - i64::from(a % b > 0))
}

/// Takes the divisor's sign.
#[inline]
pub fn rem(a: i64, b: i64) -> Checked<i64> {
    if b > 0 {
        return Ok(a.rem_euclid(b));
    }
    cold_path();
    if b == 0 {
        return Err(Problem::DivisionByZero);
    }
    let rest = a.wrapping_rem(b);
    Ok(if rest > 0 { rest + b } else { rest })
}

/// Takes the divisor's sign.
pub fn rem_float(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    if rest == 0.0 {
        libm::copysign(0.0, b)
    } else if (rest < 0.0) != (b < 0.0) {
        rest + b
    } else {
        rest
    }
}

#[inline]
pub fn float(a: i64) -> f64 {
    a as f64
}

#[inline]
pub fn min(a: i64, b: i64) -> i64 {
    a.min(b)
}

#[inline]
pub fn max(a: i64, b: i64) -> i64 {
    a.max(b)
}

#[inline]
pub fn clamp(x: i64, low: i64, high: i64) -> i64 {
    min(max(x, low), high)
}

// `f64::min` and `f64::max` may give either zero for 0 and -0, depending on the platform.
#[inline]
pub fn min_float(a: f64, b: f64) -> f64 {
    if b < a || a.is_nan() { b } else { a }
}

#[inline]
pub fn max_float(a: f64, b: f64) -> f64 {
    if b > a || a.is_nan() { b } else { a }
}

#[inline]
pub fn clamp_float(x: f64, low: f64, high: f64) -> f64 {
    min_float(max_float(x, low), high)
}

#[inline]
pub fn lerp(a: f64, b: f64, t: f64) -> f64 {
    a + (b - a) * t
}

#[inline]
pub fn sign(x: i64) -> i64 {
    x.signum()
}

#[inline]
pub fn sign_float(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

pub use libm::{acos, asin, exp, log, tan};

/// A step below 0 counts as 0.
#[inline]
pub fn move_towards(from: i64, to: i64, step: i64) -> i64 {
    to.clamp(from.saturating_sub(step.max(0)), from.saturating_add(step.max(0)))
}

#[inline]
pub fn move_towards_float(from: f64, to: f64, step: f64) -> f64 {
    let step = max_float(step, 0.0);
    if (to - from).abs() <= step { to } else { from + step.copysign(to - from) }
}

/// The step of a range with `by`.
#[inline]
pub fn stride(step: i64) -> Checked<i64> {
    if step == 0 { Err(Problem::ZeroStep) } else { Ok(step) }
}

/// Whether the sum is an int.
#[inline]
pub fn can_add(a: i64, b: i64) -> bool {
    a.checked_add(b).is_some()
}

/// The whole part, and the fraction with its sign. Both are exact, and take no call into libm.
#[inline]
fn whole_and_fraction(x: f64) -> Checked<(i64, f64)> {
    let (lowest, whole) = (i64::MIN as f64, x as i64);
    if (lowest..-lowest).contains(&x) { Ok((whole, x - whole as f64)) } else { Err(Problem::NotAnInt(x)) }
}

#[inline]
pub fn floor(x: f64) -> Checked<i64> {
    whole_and_fraction(x).map(|(whole, fraction)| whole - i64::from(fraction < 0.0))
}

#[inline]
pub fn ceil(x: f64) -> Checked<i64> {
    whole_and_fraction(x).map(|(whole, fraction)| whole + i64::from(fraction > 0.0))
}

#[inline]
pub fn round(x: f64) -> Checked<i64> {
    whole_and_fraction(x).map(|(whole, fraction)| whole + i64::from(fraction >= 0.5) - i64::from(fraction <= -0.5))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_rounds_down_and_the_remainder_takes_the_divisors_sign() {
        let numbers = [i64::MIN, -9, -8, -7, -2, -1, 0, 1, 2, 3, 7, 8, 1 << 62, i64::MAX];
        for a in numbers {
            for b in numbers.into_iter().filter(|&b| b != 0 && (a, b) != (i64::MIN, -1)) {
                let (quotient, rest) = (div(a, b).unwrap(), rem(a, b).unwrap());
                assert_eq!(i128::from(quotient) * i128::from(b) + i128::from(rest), a.into());
                assert!(rest == 0 || (rest < 0) == (b < 0) && rest.unsigned_abs() < b.unsigned_abs());
            }
        }
        assert_eq!(div(i64::MIN, -1), Err(Problem::Overflow));
        assert_eq!(rem(i64::MIN, -1), Ok(0));
        assert_eq!(rem_float(-7.5, 2.0), 0.5);
        assert_eq!(rem_float(7.5, -2.0), -0.5);
    }

    #[test]
    fn rounding_agrees_with_libm() {
        let sizes = [0.0, 0.5, 1.0, 1.5, 2.5, 2f64.powi(51) + 0.5, 2f64.powi(52), 2f64.powi(53), 2f64.powi(62)];
        for x in sizes.into_iter().flat_map(|x| [x, -x]).flat_map(|x| [x.next_down(), x, x.next_up()]) {
            let expected = [libm::floor(x), libm::ceil(x), libm::round(x)].map(|whole| Ok(whole as i64));
            assert_eq!([floor(x), ceil(x), round(x)], expected, "{x:e}");
        }
    }

    #[test]
    fn rounding_faults_only_outside_the_ints() {
        assert_eq!(floor(i64::MIN as f64), Ok(i64::MIN));
        assert!(floor(i64::MAX as f64).is_err() && round(f64::NAN).is_err());
        assert_eq!((round(-2.5), round(0.49999999999999994)), (Ok(-3), Ok(0)));
    }
}
