//! Spline interpolation: each value is a weighted sum of the spline coefficients around a point.
//!
//! The source is `[...shape, lanes]` and the result is `[...points, lanes]`. The lanes, such as colour channels, share
//! their taps.

use crate::Call;
use crate::array::{Array, DType, Value, advance, scratch, store_rounded};
use crate::border::{Border, Mode};
use crate::plan::Plan;
use crate::spline::{self, MOST_TAPS};
use numlane_link::error::Result;

/// Taps are computed for this many points of a row at once. Producing the result in columns this wide also suits the
/// cache.
const SPAN: usize = 128;

/// The offset of a tap that reads the border constant. It is past the end of any array.
const OUTSIDE: usize = usize::MAX;

/// The offsets and weights of the coefficients that a point needs along one axis.
#[derive(Clone, Copy, Default)]
struct Taps {
    /// If this is false, the point's value is the border constant.
    is_inside: bool,
    offsets: [usize; MOST_TAPS],
    weights: [f64; MOST_TAPS],
}

/// How a point's index gives its coordinates.
#[derive(Clone, Copy)]
enum Mapping {
    /// The coordinates are listed in the second array.
    Listed,
    /// Each axis has a row of a matrix, and then an offset.
    Affine,
    /// Each axis has three numbers, for `(index + a) * b + c`.
    Scaled,
}

struct Grid<'a> {
    border: Border,
    order: usize,
    shape: Vec<usize>,
    points: Vec<usize>,
    lanes: usize,
    /// The padding that was added before each axis of the source.
    padding: f64,
    mapping: Mapping,
    numbers: &'a [f64],
}

impl<'a> Grid<'a> {
    fn read(plan: &mut Plan<'a>) -> Result<Self> {
        let (border, order) = (Border::read(plan)?, plan.count());
        let (shape, points, lanes, padding) = (plan.counts(), plan.counts(), plan.count(), plan.number());
        let mapping = plan.choice("mapping", &[Mapping::Listed, Mapping::Affine, Mapping::Scaled])?;
        let count = plan.count();
        Ok(Self { border, order, shape, points, lanes, padding, mapping, numbers: plan.numbers(count) })
    }

    /// Calls `visit` for each span of points, with its flat position in the result, its length, and `SPAN` taps for
    /// each axis.
    fn each_span(&self, listed: &Array, visit: &mut dyn FnMut(usize, usize, &[Taps])) {
        let (rank, last) = (self.shape.len(), self.points.len() - 1);
        let (width, total) = (self.points[last], self.points.iter().product::<usize>());
        let mut all_taps = vec![Taps::default(); rank * SPAN];
        let (mut coordinates, mut index) = ([0.0; SPAN], vec![0; last]);
        for first in (0..width).step_by(SPAN) {
            let coordinates = &mut coordinates[..SPAN.min(width - first)];
            for start in (first..total).step_by(width) {
                for (axis, taps) in all_taps.chunks_mut(SPAN).enumerate() {
                    let columns = coordinates.iter_mut().zip(first..);
                    match self.mapping {
                        Mapping::Listed => f64::load(listed, axis * total + start, coordinates),
                        Mapping::Affine => {
                            let row = &self.numbers[axis * (last + 2)..];
                            let base = index.iter().zip(row).fold(row[last + 1], |sum, (&i, m)| sum + i as f64 * m);
                            columns.for_each(|(x, i)| *x = base + i as f64 * row[last]);
                        }
                        Mapping::Scaled => {
                            let [a, b, c] = [0, 1, 2].map(|k| self.numbers[3 * axis + k]);
                            if axis < last {
                                self.locate(axis, &[(index[axis] as f64 + a) * b + c], taps);
                                repeat_first(&mut taps[..SPAN.min(width - first)], self.order + 1);
                            }
                            // The last axis has the same taps in every row.
                            if axis < last || start > first {
                                continue;
                            }
                            columns.for_each(|(x, i)| *x = (i as f64 + a) * b + c);
                        }
                    }
                    self.locate(axis, coordinates, taps);
                }
                visit(start * self.lanes, coordinates.len(), &all_taps);
                advance(&mut index, &self.points);
            }
        }
    }

    #[inline(never)]
    fn locate(&self, axis: usize, coordinates: &[f64], taps: &mut [Taps]) {
        match self.order {
            0 => self.locate_for(0, axis, coordinates, taps),
            1 => self.locate_for(1, axis, coordinates, taps),
            3 => self.locate_for(3, axis, coordinates, taps),
            order => self.locate_for(order, axis, coordinates, taps),
        }
    }

    #[inline(always)]
    fn locate_for(&self, order: usize, axis: usize, coordinates: &[f64], taps: &mut [Taps]) {
        let (len, mode) = (self.shape[axis], self.border.mode);
        let stride = self.shape[axis + 1..].iter().product::<usize>() * self.lanes;
        // In these two modes only points inside the array are interpolated, and taps past its ends are mirrored.
        let tap_mode = if let Mode::Constant | Mode::Wrap = mode { Mode::Mirror } else { mode };
        for (taps, &coordinate) in taps.iter_mut().zip(coordinates) {
            let mut x = coordinate + self.padding;
            taps.is_inside = x >= 0.0 && x <= (len - 1) as f64;
            if !taps.is_inside {
                x = folded(x, len as f64, mode);
                taps.is_inside = !x.is_nan();
                if !taps.is_inside {
                    continue;
                }
            }
            let x = if order.is_multiple_of(2) { x + 0.5 } else { x };
            let first = i64::from(x.floor() as i32) - (order / 2) as i64;
            for (k, &weight) in spline::weights(order, x - x.floor())[..order + 1].iter().enumerate() {
                taps.offsets[k] = tap_mode.index(first + k as i64, len).map_or(OUTSIDE, |i| i * stride);
                taps.weights[k] = weight;
            }
        }
    }
}

/// Copies the first element over the others. It goes field by field, because copying a whole `Taps` would use
/// `memory.copy`, which is a call into the engine.
#[inline(never)]
fn repeat_first(taps: &mut [Taps], count: usize) {
    let [first, rest @ ..] = taps else { return };
    rest.iter_mut().for_each(|own| own.is_inside = first.is_inside);
    for (k, (&offset, &weight)) in first.offsets.iter().zip(&first.weights).enumerate().take(count) {
        rest.iter_mut().for_each(|own| (own.offsets[k], own.weights[k]) = (offset, weight));
    }
}

/// Maps a coordinate from outside an axis to an equivalent one in or next to it. NaN means to use the border constant.
/// If two coordinates are equivalent, it picks the one that SciPy does, because that breaks ties at order 0.
#[inline(never)]
fn folded(x: f64, len: f64, mode: Mode) -> f64 {
    let last = len - 1.0;
    let within = |period: f64| x - period * (x / period).floor();
    match mode {
        Mode::Constant => f64::NAN,
        // Beyond this distance, every tap reads the same value.
        Mode::GridConstant | Mode::Nearest => x.clamp(-(MOST_TAPS as f64), last + MOST_TAPS as f64),
        _ if last == 0.0 => 0.0,
        Mode::Wrap if x < 0.0 => x + last * ((-x / last).trunc() + 1.0),
        Mode::Wrap => within(last),
        Mode::GridWrap => within(len),
        Mode::Mirror if x < 0.0 => {
            let phase = x - 2.0 * last * (x / (2.0 * last)).trunc();
            if phase > -last { -phase } else { phase + 2.0 * last }
        }
        Mode::Mirror => {
            let phase = within(2.0 * last);
            if phase < len { phase } else { 2.0 * last - phase }
        }
        Mode::Reflect if x < 0.0 && x >= -len => -x - 1.0,
        Mode::Reflect => {
            let phase = within(2.0 * len);
            if phase < len { phase } else { 2.0 * len - phase - 1.0 }
        }
    }
}

/// The offset and weight along each of `rank` axes for term number `term` of a point's sum. Each axis has `count` taps.
#[inline(always)]
fn taps_of(point: &[Taps], rank: usize, count: usize, term: usize) -> impl Iterator<Item = (usize, f64)> {
    (0..rank).map(move |axis| {
        let k = term / count.pow((rank - 1 - axis) as u32) % count;
        (point[axis * SPAN].offsets[k], point[axis * SPAN].weights[k])
    })
}

/// Computes the values of a span's points. If `rank` and `count` are constants, the loops are unrolled.
#[inline(always)]
fn sum<T: Copy + Into<f64>>(grid: &Grid, source: &[T], taps: &[Taps], values: &mut [f64], rank: usize, count: usize) {
    let constant = grid.border.constant;
    for (point, values) in values.chunks_exact_mut(grid.lanes).enumerate() {
        let point = &taps[point..][..(rank - 1) * SPAN + 1];
        let is_inside = (0..rank).all(|axis| point[axis * SPAN].is_inside);
        let last = &point[(rank - 1) * SPAN];
        for (lane, value) in values.iter_mut().enumerate() {
            if !is_inside {
                *value = constant;
                continue;
            }
            let mut total = 0.0;
            for term in 0..count.pow(rank as u32 - 1) {
                let base =
                    taps_of(point, rank - 1, count, term).fold(lane, |at, (offset, _)| at.saturating_add(offset));
                let row = source.get(base..).unwrap_or_default();
                let mut terms = [0.0; MOST_TAPS];
                let terms = &mut terms[..count];
                terms
                    .iter_mut()
                    .zip(&last.offsets)
                    .for_each(|(x, &at)| *x = row.get(at).map_or(constant, |&x| x.into()));
                taps_of(point, rank - 1, count, term)
                    .for_each(|(_, weight)| terms.iter_mut().for_each(|x| *x *= weight));
                total = terms.iter().zip(&last.weights).fold(total, |total, (x, weight)| total + x * weight);
            }
            *value = total;
        }
    }
}

#[inline(never)]
fn sum_low_order<T: Copy + Into<f64>>(grid: &Grid, source: &[T], taps: &[Taps], values: &mut [f64]) {
    match (grid.shape.len(), grid.order) {
        (2, 0) => sum(grid, source, taps, values, 2, 1),
        (rank, 0) => sum(grid, source, taps, values, rank, 1),
        (2, _) => sum(grid, source, taps, values, 2, 2),
        (3, _) => sum(grid, source, taps, values, 3, 2),
        (rank, _) => sum(grid, source, taps, values, rank, 2),
    }
}

/// Interpolates the input at each point. The input is `f64`, or for orders 0 and 1 may be `u8` or `f32`.
pub fn gather(Call { input, mut plan, second, mut output }: Call) -> Result<()> {
    let grid = &Grid::read(&mut plan)?;
    let mut values = scratch(SPAN.min(grid.points[grid.points.len() - 1]), grid.lanes)?;
    grid.each_span(&second, &mut |start, len, taps| {
        let values = &mut values[..len * grid.lanes];
        match (input.dtype, grid.shape.len(), grid.order) {
            (DType::U8, ..) => sum_low_order::<u8>(grid, input.elements(), taps, values),
            (DType::F32, ..) => sum_low_order::<f32>(grid, input.elements(), taps, values),
            (_, _, 0 | 1) => sum_low_order::<f64>(grid, input.elements(), taps, values),
            (_, 2, 3) => sum::<f64>(grid, input.elements(), taps, values, 2, 4),
            (_, 3, 3) => sum::<f64>(grid, input.elements(), taps, values, 3, 4),
            (_, rank, order) => sum::<f64>(grid, input.elements(), taps, values, rank, order + 1),
        }
        store_rounded(&mut output, start, values);
    });
    Ok(())
}

/// The transpose of `gather`, in `f64`: adds each point's value, weighted, to the coefficients that `gather` reads for
/// it.
pub fn scatter(Call { input, mut plan, second, mut output }: Call) -> Result<()> {
    let grid = Grid::read(&mut plan)?;
    let (rank, count, sums) = (grid.shape.len(), grid.order + 1, output.elements_mut::<f64>());
    sums.fill(0.0);
    grid.each_span(&second, &mut |start, len, taps| {
        for (point, values) in input.elements::<f64>()[start..].chunks(grid.lanes).take(len).enumerate() {
            let is_inside = (0..rank).all(|axis| taps[axis * SPAN + point].is_inside);
            for term in 0..if is_inside { count.pow(rank as u32) } else { 0 } {
                let (at, weight) = taps_of(&taps[point..], rank, count, term)
                    .fold((0, 1.0), |(at, product), (offset, weight)| (offset.saturating_add(at), product * weight));
                sums.iter_mut().skip(at).zip(values).for_each(|(sum, value)| *sum += weight * value);
            }
        }
    });
    Ok(())
}
