//! The element of a given rank in each window of a row.

use crate::array::{BLOCK, Value, block, scratch};
use crate::footprint::Window;
use numlane_link::error::Result;

/// The number of windows that go through a sorting network together.
const WIDE: usize = 2 * BLOCK;

pub enum Selector<T> {
    Least,
    Greatest,
    /// A sorting network, which is applied to many windows at once with no branches.
    Network {
        rank: usize,
        comparators: Vec<[u16; 2]>,
        wires: Vec<[T; WIDE]>,
    },
    /// A window that is kept sorted as it slides. A run is a range of adjacent taps along the row. At each step, every
    /// run drops its first value and gains the one after its last.
    Sliding {
        rank: usize,
        runs: Vec<[usize; 2]>,
        sorted: Vec<i64>,
    },
}

impl<T: Value> Selector<T> {
    pub fn new(window: &Window, rank: usize) -> Result<Self> {
        let count = window.taps.len();
        if rank == 0 || rank == count - 1 {
            return Ok(if rank == 0 { Self::Least } else { Self::Greatest });
        }
        let mut runs = scratch::<[usize; 2]>(count, 1)?;
        runs.clear();
        for (i, &tap) in window.taps.iter().enumerate() {
            match runs.last_mut() {
                Some([_, last]) if window.taps[*last] + 1 == tap && tap % window.width() != 0 => *last = i,
                _ => runs.push([i, i]),
            }
        }
        // Choose the cheaper method. A network has about n log²n / 4 comparators, and sliding one run costs as much as
        // passing 2,000 bytes through a comparator.
        let depth = u64::from(count.ilog2() + 1);
        if count > 1024 || count as u64 * depth * depth / 4 * size_of::<T>() as u64 > 2000 * runs.len() as u64 {
            return Ok(Self::Sliding { rank, runs, sorted: scratch(count, 1)? });
        }
        Ok(Self::Network { rank, comparators: network(count, rank), wires: vec![[T::default(); WIDE]; count] })
    }

    /// `starts` are where each tap's values begin in `rows`.
    pub fn select(&mut self, window: &Window, rows: &[T], starts: &[usize], results: &mut [T]) {
        let len = window.row_len();
        match self {
            Self::Least => extreme(rows, starts, results, len, T::least),
            Self::Greatest => extreme(rows, starts, results, len, T::greatest),
            Self::Network { rank, comparators, wires } => {
                for at in (0..len).step_by(WIDE) {
                    for (wire, start) in wires.iter_mut().zip(starts) {
                        *wire = block(rows, start + at);
                    }
                    for pair in comparators.iter() {
                        if let Ok([low, high]) = wires.get_disjoint_mut(pair.map(usize::from)) {
                            order(low, high);
                        }
                    }
                    results[at..][..WIDE].copy_from_slice(&wires[*rank]);
                }
            }
            Self::Sliding { rank, runs, sorted } => {
                let (sorted, lanes) = (&mut sorted[..starts.len()], window.lanes);
                let key = |at: usize| sortable(rows[at].into().to_bits() as i64);
                for lane in 0..lanes {
                    sorted.iter_mut().zip(starts).for_each(|(slot, start)| *slot = key(start + lane));
                    sorted.sort_unstable();
                    for at in (lane..len).step_by(lanes) {
                        results[at] = T::of(f64::from_bits(sortable(sorted[*rank]) as u64));
                        if at + lanes < len {
                            for &[first, last] in runs.iter() {
                                replace(sorted, key(starts[first] + at), key(starts[last] + at + lanes));
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Reduces the taps of each window with `pick`. It writes `len` results, rounded up to a whole block.
pub fn extreme<T: Value>(
    rows: &[T],
    starts: &[usize],
    results: &mut [T],
    len: usize,
    pick: impl Fn([T; BLOCK], [T; BLOCK]) -> [T; BLOCK],
) {
    for at in (0..len).step_by(BLOCK) {
        let mut taps = starts.iter().map(|start| block::<T, BLOCK>(rows, start + at));
        if let Some(first) = taps.next() {
            results[at..][..BLOCK].copy_from_slice(&taps.fold(first, &pick));
        }
    }
}

#[inline(always)]
fn order<T: Value>(low: &mut [T; WIDE], high: &mut [T; WIDE]) {
    for (a, b) in low.as_chunks_mut().0.iter_mut().zip(high.as_chunks_mut().0) {
        (*a, *b) = (T::least(*a, *b), T::greatest(*b, *a));
    }
}

/// Batcher's odd-even merge sort, without the comparators that cannot affect the wire `rank`.
fn network(count: usize, rank: usize) -> Vec<[u16; 2]> {
    let mut comparators = Vec::new();
    for level in 0..count.next_power_of_two().ilog2() {
        for gap in (0..=level).rev().map(|power| 1 << power) {
            let phase = gap % (1 << level);
            let is_pair = |i: &usize| i & gap == phase && i >> (level + 1) == (i + gap) >> (level + 1);
            comparators.extend((0..count - gap).filter(is_pair).map(|i| [i as u16, (i + gap) as u16]));
        }
    }
    let mut needed = vec![false; count];
    needed[rank] = true;
    comparators.reverse();
    comparators.retain(|pair| {
        let [a, b] = pair.map(usize::from);
        let is_needed = needed[a] || needed[b];
        (needed[a], needed[b]) = (is_needed, is_needed);
        is_needed
    });
    comparators.reverse();
    comparators
}

/// Maps a float's bits to an integer that sorts in the same order. It is its own inverse.
fn sortable(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

#[inline(never)]
fn replace(sorted: &mut [i64], old: i64, new: i64) {
    let (from, to) = (sorted.partition_point(|&key| key < old), sorted.partition_point(|&key| key < new));
    if from < to {
        sorted.copy_within(from + 1..to, from);
        sorted[to - 1] = new;
    } else {
        sorted.copy_within(to..from, to + 1);
        sorted[to] = new;
    }
}
