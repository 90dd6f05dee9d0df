//! Writes `x` as `2^k (1 + f)` with `1 + f` within a factor `√2` of 1, where `log(1 + f) = 2 atanh(f / (2 + f))`.

use super::exponential::ln2_parts;
use super::{coefficients, exponent_bias, fraction_bits, polynomial};
use crate::ir::{Class, V};
use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E, LOG10_E};

/// Where `x` is not a positive, normal, finite number.
pub(super) fn is_irregular(x: V) -> V {
    x.lt(x.pick(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE)) | !x.lt(f64::INFINITY)
}

/// Gives `k` and `f` for a regular `x`.
pub(super) fn reduce(x: V) -> (V, V) {
    let bits = |value: V| value.reinterpret(Class::Unsigned);
    let unit = (1u64 << fraction_bits(x)) as f64;
    let lowest = bits(x.constant(FRAC_1_SQRT_2));
    let word = bits(x) + (bits(x.constant(1)) - lowest);
    // Under the bits of `unit`, the exponent field reads as `unit` plus the exponent.
    let k = ((word >> fraction_bits(x)).as_float() | unit) - (unit + exponent_bias(x));
    (k, ((word & (unit - 1.0)) + lowest).as_float() - 1)
}

/// Gives `finish(k, log(1 + f))`, and the right limit where `x` is zero, negative, infinite or NaN.
fn logarithm(x: V, finish: impl Fn(V, V) -> V) -> V {
    let (odd, width) = (is_irregular(x), fraction_bits(x));
    let (k, f) = reduce(x.unless_rare(odd, x * (1u64 << width) as f64));
    let s = f / (f + 2);
    let square = s * s;
    let small = s.mul_add(square.mul_add(polynomial(square, coefficients::LOG), -f), f);
    let result = finish(k.unless_rare(odd, k - f64::from(width)), small);

    let limit = (x | x.lt(0).as_float()).unless(x.eq(0), f64::NEG_INFINITY);
    result.unless_rare(odd, (x.gt(0) & x.lt(f64::INFINITY)).select(result, limit))
}

fn combine(k: V, [head, rest]: [f64; 2], small: V) -> V {
    k.mul_add(head, k.mul_add(rest, small))
}

pub fn log(x: V) -> V {
    logarithm(x, |k, small| combine(k, ln2_parts(x), small))
}

pub fn log2(x: V) -> V {
    logarithm(x, |k, small| small.mul_add(LOG2_E, k))
}

pub fn log10(x: V) -> V {
    let log10_2 = x.pick([0.301025390625, 4.605039066518657e-6], [0.3010299956658855, -1.9043128467164274e-12]);
    logarithm(x, |k, small| combine(k, log10_2, small * LOG10_E))
}

pub fn log1p(x: V) -> V {
    let sum = x + 1;
    // The first-order effect of what rounding dropped from the sum.
    let dropped = (x - (sum - 1)) / sum;
    logarithm(sum, |k, small| combine(k, ln2_parts(x), small + dropped)) | x.sign_bit()
}
