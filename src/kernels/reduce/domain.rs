//! Chooses the order in which a reduction reads its elements.

use super::stages::Blocks;
use crate::error::Result;
use crate::fusion::Program;
use crate::kernels::temporary::Temporary;
use crate::layout::{self, MAX_DIMS, Shape, View};
use arrayvec::ArrayVec;

/// A kept axis this long is worth reading innermost.
const LONG_AXIS: usize = 64;

/// Axes, outermost first.
pub(super) type Order = ArrayVec<usize, MAX_DIMS>;

/// What is reduced: an array or pending expression, and one bit for each axis to remove.
#[derive(Clone, Copy)]
pub struct Domain<'a> {
    pub shape: &'a [usize],
    /// The array's strides; for an expression, those that its result would have.
    pub strides: &'a [isize],
    pub axes: u32,
}

impl Domain<'_> {
    pub fn is_reduced(&self, axis: usize) -> bool {
        self.axes >> axis & 1 == 1
    }

    /// The shape with each reduced axis at length 1.
    pub(super) fn kept_shape(&self) -> Shape {
        self.shape.iter().enumerate().map(|(axis, &len)| if self.is_reduced(axis) { 1 } else { len }).collect()
    }

    pub fn count(&self) -> usize {
        (0..self.shape.len())
            .filter(|&axis| self.is_reduced(axis))
            .fold(1, |n, axis| n.saturating_mul(self.shape[axis]))
    }

    /// Fills an empty `order` with the axes longer than 1, as kept, reduced, kept, staying as near to memory order as
    /// that allows.
    pub(super) fn arrange(&self, keep_reduced_order: bool, order: &mut Order) -> Blocks {
        (0..self.shape.len()).filter(|&axis| self.shape[axis] != 1).for_each(|axis| order.push(axis));
        layout::sort_outermost_first(order, self.strides);
        let split = order.iter().rposition(|&axis| self.is_reduced(axis)).map_or(0, |last| last + 1);
        let passes = |axis: usize, earlier: usize| {
            self.is_reduced(earlier) && (!self.is_reduced(axis) || (keep_reduced_order && axis < earlier))
        };
        for mut place in 1..split {
            while place > 0 && passes(order[place], order[place - 1]) {
                order.swap(place, place - 1);
                place -= 1;
            }
        }
        let mut blocks = Blocks { outer: 1, len: 1, inner: 1 };
        for (place, &axis) in order.iter().enumerate() {
            let count = match (self.is_reduced(axis), place < split) {
                (true, _) => &mut blocks.len,
                (false, true) => &mut blocks.outer,
                (false, false) => &mut blocks.inner,
            };
            // Only an empty array can overflow here.
            *count = count.saturating_mul(self.shape[axis]);
        }
        blocks
    }

    /// Handles a short reduced axis of an expression over small, broadcast inputs, such as the coordinates in pairwise
    /// distances. Makes the longest kept axis innermost, so that vectors span it, and gives copies of the inputs that
    /// need a new layout. The sums do not change, since a short axis is always added in sequence.
    pub(super) fn turn(
        &self,
        program: &Program,
        order: &mut Order,
        blocks: &mut Blocks,
    ) -> Result<Vec<(usize, Temporary)>> {
        if blocks.inner != 1 || !blocks.turns() || blocks.outer < LONG_AXIS {
            return Ok(Vec::new());
        }
        let is_small = |input: &View| 2 * layout::size(input.shape()) <= layout::size(self.shape);
        let kept = order.iter().copied().filter(|&axis| !self.is_reduced(axis));
        let longest = kept.max_by_key(|&axis| self.shape[axis]).filter(|&axis| self.shape[axis] >= LONG_AXIS);
        let Some(inner) = longest.filter(|_| program.inputs.iter().all(is_small)) else { return Ok(Vec::new()) };
        order.retain(|axis| *axis != inner);
        order.push(inner);
        *blocks = Blocks { outer: blocks.outer / self.shape[inner], inner: self.shape[inner], ..*blocks };

        let ndim = self.shape.len();
        let strided = program
            .inputs
            .iter()
            .enumerate()
            .filter(|(_, input)| ![0, input.dtype().size() as isize].contains(&input.byte_stride(inner, ndim)));
        strided
            .map(|(i, &input)| Ok((i, Temporary::with_innermost(input, inner + input.shape().len() - ndim)?)))
            .collect()
    }
}
