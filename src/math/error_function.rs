//! The error function: polynomials for `f32`, one call an element for `f64`.

use super::{coefficients, exp, polynomial};
use crate::ir::{Lane, V, scalar};
use std::f64::consts::FRAC_1_SQRT_2;

/// `erfc |x|`. Rounding `x²` costs about `x²` ULP, as rounding `x` itself would.
fn upper_tail(x: V) -> V {
    let t = 2.0 / (x.abs().min(11) + 2);
    exp(-(x * x)) * (t * polynomial(t - 0.5, coefficients::ERFC))
}

pub fn erf(x: V) -> V {
    if x.lane() == Lane::F64 {
        return V::call(scalar!(libm::erf), &[x]);
    }
    let small = x.mul_add(polynomial(x * x, coefficients::ERF), x);
    x.abs().lt(1).select(small, (1.0 - upper_tail(x)) | x.sign_bit())
}

/// The standard normal distribution function, which keeps its relative accuracy far into the lower tail.
pub fn normal_cdf(x: V) -> V {
    if x.lane() == Lane::F64 {
        return V::call(scalar!(libm::erfc), &[x * -FRAC_1_SQRT_2]) * 0.5;
    }
    let tail = upper_tail(x * FRAC_1_SQRT_2) * 0.5;
    tail.unless(x.gt(0), 1.0 - tail)
}
