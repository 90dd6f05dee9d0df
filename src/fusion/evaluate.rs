//! Runs a program into an array.

use super::copy::{Grid, copy_bytes, copy_grid};
use super::program::Program;
use super::tile::{LONG_ROW, Runner, Scratch, TILE, Tiling};
use crate::error::Result;
use crate::layout::{Axis, MAX_DIMS, MAX_OPERANDS, Plan, View, checked_size};
use crate::parallel;
use arrayvec::ArrayVec;

/// Elements per kernel call when nothing is buffered. Limited, since engines switch to optimized code only between
/// calls.
const STRETCH: usize = 8 * TILE;

/// The height of a tile when an operand runs down the columns: a cache line of `float32` or two.
const TRANSPOSED_ROWS: usize = 16;

/// Writes the program's value, cast to the dtype of `out` and broadcast to its shape.
pub fn evaluate(program: &mut Program, out: View) -> Result<()> {
    let size = checked_size(out.shape())?;
    if size == 0 {
        return Ok(());
    }
    program.cast(out.dtype());
    match flat_inputs(program, out, size) {
        Some(uniform) => evaluate_flat(program, uniform, out, size),
        None if program.steps.is_empty() && out.shape().len() <= 2 && size <= TILE => {
            copy_tile(program.inputs[0], out);
            Ok(())
        }
        None => evaluate_tiled(program, out, size),
    }
}

/// A copy that is one tile already needs no plan.
fn copy_tile(input: View, out: View) {
    let ndim = out.shape().len();
    let len = |back: usize| ndim.checked_sub(back).map_or(1, |axis| out.shape()[axis]);
    let grid = |view: View| Grid { start: view.data(), row: view.byte_stride(0, 2), column: view.byte_stride(1, 2) };
    // SAFETY: both views have one dtype and broadcast to the tile, and are padded and apart (invariants 1 to 3).
    unsafe { copy_grid(out.dtype().size(), grid(input), grid(out), len(2), len(1)) }
}

/// If every operand is contiguous or a single element, gives a bit for each single one. This skips all planning.
fn flat_inputs(program: &Program, out: View, size: usize) -> Option<u32> {
    out.contiguous_size()?;
    let mut uniform = 0;
    for (i, input) in program.inputs.iter().enumerate() {
        if input.contiguous_size() != Some(size) {
            uniform |= input.is_uniform().then_some(1 << i)?;
        }
    }
    Some(uniform)
}

fn evaluate_flat(program: &Program, uniform: u32, out: View, size: usize) -> Result<()> {
    let kernel = if program.steps.is_empty() && uniform == 0 { None } else { Some(program.kernel(uniform)?) };
    let (width, is_fill) = (out.dtype().size(), uniform.count_ones() as usize == program.inputs.len());
    let address = |view: &View, start: usize| view.data().wrapping_add(start * view.dtype().size());
    parallel::for_ranges(size.div_ceil(STRETCH), size as u64 * program.cost(), &|stretches| {
        let end = size.min(stretches.end * STRETCH);
        for start in stretches.map(|stretch| stretch * STRETCH) {
            let (count, target) = (STRETCH.min(size - start), address(&out, start));
            let mut pointers = [target; MAX_OPERANDS];
            for (i, (pointer, input)) in pointers.iter_mut().zip(&program.inputs).enumerate() {
                *pointer = address(input, if uniform >> i & 1 == 1 { 0 } else { start });
            }
            // SAFETY: each pointer leads to contiguous elements up to `end`, or to one where the kernel expects that, and
            // the output is an input exactly or apart from it (invariants 1 to 3).
            unsafe {
                // The engine's own copy and fill use wider stores than wasm has.
                let Some(kernel) = &kernel else { return copy_bytes(pointers[0], target, (end - start) * width) };
                kernel.entry()(pointers.as_mut_ptr().cast(), count);
                if is_fill && (1..width).all(|byte| *target.add(byte) == *target) {
                    return target.add(count * width).write_bytes(*target, (end - start - count) * width);
                }
            }
        }
    });
    Ok(())
}

/// Removes from `plan` the axis to use for a tile's rows. Also gives whether an operand is transposed along it.
fn choose_rows(plan: &mut Plan, columns: &Axis, operands: &[View]) -> (Axis, bool) {
    let runs_down = |axis: &Axis| {
        operands.iter().enumerate().any(|(i, operand)| {
            let size = operand.dtype().size();
            axis.strides[i].unsigned_abs() == size && columns.strides[i].unsigned_abs() > size
        })
    };
    // Short rows are best joined with their neighbours in memory; long ones can be taken from anywhere.
    let is_tiny = |axis: &Axis| axis.len * columns.len < if columns.len < LONG_ROW { 2 * LONG_ROW } else { TILE / 2 };
    let preferred = plan.axes.iter().rposition(runs_down).unwrap_or(plan.axes.len().saturating_sub(1));
    let longest = (0..plan.axes.len()).max_by_key(|&axis| plan.axes[axis].len);
    let Some(longest) = longest else { return (Axis::UNIT, false) };
    let rows = plan.axes.remove(if is_tiny(&plan.axes[preferred]) { longest } else { preferred });
    (rows, runs_down(&rows))
}

#[inline(never)]
fn evaluate_tiled(program: &Program, out: View, size: usize) -> Result<()> {
    let mut operands = program.inputs.clone();
    operands.push(out);
    let last = program.inputs.len();
    let mut order: ArrayVec<usize, MAX_DIMS> = (0..out.shape().len()).collect();
    crate::layout::sort_outermost_first(&mut order, out.strides());
    let mut plan = Plan::default();
    plan.extend(out.shape(), order, &operands);

    let columns = plan.pop();
    let (rows, transposed) = choose_rows(&mut plan, &columns, &operands);
    let tiling = Tiling::new(program, rows, columns)?;
    let direct = tiling.is_contiguous(rows.strides[last], columns.strides[last], out.dtype().size());
    let area = if direct && tiling.buffered == 0 { STRETCH } else { TILE };
    let width = columns.len.min(if transposed { area / rows.len.min(TRANSPOSED_ROWS) } else { area });
    let height = rows.len.min(area / width);
    let (across, down) = (columns.len.div_ceil(width), rows.len.div_ceil(height));

    parallel::for_ranges(plan.size() * down * across, size as u64 * program.cost(), &|tiles| {
        let mut scratch = Scratch::default();
        let mut runner = Runner::new(&tiling, &mut scratch);
        for tile in tiles {
            let (row, column) = (tile / across % down * height, tile % across * width);
            let mut offsets = plan.locate(tile / across / down);
            rows.advance(&mut offsets, row);
            columns.advance(&mut offsets, column);
            let start = out.data().wrapping_offset(offsets[last]);
            let target = Grid { start, row: rows.strides[last], column: columns.strides[last] };
            // SAFETY: the tile is clipped to both axes, and `area` is `TILE` whenever an operand needs a buffer.
            unsafe { runner.run(&offsets, height.min(rows.len - row), width.min(columns.len - column), target) };
        }
    });
    Ok(())
}
