//! Hypergeometric variates. A sample under 10 is drawn one item at a time, and a larger one by Stadlober's ratio of
//! uniforms.
//!
//! Both methods draw the sample or its complement, whichever is smaller.

use crate::integers::up_to_masked;
use crate::pcg::Pcg64;
use crate::poisson::LOG_ROOT_TAU;
use std::sync::LazyLock;

/// NumPy's limit on the number of good or bad items. Above it, the log factorials are too imprecise.
pub const ITEM_LIMIT: u32 = 1_000_000_000;

pub struct Hypergeometric {
    good: u32,
    bad: u32,
    drawn: u32,
    /// Whether the sample's complement is drawn, and not the sample.
    mirrored: bool,
    hat: Option<Hat>,
}

/// The hat function of the ratio-of-uniforms method, for the count of the rarer kind of item.
struct Hat {
    centre: f64,
    width: f64,
    /// An exclusive upper bound on the count.
    end: f64,
    weight_at_mode: f64,
}

impl Hypergeometric {
    /// `good` and `bad` are under `ITEM_LIMIT`, and `sample` is at most their sum.
    pub fn new(good: u32, bad: u32, sample: u32) -> Self {
        let drawn = sample.min(good + bad - sample);
        let mut made = Self { good, bad, drawn, mirrored: drawn < sample, hat: None };
        made.hat = (drawn >= 10).then(|| made.hat());
        made
    }

    fn hat(&self) -> Hat {
        // 2 sqrt(2 / e) and 3 - 2 sqrt(3 / e).
        const WIDTH: [f64; 2] = [1.715_527_769_921_413_5, 0.898_916_162_058_898_8];
        let [rare, total, n] = [self.good.min(self.bad), self.good + self.bad, self.drawn].map(f64::from);
        let (p, q) = (rare / total, (total - rare) / total);
        let (centre, spread) = (n * p + 0.5, ((total - n) * n * p * q / (total - 1.0) + 0.5).sqrt());
        Hat {
            centre,
            width: WIDTH[0] * spread + WIDTH[1],
            end: (n.min(rare) + 1.0).min((centre + 16.0 * spread).floor()),
            weight_at_mode: self.weight(((n + 1.0) * (rare + 1.0) / (total + 2.0)) as u32),
        }
    }

    /// The negative log probability of drawing `count` of the rarer kind, up to an additive constant.
    fn weight(&self, count: u32) -> f64 {
        let (rare, common, others) = (self.good.min(self.bad), self.good.max(self.bad), self.drawn - count);
        let small = &*SMALL_LOG_FACTORIALS;
        let log_factorial = |k: u32| small.get(k as usize).copied().unwrap_or_else(|| stirling(k.into()));
        log_factorial(count) + log_factorial(rare - count) + log_factorial(others) + log_factorial(common - others)
    }

    #[inline(never)]
    pub fn draw(&self, rng: &mut Pcg64) -> u32 {
        let good = rng.aside(|rng| match &self.hat {
            None => self.one_by_one(rng),
            Some(hat) => {
                let rare = self.ratio_of_uniforms(hat, rng);
                if self.good > self.bad { self.drawn - rare } else { rare }
            }
        });
        if self.mirrored { self.good - good } else { good }
    }

    #[inline(always)]
    fn one_by_one(&self, rng: &mut Pcg64) -> u32 {
        let (mut good, mut total) = (self.good, self.good + self.bad);
        for _ in 0..self.drawn {
            // Once only one kind of item is left, no random number is used.
            good -= u32::from(good == total || (good > 0 && up_to_masked(total - 1, rng) < good));
            total -= 1;
        }
        self.good - good
    }

    #[inline(always)]
    fn ratio_of_uniforms(&self, hat: &Hat, rng: &mut Pcg64) -> u32 {
        loop {
            let (u, v) = (rng.next_f64(), rng.next_f64());
            let x = hat.centre + hat.width * (v - 0.5) / u;
            if !(0.0..hat.end).contains(&x) {
                continue;
            }
            let log_mass = hat.weight_at_mode - self.weight(x as u32);
            // Two squeeze tests decide most draws without computing the logarithm.
            if u * (4.0 - u) - 3.0 <= log_mass || (u * (u - log_mass) < 1.0 && 2.0 * u.ln() <= log_mass) {
                return x as u32;
            }
        }
    }
}

/// Stirling's series is accurate to rounding from 126 on. The table goes further only to save time.
static SMALL_LOG_FACTORIALS: LazyLock<[f64; 2048]> = LazyLock::new(|| {
    let mut factorial = 1.0;
    std::array::from_fn(|k| {
        factorial *= k.max(1) as f64;
        if k < 126 { factorial.ln() } else { stirling(k as f64) }
    })
});

/// `ln(k!)` by Stirling's series. It is separate from the one in poisson.rs because NumPy rounds the two differently,
/// and for large counts the rounding changes draws.
#[inline(never)]
fn stirling(k: f64) -> f64 {
    (k + 0.5) * k.ln() - k + (LOG_ROOT_TAU + k.recip() * (1.0 / 12.0 - 1.0 / (360.0 * k * k)))
}
