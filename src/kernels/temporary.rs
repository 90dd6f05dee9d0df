//! Arrays that kernels make for their own use.

use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::{Program, evaluate};
use crate::layout::{Shape, Strides, View, contiguous_strides};
use crate::memory::{Buffer, PADDING, Uninitialized};
use std::mem::MaybeUninit;

/// An array with no gaps that lives for part of one call.
pub struct Temporary {
    buffer: Uninitialized,
    dtype: DType,
    shape: Shape,
    strides: Strides,
}

impl Temporary {
    pub fn new(dtype: DType, shape: &[usize]) -> Result<Self> {
        let buffer = Buffer::for_array(dtype, shape)?;
        Ok(Self { buffer, dtype, shape: shape.iter().copied().collect(), strides: contiguous_strides(shape) })
    }

    /// A copy of `source`, cast to `dtype` and broadcast to `shape`.
    pub fn copy_of(source: View, dtype: DType, shape: &[usize]) -> Result<Self> {
        let copy = Self::new(dtype, shape)?;
        evaluate(&mut Program::of(source), copy.view())?;
        Ok(copy)
    }

    /// A copy of `source` whose elements are side by side along `axis`.
    pub fn with_innermost(source: View, axis: usize) -> Result<Self> {
        let mut copy = Self::new(source.dtype(), source.shape())?;
        let len = copy.shape[axis] as isize;
        copy.strides[axis + 1..].iter_mut().for_each(|stride| *stride *= len);
        copy.strides[axis] = 1;
        evaluate(&mut Program::of(source), copy.view())?;
        Ok(copy)
    }

    pub fn view(&self) -> View<'_> {
        // SAFETY: the buffer was sized for this shape, and its strides reach each element once.
        unsafe { self.buffer.view(self.dtype, &self.shape, &self.strides) }
    }
}

/// The most that a [`Room`] keeps on the stack.
const STACK_BYTES: usize = 4096;

/// Padded space for elements. A few go on the stack, since allocating would cost more than the work on them.
pub struct Room {
    stack: MaybeUninit<[u128; (STACK_BYTES + PADDING) / 16]>,
    heap: Option<Uninitialized>,
}

impl Default for Room {
    #[inline(always)]
    fn default() -> Self {
        Self { stack: MaybeUninit::uninit(), heap: None }
    }
}

impl Room {
    pub fn fits_on_stack(dtype: DType, count: usize) -> bool {
        count as u64 * dtype.size() as u64 <= STACK_BYTES as u64
    }

    /// The address of space for `count` elements, valid until the room is moved, dropped or taken again.
    #[inline]
    pub fn take(&mut self, dtype: DType, count: usize) -> Result<*mut u8> {
        if Self::fits_on_stack(dtype, count) {
            return Ok(self.stack.as_mut_ptr().cast());
        }
        Ok(self.heap.insert(Buffer::for_array(dtype, &[count])?).shared().0.cast())
    }
}

/// A 0-d `float64` array on the stack.
pub struct Constant([f64; 1 + PADDING / 8]);

impl Constant {
    pub fn new(value: f64) -> Self {
        Self([value; _])
    }

    /// For reading only.
    pub fn view(&self) -> View<'_> {
        // SAFETY: the first element is followed by its padding.
        unsafe { View::new(self.0.as_ptr().cast_mut().cast(), DType::F64, &[], &[]) }
    }
}
