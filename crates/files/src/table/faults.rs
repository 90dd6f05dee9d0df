//! Says why a row cannot be read, and which option would read it.

use super::Reader;
use super::fields::Cursor;
use super::layout::survey;
use super::numbers::{Kind, Notation, is_missing, is_numeric};
use crate::excerpt;
use numlane_link::error::Error;
use numlane_link::range_error;

impl Reader<'_> {
    /// For a row that may be no part of the table: how to leave it out, from the top or from the bottom.
    fn leave_out(&self, row: Cursor) -> String {
        match self.table.rows {
            0 => format!("if the line is a header, pass {{ skiprows: {} }}", row.line),
            1 => format!("if the lines before are a header, pass {{ skiprows: {} }}", row.line - 1),
            rows => format!("if the table ends before this line, pass {{ maxRows: {rows} }}"),
        }
    }

    #[cold]
    pub fn ragged(&self, row: Cursor) -> Error {
        let (line, found, needed) = (row.line, survey(&mut { row }, &self.syntax, None).width, self.row.len());
        let fix = self.leave_out(row);
        range_error!(
            "line {line} has {found} columns, not {needed}; pass usecols, fillingValues or delimiter, or, {fix}"
        )
    }

    #[cold]
    pub fn unreadable(&self, text: &[u8], row: Cursor, position: usize) -> Error {
        let reads =
            |decimal, thousands| Kind::Float.parse(text, Notation { decimal, thousands }, &mut Vec::new()).is_some();
        let other_notations = [
            (b',', None, "{ decimal: \",\" }"),
            (b'.', Some(b','), "{ thousands: \",\" }"),
            (b',', Some(b'.'), "{ decimal: \",\", thousands: \".\" }"),
            (b'.', Some(b' '), "{ thousands: \" \" }"),
            (b',', Some(b' '), "{ decimal: \",\", thousands: \" \" }"),
            (b'.', Some(b'\''), "{ thousands: \"'\" }"),
        ];
        let fitting = other_notations.iter().find(|each| reads(each.0, each.1)).map(|each| each.2);
        let Notation { decimal, thousands } = self.options.notation;
        let why = if is_missing(text) {
            format!(
                "is missing; pass {{ fillingValues: NaN }} with a float dtype, or usecols, or, {}",
                self.leave_out(row)
            )
        } else if text.contains(&0) {
            "holds NUL; if the file is UTF-16, pass its bytes and { encoding: \"utf-16\" }".into()
        } else if reads(decimal, thousands) {
            "does not fit the dtype; pass a wider dtype, or a float one".into()
        } else if let Some(first) = fitting {
            let is_ambiguous = reads(b',', None) && reads(b'.', Some(b','));
            let other = if is_ambiguous { " or { thousands: \",\" }" } else { "" };
            // The first row, which set the delimiter, may have been a title.
            let title = if self.table.rows == 1 { format!(", or, {}", self.leave_out(row)) } else { String::new() };
            format!("is not a number here; pass {first}{other}{title}")
        } else {
            let options = if is_numeric(text) { "converters, usecols or delimiter" } else { "usecols or converters" };
            format!("is not a number; pass {options}, or, {}", self.leave_out(row))
        };
        range_error!("line {}, column {position}: \"{}\" {why}", row.line, excerpt(text))
    }
}
