//! Samples a table's first rows to detect its delimiter and its number of columns.

use super::Options;
use super::fields::{Cursor, Syntax, len_before};
use super::numbers::{Kind, Notation, is_missing, is_numeric};
use crate::append;
use numlane_link::error::Result;
use std::cmp::Reverse;
use std::ops::Range;

/// The most rows to sample. A title is assumed to be shorter than this.
const MOST_ROWS: usize = 100;
/// Sampling stops after `ENOUGH_ROWS` consecutive rows with the same number of cells, or after three once it has read
/// `ENOUGH_BYTES`. Settings listed above a table look alike too, but seldom fill more than two cells. So for wider rows
/// with no empty cell at the end, `ENOUGH_FULL_ROWS` will do.
const ENOUGH_ROWS: usize = 32;
const ENOUGH_FULL_ROWS: usize = 8;
const ENOUGH_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Empty,
    Missing,
    Word,
    /// Text that starts like a number but is not one, such as a date or `$5`.
    Figures,
    Number,
    /// A number from 1700 to 2099, which may be a column's name.
    Year,
}

impl Cell {
    fn of(text: &[u8], notation: Notation, scratch: &mut Vec<u8>) -> Self {
        match text.trim_ascii() {
            [] => Self::Empty,
            [b'1', b'7'..=b'9', b'0'..=b'9', b'0'..=b'9'] | [b'2', b'0', b'0'..=b'9', b'0'..=b'9'] => Self::Year,
            text if is_missing(text) => Self::Missing,
            text if !is_numeric(text) => Self::Word,
            text if Kind::Float.parse(text, notation, scratch).is_some() => Self::Number,
            _ => Self::Figures,
        }
    }

    pub fn is_gap(self) -> bool {
        matches!(self, Self::Empty | Self::Missing)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number | Self::Year)
    }

    pub fn is_numeric(self) -> bool {
        self.is_number() || self == Self::Figures
    }
}

pub struct Row<'a> {
    pub start: Cursor<'a>,
    pub end: Cursor<'a>,
    /// A row has at least one cell.
    pub cells: Vec<Cell>,
    /// The number of cells, not counting empty ones at the end.
    pub width: usize,
}

impl<'a> Row<'a> {
    pub fn read(start: Cursor<'a>, syntax: &Syntax, notation: Notation) -> Result<Self> {
        let (mut end, mut cells, mut scratch) = (start, Vec::with_capacity(32), Vec::with_capacity(32));
        end.row(syntax, &mut |field| append(&mut cells, &[Cell::of(field.text, notation, &mut scratch)]))?;
        let width = cells.iter().rposition(|&cell| cell != Cell::Empty).map_or(0, |last| last + 1);
        Ok(Self { start, end, cells, width })
    }

    /// The first row from `cursor` that is not blank.
    pub fn next(mut cursor: Cursor<'a>, syntax: &Syntax, notation: Notation) -> Result<Option<Self>> {
        while !cursor.rest.is_empty() {
            let row = Self::read(cursor, syntax, notation)?;
            if row.width > 0 {
                return Ok(Some(row));
            }
            cursor = row.end;
        }
        Ok(None)
    }

    pub fn count(&self, test: fn(Cell) -> bool) -> usize {
        self.cells.iter().filter(|&&cell| test(cell)).count()
    }

    pub fn has(&self, cell: Cell) -> bool {
        self.cells.contains(&cell)
    }

    fn is_all_numbers(&self) -> bool {
        self.count(Cell::is_number) > 0 && !self.has(Cell::Word) && !self.has(Cell::Figures)
    }
}

pub struct Sample<'a> {
    pub syntax: Syntax<'a>,
    /// The sampled rows, without the blank ones.
    pub rows: Vec<Row<'a>>,
    /// The rows taken to be the table's body. Among runs of rows with equally many cells, it has the most numbers, or
    /// on a tie the most cells. A run that reaches a row of only numbers wins outright.
    run: Range<usize>,
    /// Whether the delimiter was detected, and not given by the user.
    pub is_guessed: bool,
    /// Whether the run ends in a row of only numbers, which is certainly data and so ends the sampling.
    is_sure: bool,
}

impl<'a> Sample<'a> {
    fn under(delimiter: &'a [u8], top: Cursor<'a>, options: &Options<'a>) -> Result<Self> {
        let syntax = Syntax::new(delimiter, options.comments, options.quote);
        let mut sample =
            Self { syntax, rows: Vec::new(), run: 0..0, is_guessed: options.delimiter.is_none(), is_sure: false };
        let (mut cursor, mut first, mut score, mut best) = (top, 0, (0, 0), (0, 0));
        while let Some(row) = Row::next(cursor, &sample.syntax, options.notation)? {
            let (count, cells) = (sample.rows.len() + 1, row.cells.len());
            if sample.rows.last().is_some_and(|last| last.cells.len() != cells) {
                if options.skiprows.is_some() {
                    break;
                }
                (first, score) = (count - 1, (0, 0));
            }
            score = (score.0 + row.count(Cell::is_numeric), score.1 + cells);
            let may_be_title = count == 1 && row.width == 1 && row.has(Cell::Year);
            (cursor, sample.is_sure) = (row.end, row.is_all_numbers() && !may_be_title);
            let enough = if top.rest.len() - cursor.rest.len() > ENOUGH_BYTES {
                3
            } else if row.width == cells && cells > 2 {
                ENOUGH_FULL_ROWS
            } else {
                ENOUGH_ROWS
            };
            sample.rows.push(row);
            if sample.is_sure || score >= best {
                (best, sample.run) = (score, first..count);
            }
            if sample.is_sure || count == MOST_ROWS || (cells > 1 && count - first >= enough) {
                break;
            }
        }
        Ok(sample)
    }

    /// Samples the table with the given delimiter, or else with the one that gives the longest run of like rows.
    pub fn take(top: Cursor<'a>, options: &Options<'a>) -> Result<Self> {
        let under = |delimiter| Self::under(delimiter, top, options);
        if let Some(delimiter) = options.delimiter {
            return under(delimiter);
        }
        let head = &top.rest[..top.rest.len().min(ENOUGH_BYTES)];
        let mut best: Option<Self> = None;
        // The earlier delimiter wins a tie. A comma may be part of a number, so it comes late.
        for delimiter in [b";", b"\t", b",", b"|"] {
            if len_before(head, [delimiter[0]; 2], 0) == head.len()
                || !options.notation.allows_delimiter(delimiter[0], head)
            {
                continue;
            }
            let sample = under(delimiter)?;
            let strength =
                |sample: &Self| (sample.is_sure, sample.run.len().min(ENOUGH_FULL_ROWS), Reverse(sample.run.start));
            if sample.cells() > 1
                && !sample.pads_commas()
                && best.as_ref().is_none_or(|best| strength(&sample) > strength(best))
            {
                best = Some(sample);
            }
        }
        match best {
            Some(tabbed) if tabbed.syntax.delimiter == b"\t" => {
                let spaced = under(b"")?;
                // The tabs are only for alignment if splitting on any white space reaches a row of numbers sooner, and
                // also suits the header.
                let is_sooner = spaced.is_sure && !(tabbed.is_sure && tabbed.rows.len() <= spaced.rows.len());
                Ok(if is_sooner && spaced.run.start <= tabbed.run.start { spaced } else { tabbed })
            }
            Some(lone) if lone.run.len() == 1 && !lone.is_sure => {
                let spaced = under(b"")?;
                Ok(if spaced.run.len() > 1 && !spaced.is_prose() { spaced } else { lone })
            }
            Some(best) => Ok(best),
            None => match under(b"")? {
                spaced if options.notation.thousands != Some(b' ') && !(options.infers && spaced.is_prose()) => {
                    Ok(spaced)
                }
                // The table has one column. Choose a delimiter anyway, so that one further down is reported as an error
                // and not read as text.
                _ => under(if options.notation.allows_delimiter(b',', head) { b"," } else { b"\t" }),
            },
        }
    }

    /// Whether the delimiter is a tab but each row has one after a comma, so that the tabs are only padding.
    fn pads_commas(&self) -> bool {
        let is_padded = |row: &Row| row.start.clone().end_line().windows(2).any(|pair| pair == b",\t");
        self.syntax.delimiter == b"\t" && self.run().iter().all(is_padded)
    }

    /// Whether spaces are more likely within the cells of one column, as in names or addresses, than between columns.
    fn is_prose(&self) -> bool {
        let is_numbered = |row: &Row| row.count(Cell::is_number) > 0;
        // A header that is one name short has no name for a column of row names.
        let is_header = |row: &Row| row.width > 1 && row.cells.len() + 1 == self.cells();
        let lacks_header =
            self.run.start > 0 && is_numbered(&self.run()[0]) && !is_header(&self.rows[self.run.start - 1]);
        self.cells() == 1 || !self.is_sure && (lacks_header || !self.run().iter().any(is_numbered))
    }

    pub fn run(&self) -> &[Row<'a>] {
        &self.rows[self.run.clone()]
    }

    /// The number of cells in each row of the table, or 0 if there is no table.
    pub fn cells(&self) -> usize {
        self.run().first().map_or(0, |row| row.cells.len())
    }

    /// As `cells`, but without the empty cells that trailing delimiters add to every row.
    pub fn width(&self) -> usize {
        self.run().iter().map(|row| row.width).max().unwrap_or(0)
    }
}
