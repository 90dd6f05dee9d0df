//! Decides how each field of a row is used.

use super::Options;
use numlane_link::error::Result;
use numlane_link::{filled, range_error};

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Skipped,
    Parsed,
    /// Kept as text, since it holds something other than numbers.
    Text,
    /// Kept as text, for the caller to convert.
    Converted,
}

#[derive(Default)]
pub struct Columns {
    /// The use of each field that a row must have.
    pub uses: Vec<Use>,
    /// The fields that make a row of the result, in order.
    pub picks: Vec<usize>,
    /// The number of columns in the table. `uses` is shorter if rows may omit the unused ones at the end.
    pub width: usize,
    pub are_all_parsed: bool,
}

impl Columns {
    pub fn new(options: &Options, width: usize) -> Result<Self> {
        let resolve = |column: i32, option: &str| {
            let position = if column < 0 { width.checked_add_signed(column as isize) } else { Some(column as usize) };
            let fault = || range_error!("{option} names column {column}, but rows have {width}; check delimiter");
            position.filter(|&position| position < width).ok_or_else(fault)
        };
        let mut picks = filled(0, options.usecols.map_or(width, <[i32]>::len))?;
        let mut uses = filled(Use::Skipped, width)?;
        for (i, pick) in picks.iter_mut().enumerate() {
            *pick = options.usecols.map_or(Ok(i), |usecols| resolve(usecols[i], "usecols"))?;
            uses[*pick] = if options.converts_all { Use::Converted } else { Use::Parsed };
        }
        for &column in options.converted {
            let used = &mut uses[resolve(column, "converters")?];
            if *used == Use::Parsed {
                *used = Use::Converted;
            }
        }
        if options.allows_ragged() {
            uses.truncate(picks.iter().max().map_or(0, |last| last + 1));
        }
        Ok(Self { uses, picks, width, are_all_parsed: options.usecols.is_none() && !options.converts() })
    }

    pub fn parsed(&self) -> impl Iterator<Item = usize> {
        self.picks.iter().copied().filter(|&pick| self.uses[pick] == Use::Parsed)
    }
}
