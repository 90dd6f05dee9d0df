//! Hyperbolic functions and their inverses, through `expm1` and `log1p` so that nothing cancels near zero.

use super::exponential::half_expm1;
use super::{exp, log1p};
use crate::ir::{V, scalar};
use std::f64::consts::LN_2;

/// Past this `exp` overflows, a little before `sinh` and `cosh` do.
fn exp_limit(x: V) -> i32 {
    x.pick(88, 709)
}

/// Past this a square could overflow, and adding 1 to the argument changes nothing.
const HUGE: f64 = 1e18;

pub fn sinh(x: V) -> V {
    let half = half_expm1(x.abs());
    let result = (half + half / half.mul_add(2, 1)) | x.sign_bit();
    result.or_call(x.abs().gt(exp_limit(x)), scalar!(f64::sinh), &[x])
}

pub fn cosh(x: V) -> V {
    let grown = exp(x.abs());
    grown.mul_add(0.5, 0.5 / grown).or_call(x.abs().gt(exp_limit(x)), scalar!(f64::cosh), &[x])
}

pub fn tanh(x: V) -> V {
    let magnitude = x.abs().min(20);
    let half = half_expm1(magnitude + magnitude);
    (half / (half + 1)) | x.sign_bit()
}

pub fn asinh(x: V) -> V {
    let (magnitude, square) = (x.abs(), x * x);
    let huge = magnitude.gt(HUGE);
    let excess = (magnitude + square / ((square + 1).sqrt() + 1)).unless(huge, magnitude);
    (log1p(excess) + x.constant(LN_2).only(huge)) | x.sign_bit()
}

pub fn acosh(x: V) -> V {
    let (above, huge) = (x - 1, x.gt(HUGE));
    let excess = (above + (above * (x + 1)).sqrt()).unless(huge, x);
    (log1p(excess) + x.constant(LN_2).only(huge)).unless(x.lt(1), f64::NAN)
}

pub fn atanh(x: V) -> V {
    let magnitude = x.abs();
    (log1p((magnitude + magnitude) / (1.0 - magnitude)) * 0.5) | x.sign_bit()
}
