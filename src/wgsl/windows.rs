//! Convolution and its weights' gradient, as products whose second factor is the windows of the images; and pooling.
//!
//! The arrays are as for [`crate::kernels::windows`], of `float32`, and none is empty.

use super::access::start_of;
use super::products::{Factor, Product};
use super::shader::{ACCESS_WORK, Step};
use super::{Operand, Shader, Temporaries, Tuning};
use crate::error::Result;
use crate::kernels::windows::Slide;
use crate::layout::{View, checked_size};

pub struct Windows<'a> {
    pub input: Operand<'a>,
    /// It has an element for each window, and a channel for each filter.
    pub output: Operand<'a>,
    pub slides: [Slide; 2],
    pub groups: usize,
}

/// `len` steps along an axis that has no padding.
fn along(view: View, axis: usize, len: usize) -> Step<3> {
    (len, [view.strides()[axis] as usize, 0, 0])
}

impl<'a> Windows<'a> {
    /// The strides for moving `by` rows, if `axis` is 0, or else columns.
    fn moving(&self, axis: usize, by: usize) -> [usize; 3] {
        let address = by.wrapping_mul(self.input.view.strides()[2 + axis] as usize);
        if axis == 0 { [address, by, 0] } else { [address, 0, by] }
    }

    /// The first tap of the first window.
    fn start(&self) -> [usize; 3] {
        let [down, across] = [0, 1].map(|axis| self.moving(axis, self.slides[axis].before.wrapping_neg() as usize));
        [down[0].wrapping_add(across[0]), down[1], across[2]]
    }

    /// Through the windows of every image.
    fn windows(&self) -> Vec<Step<3>> {
        let shape = self.output.view.shape();
        let [down, across] = [0, 1].map(|axis| (shape[2 + axis], self.moving(axis, self.slides[axis].stride)));
        vec![along(self.input.view, 0, shape[0]), down, across]
    }

    /// Through one window of `channels`.
    fn taps(&self, channels: usize) -> Vec<Step<3>> {
        let [down, across] = [0, 1].map(|axis| (self.slides[axis].taps, self.moving(axis, self.slides[axis].dilation)));
        vec![along(self.input.view, 1, channels), down, across]
    }

    /// The channels, the filters and the weights of each filter, in one group.
    fn group(&self) -> [usize; 3] {
        let [channels, filters] = [self.input, self.output].map(|operand| operand.view.shape()[1] / self.groups);
        [channels, filters, channels * self.slides[0].taps * self.slides[1].taps]
    }

    fn image(&self) -> [usize; 2] {
        [self.input.view.shape()[2], self.input.view.shape()[3]]
    }

    /// The elements from one group to the next.
    fn group_stride(&self, operand: Operand) -> usize {
        (operand.view.shape()[1] / self.groups).wrapping_mul(operand.view.strides()[1] as usize)
    }

    pub fn convolve(&self, weights: Operand<'a>, tuning: Tuning, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
        let ([channels, filters, terms], shape) = (self.group(), self.output.view.shape());
        let plane = shape[2] * shape[3];
        let factors = [
            Factor {
                operand: weights,
                start: [0; 3],
                side: vec![(filters, [terms, 0, 0])],
                terms: vec![(terms, [1, 0, 0])],
            },
            Factor { operand: self.input, start: self.start(), side: self.windows(), terms: self.taps(channels) },
        ];
        let stack = vec![(self.groups, [filters * terms, self.group_stride(self.input), filters * plane])];
        let out_columns = vec![(shape[0], [shape[1] * plane, 0, 0]), (plane, [1, 0, 0])];
        let product =
            Product { factors, out: self.output, stack, out_row: plane, out_columns, image: Some(self.image()) };
        product.shaders(tuning, temporary)
    }

    /// `self.output` holds the gradient of the output.
    pub fn weight_gradient(
        &self,
        out: Operand<'a>,
        tuning: Tuning,
        temporary: &mut Temporaries,
    ) -> Result<Vec<Shader>> {
        let ([channels, filters, weights], gradient) = (self.group(), self.output.view);
        let terms = [0, 2, 3].map(|axis| along(gradient, axis, gradient.shape()[axis])).into();
        let factors = [
            Factor { operand: self.output, start: [0; 3], side: vec![along(gradient, 1, filters)], terms },
            Factor { operand: self.input, start: self.start(), side: self.taps(channels), terms: self.windows() },
        ];
        let stack =
            vec![(self.groups, [self.group_stride(self.output), self.group_stride(self.input), filters * weights])];
        let out_columns = vec![(weights, [1, 0, 0])];
        Product { factors, out, stack, out_row: weights, out_columns, image: Some(self.image()) }
            .shaders(tuning, temporary)
    }

    /// The largest of each window, or for an `int32` output where in its plane that lies.
    pub fn pool(&self) -> Result<Shader> {
        let (input, [rows, columns]) = (self.input.view, self.image());
        let (mut windows, mut start) = (self.windows(), self.start());
        windows.insert(1, along(input, 1, input.shape()[1]));
        start[0] = start[0].wrapping_add(start_of(input));
        let taps = self.slides[0].taps.saturating_mul(self.slides[1].taps);
        let mut shader = Shader::new(files!["pool"]);
        shader.reader("source", self.input).writer("put", self.output, true);
        shader.walk("windows", &start, &windows).walk("taps", &[0; 3], &self.taps(1)).set("tap_count", taps);
        shader.set("rows", rows).set("columns", columns);
        shader.set("gives_positions", self.output.view.dtype().is_integer().into());
        Ok(shader.for_each(checked_size(self.output.view.shape())?, ACCESS_WORK * taps as f64))
    }
}
