//! Circular functions and their inverses.

use super::{coefficients, odd_series, polynomial, rounder};
use crate::ir::{V, scalar};
use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

/// `|x|` as a number of quarter turns plus a remainder within an eighth of a turn.
struct Reduced {
    quarters: V,
    sin: V,
    cos: V,
    /// Where `x` is too large, or too near a multiple of π/2, for the remainder to have all its bits.
    inexact: V,
}

/// Cody and Waite's reduction: all but the last part of π/2 are short enough to multiply exactly.
fn reduce(x: V) -> Reduced {
    let parts: &[f64] = x.pick(
        &[1.5703125, 4.8351287841796875e-4, 3.1385570764541626e-7, 6.07710062827671e-11],
        &[1.5707963276654482, -8.705515692000731e-10, -3.50343439808993e-19],
    );
    let magnitude = x.abs();
    let shifted = magnitude.mul_add(FRAC_2_PI, rounder(x));
    let n = shifted - rounder(x);
    let r = parts.iter().fold(magnitude, |r, part| n.mul_add(-part, r));
    let square = r * r;
    Reduced {
        quarters: shifted.to_bits(),
        sin: odd_series(r, square, coefficients::SIN),
        cos: square.mul_add(polynomial(square, coefficients::COS), 1),
        inexact: magnitude.gt(x.pick(5e4, 1e7)) | (r.abs() * x.pick(1e9, 1e17)).lt(magnitude),
    }
}

impl Reduced {
    fn is_odd(quarters: V) -> V {
        (quarters & 1).eq(1)
    }

    /// The sine of the remainder plus `quarters` quarter turns.
    fn turned(&self, quarters: V) -> V {
        let flip = (quarters << (quarters.lane().bits() - 2)).as_float().sign_bit();
        Self::is_odd(quarters).select(self.cos, self.sin) ^ flip
    }
}

/// Computes both. If only one is used, the other costs nothing.
pub fn sin_cos(x: V) -> (V, V) {
    let reduced = reduce(x);
    let sin = reduced.turned(reduced.quarters) ^ x.sign_bit();
    let cos = reduced.turned(reduced.quarters + 1);
    (sin.or_call(reduced.inexact, scalar!(f64::sin), &[x]), cos.or_call(reduced.inexact, scalar!(f64::cos), &[x]))
}

pub fn sin(x: V) -> V {
    sin_cos(x).0
}

pub fn cos(x: V) -> V {
    sin_cos(x).1
}

pub fn tan(x: V) -> V {
    let Reduced { quarters, sin, cos, inexact } = reduce(x);
    let odd = Reduced::is_odd(quarters);
    ((odd.select(-cos, sin) / odd.select(sin, cos)) ^ x.sign_bit()).or_call(inexact, scalar!(f64::tan), &[x])
}

/// As in NumPy, `πx` is rounded first, so the error near the zeros is absolute rather than relative.
pub fn sinc(x: V) -> V {
    let angle = x * PI;
    (sin(angle) / angle).unless(x.eq(0), 1)
}

pub fn atan2(y: V, x: V) -> V {
    let (rise, run) = (y.abs(), x.abs());
    let steep = rise.gt(run);
    let ratio = steep.select(run, rise) / steep.select(rise, run);
    // Equal parts may be two zeros or two infinities, which do not divide.
    let ratio = ratio.unless(rise.eq(run), x.constant(1).only(run.ne(0)));
    let angle = odd_series(ratio, ratio * ratio, coefficients::ATAN);
    let angle = angle.unless(steep, FRAC_PI_2 - angle);
    angle.unless(x.to_bits().lt(0), PI - angle) | y.sign_bit()
}

pub fn atan(x: V) -> V {
    atan2(x, x.constant(1))
}

/// Gives where `|x| > 1/2`, and there `acos |x| / 2`, elsewhere `asin |x|`.
fn arc(x: V) -> (V, V) {
    let magnitude = x.abs();
    let far = magnitude.gt(0.5);
    let square = far.select(magnitude.mul_add(-0.5, 0.5), x * x);
    (far, odd_series(far.select(square.sqrt(), magnitude), square, coefficients::ASIN))
}

pub fn asin(x: V) -> V {
    let (far, angle) = arc(x);
    let rest_of_half_pi = x.pick(-4.371138828673793e-8, 6.123233995736766e-17);
    angle.unless(far, angle.mul_add(-2, FRAC_PI_2) + rest_of_half_pi) | x.sign_bit()
}

pub fn acos(x: V) -> V {
    let (far, angle) = arc(x);
    let signed = angle | x.sign_bit();
    far.select(signed.mul_add(2, x.constant(PI).only(x.lt(0))), FRAC_PI_2 - signed)
}
