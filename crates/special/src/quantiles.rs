//! Quantiles of the beta, t and F distributions. xsf's are slower, and lose their digits in the far tails.
//!
//! All three come from the odds `x / (1 - x)` of a beta quantile, which hold both `x` and `1 - x` to full precision.

use crate::densities::{AS_IF_INFINITE, LogOdds};
use xsf::{betainc, betaincc, betaln, gammainccinv, gammaincinv, ndtri};

const LEAST_ODDS: f64 = f64::MIN_POSITIVE;
const GREATEST_ODDS: f64 = 1.0 / LEAST_ODDS;
/// Bisection alone narrows that range to one float in 63 steps.
const MOST_STEPS: usize = 100;
/// Halley's method triples the digits, so a step this small leaves no error.
const LAST_STEP: f64 = 1e-5;

/// The `x` with probability `below` under it and `above` over it. The lesser of the two must be exact.
pub fn beta(a: f64, b: f64, below: f64, above: f64) -> f64 {
    let odds = odds(a, b, below, above);
    if odds > 1.0 { 1.0 - 1.0 / (1.0 + odds) } else { odds / (1.0 + odds) }
}

pub fn fisher(dfn: f64, dfd: f64, p: f64) -> f64 {
    let (a, b) = (0.5 * dfn, 0.5 * dfd);
    if a > 0.0 && b > AS_IF_INFINITE * a.max(1.0) {
        gammaincinv(a, p) / a
    } else if b > 0.0 && a > AS_IF_INFINITE * b.max(1.0) {
        b / gammainccinv(b, p)
    } else {
        odds(a, b, p, 1.0 - p) * b / a
    }
}

pub fn student(df: f64, p: f64) -> f64 {
    if df > AS_IF_INFINITE {
        return ndtri(p);
    }
    let (half, tails) = (0.5 * df, 2.0 * p.min(1.0 - p));
    let odds = odds(0.5, half, 1.0 - tails, tails);
    // The odds are `t² / df`, and overflow before `t` does. That far out, the tail is a power of `t`.
    let root = if odds.is_infinite() { (tails * half * betaln(half, 0.5).exp()).powf(-1.0 / df) } else { odds.sqrt() };
    (root * df.sqrt()).copysign(p - 0.5)
}

fn odds(a: f64, b: f64, below: f64, above: f64) -> f64 {
    if !(a > 0.0 && b > 0.0 && (a + b).is_finite() && below >= 0.0 && above >= 0.0) {
        f64::NAN
    } else if below <= above {
        lower_odds(a, b, below)
    } else {
        lower_odds(b, a, above).recip()
    }
}

/// For `p` up to a half. The logarithm of the probability is concave in that of the odds, whatever the shapes, so
/// Newton's method converges from anywhere. A bracket takes over where the probability underflows.
fn lower_odds(a: f64, b: f64, p: f64) -> f64 {
    if p == 0.0 {
        return 0.0;
    }
    let distribution = LogOdds::new(a, b);
    let (mut low, mut high) = (0.0, f64::INFINITY);
    let mut odds = first_guess(a, b, p, distribution.ln_beta);
    let mut previous_step = f64::INFINITY;
    for _ in 0..MOST_STEPS {
        odds = odds.clamp(LEAST_ODDS, GREATEST_ODDS);
        let tail = if odds < 1.0 { betainc(a, b, odds / (1.0 + odds)) } else { betaincc(b, a, 1.0 / (1.0 + odds)) };
        let excess = (tail / p).ln();
        if excess.abs() <= f64::EPSILON {
            break;
        }
        *(if excess < 0.0 { &mut low } else { &mut high }) = odds;
        if high == LEAST_ODDS {
            return 0.0;
        }
        if low == GREATEST_ODDS {
            return f64::INFINITY;
        }

        let slope = (distribution.ln_density(odds) - tail.ln()).exp();
        let newton = -excess / slope;
        let bend = 0.5 * newton * (distribution.score(odds) - slope);
        let step = if bend.abs() < 0.5 { newton / (1.0 + bend) } else { newton };
        let next = odds * step.exp();
        if step.abs() < LAST_STEP && bend.abs() < LAST_STEP && excess.abs() < LAST_STEP {
            return next;
        }
        if high - low <= 2.0 * f64::EPSILON * low {
            break;
        }
        // Under a tail that falls as `exp(-1 / odds)`, Newton's steps are all about 1, however far the root is.
        let is_crawling = (0.9..1.1).contains(&(step / previous_step));
        previous_step = step;
        odds = if low <= next && next <= high && next != odds && !is_crawling {
            next
        } else {
            low.max(0.5 * LEAST_ODDS).sqrt() * high.min(2.0 * GREATEST_ODDS).sqrt()
        };
    }
    odds
}

fn first_guess(a: f64, b: f64, p: f64, ln_beta: f64) -> f64 {
    // Near 0 the probability is `x^a / (a B)`.
    let ln_x = (p.ln() + a.ln() + ln_beta) / a;
    let guess = if a > 1.0 && b > 1.0 && ln_x + (b / a).ln_1p() > -2.0 {
        // Abramowitz and Stegun, 26.5.22.
        let (z, u, v) = (-ndtri(p), 1.0 / (2.0 * a - 1.0), 1.0 / (2.0 * b - 1.0));
        let (h, lambda) = (2.0 / (u + v), (z * z - 3.0) / 6.0);
        let w = z * (h + lambda).sqrt() / h - (v - u) * (lambda + 5.0 / 6.0 - 2.0 / (3.0 * h));
        a / b * (-2.0 * w).exp()
    } else if ln_x < 0.0 {
        (-ln_x).exp_m1().recip()
    } else {
        // Near 1 the rest of it is `(1 - x)^b / (b B)`.
        (-((-p).ln_1p() + b.ln() + ln_beta) / b).exp_m1()
    };
    if guess >= 0.0 { guess } else { a / b }
}
