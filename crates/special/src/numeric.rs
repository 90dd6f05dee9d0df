//! What the gamma and beta distributions share.

use std::cell::Cell;
use std::f64::consts::TAU;

/// From this shape on, the terms of the log density cancel badly, and Stirling's series needs only one correction term.
pub const LARGE_SHAPE: f64 = 1e3;

/// For these shapes, plain series and continued fractions are accurate. They are also several times as quick as xsf,
/// which uses double-double arithmetic.
pub fn is_moderate(shape: f64) -> bool {
    (0.25..=100.0).contains(&shape)
}

/// The probabilities below and above a point. Both are kept, so that a tiny one has full relative accuracy.
#[derive(Clone, Copy)]
pub struct Tails {
    pub below: f64,
    pub above: f64,
}

impl Tails {
    pub fn from_below(below: f64) -> Self {
        Self { below, above: 1.0 - below }
    }

    pub fn from_above(above: f64) -> Self {
        Self { below: 1.0 - above, above }
    }

    pub fn are_probabilities(self) -> bool {
        self.below >= 0.0 && self.above >= 0.0
    }
}

/// `ln(shape^shape e^-shape / Γ(shape))`, for a large shape.
pub fn ln_peak(shape: f64) -> f64 {
    0.5 * (shape / TAU).ln() - 1.0 / (12.0 * shape)
}

/// The limit at 0 of a density that behaves like `factor * x^(shape - 1)` there.
pub fn density_at_zero(shape: f64, factor: f64) -> f64 {
    factor * 0f64.powf(shape - 1.0)
}

/// Caches `compute()` in `last`, for the most recent `shapes`. In most calls, every element has the same shape
/// parameters.
pub fn remembered<Shapes: Copy + PartialEq>(
    last: &Cell<(Shapes, f64)>,
    shapes: Shapes,
    compute: impl FnOnce() -> f64,
) -> f64 {
    if last.get().0 != shapes {
        last.set((shapes, compute()));
    }
    last.get().1
}

/// `1 / (first + a₁ / (b₁ + a₂ / (b₂ + …)))`, where `term(n)` is `(aₙ, bₙ)`.
pub fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    /// Moderate shapes need under 150 terms.
    const MOST_TERMS: u32 = 500;
    const RESCALE_AT: f64 = (1u128 << 127) as f64;
    // The last two convergents are `p[i] / q[i]`, and they differ by `gap / (q[0] * q[1])`.
    let (mut p, mut q, mut gap) = ([0.0, 1.0], [1.0, first], 1.0);
    for n in 1..MOST_TERMS {
        let (a, b) = term(f64::from(n));
        [p, q] = [p, q].map(|[older, newer]| [newer, a * older + b * newer]);
        gap *= a;
        if gap.abs() <= f64::EPSILON * (p[1] * q[0]).abs() {
            break;
        }
        if q[1].abs() > RESCALE_AT {
            [p, q] = [p, q].map(|pair| pair.map(|part| part / RESCALE_AT));
            gap /= RESCALE_AT * RESCALE_AT;
        }
    }
    p[1] / q[1]
}
