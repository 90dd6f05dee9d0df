//! Probability densities, which are the slopes of the distribution functions.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, TAU};
use xsf::{betaln, erfcx, gammaln, log1pmx};

/// From this shape on, the terms of a density's logarithm cancel, and Stirling's series needs only one correction.
const LARGE_SHAPE: f64 = 1e3;
/// With this many degrees of freedom, a distribution is its limit to every digit.
pub const AS_IF_INFINITE: f64 = 1e25;

/// `ln(shape^shape e^-shape / Γ(shape))`, for a large shape.
fn ln_peak(shape: f64) -> f64 {
    0.5 * (shape / TAU).ln() - 1.0 / (12.0 * shape)
}

/// The limit at 0 of a density that starts as `factor * x^(shape - 1)`.
fn at_zero(shape: f64, factor: f64) -> f64 {
    factor * 0f64.powf(shape - 1.0)
}

/// The distribution of `ln(x / (1 - x))`, where `x` has a beta distribution.
pub struct LogOdds {
    a: f64,
    b: f64,
    pub ln_beta: f64,
}

impl LogOdds {
    pub fn new(a: f64, b: f64) -> Self {
        Self { a, b, ln_beta: betaln(a, b) }
    }

    /// The derivative of [`Self::ln_density`] by the logarithm of the odds: `a (1 - x) - b x`.
    pub fn score(&self, odds: f64) -> f64 {
        self.a / (1.0 + odds) - self.b / (1.0 + odds.recip())
    }

    /// `ln(x^a (1 - x)^b / B(a, b))`.
    pub fn ln_density(&self, odds: f64) -> f64 {
        let Self { a, b, ln_beta } = *self;
        if a.min(b) >= LARGE_SHAPE {
            let score = self.score(odds);
            return a * log1pmx(-score / a) + b * log1pmx(score / b) + ln_peak(a) + ln_peak(b) - ln_peak(a + b);
        }
        let powers = if odds < 1.0 {
            a * odds.ln() - (a + b) * odds.ln_1p()
        } else {
            -b * odds.ln() - (a + b) * odds.recip().ln_1p()
        };
        powers - ln_beta
    }
}

pub fn gamma(a: f64, x: f64) -> f64 {
    if x == 0.0 {
        at_zero(a, 1.0)
    } else if x == f64::INFINITY {
        0.0
    } else if a >= LARGE_SHAPE {
        (a * log1pmx((x - a) / a) + ln_peak(a) - x.ln()).exp()
    } else {
        ((a - 1.0) * x.ln() - x - gammaln(a)).exp()
    }
}

pub fn beta(a: f64, b: f64, x: f64) -> f64 {
    if x == 0.0 {
        at_zero(a, b)
    } else if x == 1.0 {
        at_zero(b, a)
    } else {
        (LogOdds::new(a, b).ln_density(x / (1.0 - x)) - (x * (1.0 - x)).ln()).exp()
    }
}

pub fn student(df: f64, t: f64) -> f64 {
    let df = df.clamp(0.0, AS_IF_INFINITE);
    (-0.5 * ((df + 1.0) * (t * t / df).ln_1p() + df.ln()) - betaln(0.5 * df, 0.5)).exp()
}

pub fn fisher(dfn: f64, dfd: f64, x: f64) -> f64 {
    let [a, b] = [dfn, dfd].map(|df| 0.5 * df.clamp(0.0, AS_IF_INFINITE));
    if x == 0.0 { at_zero(a, 1.0) } else { (LogOdds::new(a, b).ln_density(x * (a / b)) - x.ln()).exp() }
}

/// The normal density over the probability below `x`, with the factor `exp(-x² / 2)` taken out of both.
pub fn normal_over_tail(x: f64) -> f64 {
    FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / erfcx(-x * FRAC_1_SQRT_2)
}
