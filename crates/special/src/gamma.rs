//! The gamma distribution, of which the chi-square distribution is a case.

use crate::numeric::{LARGE_SHAPE, Tails, continued_fraction, density_at_zero, is_moderate, ln_peak, remembered};
use crate::quantile::{Point, solve};
use std::cell::Cell;
use xsf::{gammainc, gammaincc, gammaln, log1pmx, ndtri};

fn ln_gamma(a: f64) -> f64 {
    thread_local!(static LAST: Cell<(f64, f64)> = const { Cell::new((f64::NAN, 0.0)) });
    LAST.with(|last| remembered(last, a, || gammaln(a)))
}

/// `ln(x^a e^-x / Γ(a))`, which is the log density of `ln(x)`.
fn ln_power(a: f64, x: f64) -> f64 {
    if a >= LARGE_SHAPE { a * log1pmx((x - a) / a) + ln_peak(a) } else { a * x.ln() - x - ln_gamma(a) }
}

pub fn density(a: f64, x: f64) -> f64 {
    if x == 0.0 {
        density_at_zero(a, 1.0)
    } else if x == f64::INFINITY {
        0.0
    } else {
        (ln_power(a, x) - x.ln()).exp()
    }
}

fn is_ordinary(a: f64, x: f64) -> bool {
    is_moderate(a) && (1e-100..1e4).contains(&x)
}

/// Uses the series DLMF 8.7.1, or for a large `x` the even part of the continued fraction 8.9.2. `power` is
/// `x^a e^-x / Γ(a)`.
fn tails_from_power(a: f64, x: f64, power: f64) -> Tails {
    if x > a + 2.0 {
        return Tails::from_above(power * continued_fraction(x + 1.0 - a, |n| (n * (a - n), x + 1.0 - a + 2.0 * n)));
    }
    let (mut sum, mut term, mut divisor) = (1.0, 1.0, a);
    while term > 0.25 * f64::EPSILON * sum {
        divisor += 1.0;
        term *= x / divisor;
        sum += term;
    }
    Tails::from_below(power * sum / a)
}

/// `None` for arguments that are left to xsf.
pub fn ordinary_tails(a: f64, x: f64) -> Option<Tails> {
    is_ordinary(a, x).then(|| tails_from_power(a, x, ln_power(a, x).exp()))
}

/// The `x` at which the distribution has the `wanted` tails. The smaller tail must be given to full precision.
pub fn quantile(a: f64, wanted: Tails) -> f64 {
    if !(a >= 0.0 && wanted.are_probabilities()) {
        return f64::NAN;
    }
    if wanted.below == 0.0 || wanted.above == 0.0 {
        return wanted.below / wanted.above;
    }
    if a == 0.0 || a == f64::INFINITY {
        return f64::NAN;
    }
    let is_lower = wanted.below <= wanted.above;
    // The upper tail of `x` is the lower tail of its reciprocal.
    let turned = |x: f64| if is_lower { x } else { x.recip() };
    let at = |number: f64| {
        let x = turned(number);
        let density = ln_power(a, x).exp();
        let tail = match (is_ordinary(a, x), is_lower) {
            (true, true) => tails_from_power(a, x, density).below,
            (true, false) => tails_from_power(a, x, density).above,
            (false, true) => gammainc(a, x),
            (false, false) => gammaincc(a, x),
        };
        Point { tail, density, score: if is_lower { a - x } else { x - a } }
    };
    turned(solve(wanted.below.min(wanted.above), turned(first_guess(a, wanted)), &at))
}

fn first_guess(a: f64, Tails { below, above }: Tails) -> f64 {
    // The cube root of `x / a` is nearly normal (Wilson and Hilferty).
    let z = if below <= above { ndtri(below) } else { -ndtri(above) };
    let root = 1.0 - 1.0 / (9.0 * a) + z / (3.0 * a.sqrt());
    if root < 0.5 {
        // Near 0 the probability is `x^a / Γ(a + 1)`.
        ((below.ln() + a.ln() + ln_gamma(a)) / a).exp()
    } else if root < 2.0 {
        a * root.powi(3)
    } else {
        // Far out in the upper tail, the Chernoff bound is the better guess.
        let surprise = -above.ln();
        (a * root.powi(3)).min(a + (2.0 * a * surprise).sqrt() + surprise)
    }
}
