//! The inner loops of reductions, for each way of combining and each dtype.

use super::rows::RowFolds;
use crate::dtype::DType::{self, *};
use crate::kernels::number::{Number, with_type};
use crate::kernels::vector;
use bytemuck::Pod;
use std::array::from_fn;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Add, Shr};
use std::slice::{from_raw_parts, from_raw_parts_mut};
use wide::{i32x4, u16x8, u32x4};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Prod,
    Max,
    Min,
}

/// A block of `rows` rows of `width` contiguous elements, `pitch` elements apart.
#[derive(Clone, Copy)]
pub struct Rows {
    pub data: *const u8,
    pub rows: usize,
    pub width: usize,
    pub pitch: usize,
}

impl Rows {
    pub fn contiguous(data: *const u8, rows: usize, width: usize) -> Self {
        Self { data, rows, width, pitch: width }
    }

    /// # Safety
    /// The block holds elements of type `T`, and `row` is below `rows`.
    pub unsafe fn row<'a, T>(&self, row: usize) -> &'a [T] {
        // SAFETY: the caller vouches for the block.
        unsafe { from_raw_parts(self.data.cast::<T>().add(row * self.pitch), self.width) }
    }
}

/// One fold's loops with their types erased, so that the code that drives them exists once.
pub struct Loops {
    /// The dtype of the totals. It holds the total of a tile's worth of elements.
    pub total: DType,
    /// Writes the total of each row, which is at most a tile long.
    pub along: unsafe fn(Rows, *mut u8),
    /// As `along` for contiguous rows of 2 to 4, adding in sequence. Colours and coordinates make those common in sums.
    pub along_few: Option<unsafe fn(Rows, *mut u8)>,
    /// Folds the rows, in order, into one row of totals, which is first reset if the flag is set.
    pub down: unsafe fn(Rows, *mut u8, bool),
}

pub(super) trait Combine {
    type Element: Number;
    type Total: Number;
    const IDENTITY: Self::Total;

    fn step(total: Self::Total, element: Self::Element) -> Self::Total;
    fn row(row: &[Self::Element]) -> Self::Total;

    /// Adds four rows to the totals of the first columns, if there is a quick way. Gives how many columns it did.
    fn columns(_totals: &mut [Self::Total], _rows: [&[Self::Element]; 4]) -> usize {
        0
    }
}

struct Sum<T>(PhantomData<T>);
struct WideningSum<T>(PhantomData<T>);
struct Product<T>(PhantomData<T>);
pub(super) struct Extreme<T, const MAX: bool>(PhantomData<T>);

impl<T: RowFolds> Combine for Sum<T> {
    type Element = T;
    type Total = T;
    const IDENTITY: T = T::ZERO;

    fn step(total: T, element: T) -> T {
        total.plus(element)
    }

    fn row(row: &[T]) -> T {
        T::sum(row)
    }
}

macro_rules! widening_sum {
    ($($element:ty => $total:ty, $row:expr;)*) => {$(
        impl Combine for WideningSum<$element> {
            type Element = $element;
            type Total = $total;
            const IDENTITY: $total = 0;

            fn step(total: $total, element: $element) -> $total {
                total.plus(element.into())
            }

            fn row(row: &[$element]) -> $total {
                let (total, rest): ($total, &[$element]) = $row(row);
                rest.iter().fold(total, |total, &element| Self::step(total, element))
            }
        }
    )*};
}

/// Sums a tile's 32-bit lanes without widening them: a wrapping sum gives the low bits, and a sum of their top halves
/// gives the rest. Also gives the elements left over.
fn sum_of_words<T: Pod, V>(row: &[T], lanes: impl Fn(V) -> [i64; 4]) -> (i64, &[T])
where
    V: Pod + Add<Output = V> + Shr<u32, Output = V>,
{
    let add = |sums: [[V; 2]; 4], group: [V; 4]| from_fn(|i| [sums[i][0] + group[i], sums[i][1] + (group[i] >> 16)]);
    let ([a, b, c, d], rest) = vector::fold_groups(row, [[V::zeroed(); 2]; 4], add);
    let [low, high] = from_fn(|half| a[half] + b[half] + c[half] + d[half]);
    let exact = |(low, high): (i64, i64)| (high << 16) + i64::from((low - (high << 16)) as u32);
    (lanes(low).into_iter().zip(lanes(high)).map(exact).sum(), rest)
}

/// A tile's bytes, added in pairs, just fit 16-bit lanes.
fn sum_of_bytes(row: &[u8]) -> (i32, &[u8]) {
    let pairs = |vector: u16x8| (vector & u16x8::splat(255)) + (vector >> 8u32);
    let add = |sums: [u16x8; 4], group: [u16x8; 4]| from_fn(|i| sums[i] + pairs(group[i]));
    let ([a, b, c, d], rest) = vector::fold_groups(row, [u16x8::ZERO; 4], add);
    ((a + b + c + d).to_array().into_iter().map(i32::from).sum(), rest)
}

widening_sum! {
    u8 => i32, sum_of_bytes;
    i8 => i32, |row| (0, row);
    u16 => i32, |row| (0, row);
    i16 => i32, |row| (0, row);
    u32 => i64, |row| sum_of_words(row, |vector: u32x4| vector.to_array().map(i64::from));
    i32 => i64, |row| sum_of_words(row, |vector: i32x4| vector.to_array().map(i64::from));
}

impl<T: RowFolds> Combine for Product<T> {
    type Element = T;
    type Total = T;
    const IDENTITY: T = T::ONE;

    fn step(total: T, element: T) -> T {
        total.times(element)
    }

    fn row(row: &[T]) -> T {
        T::product(row)
    }
}

impl<T: RowFolds, const MAX: bool> Combine for Extreme<T, MAX> {
    type Element = T;
    type Total = T;
    const IDENTITY: T = if MAX { T::LOWEST } else { T::HIGHEST };

    fn step(best: T, element: T) -> T {
        best.extreme::<MAX>(element)
    }

    fn row(row: &[T]) -> T {
        T::row_extreme::<MAX>(row)
    }

    fn columns(best: &mut [T], rows: [&[T]; 4]) -> usize {
        T::column_extremes::<MAX>(best, rows)
    }
}

/// # Safety
/// `block` holds `C::Element`s, and `out` has room for a total a row.
unsafe fn along<C: Combine>(block: Rows, out: *mut u8) {
    // SAFETY: the caller vouches for both.
    let (totals, rows) =
        unsafe { (from_raw_parts_mut(out.cast::<MaybeUninit<C::Total>>(), block.rows), (0..).map(|i| block.row(i))) };
    totals.iter_mut().zip(rows).for_each(|(total, row)| _ = total.write(C::row(row)));
}

/// # Safety
/// As for [`along`], with contiguous rows of 2, 3 or 4 elements.
unsafe fn along_few<C: Combine>(block: Rows, out: *mut u8) {
    fn each<C: Combine, const N: usize>(elements: &[C::Element], totals: &mut [MaybeUninit<C::Total>]) {
        let total = |row: &[C::Element; N]| {
            MaybeUninit::new(row.iter().fold(C::IDENTITY, |total, &element| C::step(total, element)))
        };
        let (groups, rest) = totals.as_chunks_mut::<4>();
        let (rows, last) = elements.as_chunks::<N>().0.as_chunks::<4>();
        groups.iter_mut().zip(rows).for_each(|(totals, rows)| *totals = rows.each_ref().map(total));
        rest.iter_mut().zip(last).for_each(|(slot, row)| *slot = total(row));
    }
    // SAFETY: the caller vouches for both.
    let (elements, totals) = unsafe {
        (from_raw_parts(block.data.cast(), block.rows * block.width), from_raw_parts_mut(out.cast(), block.rows))
    };
    match block.width {
        2 => each::<C, 2>(elements, totals),
        3 => each::<C, 3>(elements, totals),
        _ => each::<C, 4>(elements, totals),
    }
}

/// # Safety
/// `block` holds `C::Element`s, and `out` is one row of totals, already set unless `reset`.
unsafe fn down<C: Combine>(block: Rows, out: *mut u8, reset: bool) {
    if reset {
        // SAFETY: the caller vouches for the room.
        unsafe { from_raw_parts_mut(out.cast(), block.width) }.fill(MaybeUninit::new(C::IDENTITY));
    }
    // SAFETY: the caller vouches for both, and only rows below `block.rows` are asked for.
    let (totals, row) = unsafe { (from_raw_parts_mut(out.cast::<C::Total>(), block.width), |i| block.row(i)) };
    // Four rows a pass, so that totals are loaded and stored a quarter as often.
    for i in (0..block.rows / 4).map(|group| 4 * group) {
        let rows = [row(i), row(i + 1), row(i + 2), row(i + 3)];
        for j in C::columns(totals, rows)..totals.len() {
            totals[j] = rows.iter().fold(totals[j], |total, row| C::step(total, row[j]));
        }
    }
    for i in block.rows / 4 * 4..block.rows {
        totals.iter_mut().zip(row(i)).for_each(|(total, &element)| *total = C::step(*total, element));
    }
}

fn loops_of<C: Combine>(total: DType) -> Loops {
    Loops { total, along: along::<C>, along_few: None, down: down::<C> }
}

impl Fold {
    /// A product's integers must already be 64 bits wide.
    pub fn loops(self, dtype: DType) -> Loops {
        match (self, dtype) {
            (Fold::Sum, Bool | U8) => loops_of::<WideningSum<u8>>(I32),
            (Fold::Sum, I8) => loops_of::<WideningSum<i8>>(I32),
            (Fold::Sum, U16) => loops_of::<WideningSum<u16>>(I32),
            (Fold::Sum, I16) => loops_of::<WideningSum<i16>>(I32),
            (Fold::Sum, U32) => loops_of::<WideningSum<u32>>(U64),
            (Fold::Sum, I32) => loops_of::<WideningSum<i32>>(I64),
            (Fold::Sum, F32) => Loops { along_few: Some(along_few::<Sum<f32>>), ..loops_of::<Sum<f32>>(F32) },
            (Fold::Sum, F64) => Loops { along_few: Some(along_few::<Sum<f64>>), ..loops_of::<Sum<f64>>(F64) },
            (Fold::Sum, _) => with_type!(wide dtype, T => loops_of::<Sum<T>>(dtype)),
            (Fold::Prod, _) => with_type!(wide dtype, T => loops_of::<Product<T>>(dtype)),
            (Fold::Max, _) => with_type!(dtype, T => loops_of::<Extreme<T, true>>(dtype)),
            (Fold::Min, _) => with_type!(dtype, T => loops_of::<Extreme<T, false>>(dtype)),
        }
    }
}
