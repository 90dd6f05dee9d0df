//! Sorting rows, and searching sorted ones. Every array is contiguous and not empty, and a result is a whole buffer.

use super::access::start_of;
use super::shader::{ACCESS_WORK, WORKGROUP};
use super::{File, Operand, Shader, Temporaries};
use crate::error::Result;
use crate::layout::{View, checked_size};

/// The most elements that a workgroup sorts. Two copies fill the 16 KB that every device gives it.
const RUN: usize = 1024;

/// The number of rows, and their length.
fn rows_of(view: View) -> Result<(usize, usize)> {
    let len = view.shape().last().map_or(1, |&len| len.max(1));
    Ok((checked_size(view.shape())? / len, len))
}

fn search_work(len: usize) -> f64 {
    ACCESS_WORK * f64::from(len.max(1).ilog2() + 1)
}

pub fn sort(source: Operand, out: Operand, gives_positions: bool, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
    let (rows, len) = rows_of(source.view)?;
    let room = if len > RUN { 8 * (rows * len) as u64 } else { 8 };
    let runs = [temporary(room)?, temporary(if len > 2 * RUN { room } else { 8 })?];
    let round = |files: &[File], number: usize| {
        let mut shader = Shader::new(files);
        shader.include(files!["merge"]).flag("GIVES_POSITIONS", gives_positions).ordering(source.view.dtype());
        shader.reader("source", source).writer("put", out, false).bind("next_runs", runs[number % 2], "vec2u", true);
        shader.set("start", start_of(source.view)).set("len", len).set("is_last", (RUN << number >= len).into());
        shader
    };

    let mut first = round(files!["sort_runs"], 0);
    first.constant("RUN", RUN).set("rows", rows);
    let workgroups = if len > RUN { rows * len.div_ceil(RUN) } else { rows.div_ceil(RUN / len) };
    let mut shaders = vec![first.finish(WORKGROUP, workgroups, 4.0 * RUN as f64 * search_work(RUN))];
    for number in 1..=len.div_ceil(RUN).next_power_of_two().ilog2() as usize {
        let (mut shader, width) = (round(files!["merge_runs"], number), RUN << (number - 1));
        shader.bind("runs", runs[(number - 1) % 2], "vec2u", false).set("width", width);
        shaders.push(shader.for_each(rows * len, search_work(width)));
    }
    Ok(shaders)
}

/// `list` is one row, or has a row for each row of `needles`, which have its dtype.
pub fn search(list: Operand, needles: Operand, out: Operand, right: bool) -> Result<Shader> {
    let ((rows, len), count) = (rows_of(list.view)?, checked_size(needles.view.shape())?);
    let mut shader = Shader::new(files!["search"]);
    shader.ordering(list.view.dtype()).reader("list", list).reader("needles", needles).writer("put", out, true);
    shader.set("first_element", start_of(list.view)).set("first_needle", start_of(needles.view));
    shader.set("len", len).set("row_needles", count / rows.max(1)).set("right", right.into());
    Ok(shader.for_each(count, search_work(len)))
}
