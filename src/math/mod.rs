//! Elementary functions of one recorded value, each written once for `f32` and `f64`.
//!
//! Every real function here is within 4 ULP over its whole range, whether or not `mul_add` is fused, unless its own
//! comment says otherwise. The JavaScript suite holds them to that against NumPy.

pub mod activation;
pub mod bessel;
mod coefficients;
pub mod complex;
pub mod division;
mod error_function;
mod exponential;
mod hyperbolic;
mod logarithm;
mod power;
pub mod representation;
mod trigonometric;

pub use error_function::{erf, erfc, log_ndtr, log_ndtr_slope, ndtr};
pub use exponential::{exp, exp2, expm1};
pub use hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub use logarithm::{log, log1p, log2, log10};
pub use power::{cbrt, hypot, integer_power, power};
pub use trigonometric::{acos, asin, atan, atan2, cos, sin, sin_cos, sinc, tan};

use crate::ir::V;
use coefficients::Polynomial;

/// Bits in a float's fraction.
fn fraction_bits(x: V) -> u32 {
    x.pick(23, 52)
}

fn exponent_bias(x: V) -> f64 {
    x.pick(127.0, 1023.0)
}

/// Adding this to a small float rounds it to a whole number, and leaves that number in the sum's low bits.
fn rounder(x: V) -> f64 {
    1.5 * (1u64 << fraction_bits(x)) as f64
}

fn horner<'a>(x: V, coefficients: impl DoubleEndedIterator<Item = &'a f64>) -> V {
    coefficients.rev().map(|&c| x.constant(c)).reduce(|sum, c| sum.mul_add(x, c)).unwrap_or(x)
}

fn polynomial(x: V, [single, double]: Polynomial) -> V {
    let coefficients = x.pick(single, double);
    if coefficients.len() < 6 {
        return horner(x, coefficients.iter().step_by(1));
    }
    // Even and odd terms form two chains that run side by side, which halves the latency.
    let square = x * x;
    let odd = horner(square, coefficients[1..].iter().step_by(2));
    odd.mul_add(x, horner(square, coefficients.iter().step_by(2)))
}

/// `x + x³ P(x²)`, given `x²`.
fn odd_series(x: V, square: V, tail: Polynomial) -> V {
    (x * square).mul_add(polynomial(square, tail), x)
}

/// Splits a float into the top half of its bits and the rest. Products of such halves are exact.
fn halves(x: V) -> (V, V) {
    let head = x & x.with_bits(!0 << x.pick(12, 27));
    (head, x - head)
}

/// The larger value, or NaN if either is.
pub fn maximum(a: V, b: V) -> V {
    a.max(b) | b.is_nan().as_float()
}

/// The smaller value, or NaN if either is.
pub fn minimum(a: V, b: V) -> V {
    a.min(b) | b.is_nan().as_float()
}

/// `log(exp(a) + exp(b))`, given `exp` and `log1p` in one base.
pub fn log_add(a: V, b: V, exp: fn(V) -> V, log1p: fn(V) -> V) -> V {
    // Equal infinities count as a difference of 0, not NaN.
    a.max(b) + log1p(exp((a - b).only(a.ne(b)) | -0.0))
}

pub fn sign(x: V) -> V {
    (x.constant(1).only(x.gt(0)) - x.constant(1).only(x.lt(0))).unless(x.is_nan(), x)
}
