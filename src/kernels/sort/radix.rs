//! Stable radix sort, lowest digit first. It sorts by just enough of the top bits to leave only short runs to finish.

use super::merge;
use bytemuck::Pod;
use num_traits::WrappingSub;
use std::mem::{MaybeUninit, swap};
use std::ops::{BitOr, BitXor, Not, Range};

/// Below this, clearing the counters costs more than comparing.
const SHORT: usize = 128;
const MAX_DIGIT_BITS: u32 = 11;

pub trait Key:
    Pod + Ord + Sync + Into<u64> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self> + WrappingSub
{
    fn shifted(self, count: u32) -> usize;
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

/// Sorts `keys` in place. Those that agree from bit `floor` up are in order already.
pub fn sort<K: Key>(keys: &mut [K], spare: &mut [K], floor: u32) {
    merge::in_parts(keys, spare, &|keys, spare| sort_alone(keys, spare, floor));
}

fn sort_alone<'a, K: Key>(mut keys: &'a mut [K], mut spare: &'a mut [K], floor: u32) {
    if keys.len() < SHORT {
        return keys.sort_unstable();
    }
    let bits = varying_bits(keys);
    let (lowest, scale) = (bits.start.max(floor), keys.len().ilog2());
    let (total, widest) = (bits.end.saturating_sub(lowest), scale.clamp(8, MAX_DIGIT_BITS));
    let passes = total.min(scale + 10).div_ceil(widest);
    let width = total.div_ceil(passes.max(1)).min(widest);
    let low = bits.end.saturating_sub(passes * width);
    for pass in 0..passes {
        distribute(keys, spare, low + pass * width, width);
        swap(&mut keys, &mut spare);
    }
    if passes % 2 == 1 {
        spare.copy_from_slice(keys);
        swap(&mut keys, &mut spare);
    }
    let mut start = if low > lowest { 0 } else { keys.len() };
    while let Some(run) = next_run(keys, start, low) {
        start = run.end;
        match &mut keys[run.clone()] {
            [a, b] => (*a, *b) = (K::min(*a, *b), K::max(*a, *b)),
            keys => sort_alone(keys, &mut spare[run], floor),
        }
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

/// One stable pass by the `width` bits from `shift`.
#[inline(never)]
fn distribute<K: Key>(keys: &[K], out: &mut [K], shift: u32, width: u32) {
    assert_eq!(keys.len(), out.len());
    let mut storage = MaybeUninit::<[u32; 1 << MAX_DIGIT_BITS]>::uninit();
    let (counters, buckets) = (storage.as_mut_ptr().cast::<u32>(), 1 << width.min(MAX_DIGIT_BITS));
    let counter = |key: K| counters.wrapping_add(key.shifted(shift) & (buckets - 1));
    let (groups, rest) = keys.as_chunks::<8>();
    // SAFETY: every digit's counter is cleared first, and the sums of the counts before it keep it within `out`.
    unsafe {
        counters.write_bytes(0, buckets);
        groups.iter().for_each(|group| group.map(counter).into_iter().for_each(|count| *count += 1));
        rest.iter().for_each(|&key| *counter(key) += 1);
        (0..buckets).fold(0, |start, digit| start + counters.add(digit).replace(start));
        let claim = |next: *mut u32| next.replace(*next + 1) as usize;
        // Do a group's loads before its stores, so that no key has to wait for the previous key's store.
        for &group in groups {
            let places = group.map(counter).map(claim);
            places.into_iter().zip(group).for_each(|(place, key)| *out.get_unchecked_mut(place) = key);
        }
        rest.iter().for_each(|&key| *out.get_unchecked_mut(claim(counter(key))) = key);
    }
}

/// Reorders `positions` stably by the keys that `load` writes for them. All three slices have one length.
///
/// The top 32 varying bits of each key are packed above its place in the list, so that one word moves both.
pub fn sort_positions(positions: &mut [u32], packed: &mut [u64], spare: &mut [u64], load: &dyn Fn(&[u32], &mut [u64])) {
    load(positions, packed);
    let varying = varying_bits(packed);
    let low = varying.start.max(varying.end.saturating_sub(32));
    packed.iter_mut().zip(0..).for_each(|(key, place)| *key = *key >> low << 32 | place);
    sort(packed, spare, 32);
    let moved: &mut [u32] = &mut bytemuck::cast_slice_mut(spare)[..positions.len()];
    moved.copy_from_slice(positions);
    positions.iter_mut().zip(&*packed).for_each(|(position, &key)| *position = moved[key as u32 as usize]);

    let mut start = if low > varying.start { 0 } else { packed.len() };
    while let Some(run) = next_run(packed, start, 32) {
        start = run.end;
        sort_positions(&mut positions[run.clone()], &mut packed[run.clone()], &mut spare[run], load);
    }
}
