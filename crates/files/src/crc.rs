//! CRC-32 by vector XORs. wasm has no carry-less multiply, and the crates' tables are several times slower.
//!
//! This is Russell's Chorba method. x^300 + x^155 + x^117 + x^89 + 1 is a multiple of the CRC's polynomial, and so are
//! its powers of two. Adding multiples of one changes no CRC, and clears all but the end of a message by XOR alone.

/// How far ahead each term sends a unit that is cleared.
const LAGS: [usize; 4] = [145, 183, 211, 300];
const REACH: usize = LAGS[3];
/// Bytes to a unit for long messages: whole vectors are read back as they were stored.
const WIDE: usize = 16;
/// Small enough to stay in the first-level cache.
const WINDOW: usize = 4 * REACH * WIDE;

static TABLE: [u32; 256] = {
    let mut table = [0; 256];
    let mut i = 0;
    while i < 8 * 256 {
        let value = if i % 8 == 0 { i as u32 / 8 } else { table[i / 8] };
        table[i / 8] = (value >> 1) ^ ((value & 1) * 0xedb8_8320);
        i += 1;
    }
    table
};

/// Shortens `message`, which is at least twice as long as `rest`, to `rest`, which is `REACH` units.
fn shorten(register: u32, message: &[u8], rest: &mut [u8]) {
    let (reach, unit) = (rest.len(), rest.len() / REACH);
    let (body, end) = message.split_at(message.len() - reach);
    // What was cleared at each of the latest positions. The register meets the first four bytes, by the longest lag.
    let mut cleared = [0; WINDOW];
    cleared[..4].copy_from_slice(&register.to_le_bytes());
    let mut filled = reach;
    // No byte of so short a piece depends on another.
    for piece in body.chunks(LAGS[0] * unit) {
        if filled + piece.len() > WINDOW {
            cleared.copy_within(filled - reach..filled, 0);
            filled = reach;
        }
        let (before, next) = cleared.split_at_mut(filled);
        let (next, [a, b, c, d]) =
            (&mut next[..piece.len()], LAGS.map(|lag| &before[filled - lag * unit..][..piece.len()]));
        for i in 0..piece.len() {
            next[i] = piece[i] ^ a[i] ^ b[i] ^ c[i] ^ d[i];
        }
        filled += piece.len();
    }
    rest.copy_from_slice(end);
    for lag in LAGS {
        rest.iter_mut().zip(&cleared[filled - lag * unit..filled]).for_each(|(byte, sent)| *byte ^= sent);
    }
}

fn update(register: u32, message: &[u8]) -> u32 {
    match [REACH * WIDE, REACH].into_iter().find(|reach| message.len() >= 2 * reach) {
        Some(reach) => {
            let rest = &mut [0; REACH * WIDE][..reach];
            shorten(register, message, rest);
            update(0, rest)
        }
        None => {
            message.iter().fold(register, |register, &byte| (register >> 8) ^ TABLE[usize::from(register as u8 ^ byte)])
        }
    }
}

/// The CRC of what `crc` covers followed by `message`.
pub fn crc32(crc: u32, message: &[u8]) -> u32 {
    !update(!crc, message)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_length_agrees_with_a_table() {
        let bytes: Vec<u8> = (0..70_000u32).map(|i| (i.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
        for len in (0..1000).chain(9590..9610).chain((9610..bytes.len()).step_by(997)) {
            let (first, second) = bytes[..len].split_at(len.min(3));
            assert_eq!(super::crc32(super::crc32(0, first), second), rawzip::crc32(&bytes[..len]), "{len} bytes");
        }
    }
}
