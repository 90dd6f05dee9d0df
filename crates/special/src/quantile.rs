//! Inverts a distribution function. xsf's inverses are slower, and some lose their digits in the far tails.

const LEAST: f64 = f64::MIN_POSITIVE;
const GREATEST: f64 = 1.0 / LEAST;
/// Bisection alone narrows the range from `LEAST` to `GREATEST` to one float in 63 steps.
const MOST_STEPS: usize = 100;
/// Halley's method triples the correct digits, so after a step this small the error is below rounding.
const LAST_STEP: f64 = 1e-5;

/// A distribution on the positive numbers, evaluated at one point `x`. Derivatives are with respect to `ln(x)`.
pub struct Point {
    /// The probability below `x`.
    pub tail: f64,
    /// The derivative of `tail`.
    pub density: f64,
    /// The derivative of `ln(density)`.
    pub score: f64,
}

/// Finds the `x` whose lower tail is `p`, which is at most a half. A root outside the range of normal floats gives 0 or
/// infinity.
///
/// For gamma variables, the odds of beta variables, and the reciprocals of both, `ln(tail)` is concave in `ln(x)`. So
/// Newton's method converges from any start. Bisection takes over where the tail underflows.
pub fn solve(p: f64, guess: f64, at: &dyn Fn(f64) -> Point) -> f64 {
    let (mut low, mut high) = (0.0, f64::INFINITY);
    let mut x = if guess.is_nan() { 1.0 } else { guess };
    let mut previous_step = f64::INFINITY;
    for _ in 0..MOST_STEPS {
        x = x.clamp(LEAST, GREATEST);
        let Point { tail, density, score } = at(x);
        let excess = (tail / p).ln();
        if excess.abs() <= f64::EPSILON {
            break;
        }
        *(if excess < 0.0 { &mut low } else { &mut high }) = x;
        if high == LEAST {
            return 0.0;
        }
        if low == GREATEST {
            return f64::INFINITY;
        }

        let slope = density / tail;
        let newton = -excess / slope;
        let bend = 0.5 * newton * (score - slope);
        let step = if bend.abs() < 0.5 { newton / (1.0 + bend) } else { newton };
        let next = x * step.exp();
        if [step, bend, excess].iter().all(|each| each.abs() < LAST_STEP) {
            return next;
        }
        if high - low <= 2.0 * f64::EPSILON * low {
            break;
        }
        // If the tail falls as `exp(-1 / x)`, every Newton step is about 1 however far away the root is. Bisect then.
        let is_crawling = (0.9..1.1).contains(&(step / previous_step));
        previous_step = step;
        x = if low < next && next < high && !is_crawling {
            next
        } else {
            low.max(0.5 * LEAST).sqrt() * high.min(2.0 * GREATEST).sqrt()
        };
    }
    x
}
