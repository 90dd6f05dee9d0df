//! A copy of a few images, laid out so that the same tap of neighbouring windows reads neighbouring elements.
//!
//! The copy includes the padding, and splits each plane into one phase for each offset within the stride. A tap is then
//! at a fixed offset from its window, and the copy is only about as large as the images.

use super::{Slide, fill, plane};
use crate::error::Result;
use crate::fusion::{Grid, copy_grid};
use crate::layout::View;
use crate::memory::{Buffer, Uninitialized};
use crate::parallel;
use std::ops::Range;

/// The copy stays in the second-level cache, unless one image is larger.
const MOST_BYTES: u64 = 384 << 10;
/// The most elements that a kernel reads past its last window.
pub(super) const SLACK: usize = 32;

/// One axis of the copy.
#[derive(Clone, Copy)]
struct Phases {
    slide: Slide,
    count: usize,
    len: usize,
    /// Whether each tap has a phase to itself. That is the smaller copy when taps lie far apart.
    is_unshared: bool,
}

impl Phases {
    fn new(slide: Slide, windows: usize) -> Self {
        let Slide { taps, stride, dilation, .. } = slide;
        let count = (1..taps).find(|&tap| (tap as u64 * dilation as u64).is_multiple_of(stride as u64)).unwrap_or(taps);
        let len = windows as u64 + (taps as u64 - 1) * dilation as u64 / stride as u64;
        match usize::try_from(len) {
            Ok(len) if count as u64 * len as u64 <= taps as u64 * windows as u64 => {
                Self { slide, count, len, is_unshared: false }
            }
            _ => Self { slide, count: taps, len: windows, is_unshared: true },
        }
    }

    /// How far into its phase a tap of the first window lies.
    fn shift(&self, tap: usize) -> usize {
        if self.is_unshared { 0 } else { (tap as u64 * self.slide.dilation as u64 / self.slide.stride as u64) as usize }
    }

    /// The part of a phase that lies within an input of `len`, and where in the input that starts.
    fn inside(&self, phase: usize, len: usize) -> (Range<usize>, usize) {
        let stride = self.slide.stride as i64;
        let first = self.slide.position(0, phase) - self.shift(phase) as i64 * stride;
        let reaching = |position: i64| (position - first + stride - 1).div_euclid(stride).clamp(0, self.len as i64);
        (reaching(0) as usize..reaching(len as i64) as usize, (first + reaching(0) * stride) as usize)
    }
}

/// The layout `[channel, phase down, phase across, image, row, column]`. Here an image is any run of `channels` planes.
pub(super) struct Planes {
    phases: [Phases; 2],
    channels: usize,
    size: usize,
    /// The most images that it holds.
    pub capacity: usize,
    /// The elements from one phase to the next.
    pitch: usize,
    buffer: Uninitialized,
}

impl Planes {
    /// Room for some of the images in `source`: as many as suit the cache, or else `capacity`.
    pub fn new(
        source: View,
        channels: usize,
        (slides, windows): ([Slide; 2], [usize; 2]),
        padding: f64,
        capacity: Option<usize>,
    ) -> Result<Self> {
        let phases @ [down, across] = [0, 1].map(|axis| Phases::new(slides[axis], windows[axis]));
        let (dtype, images) = (source.dtype(), source.shape()[0] * source.shape()[1] / channels);
        let bytes = crate::layout::size(&[channels, down.count, across.count, down.len, across.len, dtype.size()]);
        let capacity = capacity.unwrap_or(((MOST_BYTES / bytes) as usize).clamp(1, images));
        // An odd number of cache lines keeps the planes from evicting each other.
        let line = 64 / dtype.size() as u64;
        let pitch = (crate::layout::size(&[capacity, down.len, across.len]).div_ceil(line) | 1).saturating_mul(line);
        let pitch = usize::try_from(pitch).unwrap_or(usize::MAX);
        let count = crate::layout::size(&[channels, down.count, across.count, pitch]).saturating_add(SLACK as u64);
        let shape = [usize::try_from(count).unwrap_or(usize::MAX)];
        let buffer = Buffer::for_array(dtype, &shape)?;
        // SAFETY: the buffer has this many elements.
        fill(unsafe { buffer.view(dtype, &shape, &[1]) }, padding)?;
        Ok(Self { phases, channels, size: dtype.size(), capacity, pitch, buffer })
    }

    /// The rows and columns of one image in one phase.
    pub fn shape(&self) -> [usize; 2] {
        self.phases.map(|phases| phases.len)
    }

    /// The windows of one of the images that it holds. Adding an offset gives that tap of each.
    pub fn windows(&self, image: usize) -> Grid {
        let [rows, columns] = self.shape();
        Grid::contiguous(self.buffer.shared().0.cast(), columns, self.size).from(image * rows, 0)
    }

    /// The bytes from one channel to the next.
    pub fn channel_bytes(&self) -> isize {
        (self.phases[0].count * self.phases[1].count * self.pitch * self.size) as isize
    }

    /// The bytes from a window to each tap of its first `channels`, in the order of the weights.
    pub fn offsets(&self, channels: usize) -> Result<Buffer<isize>> {
        let [down, across] = self.phases;
        let mut offsets = Buffer::new(channels * down.slide.taps * across.slide.taps)?;
        let taps = offsets.len() / channels;
        for (tap, offset) in offsets[..taps].iter_mut().enumerate() {
            let (y, x) = (tap / across.slide.taps, tap % across.slide.taps);
            let phase = y % down.count * across.count + x % across.count;
            *offset = ((phase * self.pitch + down.shift(y) * across.len + across.shift(x)) * self.size) as isize;
        }
        (taps..offsets.len()).for_each(|i| offsets[i] = offsets[i - taps] + self.channel_bytes());
        Ok(offsets)
    }

    /// Copies in `images` of the source given to `new`, which are no more than the capacity.
    pub fn load(&self, source: View, images: Range<usize>) {
        assert!(images.len() <= self.capacity && images.end * self.channels <= source.shape()[0] * source.shape()[1]);
        let [down, across] = self.phases;
        let (planes, phases) = (images.len() * self.channels, down.count * across.count);
        let cost = (planes * phases * down.len * across.len) as u64;
        parallel::for_ranges(planes, cost, &|indices| {
            for phase in 0..phases {
                let (rows, top) = down.inside(phase / across.count, source.shape()[2]);
                let (columns, left) = across.inside(phase % across.count, source.shape()[3]);
                for index in indices.clone().filter(|_| !rows.is_empty() && !columns.is_empty()) {
                    let from = plane(source, images.start * self.channels + index).from(top, left);
                    let step = |bytes: isize, phases: Phases| bytes.wrapping_mul(phases.slide.stride as isize);
                    let from = Grid { row: step(from.row, down), column: step(from.column, across), ..from };
                    let start = (index % self.channels * phases + phase) * self.pitch + columns.start;
                    let to = self.windows(index / self.channels).from(rows.start, start);
                    // SAFETY: `inside` keeps both rectangles within their planes, and each task has planes of its own.
                    unsafe { copy_grid(self.size, from, to, rows.len(), columns.len()) };
                }
            }
        });
    }

    /// The runs of images that fit at once.
    pub fn batches(&self, source: View) -> impl Iterator<Item = Range<usize>> + use<> {
        let (images, capacity) = (source.shape()[0] * source.shape()[1] / self.channels, self.capacity);
        (0..images).step_by(capacity).map(move |start| start..images.min(start + capacity))
    }
}
