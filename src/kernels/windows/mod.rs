//! Convolution and pooling: work on windows that slide over the last two of four axes, `[image, channel, row, column]`.

mod convolution;
mod planes;
mod pooling;
mod spans;
mod weights;
mod winograd;

use super::temporary::Constant;
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::{Grid, Program, evaluate};
use crate::layout::{self, View};

/// How windows slide along one axis. Tap `t` of window `i` reads position `i * stride + t * dilation - before`, which may
/// lie outside the input.
#[derive(Clone, Copy)]
pub struct Slide {
    pub taps: usize,
    /// This and `dilation` are 1 or more.
    pub stride: usize,
    pub dilation: usize,
    pub before: isize,
}

impl Slide {
    fn position(&self, window: usize, tap: usize) -> i64 {
        window as i64 * self.stride as i64 + tap as i64 * self.dilation as i64 - self.before as i64
    }
}

/// One call. All the arrays are `float32` or all `float64`, and only the input may have gaps.
#[derive(Clone, Copy)]
pub struct Windows<'a> {
    pub input: View<'a>,
    /// It has an element for each window, and a channel for each filter.
    pub output: View<'a>,
    pub slides: [Slide; 2],
    /// Each filter reads only the channels of its own group. This divides the channels of both arrays.
    pub groups: usize,
}

impl Windows<'_> {
    /// The channels and the filters of one group.
    fn group(&self) -> (usize, usize) {
        (self.input.shape()[1] / self.groups, self.output.shape()[1] / self.groups)
    }

    /// The number of windows down and across.
    fn counts(&self) -> [usize; 2] {
        [self.output.shape()[2], self.output.shape()[3]]
    }

    /// The terms in the sum for one window.
    fn depth(&self) -> usize {
        self.group().0 * self.slides[0].taps * self.slides[1].taps
    }

    fn is_empty(&self) -> bool {
        layout::size(self.input.shape()) == 0 || layout::size(self.output.shape()) == 0
    }

    /// Fills the output. `weights` is `[filter, channel of its group, row, column]`.
    pub fn convolve(&self, weights: View) -> Result<()> {
        if self.is_empty() {
            return fill(self.output, 0.0);
        }
        if winograd::pays(self) && winograd::convolve(self, weights)? {
            return Ok(());
        }
        convolution::convolve(self, weights)
    }

    /// Fills `weights` with their gradient, given that of the output in its place.
    pub fn weight_gradient(&self, weights: View) -> Result<()> {
        if self.is_empty() { fill(weights, 0.0) } else { weights::gradient(self, weights) }
    }

    /// Fills the output with the largest element of each window, or if it is `int32` with where in its plane that lies.
    /// There is a group for each channel, and the planes are not empty.
    pub fn pool(&self) -> Result<()> {
        match self.input.dtype() {
            _ if self.is_empty() => Ok(()),
            DType::F32 => pooling::maximum::<f32>(self),
            _ => pooling::maximum::<f64>(self),
        }
    }
}

fn fill(out: View, value: f64) -> Result<()> {
    evaluate(&mut Program::of(Constant::new(value).view()), out)
}

/// One plane of an array of four axes, which are counted through all its images.
fn plane(view: View, index: usize) -> Grid {
    let (channels, stride) = (view.shape()[1], |axis: usize| view.byte_stride(axis, 4));
    let planes = Grid { start: view.data(), row: stride(0), column: stride(1) };
    // A plane of one column can then be written as one run.
    let column = if view.shape()[3] == 1 { view.dtype().size() as isize } else { stride(3) };
    Grid { start: planes.at(index / channels, index % channels), row: stride(2), column }
}
