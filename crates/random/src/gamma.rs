//! Gamma and beta numbers.

use crate::pcg::Pcg64;
use crate::ziggurat::{EXPONENTIAL, NORMAL, Ziggurat};

pub struct Gamma {
    shape: f64,
    /// `d` and `c` of Marsaglia and Tsang's method.
    d: f64,
    c: f64,
    /// The normal one for a shape over 1, and otherwise the exponential one.
    ziggurat: &'static Ziggurat,
}

impl Gamma {
    pub fn new(shape: f64) -> Self {
        let d = shape - 1.0 / 3.0;
        Self { shape, d, c: 1.0 / (9.0 * d).sqrt(), ziggurat: if shape <= 1.0 { &EXPONENTIAL } else { &NORMAL } }
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut Pcg64) -> f64 {
        if self.shape <= 1.0 {
            return rng.aside(|rng| self.draw_small(rng));
        }
        loop {
            let x = self.ziggurat.normal(rng);
            let root = 1.0 + self.c * x;
            if root <= 0.0 {
                continue;
            }
            let (v, u) = (root * root * root, rng.next_f64());
            if u < 1.0 - 0.0331 * (x * x) * (x * x) || u.ln() < 0.5 * x * x + self.d * (1.0 - v + v.ln()) {
                return self.d * v;
            }
        }
    }

    /// By rejection from a power law joined to an exponential tail.
    #[inline(never)]
    fn draw_small(&self, rng: &mut Pcg64) -> f64 {
        let shape = self.shape;
        if shape == 0.0 {
            return 0.0;
        }
        if shape == 1.0 {
            return self.ziggurat.exponential(rng);
        }
        loop {
            let (u, allowance) = (rng.next_f64(), self.ziggurat.exponential(rng));
            let (base, excess) = if u <= 1.0 - shape {
                (u, 0.0)
            } else {
                let excess = -((1.0 - u) / shape).ln();
                (1.0 - shape + shape * excess, excess)
            };
            let x = base.powf(1.0 / shape);
            if x <= allowance + excess {
                return x;
            }
        }
    }
}

pub struct Beta(Gamma, Gamma);

impl Beta {
    pub fn new(a: f64, b: f64) -> Self {
        Self(Gamma::new(a), Gamma::new(b))
    }

    pub fn draw(&self, rng: &mut Pcg64) -> f64 {
        let (a, b) = (self.0.shape, self.1.shape);
        if a <= 1.0 && b <= 1.0 {
            return rng.aside(|rng| johnk(a, b, rng));
        }
        let first = self.0.draw(rng);
        first / (first + self.1.draw(rng))
    }
}

/// With both parameters under this, all but a negligible share of the distribution rounds to 0 or 1.
const TINY: f64 = 3e-103;

#[inline(never)]
fn johnk(a: f64, b: f64, rng: &mut Pcg64) -> f64 {
    if a < TINY && b < TINY {
        return f64::from((a + b) * rng.next_f64() < a);
    }
    loop {
        let (u, v) = (rng.next_f64(), rng.next_f64());
        let (x, y) = (u.powf(1.0 / a), v.powf(1.0 / b));
        if x + y > 1.0 || u + v == 0.0 {
            continue;
        }
        if x > 0.0 && y > 0.0 {
            return x / (x + y);
        }
        // A power underflowed, so the ratio is taken in logarithms.
        let log_ratio = u.ln() / a - v.ln() / b;
        return (log_ratio.min(0.0) - (-log_ratio.abs()).exp().ln_1p()).exp();
    }
}
