//! Separable filters, as one pass along each axis.
//!
//! A pass loads a strip of neighbouring lines, called lanes. It filters them in place and then stores them. So passes
//! after the first work within the output, and need no second image.

use crate::Call;
use crate::array::{Array, BLOCK, Value, block, scratch, zip};
use crate::border::Border;
use crate::spline;
use numlane_link::error::Result;
use std::cell::Cell;

#[derive(Clone, Copy)]
enum Filter {
    Correlate,
    Mean,
    Minimum,
    Maximum,
    /// The spline prefilter. The pass's `size` is the spline's order.
    Spline,
}

/// The number of values in a strip, chosen so that it stays in the second-level cache.
const STRIP: usize = 40_000;

/// Lines with fewer elements than this, such as a pixel's colours, are filtered many at a time.
const SHORT: usize = 16;

/// The second array holds the weights of each correlation in turn.
pub fn filter(Call { input, mut plan, second, mut output }: Call) -> Result<()> {
    use Filter::*;
    let mut source = Some(&input);
    let mut all_weights = second.elements::<f64>();
    while !plan.is_empty() {
        let filter = plan.choice("filter", &[Correlate, Mean, Minimum, Maximum, Spline])?;
        let (len, inner, size, before) = (plan.count(), plan.count(), plan.count(), plan.count());
        let border = Border::read(&mut plan)?;
        let weights;
        (weights, all_weights) = all_weights.split_at(if let Correlate = filter { size } else { 0 });
        let padded = if let Spline = filter { len } else { len + size - 1 };
        let pass = Pass { filter, len, inner, size, before, padded, border, weights, symmetry: symmetry(weights) };
        if inner == 1 && len < SHORT {
            pass.short_lines(source, &mut output)
        } else {
            pass.strips(source, &mut output)
        }?;
        source = None;
    }
    Ok(())
}

/// A filter along the middle axis of `[outer, len, inner]`.
struct Pass<'a> {
    filter: Filter,
    len: usize,
    inner: usize,
    size: usize,
    before: usize,
    /// The length of a line with its borders.
    padded: usize,
    border: Border,
    weights: &'a [f64],
    symmetry: Symmetry,
}

impl Pass<'_> {
    fn most_lanes(&self) -> usize {
        (STRIP / self.padded / BLOCK * BLOCK).max(if self.padded > STRIP { 4 } else { BLOCK })
    }

    /// Without a `source`, it reads the output.
    fn strips(&self, source: Option<&Array>, output: &mut Array) -> Result<()> {
        let Self { len, inner, before, .. } = *self;
        let most_lanes = self.most_lanes().min(inner);
        let mut strip = scratch::<f64>(self.padded + 1, most_lanes)?;
        for start in (0..output.len).step_by(len * inner) {
            for first in (0..inner).step_by(most_lanes) {
                let lanes = most_lanes.min(inner - first);
                // If the strip spans whole rows, they are contiguous and are copied as one run.
                let run = if lanes == inner { len * lanes } else { lanes };
                for (i, values) in strip[before * lanes..][..len * lanes].chunks_mut(run).enumerate() {
                    f64::load(source.unwrap_or(output), start + i * inner + first, values);
                }
                self.apply(&mut strip, lanes);
                for (i, values) in strip[..len * lanes].chunks(run).enumerate() {
                    f64::store(output, start + i * inner + first, values);
                }
            }
        }
        Ok(())
    }

    /// As `strips`, but consecutive lines are transposed to make the lanes.
    fn short_lines(&self, source: Option<&Array>, output: &mut Array) -> Result<()> {
        let Self { len, before, .. } = *self;
        let most_lanes = self.most_lanes().min(8 * BLOCK).min(output.len / len);
        let (mut strip, mut lines) = (scratch::<f64>(self.padded + 1, most_lanes)?, scratch(len, most_lanes)?);
        for start in (0..output.len).step_by(len * most_lanes) {
            let lanes = most_lanes.min((output.len - start) / len);
            let lines = &mut lines[..len * lanes];
            f64::load(source.unwrap_or(output), start, lines);
            for (i, row) in strip[before * lanes..].chunks_mut(lanes).take(len).enumerate() {
                row.iter_mut().enumerate().for_each(|(lane, x)| *x = lines[lane * len + i]);
            }
            self.apply(&mut strip, lanes);
            for (i, row) in strip.chunks(lanes).take(len).enumerate() {
                row.iter().enumerate().for_each(|(lane, &x)| lines[lane * len + i] = x);
            }
            f64::store(output, start, lines);
        }
        Ok(())
    }

    /// Filters a loaded strip, and leaves the results at its start.
    #[inline(never)]
    fn apply(&self, strip: &mut [f64], lanes: usize) {
        let Self { len, size, before, padded, .. } = *self;
        self.border.extend(strip, [before, len, padded - before - len], lanes);
        match self.filter {
            Filter::Correlate => correlate(strip, len * lanes, lanes, self.weights, self.symmetry),
            Filter::Mean if lanes == 1 => mean_of_line(strip, len, size),
            Filter::Mean => {
                (0..lanes / 4).for_each(|i| mean::<4>(&mut strip[4 * i..], len, lanes, size));
                (lanes / 4 * 4..lanes).for_each(|i| mean::<1>(&mut strip[i..], len, lanes, size));
            }
            Filter::Minimum => extreme(strip, padded, lanes, size, f64::least),
            Filter::Maximum => extreme(strip, padded, lanes, size, f64::greatest),
            Filter::Spline => spline::prefilter(strip, len, lanes, size, self.border.mode),
        }
    }
}

#[derive(Clone, Copy)]
enum Symmetry {
    Even,
    Odd,
    Neither,
}

fn symmetry(weights: &[f64]) -> Symmetry {
    let holds = |sign: f64| {
        let mut pairs = weights.iter().zip(weights.iter().rev()).take(weights.len() / 2);
        weights.len() % 2 == 1 && pairs.all(|(a, b)| (a - sign * b).abs() <= f64::EPSILON * a.abs().min(1.0))
    };
    match (holds(1.0), holds(-1.0)) {
        (true, _) => Symmetry::Even,
        (_, true) => Symmetry::Odd,
        _ => Symmetry::Neither,
    }
}

/// Correlates in place. Each result overwrites the first value of its window, which no later window reads.
#[inline(never)]
fn correlate(strip: &mut [f64], count: usize, lanes: usize, weights: &[f64], symmetry: Symmetry) {
    let last = weights.len() - 1;
    let first_term = if let Symmetry::Neither = symmetry { last } else { last / 2 };
    for at in (0..count).step_by(BLOCK) {
        let tap = |k: usize| block::<f64, BLOCK>(strip, at + k * lanes);
        let mut sums = tap(first_term).map(|x| x * weights[first_term]);
        let mut add = |values, weight: f64| sums = zip(sums, values, |sum, x| sum + x * weight);
        let terms = weights[..first_term].iter().enumerate();
        match symmetry {
            Symmetry::Even => terms.for_each(|(k, &weight)| add(zip(tap(k), tap(last - k), |a, b| a + b), weight)),
            Symmetry::Odd => terms.for_each(|(k, &weight)| add(zip(tap(k), tap(last - k), |a, b| a - b), weight)),
            Symmetry::Neither => terms.for_each(|(k, &weight)| add(tap(k), weight)),
        }
        strip[at..][..BLOCK].copy_from_slice(&sums);
    }
}

/// A moving average by a running sum, over `N` of the lanes.
#[inline(never)]
fn mean<const N: usize>(strip: &mut [f64], len: usize, lanes: usize, size: usize) {
    let mut sums = (0..size).fold([0.0; N], |sums, i| zip(sums, block(strip, i * lanes), |sum, x| sum + x));
    for i in 0..len {
        let change = zip(block(strip, (i + size) * lanes), block(strip, i * lanes), |new: f64, old| new - old);
        strip[i * lanes..][..N].copy_from_slice(&sums.map(|sum| sum / size as f64));
        sums = zip(sums, change, |sum, x| sum + x);
    }
}

/// As `mean`, for a single line. The division is left to a second loop, which can be vectorized.
#[inline(never)]
fn mean_of_line(line: &mut [f64], len: usize, size: usize) {
    let mut sum: f64 = line[..size].iter().fold(0.0, |sum, x| sum + x);
    let cells = Cell::from_mut(line).as_slice_of_cells();
    for (old, new) in cells[..len].iter().zip(&cells[size..]) {
        sum += new.get() - old.replace(sum);
    }
    line[..len].iter_mut().for_each(|sum| *sum /= size as f64);
}

/// A sliding minimum or maximum. Each sweep doubles the window that a value covers, so the time grows with the
/// logarithm of `size`.
#[inline(never)]
fn extreme(
    strip: &mut [f64],
    padded: usize,
    lanes: usize,
    size: usize,
    pick: impl Fn([f64; BLOCK], [f64; BLOCK]) -> [f64; BLOCK],
) {
    let mut covered = 1;
    while covered < size {
        let step = covered.min(size - covered);
        covered += step;
        for at in (0..(padded + 1 - covered) * lanes).step_by(BLOCK) {
            let picked = pick(block(strip, at), block(strip, at + step * lanes));
            strip[at..][..BLOCK].copy_from_slice(&picked);
        }
    }
}
