//! Generates the innermost kernel of a matrix product: a tile of the result, held in registers.

use super::assembler::{Assembler, COUNT, Local, Target};
use crate::ir::{Binary, Lane};
use std::mem::offset_of;
use wasm_encoder::BlockType;

#[derive(Clone, Copy)]
pub struct TileShape {
    pub lane: Lane,
    pub rows: usize,
    pub columns: usize,
    /// The bytes between rows of `a` if that is fixed and its rows are contiguous, which saves a pointer a row.
    pub a_pitch: Option<usize>,
}

/// The kernel computes `count` tiles, one below the other. Strides are in bytes. Rows of `b` and `c` are contiguous,
/// and are read to the end of their last vector.
#[repr(C)]
pub struct TileArguments {
    pub a: *const u8,
    pub a_row: isize,
    pub a_column: isize,
    pub b: *const u8,
    pub b_row: isize,
    /// From one tile's `b` to the next one's: zero, unless each tile is a whole matrix of a stack.
    pub b_next: isize,
    pub c: *mut u8,
    pub c_row: isize,
    /// Terms in each sum: one at least.
    pub depth: usize,
    /// Nonzero to add to `c` rather than replace it.
    pub accumulate: usize,
}

macro_rules! field {
    ($assembler:expr, $name:ident) => {
        $assembler.argument(offset_of!(TileArguments, $name))
    };
}

impl Assembler {
    fn add_word(&mut self, local: Local, amount: Local) {
        self.get(local).get(amount).code().i32_add().local_set(local);
    }

    /// Ends a loop that runs `counter` times.
    fn repeat(&mut self, counter: Local) {
        self.increase(counter, -1);
        self.get(counter).code().br_if(0).end();
    }
}

pub fn matmul_tile(shape: TileShape, target: Target) -> Vec<u8> {
    let TileShape { lane, rows, columns, a_pitch } = shape;
    let width = usize::from(lane.bytes);
    let vectors = (columns * width).div_ceil(16);
    let mut assembler = Assembler::new(target);
    let (next_a, next_b, c) = (field!(assembler, a), field!(assembler, b), field!(assembler, c));

    assembler.code().loop_(BlockType::Empty);
    let a_row = field!(assembler, a_row);
    let mut a = Vec::new();
    for row in 0..rows {
        if row == 0 || a_pitch.is_none() {
            a.push(assembler.get(next_a).keep_word());
        }
        assembler.add_word(next_a, a_row);
    }
    let (a_column, b, b_row) =
        (field!(assembler, a_column), assembler.get(next_b).keep_word(), field!(assembler, b_row));
    let b_next = field!(assembler, b_next);
    assembler.add_word(next_b, b_next);
    let depth = field!(assembler, depth);
    let sums: Vec<Local> = (0..rows * vectors).map(|_| assembler.constant(0, lane).keep_vector()).collect();

    assembler.code().loop_(BlockType::Empty);
    let mut load = |pointer: Local, offset: usize, bytes: usize| {
        assembler.load(pointer, offset, bytes);
        assembler.keep_vector()
    };
    let b_vectors: Vec<Local> = (0..vectors).map(|vector| load(b, 16 * vector, 16)).collect();
    for (row, sums) in sums.chunks(vectors).enumerate() {
        let (pointer, offset) = a_pitch.map_or_else(|| (a[row], 0), |pitch| (a[0], row * pitch));
        assembler.load(pointer, offset, width);
        let factor = assembler.keep_vector();
        for (&sum, &b_vector) in sums.iter().zip(&b_vectors) {
            assembler.mul_add(lane, factor, b_vector, sum);
            assembler.code().local_set(sum);
        }
    }
    a.iter().for_each(|&pointer| assembler.add_word(pointer, a_column));
    assembler.add_word(b, b_row);
    assembler.repeat(depth);

    let (c_row, accumulate) = (field!(assembler, c_row), field!(assembler, accumulate));
    for sums in sums.chunks(vectors) {
        assembler.get(accumulate).code().if_(BlockType::Empty);
        for (vector, &sum) in sums.iter().enumerate() {
            assembler.load(c, 16 * vector, 16);
            let earlier = assembler.keep_vector();
            assembler.binary(Binary::Add, lane, earlier, sum);
            assembler.code().local_set(sum);
        }
        assembler.code().end();
        for (vector, &sum) in sums.iter().enumerate() {
            assembler.store(c, 16 * vector, sum, (columns * width - 16 * vector).min(16));
        }
        assembler.add_word(c, c_row);
    }
    assembler.repeat(COUNT);
    assembler.finish()
}
