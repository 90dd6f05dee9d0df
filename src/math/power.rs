//! Powers and roots.

use super::exponential::{exp_of_sum, ln2_parts};
use super::{coefficients, exp, halves, log, logarithm, polynomial};
use crate::ir::{Lane, V, scalar};

/// `exp(y log |x|)`, with the logarithm and the product each kept in two floats so that a large exponent magnifies
/// nothing. The error stays below 1 ULP for everyday arguments, so a power that is a float comes out exactly.
pub fn power(x: V, y: V) -> V {
    let (k, f) = logarithm::reduce(x.abs());
    let [ln2_head, ln2_rest] = ln2_parts(x);
    let inverse = 1.0 / (f + 2);
    let s = f * inverse;
    let (s_head, divisor_head) = (halves(s).0, halves(f + 2).0);
    let s_rest = ((f - s_head * divisor_head) - s_head * (f - (divisor_head - 2))) * inverse;
    let s = s_head + s_rest;
    let tail = s * s * s * polynomial(s * s, coefficients::PRECISE_LOG);
    let (whole, twice, small) = (k * ln2_head, s_head + s_head, k.mul_add(ln2_rest, s_rest.mul_add(2, tail)));
    let log_head = halves(whole + twice + small).0;
    let log_rest = ((whole - log_head) + twice) + small;

    let (y_head, y_rest) = halves(y);
    let (head, rest) = (y_head * log_head, y.mul_add(log_rest, y_rest * log_head));
    let magnitude = exp_of_sum(head, rest);

    let is_whole = |value: V| value.floor().eq(value);
    let signed = (magnitude | x.sign_bit().only(!is_whole(y * 0.5))).unless(!is_whole(y), f64::NAN);
    let hard = logarithm::is_irregular(x.abs()) | !head.abs().lt(x.pick(87, 708)) | (y * tail).abs().gt(0.2);
    magnitude.unless_rare(x.lt(0), signed).or_call(
        hard,
        scalar!("pow", Float2, f64, |x, y| double_power(x, y)),
        &[x, y],
    )
}

/// `powf` loses hundreds of ULP for a base near 1 and an exponent past 2^31, so that case is a series.
fn double_power(x: f64, y: f64) -> f64 {
    let excess = x.abs() - 1.0;
    let exponent = y * excess;
    if !(y.abs() > 2e9 && exponent.abs() < 745.0) {
        return x.powf(y);
    }
    let rest = y.mul_add(excess, -exponent) + exponent * excess * (excess / 3.0 - 0.5);
    x.signum().powf(y) * exponent.exp() * rest.exp()
}

/// Wraps, like every integer product.
pub fn integer_power(x: V, y: V) -> V {
    let function = scalar!("integer_power", Integer2, i64, |x, y| {
        let (mut result, mut base, mut exponent) = (1i64, x, y as u64);
        while exponent != 0 {
            result = result.wrapping_mul(if exponent & 1 == 1 { base } else { 1 });
            base = base.wrapping_mul(base);
            exponent >>= 1;
        }
        result
    });
    V::call(function, &[x.convert(Lane::U64), y.convert(Lane::U64)]).convert(x.lane())
}

/// One Newton step repairs what `exp(log x / 3)` loses.
pub fn cbrt(x: V) -> V {
    let magnitude = x.abs();
    let guess = exp(log(magnitude) * (1.0 / 3.0));
    let root = (magnitude / (guess * guess) - guess).mul_add(1.0 / 3.0, guess);
    (root | x.sign_bit()).unless(x.eq(0) | x.is_infinite(), x)
}

/// Scales by a power of two wherever a square would overflow or vanish.
pub fn hypot(x: V, y: V) -> V {
    let length = |a: V, b: V| a.mul_add(a, b * b).sqrt();
    let largest = x.abs().max(y.abs());
    let (limit, step) = x.pick((1e15, 2f64.powi(90)), (1e140, 2f64.powi(600)));
    let scale = x.constant(1).unless(largest.gt(limit), 1.0 / step).unless(largest.lt(1.0 / limit), step);
    let (a, b) = (x * scale, y * scale);
    let scaled = (length(a, b) / scale).unless(x.is_infinite() | y.is_infinite(), f64::INFINITY);
    length(x, y).unless_rare(!largest.le(limit) | (largest.lt(1.0 / limit) & largest.ne(0)), scaled)
}
