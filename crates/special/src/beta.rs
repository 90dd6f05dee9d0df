//! The beta function and distribution. A point is passed as its odds, `x / (1 - x)`, from which both `x` and `1 - x`
//! can be recovered to full precision.

use crate::numeric::{LARGE_SHAPE, Tails, continued_fraction, density_at_zero, is_moderate, ln_peak, remembered};
use crate::quantile::{Point, solve};
use std::cell::Cell;
use std::f64::consts::TAU;
use xsf::{betainc, betaincc, gamma, log1pmx, ndtri};

/// From here on, the seven terms of [`stirling_correction`] are exact to rounding.
const STIRLING_FROM: f64 = 8.0;

/// `ln Γ(x)` minus Stirling's approximation of it. The coefficients are `B₂ₙ / (2n (2n - 1))`.
fn stirling_correction(x: f64) -> f64 {
    const TERMS: [f64; 7] = [1. / 12., -1. / 360., 1. / 1260., -1. / 1680., 1. / 1188., -691. / 360360., 1. / 156.];
    let inverse = x.recip();
    inverse * TERMS.iter().rfold(0.0, |sum, term| sum * (inverse * inverse) + term)
}

/// The beta function of moderate shapes, as `(exponent, factor)` for `exp(exponent) * factor`. This needs only two
/// logarithms, whereas three gamma functions would each need a loop or a power.
fn by_stirling(a: f64, b: f64) -> Option<(f64, f64)> {
    let (mut small, large) = if a < b { (a, b) } else { (b, a) };
    if !(is_moderate(small) && is_moderate(large) && large >= STIRLING_FROM) {
        return None;
    }
    // B(a, b) = B(a + 1, b) (a + b) / a
    let (mut numerator, mut denominator) = (1.0, 1.0);
    while small < STIRLING_FROM {
        (numerator, denominator, small) = (numerator * (small + large), denominator * small, small + 1.0);
    }
    let total = small + large;
    let corrections = stirling_correction(small) + stirling_correction(large) - stirling_correction(total);
    let exponent = small * (small / total).ln() + large * (large / total).ln() + corrections;
    Some((exponent, (TAU * total / (small * large)).sqrt() * numerator / denominator))
}

/// The beta function from three gamma functions, if none overflows and the rounding of `a + b` matters little.
fn by_gammas(a: f64, b: f64) -> Option<f64> {
    (is_moderate(a) && is_moderate(b) && a + b < 170.0).then(|| gamma(a) / gamma(a + b) * gamma(b))
}

pub fn function(a: f64, b: f64) -> f64 {
    let quick = by_stirling(a, b).map(|(exponent, factor)| exponent.exp() * factor);
    quick.or_else(|| by_gammas(a, b)).unwrap_or_else(|| xsf::beta(a, b))
}

pub fn ln_function(a: f64, b: f64) -> f64 {
    thread_local!(static LAST: Cell<([f64; 2], f64)> = const { Cell::new(([f64::NAN; 2], 0.0)) });
    // Sort the shapes for the cache, because a quantile's two tails pass them in opposite orders.
    let [a, b] = if a < b { [a, b] } else { [b, a] };
    let compute = || {
        // A sum near 0 has lost digits to cancellation, so it is not used.
        let quick = by_stirling(a, b).map(|(exponent, factor)| exponent + factor.ln()).filter(|sum| sum.abs() > 1.0);
        quick.or_else(|| by_gammas(a, b).map(f64::ln)).unwrap_or_else(|| xsf::betaln(a, b))
    };
    LAST.with(|last| remembered(last, [a, b], compute))
}

/// `x` and `1 - x`.
pub fn parts(odds: f64) -> (f64, f64) {
    let y = 1.0 / (1.0 + odds);
    (if odds < 1.0 { odds * y } else { 1.0 - y }, y)
}

/// The derivative of [`ln_power`] with respect to `ln(odds)`.
fn score(a: f64, b: f64, odds: f64) -> f64 {
    let (x, y) = parts(odds);
    a * y - b * x
}

/// `ln(x^a (1 - x)^b / B(a, b))`, which is the log density of `ln(odds)`.
pub fn ln_power(a: f64, b: f64, odds: f64) -> f64 {
    if a.min(b) >= LARGE_SHAPE {
        let score = score(a, b, odds);
        return a * log1pmx(-score / a) + b * log1pmx(score / b) + ln_peak(a) + ln_peak(b) - ln_peak(a + b);
    }
    let (shape, lesser_odds) = if odds < 1.0 { (a, odds) } else { (b, odds.recip()) };
    shape * lesser_odds.ln() - (a + b) * lesser_odds.ln_1p() - ln_function(a, b)
}

pub fn density(a: f64, b: f64, x: f64) -> f64 {
    if x == 0.0 {
        density_at_zero(a, b)
    } else if x == 1.0 {
        density_at_zero(b, a)
    } else {
        (ln_power(a, b, x / (1.0 - x)) - (x * (1.0 - x)).ln()).exp()
    }
}

/// Whether the continued fraction is used instead of xsf. One shape may be large, as in a test on a large sample.
fn is_ordinary(a: f64, b: f64, odds: f64) -> bool {
    is_moderate(a.min(b)) && a + b < 1e9 && (1e-100..1e100).contains(&odds)
}

/// The lower tail divided by `x^a y^b / B(a, b)`, by the continued fraction of DiDonato and Morris (1992).
fn tail_over_power(a: f64, b: f64, x: f64, y: f64) -> f64 {
    let offset = a * y - b * x + 1.0;
    continued_fraction(a / (a + 1.0) * offset, |n| {
        let ratio = x / (a + 2.0 * n - 1.0);
        let product = n * (b - n) * ratio;
        let numerator = (a + n - 1.0) * (a + b + n - 1.0) * product * ratio;
        (numerator, n + product + (a + n) / (a + 2.0 * n + 1.0) * (offset + n * (1.0 + y)))
    })
}

fn tails_from_power(a: f64, b: f64, odds: f64, power: f64) -> Tails {
    let (x, y) = parts(odds);
    if odds * (b + 1.0) < a + 1.0 {
        Tails::from_below(power * tail_over_power(a, b, x, y))
    } else {
        Tails::from_above(power * tail_over_power(b, a, y, x))
    }
}

/// `None` for arguments that are left to xsf.
pub fn ordinary_tails(a: f64, b: f64, odds: f64) -> Option<Tails> {
    is_ordinary(a, b, odds).then(|| tails_from_power(a, b, odds, ln_power(a, b, odds).exp()))
}

/// The odds at which the distribution has the `wanted` tails. The smaller tail must be given to full precision.
pub fn quantile(a: f64, b: f64, wanted: Tails, guess: Option<f64>) -> f64 {
    if !(a > 0.0 && b > 0.0 && (a + b).is_finite() && wanted.are_probabilities()) {
        f64::NAN
    } else if wanted.below <= wanted.above {
        lower_quantile(a, b, wanted.below, guess)
    } else {
        lower_quantile(b, a, wanted.above, guess.map(f64::recip)).recip()
    }
}

fn lower_quantile(a: f64, b: f64, p: f64, guess: Option<f64>) -> f64 {
    let at = |odds: f64| {
        let ((x, y), density) = (parts(odds), ln_power(a, b, odds).exp());
        let tail = if is_ordinary(a, b, odds) {
            tails_from_power(a, b, odds, density).below
        } else if x < y {
            betainc(a, b, x)
        } else {
            betaincc(b, a, y)
        };
        Point { tail, density, score: score(a, b, odds) }
    };
    if p == 0.0 { 0.0 } else { solve(p, guess.unwrap_or_else(|| first_guess(a, b, p)), &at) }
}

fn first_guess(a: f64, b: f64, p: f64) -> f64 {
    // Near 0 the probability is `x^a / (a B)`.
    let ln_x = (p.ln() + a.ln() + ln_function(a, b)) / a;
    if a > 1.0 && b > 1.0 && ln_x + (b / a).ln_1p() > -2.0 {
        // Abramowitz and Stegun, 26.5.22.
        let (z, u, v) = (-ndtri(p), 1.0 / (2.0 * a - 1.0), 1.0 / (2.0 * b - 1.0));
        let (h, lambda) = (2.0 / (u + v), (z * z - 3.0) / 6.0);
        let w = z * (h + lambda).sqrt() / h - (v - u) * (lambda + 5.0 / 6.0 - 2.0 / (3.0 * h));
        a / b * (-2.0 * w).exp()
    } else if ln_x < 0.0 {
        (-ln_x).exp_m1().recip()
    } else {
        // Near 1 the upper tail is `(1 - x)^b / (b B)`.
        (-((-p).ln_1p() + b.ln() + ln_function(a, b)) / b).exp_m1()
    }
}
