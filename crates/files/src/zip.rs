//! Writes a zip archive, one file at a time. Section numbers are those of PKWARE's APPNOTE.TXT.
//!
//! rawzip's writer always puts a file's sizes after its data, which Java's `ZipInputStream` refuses for a stored file.

use crate::append;
use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, TDEFLStatus, compress_to_output, create_comp_flags_from_zip_params,
};
use numlane_link::error::{Result, out_of_memory};
use numlane_link::range_error;

/// The fastest compression level, since the call blocks the page and floats from measurements compress no better at
/// higher ones.
const LEVEL: i32 = 1;

const VERSION: u64 = 20;
const ZIP64_VERSION: u64 = 45;
const UTF8_NAME: u64 = 1 << 11;
const STORED: u64 = 0;
const DEFLATED: u64 = 8;
/// Every file is dated 1 January 1980, the earliest date in a zip, so that the same arrays give the same bytes.
const DATE: u64 = 1 << 5 | 1;
/// The offset of the compressed size in a local file header.
const COMPRESSED_SIZE_AT: usize = 18;

/// Appends a signature, and then little-endian fields, each given as a value and a width in bytes.
fn put(list: &mut Vec<u8>, signature: &[u8], fields: &[(u64, usize)]) -> Result<()> {
    append(list, signature)?;
    fields.iter().try_for_each(|&(value, width)| append(list, &value.to_le_bytes()[..width]))
}

/// A `Vec` cannot reach 2 GiB in wasm, so sizes and offsets fit their 32-bit fields. Only the number of files may need
/// Zip64.
pub struct Writer {
    files: Vec<u8>,
    directory: Vec<u8>,
    count: u64,
    compressed: bool,
}

impl Writer {
    pub fn new(compressed: bool, expected_bytes: usize) -> Result<Self> {
        let mut files = Vec::new();
        files.try_reserve_exact(expected_bytes).map_err(|_| out_of_memory())?;
        Ok(Self { files, directory: Vec::new(), count: 0, compressed })
    }

    /// Adds a file whose contents are the two `parts`, concatenated.
    pub fn add(&mut self, name: &str, parts: [&[u8]; 2]) -> Result<()> {
        if name.len() > 0xffff || name.contains('\0') {
            return Err(range_error!("a zip archive cannot hold the name \"{}\"", crate::excerpt(name.as_bytes())));
        }
        let crc = parts.into_iter().fold(0, crate::crc::extend);
        let size = parts[0].len() as u64 + parts[1].len() as u64;
        let flags = if name.is_ascii() { 0 } else { UTF8_NAME };
        let method = if self.compressed { DEFLATED } else { STORED };
        let start = self.files.len();

        // The local file header (4.3.7). The time and the extra field's length are zero. The compressed size is filled
        // in below.
        put(&mut self.files, b"PK\x03\x04", &[(VERSION, 2), (flags, 2), (method, 2), (0, 2), (DATE, 2)])?;
        put(&mut self.files, b"", &[(crc.into(), 4), (0, 4), (size, 4), (name.len() as u64, 2), (0, 2)])?;
        let fields = start + 4..self.files.len();
        append(&mut self.files, name.as_bytes())?;
        let data = self.files.len();
        if self.compressed {
            deflate(parts, &mut self.files)?;
        } else {
            parts.iter().try_for_each(|part| append(&mut self.files, part))?;
        }
        let written = (self.files.len() - data) as u32;
        self.files[start + COMPRESSED_SIZE_AT..][..4].copy_from_slice(&written.to_le_bytes());

        // The central directory header (4.3.12) repeats those fields. It has no comment, disk number or attributes.
        put(&mut self.directory, b"PK\x01\x02", &[(VERSION, 2)])?;
        append(&mut self.directory, &self.files[fields])?;
        put(&mut self.directory, b"", &[(0, 2), (0, 2), (0, 2), (0, 4), (start as u64, 4)])?;
        self.count += 1;
        append(&mut self.directory, name.as_bytes())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        let Self { mut files, directory, count, .. } = self;
        let (start, size) = (files.len() as u64, directory.len() as u64);
        append(&mut files, &directory)?;
        if count >= 0xffff {
            // The Zip64 end record (4.3.14), whose first field counts the bytes after it, and its locator (4.3.15).
            put(&mut files, b"PK\x06\x06", &[(44, 8), (ZIP64_VERSION, 2), (ZIP64_VERSION, 2), (0, 4), (0, 4)])?;
            put(&mut files, b"", &[(count, 8), (count, 8), (size, 8), (start, 8)])?;
            put(&mut files, b"PK\x06\x07", &[(0, 4), (start + size, 8), (1, 4)])?;
        }
        // The end of central directory record (4.3.16).
        let count = count.min(0xffff);
        put(&mut files, b"PK\x05\x06", &[(0, 2), (0, 2), (count, 2), (count, 2), (size, 4), (start, 4), (0, 2)])?;
        Ok(files)
    }
}

#[inline(never)]
fn deflate(parts: [&[u8]; 2], file: &mut Vec<u8>) -> Result<()> {
    // Negative window bits select raw deflate, with no zlib wrapper.
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(LEVEL, -15, 0));
    let steps = [(TDEFLFlush::None, TDEFLStatus::Okay), (TDEFLFlush::Finish, TDEFLStatus::Done)];
    for (part, (flush, expected)) in parts.into_iter().zip(steps) {
        if compress_to_output(&mut compressor, part, flush, |bytes| append(file, bytes).is_ok())
            != (expected, part.len())
        {
            return Err(out_of_memory());
        }
    }
    Ok(())
}
