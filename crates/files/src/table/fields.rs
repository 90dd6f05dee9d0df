//! Splits text into rows and fields. The CSV crates support neither runs of white space as a delimiter nor comments
//! that start within a line.

use numlane_link::error::Result;
use wide::u8x16;

/// Spreadsheet error values. They start with `#`, but are cells and not comments.
const CELL_ERRORS: [&[u8]; 7] = [b"#N/A", b"#DIV/0!", b"#VALUE!", b"#REF!", b"#NUM!", b"#NAME?", b"#NULL!"];

pub fn is_cell_error(text: &[u8]) -> bool {
    CELL_ERRORS.iter().any(|error| text.starts_with(error))
}

/// A byte's role in the syntax. Most bytes are plain, which takes one table lookup to find.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Plain,
    Space,
    Newline,
    /// The first byte of the delimiter or of a comment.
    Marker,
}

pub struct Syntax<'a> {
    /// An empty delimiter means any run of white space.
    pub delimiter: &'a [u8],
    comments: &'a [&'a [u8]],
    quote: Option<u8>,
    classes: [Class; 256],
    /// For the SIMD scan: a field can end only at one of the two bytes, or at a byte no greater than the third.
    stops: ([u8; 2], u8),
}

impl<'a> Syntax<'a> {
    /// Each comment marker must have at least one byte.
    pub fn new(delimiter: &'a [u8], comments: &'a [&'a [u8]], quote: Option<u8>) -> Self {
        let mut classes = [Class::Plain; 256];
        b" \t\x0b\x0c".iter().for_each(|&byte| classes[usize::from(byte)] = Class::Space);
        for &byte in comments.iter().chain([&delimiter]).filter_map(|marker| marker.first()) {
            classes[usize::from(byte)] = Class::Marker;
        }
        b"\r\n".iter().for_each(|&byte| classes[usize::from(byte)] = Class::Newline);
        let marks = [delimiter, comments.first().unwrap_or(&delimiter)].map(|marker| *marker.first().unwrap_or(&0));
        let low = if comments.len() > 1 {
            u8::MAX
        } else if delimiter.is_empty() {
            b' '
        } else {
            b'\r'
        };
        Self { delimiter, comments, quote, classes, stops: (marks, low) }
    }

    #[inline(always)]
    fn class(&self, text: &[u8]) -> Class {
        text.first().map_or(Class::Newline, |&byte| self.classes[usize::from(byte)])
    }

    #[inline(always)]
    fn is_delimiter(&self, text: &[u8]) -> bool {
        match self.delimiter {
            [] => false,
            [only] => text.first() == Some(only),
            several => text.starts_with(several),
        }
    }

    fn is_comment(&self, text: &[u8]) -> bool {
        self.comments.iter().any(|comment| text.starts_with(comment)) && !is_cell_error(text)
    }

    /// Whether an unquoted field stops where `text` starts.
    #[inline(always)]
    fn ends_field(&self, text: &[u8]) -> bool {
        match self.class(text) {
            Class::Plain => false,
            Class::Space => self.delimiter.is_empty(),
            Class::Newline => true,
            Class::Marker => self.is_delimiter(text) || self.is_comment(text),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Field<'a> {
    /// The field without its quotes, or the spaces outside them.
    pub text: &'a [u8],
    /// The input from the start of `text` to its end, so that a fixed-size load can read past the field.
    pub onward: &'a [u8],
    pub quoted: bool,
    /// The quote character, if `text` contains escaped quotes. They are still doubled.
    pub doubled: Option<u8>,
}

impl Field<'_> {
    #[inline(always)]
    pub fn trimmed(self) -> Self {
        let text = self.text.trim_ascii_start();
        Self { text: text.trim_ascii_end(), onward: &self.onward[self.text.len() - text.len()..], ..self }
    }
}

/// The number of bytes in `text` before the first that is one of `marks` or is no greater than `low`.
#[inline(always)]
pub fn len_before(text: &[u8], marks: [u8; 2], low: u8) -> usize {
    let (groups, rest) = text.as_chunks::<16>();
    for (i, &group) in groups.iter().enumerate() {
        let group = u8x16::from(group);
        let [first, second] = marks.map(|mark| group.simd_eq(u8x16::splat(mark)));
        let found = (first | second | group.min(u8x16::splat(low)).simd_eq(group)).to_bitmask();
        if found != 0 {
            return 16 * i + found.trailing_zeros() as usize;
        }
    }
    16 * groups.len() + rest.iter().take_while(|&byte| *byte > low && !marks.contains(byte)).count()
}

/// A place in the text.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    /// The line number, counted from 1.
    pub line: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), line: 1 }
    }

    /// Moves to the next line, and returns the rest of this one.
    #[inline(always)]
    pub fn end_line(&mut self) -> &'a [u8] {
        let len = self.rest.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(len);
        self.rest = if let [b'\r', b'\n', rest @ ..] | [_, rest @ ..] = rest { rest } else { rest };
        self.line += 1;
        line
    }

    #[inline(always)]
    pub fn skip_spaces(&mut self, syntax: &Syntax) {
        while syntax.class(self.rest) == Class::Space {
            self.rest = &self.rest[1..];
        }
    }

    /// Consumes `len` bytes if the field ends right after them. Returns whether it did.
    #[inline(always)]
    pub fn take_if_field(&mut self, len: usize, syntax: &Syntax) -> bool {
        let rest = &self.rest[len..];
        let whole = syntax.ends_field(rest);
        if whole {
            self.rest = rest;
        }
        whole
    }

    /// Consumes a quoted field. Returns `None` unless the field ends at its closing quote.
    #[inline(never)]
    fn quoted_field(&mut self, quote: u8, syntax: &Syntax) -> Option<Field<'a>> {
        let (onward, mut len, mut line, mut doubled) = (&self.rest[1..], 0, self.line, None);
        loop {
            len += len_before(&onward[len..], [quote, b'\n'], 0);
            match onward[len..] {
                [] => return None,
                [first, second, ..] if first == quote && second == quote => (len, doubled) = (len + 2, Some(quote)),
                [first, ..] if first == quote => break,
                [first, ..] => (len, line) = (len + 1, line + usize::from(first == b'\n')),
            }
        }
        let mut after = Cursor { rest: &onward[len + 1..], line };
        if !syntax.delimiter.is_empty() {
            after.skip_spaces(syntax);
        }
        syntax.ends_field(after.rest).then(|| {
            *self = after;
            Field { text: &onward[..len], onward, quoted: true, doubled }
        })
    }

    /// Consumes a field. An opening quote with no match at the end of a field is an ordinary character, so a stray
    /// quote cannot swallow later rows.
    #[inline(always)]
    pub fn field(&mut self, syntax: &Syntax) -> Field<'a> {
        self.skip_spaces(syntax);
        if let Some(quote) = syntax.quote
            && self.rest.first() == Some(&quote)
            && let Some(field) = self.quoted_field(quote, syntax)
        {
            return field;
        }
        let (onward, (marks, low), mut len) = (self.rest, syntax.stops, 0);
        loop {
            len += len_before(&onward[len..], marks, low);
            if syntax.ends_field(&onward[len..]) {
                self.rest = &onward[len..];
                return Field { text: onward[..len].trim_ascii_end(), onward, quoted: false, doubled: None };
            }
            len += 1;
        }
    }

    /// After a field, moves to the row's next field. At the end of the row, moves to the next line and returns false.
    #[inline(always)]
    pub fn advance(&mut self, syntax: &Syntax) -> bool {
        if let ([only], [first, rest @ ..]) = (syntax.delimiter, self.rest)
            && only == first
        {
            self.rest = rest;
            return true;
        }
        self.skip_spaces(syntax);
        if syntax.is_delimiter(self.rest) {
            self.rest = &self.rest[syntax.delimiter.len()..];
            return true;
        }
        let more = syntax.delimiter.is_empty() && !syntax.ends_field(self.rest);
        if !more {
            self.end_line();
        }
        more
    }

    /// Consumes a row, and calls `visit` with each field.
    pub fn row(&mut self, syntax: &Syntax, visit: &mut dyn FnMut(Field<'a>) -> Result<()>) -> Result<()> {
        loop {
            visit(self.field(syntax))?;
            if !self.advance(syntax) {
                return Ok(());
            }
        }
    }

    /// Consumes a row if all its fields are empty, and returns their number. That is 0 for a blank line or a comment.
    pub fn empty_row(&mut self, syntax: &Syntax) -> Option<usize> {
        let mut next = *self;
        for count in 1.. {
            let field = next.field(syntax);
            if !field.text.trim_ascii().is_empty() {
                break;
            }
            if !next.advance(syntax) {
                *self = next;
                return Some(if count > 1 || field.quoted { count } else { 0 });
            }
        }
        None
    }

    /// Drops the trailing lines that hold only delimiters and white space.
    pub fn trim_end(&mut self, syntax: &Syntax) {
        let is_content = |byte: &u8| !byte.is_ascii_whitespace() && !syntax.delimiter.contains(byte);
        let last = self.rest.iter().rposition(is_content);
        let end = last.map_or(0, |last| last + Cursor { rest: &self.rest[last..], line: 0 }.end_line().len());
        self.rest = &self.rest[..end];
    }
}
