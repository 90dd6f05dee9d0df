//! Least-significant-digit radix sort on at most 33 bits. Wider keys are sorted by their top bits, which leaves only
//! short runs to finish.

use crate::memory::Shared;
use crate::parallel;
use bytemuck::Pod;
use std::mem::MaybeUninit;
use std::ops::Range;

/// Below this, clearing the counters costs more than comparing.
const SHORT: usize = 256;
const MAX_DIGIT_BITS: u32 = 11;
const BUCKETS: usize = 1 << MAX_DIGIT_BITS;
const MAX_PARTS: usize = 16;

pub trait Key: Pod + Ord + Sync + Into<u64> + std::ops::BitOr<Output = Self> + std::ops::BitXor<Output = Self> {
    fn shifted(self, count: u32) -> usize;

    /// Returns whichever of the two slices ends up sorted.
    fn sort<'a>(keys: &'a mut [Self], spare: &'a mut [Self]) -> &'a mut [Self] {
        if keys.len() < SHORT {
            keys.sort_unstable();
            return keys;
        }
        let varying = varying_bits(keys);
        let low = varying.start.max(varying.end.saturating_sub(3 * MAX_DIGIT_BITS));
        let (sorted, spare) = by_bits(keys, spare, low..varying.end);
        let mut start = if low > varying.start { 0 } else { sorted.len() };
        while let Some(run) = next_run(sorted, start, low) {
            start = run.end;
            let place = sorted[run.clone()].as_ptr();
            if Self::sort(&mut sorted[run.clone()], &mut spare[run.clone()]).as_ptr() != place {
                sorted[run.clone()].copy_from_slice(&spare[run]);
            }
        }
        sorted
    }
}

impl Key for u32 {
    fn shifted(self, count: u32) -> usize {
        (self >> count) as usize
    }
}

impl Key for u64 {
    fn shifted(self, count: u32) -> usize {
        (self >> count) as usize
    }
}

/// From the lowest to the highest bit in which any two keys differ.
fn varying_bits<K: Key>(keys: &[K]) -> Range<u32> {
    match keys.iter().fold(K::zeroed(), |bits, &key| bits | (key ^ keys[0])).into() {
        0 => 0..0,
        bits => bits.trailing_zeros()..bits.ilog2() + 1,
    }
}

/// The next run of two or more keys, from `start` on, that agree from bit `low` up.
fn next_run<K: Key>(keys: &[K], start: usize, low: u32) -> Option<Range<usize>> {
    let agree = |pair: &[K]| (pair[0] ^ pair[1]).into() >> low == 0;
    let first = start + keys[start..].windows(2).position(agree)?;
    Some(first..first + 1 + keys[first..].windows(2).take_while(|pair| agree(pair)).count())
}

/// A stable sort by `bits` alone. Returns the sorted slice and then the other.
fn by_bits<'a, K: Key>(mut keys: &'a mut [K], mut spare: &'a mut [K], bits: Range<u32>) -> (&'a mut [K], &'a mut [K]) {
    let total = bits.end - bits.start;
    let passes = total.div_ceil(if keys.len() < BUCKETS { 8 } else { MAX_DIGIT_BITS });
    let width = total.div_ceil(passes.max(1));
    let (buckets, cost) = (1 << width, 2 * keys.len() as u64);
    let parts = parallel::threads_for(cost).min(MAX_PARTS);
    let mut storage = MaybeUninit::<[[u32; BUCKETS]; 2 * MAX_PARTS]>::uninit();
    let counters = Shared(storage.as_mut_ptr().cast::<u32>());

    for pass in 0..passes {
        let (shift, out) = (bits.start + pass * width, Shared(spare.as_mut_ptr()));
        let counts = |pass: u32, part: usize| counters.at((pass as usize % 2 * MAX_PARTS + part) * buckets);
        let each_part = |work: &(dyn Fn(&[K], usize) + Sync)| {
            let edge = |part: usize| (keys.len() as u64 * part as u64 / parts as u64) as usize;
            parallel::for_ranges(parts, cost, &|range| {
                range.for_each(|part| work(&keys[edge(part)..edge(part + 1)], part))
            });
        };
        // Alone, a thread counts the next digit while it moves keys by this one. Parts change with every pass.
        if pass == 0 || parts > 1 {
            // SAFETY: each part has its own counters.
            each_part(&|keys, part| unsafe { count(keys, shift, buckets, counts(pass, part)) });
        }
        let mut position = 0;
        for bucket in 0..buckets {
            for part in 0..parts {
                // SAFETY: the counter has been set, and no other thread is running.
                position += unsafe { counts(pass, part).add(bucket).replace(position) };
            }
        }
        let next = (parts == 1 && pass + 1 < passes).then(|| Shared(counts(pass + 1, 0)));
        // SAFETY: the counters now give each part's keys of each digit a range of `spare` that is theirs alone.
        each_part(&|keys, part| unsafe { distribute(keys, shift, width, counts(pass, part), out.at(0), next) });
        std::mem::swap(&mut keys, &mut spare);
    }
    (keys, spare)
}

/// # Safety
/// `counts` leads to `buckets` counters, a power of two.
unsafe fn count<K: Key>(keys: &[K], shift: u32, buckets: usize, counts: *mut u32) {
    // SAFETY: a masked digit is below `buckets`.
    unsafe {
        counts.write_bytes(0, buckets);
        unrolled(keys, |key| *counts.add(key.shifted(shift) & (buckets - 1)) += 1);
    }
}

/// Moves each key to the next free place for its digit, and counts the digit above it into `next`.
///
/// # Safety
/// `places` and `next` each have a counter for every digit, and `places` leave room in `out` for these keys.
unsafe fn distribute<K: Key>(
    keys: &[K],
    shift: u32,
    width: u32,
    places: *mut u32,
    out: *mut K,
    next: Option<Shared<u32>>,
) {
    let mask = (1 << width) - 1;
    // SAFETY: a masked digit has a counter, and the caller vouches for the places.
    unsafe {
        let place = |key: K| {
            let slot = places.add(key.shifted(shift) & mask);
            *out.add(slot.replace(*slot + 1) as usize) = key;
        };
        let Some(next) = next else { return unrolled(keys, place) };
        next.0.write_bytes(0, mask + 1);
        unrolled(keys, |key| {
            place(key);
            *next.at(key.shifted(shift + width) & mask) += 1;
        });
    }
}

#[inline(always)]
fn unrolled<K: Copy>(keys: &[K], mut visit: impl FnMut(K)) {
    let (groups, rest) = keys.as_chunks::<4>();
    groups.iter().for_each(|group| group.iter().for_each(|&key| visit(key)));
    rest.iter().for_each(|&key| visit(key));
}

/// Reorders `positions` stably by the keys that `load` writes for them. All three slices have one length.
///
/// The top 32 varying bits of each key are packed above its place in the list, so that one word moves both.
pub fn sort_positions(positions: &mut [u32], packed: &mut [u64], spare: &mut [u64], load: &dyn Fn(&[u32], &mut [u64])) {
    load(positions, packed);
    let varying = varying_bits(packed);
    let low = varying.start.max(varying.end.saturating_sub(32));
    packed.iter_mut().zip(0..).for_each(|(key, place)| *key = *key >> low << 32 | place);
    let (sorted, spare) = if packed.len() < SHORT {
        packed.sort_unstable();
        (packed, spare)
    } else {
        by_bits(packed, spare, 32..32 + varying.end - low)
    };
    let moved: &mut [u32] = &mut bytemuck::cast_slice_mut(spare)[..positions.len()];
    moved.copy_from_slice(positions);
    positions.iter_mut().zip(&*sorted).for_each(|(position, &key)| *position = moved[key as u32 as usize]);

    let mut start = if low > varying.start { 0 } else { sorted.len() };
    while let Some(run) = next_run(sorted, start, 32) {
        start = run.end;
        sort_positions(&mut positions[run.clone()], &mut sorted[run.clone()], &mut spare[run], load);
    }
}
