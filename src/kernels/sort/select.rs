//! Finds the keys at given places in their order, without sorting them.

use super::radix::{self, Key};
use std::hint::select_unpredictable;

/// From this many keys, a sample narrows the search to a few of them in one pass.
const SAMPLED: usize = 2048;

/// The keys that sorting would put at `place` and just after it, or at `place` twice if that is the last.
/// `spare` is as long as `keys`.
pub fn pair<K: Key>(keys: &[K], spare: &mut [K], place: usize) -> [K; 2] {
    let next = (place + 1).min(keys.len() - 1);
    let (below, kept) = narrow(keys, spare, place)
        .filter(|&(below, kept)| below <= place && next < below + kept)
        .unwrap_or_else(|| {
            spare.copy_from_slice(keys);
            (0, keys.len())
        });
    let (_, &mut found, rest) = spare[..kept].select_nth_unstable(place - below);
    [found, rest.iter().copied().min().unwrap_or(found)]
}

/// Copies to `spare` the keys that a sample says are near `place`. Gives how many were below those, and how many it kept.
fn narrow<K: Key>(keys: &[K], spare: &mut [K], place: usize) -> Option<(usize, usize)> {
    if keys.len() < SAMPLED {
        return None;
    }
    // The steps are uneven, so that a period in the data does not bias the sample.
    let count = 4 * keys.len().isqrt();
    let (step, (sample, room)) = (keys.len() / count, spare[..2 * count].split_at_mut(count));
    (0u32..).zip(sample.iter_mut()).for_each(|(i, key)| {
        *key = keys[i as usize * step + (i.wrapping_mul(0x9e37_79b1) >> 8) as usize % step];
    });
    radix::sort(sample, room, 0);
    // Three standard deviations at most, either way.
    let (middle, margin) = ((place as u64 * count as u64 / keys.len() as u64) as usize, 3 * count.isqrt() / 2);
    let low = middle.checked_sub(margin).map_or(K::zeroed(), |i| sample[i]);
    let high = sample.get(middle + margin).copied().unwrap_or(!K::zeroed());
    let (mut below, mut kept) = (0, 0);
    for &key in keys {
        // SAFETY: no more keys are kept than have been seen, and `spare` has room for all.
        unsafe { *spare.get_unchecked_mut(kept) = key };
        below += usize::from(key < low);
        kept += usize::from(key.wrapping_sub(&low) <= high - low);
    }
    Some((below, kept))
}

/// Writes the keys to `out` so that none before `place` is larger than the one there, and none after it smaller.
#[inline(never)]
pub fn values<K: Key>(keys: &[K], out: &mut [K], place: usize) {
    let [pivot, _] = pair(keys, out, place);
    distribute(keys, pivot, out, |key, _| key);
}

/// The positions that the keys of [`values`] came from.
#[inline(never)]
pub fn positions<K: Key>(keys: &[K], spare: &mut [K], place: usize, out: &mut [u32]) {
    distribute(keys, pair(keys, spare, place)[0], out, |_, position| position);
}

/// Writes `item` of each key and its position to `out`: first those below `pivot`, last those above it.
fn distribute<K: Key, T: Copy>(keys: &[K], pivot: K, out: &mut [T], item: impl Fn(K, u32) -> T) {
    assert_eq!(keys.len(), out.len());
    let (mut low, mut high) = (0, keys.len());
    let mut equal = keys.iter().filter(|&&key| key < pivot).count();
    for (&key, position) in keys.iter().zip(0..) {
        let (less, more) = (key < pivot, key > pivot);
        high -= usize::from(more);
        let place = select_unpredictable(less, low, select_unpredictable(more, high, equal));
        // SAFETY: each of the three cursors stays within the part of `out` that its keys fill.
        unsafe { *out.get_unchecked_mut(place) = item(key, position) };
        (low, equal) = (low + usize::from(less), equal + usize::from(key == pivot));
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded() })]
        #[test]
        fn agrees_with_sorting(len in 1..9000usize, period in 1..20000u32, place in any::<prop::sample::Index>()) {
            let keys: Vec<u32> = (0..len as u32).map(|i| (i % period).wrapping_mul(2654435761)).collect();
            let (mut sorted, mut spare, place) = (keys.clone(), keys.clone(), place.index(len));
            sorted.sort();
            prop_assert_eq!(pair(&keys, &mut spare, place), [sorted[place], sorted[(place + 1).min(len - 1)]]);
            values(&keys, &mut spare, place);
            prop_assert_eq!(spare[place], sorted[place]);
            spare[..place].sort();
            spare[place..].sort();
            prop_assert_eq!(spare, sorted);
        }
    }
}
