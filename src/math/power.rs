//! Powers and roots.

use super::{exp, log};
use crate::ir::{Lane, V, scalar};

/// `f32` goes through `exp(y log x)` in `f64`, whose spare bits absorb the error that a large exponent magnifies.
pub fn power(x: V, y: V) -> V {
    if x.lane() == Lane::F64 {
        return V::call(scalar!(Float2, f64, |x, y| double_power(x, y)), &[x, y]);
    }
    let magnitude = exp(y.convert(Lane::F64) * log(x.abs().convert(Lane::F64))).convert(Lane::F32);
    let whole = y.floor().eq(y);
    let odd = whole & (y * 0.5).floor().ne(y * 0.5);
    (magnitude | x.sign_bit().only(odd))
        .unless(x.lt(0) & x.is_finite() & !whole, f64::NAN)
        .unless(y.eq(0) | x.eq(1) | (x.eq(-1) & y.is_infinite()), 1)
}

/// `libm::pow` loses hundreds of ULP for a base near 1 and an exponent past 2^31, so that case is a series.
fn double_power(x: f64, y: f64) -> f64 {
    let excess = x.abs() - 1.0;
    let exponent = y * excess;
    if !(y.abs() > 2e9 && exponent.abs() < 745.0) {
        return libm::pow(x, y);
    }
    let rest = libm::fma(y, excess, -exponent) + exponent * excess * (excess / 3.0 - 0.5);
    libm::pow(x.signum(), y) * libm::exp(exponent) * libm::exp(rest)
}

/// Wraps, like every integer product.
pub fn integer_power(x: V, y: V) -> V {
    let function = scalar!(Integer2, i64, |x, y| {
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
    let largest = x.abs().max(y.abs());
    let (limit, step) = x.pick((1e15, 2f64.powi(90)), (1e140, 2f64.powi(600)));
    let scale = x.constant(1).unless(largest.gt(limit), 1.0 / step).unless(largest.lt(1.0 / limit), step);
    let (a, b) = (x * scale, y * scale);
    (a.mul_add(a, b * b).sqrt() / scale).unless(x.is_infinite() | y.is_infinite(), f64::INFINITY)
}
