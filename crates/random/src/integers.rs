//! Integers in a range, by Lemire's multiply-and-reject method. As in NumPy, a draw uses no more bits than the dtype
//! has.

use crate::pcg::{Pcg64, high_product};
use numlane_link::code::{Decoded, decode};

/// Draws from `0..=top`, using random words of `bits` bits, at most 32. It uses no word if `top` is 0.
#[inline(always)]
fn up_to_narrow(top: u32, bits: u32, mut next: impl FnMut() -> u32) -> u32 {
    if top == 0 {
        return 0;
    }
    let (count, mask) = (u64::from(top) + 1, (1 << bits) - 1);
    loop {
        let product = u64::from(next()) * count;
        // The first test avoids the division for nearly every draw.
        if product & mask >= count || product & mask >= (mask + 1) % count {
            return (product >> bits) as u32;
        }
    }
}

#[inline(always)]
pub fn up_to(top: u32, rng: &mut Pcg64) -> u32 {
    up_to_narrow(top, 32, || rng.next_u32())
}

#[inline(always)]
pub fn up_to_wide(top: u64, rng: &mut Pcg64) -> u64 {
    if let Ok(top) = u32::try_from(top) {
        return up_to(top, rng).into();
    }
    loop {
        let word = rng.next_u64();
        let Some(count) = top.checked_add(1) else { return word };
        let low = word.wrapping_mul(count);
        if low >= count || low >= count.wrapping_neg() % count {
            return high_product(word, count);
        }
    }
}

/// Draws from `0..=top` by masked rejection, which is how NumPy draws items from an urn.
#[inline(always)]
pub fn up_to_masked(top: u32, rng: &mut Pcg64) -> u32 {
    if top == 0 {
        return 0;
    }
    loop {
        let pick = rng.next_u32() & u32::MAX >> top.leading_zeros();
        if pick <= top {
            return pick;
        }
    }
}

/// Splits 32-bit random words among the narrower elements of one call. Bits left at the end of the call are discarded.
#[derive(Default)]
pub struct Splitter {
    word: u32,
    left: u32,
}

impl Splitter {
    /// `bits` is 1, 8 or 16.
    #[inline(always)]
    pub fn up_to(&mut self, top: u32, bits: u32, rng: &mut Pcg64) -> u32 {
        up_to_narrow(top, bits, || {
            if self.left == 0 {
                *self = Self { word: rng.next_u32(), left: 32 };
            }
            let piece = self.word & ((1 << bits) - 1);
            *self = Self { word: self.word >> bits, left: self.left - bits };
            piece
        })
    }
}

/// How a bound's eight bytes are read.
#[derive(Clone, Copy)]
pub enum Bound {
    Float,
    Signed,
    Unsigned,
}

impl Bound {
    pub fn from_code(code: usize) -> Decoded<Self> {
        decode("kind of bound", &[Self::Float, Self::Signed, Self::Unsigned], code)
    }

    pub fn read(self, bits: u64) -> Option<i128> {
        match self {
            Self::Float => whole(f64::from_bits(bits)).map(i128::from),
            Self::Signed => Some((bits as i64).into()),
            Self::Unsigned => Some(bits.into()),
        }
    }
}

/// Converts a float to an integer if it is whole and at most 2^53 in magnitude. A larger one may have been rounded.
fn whole(x: f64) -> Option<i64> {
    (x.trunc() == x && x.abs() <= (1u64 << 53) as f64).then_some(x as i64)
}

pub fn is_count(x: f64) -> bool {
    whole(x).is_some_and(|count| count >= 0)
}
