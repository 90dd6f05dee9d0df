//! The loops behind numlane's files: zip archives, delimited text and byte order. Headers are read in js/files.
//!
//! A result whose size is not known beforehand is left in a [`Buffer`], which JavaScript copies and then releases.
//!
//! # Safety
//!
//! Whatever takes a [`Span`] is `unsafe`, and needs the invariant in that type's comment.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "the exports have the one contract above")]

mod crc;
mod digits;
mod printf;
mod table;
mod unzip;
mod zip;

use numlane_link::code::{BadCode, decode};
use numlane_link::done;
use numlane_link::error::{Result, out_of_memory};
use std::mem::ManuallyDrop;
use table::{Header, Kind, Notation};
use unzip::Member;

numlane_link::side_module!();

#[inline(always)]
fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    // Doubling fails from 1 GiB, although a list can reach 2 GiB. So fall back on a smaller step.
    list.try_reserve(more).or_else(|_| list.try_reserve_exact(more.max(list.len() / 16))).map_err(|_| out_of_memory())
}

fn append<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Result<()> {
    reserve(list, items.len())?;
    list.extend_from_slice(items);
    Ok(())
}

/// The first 40 bytes of some text from a file, made printable for an error message.
fn excerpt(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(40)]);
    start.chars().map(|each| if each.is_control() { ' ' } else { each }).collect()
}

/// An address and a number of bytes, as js/files/kernels.ts writes them.
///
/// Invariant: the bytes are valid for the whole call, are aligned for their elements, and do not overlap another span
/// that the call writes. JavaScript guarantees this.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Span {
    start: *mut u8,
    bytes: usize,
}

impl Span {
    /// `T` must be valid for any bits, as a number is.
    unsafe fn items<T>(&self) -> &[T] {
        // SAFETY: by `Span`'s invariant, the bytes are valid and aligned, and no other span writes them.
        unsafe { std::slice::from_raw_parts(self.start.cast(), self.bytes / size_of::<T>()) }
    }

    unsafe fn writable(&mut self) -> &mut [u8] {
        // SAFETY: by `Span`'s invariant, the bytes are valid and, since they are written, no other span overlaps them.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.bytes) }
    }
}

/// The parts of a `Vec` that JavaScript now owns, and frees with [`release`].
#[repr(C)]
pub struct Buffer {
    filled: Span,
    capacity: usize,
    align: usize,
}

impl<T: Copy> From<Vec<T>> for Buffer {
    fn from(list: Vec<T>) -> Self {
        let mut list = ManuallyDrop::new(list);
        let filled = Span { start: list.as_mut_ptr().cast(), bytes: size_of_val(&list[..]) };
        Self { filled, capacity: list.capacity() * size_of::<T>(), align: align_of::<T>() }
    }
}

/// # Safety
/// These are the fields of a [`Buffer`] that has not been released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn release(start: *mut u8, capacity: usize, align: usize) -> i32 {
    if capacity > 0 {
        // SAFETY: the arguments come from a live `Buffer`, so a `Vec` allocated `start` with this size and alignment.
        unsafe { std::alloc::dealloc(start, std::alloc::Layout::from_size_align_unchecked(capacity, align)) };
    }
    0
}

/// Copies elements of `width` bytes, which is 2, 4 or 8, with the bytes of each reversed.
#[unsafe(export_name = "swapBytes")]
pub unsafe extern "C" fn swap_bytes([from, to]: &mut [Span; 2], width: usize) -> i32 {
    fn swap<const N: usize>(from: &[u8], to: &mut [u8]) {
        for (to, from) in to.as_chunks_mut::<N>().0.iter_mut().zip(from.as_chunks::<N>().0) {
            *to = std::array::from_fn(|i| from[N - 1 - i]);
        }
    }
    let swap = match width {
        2 => swap::<2>,
        4 => swap::<4>,
        8 => swap::<8>,
        _ => return done(Err(BadCode { what: "width", code: width }.into())),
    };
    swap(from.items(), to.writable());
    0
}

#[unsafe(export_name = "listMembers")]
pub unsafe extern "C" fn list_members([archive]: &[Span; 1], members: &mut Buffer) -> i32 {
    done(unzip::list(archive.items()).map(|list| *members = list.into()))
}

/// Fills `out` with the first bytes of a member. If `whole`, fills it with the last bytes instead, and verifies the
/// member's checksum.
#[unsafe(export_name = "readMember")]
pub unsafe extern "C" fn read_member([archive, member, out]: &mut [Span; 3], whole: bool) -> i32 {
    let read = if whole { unzip::extract } else { unzip::peek };
    done(read(archive.items(), &member.items::<Member>()[0], out.writable()))
}

#[unsafe(export_name = "startArchive")]
pub extern "C" fn start_archive(writer: &mut *mut zip::Writer, compressed: bool, expected_bytes: usize) -> i32 {
    done(zip::Writer::new(compressed, expected_bytes).map(|made| *writer = Box::into_raw(Box::new(made))))
}

#[unsafe(export_name = "addMember")]
pub unsafe extern "C" fn add_member([name, header, elements]: &[Span; 3], writer: &mut zip::Writer) -> i32 {
    done(writer.add(&String::from_utf8_lossy(name.items()), [header.items(), elements.items()]))
}

/// Finishes the archive into `bytes`, or discards it if `bytes` is null.
#[unsafe(export_name = "endArchive")]
pub extern "C" fn end_archive(writer: Box<zip::Writer>, bytes: Option<&mut Buffer>) -> i32 {
    done(bytes.map_or(Ok(()), |bytes| writer.finish().map(|made| *bytes = made.into())))
}

/// The numeric options for reading a table, in the order of js/files/text-table.ts. -1 means that an option is not set.
#[repr(C)]
pub struct Settings {
    /// 0 for floats, 1 for `bool` and 2 for complex numbers; otherwise an integer's width, negative if it is signed.
    kind: i32,
    detects_delimiter: i32,
    decimal: i32,
    thousands: i32,
    quote: i32,
    skiprows: i32,
    max_rows: i32,
    picks_columns: i32,
    converts_all: i32,
    fills: i32,
    assumes_comments: i32,
    /// 1 if the table has a header, 0 if it has none, and -1 to detect it.
    header: i32,
    infers: i32,
}

/// `comments` holds the comment markers, separated by newlines. `results` receives four parts of a [`table::Table`]:
/// its values, its text, the index of that text, and its line numbers.
#[unsafe(export_name = "readTable")]
pub unsafe extern "C" fn read_table(
    [text, settings, delimiter, comments, usecols, converted]: &[Span; 6],
    results: &mut [Buffer; 4],
    filling: f64,
) -> i32 {
    let settings = &settings.items::<Settings>()[0];
    let comments: Vec<&[u8]> = comments.items().split(|&byte| byte == b'\n').filter(|each| !each.is_empty()).collect();
    let options = table::Options {
        kind: match settings.kind {
            0 => Kind::Float,
            1 => Kind::Bool,
            2 => Kind::Complex,
            bits if matches!(bits.unsigned_abs(), 8 | 16 | 32 | 64) => {
                Kind::Integer { bits: bits.unsigned_abs(), signed: bits < 0 }
            }
            code => return done(Err(BadCode { what: "kind of column", code: code as usize }.into())),
        },
        notation: Notation {
            decimal: settings.decimal.try_into().unwrap_or(b'.'),
            thousands: settings.thousands.try_into().ok(),
        },
        detects_notation: settings.infers != 0 && settings.decimal < 0 && settings.thousands < 0,
        delimiter: (settings.detects_delimiter == 0).then(|| delimiter.items()),
        comments: &comments,
        assumes_comments: settings.assumes_comments != 0,
        header: match settings.header {
            ..0 => Header::Optional,
            0 => Header::Absent,
            _ => Header::Present,
        },
        infers: settings.infers != 0,
        quote: settings.quote.try_into().ok(),
        skiprows: settings.skiprows.try_into().ok(),
        max_rows: settings.max_rows.try_into().unwrap_or(usize::MAX),
        usecols: (settings.picks_columns != 0).then(|| usecols.items()),
        converted: converted.items(),
        converts_all: settings.converts_all != 0,
        filling: (settings.fills != 0).then_some(filling),
    };
    done(table::read(text.items(), &options).and_then(|table| {
        let (text, index) = table.text()?;
        *results = [table.values.into(), text.into(), index.into(), table.lines.into()];
        Ok(())
    }))
}

#[unsafe(export_name = "writeTable")]
pub unsafe extern "C" fn write_table(
    [values, format]: &[Span; 2],
    text: &mut Buffer,
    source: usize,
    rows: usize,
    columns: usize,
) -> i32 {
    let source = decode("kind of number", &printf::Source::ALL, source).map_err(Into::into);
    let printed = source.and_then(|source| printf::print(values.items(), source, rows, columns, format.items()));
    done(printed.map(|made| *text = made.into()))
}
