//! Error messages that say why a row cannot be read, and which option would fix it. They never advise an option that
//! could drop data.

use super::columns::Use;
use super::fields::{Cursor, Syntax};
use super::numbers::{Notation, is_missing, is_numeric};
use super::reader::Reader;
use super::sample::{Cell, Row};
use crate::excerpt;
use numlane_link::error::{Error, Result};
use numlane_link::range_error;

const UTF_16: &str = "if the file is UTF-16, pass its bytes and { encoding: \"utf-16\" }";

impl<'a> Reader<'a> {
    fn row_from(&self, cursor: Cursor<'a>) -> Option<Row<'a>> {
        Row::next(cursor, self.syntax, self.notation).ok()?
    }

    /// Advice on how to skip a line that looks like a title, a header or a footnote. It is empty for any other line.
    fn leaving_out(&self, row: &Row<'a>, position: usize) -> String {
        let (line, rows, width, next) = (row.start.line, self.table.rows, self.columns.width, self.row_from(row.end));
        let is_over = |test: &dyn Fn(&Row) -> bool| !self.has_header && next.as_ref().is_some_and(test);
        let is_over_number = |next: &Row| next.cells.get(position).is_some_and(|cell| cell.is_number());
        let is_name =
            row.cells.get(position) == Some(&Cell::Word) || row.cells[0] != Cell::Word && !row.cells[0].is_number();
        let is_note =
            |row: &Row| row.cells[0] == Cell::Word && row.cells.len() != width && row.count(Cell::is_number) == 0;
        let mut rest = std::iter::successors(self.row_from(row.start), |row| self.row_from(row.end));
        match rows {
            0 if is_over(&|next| {
                is_name && is_over_number(next) || next.width == width && row.cells.len() != next.cells.len()
            }) =>
            {
                format!("; if the line is a title or a header, pass {{ skiprows: {line} }}")
            }
            1 if row.width > width && is_over(&|next| next.width == row.width) => {
                format!("; if the line before is a title, pass {{ skiprows: {} }}", line - 1)
            }
            1.. if rest.all(|row| is_note(&row)) => {
                format!("; if the table ends above this note, pass {{ maxRows: {rows} }}")
            }
            _ => String::new(),
        }
    }

    #[cold]
    pub fn ragged(&self, start: Cursor<'a>) -> Error {
        let Some(row) = self.row_from(start) else { return range_error!("line {} has too few columns", start.line) };
        let (line, needed) = (start.line, self.columns.uses.len());
        let (found, why) = if row.width > needed {
            (row.width, "a cell that holds the delimiter needs quotes")
        } else if self.options.assumes_comments && start.clone().end_line().contains(&b'#') {
            (row.cells.len(), "# starts a comment, unless you pass { comments: null }")
        } else {
            (row.cells.len(), "a missing cell still needs its delimiter")
        };
        let plural = if found == 1 { "" } else { "s" };
        range_error!(
            "line {line} has {found} column{plural}, not {needed}; {why}{}",
            self.leaving_out(&row, usize::MAX)
        )
    }

    #[cold]
    pub fn unreadable(&self, text: &[u8], start: Cursor<'a>, position: usize) -> Error {
        let mut fitting = Notation::among(Notation::others_reading(text));
        let row = self.row_from(start);
        let leaving_out = || row.as_ref().map(|row| self.leaving_out(row, position)).unwrap_or_default();
        let why = if is_missing(text) {
            format!("is missing; pass {{ fillingValues: NaN }} with a float dtype{}", leaving_out())
        } else if text.contains(&0) {
            format!("holds NUL; {UTF_16}")
        } else if self.notation.reads(text) {
            "does not fit the dtype; pass a wider dtype, or a float one".into()
        } else if let Some((first, options)) = fitting.next() {
            let rival = fitting
                .find(|(other, _)| other.decimal != first.decimal && text.iter().any(|byte| b",.".contains(byte)));
            format!(
                "is not a number here; pass {options}{}",
                rival.map(|(_, rival)| format!(" or {rival}")).unwrap_or_default()
            )
        } else {
            let below = row.as_ref().and_then(|row| self.row_from(row.end)?.cells.get(position).copied());
            let is_first = self.table.rows == 0;
            let advice = match below {
                Some(Cell::Word | Cell::Figures) if is_first && !is_numeric(text) => {
                    "use loadTable for columns of text, or name the others in usecols"
                }
                _ if is_first
                    && self.has_header
                    && row.as_ref().is_some_and(|row| row.count(Cell::is_numeric) == 0) =>
                {
                    "only one line is taken for the header; pass converters, or use loadTable"
                }
                _ => "pass converters, or use loadTable",
            };
            format!("is not a number; {advice}{}", leaving_out())
        };
        range_error!("line {}, column {position}: \"{}\" {why}", start.line, excerpt(text))
    }

    /// Fails if a comment would be a valid row with `#` as part of its first cell, such as the colour `#ff0000`.
    pub fn check_comment(&self, start: Cursor<'a>) -> Result<()> {
        let is_marked = matches!(start.rest, [b'#', next, ..] if !next.is_ascii_whitespace());
        if !is_marked || !self.options.assumes_comments || self.columns.uses[0] == Use::Parsed {
            return Ok(());
        }
        let row = Row::read(start, &Syntax::new(self.syntax.delimiter, &[], self.options.quote), self.notation)?;
        let is_value = |cell: Cell| cell.is_number() || cell.is_gap() && self.options.filling.is_some();
        if row.cells.len() != self.columns.width || !self.columns.parsed().all(|i| is_value(row.cells[i])) {
            return Ok(());
        }
        let (line, text) = (start.line, excerpt(start.clone().end_line()));
        let fix = "pass { comments: null } to read it, or { comments: \"#\" } if it is a comment";
        Err(range_error!("line {line}: \"{text}\" may be a row or a comment; {fix}"))
    }
}

/// Fails if the file is not delimited text at all, and says what it seems to be.
pub fn check_is_text(text: &[u8]) -> Result<()> {
    let what = match text {
        [b'P', b'K', 3, 4, ..] => "a zip archive, such as an .xlsx file; save the sheet as CSV, or use load for .npz",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "an .xls file; save the sheet as CSV",
        [0x1f, 0x8b, ..] => "compressed with gzip; pass it through a DecompressionStream",
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => "a .npy file; use load",
        _ if text.get(..14).is_some_and(|start| start.eq_ignore_ascii_case(b"<!doctype html")) => {
            "a web page; check the address that it came from"
        }
        _ if text.iter().take(16).any(|&byte| byte == 0) => return Err(range_error!("the file holds NUL; {UTF_16}")),
        _ => return Ok(()),
    };
    Err(range_error!("the file is {what}"))
}
