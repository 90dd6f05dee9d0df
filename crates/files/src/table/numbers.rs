//! Turns a field into a number.

use super::fields::is_cell_error;

/// The type that a table's values are read as. A value takes one 64-bit word, or two if it is complex.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Float,
    Complex,
    Bool,
    Integer { bits: u32, signed: bool },
}

pub type Value = [u64; 2];

/// How numbers are written.
#[derive(Clone, Copy)]
pub struct Notation {
    pub decimal: u8,
    pub thousands: Option<u8>,
}

const LONGEST: usize = 1200;
const MISSING: [&[u8]; 9] = [b"", b"na", b"n/a", b"null", b"none", b"<na>", b"-", b"?", b"."];
const SIGNS_AND_SPACES: [(&str, u8); 3] = [("\u{2212}", b'-'), ("\u{a0}", b' '), ("\u{202f}", b' ')];

pub fn is_missing(text: &[u8]) -> bool {
    MISSING.iter().any(|marker| text.eq_ignore_ascii_case(marker)) || is_cell_error(text) || is_overflow(text)
}

/// Fortran prints stars for a number that is too wide for its column.
fn is_overflow(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte == b'*')
}

/// Whether `text` is an integer that a float cannot hold exactly, such as a long identifier.
pub fn is_long_integer(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let is_exact =
        |(value, _): (i128, usize)| 64 - (value as u64).leading_zeros() <= 53 + (value as u64).trailing_zeros();
    digits.len() >= 16 && digits.iter().all(u8::is_ascii_digit) && !leading_integer(digits).is_some_and(is_exact)
}

pub fn truth(text: &[u8]) -> Option<bool> {
    [false, true].into_iter().find(|&truth| text.eq_ignore_ascii_case(if truth { b"true" } else { b"false" }))
}

/// Whether `text` looks like an attempt at a number, valid or not, rather than a word.
pub fn is_numeric(text: &[u8]) -> bool {
    // Skip signs, brackets and currency symbols. In UTF-8, the non-ASCII symbols start with 0xc2 or 0xe2.
    let is_mark = |byte: &u8| byte.is_ascii_punctuation() || matches!(byte, b' ' | 0x80..=0xc2 | 0xe2);
    let word = &text[text.iter().take_while(|byte| is_mark(byte)).count()..];
    let names: [&[u8]; 5] = [b"nan", b"inf", b"infinity", b"true", b"false"];
    // The second pattern is a full-width digit.
    matches!(word, [b'0'..=b'9', ..] | [0xef, 0xbc, 0x90..=0x99, ..])
        || names.iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// The number that `text` starts with, and its length.
#[inline(always)]
fn leading_float(text: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(text).ok()
}

#[inline(never)]
fn whole_float(text: &[u8]) -> Option<f64> {
    leading_float(text).and_then(|(value, len)| (len == text.len()).then_some(value))
}

#[inline(always)]
fn leading_integer(text: &[u8]) -> Option<(i128, usize)> {
    let start = usize::from(matches!(text.first()?, b'-' | b'+'));
    let (mut magnitude, mut len) = (0u64, start);
    while let Some(digit @ 0..=9) = text.get(len).map(|byte| byte.wrapping_sub(b'0')) {
        if magnitude > u64::MAX / 10 {
            return None;
        }
        (magnitude, len) = ((10 * magnitude).checked_add(digit.into())?, len + 1);
    }
    (len > start).then_some((if text[0] == b'-' { -i128::from(magnitude) } else { magnitude.into() }, len))
}

/// Parses `1`, `2j`, `1+2j` or `(1+2j)`.
fn complex(text: &[u8]) -> Option<[f64; 2]> {
    let text = if let [b'(', inner @ .., b')'] = text { inner.trim_ascii() } else { text };
    let [text @ .., b'j'] = text else { return Some([whole_float(text)?, 0.0]) };
    let (first, len) = leading_float(text)?;
    match &text[len..] {
        [] => Some([0.0, first]),
        [b'+', second @ ..] | second @ [b'-', ..] => Some([first, whole_float(second)?]),
        _ => None,
    }
}

impl Kind {
    pub fn words(self) -> usize {
        if self == Self::Complex { 2 } else { 1 }
    }

    #[inline(always)]
    fn of_integer(self, value: i128) -> Option<u64> {
        let Self::Integer { bits, signed } = self else { return Some((value != 0).into()) };
        let least = if signed { -1 << (bits - 1) } else { 0 };
        ((value - least) >> bits == 0).then_some(value as u64)
    }

    /// Converts a float to this kind. An integer kind accepts only a whole number below 2^53, such as the `1.000e+00`
    /// that `savetxt` writes.
    pub fn of_float(self, value: f64) -> Option<Value> {
        if matches!(self, Self::Float | Self::Complex) {
            return Some([value.to_bits(), 0]);
        }
        let whole = value.trunc() == value && value.abs() < (1u64 << 53) as f64;
        Some([self.of_integer((value as i64).into()).filter(|_| whole)?, 0])
    }

    /// The fast path: parses a plain number at the start of `text`, and returns it with its length in bytes.
    #[inline(always)]
    pub fn leading(self, text: &[u8]) -> Option<(u64, usize)> {
        match self {
            Self::Float => leading_float(text).map(|(value, len)| (value.to_bits(), len)),
            Self::Complex => None,
            _ => leading_integer(text).and_then(|(value, len)| Some((self.of_integer(value)?, len))),
        }
    }

    /// Parses a field that is written in `notation`. `plain` is scratch space.
    pub fn parse(self, text: &[u8], notation: Notation, plain: &mut Vec<u8>) -> Option<Value> {
        if let Some(truth) = truth(text).filter(|_| self != Self::Complex) {
            return self.of_float(u8::from(truth).into());
        }
        let text = notation.to_plain(text, plain)?;
        if self == Self::Complex {
            return complex(text).map(|parts| parts.map(f64::to_bits));
        }
        let exact = leading_integer(text).filter(|&(_, len)| len == text.len() && self != Self::Float);
        match exact {
            Some((value, _)) => Some([self.of_integer(value)?, 0]),
            None => self.of_float(whole_float(text)?),
        }
    }
}

impl Notation {
    /// The common notations other than a plain decimal point, each with the options that select it.
    pub const OTHERS: [(Self, &str); 6] = [
        (Self { decimal: b',', thousands: None }, "{ decimal: \",\" }"),
        (Self { decimal: b'.', thousands: Some(b',') }, "{ thousands: \",\" }"),
        (Self { decimal: b',', thousands: Some(b'.') }, "{ decimal: \",\", thousands: \".\" }"),
        (Self { decimal: b'.', thousands: Some(b' ') }, "{ thousands: \" \" }"),
        (Self { decimal: b',', thousands: Some(b' ') }, "{ decimal: \",\", thousands: \" \" }"),
        (Self { decimal: b'.', thousands: Some(b'\'') }, "{ thousands: \"'\" }"),
    ];

    /// A bit mask of the [`Self::OTHERS`] that can parse `text`.
    pub fn others_reading(text: &[u8]) -> u32 {
        let reads = |i: usize| u32::from(Self::OTHERS[i].0.reads(text)) << i;
        if is_numeric(text) { (0..Self::OTHERS.len()).map(reads).sum() } else { 0 }
    }

    /// The entries of [`Self::OTHERS`] that a bit mask selects.
    pub fn among(bits: u32) -> impl Iterator<Item = (Self, &'static str)> {
        Self::OTHERS.into_iter().enumerate().filter(move |(i, _)| bits >> i & 1 == 1).map(|(_, other)| other)
    }

    pub fn reads(self, text: &[u8]) -> bool {
        Kind::Float.parse(text, self, &mut Vec::new()).is_some()
    }

    /// Whether `mark` can be the delimiter. If it is also the decimal or thousands separator, `text` must contain
    /// quotes, or have the mark somewhere with no digit after it.
    pub fn allows_delimiter(self, mark: u8, text: &[u8]) -> bool {
        let is_outside = |pair: &[u8]| pair[0] == mark && !pair[1].is_ascii_digit();
        (mark != self.decimal && Some(mark) != self.thousands)
            || text.contains(&b'"')
            || text.windows(2).any(is_outside)
    }

    fn to_plain<'a>(self, mut text: &[u8], plain: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        plain.clear();
        while let [first, ..] = *text {
            let special = SIGNS_AND_SPACES.iter().find(|(from, _)| first > 127 && text.starts_with(from.as_bytes()));
            let (len, byte) = special.map_or((1, first), |&(from, to)| (from.len(), to));
            text = &text[len..];
            let is_group = || text.iter().take_while(|byte| byte.is_ascii_digit()).count() == 3;
            if Some(byte) == self.thousands && is_group() && !matches!(plain[..], [] | [b'0'] | [b'-', b'0']) {
                continue;
            }
            if (byte == b'.' && self.decimal != b'.') || plain.len() == LONGEST {
                return None;
            }
            plain.push(match byte {
                _ if byte == self.decimal => b'.',
                // Fortran's mark for the exponent of a double.
                b'd' | b'D' => b'e',
                _ => byte,
            });
        }
        Some(plain.trim_ascii())
    }
}
