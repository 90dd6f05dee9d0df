//! Fallible allocation: the blocks that hold arrays, and kernels' own temporaries.

use crate::dtype::DType;
use crate::error::{Result, out_of_memory};
use crate::layout::{View, size};
use bytemuck::Pod;
use std::alloc::{Layout, alloc, dealloc};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// Readable bytes after every allocation, so that a loop's last vector loads need no special case.
pub const PADDING: usize = 64;

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;

/// From this size a block starts a chosen number of quarters into a page.
const STAGGERED: usize = 8 * PAGE;

/// What to ask the allocator for, and how to align the block within it. Nearby sizes round to the same one, so that a
/// freed block fits the next result.
///
/// We align the block ourselves. The allocator would trim a larger piece, small allocations would take the ends, and
/// the hole left by a freed block would be too small for the same request. The slack that we keep stores the piece's
/// address.
fn layout_for(bytes: usize) -> Option<(Layout, usize)> {
    let granule = (bytes.checked_next_power_of_two()? / 64).clamp(CACHE_LINE, 1 << 16);
    let (align, extra) = if bytes >= STAGGERED { (PAGE, PAGE - CACHE_LINE) } else { (CACHE_LINE, PADDING) };
    let size = bytes.checked_next_multiple_of(granule)?.checked_add(extra + align)?;
    Some((Layout::from_size_align(size, align_of::<*mut u8>()).ok()?, align))
}

/// Gives uninitialized memory, or `None` when wasm has no more.
///
/// A loop runs a third slower when it loads and stores at the same place in different pages, so `avoid` has a bit for
/// each quarter of a page in which one of the operands starts.
pub fn allocate(bytes: usize, avoid: u32) -> Option<NonNull<u8>> {
    let (layout, align) = layout_for(bytes)?;
    let quarter = if bytes >= STAGGERED { avoid.trailing_ones() as usize % 4 } else { 0 };
    // SAFETY: the layout includes the padding, so its size is not zero. The piece is aligned for a pointer, so the next
    // multiple of `align` is at least one pointer and at most the slack into it.
    unsafe {
        let piece = NonNull::new(alloc(layout))?;
        let start = piece.add(align - piece.addr().get() % align);
        start.cast::<NonNull<u8>>().sub(1).write(piece);
        Some(start.add(quarter * PAGE / 4))
    }
}

/// # Safety
/// `block` came from `allocate` with these `bytes`, and is not used again.
pub unsafe fn release(block: NonNull<u8>, bytes: usize) {
    if let Some((layout, align)) = layout_for(bytes) {
        let start = block.as_ptr().map_addr(|address| address & !(align - 1));
        // SAFETY: the caller vouches for the block, which lies less than one alignment after its piece's address.
        unsafe { dealloc(start.cast::<*mut u8>().sub(1).read(), layout) }
    }
}

/// A padded temporary.
pub struct Buffer<T: Copy> {
    block: NonNull<u8>,
    len: usize,
    element: PhantomData<T>,
}

// SAFETY: a buffer owns plain data, as a `Vec<T>` does.
unsafe impl<T: Copy + Sync> Sync for Buffer<T> {}

impl<T: Copy> Buffer<T> {
    /// Filled with zeros.
    pub fn new(len: usize) -> Result<Self>
    where
        T: Pod,
    {
        let buffer = Self::allocate(len)?;
        // SAFETY: the block holds `len` elements, and zero bytes are a valid `Pod`.
        unsafe { buffer.shared().0.write_bytes(0, len) };
        Ok(buffer)
    }

    /// The caller must initialize the elements, unless they are `MaybeUninit`.
    fn allocate(len: usize) -> Result<Self> {
        let block =
            len.checked_mul(size_of::<T>()).and_then(|bytes| allocate(bytes, 0b111)).ok_or_else(out_of_memory)?;
        Ok(Self { block, len, element: PhantomData })
    }

    /// The start, for threads that each write their own part.
    pub fn shared(&self) -> Shared<T> {
        Shared(self.block.as_ptr().cast())
    }
}

/// Room that is written through pointers before it is read.
pub type Uninitialized = Buffer<MaybeUninit<u8>>;

impl Uninitialized {
    pub fn uninitialized(bytes: usize) -> Result<Self> {
        Self::allocate(bytes)
    }

    /// Room for an array.
    pub fn for_array(dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::allocate(usize::try_from(size(shape).saturating_mul(dtype.size() as u64)).map_err(|_| out_of_memory())?)
    }
}

impl<T: Copy> Buffer<T> {
    /// # Safety
    /// `shape` and `strides` reach only elements that lie within this buffer, each once.
    pub unsafe fn view<'a>(&'a self, dtype: DType, shape: &'a [usize], strides: &'a [isize]) -> View<'a> {
        // SAFETY: the caller gives invariants 1 and 3, and `allocate` gives invariant 2.
        unsafe { View::new(self.block.as_ptr(), dtype, shape, strides) }
    }
}

impl<T: Copy> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the block holds `len` valid elements until the buffer is dropped.
        unsafe { self.shared().read(0, self.len) }
    }
}

impl<T: Copy> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the buffer is borrowed uniquely.
        unsafe { self.shared().slice(0, self.len) }
    }
}

impl<T: Copy> Drop for Buffer<T> {
    fn drop(&mut self) {
        // SAFETY: `new` allocated the block with this size.
        unsafe { release(self.block, self.len * size_of::<T>()) }
    }
}

/// A pointer to elements that threads divide among themselves.
pub struct Shared<T>(pub *mut T);

// SAFETY: the pointer is only followed in `unsafe` code, which keeps threads' ranges apart.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<T> {}

impl<T> Shared<T> {
    pub fn at(self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }

    pub fn cast<U>(self) -> Shared<U> {
        Shared(self.0.cast())
    }

    /// # Safety
    /// The range holds valid elements in a live allocation, and nothing writes it while the slice is in use.
    pub unsafe fn read<'a>(self, start: usize, len: usize) -> &'a [T] {
        // SAFETY: the caller vouches for the range.
        unsafe { std::slice::from_raw_parts(self.at(start), len) }
    }

    /// # Safety
    /// The range holds valid elements in a live allocation, and nothing else touches it while the slice is in use.
    pub unsafe fn slice<'a>(self, start: usize, len: usize) -> &'a mut [T] {
        // SAFETY: the caller vouches for the range.
        unsafe { std::slice::from_raw_parts_mut(self.at(start), len) }
    }
}
