//! A tile as a sum of outer products.

use super::narrow::Reader;
use super::{Form, TileShape, field};
use crate::codegen::assembler::{Assembler, Local, at};
use crate::ir::Binary;
use wasm_encoder::BlockType;

pub(super) fn tile(assembler: &mut Assembler, shape: TileShape, reader: &Reader, [a, b, c]: [Local; 3]) {
    let TileShape { form, lane, rows, columns, a_pitch, .. } = shape;
    let width = usize::from(lane.bytes);
    let vectors = (columns * width).div_ceil(16);
    let a_row = field!(assembler, a_row);
    let a = assembler.pointers(a, a_row, if a_pitch.is_some() { 1 } else { rows });
    let (a_column, b_row, depth) = (field!(assembler, a_column), field!(assembler, b_row), field!(assembler, depth));
    let (offsets, row_of_b) = (field!(assembler, b_offsets), assembler.get(b).keep_word());
    let sums = assembler.zeros(rows * vectors);

    let add_term = |assembler: &mut Assembler| {
        if form == Form::Indirect {
            assembler.get(offsets).code().i32_load(at(0)).local_get(b).i32_add().local_set(row_of_b);
            assembler.increase(offsets, 4);
        }
        // An operand is loaded at its first use. Going along the longer side leaves only the shorter one in registers.
        let mut factors = vec![None; rows];
        let mut terms = Vec::new();
        for step in 0..rows * vectors {
            let (row, vector) =
                if rows < vectors { (step % rows, step / rows) } else { (step / vectors, step % vectors) };
            if vector == terms.len() {
                terms.extend(reader.read(assembler, row_of_b, vector));
            }
            let (pointer, offset) = a_pitch.map_or_else(|| (a[row], 0), |pitch| (a[0], row * pitch));
            let factor = *factors[row].get_or_insert_with(|| assembler.loaded(pointer, offset, width));
            assembler.add_product(lane, sums[row * vectors + vector], factor, terms[vector]);
        }
        a.iter().for_each(|&pointer| assembler.add_word(pointer, a_column));
        assembler.add_word(row_of_b, b_row);
    };
    if let Form::Unrolled { depth } = form {
        (0..depth).for_each(|_| add_term(assembler));
    } else {
        assembler.code().loop_(BlockType::Empty);
        add_term(assembler);
        assembler.repeat(depth);
    }

    let (c_row, accumulate) = (field!(assembler, c_row), field!(assembler, accumulate));
    let c = assembler.get(c).keep_word();
    for sums in sums.chunks(vectors) {
        assembler.get(accumulate).code().if_(BlockType::Empty);
        for (vector, &sum) in sums.iter().enumerate() {
            let earlier = assembler.loaded(c, 16 * vector, 16);
            assembler.binary(Binary::Add, lane, earlier, sum);
            assembler.code().local_set(sum);
        }
        assembler.code().end();
        for (vector, &sum) in sums.iter().enumerate() {
            assembler.store(c, 16 * vector, sum, (columns * width - 16 * vector).min(16));
        }
        assembler.add_word(c, c_row);
    }
}
