//! A tile of dot products, for operands that both run along the inner axis, as in `x @ w.T`.

use super::narrow::Reader;
use super::{DOT_BYTES, TileShape, field};
use crate::codegen::assembler::{Assembler, Local};
use crate::ir::{Binary, Lane};
use std::array;
use wasm_encoder::BlockType;

const VECTORS: usize = DOT_BYTES / 16;

struct Dots<'a> {
    shape: TileShape,
    reader: &'a Reader,
    a: Vec<Local>,
    b: Vec<Local>,
    /// For each element of the tile, its one or two parts.
    sums: Vec<Vec<Local>>,
}

impl Dots<'_> {
    /// Adds the terms at the pointers. With `masks`, only those in the lanes that are set.
    fn step(&self, assembler: &mut Assembler, masks: Option<[Local; VECTORS]>) {
        let TileShape { lane, rows, columns, .. } = self.shape;
        let mut terms = vec![Vec::new(); columns];
        for vector in 0..VECTORS {
            let masked = |assembler: &mut Assembler, value: Local| {
                let Some(masks) = masks else { return value };
                assembler.binary(Binary::And, lane, value, masks[vector]);
                assembler.keep_vector()
            };
            let mut factors = vec![None; rows];
            for step in 0..rows * columns {
                let (row, column) =
                    if rows < columns { (step % rows, step / rows) } else { (step / columns, step % columns) };
                if vector == terms[column].len() {
                    terms[column].extend(self.reader.read(assembler, self.b[column], vector));
                }
                let factor = *factors[row].get_or_insert_with(|| {
                    let value = assembler.loaded(self.a[row], 16 * vector, 16);
                    masked(assembler, value)
                });
                let (sums, term) = (&self.sums[row * columns + column], masked(assembler, terms[column][vector]));
                assembler.add_product(lane, sums[vector % sums.len()], factor, term);
            }
        }
    }

    /// Moves the pointers on by the number of terms that `terms` pushes.
    fn advance(&self, assembler: &mut Assembler, terms: impl Fn(&mut Assembler)) {
        let size = self.shape.lane.bytes.into();
        for (pointers, size) in [(&self.a, size), (&self.b, self.shape.narrow.map_or(size, |narrow| narrow.size()))] {
            for &pointer in pointers {
                terms(assembler);
                assembler.code().i32_const(size as i32).i32_mul().local_get(pointer).i32_add().local_set(pointer);
            }
        }
    }
}

/// Gives a vector whose first lane is the sum of all the lanes of `parts`.
fn total(assembler: &mut Assembler, lane: Lane, parts: &[Local]) -> Local {
    let add = |assembler: &mut Assembler, a: Local, b: Local| {
        assembler.binary(Binary::Add, lane, a, b);
        assembler.keep_vector()
    };
    let sum = parts[1..].iter().fold(parts[0], |sum, &part| add(assembler, sum, part));
    [8, 4].into_iter().filter(|&bytes| bytes >= lane.bytes).fold(sum, |sum, bytes| {
        assembler.get(sum).get(sum).code().i8x16_shuffle(array::from_fn(|byte| byte as u8 ^ bytes));
        let other = assembler.keep_vector();
        add(assembler, sum, other)
    })
}

pub(super) fn tile(assembler: &mut Assembler, shape: TileShape, is_split: bool, reader: &Reader, starts: [Local; 3]) {
    let TileShape { lane, rows, columns, .. } = shape;
    let (size, each) = (usize::from(lane.bytes), (DOT_BYTES / usize::from(lane.bytes)) as i32);
    let (a_row, b_column, left) = (field!(assembler, a_row), field!(assembler, b_column), field!(assembler, depth));
    let (a, b) = (assembler.pointers(starts[0], a_row, rows), assembler.pointers(starts[1], b_column, columns));
    let sums = (0..rows * columns).map(|_| assembler.zeros(1 + usize::from(is_split))).collect();
    let dots = Dots { shape, reader, a, b, sums };

    assembler.code().loop_(BlockType::Empty);
    dots.step(assembler, None);
    dots.advance(assembler, |assembler| _ = assembler.code().i32_const(each));
    assembler.increase(left, -each);
    assembler.get(left).code().i32_const(each).i32_ge_u().br_if(0).end();

    // The last step moves back to end with the rows, and leaves out the lanes that have been summed.
    assembler.get(left).code().if_(BlockType::Empty);
    dots.advance(assembler, |assembler| _ = assembler.get(left).code().i32_const(each).i32_sub());
    let masks = array::from_fn(|vector| {
        let to_end: [u8; 16] = array::from_fn(|byte| ((DOT_BYTES - 1 - 16 * vector - byte) / size) as u8);
        assembler.code().v128_const(i128::from_le_bytes(to_end)).local_get(left).i8x16_splat().i8x16_lt_s();
        assembler.keep_vector()
    });
    dots.step(assembler, Some(masks));
    assembler.code().end();

    let totals: Vec<Local> = dots.sums.iter().map(|parts| total(assembler, lane, parts)).collect();
    let (c_row, c_column) = (field!(assembler, c_row), field!(assembler, c_column));
    let accumulate = field!(assembler, accumulate);
    for (row, totals) in assembler.pointers(starts[2], c_row, rows).into_iter().zip(totals.chunks(columns)) {
        let places = assembler.pointers(row, c_column, columns);
        assembler.get(accumulate).code().if_(BlockType::Empty);
        for (&place, &total) in places.iter().zip(totals) {
            let earlier = assembler.loaded(place, 0, size);
            assembler.binary(Binary::Add, lane, earlier, total);
            assembler.code().local_set(total);
        }
        assembler.code().end();
        places.iter().zip(totals).for_each(|(&place, &total)| assembler.store(place, 0, total, size));
    }
}
