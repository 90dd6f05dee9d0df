//! Normal and exponential variates by Marsaglia and Tsang's ziggurat. It has 256 layers, and uses the random bits
//! exactly as NumPy does.

use crate::pcg::Pcg64;
use crate::widths;
use std::sync::LazyLock;

/// Layer 0 is the base, which holds the tail. The others run from the peak down.
pub struct Ziggurat {
    /// A random integer below this gives a point under the layer above, and so under the curve. It is accepted at once.
    inner: [u64; 256],
    width: [f64; 256],
    /// The density at each layer's edge.
    height: [f64; 256],
    tail: f64,
}

pub static NORMAL: LazyLock<Ziggurat> = LazyLock::new(|| Ziggurat::new(&widths::NORMAL, 52, 52, bell));
pub static NORMAL_SINGLE: LazyLock<Ziggurat> = LazyLock::new(|| Ziggurat::new(&widths::NORMAL, 52, 23, bell));
pub static EXPONENTIAL: LazyLock<Ziggurat> = LazyLock::new(|| Ziggurat::new(&widths::EXPONENTIAL, 53, 53, decay));
pub static EXPONENTIAL_SINGLE: LazyLock<Ziggurat> =
    LazyLock::new(|| Ziggurat::new(&widths::EXPONENTIAL, 53, 23, decay));

fn bell(x: f64) -> f64 {
    (-0.5 * x * x).exp()
}

fn decay(x: f64) -> f64 {
    (-x).exp()
}

impl Ziggurat {
    /// `widths` are scaled for random integers of `width_bits` bits. The ziggurat is built for integers of `bits` bits.
    #[inline(never)]
    fn new(widths: &[f64; 256], width_bits: u32, bits: u32, density: fn(f64) -> f64) -> Self {
        let edge = |layer: usize| widths[layer % 256] * (1u64 << width_bits) as f64;
        let units = (1u64 << bits) as f64;
        let mut made = Self { inner: [0; 256], width: [0.0; 256], height: [1.0; 256], tail: edge(255) };
        for layer in 0..256 {
            made.inner[layer] = (edge(layer + 255) / edge(layer) * units).round_ties_even() as u64;
            made.width[layer] = edge(layer) / units;
            made.height[layer] = density(edge(layer));
        }
        // No layer is above the top one, so it accepts nothing at once. `height[0]` holds its upper edge, the peak.
        (made.inner[1], made.height[0]) = (0, 1.0);
        made
    }

    fn height_within(&self, layer: usize, rng: &mut Pcg64) -> f64 {
        (self.height[layer - 1] - self.height[layer]) * rng.next_f64() + self.height[layer]
    }

    fn height_within_single(&self, layer: usize, rng: &mut Pcg64) -> f32 {
        let (above, below) = (self.height[layer - 1] as f32, self.height[layer] as f32);
        (above - below) * rng.next_f32() + below
    }

    #[inline(always)]
    pub fn exponential(&self, rng: &mut Pcg64) -> f64 {
        loop {
            let bits = rng.next_u64();
            let (layer, units) = ((bits >> 3) as u8 as usize, bits >> 11);
            let x = units as i64 as f64 * self.width[layer];
            if units < self.inner[layer] {
                return x;
            }
            if let Some(x) = rng.aside(|rng| self.exponential_edge(layer, x, rng)) {
                return x;
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn exponential_edge(&self, layer: usize, x: f64, rng: &mut Pcg64) -> Option<f64> {
        if layer == 0 {
            return Some(self.tail - (-rng.next_f64()).ln_1p());
        }
        (self.height_within(layer, rng) < decay(x)).then_some(x)
    }

    #[inline(always)]
    pub fn exponential_single(&self, rng: &mut Pcg64) -> f32 {
        loop {
            let bits = rng.next_u32();
            let (layer, units) = ((bits >> 1) as u8 as usize, bits >> 9);
            let x = units as i32 as f32 * self.width[layer] as f32;
            if u64::from(units) < self.inner[layer] {
                return x;
            }
            if let Some(x) = rng.aside(|rng| self.exponential_single_edge(layer, x, rng)) {
                return x;
            }
        }
    }

    /// As `exponential_edge`, with each step rounded where NumPy rounds it.
    #[cold]
    #[inline(never)]
    fn exponential_single_edge(&self, layer: usize, x: f32, rng: &mut Pcg64) -> Option<f32> {
        if layer == 0 {
            return Some(self.tail as f32 - f64::from(-rng.next_f32()).ln_1p() as f32);
        }
        (self.height_within_single(layer, rng) < decay(x.into()) as f32).then_some(x)
    }

    #[inline(always)]
    pub fn normal(&self, rng: &mut Pcg64) -> f64 {
        loop {
            let bits = rng.next_u64();
            let (layer, units) = (bits as u8 as usize, bits << 3 >> 12);
            let x = f64::from_bits((units as i64 as f64 * self.width[layer]).to_bits() | bits >> 8 << 63);
            if units < self.inner[layer] {
                return x;
            }
            if let Some(x) = rng.aside(|rng| self.normal_edge(layer, units, x, rng)) {
                return x;
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn normal_edge(&self, layer: usize, units: u64, x: f64, rng: &mut Pcg64) -> Option<f64> {
        if layer != 0 {
            return (self.height_within(layer, rng) < bell(x)).then_some(x);
        }
        loop {
            let beyond = -self.tail.recip() * (-rng.next_f64()).ln_1p();
            if -2.0 * (-rng.next_f64()).ln_1p() > beyond * beyond {
                return Some((self.tail + beyond) * tail_sign(units));
            }
        }
    }

    #[inline(always)]
    pub fn normal_single(&self, rng: &mut Pcg64) -> f32 {
        loop {
            let bits = rng.next_u32();
            let (layer, units) = (bits as u8 as usize, u64::from(bits >> 9));
            let x = f32::from_bits((units as f32 * self.width[layer] as f32).to_bits() | bits >> 8 << 31);
            if units < self.inner[layer] {
                return x;
            }
            if let Some(x) = rng.aside(|rng| self.normal_single_edge(layer, units, x, rng)) {
                return x;
            }
        }
    }

    /// As `normal_edge`, with each step rounded where NumPy rounds it.
    #[cold]
    #[inline(never)]
    fn normal_single_edge(&self, layer: usize, units: u64, x: f32, rng: &mut Pcg64) -> Option<f32> {
        if layer != 0 {
            return (f64::from(self.height_within_single(layer, rng)) < bell(x.into())).then_some(x);
        }
        let mut log = || f64::from(-rng.next_f32()).ln_1p() as f32;
        loop {
            let beyond = -(self.tail.recip() as f32) * log();
            if -2.0 * log() > beyond * beyond {
                return Some((self.tail as f32 + beyond) * tail_sign(units) as f32);
            }
        }
    }
}

fn tail_sign(units: u64) -> f64 {
    if units & 256 == 0 { 1.0 } else { -1.0 }
}
