//! Runs a program whose inputs include pending joins, by reading each piece in place.
//!
//! The output is cut into cells wherever a piece starts. Within a cell, every input is one strided view, so `roll`,
//! `pad` and `concatenate` need no copy.

use crate::error::Result;
use crate::fusion::{Program, evaluate};
use crate::layout::{MAX_OPERANDS, Shape, Strides, View};
use arrayvec::ArrayVec;

/// A box of one input, and the values that are broadcast to it.
pub struct Piece<'a> {
    /// The input's position in the program.
    pub input: usize,
    pub origin: &'a [usize],
    pub shape: &'a [usize],
    pub values: View<'a>,
}

impl Piece<'_> {
    fn holds(&self, index: &[usize]) -> bool {
        index.iter().zip(self.origin).zip(self.shape).all(|((at, &start), &len)| (start..start + len).contains(at))
    }
}

/// Where cells start along each axis, in order, and last the axis's length.
fn cuts(pieces: &[Piece], shape: &[usize]) -> Vec<Vec<usize>> {
    let along = |(axis, &len): (usize, &usize)| {
        let mut cuts = vec![0, len];
        for start in pieces.iter().map(|piece| piece.origin[axis]) {
            if let Err(place) = cuts.binary_search(&start) {
                cuts.insert(place, start);
            }
        }
        cuts
    };
    shape.iter().enumerate().map(along).collect()
}

/// The address of the element at `index` in a view that is broadcast from `origin` on, and its strides.
fn locate(view: View, origin: &[usize], index: &[usize]) -> (*mut u8, Strides) {
    let (mut data, mut strides) = (view.data(), Strides::new());
    for (axis, at) in index.iter().enumerate() {
        let stride = view.byte_stride(axis, index.len());
        data = data.wrapping_offset(stride * (at - origin.get(axis).unwrap_or(&0)) as isize);
        strides.push(stride / view.dtype().size() as isize);
    }
    (data, strides)
}

/// As [`evaluate`]. The pieces of each joined input have its dtype, and cover the shape of `out` once.
pub fn evaluate_joined(program: &Program, pieces: &[Piece], out: View) -> Result<()> {
    let cuts = cuts(pieces, out.shape());
    for mut cell in 0..cuts.iter().map(|cuts| cuts.len() - 1).product() {
        let (mut start, mut shape) = (Shape::new(), Shape::new());
        for cuts in cuts.iter().rev() {
            let place = cell % (cuts.len() - 1);
            cell /= cuts.len() - 1;
            start.insert(0, cuts[place]);
            shape.insert(0, cuts[place + 1] - cuts[place]);
        }
        let part = |(input, &whole): (usize, &View)| match pieces
            .iter()
            .find(|piece| piece.input == input && piece.holds(&start))
        {
            Some(piece) => locate(piece.values, piece.origin, &start),
            None => locate(whole, &[], &start),
        };
        let parts: ArrayVec<_, MAX_OPERANDS> = program.inputs.iter().enumerate().map(part).collect();
        let target = locate(out, &[], &start);
        // SAFETY: the cell lies within the output, and within one piece of each join, so each part is part of a view
        // for which invariants 1 to 3 hold.
        let (inputs, out) = unsafe {
            let inputs = program.inputs.iter().zip(&parts);
            let inputs = inputs.map(|(whole, (data, strides))| View::new(*data, whole.dtype(), &shape, strides));
            (inputs.collect(), View::new(target.0, out.dtype(), &shape, &target.1))
        };
        evaluate(&mut Program { inputs, steps: program.steps.clone() }, out)?;
    }
    Ok(())
}
