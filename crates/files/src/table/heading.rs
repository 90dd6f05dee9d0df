//! Finds where a table's data starts. A line with the shape of the data is skipped only if it is the one header, and
//! where a line could be either, the text is refused.

use super::columns::{Columns, Use};
use super::fields::Cursor;
use super::sample::{Cell, Row, Sample};
use crate::excerpt;
use numlane_link::error::{Error, Result};
use numlane_link::range_error;

/// Moves past the remarks above a table, which start with `#` and a space. Gives the last one, after its mark.
pub fn skip_remarks<'a>(cursor: &mut Cursor<'a>) -> Option<Cursor<'a>> {
    let (mut next, mut last) = (*cursor, None);
    while !next.rest.is_empty() {
        let start = next;
        match next.end_line() {
            [b'#'] | [b'#', b' ' | b'#', ..] => {
                (*cursor, last) = (next, Some(Cursor { rest: &start.rest[1..], ..start }))
            }
            line if line.trim_ascii().is_empty() => {}
            _ => break,
        }
    }
    last
}

impl<'a> Sample<'a> {
    /// The position of the first row that is as wide as the table.
    fn first_full(&self) -> usize {
        let (width, cells) = (self.width(), self.cells());
        self.rows.iter().position(|row| row.width == width && row.cells.len() <= cells).unwrap_or(0)
    }

    fn count_below(&self, position: usize, test: fn(Cell) -> bool) -> usize {
        self.rows[position + 1..].iter().map(|row| row.count(test)).sum()
    }

    /// Whether a row's numbers are all years, over numbers that mostly are not.
    fn has_year_names(&self, position: usize) -> bool {
        let row = &self.rows[position];
        let are_all_years = row.has(Cell::Year) && !row.has(Cell::Number) && !row.has(Cell::Figures);
        are_all_years
            && 2 * self.count_below(position, |cell| cell == Cell::Year) < self.count_below(position, Cell::is_numeric)
    }

    /// Refuses `1,5` under one name, when nothing says that the comma is a delimiter.
    fn check_not_one_number(&self, position: usize) -> Result<()> {
        let mut start = self.rows[position].start;
        let (number, line) = (start.line, start.end_line());
        let is_under_one = position > 0 && self.rows[position - 1].cells.len() == 1;
        if !(self.is_guessed
            && is_under_one
            && self.cells() == 2
            && line.iter().all(|byte| b"0123456789,-".contains(byte)))
        {
            return Ok(());
        }
        let fix = "pass { delimiter: \",\" } for two, or { decimal: \",\" } or { thousands: \",\" } for one";
        Err(range_error!("line {number}: \"{}\" may be two numbers or one; {fix}", excerpt(line)))
    }

    /// For a table of numbers, which may or may not have a header: the rows above its data.
    pub fn heading_rows(&self, columns: &Columns, fills: bool) -> Result<usize> {
        let (width, cells, full) = (self.width(), self.cells(), self.first_full());
        let reads = |row: &Row, test: fn(Cell) -> bool| {
            columns.parsed().any(|i| test(*row.cells.get(i).unwrap_or(&Cell::Empty)))
        };
        let is_header = |row: &Row| {
            reads(row, |cell| cell == Cell::Word)
                && !reads(row, Cell::is_numeric)
                && !row.end.rest.trim_ascii().is_empty()
        };
        // Spreadsheets pad a title with empty cells, so above a header only the columns that are read give the shape.
        let may_be_data = |row: &Row| {
            let is_filled = row.cells.len() == cells && row.width > 1 && !reads(row, |cell| cell == Cell::Empty);
            is_filled || !reads(row, |cell| !cell.is_number())
        };
        if is_header(&self.rows[full]) && !self.rows[..full].iter().any(may_be_data) {
            return Ok(full + 1);
        }
        let is_title = |row: &&Row| {
            // Over a single column, "about 5" is as likely a value.
            let has_values = if width == 1 {
                row.count(Cell::is_numeric) > 0
            } else {
                !columns.are_all_parsed && reads(row, Cell::is_numeric)
            };
            row.cells.len() != cells && row.cells[0] == Cell::Word && !has_values
        };
        let titles = self.rows[..full].iter().take_while(is_title).count();
        let first = &self.rows[titles];
        if is_header(first) {
            return Ok(titles + 1);
        }
        self.check_not_one_number(titles)?;
        // The last two are the names that pandas gives columns, and a name over a column of row numbers.
        let is_over_number = self.rows.get(titles + 1).is_some_and(|next| next.cells[0].is_number());
        let may_be_header = !first.cells[0].is_numeric() && self.has_year_names(titles)
            || first.start.rest.starts_with(b",0,1")
            || first.cells[0] == Cell::Word && is_over_number && columns.uses[0] != Use::Converted;
        let fails = reads(first, |cell| cell == Cell::Word) || !fills && reads(first, Cell::is_gap);
        if may_be_header && !fails {
            let (line, above) = (first.start.line, first.start.line - 1);
            let fix = format_args!("pass {{ skiprows: {line} }} if it is a header, or {{ skiprows: {above} }} if not");
            return Err(range_error!("line {line} may be a header of numbers or a row of data; {fix}"));
        }
        Ok(titles)
    }

    /// For a table that is said to have no header: the rows above its data.
    pub fn title_rows(&self) -> usize {
        let is_text =
            |row: &Row| row.cells.len() == 1 || self.syntax.delimiter.is_empty() && row.count(Cell::is_numeric) == 0;
        // Spreadsheets pad a title with empty cells. Over a column of words, such a row is as likely to be data.
        let full = &self.rows[self.rows.iter().take_while(|row| row.width == 1).count()..];
        let starts_with_numbers = !full.is_empty() && full.iter().all(|row| row.cells[0] != Cell::Word);
        let is_padded = |row: &Row| row.width == 1 && (starts_with_numbers || row.start.rest.starts_with(b"sep="));
        let is_title = |row: &&Row| row.cells.len() != self.cells() && is_text(row) || is_padded(row);
        self.rows.iter().take_while(|row| row.cells[0] == Cell::Word && is_title(row)).count()
    }

    /// For a table that has a header: that row, and how many columns at the left it has no name for. `remark` is the last
    /// of those above the sample, which is where `savetxt` puts a header.
    pub fn header<'s>(&'s self, remark: Option<&'s Row<'a>>) -> Result<(&'s Row<'a>, usize)> {
        let (width, full) = (self.width(), self.first_full());
        let (above, first) = (&self.rows[..full], &self.rows[full]);
        let Some(last) = above.last().or(remark) else { return Ok((first, 0)) };

        // The header may be above `first` if it leaves columns unnamed: the last ones, or as R does, the row names.
        let is_words = |row: &&Row| row.has(Cell::Word) && row.count(Cell::is_numeric) == 0;
        let padded = above.iter().filter(is_words).find(|row| row.cells.len() == self.cells() && row.width > 1);
        let rival = padded.map(|row| (row, 0)).or_else(|| match width.checked_sub(last.width) {
            Some(0) if is_words(&last) => Some((last, 0)),
            Some(1) if is_words(&last) && last.width > 1 && full > 0 => Some((last, 1)),
            _ => None,
        });
        let has_gaps = first.cells[1..width].iter().any(|cell| cell.is_gap());
        if !has_gaps && (is_words(&first) || self.has_year_names(full)) {
            return match rival {
                Some((row, _)) if row.width > 1 && self.count_below(full, Cell::is_numeric) == 0 => {
                    Err(either(row, first))
                }
                _ => Ok((first, 0)),
            };
        }
        self.check_not_one_number(full)?;
        let is_under_title = first.has(Cell::Word) && (full == 0 || last.cells.len() == 1 && width > 2);
        rival.or(is_under_title.then_some((first, 0))).ok_or_else(|| either(last, first))
    }
}

#[cold]
fn either(upper: &Row, lower: &Row) -> Error {
    let [(a, a_width), (b, b_width)] = [upper, lower].map(|row| (row.start.line, row.width));
    let plural = if a_width == 1 { "" } else { "s" };
    range_error!(
        "the header may be line {a}, with {a_width} name{plural}, or line {b}, with {b_width}; give the header a name for each \
         column, or set skiprows to the number of lines above it, or pass {{ header: false }} if there is none"
    )
}
