//! Filters over a window of any shape, a row of results at a time.

use crate::Call;
use crate::array::{Array, BLOCK, DType, Value, advance, block, scratch, zip};
use crate::border::Border;
use crate::plan::Plan;
use crate::rank::Selector;
use numlane_link::error::{Result, out_of_memory};

/// A box that slides over an array. Trailing axes that the box does not span are merged into `lanes`, and are not in
/// `shape`.
pub struct Window {
    pub shape: Vec<usize>,
    pub lanes: usize,
    pub sizes: Vec<usize>,
    /// How far the box extends before the current element, along each axis.
    pub before: Vec<usize>,
    /// The flat positions in the box that the filter reads.
    pub taps: Vec<usize>,
}

/// Its arguments are the flat position of a row of results, the padded input rows under the box, and each tap's offset
/// in those rows.
type Visitor<'a, T> = &'a mut dyn FnMut(usize, &[T], &[usize]);

impl Window {
    /// `counts` tells whether a flat position in the box is a tap.
    pub fn read(plan: &mut Plan, counts: &dyn Fn(usize) -> bool) -> Result<Self> {
        let (shape, lanes, sizes, before) = (plan.counts(), plan.count(), plan.counts(), plan.counts());
        let mut taps = Vec::new();
        let volume = sizes.iter().product();
        taps.try_reserve_exact(volume).map_err(|_| out_of_memory())?;
        taps.extend((0..volume).filter(|&tap| counts(tap)));
        Ok(Self { shape, lanes, sizes, before, taps })
    }

    pub fn width(&self) -> usize {
        self.sizes[self.sizes.len() - 1]
    }

    /// The number of elements in a row, including all its lanes.
    pub fn row_len(&self) -> usize {
        self.shape[self.shape.len() - 1] * self.lanes
    }

    /// Calls `visit` for each row. Input rows are kept in ring buffers, so each is converted only once as the box moves
    /// down past it.
    pub fn each_row<T: Value>(&self, input: &Array, border: Border, visit: Visitor<T>) -> Result<()> {
        let last = self.shape.len() - 1;
        let (width, row_len) = (self.width(), self.row_len());
        let extent = [self.before[last], self.shape[last], width - 1 - self.before[last]];
        let padded = (self.shape[last] + width - 1).checked_mul(self.lanes).ok_or_else(out_of_memory)?;
        let box_rows: usize = self.sizes[..last].iter().product();
        let ring = if last > 0 { self.sizes[last - 1] } else { 1 };
        let mut rows = scratch::<T>(box_rows, padded)?;
        // The input row that each slot holds, or `Some(None)` if the slot is filled with the constant.
        let mut held = scratch::<Option<Option<usize>>>(box_rows, 1)?;
        let (mut slots, mut starts) = (scratch::<usize>(box_rows, 1)?, scratch::<usize>(self.taps.len(), 1)?);
        let (mut index, mut offset) = (vec![0; last], vec![0; last]);
        for (row, start) in (0..input.len).step_by(row_len).enumerate() {
            for (box_row, slot) in slots[..box_rows].iter_mut().enumerate() {
                let source = (0..last).try_fold(0, |flat, axis| {
                    let position = index[axis] as i64 + offset[axis] as i64 - self.before[axis] as i64;
                    Some(flat * self.shape[axis] + border.mode.index(position, self.shape[axis])?)
                });
                advance(&mut offset, &self.sizes);
                *slot = box_row / ring * ring + (box_row + row) % ring;
                if held[*slot].replace(source) == Some(source) {
                    continue;
                }
                let values = &mut rows[*slot * padded..][..padded];
                if let Some(source) = source {
                    T::load(input, source * row_len, &mut values[extent[0] * self.lanes..][..row_len]);
                    border.extend(values, extent, self.lanes);
                } else {
                    values.fill(T::of(border.constant));
                }
            }
            for (start, tap) in starts.iter_mut().zip(&self.taps) {
                *start = slots[tap / width] * padded + tap % width * self.lanes;
            }
            visit(start, &rows, &starts[..self.taps.len()]);
            advance(&mut index, &self.shape);
        }
        Ok(())
    }
}

/// If the second array is `f64`, correlates with those weights. Otherwise it is a boolean footprint for a rank filter.
pub fn filter(Call { input, mut plan, second, mut output }: Call) -> Result<()> {
    let border = Border::read(&mut plan)?;
    if second.dtype == DType::F64 {
        let weights = second.elements::<f64>();
        let window = Window::read(&mut plan, &|tap| weights[tap] != 0.0)?;
        let mut results = scratch(1, window.row_len())?;
        return window.each_row(&input, border, &mut |start, rows, starts| {
            for at in (0..window.row_len()).step_by(BLOCK) {
                let sums = starts.iter().zip(&window.taps).fold([0.0; BLOCK], |sums, (start, &tap)| {
                    zip(sums, block(rows, start + at), |sum, x| sum + x * weights[tap])
                });
                results[at..][..BLOCK].copy_from_slice(&sums);
            }
            f64::store(&mut output, start, &results[..window.row_len()]);
        });
    }
    let window = Window::read(&mut plan, &|tap| second.elements::<u8>()[tap] != 0)?;
    let rank = plan.count();
    let is_bytes = input.dtype == DType::U8 && output.dtype == DType::U8;
    if is_bytes && f64::from(border.constant as u8) == border.constant {
        select::<u8>(&input, &mut output, &window, border, rank)
    } else {
        select::<f64>(&input, &mut output, &window, border, rank)
    }
}

fn select<T: Value>(input: &Array, output: &mut Array, window: &Window, border: Border, rank: usize) -> Result<()> {
    let mut selector = Selector::<T>::new(window, rank)?;
    let mut results = scratch(1, window.row_len())?;
    window.each_row(input, border, &mut |start, rows, starts| {
        selector.select(window, rows, starts, &mut results);
        T::store(output, start, &results[..window.row_len()]);
    })
}
