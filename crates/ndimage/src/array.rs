//! Arrays in C order, of any real dtype. Kernels convert a run of elements at a time, and so are written once.

use bytemuck::cast;
use numlane_link::code::{BadCode, Decoded};
pub use numlane_link::dtype::DType;
use numlane_link::dtype::DType::*;
use numlane_link::error::{Result, out_of_memory};
use numlane_link::filled;
use wide::{f64x2, u8x16};

/// Reads a dtype's code. JavaScript converts 16-bit floats first, and refuses complex numbers.
pub fn working_dtype(code: usize) -> Decoded<DType> {
    match DType::from_code(code)? {
        BF16 | F16 | C64 | C128 => Err(BadCode { what: "dtype", code }),
        dtype => Ok(dtype),
    }
}

/// It is not `Clone`, so borrowing it guards its elements.
pub struct Array {
    address: *mut u8,
    pub dtype: DType,
    pub len: usize,
}

impl Array {
    /// # Safety
    /// `address` leads to `len` initialized and aligned elements of `dtype`, which [`working_dtype`] accepts. If they
    /// are written, no other array has them.
    pub unsafe fn new(address: *mut u8, dtype: DType, len: usize) -> Self {
        Self { address: if len == 0 { std::ptr::dangling_mut::<u64>().cast() } else { address }, dtype, len }
    }

    /// The elements as `T`, which has their size.
    pub fn elements<T: bytemuck::Pod>(&self) -> &[T] {
        assert!(size_of::<T>() == self.dtype.size());
        // SAFETY: `new` vouches for the elements, and any bits are a `T`.
        unsafe { std::slice::from_raw_parts(self.address.cast(), self.len) }
    }

    pub fn elements_mut<T: bytemuck::Pod>(&mut self) -> &mut [T] {
        assert!(size_of::<T>() == self.dtype.size());
        // SAFETY: as in `elements`, and `new` vouches that an array which is written has its elements to itself.
        unsafe { std::slice::from_raw_parts_mut(self.address.cast(), self.len) }
    }
}

/// A type that kernels work in.
pub trait Value: Copy + Default + PartialOrd + Into<f64> {
    fn of(value: f64) -> Self;
    /// Reads the elements from `start` on.
    fn load(array: &Array, start: usize, values: &mut [Self]);
    /// Writes them. As in C, an integer dtype truncates and wraps.
    fn store(array: &mut Array, start: usize, values: &[Self]);
    /// These two use vectors by name, as the compiler would often make branches of them.
    fn least(a: [Self; BLOCK], b: [Self; BLOCK]) -> [Self; BLOCK];
    fn greatest(a: [Self; BLOCK], b: [Self; BLOCK]) -> [Self; BLOCK];
}

#[inline(always)]
fn convert<A: Copy, B>(from: &[A], to: &mut [B], change: impl Fn(A) -> B) {
    to.iter_mut().zip(from).for_each(|(to, &from)| *to = change(from));
}

/// The low 32 bits of a number's whole part. Adding 1.5 × 2⁵² moves them to the end of the fraction, which unlike a
/// cast takes one vector instruction.
#[inline(always)]
fn low_bits(value: f64) -> u64 {
    (value.trunc() + 6_755_399_441_055_744.0).to_bits()
}

impl Value for f64 {
    fn of(value: f64) -> Self {
        value
    }

    #[inline(never)]
    fn load(array: &Array, start: usize, values: &mut [Self]) {
        macro_rules! load {
            ($type:ty) => {
                convert(&array.elements::<$type>()[start..], values, |x| x as f64)
            };
        }
        match array.dtype {
            Bool | U8 => load!(u8),
            U16 => load!(u16),
            U32 => load!(u32),
            U64 => load!(u64),
            I8 => load!(i8),
            I16 => load!(i16),
            I32 => load!(i32),
            I64 => load!(i64),
            F32 => load!(f32),
            _ => values.copy_from_slice(&array.elements()[start..][..values.len()]),
        }
    }

    #[inline(never)]
    fn store(array: &mut Array, start: usize, values: &[Self]) {
        macro_rules! store {
            ($change:expr) => {
                convert(values, &mut array.elements_mut()[start..], $change)
            };
        }
        match array.dtype {
            Bool => store!(|x| u8::from(x.abs() >= 1.0)),
            U8 | I8 => store!(|x| low_bits(x) as u8),
            U16 | I16 => store!(|x| low_bits(x) as u16),
            U32 | I32 => store!(|x| low_bits(x) as u32),
            U64 => store!(|x| if x < 0.0 { x as i64 as u64 } else { x as u64 }),
            I64 => store!(|x| x as i64),
            F32 => store!(|x| x as f32),
            _ => array.elements_mut()[start..][..values.len()].copy_from_slice(values),
        }
    }

    #[inline(always)]
    fn least(a: [Self; BLOCK], b: [Self; BLOCK]) -> [Self; BLOCK] {
        cast(zip::<f64x2, { BLOCK / 2 }>(cast(a), cast(b), |a, b| a.fast_min(b)))
    }

    #[inline(always)]
    fn greatest(a: [Self; BLOCK], b: [Self; BLOCK]) -> [Self; BLOCK] {
        cast(zip::<f64x2, { BLOCK / 2 }>(cast(a), cast(b), |a, b| a.fast_max(b)))
    }
}

/// For arrays of bytes only, where a vector holds eight times as many.
impl Value for u8 {
    fn of(value: f64) -> Self {
        value as u8
    }

    fn load(array: &Array, start: usize, values: &mut [Self]) {
        values.copy_from_slice(&array.elements()[start..][..values.len()]);
    }

    fn store(array: &mut Array, start: usize, values: &[Self]) {
        array.elements_mut()[start..][..values.len()].copy_from_slice(values);
    }

    #[inline(always)]
    fn least(a: [Self; BLOCK], b: [Self; BLOCK]) -> [Self; BLOCK] {
        u8x16::from(a).min(u8x16::from(b)).to_array()
    }

    #[inline(always)]
    fn greatest(a: [Self; BLOCK], b: [Self; BLOCK]) -> [Self; BLOCK] {
        u8x16::from(a).max(u8x16::from(b)).to_array()
    }
}

/// Writes values as interpolation does: an integer dtype rounds halves away from zero, and saturates.
#[inline(never)]
pub fn store_rounded(array: &mut Array, start: usize, values: &mut [f64]) {
    if array.dtype.is_integer() {
        let range = array.dtype.range();
        let (low, high) = (*range.start() as f64, *range.end() as f64);
        values.iter_mut().for_each(|x| *x = least(greatest(*x + 0.5f64.copysign(*x), low), high));
    }
    f64::store(array, start, values);
}

/// Unlike `f64::min`, it is one vector instruction.
#[inline(always)]
pub fn least<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

#[inline(always)]
pub fn greatest<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { b } else { a }
}

/// The values that a loop keeps in registers.
pub const BLOCK: usize = 16;

#[inline(always)]
pub fn block<T: Copy, const N: usize>(values: &[T], at: usize) -> [T; N] {
    values[at..][..N].as_chunks().0[0]
}

#[inline(always)]
pub fn zip<T: Copy, const N: usize>(a: [T; N], b: [T; N], combine: impl Fn(T, T) -> T) -> [T; N] {
    std::array::from_fn(|i| combine(a[i], b[i]))
}

/// Room for `rows` of `width` values, and for the last block to overrun them.
pub fn scratch<T: Clone + Default>(rows: usize, width: usize) -> Result<Vec<T>> {
    let len = rows.checked_mul(width).and_then(|len| len.checked_add(4 * BLOCK));
    filled(T::default(), len.ok_or_else(out_of_memory)?)
}

/// Steps to the next index in C order.
pub fn advance(index: &mut [usize], shape: &[usize]) {
    for (position, &len) in index.iter_mut().zip(shape).rev() {
        *position += 1;
        if *position < len {
            return;
        }
        *position = 0;
    }
}
