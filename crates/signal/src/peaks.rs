//! Local maxima, and the searches outward from them. Positions are read as unsigned, so a negative one fails the bounds
//! check.

use numlane_link::error::{Result, range_error};
use numlane_link::filled;
use std::hint::select_unpredictable;

/// Lists each run of equal samples that is above both its neighbours. The loop is branchless, because a noisy signal
/// would make branches unpredictable.
pub fn maxima(x: &[f64], [middle, left, right]: [&mut [u32]; 3]) -> usize {
    // `start` is where the current run began, or 0 if the signal did not rise to it.
    let (mut count, mut start) = (0, 0);
    for (pair, i) in x.windows(2).zip(0..) {
        (left[count], right[count]) = (start, i);
        count += usize::from((pair[1] < pair[0]) & (start != 0));
        start = select_unpredictable(pair[1] > pair[0], i + 1, select_unpredictable(pair[1] == pair[0], start, 0));
    }
    middle.iter_mut().zip(left[..count].iter().zip(right)).for_each(|(middle, (l, r))| *middle = l.midpoint(*r));
    count
}

pub fn spaced(peaks: &[u32], order: &[u32], distance: f64, keep: &mut [u8]) {
    keep.fill(1);
    for i in order.iter().rev().map(|&i| i as usize) {
        if keep[i] == 0 {
            continue;
        }
        let is_near = |&other: &usize| f64::from(peaks[i].abs_diff(peaks[other])) < distance;
        (0..i).rev().take_while(is_near).for_each(|other| keep[other] = 0);
        (i + 1..peaks.len()).take_while(is_near).for_each(|other| keep[other] = 0);
    }
}

/// A finished search: it went from `peak` up to but not including `stop`, and `base` was its lowest point.
#[derive(Clone, Copy, Default)]
struct Search {
    peak: i32,
    stop: i32,
    base: i32,
}

/// The lowest point on each side of each peak, before the signal rises above that peak.
pub fn bases(x: &[f64], peaks: &[u32], reach: usize, left: &mut [u32], right: &mut [u32]) -> Result<()> {
    if peaks.iter().any(|&peak| peak as usize >= x.len()) {
        return Err(range_error!("each peak must be an index of x, from 0 up"));
    }
    let mut stack = filled(Search::default(), peaks.len())?;
    one_side::<-1>(x, peaks.iter().zip(left), reach, &mut stack);
    one_side::<1>(x, peaks.iter().zip(right).rev(), reach, &mut stack);
    Ok(())
}

/// A search that meets an earlier peak skips all that was searched from there, so sorted peaks take linear time.
fn one_side<'a, const STEP: i32>(
    x: &[f64],
    peaks: impl Iterator<Item = (&'a u32, &'a mut u32)>,
    reach: usize,
    stack: &mut [Search],
) {
    let at = |i: i32| x[i as usize];
    let mut depth = 0;
    for (&peak, result) in peaks {
        let (peak, mut base, mut i) = (peak as i32, peak as i32, peak as i32);
        while (i as usize) < x.len() && i.abs_diff(peak) as usize <= reach && at(i) <= at(peak) {
            let (mut lowest, mut next) = (i, i + STEP);
            if depth > 0 && stack[depth - 1].peak == i {
                depth -= 1;
                (lowest, next) = (stack[depth].base, stack[depth].stop);
            }
            base = select_unpredictable(at(lowest) < at(base), lowest, base);
            i = next;
        }
        *result = base as u32;
        // With a limited reach, a skip could pass the limit, so searches are not recorded.
        if reach >= x.len() {
            stack[depth] = Search { peak, stop: i, base };
            depth += 1;
        }
    }
}

/// Finds where the signal falls to the given height on each side of each peak, by linear interpolation. The search
/// stops at the peak's base.
pub fn crossings(
    x: &[f64],
    peaks: &[u32],
    heights: &[f64],
    bases: [&[u32]; 2],
    left: &mut [f64],
    right: &mut [f64],
) -> Result<()> {
    for (k, (&peak, &height)) in peaks.iter().zip(heights).enumerate() {
        let (low, high) = (bases[0][k], bases[1][k]);
        if low > peak || peak > high || high as usize >= x.len() {
            return Err(range_error!("each peak must lie between its bases, and those within x"));
        }
        let cross = |base: u32, step: isize| {
            let mut i = peak as usize;
            while i != base as usize && height < x[i] {
                i = i.wrapping_add_signed(step);
            }
            match x.get(i.wrapping_add_signed(-step)) {
                Some(inner) if x[i] < height => i as f64 - step as f64 * (height - x[i]) / (inner - x[i]),
                _ => i as f64,
            }
        };
        (left[k], right[k]) = (cross(low, -1), cross(high, 1));
    }
    Ok(())
}
