//! Reads delimited text.

mod faults;
mod fields;
mod layout;
mod numbers;

use crate::append;
use fields::{Cursor, Field, Syntax};
pub use numbers::{Kind, Notation};
use numlane_link::error::Result;
use numlane_link::{filled, range_error};

pub struct Options<'a> {
    pub kind: Kind,
    pub notation: Notation,
    /// Empty for runs of white space, and `None` to work it out.
    pub delimiter: Option<&'a [u8]>,
    pub comments: &'a [&'a [u8]],
    pub quote: Option<u8>,
    /// `None` to skip whatever can only be a title or a header.
    pub skiprows: Option<usize>,
    pub max_rows: usize,
    pub usecols: Option<&'a [i32]>,
    /// Columns whose text is handed back, for the caller to convert.
    pub converted: &'a [i32],
    pub converts_all: bool,
    pub filling: Option<f64>,
}

impl Options<'_> {
    fn converts(&self) -> bool {
        self.converts_all || !self.converted.is_empty()
    }

    /// A delimiter at the end of each row makes no column, unless empty fields have been given a meaning.
    fn keeps_empty(&self) -> bool {
        self.converts() || self.filling.is_some()
    }
}

#[derive(Default)]
pub struct Table {
    pub rows: usize,
    pub columns: usize,
    /// Row by row. A field that is handed back is 0.
    pub values: Vec<u64>,
    /// For each field that is handed back: its line, its place in `converted`, its column in the result and its text,
    /// with a comma after each number and a NUL after the text.
    pub texts: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Skipped,
    Parsed,
    /// With its place in `converted`.
    HandedBack(usize),
}

/// What becomes of each field of a row.
struct Columns {
    uses: Vec<Use>,
    /// The fields that make a row of the result, in order.
    picks: Vec<usize>,
}

impl Columns {
    fn new(options: &Options, width: usize) -> Result<Self> {
        let resolve = |column: i32, option: &str| {
            let position = if column < 0 { width.checked_add_signed(column as isize) } else { Some(column as usize) };
            let fault = || range_error!("{option} names column {column}, but rows have {width}; check delimiter");
            position.filter(|&position| position < width).ok_or_else(fault)
        };
        let mut picks = filled(0, options.usecols.map_or(width, <[i32]>::len))?;
        let mut uses = filled(Use::Skipped, width)?;
        for (i, pick) in picks.iter_mut().enumerate() {
            *pick = options.usecols.map_or(Ok(i), |usecols| resolve(usecols[i], "usecols"))?;
            uses[*pick] = if options.converts_all { Use::HandedBack(0) } else { Use::Parsed };
        }
        for (i, &column) in options.converted.iter().enumerate() {
            let used = &mut uses[resolve(column, "converters")?];
            if *used == Use::Parsed {
                *used = Use::HandedBack(i);
            }
        }
        if options.usecols.is_some() {
            uses.truncate(picks.iter().max().map_or(0, |last| last + 1));
        }
        Ok(Self { uses, picks })
    }

    fn is_parsed(&self, position: usize) -> bool {
        self.uses.get(position) == Some(&Use::Parsed)
    }
}

struct Reader<'a> {
    options: &'a Options<'a>,
    syntax: Syntax<'a>,
    columns: Columns,
    /// Whether a number can be read before its field's end is known, since no marker could be taken for part of it.
    is_plain: bool,
    /// The current row, by field.
    row: Vec<numbers::Value>,
    /// The same for its text, or empty if none is handed back.
    held: Vec<Field<'a>>,
    scratch: Vec<u8>,
    table: Table,
}

impl<'a> Reader<'a> {
    /// Reads a field that is not a plain number.
    #[inline(never)]
    fn read_field(&mut self, field: Field<'a>, start: Cursor, position: usize) -> Result<()> {
        let &Options { kind, notation, filling, .. } = self.options;
        match self.columns.uses.get(position) {
            Some(Use::Parsed) => {
                let value = match filling {
                    Some(filling) if numbers::is_missing(field.text) => kind.of_float(filling),
                    _ => kind.parse(field.text, notation, &mut self.scratch),
                };
                self.row[position] = value.ok_or_else(|| self.unreadable(field.text, start, position))?;
            }
            Some(Use::HandedBack(_)) => self.held[position] = field,
            None if self.options.usecols.is_none() && !field.text.is_empty() => return Err(self.ragged(start)),
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    fn hand_back(&mut self, line: usize) -> Result<()> {
        let texts = &mut self.table.texts;
        for (column, &pick) in self.columns.picks.iter().enumerate() {
            let (Use::HandedBack(converter), field) = (self.columns.uses[pick], self.held[pick]) else { continue };
            append(texts, format!("{line},{converter},{column},").as_bytes())?;
            // Every second piece that ends in a quote is the second half of a doubled one.
            let pieces = field.text.split_inclusive(|&byte| field.quoted && Some(byte) == self.options.quote);
            for &byte in pieces.step_by(2).flatten() {
                append(texts, &[if byte == 0 { b' ' } else { byte }])?;
            }
            append(texts, &[0])?;
        }
        Ok(())
    }

    fn read_row(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let (start, kind) = (*cursor, self.options.kind);
        for position in 0.. {
            cursor.skip_spaces(&self.syntax);
            let quick =
                if self.is_plain && self.columns.is_parsed(position) { kind.leading(cursor.rest) } else { None };
            match quick {
                Some((word, len)) if cursor.take_if_field(len, &self.syntax) => self.row[position][0] = word,
                _ => {
                    let field = cursor.field(&self.syntax);
                    if position == 0 && field.text.is_empty() {
                        let mut next = start;
                        if layout::survey(&mut next, &self.syntax, None).width == 0 {
                            *cursor = next;
                            return Ok(());
                        }
                    }
                    self.read_field(field, start, position)?;
                }
            }
            if !cursor.advance(&self.syntax) {
                if position + 1 < self.row.len() {
                    return Err(self.ragged(start));
                }
                break;
            }
        }
        if !self.held.is_empty() {
            self.hand_back(start.line)?;
        }
        let values = &mut self.table.values;
        crate::reserve(values, self.columns.picks.len() * kind.words())?;
        for &pick in &self.columns.picks {
            values.push(self.row[pick][0]);
            if kind == Kind::Complex {
                values.push(self.row[pick][1]);
            }
        }
        self.table.rows += 1;
        Ok(())
    }
}

pub fn read(text: &[u8], options: &Options) -> Result<Table> {
    let mut cursor = Cursor::new(text);
    while cursor.line <= options.skiprows.unwrap_or(0) && !cursor.rest.is_empty() {
        cursor.end_line();
    }
    let (syntax, model) = options.model_row(cursor);
    if model.width == 0 {
        return Ok(Table { columns: options.usecols.map_or(1, <[i32]>::len), ..Table::default() });
    }
    let is_named = options.usecols.is_some_and(|usecols| usecols.iter().any(|&column| column >= model.width as i32));
    let columns =
        Columns::new(options, if options.keeps_empty() || is_named { model.full_width } else { model.width })?;
    if options.skiprows.is_none() {
        options.skip_headings(&mut cursor, &syntax, model.width, &columns)?;
    }
    let could_be_in_number = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let is_clear = |marker: &&[u8]| !marker.first().is_some_and(could_be_in_number);
    let is_plain = options.notation.decimal == b'.' && options.comments.iter().chain([&syntax.delimiter]).all(is_clear);
    let table = Table { columns: columns.picks.len(), ..Table::default() };
    let row = filled([0; 2], columns.uses.len())?;
    let held = filled(Field::default(), if options.converts() { row.len() } else { 0 })?;
    let mut reader = Reader { options, syntax, columns, is_plain, row, held, scratch: Vec::new(), table };
    while reader.table.rows < options.max_rows && !cursor.rest.is_empty() {
        reader.read_row(&mut cursor)?;
    }
    Ok(reader.table)
}
