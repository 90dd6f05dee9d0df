//! The error function and the normal distribution. A tail is a Gaussian times a slowly changing factor, which is a
//! polynomial in `3 / (3 + x)`. Apart from `erf`, they are within 8 ULP.

use super::{coefficients, exp, halves, log, log1p, polynomial};
use crate::ir::V;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

/// `erfc(x) exp(x²)`, for `x >= 0`.
fn scaled_erfc(x: V) -> V {
    let t = 3.0 / (x + 3);
    t * polynomial(t - 0.5, coefficients::ERFC)
}

/// `exp(-rate x²)`, for a `rate` of 1 or 1/2. Rounding `x²` would cost about `x²` ULP, so that error is taken out.
fn gaussian(x: V, rate: f64) -> V {
    let size = x.abs().min(40);
    let (square, (head, rest)) = (size * size, halves(size));
    let dropped = rest.mul_add(size + head, head * head - square);
    let rounded = exp(square * -rate);
    rounded.mul_add(dropped * -rate, rounded)
}

pub fn erf(x: V) -> V {
    let small = x.mul_add(polynomial(x * x, coefficients::ERF), x);
    x.abs().lt(1).select(small, (1.0 - exp(-(x * x)) * scaled_erfc(x.abs())) | x.sign_bit())
}

pub fn erfc(x: V) -> V {
    let tail = gaussian(x, 1.0) * scaled_erfc(x.abs());
    tail.unless(x.lt(0), 2.0 - tail)
}

/// The probability above `|x|` in the standard normal distribution, divided by `exp(-x² / 2)`.
fn scaled_normal_tail(x: V) -> V {
    scaled_erfc(x.abs() * FRAC_1_SQRT_2) * 0.5
}

/// The standard normal distribution function, given `exp(-x² / 2)`.
pub(super) fn normal_cdf(x: V, bell: V) -> V {
    let tail = bell * scaled_normal_tail(x);
    tail.unless(x.gt(0), 1.0 - tail)
}

pub fn ndtr(x: V) -> V {
    normal_cdf(x, gaussian(x, 0.5))
}

pub fn log_ndtr(x: V) -> V {
    let scaled = scaled_normal_tail(x);
    x.gt(0).select(log1p(-(gaussian(x, 0.5) * scaled)), (x * -0.5).mul_add(x, log(scaled)))
}

/// The density over [`ndtr`]. Below 0 their Gaussians cancel, so it does not underflow.
pub fn log_ndtr_slope(x: V) -> V {
    let (scaled, bell) = (scaled_normal_tail(x), gaussian(x, 0.5));
    x.gt(0).select(bell / (1.0 - bell * scaled), 1.0 / scaled) * (0.5 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2)
}
