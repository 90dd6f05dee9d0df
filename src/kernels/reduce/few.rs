//! A few floats reduced to one. Planning would take longer than the work, so they are simply copied out and folded.

use super::rows::RowFolds;
use super::sequence::Sequence;
use super::stages::{Blocks, Totals};
use super::{Reduction, position, variance};
use crate::code::{Decoded, decode};
use crate::dtype::DType;
use crate::fusion::copy_bytes;
use crate::layout::View;
use num_traits::Float;
use std::mem::MaybeUninit;

/// At most what a small array holds, so this path never replaces a fused one.
pub const MOST: usize = 512;

/// What happens to the elements first. JavaScript passes one as its position here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    None,
    DropNan,
    /// They are squared, and the total's root is taken.
    Square,
    Absolute,
}

impl Filter {
    pub fn from_code(code: usize) -> Decoded<Self> {
        decode("filter", &[Self::None, Self::DropNan, Self::Square, Self::Absolute], code)
    }
}

/// Appends the elements to the `count` that `room` holds, and gives the new count.
fn collect<T: Float>(
    start: *const T,
    (shape, strides): (&[usize], &[isize]),
    drops_nan: bool,
    room: &mut [MaybeUninit<T>; MOST],
    count: usize,
) -> usize {
    let (len, stride) = (shape.first().copied().unwrap_or(1), strides.first().copied().unwrap_or(0));
    let elements = (0..len).map(|i| start.wrapping_offset(i as isize * stride));
    if shape.len() > 1 {
        return elements.fold(count, |count, row| collect(row, (&shape[1..], &strides[1..]), drops_nan, room, count));
    }
    elements.fold(count, |count, element| {
        // SAFETY: the index is within the view (invariant 1).
        let x = unsafe { *element };
        room[count % MOST].write(x);
        count + usize::from(!(drops_nan & x.is_nan()))
    })
}

/// `values` holds from 1 to [`MOST`] elements.
#[inline(never)]
fn variance_of<T: RowFolds + Float>(values: &mut [T], ddof: f64, root: bool) -> T {
    let (len, dtype) = (values.len(), if size_of::<T>() == 4 { DType::F32 } else { DType::F64 });
    let mut result = T::nan();
    // SAFETY: there are `len` elements and one total. Neither needs padding, since nothing here reads past an end.
    let (elements, out) =
        unsafe { (Sequence::stored(values.as_mut_ptr().cast(), dtype), Totals::new((&raw mut result).cast(), dtype)) };
    let sum = |terms: &Sequence, total: Totals| {
        // SAFETY: the terms are `len` elements of type `T`, which is less than a tile, and have one total.
        terms.with_reader(|reader| unsafe {
            *total.at(0).cast() = T::sum(std::slice::from_raw_parts(reader.read(0, len).cast(), len))
        });
        Ok(())
    };
    variance::variance([&elements; 2], Blocks { outer: 1, len, inner: 1 }, ddof, root, out, sum)
        .map_or(T::nan(), |()| result)
}

/// The 2-norm of `input`, given the sum of its `squares`, which are overwritten if they overflowed or may have vanished.
#[inline]
fn length<T: RowFolds + Float>(input: View, squares: &mut [T]) -> T {
    // As `RESCALING` in js/ops/reductions/magnitudes.ts.
    let large = T::from(if size_of::<T>() == 4 { 2f64.powi(100) } else { 2f64.powi(600) }).unwrap_or(T::one());
    let total = T::sum(squares);
    if total.is_infinite() {
        scaled_length(input, squares, large.recip())
    } else if total < large.recip() {
        scaled_length(input, squares, large)
    } else {
        total.sqrt()
    }
}

#[cold]
fn scaled_length<T: RowFolds + Float>(input: View, squares: &mut [T], scale: T) -> T {
    let mut room = [MaybeUninit::uninit(); MOST];
    let len = collect(input.data().cast::<T>(), (input.shape(), input.strides()), false, &mut room, 0);
    for (square, x) in squares.iter_mut().zip(room.iter().take(len)) {
        // SAFETY: `collect` has written this many.
        let scaled = unsafe { x.assume_init() } * scale;
        *square = scaled * scaled;
    }
    T::sum(squares).sqrt() / scale
}

/// # Safety
/// `input` holds from 1 to [`MOST`] elements of `float32` or `float64`, and `out` has room for the reduction's result.
pub unsafe fn reduce(reduction: Reduction, filter: Filter, input: View, ddof: f64, out: *mut u8) {
    let reduce = if input.dtype() == DType::F32 { reduce_as::<f32> } else { reduce_as::<f64> };
    // SAFETY: the caller's promises are passed on, with the type of the dtype.
    unsafe { reduce(reduction, filter, input, ddof, out) }
}

/// # Safety
/// As for [`reduce`], with elements of type `T`.
unsafe fn reduce_as<T: RowFolds + Float>(reduction: Reduction, filter: Filter, input: View, ddof: f64, out: *mut u8) {
    let mut room = [MaybeUninit::uninit(); MOST];
    // SAFETY: a contiguous input holds that many elements, which fit, and the part of the room that is used has been written.
    let values: &mut [T] = unsafe {
        let len = match input.contiguous_size().filter(|_| filter != Filter::DropNan) {
            Some(len) => {
                copy_bytes(input.data(), room.as_mut_ptr().cast(), len * size_of::<T>());
                len
            }
            None => collect(
                input.data().cast::<T>(),
                (input.shape(), input.strides()),
                filter == Filter::DropNan,
                &mut room,
                0,
            ),
        };
        std::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), len)
    };
    match filter {
        Filter::Square => values.iter_mut().for_each(|x| *x = *x * *x),
        Filter::Absolute => values.iter_mut().for_each(|x| *x = x.abs()),
        _ => {}
    }
    let result = match reduction {
        // SAFETY: the caller vouches for the room.
        Reduction::ArgMax => return unsafe { *out.cast() = position::in_row::<T, true>(values) },
        // SAFETY: as above.
        Reduction::ArgMin => return unsafe { *out.cast() = position::in_row::<T, false>(values) },
        Reduction::Any | Reduction::All => {
            let zeros = values.iter().filter(|x| x.is_zero()).count();
            // SAFETY: as above.
            return unsafe {
                *out = u8::from(if reduction == Reduction::All { zeros == 0 } else { zeros < values.len() })
            };
        }
        Reduction::Sum if filter == Filter::Square => length(input, values),
        Reduction::Sum => T::sum(values),
        Reduction::Prod => T::product(values),
        _ if values.is_empty() => T::nan(),
        Reduction::Max => T::row_extreme::<true>(values),
        Reduction::Min => T::row_extreme::<false>(values),
        Reduction::Mean => T::sum(values) / T::from(values.len()).unwrap_or(T::nan()),
        // NumPy's `var` gives infinity where its `nanvar` gives NaN.
        Reduction::Var | Reduction::Std if filter == Filter::DropNan && values.len() as f64 <= ddof => T::nan(),
        Reduction::Var | Reduction::Std => variance_of(values, ddof, reduction == Reduction::Std),
    };
    // SAFETY: as above.
    unsafe { *out.cast() = result };
}
