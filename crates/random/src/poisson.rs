//! Poisson variates: by Knuth's product of uniforms for a mean under 10, and otherwise by Hörmann's PTRS.

use crate::pcg::Pcg64;

/// The largest mean allowed, which is ten standard deviations below the largest `int64`.
pub const MOST_MEAN: f64 = 9.223_372_006_484_771e18;

pub const LOG_ROOT_TAU: f64 = 0.918_938_533_204_672_7;

pub enum Poisson {
    Zero,
    Product { floor: f64 },
    Rejection { mean: f64, log_mean: f64, a: f64, b: f64, log_hat: f64, squeeze: f64 },
}

impl Poisson {
    pub fn new(mean: f64) -> Self {
        if mean < 10.0 {
            return if mean == 0.0 { Self::Zero } else { Self::Product { floor: (-mean).exp() } };
        }
        let b = 0.931 + 2.53 * mean.sqrt();
        let (log_hat, squeeze) = ((1.1239 + 1.1328 / (b - 3.4)).ln(), 0.9277 - 3.6224 / (b - 2.0));
        Self::Rejection { mean, log_mean: mean.ln(), a: -0.059 + 0.02483 * b, b, log_hat, squeeze }
    }

    /// A shared, non-inlined copy of `draw`, for the distributions that are built on this one.
    #[inline(never)]
    pub fn draw_outlined(&self, rng: &mut Pcg64) -> i64 {
        rng.aside(|rng| self.draw(rng))
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut Pcg64) -> i64 {
        match *self {
            Self::Zero => 0,
            Self::Product { floor } => {
                let (mut count, mut product) = (0, rng.next_f64());
                while product > floor {
                    count += 1;
                    product *= rng.next_f64();
                }
                count
            }
            Self::Rejection { mean, log_mean, a, b, log_hat, squeeze } => loop {
                let (u, v) = (rng.next_f64() - 0.5, rng.next_f64());
                let margin = 0.5 - u.abs();
                let k = ((2.0 * a / margin + b) * u + mean + 0.43).floor();
                if margin >= 0.07 && v <= squeeze {
                    return k as i64;
                }
                let hopeless = k < 0.0 || (margin < 0.013 && v > margin);
                if !hopeless
                    && v.ln() + log_hat - (a / (margin * margin) + b).ln() <= -mean + k * log_mean - log_factorial(k)
                {
                    return k as i64;
                }
            },
        }
    }
}

/// Uses Stirling's series. For a huge mean its rounding decides which draws are accepted, so the terms are added in
/// NumPy's order.
fn log_factorial(k: f64) -> f64 {
    const SMALL: [f64; 6] = [1.0, 1.0, 2.0, 6.0, 24.0, 120.0];
    /// B(2n) / (2n (2n - 1)) for the Bernoulli numbers B, highest order first.
    const SERIES: [f64; 6] = [-691.0 / 360_360.0, 1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    if let Some(factorial) = SMALL.get(k as usize) {
        return factorial.ln();
    }
    let x = k + 1.0;
    let series = SERIES.iter().fold(0.0, |sum, term| sum * (x.recip() * x.recip()) + term);
    series / x + LOG_ROOT_TAU + (x - 0.5) * x.ln() - x
}
