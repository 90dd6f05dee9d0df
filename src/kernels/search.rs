//! Finding values among sorted ones, and what is built on that: bins and interpolation.

use super::number::Number;
use crate::memory::Shared;
use crate::parallel;
use std::hint::select_unpredictable;

/// How many searches run interleaved, so that their waits for memory overlap.
const TOGETHER: usize = 4;

/// For each needle, how many of `sorted`, which is not empty, are `before` it.
#[inline(always)]
fn count_before<T: Copy, N: Copy, const COUNT: usize>(
    sorted: &[T],
    needles: [N; COUNT],
    before: impl Fn(T, N) -> bool,
) -> [usize; COUNT] {
    // SAFETY: a base plus the length left to search never passes the end.
    let is_before = |place: usize, needle: N| before(unsafe { *sorted.get_unchecked(place) }, needle);
    let (mut bases, mut len) = ([0; COUNT], sorted.len());
    while len > 1 {
        let half = len / 2;
        for (base, &needle) in bases.iter_mut().zip(&needles) {
            *base = select_unpredictable(is_before(*base + half, needle), *base + half, *base);
        }
        len -= half;
    }
    std::array::from_fn(|i| bases[i] + usize::from(is_before(bases[i], needles[i])))
}

/// Runs `work` on matching pieces of `input` and `out`, on any threads.
fn in_pieces<T: Sync, U>(input: &[T], out: &mut [U], cost: u64, work: &(dyn Fn(&[T], &mut [U]) + Sync)) {
    let (len, out) = (input.len().min(out.len()), Shared(out.as_mut_ptr()));
    parallel::for_ranges(len, cost * len as u64, &|range| {
        // SAFETY: the ranges lie within `out`, and apart.
        let out = unsafe { out.slice(range.start, range.len()) };
        work(&input[range], out);
    });
}

/// Where each needle would go: before its equals, or if `right` after them. NaN is last. `widen` makes an element
/// comparable with the needles, so that a long list is never converted for a few searches.
pub fn search_sorted<T: Number, N: Number>(
    sorted: &[T],
    needles: &[N],
    right: bool,
    widen: impl Fn(T) -> N + Sync,
    out: &mut [i32],
) {
    let numbers = &sorted[..sorted.partition_point(|x| !x.is_nan())];
    let for_nan = if right { sorted.len() } else { numbers.len() };
    in_pieces(needles, out, 16, &|needles, out| {
        for (needles, out) in needles.chunks(TOGETHER).zip(out.chunks_mut(TOGETHER)) {
            let group: [N; TOGETHER] = std::array::from_fn(|i| needles[i.min(needles.len() - 1)]);
            let places = match (numbers.is_empty(), right) {
                (true, _) => [0; TOGETHER],
                (_, true) => count_before(numbers, group, |x, needle| !needle.less(widen(x))),
                (_, false) => count_before(numbers, group, |x, needle| widen(x).less(needle)),
            };
            for ((out, place), needle) in out.iter_mut().zip(places).zip(group) {
                *out = if needle.is_nan() { for_nan } else { place } as i32;
            }
        }
    });
}

/// Two or more rising points, and the intervals between them.
struct Intervals<'a> {
    points: &'a [f64],
    first: f64,
    last: f64,
    /// Intervals in a unit of length, if the points are about evenly spaced.
    density: Option<f64>,
}

impl<'a> Intervals<'a> {
    fn new(points: &'a [f64]) -> Self {
        let (first, last, count) = (points[0], points[points.len() - 1], points.len() - 1);
        let density = count as f64 / (last - first);
        let is_in_place = |i: usize| ((points[i] - first) * density - i as f64).abs() < 0.01;
        Self {
            points,
            first,
            last,
            density: (1..8).all(|i| is_in_place(count / 8 * i + i % (count % 8 + 1))).then_some(density),
        }
    }

    /// Calls `found` with each value's position and the interval that starts at or below it, or else the nearest.
    #[inline(always)]
    fn locate(&self, values: &[f64], mut found: impl FnMut(usize, usize)) {
        let starts = &self.points[..self.points.len() - 1];
        let Some(density) = self.density else {
            for (group, values) in values.chunks(TOGETHER).enumerate() {
                let needles: [f64; TOGETHER] = std::array::from_fn(|i| values[i.min(values.len() - 1)]);
                let counts = count_before(starts, needles, |start, x| start <= x);
                (0..values.len()).for_each(|i| found(group * TOGETHER + i, counts[i].saturating_sub(1)));
            }
            return;
        };
        for (i, &x) in values.iter().enumerate() {
            // Adding 1.5 × 2^52 leaves the nearest whole number in the low bits, much faster than a checked conversion.
            let guess = (((x - self.first) * density - 0.5) + 6_755_399_441_055_744.0).to_bits() as i32;
            let guess = (guess.max(0) as usize).min(starts.len() - 1);
            let holds = (self.points[guess] <= x) & (x < self.points[guess + 1]) | (x < self.first);
            found(i, if holds { guess } else { count_before(starts, [x], |start, x| start <= x)[0].saturating_sub(1) });
        }
    }
}

/// Gives each value the number of its bin, or -1 outside the edges. The last bin includes its right edge. With
/// `earlier`, the bins of other axes, this axis becomes the innermost of a flat position.
pub fn find_bins(values: &[f64], edges: &[f64], earlier: Option<&[i32]>, out: &mut [i32]) {
    if edges.len() < 2 {
        return out.fill(-1);
    }
    let intervals = Intervals::new(edges);
    in_pieces(values, out, 4, &|values, out| {
        let inside = |x: f64| (x >= intervals.first) & (x <= intervals.last);
        intervals.locate(values, |i, bin| out[i] = select_unpredictable(inside(values[i]), bin as i32, -1));
    });
    for (bin, &outer) in out.iter_mut().zip(earlier.unwrap_or_default()) {
        *bin = if (*bin | outer) < 0 { -1 } else { outer.wrapping_mul(edges.len() as i32 - 1).wrapping_add(*bin) };
    }
}

/// Adds each weight to its bin. A bin that does not exist is passed over.
pub fn tally<T: Number>(bins: &[i32], weights: impl Iterator<Item = T>, totals: &mut [T]) {
    totals.fill(T::ZERO);
    for (&bin, weight) in bins.iter().zip(weights) {
        if let Some(total) = totals.get_mut(bin as u32 as usize) {
            *total = total.plus(weight);
        }
    }
}

/// The straight lines through the points `xp, fp`, which are not empty, and `outside` to their left and right.
pub fn interpolate(values: &[f64], xp: &[f64], fp: &[f64], outside: [f64; 2], out: &mut [f64]) {
    let (single, level) = ([xp[0]; 2], [fp[0]; 2]);
    let (xp, fp) = if xp.len() == 1 { (&single[..], &level[..]) } else { (xp, &fp[..xp.len()]) };
    let intervals = Intervals::new(xp);
    in_pieces(values, out, 16, &|values, out| {
        intervals.locate(values, |i, j| {
            let (x, slope) = (values[i], (fp[j + 1] - fp[j]) / (xp[j + 1] - xp[j]));
            out[i] = match slope * (x - xp[j]) + fp[j] {
                _ if x < intervals.first => outside[0],
                _ if x > intervals.last => outside[1],
                _ if x == intervals.last => fp[j + 1],
                y if !y.is_nan() || x.is_nan() => y,
                // An infinite value at one end need not spoil the other end, or a level stretch.
                _ if x == xp[j] || fp[j] == fp[j + 1] => fp[j],
                _ => slope * (x - xp[j + 1]) + fp[j + 1],
            };
        });
    });
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn searches_and_bins_agree_with_counting(
            gaps in prop_oneof![prop::collection::vec(0..3u8, 2..40), (2..40usize).prop_map(|len| vec![1; len])],
            needles in prop::collection::vec((-4..90).prop_map(|i| f64::from(i) / 2.0), 0..30),
        ) {
            let edges: Vec<f64> = gaps.iter().scan(0.0, |sum, &gap| { *sum += f64::from(gap); Some(*sum) }).collect();
            let (mut places, mut bins) = (vec![0; needles.len()], vec![0; needles.len()]);
            search_sorted(&edges, &needles, false, |x| x, &mut places);
            find_bins(&needles, &edges, None, &mut bins);
            for (i, x) in needles.iter().enumerate() {
                prop_assert_eq!(places[i] as usize, edges.iter().filter(|&edge| edge < x).count());
                let bin = edges[..edges.len() - 1].iter().filter(|&edge| edge <= x).count() as i32 - 1;
                prop_assert_eq!(bins[i], if *x > edges[edges.len() - 1] { -1 } else { bin });
            }
        }
    }
}
