//! Modified Bessel functions of the first kind, within 8 ULP: a polynomial in `x²` up to 8, and beyond that
//! `exp(x) / √x` times a polynomial in `1 / x`.

use super::coefficients::{self, Polynomial};
use super::{exp, polynomial};
use crate::ir::V;

/// Gives `near` where `|x| <= 8`.
fn with_far(x: V, near: V, far: Polynomial) -> V {
    let size = x.abs();
    // The result overflows a little later than `exp(x)` does, so that is applied in two halves.
    let half = exp(size * 0.5);
    near.unless_rare(size.gt(8), half * polynomial(16.0 / size - 1, far) / size.sqrt() * half)
}

pub fn i0(x: V) -> V {
    let square = x * x;
    with_far(x, square.mul_add(polynomial(square, coefficients::NEAR_I0), 1), coefficients::FAR_I0)
}

pub fn i1(x: V) -> V {
    let square = x * x;
    let near = x.abs() * square.mul_add(polynomial(square, coefficients::NEAR_I1), 0.5);
    with_far(x, near, coefficients::FAR_I1) ^ x.sign_bit()
}
