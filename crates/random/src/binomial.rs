//! Binomial variates: by inversion up to a mean of 30, and above that by Kachitvichyanukul and Schmeiser's BTPE.
//!
//! Both methods count the rarer outcome. Counts are held in floats, which is exact since `n` is at most 2^53.

use crate::pcg::Pcg64;

#[derive(Clone)]
pub struct Binomial {
    n: f64,
    /// Whether failures are counted, not successes.
    mirrored: bool,
    p: f64,
    q: f64,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Zero,
    Inversion { none: f64, bound: f64 },
    Rejection(Hat),
}

/// BTPE's hat function: a triangle on the mode, a parallelogram on each side of it, and two exponential tails.
#[derive(Clone)]
struct Hat {
    mode: f64,
    variance: f64,
    /// The left edge, the middle and the right edge of the triangle.
    x: [f64; 3],
    /// The height of the parallelograms.
    c: f64,
    /// The rate of decay of each tail.
    decay: [f64; 2],
    /// The running total of the four areas.
    areas: [f64; 4],
}

impl Hat {
    fn new(n: f64, p: f64, q: f64) -> Self {
        let (peak, variance) = (n * p + p, n * p * q);
        let mode = peak.floor();
        let half = (2.195 * variance.sqrt() - 4.6 * q).floor() + 0.5;
        let x = [mode + 0.5 - half, mode + 0.5, mode + 0.5 + half];
        let c = 0.134 + 20.5 / (15.3 + mode);
        let decay = [(peak - x[0]) / (peak - x[0] * p), (x[2] - peak) / (x[2] * q)].map(|a| a * (1.0 + a / 2.0));
        let body = half * (1.0 + 2.0 * c);
        Self {
            mode,
            variance,
            x,
            c,
            decay,
            areas: [half, body, body + c / decay[0], body + c / decay[0] + c / decay[1]],
        }
    }
}

impl Binomial {
    pub fn new(n: f64, chance: f64) -> Self {
        let mirrored = chance > 0.5;
        let p = if mirrored { 1.0 - chance } else { chance };
        let (q, mean) = (1.0 - p, n * p);
        let method = if n == 0.0 || chance == 0.0 {
            Method::Zero
        } else if mean <= 30.0 {
            Method::Inversion { none: (n * (-p).ln_1p()).exp(), bound: n.min(mean + 10.0 * (mean * q + 1.0).sqrt()) }
        } else {
            Method::Rejection(Hat::new(n, p, q))
        };
        Self { n, mirrored, p, q, method }
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut Pcg64) -> i64 {
        loop {
            let count = match &self.method {
                Method::Zero => return 0,
                &Method::Inversion { none, bound } => self.invert(none, bound, rng.next_f64()),
                Method::Rejection(hat) => self.propose(hat, rng.next_f64() * hat.areas[3], rng.next_f64()),
            };
            if let Some(count) = count {
                return if self.mirrored { self.n - count } else { count } as i64;
            }
        }
    }

    #[inline(always)]
    fn invert(&self, none: f64, bound: f64, mut u: f64) -> Option<f64> {
        let (mut count, mut mass) = (0.0, none);
        while u > mass {
            count += 1.0;
            if count > bound {
                return None;
            }
            u -= mass;
            mass = (self.n - count + 1.0) * self.p * mass / (count * self.q);
        }
        Some(count)
    }

    #[inline(always)]
    fn propose(&self, hat: &Hat, u: f64, v: f64) -> Option<f64> {
        let &Hat { mode, x: [left, middle, right], c, decay, areas, .. } = hat;
        if u <= areas[0] {
            return Some((middle - areas[0] * v + u).floor());
        }
        let (x, height) = if u <= areas[1] {
            let x = left + (u - areas[0]) / c;
            (x, v * c + 1.0 - (mode - x + 0.5).abs() / areas[0])
        } else if u <= areas[2] {
            (left + v.ln() / decay[0], v * (u - areas[1]) * decay[0])
        } else {
            (right - v.ln() / decay[1], v * (u - areas[2]) * decay[1])
        };
        let count = x.floor();
        (height <= 1.0 && (0.0..=self.n).contains(&count) && self.is_under_curve(hat, count, height)).then_some(count)
    }

    /// The acceptance test. `height` is relative to the probability of the mode.
    #[inline(never)]
    fn is_under_curve(&self, &Hat { mode, variance, x: [_, middle, _], .. }: &Hat, count: f64, height: f64) -> bool {
        let (n, p, q, k) = (self.n, self.p, self.q, (count - mode).abs());
        if k <= 20.0 || k >= variance / 2.0 - 1.0 {
            let odds = p / q;
            let ratios = (1..=k as u32).map(|i| odds * (n + 1.0) / (count.min(mode) + f64::from(i)) - odds);
            return height <= ratios.fold(1.0, |mass, ratio| if count > mode { mass * ratio } else { mass / ratio });
        }
        let (log_height, normal) = (height.ln(), -k * k / (2.0 * variance));
        let error = k / variance * ((k * (k / 3.0 + 0.625) + 1.0 / 6.0) / variance + 0.5);
        if (log_height - normal).abs() > error {
            return log_height < normal;
        }
        let [hits, usual_hits, misses, usual_misses] = [count + 1.0, mode + 1.0, n - count + 1.0, n + 1.0 - mode];
        let log_mass = middle * (usual_hits / hits).ln()
            + (n - mode + 0.5) * (usual_misses / misses).ln()
            + (count - mode) * (misses * p / (hits * q)).ln();
        log_height <= [usual_hits, usual_misses, hits, misses].into_iter().fold(log_mass, |sum, x| sum + correction(x))
    }
}

/// The correction term of Stirling's formula, with NumPy 2.4's two mistakes: 13680 should be 13860, and two of the four
/// uses should be subtracted, as they are from NumPy 2.5. The mistakes are kept because they occasionally change a
/// draw.
fn correction(x: f64) -> f64 {
    [140.0, 99.0, 132.0, 462.0, 13680.0].into_iter().fold(0.0, |sum, term| term - sum / (x * x)) / x / 166_320.0
}
