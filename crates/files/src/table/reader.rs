//! Reads the rows of a table whose shape is known.

use super::columns::{Columns, Use};
use super::fields::{Cursor, Field, Syntax};
use super::numbers::{self, Kind, Notation, Value};
use super::texts::Texts;
use super::{Options, Table};
use crate::{append, reserve};
use numlane_link::error::Result;
use numlane_link::filled;

pub struct Reader<'a> {
    pub options: &'a Options<'a>,
    pub syntax: &'a Syntax<'a>,
    pub notation: Notation,
    pub columns: Columns,
    /// Whether a line above the data has been taken for its header.
    pub has_header: bool,
    /// Set while the notation is unconfirmed. A number in another notation clears it, which stops the reading.
    doubts_notation: bool,
    /// Whether a number can be parsed before its field's end is found. That needs a decimal point, and no delimiter or
    /// comment marker that could be part of a number.
    is_plain: bool,
    /// The current row's values, one for each field.
    row: Vec<Value>,
    /// For each field, whether an integer in that column has been rounded to fit a float.
    is_rounded: Vec<bool>,
    scratch: Vec<u8>,
    /// How many of the first rows must be read again, because a column was found to hold text only after them.
    rows_to_redo: usize,
    pub table: Table,
}

impl<'a> Reader<'a> {
    pub fn new(options: &'a Options, syntax: &'a Syntax, columns: Columns, has_header: bool) -> Result<Self> {
        let notation = options.notation;
        let could_be_in_number = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let is_clear = |marker: &&[u8]| !marker.first().is_some_and(could_be_in_number);
        let is_plain = notation.decimal == b'.' && options.comments.iter().chain([&syntax.delimiter]).all(is_clear);
        let (row, is_rounded) = (filled([0; 2], columns.uses.len())?, filled(false, columns.uses.len())?);
        let table = Table::default();
        Ok(Self {
            options,
            syntax,
            notation,
            columns,
            has_header,
            doubts_notation: false,
            is_plain,
            row,
            is_rounded,
            scratch: Vec::new(),
            rows_to_redo: 0,
            table,
        })
    }

    /// Reads every row from `start`.
    pub fn read(mut self, start: Cursor<'a>) -> Result<Table> {
        self.doubts_notation = self.options.detects_notation;
        let stop = self.read_rows(start, self.options.max_rows)?;
        if self.options.detects_notation && !self.doubts_notation {
            self.notation = notation_of(start, stop.line, self.syntax)?.unwrap_or(self.notation);
            self.is_plain &= self.notation.decimal == b'.';
            self.columns.uses.iter_mut().filter(|used| **used == Use::Text).for_each(|used| *used = Use::Parsed);
            (self.table, self.rows_to_redo) = (Table::default(), 0);
            self.read_rows(start, self.options.max_rows)?;
        }
        self.doubts_notation = false;
        if self.options.infers {
            self.keep_identifiers();
        }
        if self.rows_to_redo > 0 {
            // A column that turned out to hold text lacks the cells above its first text cell, so reread those rows.
            let (whole, rows) = (std::mem::take(&mut self.table), self.rows_to_redo);
            self.read_rows(start, rows)?;
            let upper = std::mem::replace(&mut self.table, whole).texts;
            for ((texts, upper), used) in self.table.texts.iter_mut().zip(upper).zip(&self.columns.uses) {
                if *used == Use::Text {
                    texts.complete(upper, self.table.rows)?;
                }
            }
        }
        Ok(Table { columns: self.columns, ..self.table })
    }

    /// Switches a column of integers to text if floats would round any of them, as they would long identifiers.
    fn keep_identifiers(&mut self) {
        let Columns { picks, uses, .. } = &mut self.columns;
        for (column, &pick) in picks.iter().enumerate().filter(|&(_, &pick)| self.is_rounded[pick]) {
            let mut values =
                self.table.values.iter().skip(column).step_by(picks.len()).map(|&word| f64::from_bits(word));
            if uses[pick] == Use::Parsed && !values.any(|value| value.fract().abs() > 0.0) {
                (uses[pick], self.rows_to_redo) = (Use::Text, self.table.rows);
            }
        }
    }

    #[inline(never)]
    fn read_rows(&mut self, mut cursor: Cursor<'a>, most: usize) -> Result<Cursor<'a>> {
        self.table.texts =
            filled(Texts::default(), if self.options.infers || self.options.converts() { self.row.len() } else { 0 })?;
        let doubted = self.doubts_notation;
        while self.table.rows < most && !cursor.rest.is_empty() && self.doubts_notation == doubted {
            self.read_row(&mut cursor)?;
        }
        Ok(cursor)
    }

    #[inline(always)]
    fn read_row(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let (start, syntax, &Options { kind, infers, .. }) = (*cursor, self.syntax, self.options);
        for position in 0.. {
            cursor.skip_spaces(syntax);
            let used = self.columns.uses.get(position).copied();
            let quick = if self.is_plain && used == Some(Use::Parsed) { kind.leading(cursor.rest) } else { None };
            match quick.filter(|&(_, len)| len < 16 || !infers || !numbers::is_long_integer(&cursor.rest[..len])) {
                Some((word, len)) if cursor.take_if_field(len, syntax) => self.row[position][0] = word,
                _ => {
                    let field = cursor.field(syntax);
                    if position == 0
                        && field.text.trim_ascii().is_empty()
                        && let Some(next) = self.after_blank(start)?
                    {
                        *cursor = next;
                        return Ok(());
                    }
                    match used {
                        Some(Use::Text) => self.table.texts[position].push(field)?,
                        Some(Use::Skipped) => {}
                        _ => self.read_field(field, start, position)?,
                    }
                }
            }
            if !cursor.advance(syntax) {
                if position + 1 < self.row.len() {
                    return Err(self.ragged(start));
                }
                break;
            }
        }
        if self.options.converts() {
            append(&mut self.table.lines, &[start.line])?;
        }
        let values = &mut self.table.values;
        reserve(values, self.columns.picks.len() * kind.words())?;
        for &pick in &self.columns.picks {
            values.push(self.row[pick][0]);
            if kind == Kind::Complex {
                values.push(self.row[pick][1]);
            }
        }
        self.table.rows += 1;
        Ok(())
    }

    /// If the line at `start` is not a row, returns the start of the next line. A full line of empty cells does count
    /// as a row if missing cells have a fill value.
    #[inline(never)]
    fn after_blank(&self, start: Cursor<'a>) -> Result<Option<Cursor<'a>>> {
        let mut next = start;
        match next.empty_row(self.syntax) {
            Some(0) => self.check_comment(start).map(|()| Some(next)),
            Some(cells) if cells < self.columns.width || self.options.gap().is_none() => Ok(Some(next)),
            _ => Ok(None),
        }
    }

    /// The slow path, for a field that is not a plain number.
    #[inline(never)]
    fn read_field(&mut self, mut field: Field<'a>, start: Cursor, position: usize) -> Result<()> {
        let text = field.text.trim_ascii();
        match self.columns.uses.get(position) {
            Some(Use::Parsed) => {
                if let Some(value) = self.value_of(text) {
                    self.row[position] = value;
                    self.is_rounded[position] |= self.options.kind == Kind::Float && numbers::is_long_integer(text);
                    return Ok(());
                }
                if !self.options.infers || !self.is_text(text) {
                    return Err(self.unreadable(text, start, position));
                }
                (self.columns.uses[position], self.rows_to_redo) = (Use::Text, self.table.rows);
                self.doubts_notation &= self.notation.reads(text) || Notation::others_reading(text) == 0;
            }
            Some(Use::Converted) => field = field.trimmed(),
            None if !self.options.allows_ragged() && !text.is_empty() => return Err(self.ragged(start)),
            _ => return Ok(()),
        }
        self.table.texts[position].push(field)
    }

    fn value_of(&mut self, text: &[u8]) -> Option<Value> {
        let &Options { kind, infers, .. } = self.options;
        match self.options.gap() {
            Some(gap) if numbers::is_missing(text) => kind.of_float(gap),
            _ if infers && numbers::truth(text).is_some() => None,
            _ => kind.parse(text, self.notation, &mut self.scratch),
        }
    }

    /// Whether a field that failed to parse is text, and not a missing value or a number that the dtype cannot hold.
    fn is_text(&self, text: &[u8]) -> bool {
        self.options.kind == Kind::Float
            || numbers::truth(text).is_some()
            || !(numbers::is_missing(text) || self.notation.reads(text))
    }
}

/// Finds the notation that parses every number from `cursor` to a little past `line`. Returns `None` if there is none,
/// or if the decimal separator is ambiguous.
fn notation_of(mut cursor: Cursor, line: usize, syntax: &Syntax) -> Result<Option<Notation>> {
    const FURTHER_LINES: usize = 200;
    let mut fitting = u32::MAX;
    while cursor.line < line + FURTHER_LINES && !cursor.rest.is_empty() {
        cursor.row(syntax, &mut |field| {
            let own = Notation::others_reading(field.text);
            fitting &= if own == 0 { u32::MAX } else { own };
            Ok(())
        })?;
    }
    let mut notations = Notation::among(fitting).map(|(notation, _)| notation);
    let only = notations.next().filter(|first| notations.all(|other| other.decimal == first.decimal));
    // If the delimiter is a comma, a quoted "1,2" is more likely a list than a decimal.
    Ok(only.filter(|notation| syntax.delimiter != [notation.decimal]))
}
