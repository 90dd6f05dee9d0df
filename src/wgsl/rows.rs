//! Sums and maxima along the last axis, fused with each other and with a step that uses them, as in a softmax.

use super::shader::{ACCESS_WORK, WORKGROUP};
use super::{Operand, Shader, Source};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::checked_size;
use std::fmt::Write;

/// Runs the stages of `source` over the rows of `shape`, which is not empty, and writes its value to `out` if there is one.
pub fn fold(mut source: Source, shape: &[usize], out: Option<Operand>, has_subgroups: bool) -> Result<Shader> {
    let len = shape.last().map_or(1, |&len| len.max(1));
    let (rows, lanes) = (checked_size(shape)? / len, len.div_ceil(4).next_power_of_two().min(WORKGROUP));
    let mut shader = Shader::new(files!["folds/rows"]);
    if has_subgroups && lanes == WORKGROUP {
        shader.enable("subgroups").include(files!["folds/subgroup_lanes"]);
    } else {
        shader.include(files!["folds/lanes"]);
    }
    shader.ordering(DType::F32).constant("STAGES", source.stages.len());
    shader.set("len", len).set("rows", rows).set("lanes", lanes);

    let (mut folds, mut puts) = (String::new(), String::new());
    for (i, stage) in source.stages.iter().enumerate() {
        shader.writer(format_args!("put{i}"), stage.out, false);
        let _ = write!(folds, "fold_row({i}u, {}, row); ", stage.is_max);
        let _ = write!(puts, "put{i}(row, results[{i}]); ");
    }
    shader.declare(format_args!("fn fold_stages(row: Row) {{ {folds}}}"));
    shader.declare(format_args!("fn put_results(row: u32) {{ {puts}}}"));
    if let Some(out) = out {
        source.program.cast(out.view.dtype());
        shader.writer("put", out, false).declare("fn finish(i: u32) { put(i, value(walk(p.places, i))); }");
    } else {
        shader.declare("fn finish(i: u32) {}");
    }
    shader.source(&source, &[], (shape, 0..shape.len()))?;
    let each = (source.stages.len() + 1) as f64 * (ACCESS_WORK * shader.buffers.len() as f64 + source.work());
    let slots = WORKGROUP / lanes;
    Ok(shader.finish(WORKGROUP, rows.div_ceil(slots), (slots * len) as f64 * each))
}
