//! Binary erosion, and dilation, which is the erosion of the background.

use crate::Call;
use crate::array::{Array, DType, Value, scratch};
use crate::border::Border;
use crate::footprint::Window;
use crate::rank::extreme;
use numlane_link::error::{Result, out_of_memory};
use numlane_link::{filled, range_error};

/// For about this many iterations, passes over the whole image are quicker than tracking the elements that changed.
const WHOLE_PASSES: u64 = 16;

/// The second array holds the structuring element, and then the mask if there is one.
pub fn erode(Call { input, mut plan, second, mut output }: Call) -> Result<()> {
    let (border, dilates, iterations) = (Border::read(&mut plan)?, plan.flag(), plan.number() as u64);
    let window = Window::read(&mut plan, &|tap| second.elements::<u8>()[tap] != 0)?;
    let mask = &second.elements::<u8>()[window.sizes.iter().product()..];
    let erosion = Erosion { window, border, dilates, mask };
    let result = output.elements_mut::<u8>();
    erosion.pass(&input, result)?;
    if iterations == 1 {
        return Ok(());
    }
    let Window { sizes, before, taps, .. } = &erosion.window;
    let has_centre = taps.contains(&sizes.iter().zip(before).fold(0, |flat, (size, at)| flat * size + at));
    let mut previous = filled(0, result.len())?;
    previous.copy_from_slice(input.elements());
    // If the structure lacks its centre, the iteration may cycle. Brent's algorithm detects that with one saved image.
    let mut saved = filled(2, if has_centre { 0 } else { result.len() })?;
    let mut passes = 1;
    while passes < iterations && *result != *previous {
        if has_centre && passes >= WHOLE_PASSES {
            return erosion.spread(&previous, result, iterations - passes);
        }
        if !has_centre && iterations == u64::MAX {
            if *result == *saved {
                return Err(range_error!("the result never settles; give a number of iterations"));
            } else if passes.is_power_of_two() {
                saved.copy_from_slice(result);
            }
        }
        previous.copy_from_slice(result);
        // SAFETY: `previous` has `result.len()` initialized bytes, as `Array::new` requires, and nothing else uses it
        // during the pass.
        erosion.pass(&unsafe { Array::new(previous.as_mut_ptr(), DType::Bool, result.len()) }, result)?;
        passes += 1;
    }
    Ok(())
}

struct Erosion<'a> {
    window: Window,
    border: Border,
    dilates: bool,
    /// Nonzero where an element may change. It is empty if they all may.
    mask: &'a [u8],
}

impl Erosion<'_> {
    #[inline(never)]
    fn pass(&self, input: &Array, result: &mut [u8]) -> Result<()> {
        let len = self.window.row_len();
        let mut row = scratch(1, len)?;
        row.fill(u8::from(!self.dilates));
        self.window.each_row::<u8>(input, self.border, &mut |start, rows, starts| {
            if self.dilates {
                extreme(rows, starts, &mut row, len, u8::greatest);
            } else {
                extreme(rows, starts, &mut row, len, u8::least);
            }
            result[start..][..len].copy_from_slice(&row[..len]);
        })?;
        for ((new, &old), &may_change) in result.iter_mut().zip(input.elements()).zip(self.mask) {
            *new = if may_change == 0 { old } else { *new };
        }
        Ok(())
    }

    /// Continues the iteration from the elements that the last pass changed. An element can change next only if its
    /// window holds one of those.
    fn spread(&self, previous: &[u8], result: &mut [u8], iterations: u64) -> Result<()> {
        let Window { shape, lanes, sizes, before, taps } = &self.window;
        let value = u8::from(self.dilates);
        let push = |list: &mut Vec<usize>, at| list.try_reserve(1).map(|()| list.push(at)).map_err(|_| out_of_memory());
        // For each tap, the offset from an element to the element that reads it through that tap: first along each
        // axis, and then as a flat offset.
        let (ndim, mut index) = (shape.len(), filled(0, shape.len())?);
        let mut steps = filled(0, taps.len().checked_mul(ndim + 1).ok_or_else(out_of_memory)?)?;
        for (&tap, steps) in taps.iter().zip(steps.chunks_exact_mut(ndim + 1)) {
            unravel(tap, sizes, &mut index);
            (0..ndim).for_each(|axis| steps[axis] = before[axis] as isize - index[axis] as isize);
            let flat =
                (0..ndim).fold(0isize, |flat, axis| flat.wrapping_mul(shape[axis] as isize).wrapping_add(steps[axis]));
            steps[ndim] = flat.wrapping_mul(*lanes as isize);
        }
        let mut front = Vec::new();
        (0..result.len()).filter(|&at| result[at] != previous[at]).try_for_each(|at| push(&mut front, at))?;
        for _ in 0..iterations {
            for changed in std::mem::take(&mut front) {
                unravel(changed / lanes, shape, &mut index);
                for steps in steps.chunks_exact(ndim + 1) {
                    let at = changed.wrapping_add_signed(steps[ndim]);
                    let is_inside = || (0..ndim).all(|axis| index[axis].wrapping_add_signed(steps[axis]) < shape[axis]);
                    if result.get(at).is_some_and(|&old| old != value) && self.mask.get(at) != Some(&0) && is_inside() {
                        result[at] = value;
                        push(&mut front, at)?;
                    }
                }
            }
            if front.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

/// Sets `index` to the coordinates of a position in C order.
fn unravel(mut flat: usize, shape: &[usize], index: &mut [usize]) {
    for (position, &len) in index.iter_mut().zip(shape).rev() {
        (flat, *position) = (flat / len, flat % len);
    }
}
