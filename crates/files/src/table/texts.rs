//! The cells of a column that is returned as text.

use super::fields::Field;
use crate::{append, reserve};
use numlane_link::error::Result;

/// Cells of up to this many bytes are copied and compared as one integer.
const SHORT: usize = 16;
const RECENT: usize = 32;

#[derive(Clone, Default)]
pub struct Texts {
    /// The cells' bytes, concatenated.
    bytes: Vec<u8>,
    /// Each cell's length. `-n` means the same text as `n` cells earlier, so repeated categories share one string.
    cells: Vec<i32>,
    /// A hash table of recent short cells. An entry has the bytes, the length, and the cell's position counted from 1.
    recent: Vec<(u128, usize, usize)>,
}

impl Texts {
    #[inline(always)]
    pub fn push(&mut self, field: Field) -> Result<()> {
        let len = field.text.len();
        reserve(&mut self.cells, 1)?;
        let (Some(padded), 1..=SHORT, None) = (field.onward.first_chunk::<SHORT>(), len, field.doubled) else {
            return self.push_long(field);
        };
        if self.recent.is_empty() {
            append(&mut self.recent, &[(0, 0, 0); RECENT])?;
        }
        let key = u128::from_le_bytes(*padded) & (u128::MAX >> (8 * (SHORT - len)));
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59;
        let (known, position) = (&mut self.recent[hash as usize], self.cells.len() + 1);
        if (known.0, known.1) == (key, len) {
            self.cells.push(known.2 as i32 - position as i32);
            return Ok(());
        }
        *known = (key, len, position);
        append(&mut self.bytes, padded)?;
        self.bytes.truncate(self.bytes.len() - SHORT + len);
        self.cells.push(len as i32);
        Ok(())
    }

    #[inline(never)]
    fn push_long(&mut self, field: Field) -> Result<()> {
        let before = self.bytes.len();
        match field.doubled {
            None => append(&mut self.bytes, field.text)?,
            // Splitting after each quote makes every second piece the second quote of a pair, so skip those.
            Some(quote) => field
                .text
                .split_inclusive(|&byte| byte == quote)
                .step_by(2)
                .try_for_each(|piece| append(&mut self.bytes, piece))?,
        }
        self.cells.push((self.bytes.len() - before) as i32);
        Ok(())
    }

    /// Prepends cells from the start of `upper`, to make `count` in all.
    pub fn complete(&mut self, mut upper: Self, count: usize) -> Result<()> {
        upper.cells.truncate(count - self.cells.len());
        upper.bytes.truncate(upper.cells.iter().map(|&len| len.max(0) as usize).sum());
        append(&mut upper.cells, &self.cells)?;
        append(&mut upper.bytes, &self.bytes)?;
        *self = upper;
        Ok(())
    }

    /// Appends the bytes to `text`. Appends to `index` the number of bytes, the number of cells, and then `cells`, with
    /// lengths converted to the UTF-16 code units that JavaScript counts.
    pub fn write(&self, text: &mut Vec<u8>, index: &mut Vec<i32>) -> Result<()> {
        append(text, &self.bytes)?;
        append(index, &[self.bytes.len() as i32, self.cells.len() as i32])?;
        append(index, &self.cells)?;
        if !self.bytes.is_ascii() {
            let mut bytes = self.bytes.iter();
            let start = index.len() - self.cells.len();
            for len in index[start..].iter_mut().filter(|len| **len > 0) {
                *len = bytes
                    .by_ref()
                    .take(*len as usize)
                    .map(|&byte| i32::from(byte >> 6 != 2) + i32::from(byte >= 0xf0))
                    .sum();
            }
        }
        Ok(())
    }
}
