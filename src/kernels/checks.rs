//! The rules about JavaScript numbers that depend on values: what fits a dtype, and arithmetic that must not wrap.

use super::number::with_type;
use super::reduce::RowFolds;
use crate::dtype::DType::{self, *};
use crate::error::{Result, range_error, type_error};
use crate::fusion::{Program, Scratch, Source};
use crate::layout::{View, checked_size};
use crate::ops::exact::Function;
use crate::ops::{Op, Rule};
use arrayvec::ArrayVec;
use std::iter;
use std::ops::RangeInclusive;

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// Hands `visit` the elements of `view`, cast to `dtype`, in C order.
///
/// # Safety
/// `T` is the Rust type of `dtype`.
pub unsafe fn each_piece<T: bytemuck::Pod>(
    view: View,
    shape: &[usize],
    dtype: DType,
    visit: &mut dyn FnMut(usize, &[T]) -> Result<()>,
) -> Result<()> {
    let size = checked_size(shape)?;
    if size == 0 {
        return Ok(());
    }
    let (mut program, mut scratch) = (Program::of(view), Scratch::default());
    // SAFETY: the sequence has `size` elements, and the caller vouches for their type.
    unsafe { Source::in_order(program.cast(dtype), shape)?.reader(&mut scratch).each(size, visit) }
}

/// The least and greatest of some 64-bit integers, given as their halves, if all fit in 32 bits.
///
/// Wasm has no vector minimum of 64 bits, and this is several times as quick as building one from comparisons.
fn narrow_range(halves: &[i32]) -> Option<[i32; 2]> {
    let (mut least, mut most, mut excess) = (i32::MAX, i32::MIN, 0);
    for &[low, high] in halves.as_chunks().0 {
        (least, most, excess) = (least.min(low), most.max(low), excess | (high ^ (low >> 31)));
    }
    (excess == 0).then_some([least, most])
}

/// The least and greatest of some integers or whole floats, or `None` if there are none.
fn value_range(view: View) -> Result<Option<RangeInclusive<i128>>> {
    let mut range: Option<RangeInclusive<i128>> = None;
    let dtype = if view.dtype().is_inexact() { I64 } else { view.dtype() };
    with_type!(integer dtype, T => {
        let mut widen_range = |_, values: &[T]| {
            let narrow = if size_of::<T>() == 8 { narrow_range(bytemuck::cast_slice(values)) } else { None };
            let [low, high] = match narrow {
                Some(ends) if dtype == I64 || ends[0] >= 0 => ends.map(i128::from),
                _ => [T::row_extreme::<false>(values), T::row_extreme::<true>(values)].map(i128::from),
            };
            range = Some(range.as_ref().map_or(low..=high, |range| low.min(*range.start())..=high.max(*range.end())));
            Ok(())
        };
        // SAFETY: `T` is the type of `dtype`.
        unsafe { each_piece(view, view.shape(), dtype, &mut widen_range)? }
    });
    Ok(range)
}

/// How floats must relate to the integers that they are about to become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fraction {
    /// They are safe whole numbers.
    Refuse,
    Truncate,
}

/// Checks that every element is a value of the integer dtype `target`.
pub fn check_fit(view: View, target: DType, fraction: Fraction) -> Result<()> {
    let range = target.range();
    let outside = |value: &dyn std::fmt::Display| {
        range_error!("{value} does not fit {target} ({} to {})", range.start(), range.end())
    };
    if !view.dtype().is_inexact() {
        let values = value_range(view)?.unwrap_or(0..=0);
        return [values.start(), values.end()]
            .into_iter()
            .find(|v| !range.contains(v))
            .map_or(Ok(()), |v| Err(outside(v)));
    }
    let (low, above) = (*range.start() as f64, (range.end() + 1) as f64);
    let mut check = |_, values: &[f64]| {
        values.iter().try_for_each(|&value| match value.trunc() {
            whole if !(low..above).contains(&whole) => Err(outside(&value)),
            whole if fraction == Fraction::Refuse && (whole != value || whole.abs() > MAX_SAFE_INTEGER) => {
                Err(range_error!("{value} is not a safe whole number, which {target} needs"))
            }
            _ => Ok(()),
        })
    };
    // SAFETY: `f64` is the type of `F64`.
    unsafe { each_piece(view, view.shape(), F64, &mut check) }
}

/// Bounds on integer values, as JavaScript numbers. Past 2^53 they may have been rounded either way.
pub type Bounds = [f64; 2];

pub fn bounds(view: View) -> Result<Bounds> {
    Ok(value_range(view)?.map_or([1.0; 2], |range| [*range.start() as f64, *range.end() as f64]))
}

/// Where an operation can have its extremes: at the ends of a range, at the other parity of its top, or around zero.
fn turning_points([low, high]: [i128; 2]) -> ArrayVec<i128, 6> {
    let inner = [high - 1, -1, 0, 1].into_iter().filter(|&value| low < value && value < high);
    iter::once(low).chain((high > low).then_some(high)).chain(inner).collect()
}

/// Bounds on the result of `op`, if the ordinary, wrapping kernel for `dtype` is sure to give the true one.
///
/// This looks at the operands' bounds and not at each pair, so `None` only means that [`compute_exact`] must decide.
pub fn bounds_without_wrapping(op: &Op, operands: [Bounds; 2], dtype: DType) -> Option<Bounds> {
    let (function, limits) = (op.exact?, dtype.range());
    let [a, b] = operands.map(|bounds| {
        [-1, 1].map(|side: i128| match bounds[usize::from(side > 0)] {
            bound if bound.abs() <= MAX_SAFE_INTEGER => bound as i128,
            // Only a 64-bit array has such values: undo any rounding, without passing what its dtype holds.
            bound => (bound as i128 + side * 2048).max(*limits.start()).min(*limits.end()),
        })
    });
    if a.iter().chain(&b).any(|end| !limits.contains(end)) {
        return None;
    }
    let (mut least, mut most) = (i128::MAX, i128::MIN);
    let (xs, ys) = (turning_points(a), turning_points(b));
    for &x in &xs {
        for &y in &ys {
            let result = function(x, y).filter(|result| limits.contains(result))?;
            (least, most) = (least.min(result), most.max(result));
        }
    }
    // Remainders and bitwise results fit whenever their operands do, but have extremes elsewhere.
    let [least, most] = if op.name.ends_with("mod") {
        let divisor = b[0].abs().max(b[1].abs());
        [if a[0] < 0 || b[0] < 0 { -divisor } else { 0 }, divisor]
    } else if op.rule == Rule::Bitwise {
        [i128::MIN, i128::MAX]
    } else {
        [least, most]
    };
    Some([least.max(*limits.start()) as f64, most.min(*limits.end()) as f64])
}

/// Element `index` of integers, bools or whole `float64`s.
///
/// # Safety
/// `view` is contiguous, and has that element.
unsafe fn whole_at(view: View, index: usize) -> i128 {
    // SAFETY: the caller vouches for the element.
    unsafe {
        match view.dtype() {
            F64 => (*view.data().cast::<f64>().add(index) as i64).into(),
            dtype => with_type!(integer dtype, T => (*view.data().cast::<T>().add(index)).into()),
        }
    }
}

/// Writes the true result of `function` to the contiguous integer array `out`, and says whether all of it fits.
///
/// Each operand is one element, or contiguous and of the same size as `out`.
pub fn compute_exact(function: Function, [a, b]: [View; 2], out: View) -> Result<bool> {
    let (size, dtype, limits) = (checked_size(out.shape())?, out.dtype(), out.dtype().range());
    let step = |view: View| match view.contiguous_size() {
        _ if view.dtype().is_inexact() && view.dtype() != F64 => Err(type_error!("{} is not whole", view.dtype())),
        Some(1) => Ok(0),
        count if count == Some(size) || size == 0 => Ok(1),
        _ => Err(type_error!("an exact step needs its operands in order")),
    };
    let (a_step, b_step) = (step(a)?, step(b)?);
    for index in 0..size {
        // SAFETY: `step` has checked that both have these elements.
        let (x, y) = unsafe { (whole_at(a, index * a_step), whole_at(b, index * b_step)) };
        let Some(result) = function(x, y).filter(|result| limits.contains(result)) else { return Ok(false) };
        // SAFETY: `out` is contiguous with `size` elements, and `T` is its type.
        with_type!(integer dtype, T => unsafe { *out.data().cast::<T>().add(index) = result as T });
    }
    Ok(true)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn range() -> impl Strategy<Value = [i128; 2]> {
        (prop_oneof![-6..6i128, -135..135i128], 0..12i128).prop_map(|(low, width)| [low, low + width])
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn proven_bounds_hold_every_true_result(a in range(), b in range()) {
            for op in crate::ops::TABLE {
                let operands = [a, b].map(|ends| ends.map(|end| end as f64));
                let Some([low, high]) = bounds_without_wrapping(op, operands, I8) else { continue };
                for (x, y) in (a[0]..=a[1]).flat_map(|x| (b[0]..=b[1]).map(move |y| (x, y))) {
                    let result = op.exact.unwrap()(x, y);
                    prop_assert!(result.is_some_and(|value| (low..=high).contains(&(value as f64))), "{} of {x}, {y}", op.name);
                }
            }
        }
    }
}
