//! A float's decimal digits, correctly rounded.

use std::fmt::Write;

/// The decimal digits of an absolute value. `exponent` is the power of ten of the first digit.
#[derive(Default)]
pub struct Digits {
    pub text: Vec<u8>,
    pub exponent: i32,
}

const FIVES: [u128; 33] = {
    let mut powers = [1; 33];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = 5 * powers[i - 1];
        i += 1;
    }
    powers
};

/// `x * 10^power` rounded half to even, or `None` if that needs over 128 bits to compute or 64 to hold. This is a fast
/// path: the standard library often falls back on big integers past 17 digits, and `savetxt` writes 19.
#[inline(always)]
fn scaled(x: f64, power: i32) -> Option<u64> {
    let (bits, five) = (x.to_bits(), *FIVES.get(usize::try_from(power).ok()?)?);
    let product = u128::from(bits & ((1 << 52) - 1) | 1 << 52) * five;
    let dropped = 1075 - (bits >> 52) as i32 - power;
    if dropped <= 0 {
        return u64::try_from(product)
            .ok()
            .filter(|small| small.leading_zeros() as i32 >= -dropped)
            .map(|small| small << -dropped);
    }
    let kept = u64::try_from(product.checked_shr(dropped as u32)?).ok()?;
    kept.checked_add(((product << (128 - dropped)) | u128::from(kept & 1) > 1 << 127).into())
}

/// Converts a number below 10^8 to eight ASCII digits within one word (SWAR). Each step splits every lane in two.
#[inline(always)]
fn eight_digits(value: u64) -> [u8; 8] {
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let high = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = high | (fours - 100 * high) << 16;
    let tens = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    (tens | (twos - 10 * tens) << 8 | 0x3030_3030_3030_3030).to_le_bytes()
}

impl Digits {
    #[inline(always)]
    pub fn of_integer(&mut self, value: u64) {
        const EIGHT: u64 = 100_000_000;
        let len = value.checked_ilog10().unwrap_or(0) as usize + 1;
        let mut all = [0; 48];
        let (upper, lower) = if value < EIGHT { (0, value) } else { (value / EIGHT, value % EIGHT) };
        all[16..24].copy_from_slice(&eight_digits(lower));
        if upper > 0 {
            all[8..16].copy_from_slice(&eight_digits(upper % EIGHT));
            all[..8].copy_from_slice(&eight_digits(upper / EIGHT));
        }
        // A copy of fixed length compiles inline, with no call to `memcpy`.
        self.text.clear();
        self.text.extend_from_slice(&all[24 - len..][..24]);
        self.text.truncate(len);
        self.exponent = len as i32 - 1;
    }

    /// Takes the digits from the standard library's formatting, which may or may not have a point or an exponent.
    #[cold]
    fn of_printed(&mut self, number: std::fmt::Arguments) {
        let mut printed = String::new();
        // Writing to a string cannot fail.
        let _ = printed.write_fmt(number);
        let (mantissa, exponent) = printed.split_once('e').unwrap_or((&printed, "0"));
        self.exponent = mantissa.find('.').unwrap_or(mantissa.len()) as i32 - 1 + exponent.parse().unwrap_or(0);
        self.text = mantissa.bytes().filter(u8::is_ascii_digit).collect();
    }

    /// Rounds to `places` digits after the point. In this method and those below, `x` must be finite and not negative.
    pub fn fixed(&mut self, x: f64, places: usize) {
        let Some(value) = (if x == 0.0 { Some(0) } else { scaled(x, places as i32) }) else {
            return self.of_printed(format_args!("{x:.places$}"));
        };
        self.of_integer(value);
        self.exponent -= places as i32;
    }

    /// Rounds to `places + 1` significant digits.
    pub fn significant(&mut self, x: f64, places: usize) {
        // The decimal exponent is this or one more. 78,913 / 2^18 approximates log10(2).
        let estimate = (((x.to_bits() >> 52) as i32 - 1023) * 78_913) >> 18;
        // Within these bounds, the first try can fail only by giving too many digits.
        if places < 19 && places as i32 - estimate < FIVES.len() as i32 {
            let limit = (FIVES[places + 1] as u64) << (places + 1);
            for exponent in [estimate, estimate + 1] {
                if let Some(value) = scaled(x, places as i32 - exponent).filter(|&value| value < limit) {
                    self.of_integer(value);
                    self.exponent = exponent;
                    return;
                }
            }
        }
        if x == 0.0 { self.of_integer(0) } else { self.of_printed(format_args!("{x:.places$e}")) }
    }

    /// Finds the fewest digits that parse back to `x`, in single or double precision.
    pub fn shortest(&mut self, x: f64, single: bool) {
        if single {
            self.of_printed(format_args!("{:e}", x as f32));
        } else {
            self.of_printed(format_args!("{x:e}"));
        }
        // The standard library breaks a tie upward and Python breaks it to even, so round again. Skip powers of two,
        // where the lower candidate may not parse back to `x`.
        if x.to_bits() << 12 != 0 {
            self.significant(x, self.text.len() - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples() -> impl Iterator<Item = f64> {
        let scattered =
            (1..4000u64).map(|i| f64::from_bits(((950 + i % 150) << 52) | i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 12));
        let near_powers = (-20..22).flat_map(|power| [10f64.powi(power)].map(|x| [x.next_down(), x, x.next_up()])[0]);
        let ties = (0..300).map(|i| f64::from(i) / 16.0);
        scattered.chain(near_powers).chain(ties).chain([5e-324, f64::MAX, 9.5, 99.5, 1.8446744073709552e19])
    }

    /// The digits without leading or trailing zeros, and their exponent.
    fn value(Digits { text, exponent }: &Digits) -> Option<(String, i32)> {
        let leading = text.iter().position(|&digit| digit != b'0')?;
        Some((String::from_utf8_lossy(&text[leading..]).trim_end_matches('0').into(), exponent - leading as i32))
    }

    #[test]
    fn the_quick_way_agrees_with_the_standard_library() {
        let (mut ours, mut theirs) = (Digits::default(), Digits::default());
        for (x, places) in samples().flat_map(|x| [0, 1, 2, 3, 6, 15, 17, 18, 19, 25].map(|places| (x, places))) {
            ours.significant(x, places);
            theirs.of_printed(format_args!("{x:.places$e}"));
            assert_eq!(value(&ours), value(&theirs), "{x:e} to {places} digits");
            ours.fixed(x, places);
            theirs.of_printed(format_args!("{x:.places$}"));
            assert_eq!(value(&ours), value(&theirs), "{x:e} to {places} places");
        }
    }
}
