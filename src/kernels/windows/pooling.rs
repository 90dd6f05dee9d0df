//! The largest element of each window. As in PyTorch, the first of equal elements wins, or else the last NaN.

use super::planes::Planes;
use super::spans::{SPAN, Span, Spans};
use super::{Slide, Windows, plane};
use crate::dtype::DType;
use crate::error::Result;
use crate::memory::PADDING;
use crate::parallel;
use num_traits::Float;

/// The position of a tap in the input. Padding can win only if all are `-inf`, and then the first tap inside is used.
fn inside(slide: &Slide, window: usize, tap: usize, len: usize) -> i32 {
    let position = slide.position(window, tap);
    (if position < 0 { position.rem_euclid(slide.dilation as i64) } else { position }).min(len as i64 - 1) as i32
}

/// Turns the taps that won into positions in the input's plane.
fn locate(windows: &Windows, span: &Span, taps: &mut [i32]) {
    let ([down, across], shape) = (&windows.slides, windows.input.shape());
    for (y, row) in taps[..span.len()].chunks_mut(span.row).enumerate() {
        for (x, tap) in row[..span.columns].iter_mut().enumerate() {
            let (tap_row, tap_column) = (*tap as usize / across.taps, *tap as usize % across.taps);
            *tap = inside(down, span.top + y, tap_row, shape[2]) * shape[3] as i32
                + inside(across, span.left + x, tap_column, shape[3]);
        }
    }
}

pub(super) fn maximum<T: Float>(windows: &Windows) -> Result<()> {
    let &Windows { input, output, slides, .. } = windows;
    let planes = Planes::new(input, 1, (slides, windows.counts()), f64::NEG_INFINITY, None)?;
    let (offsets, spans) = (planes.offsets(1)?, Spans::new(&planes, windows.counts()));
    for images in planes.batches(input) {
        planes.load(input, images.clone());
        let tasks = images.len() * spans.count();
        parallel::for_ranges(tasks, (tasks * spans.get(0).len()) as u64 * offsets.len() as u64, &|tasks| {
            let (mut best, mut taps) = ([T::zero(); SPAN + PADDING], [0; SPAN + PADDING]);
            for (image, span) in tasks.map(|task| (task / spans.count(), spans.get(task % spans.count()))) {
                let first = planes.windows(image).at(span.top, span.left);
                let (out, len) = (plane(output, images.start + image), span.len().next_multiple_of(4));
                // SAFETY: each tap of a span lies within the planes and their slack.
                let values =
                    |offset: isize| unsafe { std::slice::from_raw_parts(first.offset(offset).cast::<T>(), len) };
                best[..len].fill(T::neg_infinity());
                if output.dtype() != DType::I32 {
                    for &offset in offsets.iter() {
                        for (best, &value) in best.iter_mut().zip(values(offset)) {
                            *best = if (value > *best) | value.is_nan() { value } else { *best };
                        }
                    }
                    // SAFETY: the run has just been filled, and this span of this plane is the task's own.
                    unsafe { span.store(size_of::<T>(), best.as_mut_ptr().cast(), out) };
                    continue;
                }
                taps[..len].fill(0);
                for (tap, &offset) in (0..).zip(offsets.iter()) {
                    for ((best, winner), &value) in best.iter_mut().zip(&mut taps).zip(values(offset)) {
                        let wins = (value > *best) | value.is_nan();
                        (*best, *winner) = (if wins { value } else { *best }, if wins { tap } else { *winner });
                    }
                }
                locate(windows, &span, &mut taps);
                // SAFETY: as above.
                unsafe { span.store(4, taps.as_mut_ptr().cast(), out) };
            }
        });
    }
    Ok(())
}
