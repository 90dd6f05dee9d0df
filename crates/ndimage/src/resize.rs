//! Resizes `[images, rows, columns, channels]` with given taps. Each row of the result is filtered vertically, and then
//! horizontally.

use crate::Call;
use crate::array::{Array, BLOCK, DType, Value, block, greatest, least, scratch, store_rounded, zip};
use numlane_link::error::Result;
use std::ops::{Add, Div, Mul};

/// The most converted rows that are kept. A taller kernel is summed in parts, which bounds the memory.
const MOST_ROWS: usize = 16;

trait Float: Copy + Default + PartialOrd + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    fn of(value: f64) -> Self;
    fn load(array: &Array, start: usize, values: &mut [Self]);
    fn store(array: &mut Array, start: usize, values: &mut [Self]);
}

impl Float for f64 {
    fn of(value: f64) -> Self {
        value
    }

    fn load(array: &Array, start: usize, values: &mut [Self]) {
        Value::load(array, start, values);
    }

    fn store(array: &mut Array, start: usize, values: &mut [Self]) {
        store_rounded(array, start, values);
    }
}

/// For `u8` and `f32` images.
impl Float for f32 {
    fn of(value: f64) -> Self {
        value as f32
    }

    #[inline(never)]
    fn load(array: &Array, start: usize, values: &mut [Self]) {
        if array.dtype == DType::F32 {
            return values.copy_from_slice(&array.elements()[start..][..values.len()]);
        }
        values.iter_mut().zip(&array.elements::<u8>()[start..]).for_each(|(x, &byte)| *x = byte.into());
    }

    #[inline(never)]
    fn store(array: &mut Array, start: usize, values: &mut [Self]) {
        if array.dtype == DType::F32 {
            return array.elements_mut()[start..][..values.len()].copy_from_slice(values);
        }
        // Adding 2²³ leaves the nearest whole number in the low bits.
        let level = |x: f32| (least(greatest(x, 0.0), 255.0) + 8_388_608.0).to_bits() as u8;
        array.elements_mut()[start..].iter_mut().zip(values).for_each(|(byte, x)| *byte = level(*x));
    }
}

/// For each output position along an axis, the input positions and their weights.
struct Taps<F> {
    ends: Vec<usize>,
    all: Vec<(usize, F)>,
}

impl<F: Float> Taps<F> {
    /// Reads, for each of `len` output positions, a count and then that many pairs of an input position and a weight.
    fn read(numbers: &mut &[f64], len: usize) -> Result<Self> {
        let (mut ends, mut all) = (scratch(len, 1)?, scratch(numbers.len() / 2, 1)?);
        for i in 0..len {
            let pairs;
            (pairs, *numbers) = numbers[1..].split_at(2 * numbers[0] as usize);
            ends[i + 1] = ends[i] + pairs.len() / 2;
            all[ends[i]..]
                .iter_mut()
                .zip(pairs.chunks(2))
                .for_each(|(tap, pair)| *tap = (pair[0] as usize, F::of(pair[1])));
        }
        ends.truncate(len + 1);
        Ok(Self { ends, all })
    }

    fn iter(&self) -> impl Iterator<Item = &[(usize, F)]> {
        self.ends.windows(2).map(|ends| &self.all[ends[0]..ends[1]])
    }
}

/// The second array holds the taps of the rows, and then of the columns.
pub fn resize(call: Call) -> Result<()> {
    if let DType::U8 | DType::F32 = call.input.dtype { resize_in::<f32>(call) } else { resize_in::<f64>(call) }
}

fn resize_in<F: Float>(Call { input, mut plan, second, mut output }: Call) -> Result<()> {
    let [height, width, channels, new_height, new_width] = [(); 5].map(|()| plan.count());
    let has_alpha = plan.flag();
    let mut numbers = second.elements();
    let (down, across) = (Taps::<F>::read(&mut numbers, new_height)?, Taps::<F>::read(&mut numbers, new_width)?);
    let (len, new_len) = (width * channels, new_width * channels);
    let slots = down.iter().map(<[_]>::len).max().unwrap_or(0).clamp(1, MOST_ROWS);
    let (mut rows, mut sums, mut result) = (scratch::<F>(slots, len)?, scratch::<F>(1, len)?, scratch(1, new_len)?);
    let (mut held, mut oldest) = ([None; MOST_ROWS], 0);
    for image in 0..input.len / (height * len) {
        for (new_row, taps) in down.iter().enumerate() {
            if taps.is_empty() {
                sums.fill(F::default());
            }
            for (part, taps) in taps.chunks(slots).enumerate() {
                let mut terms = [(0, F::default()); MOST_ROWS];
                for (term, &(position, weight)) in terms.iter_mut().zip(taps) {
                    let row = image * height + position;
                    let slot = held.iter().position(|&own| own == Some(row)).unwrap_or_else(|| {
                        let is_needed = |own: Option<usize>| taps.iter().any(|tap| own == Some(image * height + tap.0));
                        while is_needed(held[oldest]) {
                            oldest = (oldest + 1) % slots;
                        }
                        held[oldest] = Some(row);
                        let values = &mut rows[oldest * len..][..len];
                        F::load(&input, row * len, values);
                        if has_alpha {
                            scale_colours(values, |alpha| alpha);
                        }
                        oldest
                    });
                    *term = (slot * len, weight);
                }
                sum_down(&rows, &terms[..taps.len()], &mut sums, len, part > 0);
            }
            sum_across(&sums, &across, &mut result, channels);
            if has_alpha {
                scale_colours(
                    &mut result[..new_len],
                    |alpha| if alpha > F::of(0.0) { F::of(1.0) / alpha } else { F::of(0.0) },
                );
            }
            F::store(&mut output, (image * new_height + new_row) * new_len, &mut result[..new_len]);
        }
    }
    Ok(())
}

/// Multiplies the colours of RGBA pixels by a function of their alpha.
#[inline(never)]
fn scale_colours<F: Float>(values: &mut [F], factor: impl Fn(F) -> F) {
    for pixel in values.as_chunks_mut::<4>().0 {
        let factor = factor(pixel[3]);
        *pixel = zip(*pixel, [factor, factor, factor, F::of(1.0)], |x, factor| x * factor);
    }
}

#[inline(never)]
fn sum_down<F: Float>(rows: &[F], terms: &[(usize, F)], sums: &mut [F], len: usize, continues: bool) {
    for at in (0..len).step_by(BLOCK) {
        let first = if continues { block(sums, at) } else { [F::default(); BLOCK] };
        let add = |total, &(start, weight): &(usize, F)| zip(total, block(rows, start + at), |sum, x| sum + x * weight);
        sums[at..][..BLOCK].copy_from_slice(&terms.iter().fold(first, add));
    }
}

/// Sums four channels at a time. Values written past the end of a pixel are overwritten by the next pixel.
#[inline(never)]
fn sum_across<F: Float>(row: &[F], across: &Taps<F>, result: &mut [F], channels: usize) {
    for (pixel, taps) in across.iter().enumerate() {
        let mut first = 0;
        while first < channels {
            let total = taps.iter().fold([F::default(); 4], |total, &(position, weight)| {
                zip(total, block(row, position * channels + first), |sum, x| sum + x * weight)
            });
            result[pixel * channels + first..][..4].copy_from_slice(&total);
            first += 4;
        }
    }
}
