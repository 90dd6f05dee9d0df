//! Reads a zip archive, trusting none of the sizes that it states.

use fdeflate::Decompressor;
use numlane_link::error::{Error, Result};
use numlane_link::{filled, range_error};
use rawzip::{CompressionMethod, ZipArchive};

/// Deflate's largest compression ratio, which is a 258-byte match coded in two bits.
const MOST_RATIO: u64 = 1032;
/// How far back deflate can refer.
const HISTORY: usize = 1 << 15;
/// Output is checksummed in pieces of this many bytes, while they are still in the cache.
const PIECE: usize = 1 << 18;

const STORED: u32 = 0;
const DEFLATED: u32 = 1;
const UNREADABLE: u32 = 2;

/// One file of an archive. js/files/npz.ts reads these words, and passes them back to extract the file.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Member {
    name: [u32; 2],
    /// Where the stored bytes start in the archive, and their length.
    data: [u32; 2],
    size: u32,
    method: u32,
    crc: u32,
}

fn damaged(why: &str) -> Error {
    range_error!("the archive is damaged or cut short: {why}")
}

/// Lists the files, skipping folders. To stop zip bombs, it fails if their stated sizes exceed what the archive's bytes
/// could expand to.
pub fn list(bytes: &[u8]) -> Result<Vec<Member>> {
    let archive = ZipArchive::from_slice(bytes).map_err(|_| damaged("its directory is missing"))?;
    let span = |part: &[u8]| [(part.as_ptr().addr() - bytes.as_ptr().addr()) as u32, part.len() as u32];
    let (mut members, mut stored, mut count) = (Vec::new(), 0, 0);
    for entry in archive.entries() {
        let entry = entry.map_err(|_| damaged("its directory cannot be read"))?;
        count += 1;
        if entry.is_dir() {
            continue;
        }
        let method = match entry.compression_method() {
            _ if entry.flags().is_encrypted() => UNREADABLE,
            CompressionMethod::STORE => STORED,
            CompressionMethod::DEFLATE => DEFLATED,
            _ => UNREADABLE,
        };
        let data = archive.get_entry(entry.wayfinder()).map_err(|_| damaged("a file is missing"))?.data();
        let (len, size) = (data.len() as u64, entry.uncompressed_size_hint());
        if (method == DEFLATED && size > MOST_RATIO * len) || (method == STORED && size != len) {
            return Err(damaged("a file is said to be larger than its bytes allow"));
        }
        stored += len;
        if stored > bytes.len() as u64 {
            return Err(damaged("its files overlap"));
        }
        let size =
            i32::try_from(size).map_err(|_| range_error!("a file expands to {size} bytes; the limit is 2 GiB"))? as u32;
        let name = span(entry.file_path().as_bytes());
        crate::append(&mut members, &[Member { name, data: span(data), size, method, crc: entry.crc32() }])?;
    }
    if count == archive.entries_hint() { Ok(members) } else { Err(damaged("its directory is incomplete")) }
}

/// Calls `take` with the first `len` uncompressed bytes of a file, piece by piece.
fn read(archive: &[u8], member: &Member, len: usize, take: &mut dyn FnMut(&[u8])) -> Result<()> {
    let short = || damaged("a file does not expand to its stated size");
    let mut data = &archive[member.data[0] as usize..][..member.data[1] as usize];
    if member.method == UNREADABLE {
        return Err(range_error!("the file is encrypted, or compressed by a method other than deflate"));
    }
    if member.method == STORED {
        return data.get(..len).map(|bytes| bytes.chunks(PIECE).for_each(take)).ok_or_else(short);
    }
    let mut window = filled(0, len.min(HISTORY + PIECE))?;
    let mut inflater = Decompressor::new();
    // The decompressor expects a zlib stream, but zip has no zlib header or checksum. So supply a header, and ignore
    // the checksum.
    inflater.ignore_adler32();
    inflater.read(&[0x78, 0x01], &mut [], 0, false).map_err(|_| short())?;
    let (mut left, mut start) = (len, 0);
    while left > 0 {
        let end = window.len().min(start + left);
        let (taken, made) = inflater.read(data, &mut window[..end], start, false).map_err(|_| short())?;
        if start + made < end {
            return Err(short());
        }
        take(&window[start..end]);
        (data, left, start) = (&data[taken..], left - made, end.min(HISTORY));
        window.copy_within(end - start..end, 0);
    }
    Ok(())
}

/// Fills `out` with the start of a file.
pub fn peek(archive: &[u8], member: &Member, mut out: &mut [u8]) -> Result<()> {
    read(archive, member, out.len(), &mut |piece| copy_on(&mut out, piece))
}

/// Fills `out` with the end of a file, and verifies the checksum of the whole file.
pub fn extract(archive: &[u8], member: &Member, mut out: &mut [u8]) -> Result<()> {
    let (mut before, mut crc) = (member.size as usize - out.len(), 0);
    read(archive, member, member.size as usize, &mut |piece| {
        crc = crate::crc::extend(crc, piece);
        let skipped = before.min(piece.len());
        before -= skipped;
        copy_on(&mut out, &piece[skipped..]);
    })?;
    if crc == member.crc { Ok(()) } else { Err(damaged("a file fails its checksum")) }
}

fn copy_on(out: &mut &mut [u8], piece: &[u8]) {
    if let Some(next) = out.split_off_mut(..piece.len()) {
        next.copy_from_slice(piece);
    }
}
