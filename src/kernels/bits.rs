//! Bools packed eight to a byte, along rows.

/// Multiplying by this gathers the low bit of each byte into the top byte, first byte highest.
const SPREAD: u64 = 0x8040_2010_0804_0201;

/// `bools` are rows of `len > 0`, each of which becomes a row of `out`. The first is the high bit unless `little`.
pub fn pack(bools: &[u8], len: usize, little: bool, out: &mut [u8]) {
    let gather = if little { SPREAD.swap_bytes() } else { SPREAD };
    let byte = |group: [u8; 8]| (u64::from_le_bytes(group).wrapping_mul(gather) >> 56) as u8;
    for (row, out) in bools.chunks_exact(len).zip(out.chunks_exact_mut(len.div_ceil(8))) {
        let (groups, rest) = row.as_chunks();
        out.iter_mut().zip(groups).for_each(|(out, &group)| *out = byte(group));
        if let Some(last) = out.get_mut(groups.len()) {
            *last = byte(std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0)));
        }
    }
}

/// The inverse of [`pack`], with eight bits for every byte.
pub fn unpack(bytes: &[u8], little: bool, out: &mut [u8]) {
    const LOW_BITS: u64 = u64::MAX / 255;
    let chosen = if little { SPREAD } else { SPREAD.swap_bytes() };
    for (group, &byte) in out.as_chunks_mut().0.iter_mut().zip(bytes) {
        // Adding 127 carries any set bit of a byte to its top.
        *group = (((((u64::from(byte) * LOW_BITS) & chosen) + 127 * LOW_BITS) >> 7) & LOW_BITS).to_le_bytes();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_goes_both_ways() {
        for (byte, little) in (0..=255u8).flat_map(|byte| [(byte, false), (byte, true)]) {
            let (mut bits, mut packed) = ([9; 8], [0]);
            super::unpack(&[byte], little, &mut bits);
            assert_eq!(bits, std::array::from_fn(|i| byte >> if little { i } else { 7 - i } & 1));
            super::pack(&bits, 8, little, &mut packed);
            assert_eq!(packed, [byte]);
        }
    }
}
