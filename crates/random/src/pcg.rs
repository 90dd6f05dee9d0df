//! The bit generator: O'Neill's PCG64 (XSL-RR), seeded through NumPy's `SeedSequence`.

const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;

/// JavaScript keeps these ten 32-bit words between calls. Wasm has no 128-bit integers, so each is stored as two
/// halves, low first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Pcg64 {
    state: [u64; 2],
    increment: [u64; 2],
    /// The unused upper half of the word that `next_u32` last drew, with bit 32 set as a flag; otherwise zero.
    spare: u64,
}

/// Draws from a distribution whose parameters are already set.
pub trait Sampler<T>: Fn(&mut Pcg64) -> T {}

impl<T, F: Fn(&mut Pcg64) -> T> Sampler<T> for F {}

/// The upper 64 bits of a product. A `u128` product is a library call in wasm, and LLVM turns the textbook sum of
/// partial products back into that call. So the last carry is recovered from the lower 64 bits instead.
#[inline(always)]
pub fn high_product(a: u64, b: u64) -> u64 {
    let (a0, a1, b0, b1) = (a & 0xffff_ffff, a >> 32, b & 0xffff_ffff, b >> 32);
    let (middle, cross) = (a1 * b0 + ((a0 * b0) >> 32), a0 * b1);
    a1 * b1 + (middle >> 32) + (cross >> 32) + u64::from(((a.wrapping_mul(b) >> 32) as u32) < cross as u32)
}

/// `SeedSequence`'s hash function, whose constant is multiplied by `factor` at each use.
fn hasher(mut constant: u32, factor: u32) -> impl FnMut(u32) -> u32 {
    move |word| {
        let mixed = word ^ constant;
        constant = constant.wrapping_mul(factor);
        fold(mixed.wrapping_mul(constant))
    }
}

fn fold(word: u32) -> u32 {
    word ^ (word >> 16)
}

/// `SeedSequence`'s pool: four words, each of which depends on all the entropy.
fn pool(entropy: &[u32]) -> [u32; 4] {
    let mut hash = hasher(0x43b0_d7e5, 0x931e_8875);
    let mix = |into: u32, word: u32| fold(into.wrapping_mul(0xca01_f9dd).wrapping_sub(word.wrapping_mul(0x4973_f715)));
    let mut pool: [u32; 4] = std::array::from_fn(|i| hash(entropy.get(i).copied().unwrap_or(0)));
    for from in 0..4 {
        for to in (0..4).filter(|&to| to != from) {
            pool[to] = mix(pool[to], hash(pool[from]));
        }
    }
    for &word in entropy.iter().skip(4) {
        pool = pool.map(|held| mix(held, hash(word)));
    }
    pool
}

impl Pcg64 {
    pub fn new(entropy: &[u32]) -> Self {
        let (pool, mut hash) = (pool(entropy), hasher(0x8b51_f9dd, 0x58f3_8ded));
        let [start, stream] = [(); 2].map(|()| {
            let [a, b, c, d] = pool.map(|word| u128::from(hash(word)));
            b << 96 | a << 64 | d << 32 | c
        });
        let increment = stream << 1 | 1;
        let halves = |whole: u128| [whole as u64, (whole >> 64) as u64];
        let mut rng = Self { state: halves(start.wrapping_add(increment)), increment: halves(increment), spare: 0 };
        rng.next_u64();
        rng
    }

    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        let ([low, high], factor) = (self.state, MULTIPLIER as u64);
        let (new_low, carry) = low.wrapping_mul(factor).overflowing_add(self.increment[0]);
        let new_high = high_product(low, factor)
            .wrapping_add(low.wrapping_mul((MULTIPLIER >> 64) as u64))
            .wrapping_add(high.wrapping_mul(factor))
            .wrapping_add(self.increment[1])
            .wrapping_add(u64::from(carry));
        self.state = [new_low, new_high];
        (new_low ^ new_high).rotate_right((new_high >> 58) as u32)
    }

    #[inline(always)]
    pub fn next_u32(&mut self) -> u32 {
        if self.spare != 0 {
            return std::mem::take(&mut self.spare) as u32;
        }
        let word = self.next_u64();
        self.spare = word >> 32 | 1 << 32;
        word as u32
    }

    /// A float in [0, 1) from the upper 53 bits. They are centred on zero first, because only a signed integer converts
    /// to a float in one instruction.
    #[inline(always)]
    pub fn next_f64(&mut self) -> f64 {
        ((self.next_u64() as i64 ^ i64::MIN) >> 11) as f64 / (1u64 << 53) as f64 + 0.5
    }

    #[inline(always)]
    pub fn next_f32(&mut self) -> f32 {
        (self.next_u32() >> 8) as i32 as f32 / (1 << 24) as f32
    }

    /// Runs `call` on a copy of the generator. A call that is not inlined then takes only the copy's address, so the
    /// caller's loop can keep the state in registers.
    #[inline(always)]
    pub fn aside<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = *self;
        let value = call(&mut copy);
        *self = copy;
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_in_halves_is_the_step_in_128_bits() {
        let whole = |[low, high]: [u64; 2]| u128::from(high) << 64 | u128::from(low);
        let mut rng = Pcg64::new(&[1]);
        for _ in 0..10_000 {
            let expected = whole(rng.state).wrapping_mul(MULTIPLIER).wrapping_add(whole(rng.increment));
            rng.next_u64();
            assert_eq!(whole(rng.state), expected);
        }
    }
}
