//! One loop nest over several strided operands.

use super::View;
use smallvec::SmallVec;

/// The inputs of an expression program, one that a reduction may add, and the output.
pub const MAX_OPERANDS: usize = 14;

/// A distance in bytes for each operand.
pub type Offsets = [isize; MAX_OPERANDS];

#[derive(Clone, Copy)]
pub struct Axis {
    pub len: usize,
    pub strides: Offsets,
}

impl Axis {
    pub const UNIT: Axis = Axis { len: 1, strides: [0; MAX_OPERANDS] };

    /// Moves `offsets` by `steps` along this axis.
    pub fn advance(&self, offsets: &mut Offsets, steps: usize) {
        for (offset, stride) in offsets.iter_mut().zip(self.strides) {
            *offset = offset.wrapping_add(stride.wrapping_mul(steps as isize));
        }
    }
}

/// The axes of a loop nest, outermost first, with neighbours merged wherever every operand allows it.
#[derive(Default)]
pub struct Plan {
    pub axes: SmallVec<[Axis; 3]>,
}

impl Plan {
    /// Adds the axes of `shape` named by `order`, with `operands` broadcast to `shape`.
    pub fn extend(&mut self, shape: &[usize], order: impl IntoIterator<Item = usize>, operands: &[View]) {
        for axis in order.into_iter().filter(|&axis| shape[axis] != 1) {
            let mut inner = Axis { len: shape[axis], ..Axis::UNIT };
            for (stride, operand) in inner.strides.iter_mut().zip(operands) {
                *stride = operand.byte_stride(axis, shape.len());
            }
            let mut span = [0; MAX_OPERANDS];
            inner.advance(&mut span, inner.len);
            match self.axes.last_mut() {
                Some(outer) if outer.strides[..operands.len()].iter().zip(span).all(|(&a, b)| a == b) => {
                    *outer = Axis { len: outer.len.wrapping_mul(inner.len), ..inner }
                }
                _ => self.axes.push(inner),
            }
        }
    }

    /// Visits `shape` in C order.
    pub fn in_order(shape: &[usize], operands: &[View]) -> Self {
        let mut plan = Self::default();
        plan.extend(shape, 0..shape.len(), operands);
        plan
    }

    /// Takes the innermost axis off the nest.
    pub fn pop(&mut self) -> Axis {
        self.axes.pop().unwrap_or(Axis::UNIT)
    }

    pub fn size(&self) -> usize {
        self.axes.iter().map(|axis| axis.len).product()
    }

    /// Where each operand is at iteration `index`, which is below `size()`.
    pub fn locate(&self, mut index: usize) -> Offsets {
        let mut offsets = [0; MAX_OPERANDS];
        for axis in self.axes.iter().rev() {
            axis.advance(&mut offsets, index % axis.len);
            index /= axis.len;
        }
        offsets
    }
}
