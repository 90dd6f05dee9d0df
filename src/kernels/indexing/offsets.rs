use crate::dtype::DType;
use crate::error::{Result, range_error};
use crate::kernels::checks::each_piece;
use crate::kernels::reduce::RowFolds;
use crate::layout::index::out_of_bounds;
use crate::layout::{View, checked_size};
use crate::memory::Buffer;
use bytemuck::Pod;
use std::fmt::Display;

/// What an index outside its axis means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    /// Negative indices count from the end, and anything else is an error.
    Raise,
    Wrap,
    Clip,
}

/// An array of integers or whole floats that picks along one axis.
#[derive(Clone, Copy)]
pub struct Pick<'a> {
    pub indices: View<'a>,
    /// Only for error messages.
    pub axis: usize,
    pub len: usize,
    /// In bytes.
    pub stride: isize,
}

/// Checked places in the indexed array, one for each element of the broadcast picks.
pub struct Offsets<'a> {
    list: List<'a>,
    /// The bytes that one unit in the list stands for.
    pub(super) scale: isize,
}

enum List<'a> {
    Indices(&'a [i32]),
    Computed(Buffer<i32>),
}

/// A type that indices are read as.
trait Index: Pod + Display {
    /// Whether it is a whole number from 0 up to `len`. This and `low` have no branches, so that loops vectorize.
    fn is_within(self, len: i32) -> bool;
    /// Its value, if it is within some length.
    fn low(self) -> i32;
    fn whole(self) -> Option<i128>;
}

macro_rules! integer_index {
    ($($type:ty: $signed:ty),*) => {$(
        impl Index for $type {
            fn is_within(self, len: i32) -> bool {
                self as $signed | (len as $signed - 1).wrapping_sub(self as $signed) >= 0
            }

            fn low(self) -> i32 {
                self as i32
            }

            fn whole(self) -> Option<i128> {
                Some(self.into())
            }
        }
    )*};
}

integer_index!(i32: i32, i64: i64, u64: i64);

/// Adding this to a small float rounds it, and leaves the whole number in the low bits.
const ROUNDER: f64 = (1u64 << 52) as f64;

impl Index for f64 {
    fn is_within(self, len: i32) -> bool {
        (self >= 0.0) & (self < len.into()) & (self + ROUNDER - ROUNDER == self)
    }

    fn low(self) -> i32 {
        (self + ROUNDER).to_bits() as i32
    }

    fn whole(self) -> Option<i128> {
        (self.trunc() == self).then_some((self as i64).into())
    }
}

impl Pick<'_> {
    fn resolve(&self, index: impl Index, bounds: Bounds) -> Result<i32> {
        let whole = index.whole().ok_or_else(|| range_error!("index {index} is not a whole number"))?;
        let len = self.len as i128;
        Ok(match bounds {
            Bounds::Raise if (-len..len).contains(&whole) => whole + if whole < 0 { len } else { 0 },
            Bounds::Wrap if len > 0 && whole < 0 => (whole as i64).rem_euclid(len as i64).into(),
            Bounds::Wrap if len > 0 => (whole as u64 % len as u64).into(),
            Bounds::Clip if len > 0 => whole.max(0).min(len - 1),
            _ => return Err(out_of_bounds(index, self.axis, self.len)),
        } as i32)
    }

    /// Adds this pick's part to each offset, or if `is_first` starts them.
    ///
    /// # Safety
    /// `T` is the Rust type of `dtype`.
    unsafe fn add<T: Index>(
        &self,
        dtype: DType,
        shape: &[usize],
        bounds: Bounds,
        is_first: bool,
        offsets: &mut [i32],
    ) -> Result<()> {
        let (stride, kept) = (self.stride as i32, if is_first { 0 } else { -1 });
        let mut add_piece = |start: usize, indices: &[T]| {
            let pairs = offsets[start..].iter_mut().zip(indices);
            if indices.iter().fold(true, |all, index| all & index.is_within(self.len as i32)) {
                pairs.for_each(|(offset, index)| *offset = (*offset & kept) + index.low() * stride);
            } else {
                for (offset, &index) in pairs {
                    *offset = (*offset & kept) + self.resolve(index, bounds)? * stride;
                }
            }
            Ok(())
        };
        // SAFETY: the caller vouches for the type.
        unsafe { each_piece(self.indices, shape, dtype, &mut add_piece) }
    }
}

impl<'a> Offsets<'a> {
    /// As `new`, but borrows a single contiguous `int32` array whose indices are all in range. It must not change
    /// meanwhile.
    pub fn borrowing(picks: &[Pick<'a>], shape: &[usize], bounds: Bounds) -> Result<Self> {
        if let [pick] = picks
            && let (DType::I32, Some(count @ 1..)) = (pick.indices.dtype(), pick.indices.contiguous_size())
        {
            // SAFETY: the array is contiguous, with this many elements (invariant 1).
            let indices: &[i32] = unsafe { std::slice::from_raw_parts(pick.indices.data().cast(), count) };
            if u32::row_extreme::<true>(bytemuck::cast_slice(indices)) < pick.len as u32 {
                return Ok(Self { list: List::Indices(indices), scale: pick.stride });
            }
        }
        Self::new(picks, shape, bounds)
    }

    /// The picks broadcast to `shape`.
    fn new(picks: &[Pick], shape: &[usize], bounds: Bounds) -> Result<Self> {
        let mut offsets = Buffer::new(checked_size(shape)?)?;
        for (number, pick) in picks.iter().enumerate() {
            let is_first = number == 0;
            // SAFETY: each arm names the type of the dtype beside it.
            unsafe {
                match pick.indices.dtype() {
                    DType::U64 => pick.add::<u64>(DType::U64, shape, bounds, is_first, &mut offsets),
                    DType::I64 | DType::U32 => pick.add::<i64>(DType::I64, shape, bounds, is_first, &mut offsets),
                    dtype if dtype.is_inexact() => pick.add::<f64>(DType::F64, shape, bounds, is_first, &mut offsets),
                    _ => pick.add::<i32>(DType::I32, shape, bounds, is_first, &mut offsets),
                }
            }?;
        }
        Ok(Self { list: List::Computed(offsets), scale: 1 })
    }

    pub(super) fn list(&self) -> &[i32] {
        match &self.list {
            List::Indices(indices) => indices,
            List::Computed(offsets) => offsets,
        }
    }
}
