//! Divides one long sort among threads. Each sorts a part in its own cache, and then all share each round of merging.

use super::radix::Key;
use crate::memory::Shared;
use crate::parallel;
use std::hint::select_unpredictable;

pub type SortPart<'a, K> = dyn Fn(&mut [K], &mut [K]) + Sync + 'a;

pub fn in_parts<K: Key>(keys: &mut [K], spare: &mut [K], sort: &SortPart<K>) {
    let (len, cost) = (keys.len(), 2 * keys.len() as u64);
    match parallel::threads_for(cost) {
        1 => sort(keys, spare),
        threads => by_merging(keys, spare, len.div_ceil(threads), sort),
    }
}

pub(super) fn by_merging<K: Key>(keys: &mut [K], spare: &mut [K], part: usize, sort: &SortPart<K>) {
    let (len, cost) = (keys.len(), 8 * keys.len() as u64);
    let (mut from, mut to) = (Shared(keys.as_mut_ptr()), Shared(spare[..len].as_mut_ptr()));
    let each_part = |work: &(dyn Fn(usize, usize) + Sync)| {
        parallel::for_ranges(len.div_ceil(part), cost, &|parts| {
            parts.for_each(|i| work(i * part, part.min(len - i * part)))
        });
    };
    // SAFETY: the parts do not overlap.
    each_part(&|start, count| unsafe { sort(from.slice(start, count), to.slice(start, count)) });
    let mut run = part;
    while run < len {
        each_part(&|start, count| {
            let first = start / (2 * run) * 2 * run;
            // SAFETY: `from` is only read in this round, and each part of `to` has one writer.
            let (pair, out) = unsafe { (from.read(first, (2 * run).min(len - first)), to.slice(start, count)) };
            let (a, b) = pair.split_at(run.min(pair.len()));
            merge_from(a, b, start - first, out);
        });
        (from, to, run) = (to, from, 2 * run);
    }
    if from.0 != keys.as_mut_ptr() {
        // SAFETY: the parts do not overlap, and nor do the two lists.
        each_part(&|start, count| unsafe { to.slice(start, count).copy_from_slice(from.read(start, count)) });
    }
}

/// How many of the first `count` merged keys come from `a`.
fn taken_from_first<K: Key>(a: &[K], b: &[K], count: usize) -> usize {
    let (mut low, mut high) = (count.saturating_sub(b.len()), count.min(a.len()));
    while low < high {
        let middle = low.midpoint(high);
        if a[middle] <= b[count - middle - 1] { low = middle + 1 } else { high = middle }
    }
    low
}

/// Fills `out` with the merged keys from position `start` on, as two halves whose steps overlap in the processor.
fn merge_from<K: Key>(a: &[K], b: &[K], start: usize, out: &mut [K]) {
    let (front, back) = out.split_at_mut(out.len() / 2);
    let [mut early, mut late] = [start, start + front.len()].map(|count| {
        let i = taken_from_first(a, b, count);
        (i, count - i)
    });
    let next = |(i, j): &mut (usize, usize)| {
        let takes_a = match (a.get(*i), b.get(*j)) {
            (Some(x), Some(y)) => x <= y,
            (x, _) => x.is_some(),
        };
        let key = select_unpredictable(takes_a, a.as_ptr().wrapping_add(*i), b.as_ptr().wrapping_add(*j));
        (*i, *j) = (*i + usize::from(takes_a), *j + usize::from(!takes_a));
        // SAFETY: `out` is no longer than what is left of both lists, so the one chosen has a key left.
        unsafe { *key }
    };
    front.iter_mut().zip(back.iter_mut()).for_each(|(x, y)| (*x, *y) = (next(&mut early), next(&mut late)));
    back[front.len()..].iter_mut().for_each(|last| *last = next(&mut late));
}
