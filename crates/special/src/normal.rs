//! The standard normal distribution.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

/// The probability below `x`, divided by `exp(-x² / 2)`.
fn scaled_tail(x: f64) -> f64 {
    0.5 * xsf::erfcx(-x * FRAC_1_SQRT_2)
}

pub fn below(x: f64) -> f64 {
    let lesser = scaled_tail(-x.abs()) * (-0.5 * x * x).exp();
    if x > 0.0 { 1.0 - lesser } else { lesser }
}

/// The slope of the logarithm of [`below`].
pub fn density_over_tail(x: f64) -> f64 {
    0.5 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / scaled_tail(x)
}
