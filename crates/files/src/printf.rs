//! Writes rows of numbers as Python's `%` operator does.

use crate::digits::Digits;
use crate::{excerpt, reserve};
use numlane_link::error::Result;
use numlane_link::range_error;

/// The longest string that every JavaScript engine can hold.
const MOST_BYTES: usize = (1 << 29) - 24;
const MOST_DIGITS: usize = 1100;
/// An upper bound on one number's length: the largest float's digits before the point, plus the largest precision.
const LONGEST: usize = 320 + MOST_DIGITS;

/// The type of the values, which all arrive widened to eight bytes. `%s` needs the original type. The order must match
/// js/files/savetxt.ts.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Double,
    Single,
    Signed,
    Unsigned,
    Bool,
}

impl Source {
    pub const ALL: [Self; 5] = [Self::Double, Self::Single, Self::Signed, Self::Unsigned, Self::Bool];
}

/// Literal text, and the conversion after it.
#[derive(Clone, Default)]
struct Piece {
    before: Vec<u8>,
    left: bool,
    zeros: bool,
    alternate: bool,
    /// The sign written before a positive number: `+`, a space or nothing.
    plus: Option<u8>,
    width: usize,
    precision: Option<usize>,
    conversion: u8,
}

/// Returns one piece for each conversion, and a final piece for the text after the last one.
fn parse(mut format: &[u8]) -> Result<Vec<Piece>> {
    let (mut pieces, mut piece) = (Vec::new(), Piece::default());
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' || format.first() == Some(&b'%') {
            format = &format[usize::from(byte == b'%')..];
            crate::append(&mut piece.before, &[byte])?;
            continue;
        }
        let whole = format;
        let mut take =
            |set: &[u8]| format.split_off(..format.iter().take_while(|byte| set.contains(byte)).count()).unwrap_or(&[]);
        let number =
            |digits: &[u8]| digits.iter().fold(0, |sum, digit| (10 * sum + usize::from(digit - b'0')).min(1 << 20));
        let flags = take(b"-+ #0");
        [piece.left, piece.zeros, piece.alternate] = b"-0#".map(|flag| flags.contains(&flag));
        piece.plus = b"+ ".iter().copied().find(|flag| flags.contains(flag));
        piece.width = number(take(b"0123456789"));
        piece.precision = (take(b".").len() == 1).then(|| number(take(b"0123456789")));
        take(b"hlL");
        piece.conversion = format.split_off_first().copied().unwrap_or(0);
        if !b"diueEfFgGsxXo".contains(&piece.conversion) || piece.width.max(piece.precision.unwrap_or(0)) > MOST_DIGITS
        {
            let found = excerpt(&whole[..whole.len() - format.len()]);
            return Err(range_error!(
                "fmt cannot hold %{found}; use d, e, f, g, s, x or o, with up to {MOST_DIGITS} digits"
            ));
        }
        reserve(&mut pieces, 2)?;
        pieces.push(std::mem::take(&mut piece));
    }
    pieces.push(piece);
    Ok(pieces)
}

struct Printer {
    out: Vec<u8>,
    digits: Digits,
}

impl Printer {
    /// Writes `count` digits starting at index `from`. An index outside the stored digits gives a zero.
    #[inline(always)]
    fn put_digits(&mut self, from: i32, count: usize) {
        let text = &self.digits.text;
        self.out.extend((from..from + count as i32).map(|i| text.get(i as usize).copied().unwrap_or(b'0')));
    }

    fn positional(&mut self, places: usize, point: bool) {
        let exponent = self.digits.exponent;
        self.put_digits(exponent.min(0), exponent.max(0) as usize + 1);
        if places > 0 || point {
            self.out.push(b'.');
            self.put_digits(exponent + 1, places);
        }
    }

    fn scientific(&mut self, places: usize, point: bool) {
        let exponent = std::mem::take(&mut self.digits.exponent);
        self.positional(places, point);
        let digit = |unit: u32| b'0' + (exponent.unsigned_abs() / unit % 10) as u8;
        self.out.extend([b'e', if exponent < 0 { b'-' } else { b'+' }]);
        if exponent.abs() >= 100 {
            self.out.push(digit(100));
        }
        self.out.extend([digit(10), digit(1)]);
    }

    /// Writes a float that is finite and not negative.
    fn float(&mut self, x: f64, piece: &Piece, source: Source) {
        let (places, point) = (piece.precision.unwrap_or(6), piece.alternate);
        match piece.conversion.to_ascii_lowercase() {
            b'e' => {
                self.digits.significant(x, places);
                self.scientific(places, point);
            }
            b'f' => {
                self.digits.fixed(x, places);
                self.positional(places, point);
            }
            b'g' => {
                let most = places.max(1) - 1;
                self.digits.significant(x, most);
                let needed = self.digits.text.iter().rposition(|&digit| digit != b'0').unwrap_or(0);
                let (kept, exponent) = (if point { most } else { needed }, self.digits.exponent);
                if (-4..=most as i32).contains(&exponent) {
                    self.positional((kept as i32 - exponent).max(0) as usize, point);
                } else {
                    self.scientific(kept, point);
                }
            }
            b's' => {
                self.digits.shortest(x, source == Source::Single);
                let (kept, exponent) = (self.digits.text.len() - 1, self.digits.exponent);
                if x == 0.0 || (1e-4..if source == Source::Single { 1e6 } else { 1e16 }).contains(&x) {
                    self.positional((kept as i32 - exponent).max(1) as usize, true);
                } else {
                    self.scientific(kept, false);
                }
            }
            _ => {
                self.digits.fixed(x.trunc(), 0);
                self.whole(piece);
            }
        }
    }

    fn whole(&mut self, piece: &Piece) {
        let len = self.digits.text.len();
        let count = if piece.conversion == b's' { len } else { len.max(piece.precision.unwrap_or(0)) };
        self.put_digits(len as i32 - count as i32, count);
    }

    fn number(&mut self, bits: u64, piece: &Piece, source: Source) -> Result<()> {
        let conversion = piece.conversion.to_ascii_lowercase();
        let (negative, integer, x) = match source {
            Source::Double | Source::Single => {
                let x = f64::from_bits(bits);
                (
                    if matches!(conversion, b'd' | b'i' | b'u') {
                        x <= -1.0
                    } else {
                        x.is_sign_negative() && !x.is_nan()
                    },
                    None,
                    x.abs(),
                )
            }
            Source::Signed => ((bits as i64) < 0, Some((bits as i64).unsigned_abs()), (bits as i64 as f64).abs()),
            Source::Unsigned | Source::Bool => (false, Some(bits), bits as f64),
        };
        let start = self.out.len();
        self.out.extend(if negative { Some(b'-') } else { piece.plus.filter(|_| conversion != b's') });
        if let (true, b'x' | b'o') = (piece.alternate, conversion) {
            self.out.extend([b'0', conversion]);
        }
        let body = self.out.len();
        match (conversion, integer) {
            (b's', _) if source == Source::Bool => self.out.extend(if bits == 0 { "False" } else { "True" }.bytes()),
            (b'd' | b'i' | b'u' | b's', Some(integer)) => {
                self.digits.of_integer(integer);
                self.whole(piece);
            }
            (b'x' | b'o', Some(integer)) => {
                self.digits.text =
                    if conversion == b'x' { format!("{integer:x}") } else { format!("{integer:o}") }.into();
                self.whole(piece);
            }
            (b'x' | b'o', None) => return Err(range_error!("%x and %o need integers; convert the array with astype")),
            _ if x.is_finite() => self.float(x, piece, source),
            (b'd' | b'i' | b'u', _) => return Err(range_error!("%d cannot write NaN or infinity; pass another fmt")),
            _ => self.out.extend(if x.is_nan() { b"nan" } else { b"inf" }),
        }
        if piece.conversion != conversion {
            self.out[start..].make_ascii_uppercase();
        }
        if let (b's', Some(most)) = (conversion, piece.precision) {
            self.out.truncate(start + most);
        }
        let missing = piece.width.saturating_sub(self.out.len() - start);
        if missing > 0 {
            let zeros = piece.zeros && !piece.left && conversion != b's';
            let end = self.out.len();
            self.out.resize(end + missing, if zeros { b'0' } else { b' ' });
            let at = if piece.left {
                end
            } else if zeros {
                body
            } else {
                start
            };
            self.out.copy_within(at..end, at + missing);
            self.out[at..at + missing].fill(if zeros { b'0' } else { b' ' });
        }
        Ok(())
    }
}

/// Writes `rows` rows of `values`, each by `format`, which must have a conversion for each column.
pub fn print(values: &[u64], source: Source, rows: usize, columns: usize, format: &[u8]) -> Result<Vec<u8>> {
    let pieces = parse(format)?;
    if pieces.len() != columns + 1 {
        return Err(range_error!("fmt has {} conversions, but a row has {columns} numbers", pieces.len() - 1));
    }
    let too_long =
        || range_error!("the text would pass the 512 MiB that a string can hold; use save, or write it in parts");
    let least = |piece: &Piece| match piece.conversion {
        0 => 0,
        b'e' | b'E' | b'f' | b'F' => piece.width.max(piece.precision.unwrap_or(6) + 1),
        _ => piece.width.max(1),
    };
    let row_bytes: u64 = pieces.iter().map(|piece| (piece.before.len() + least(piece)) as u64).sum();
    let expected =
        usize::try_from(row_bytes * rows as u64).ok().filter(|&bytes| bytes <= MOST_BYTES).ok_or_else(too_long)?;
    let mut printer = Printer { out: Vec::new(), digits: Digits::default() };
    reserve(&mut printer.out, expected + expected / 3 + LONGEST)?;
    for row in 0..if row_bytes == 0 { 0 } else { rows } {
        let mut numbers = values[row * columns..][..columns].iter();
        for piece in &pieces {
            reserve(&mut printer.out, piece.before.len() + LONGEST)?;
            piece.before.iter().for_each(|&byte| printer.out.push(byte));
            if let Some(&bits) = numbers.next() {
                printer.number(bits, piece, source)?;
            }
            if printer.out.len() > MOST_BYTES {
                return Err(too_long());
            }
        }
    }
    Ok(printer.out)
}
