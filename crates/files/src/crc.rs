//! Zip's CRC-32, by slicing-by-16. The tables are built at run time: libraries embed them, as 16 KB that gzip cannot
//! shrink.

use std::sync::LazyLock;

/// The CRC-32 polynomial, bit-reversed.
const POLYNOMIAL: u32 = 0xedb8_8320;

/// Entry `[k][byte]` is the remainder of that byte followed by `k` zero bytes.
static TABLES: LazyLock<Vec<[u32; 256]>> = LazyLock::new(|| {
    let past_byte = |crc: u32| (0..8).fold(crc, |crc, _| (crc >> 1) ^ ((crc & 1) * POLYNOMIAL));
    let first = std::array::from_fn(|byte| past_byte(byte as u32));
    std::iter::successors(Some(first), |table| Some(table.map(past_byte))).take(16).collect()
});

/// Extends the checksum `crc` with `bytes`. The checksum of no bytes is 0.
pub fn extend(crc: u32, bytes: &[u8]) -> u32 {
    let (tables, (groups, rest)) = (&TABLES[..16], bytes.as_chunks::<16>());
    let crc = groups.iter().fold(!crc, |crc, group| {
        let entry = |i: usize, byte: u8| tables[15 - i][usize::from(byte)];
        // These twelve lookups do not depend on `crc`, so they can overlap with the previous step.
        let later = (4..16).fold(0, |sum, i| sum ^ entry(i, group[i]));
        (0..4).fold(later, |sum, i| sum ^ entry(i, group[i] ^ crc.to_le_bytes()[i]))
    });
    !rest.iter().fold(crc, |crc, &byte| (crc >> 8) ^ tables[0][usize::from(crc as u8 ^ byte)])
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_rawzip_wherever_the_bytes_are_cut() {
        let bytes: Vec<u8> = (0..1000u32).map(|i| (i * i / 7) as u8).collect();
        for (first, second) in (0..40).map(|cut| bytes.split_at(cut)) {
            assert_eq!(super::extend(super::extend(0, first), second), rawzip::crc32(&bytes));
        }
    }
}
