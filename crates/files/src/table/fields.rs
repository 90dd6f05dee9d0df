//! Splits text into rows and fields. CSV crates have neither runs of white space nor comments within a line.

use crate::append;
use numlane_link::error::Result;

/// What spreadsheets leave in a cell that has no number. These are values, though they start as comments do.
const CELL_ERRORS: [&[u8]; 7] = [b"#N/A", b"#DIV/0!", b"#VALUE!", b"#REF!", b"#NUM!", b"#NAME?", b"#NULL!"];

pub fn is_cell_error(text: &[u8]) -> bool {
    CELL_ERRORS.iter().any(|error| text.starts_with(error))
}

/// What a byte may be. Most are plain, and one look-up says so.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Plain,
    Space,
    Newline,
    /// The first byte of the delimiter or of a comment.
    Marker,
}

pub struct Syntax<'a> {
    /// Empty for runs of white space.
    pub delimiter: &'a [u8],
    comments: &'a [&'a [u8]],
    quote: Option<u8>,
    classes: [Class; 256],
}

impl<'a> Syntax<'a> {
    /// No comment is empty.
    pub fn new(delimiter: &'a [u8], comments: &'a [&'a [u8]], quote: Option<u8>) -> Self {
        let mut classes = [Class::Plain; 256];
        b" \t\x0b\x0c".iter().for_each(|&byte| classes[usize::from(byte)] = Class::Space);
        for &byte in comments.iter().chain([&delimiter]).filter_map(|marker| marker.first()) {
            classes[usize::from(byte)] = Class::Marker;
        }
        b"\r\n".iter().for_each(|&byte| classes[usize::from(byte)] = Class::Newline);
        Self { delimiter, comments, quote, classes }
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
    /// Without its quotes, or the spaces outside them. Quotes within are still doubled.
    pub text: &'a [u8],
    pub quoted: bool,
}

impl Field<'_> {
    /// Adds the text to `list`, with its quotes single and a NUL after it.
    #[inline]
    pub fn append_to(&self, list: &mut Vec<u8>, syntax: &Syntax) -> Result<()> {
        match syntax.quote.filter(|quote| self.quoted && self.text.contains(quote)) {
            None => append(list, self.text)?,
            // Every second piece that ends in a quote is the second half of a doubled one.
            Some(quote) => {
                self.text.split_inclusive(|&byte| byte == quote).step_by(2).try_for_each(|piece| append(list, piece))?
            }
        }
        append(list, &[0])
    }
}

/// A place in the text.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    /// From 1, as editors count.
    pub line: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), line: 1 }
    }

    /// Moves to the next line, and gives what was left of this one.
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

    /// Takes `len` bytes if they are a whole field.
    #[inline(always)]
    pub fn take_if_field(&mut self, len: usize, syntax: &Syntax) -> bool {
        let rest = &self.rest[len..];
        let whole = syntax.ends_field(rest);
        if whole {
            self.rest = rest;
        }
        whole
    }

    /// The length of a quoted field, if one starts here and is closed just before the field's end.
    fn quoted_len(&self, syntax: &Syntax) -> Option<usize> {
        let quote = syntax.quote.filter(|quote| self.rest.first() == Some(quote))?;
        let mut len = 1;
        loop {
            len += self.rest[len..].iter().position(|&byte| byte == quote)? + 1;
            if self.rest.get(len) != Some(&quote) {
                let mut after = Cursor { rest: &self.rest[len..], line: 0 };
                if !syntax.delimiter.is_empty() {
                    after.skip_spaces(syntax);
                }
                return syntax.ends_field(after.rest).then_some(len);
            }
            len += 1;
        }
    }

    /// Takes a field. A quote that is not closed in its place is an ordinary character, and so swallows nothing.
    pub fn field(&mut self, syntax: &Syntax) -> Field<'a> {
        self.skip_spaces(syntax);
        let quoted = self.quoted_len(syntax);
        let len = quoted.unwrap_or_else(|| (0..).find(|&len| syntax.ends_field(&self.rest[len..])).unwrap_or(0));
        let text;
        (text, self.rest) = self.rest.split_at(len);
        if quoted.is_none() {
            return Field { text: text.trim_ascii(), quoted: false };
        }
        self.line += text.iter().filter(|&&byte| byte == b'\n').count();
        Field { text: &text[1..len - 1], quoted: true }
    }

    /// After a field, moves to the row's next one, or gives false and moves to the next line.
    #[inline(always)]
    pub fn advance(&mut self, syntax: &Syntax) -> bool {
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

    /// Takes a row, and hands over each field.
    pub fn row(&mut self, syntax: &Syntax, visit: &mut dyn FnMut(Field<'a>) -> Result<()>) -> Result<()> {
        loop {
            visit(self.field(syntax))?;
            if !self.advance(syntax) {
                return Ok(());
            }
        }
    }

    /// Takes a row if all its fields are empty, and gives their number. A blank line or a comment has none.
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

    /// Leaves out the lines at the end that hold nothing but delimiters.
    pub fn trim_end(&mut self, syntax: &Syntax) {
        let is_content = |byte: &u8| !byte.is_ascii_whitespace() && !syntax.delimiter.contains(byte);
        let last = self.rest.iter().rposition(is_content);
        let end = last.map_or(0, |last| last + Cursor { rest: &self.rest[last..], line: 0 }.end_line().len());
        self.rest = &self.rest[..end];
    }
}
