//! Gamma and beta variates.

use crate::pcg::Pcg64;
use crate::real::Real;
use crate::ziggurat::Ziggurat;

#[derive(Clone)]
pub struct Gamma<T = f64> {
    shape: T,
    /// `d` and `c` of Marsaglia and Tsang's method.
    d: T,
    c: T,
    /// The normal ziggurat for a shape over 1, and otherwise the exponential ziggurat.
    ziggurat: &'static Ziggurat,
}

impl<T: Real> Gamma<T> {
    pub fn new(shape: T) -> Self {
        let d = shape - T::of(1.0 / 3.0);
        let c = T::of(1.0) / T::of((T::of(9.0) * d).into().sqrt());
        Self { shape, d, c, ziggurat: T::ziggurats()[usize::from(shape <= T::of(1.0))] }
    }

    /// A shared, non-inlined copy of `draw`, for the distributions that are built on this one.
    #[inline(never)]
    pub fn draw_outlined(&self, rng: &mut Pcg64) -> T {
        rng.aside(|rng| self.draw(rng))
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut Pcg64) -> T {
        let [zero, half, one, squeeze] = [0.0, 0.5, 1.0, 0.0331].map(T::of);
        if self.shape <= one {
            return rng.aside(|rng| self.draw_small(rng));
        }
        loop {
            let x = T::normal(self.ziggurat, rng);
            let root = one + self.c * x;
            if root <= zero {
                continue;
            }
            let (v, u) = (root * root * root, T::uniform(rng));
            if u < one - squeeze * (x * x) * (x * x) || u.log() < half * x * x + self.d * (one - v + v.log()) {
                return self.d * v;
            }
        }
    }

    /// For a shape of at most 1: rejection sampling from a power law joined to an exponential tail.
    #[inline(never)]
    fn draw_small(&self, rng: &mut Pcg64) -> T {
        let (shape, zero, one) = (self.shape, T::of(0.0), T::of(1.0));
        if shape == zero {
            return zero;
        }
        if shape == one {
            return T::exponential(self.ziggurat, rng);
        }
        loop {
            let (u, allowance) = (T::uniform(rng), T::exponential(self.ziggurat, rng));
            let (base, excess) = if u <= one - shape {
                (u, zero)
            } else {
                let excess = -((one - u) / shape).log();
                (one - shape + shape * excess, excess)
            };
            let x = T::of(base.into().powf((one / shape).into()));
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
