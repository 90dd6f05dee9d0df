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
    /// The table has a header if its first row has words in the columns that are read as numbers.
    Optional,
    Present,
    Absent,
}

pub struct Options<'a> {
    pub kind: Kind,
    pub notation: Notation,
    /// Whether to switch to another notation, such as decimal commas, if the numbers use one.
    pub detects_notation: bool,
    /// An empty delimiter means any run of white space. `None` means to detect the delimiter.
    pub delimiter: Option<&'a [u8]>,
    pub comments: &'a [&'a [u8]],
    /// Whether `comments` is the default and not the user's choice, in which case an apparent comment may be data.
    pub assumes_comments: bool,
    pub quote: Option<u8>,
    /// `None` means to skip the lines that can only be a title or a header.
    pub skiprows: Option<usize>,
    pub header: Header,
    pub max_rows: usize,
    pub usecols: Option<&'a [i32]>,
    /// The columns that are returned as text, for the caller to convert.
    pub converted: &'a [i32],
    pub converts_all: bool,
    pub filling: Option<f64>,
    /// Whether a column that is not all numbers is returned as text. Otherwise it is an error.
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

    /// As in NumPy, with `usecols` a row needs only enough fields for the selected columns.
    fn allows_ragged(&self) -> bool {
        self.usecols.is_some() && self.header == Header::Optional
    }

    /// The number of columns. A trailing delimiter on every row adds an empty column only if that would be converted,
    /// filled or selected, and the table is not known to have a header.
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
    /// The values, row by row. The entries for a column that is returned as text are meaningless.
    pub values: Vec<u64>,
    /// The header's names, and for each field the cells that are returned as text.
    names: Texts,
    texts: Vec<Texts>,
    /// The line number of each row, if any column is converted.
    pub lines: Vec<usize>,
}

impl Table {
    /// Returns all the text, and an index that js/files/text-table.ts uses to split it. The index has the numbers of
    /// rows, of fields in a row and of result columns, and then the names. Then, for each column, it has the field's
    /// position, followed by the column's cells or by -1 if it is numeric.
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
    // An apparent trailing delimiter may start an unnamed column that has values further down. So if reading fails, try
    // again with that column.
    let may_be_wider = named == sample.cells() && named > columns.width;
    let table =
        read(columns).or_else(|error| if may_be_wider { read(Columns::new(options, named)?) } else { Err(error) })?;
    Ok(Table { names, ..table })
}
