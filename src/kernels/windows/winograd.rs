//! Winograd's F(4×4, 3×3): a patch of 16 results takes 36 multiplications for each channel, where summing takes 144.
//!
//! It interpolates at 0, ±1/√2, ±√2 and infinity, which round far less than the usual whole numbers. The error stays
//! under 2e-6 of the sum of the terms' magnitudes. Weights are transformed in cache as they are needed, since a stored
//! transform would be four times as much to read from memory.

use super::planes::Planes;
use super::{Windows, plane};
use crate::codegen::{Form, TileArguments, TileShape};
use crate::dtype::DType::F32;
use crate::error::Result;
use crate::fusion::{Grid, copy_bytes};
use crate::kernels::matmul::tiles::Tiles;
use crate::layout::View;
use crate::memory::{Buffer, Shared};
use crate::parallel;
use std::array::from_fn;
use std::f32::consts::{FRAC_1_SQRT_2 as NEAR, SQRT_2 as FAR};
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use wide::f32x4;

const POINTS: usize = 36;
/// The most patches, channels and filters that are multiplied at a time.
const PATCHES: usize = 60;
const CHANNELS: usize = 64;
const FILTERS: usize = 8;
/// For each point, a value for each of [`FILTERS`].
type Transformed = [[f32x4; 2]; POINTS];

/// Whether the method applies, and is estimated to be quicker. Filters with few channels keep the more accurate sums.
pub(super) fn pays(windows: &Windows) -> bool {
    let (channels, filters) = windows.group();
    let is_plain = windows.slides.iter().all(|slide| (slide.taps, slide.stride, slide.dilation) == (3, 1, 1));
    let ([rows, columns], images) = (windows.counts().map(|count| count as f64), windows.input.shape()[0] as f64);
    let patches = images * (rows / 4.0).ceil() * (columns / 4.0).ceil();
    let pairs = channels as f64 * filters.next_multiple_of(FILTERS) as f64;
    let cycles = patches * (5.0 * pairs + 40.0 * (channels as f64 + filters as f64)) + 12.0 * pairs;
    let summing = images * rows * (columns + 2.0) * channels as f64 * filters as f64 * 9.0 / 8.0;
    is_plain && windows.groups == 1 && windows.input.dtype() == F32 && channels >= 8 && 1.2 * cycles < summing
}

#[inline(always)]
fn transform_input([a, b, c, d, e, f]: [f32x4; 6]) -> [f32x4; 6] {
    let (near, far) = ([e - c * 2.0, d * NEAR - b * FAR], [e - c * 0.5, d * FAR - b * NEAR]);
    [a + e - c * 2.5, near[0] + near[1], near[0] - near[1], far[0] + far[1], far[0] - far[1], b + f - d * 2.5]
}

#[inline(always)]
fn transform_weights([a, b, c]: [f32x4; 3]) -> [f32x4; 6] {
    let (near, far) = ([a + c * 0.5, b * NEAR], [a + (c + c), b * FAR]);
    [a, near[0] + near[1], near[0] - near[1], far[0] + far[1], far[0] - far[1], c]
}

/// This also divides by the interpolation's denominators, as there are far fewer results than weights.
#[inline(always)]
fn transform_sums([a, b, c, d, e, f]: [f32x4; 6]) -> [f32x4; 4] {
    let near = [(b + c) * (-2.0 / 3.0), (b - c) * (-2.0 / 3.0 * NEAR)];
    let far = [(d + e) * (1.0 / 6.0), (d - e) * (FAR / 6.0)];
    [a + near[0] + far[0], near[1] + far[1], near[0] * 0.5 + far[0] * 2.0, near[1] * 0.5 + far[1] * 2.0 + f]
}

/// Applies `transform` to each row that `row` gives and then to each column, and hands the columns to `put`.
#[inline(always)]
fn both_ways<const FROM: usize, const TO: usize>(
    row: impl Fn(usize) -> [f32x4; FROM],
    transform: impl Fn([f32x4; FROM]) -> [f32x4; TO],
    mut put: impl FnMut(usize, [f32x4; TO]),
) {
    let mut rows = [[f32x4::ZERO; TO]; FROM];
    for (i, transformed) in rows.iter_mut().enumerate() {
        *transformed = transform(row(i));
    }
    (0..TO).for_each(|j| put(j, transform(from_fn(|i| rows[i][j]))));
}

/// Four neighbours from each of four places, as a vector for each neighbour.
///
/// # Safety
/// Four floats can be read at `offset` bytes from each place.
#[inline(always)]
unsafe fn across(places: &[*mut u8; 4], offset: isize) -> [f32x4; 4] {
    // SAFETY: the caller vouches for the addresses.
    f32x4::transpose(from_fn(|k| unsafe { places[k].offset(offset).cast::<f32x4>().read_unaligned() }))
}

/// Transforms a patch of four channels. Point `p` goes to `out` plus `p` times `pitch`.
///
/// # Safety
/// Six rows of eight floats can be read at each place, and the points written.
#[inline(never)]
unsafe fn put_patch(places: [*mut u8; 4], row: isize, out: *mut f32x4, pitch: usize) {
    // SAFETY: the caller vouches for the addresses.
    let read = |i: usize| unsafe {
        let ([a, b, c, d], [e, f, ..]) = (across(&places, i as isize * row), across(&places, i as isize * row + 16));
        [a, b, c, d, e, f]
    };
    both_ways(read, transform_input, |j, column| {
        // SAFETY: as above.
        (0..6).for_each(|i| unsafe { *out.add((6 * j + i) * pitch) = column[i] })
    });
}

/// Transforms `channels` of four filters, into one `half` of each of `out`.
///
/// # Safety
/// Each place has that many channels of nine weights, and is padded. `out` has room for them.
#[inline(never)]
unsafe fn put_weights(places: [*mut u8; 4], channels: usize, out: *mut Transformed, half: usize) {
    for channel in 0..channels {
        // SAFETY: the caller vouches for the addresses.
        unsafe {
            let at = 36 * channel as isize;
            let ([a, b, c, d], [e, f, g, h], [i, ..]) =
                (across(&places, at), across(&places, at + 16), across(&places, at + 32));
            let (rows, out) = ([[a, b, c], [d, e, f], [g, h, i]], out.add(channel).cast::<f32x4>().add(half));
            both_ways(
                |i| rows[i],
                transform_weights,
                |j, column| (0..6).for_each(|i| *out.add(2 * (6 * j + i)) = column[i]),
            );
        }
    }
}

/// Writes the first `rows` and `columns` of a patch to each of `planes`, and gives the sum of the whole patch.
///
/// # Safety
/// Those parts are within the output, and nothing else touches them.
#[inline(never)]
unsafe fn store_patch(
    sums: &Transformed,
    half: usize,
    planes: &[Grid],
    [top, left]: [usize; 2],
    [rows, columns]: [usize; 2],
) -> f32x4 {
    let mut total = f32x4::ZERO;
    // The points are stored by columns, so this hands over rows.
    both_ways(
        |j| from_fn(|i| sums[6 * j + i][half]),
        transform_sums,
        |i, row @ [a, b, c, d]| {
            total += (a + b) + (c + d);
            for (plane, values) in planes.iter().zip(f32x4::transpose(row)).filter(|_| i < rows) {
                let to = plane.at(top + i, left);
                // SAFETY: the caller vouches for this part of the row.
                unsafe {
                    if columns >= 4 {
                        to.cast::<f32x4>().write_unaligned(values)
                    } else {
                        copy_bytes((&raw const values).cast(), to, 4 * columns)
                    }
                }
            }
        },
    );
    total
}

/// Gives whether every result is finite. If not, an infinity may have spoiled its neighbours, so the caller must redo
/// it.
pub(super) fn convolve(windows: &Windows, weights: View) -> Result<bool> {
    let &Windows { input, output, slides, .. } = windows;
    let ((channels, filters), counts) = (windows.group(), windows.counts());
    let [down, wide] = counts.map(|count| count.div_ceil(4));
    let capacity = PATCHES.div_ceil(down * wide).min(input.shape()[0]);
    let planes = Planes::new(input, channels, (slides, [4 * down, 4 * wide]), 0.0, Some(capacity))?;
    let weights = Grid::contiguous(weights.data(), channels, 36);
    // The layout is `[run of channels, point, patch, channel]`, with an odd number of cache lines to a point.
    let (patch_pitch, most) = (CHANNELS / 4, PATCHES.min(capacity * down * wide));
    let point_pitch = most * patch_pitch + 4;
    let room = Buffer::for_array(F32, &[channels.div_ceil(CHANNELS), POINTS, point_pitch, 4])?;
    let transformed: Shared<f32x4> = room.shared().cast();
    let place = |channel: usize, point: usize| {
        transformed.at((channel / CHANNELS * POINTS + point) * point_pitch + channel % CHANNELS / 4)
    };
    let is_spoiled = AtomicBool::new(false);

    for images in planes.batches(input) {
        planes.load(input, images.clone());
        let all = images.len() * down * wide;
        let block = all.div_ceil(all.div_ceil(most)).next_multiple_of(5).min(most);
        for first in (0..all).step_by(block) {
            let count = block.min(all - first);
            let locate = |patch: usize| {
                ((first + patch) / (down * wide), [(first + patch) / wide % down * 4, (first + patch) % wide * 4])
            };
            parallel::for_ranges(count, 40 * (count * channels) as u64, &|patches| {
                for patch in patches {
                    let (image, [top, left]) = locate(patch);
                    let start = planes.windows(image).from(top, left);
                    let each = Grid { row: planes.channel_bytes(), ..start };
                    for channel in (0..channels).step_by(4) {
                        let places = from_fn(|k| each.at((channel + k).min(channels - 1), 0));
                        // SAFETY: the planes are padded to whole patches, and each patch has its own room.
                        unsafe {
                            put_patch(places, start.row, place(channel, 0).add(patch * patch_pitch), point_pitch)
                        };
                    }
                }
            });

            let shape =
                TileShape { a_pitch: Some(16 * patch_pitch), ..TileShape::new(Form::Outer, F32, count, FILTERS) };
            let tiles = Tiles::new(shape, count, FILTERS)?;
            parallel::for_ranges(
                filters.div_ceil(FILTERS),
                9 * (count * channels) as u64 * filters as u64,
                &|panels| {
                    let tiles = tiles.installed();
                    let mut factors = MaybeUninit::<[Transformed; CHANNELS]>::uninit();
                    let mut sums = MaybeUninit::<[Transformed; PATCHES]>::uninit();
                    let (factors, sums) =
                        (factors.as_mut_ptr().cast::<Transformed>(), sums.as_mut_ptr().cast::<Transformed>());
                    let grid = |start: *mut Transformed, point: usize| {
                        Grid::contiguous(start.cast(), POINTS * FILTERS, 4).from(0, point * FILTERS)
                    };
                    for filter in panels.map(|panel| panel * FILTERS) {
                        for channel in (0..channels).step_by(CHANNELS) {
                            let depth = CHANNELS.min(channels - channel);
                            for half in 0..2 {
                                let places = from_fn(|k| weights.at((filter + 4 * half + k).min(filters - 1), channel));
                                // SAFETY: these are channels of real filters, and no more than there is room for.
                                unsafe { put_weights(places, depth, factors, half) };
                            }
                            for point in 0..POINTS {
                                let a = Grid::contiguous(place(channel, point).cast(), CHANNELS, 4);
                                let first =
                                    TileArguments::new(a, grid(factors, point), grid(sums, point), depth, channel > 0);
                                // SAFETY: both operands have just been written, and the sums have room for every patch.
                                unsafe { tiles.down(&first, count, FILTERS) };
                            }
                        }
                        let (mut total, real) = (f32x4::ZERO, FILTERS.min(filters - filter));
                        let (mut current, mut outs) = (usize::MAX, [weights; FILTERS]);
                        for patch in 0..count {
                            let (image, corner) = locate(patch);
                            if std::mem::replace(&mut current, image) != image {
                                outs = from_fn(|k| plane(output, (images.start + image) * filters + filter + k));
                            }
                            for (half, outs) in outs[..real].chunks(4).enumerate() {
                                let left = [counts[0] - corner[0], counts[1] - corner[1]];
                                // SAFETY: every point of the sums has been written, and these filters are the task's own.
                                total += unsafe { store_patch(&*sums.add(patch), half, outs, corner, left) };
                            }
                        }
                        is_spoiled.fetch_or(!total.reduce_add().is_finite(), Relaxed);
                    }
                },
            );
        }
    }
    Ok(!is_spoiled.into_inner())
}
