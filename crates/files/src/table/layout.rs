//! Works out a table's delimiter and where its numbers start, and refuses to where that would be a guess.

use super::fields::{Cursor, Syntax};
use super::numbers::{is_missing, is_numeric};
use super::{Columns, Options};
use crate::excerpt;
use numlane_link::error::Result;
use numlane_link::range_error;

/// No title or header is longer.
const MOST_LINES: usize = 100;

/// What one row holds.
#[derive(Default)]
pub struct Survey {
    /// Fields up to the last that is not empty, and then all of them.
    pub width: usize,
    pub full_width: usize,
    /// Among the fields that will be read as numbers. Missing values count as neither.
    numbers: usize,
    words: usize,
    starts_with_word: bool,
}

pub(super) fn survey(cursor: &mut Cursor, syntax: &Syntax, columns: Option<&Columns>) -> Survey {
    let mut row = Survey::default();
    cursor.row(syntax, &mut |position, field| {
        row.full_width = position + 1;
        if field.text.is_empty() {
            return;
        }
        let numeric = is_numeric(field.text);
        let is_word = !numeric && !is_missing(field.text);
        row.starts_with_word |= is_word && position == 0;
        row.width = position + 1;
        if columns.is_none_or(|columns| columns.is_parsed(position)) {
            row.numbers += usize::from(numeric);
            row.words += usize::from(is_word);
        }
    });
    row
}

impl<'a> Options<'a> {
    pub fn syntax(&self, delimiter: &'a [u8]) -> Syntax<'a> {
        Syntax::new(delimiter, self.comments, self.quote)
    }

    /// The delimiter that one line would have, on its own. A comma may be part of a number, so it comes late.
    fn delimiter_at(&self, cursor: Cursor) -> &'static [u8] {
        let line = cursor.clone().end_line();
        let under = |delimiter| survey(&mut cursor.clone(), &self.syntax(delimiter), None);
        let is_usable = |&delimiter: &&'static [u8]| {
            let byte = delimiter[0];
            let is_free = byte != self.notation.decimal && Some(byte) != self.notation.thousands;
            (is_free || byte == b',' && line.contains(&b'"')) && line.contains(&byte) && under(delimiter).full_width > 1
        };
        let tabs_only_align = || {
            let spaced = under(b"");
            line.windows(2).any(|pair| pair == b",\t") || (line.contains(&b' ') && spaced.numbers == spaced.width)
        };
        let candidates: [&[u8]; 4] = [b";", b"\t", b",", b"|"];
        let mut usable = candidates.into_iter().filter(is_usable);
        usable.find(|&delimiter| delimiter != b"\t" || !tabs_only_align()).unwrap_or(b"")
    }

    /// The syntax of the row that is most like data, and that row.
    pub fn model_row(&self, mut cursor: Cursor) -> (Syntax<'a>, Survey) {
        let (mut best, mut lines) = ((self.delimiter.unwrap_or(b""), Survey::default()), 0);
        while lines < MOST_LINES && !cursor.rest.is_empty() {
            let delimiter = self.delimiter.unwrap_or_else(|| self.delimiter_at(cursor));
            let row = survey(&mut cursor, &self.syntax(delimiter), None);
            lines += usize::from(row.width > 0);
            let is_sure = row.numbers > 0 && row.words == 0;
            // Rows of data may hold words too, and then the widest row with a number is the best sign.
            if is_sure || (row.numbers, row.width) > (best.1.numbers, best.1.width) && row.width > 0 {
                best = (delimiter, row);
            }
            if is_sure {
                break;
            }
        }
        (self.syntax(best.0), best.1)
    }

    /// Moves past the rows that can only be a title or a header. Any other is left to be read, or to fail.
    pub(super) fn skip_headings(
        &self,
        cursor: &mut Cursor,
        syntax: &Syntax,
        width: usize,
        columns: &Columns,
    ) -> Result<()> {
        let (mut next, mut heading, mut count) = (*cursor, None::<Survey>, 0);
        let reads_all = self.usecols.is_none() && !self.converts();
        while count < MOST_LINES && !next.rest.is_empty() {
            let start = next;
            let row = survey(&mut next, syntax, (!reads_all).then_some(columns));
            if row.width == 0 {
                continue;
            }
            let is_title = row.starts_with_word && row.width != width && (reads_all || row.width == 1);
            // Over a single column, "about 5" is as likely a value.
            if row.words > 0 && row.numbers == 0 || is_title && width > 1 {
                (heading, count) = (Some(row), count + 1);
                continue;
            }
            *cursor = start;
            return heading.map_or(Ok(()), |heading| self.check_against(&heading, &row, start));
        }
        Ok(())
    }

    /// Refuses a first row that its header says to read in another way.
    fn check_against(&self, heading: &Survey, row: &Survey, mut start: Cursor) -> Result<()> {
        let (number, line) = (start.line, start.end_line());
        let may_be_one_number = row.full_width == 2 && line.iter().all(|byte| b"0123456789,-".contains(byte));
        if heading.full_width == 1 && may_be_one_number && self.delimiter.is_none() {
            let fix = "pass { delimiter: \",\" } for two, or { decimal: \",\" } or { thousands: \",\" } for one";
            return Err(range_error!("line {number}: \"{}\" may be two numbers or one; {fix}", excerpt(line)));
        }
        if (row.width + 1..=row.full_width).contains(&heading.width) && self.usecols.is_none() && !self.keeps_empty() {
            let fix = "pass { fillingValues: NaN } with a float dtype, or usecols";
            return Err(range_error!("line {number}, column {}: \"\" is missing; {fix}", row.width));
        }
        Ok(())
    }
}
