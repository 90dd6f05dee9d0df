//! Reads delimited text.

mod columns;
mod faults;
mod fields;
mod heading;
mod numbers;
mod reader;
mod sample;
mod texts;

use crate::append;
use columns::{Columns, Use};
use fields::{Cursor, Field};
pub use numbers::{Kind, Notation};
use numlane_link::error::Result;
use reader::Reader;
use sample::{Row, Sample};
use texts::Texts;

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    /// There is one if the first row has words where numbers are to be read.
    Optional,
    Present,
    Absent,
}

pub struct Options<'a> {
    pub kind: Kind,
    pub notation: Notation,
    /// Whether the numbers may show that they are in another notation.
    pub detects_notation: bool,
    /// Empty for runs of white space, and `None` to work it out.
    pub delimiter: Option<&'a [u8]>,
    pub comments: &'a [&'a [u8]],
    /// Whether `comments` is only the default, so that a line that it hides may be data.
    pub assumes_comments: bool,
    pub quote: Option<u8>,
    /// `None` to skip whatever can only be a title or a header.
    pub skiprows: Option<usize>,
    pub header: Header,
    pub max_rows: usize,
    pub usecols: Option<&'a [i32]>,
    /// Columns whose text is handed back, for the caller to convert.
    pub converted: &'a [i32],
    pub converts_all: bool,
    pub filling: Option<f64>,
    /// Whether a column that is not all numbers is handed back as text, rather than refused.
    pub infers: bool,
}

impl Options<'_> {
    fn converts(&self) -> bool {
        self.converts_all || !self.converted.is_empty()
    }

    /// The value of a missing cell.
    fn gap(&self) -> Option<f64> {
        self.filling.or(self.infers.then_some(f64::NAN))
    }

    /// As in NumPy, rows need only have the columns that are picked by number.
    fn allows_ragged(&self) -> bool {
        self.usecols.is_some() && self.header == Header::Optional
    }

    /// A delimiter at the end of each row makes no column, unless empty fields have a meaning and no header names them.
    fn width(&self, sample: &Sample) -> usize {
        let is_picked =
            self.usecols.is_some_and(|usecols| usecols.iter().any(|&column| column >= sample.width() as i32));
        let keeps_empty = self.converts() || self.gap().is_some() || is_picked;
        if keeps_empty && self.header != Header::Present { sample.cells() } else { sample.width() }
    }
}

#[derive(Default)]
pub struct Table {
    pub rows: usize,
    columns: Columns,
    /// Row by row. A field that is handed back has no meaning here.
    pub values: Vec<u64>,
    /// The header's fields, and by field, the cells that are handed back.
    names: Texts,
    texts: Vec<Texts>,
    /// Where each row starts, if any column is converted.
    pub lines: Vec<usize>,
}

impl Table {
    /// All the text, and the list that js/files/text-table.ts takes it apart by: the rows, the fields in a row, the
    /// columns and the names, and then for each column its field, and its cells or -1 if it has numbers.
    pub fn text(&self) -> Result<(Vec<u8>, Vec<i32>)> {
        let Columns { picks, uses, width, .. } = &self.columns;
        let (mut text, mut index) = (Vec::new(), vec![self.rows as i32, *width as i32, picks.len() as i32]);
        self.names.write(&mut text, &mut index)?;
        for &pick in picks {
            append(&mut index, &[pick as i32])?;
            if uses[pick] == Use::Parsed {
                append(&mut index, &[-1])
            } else {
                self.texts[pick].write(&mut text, &mut index)
            }?;
        }
        Ok((text, index))
    }
}

pub fn read(text: &[u8], options: &Options) -> Result<Table> {
    faults::check_is_text(text)?;
    let mut top = Cursor::new(text);
    while top.line <= options.skiprows.unwrap_or(0) && !top.rest.is_empty() {
        top.end_line();
    }
    let finds_start = options.skiprows.is_none();
    let remark = if finds_start && options.header != Header::Optional { heading::skip_remarks(&mut top) } else { None };
    let sample = Sample::take(top, options)?;
    if sample.cells() == 0 {
        return Ok(Table::default());
    }
    let (syntax, columns) = (&sample.syntax, Columns::new(options, options.width(&sample))?);
    let after = |rows: usize| rows.checked_sub(1).map_or(top, |last| sample.rows[last].end);
    let (mut names, mut named) = (Texts::default(), 0);
    let mut start = match options.header {
        Header::Optional if finds_start => after(sample.heading_rows(&columns, options.filling.is_some())?),
        Header::Absent if finds_start => after(sample.title_rows()),
        Header::Optional | Header::Absent => top,
        Header::Present => {
            let remark = remark.map(|start| Row::read(start, syntax, options.notation)).transpose()?;
            let (header, unnamed) = if finds_start { sample.header(remark.as_ref())? } else { (&sample.rows[0], 0) };
            (0..unnamed).try_for_each(|_| names.push(Field::default()))?;
            header.start.clone().row(syntax, &mut |field| names.push(field))?;
            named = header.cells.len();
            header.end
        }
    };
    let has_header = start.line > 1 && (start.line > top.line || !finds_start);
    if options.infers && options.filling.is_none() {
        start.trim_end(syntax);
    }
    let read = |columns| Reader::new(options, syntax, columns, has_header)?.read(start);
    // What looked like a delimiter at the end of each row may start a column with no name, which is filled further down.
    let may_be_wider = named == sample.cells() && named > columns.width;
    let table =
        read(columns).or_else(|error| if may_be_wider { read(Columns::new(options, named)?) } else { Err(error) })?;
    Ok(Table { names, ..table })
}
