//! Writes a zip archive, one file at a time.

use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, TDEFLStatus, compress_to_output, create_comp_flags_from_zip_params,
};
use numlane_link::error::{Error, Result, out_of_memory};
use numlane_link::range_error;
use rawzip::path::EntryPath;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};
use std::io::{ErrorKind, Write};

/// The fastest, since the call blocks the page and measured floats gain nothing from a longer search.
const LEVEL: i32 = 1;

/// A list that refuses a write where a plain one would abort.
struct Sink(Vec<u8>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        crate::append(&mut self.0, bytes).map_err(|_| ErrorKind::OutOfMemory)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub struct Writer {
    archive: ZipArchiveWriter<Sink>,
    compressed: bool,
}

/// Names are checked beforehand, so only the sink can fail.
fn full<E>(_: E) -> Error {
    out_of_memory()
}

impl Writer {
    pub fn new(compressed: bool, expected_bytes: usize) -> Result<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(expected_bytes).map_err(full)?;
        Ok(Self { archive: ZipArchiveWriter::new(Sink(bytes)), compressed })
    }

    /// The file is the two `parts`, one after the other.
    pub fn add(&mut self, name: &str, parts: [&[u8]; 2]) -> Result<()> {
        // rawzip marks a name as UTF-8 only if it may also tidy it as a path.
        let is_tidy = !name.contains(['\\', ':']) && name.split('/').all(|part| !matches!(part, "" | "." | ".."));
        if name.len() > 0xffff || name.contains('\0') || !(name.is_ascii() || is_tidy) {
            return Err(range_error!("a zip archive cannot hold the name \"{}\"", crate::excerpt(name.as_bytes())));
        }
        let path = if name.is_ascii() { EntryPath::verbatim(name.as_bytes()) } else { EntryPath::conformant(name) };
        let method = if self.compressed { CompressionMethod::DEFLATE } else { CompressionMethod::STORE };
        let (mut file, _) = self.archive.new_file(path).compression_method(method).start().map_err(full)?;
        if self.compressed {
            deflate(parts, &mut file)?;
        } else {
            parts.iter().try_for_each(|part| file.write_all(part)).map_err(full)?;
        }
        let size = parts[0].len() as u64 + parts[1].len() as u64;
        let mut crc = rawzip::Crc32::new();
        parts.iter().for_each(|part| crc.update(part));
        file.finish(DataDescriptorOutput::new(crc.checksum(), size)).map_err(full)?;
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.archive.finish().map_err(full)?.0)
    }
}

#[inline(never)]
fn deflate(parts: [&[u8]; 2], file: &mut impl Write) -> Result<()> {
    // A negative window asks for no zlib wrapper.
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(LEVEL, -15, 0));
    let steps = [(TDEFLFlush::None, TDEFLStatus::Okay), (TDEFLFlush::Finish, TDEFLStatus::Done)];
    for (part, (flush, expected)) in parts.into_iter().zip(steps) {
        if compress_to_output(&mut compressor, part, flush, |bytes| file.write_all(bytes).is_ok())
            != (expected, part.len())
        {
            return Err(out_of_memory());
        }
    }
    Ok(())
}
