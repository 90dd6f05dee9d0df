//! Generates the innermost kernel of a matrix product: a tile of the result, held in registers.

mod dot;
mod narrow;
mod outer;

use super::assembler::{Assembler, COUNT, Local, Target};
use crate::ir::Lane;
pub use narrow::Narrow;
use wasm_encoder::BlockType;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Each term is a column of `a` times a row of `b`. The rows of `b` and `c` are contiguous, and are read to the end
    /// of their last vector.
    Outer,
    /// As `Outer`, where the row of `b` for each term lies at its own one of `b_offsets`.
    Indirect,
    /// As `Outer`, unrolled for a fixed number of terms. Processors prefetch for each load instruction separately, so a
    /// `b` that is not in cache needs its own instruction for each row.
    Unrolled { depth: u8 },
    /// Each element is a dot product. The rows of `a` and the columns of `b` are contiguous, and a row of `a` has at
    /// least `DOT_BYTES`. With `is_split`, each sum has two accumulators, so that a small tile's additions can overlap.
    Dot { is_split: bool },
}

/// What one step of a dot product takes from a row of `a`.
pub const DOT_BYTES: usize = 32;

#[derive(Clone, Copy)]
pub struct TileShape {
    pub form: Form,
    pub lane: Lane,
    pub rows: usize,
    pub columns: usize,
    /// The bytes between rows of `a` if that is fixed and its rows are contiguous, which saves a pointer a row.
    pub a_pitch: Option<usize>,
    /// How `b` is stored, if not as `lane`.
    pub narrow: Option<Narrow>,
}

/// The kernel computes `count` tiles. Strides are in bytes, and each `next` is from one tile to the one after it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TileArguments {
    pub a: *const u8,
    pub a_row: isize,
    pub a_column: isize,
    pub a_next: isize,
    pub b: *const u8,
    pub b_row: isize,
    pub b_column: isize,
    pub b_next: isize,
    pub b_offsets: *const isize,
    pub c: *mut u8,
    pub c_row: isize,
    pub c_column: isize,
    pub c_next: isize,
    /// Terms in each sum: one at least.
    pub depth: usize,
    /// Nonzero to add to `c` rather than replace it.
    pub accumulate: usize,
}

macro_rules! field {
    ($assembler:expr, $name:ident) => {
        $assembler.argument(std::mem::offset_of!(super::TileArguments, $name))
    };
}

use field;

impl Assembler {
    fn add_word(&mut self, local: Local, amount: Local) {
        self.get(local).get(amount).code().i32_add().local_set(local);
    }

    /// Ends a loop that runs `counter` times.
    fn repeat(&mut self, counter: Local) {
        self.increase(counter, -1);
        self.get(counter).code().br_if(0).end();
    }

    /// `count` new pointers, from `first` in steps of `stride`.
    fn pointers(&mut self, first: Local, stride: Local, count: usize) -> Vec<Local> {
        let mut pointers = vec![self.get(first).keep_word()];
        while pointers.len() < count {
            self.get(pointers[pointers.len() - 1]).get(stride).code().i32_add();
            pointers.push(self.keep_word());
        }
        pointers
    }

    fn loaded(&mut self, pointer: Local, offset: usize, bytes: usize) -> Local {
        self.load(pointer, offset, bytes);
        self.keep_vector()
    }

    fn add_product(&mut self, lane: Lane, sum: Local, a: Local, b: Local) {
        self.mul_add(lane, a, b, sum);
        self.code().local_set(sum);
    }

    fn zeros(&mut self, count: usize) -> Vec<Local> {
        (0..count).map(|_| self.constant(0, Lane::I32).keep_vector()).collect()
    }
}

pub fn matmul_tile(shape: TileShape, target: Target) -> Vec<u8> {
    use std::mem::offset_of;
    let mut assembler = Assembler::new(target);
    let starts = [offset_of!(TileArguments, a), offset_of!(TileArguments, b), offset_of!(TileArguments, c)]
        .map(|offset| assembler.argument(offset));
    let reader = narrow::Reader::new(&mut assembler, shape.narrow);
    assembler.code().loop_(BlockType::Empty);
    match shape.form {
        Form::Dot { is_split } => dot::tile(&mut assembler, shape, is_split, &reader, starts),
        _ => outer::tile(&mut assembler, shape, &reader, starts),
    }
    let steps =
        [offset_of!(TileArguments, a_next), offset_of!(TileArguments, b_next), offset_of!(TileArguments, c_next)];
    for (start, offset) in starts.into_iter().zip(steps) {
        let step = assembler.argument(offset);
        assembler.add_word(start, step);
    }
    assembler.repeat(COUNT);
    assembler.finish()
}
