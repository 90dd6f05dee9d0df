//! Turns the graph of a binary operation into a loop that feeds each result back as the first operand.
//!
//! The kernel's arguments are the addresses of the starting total, of `count > 0` contiguous elements and of the
//! results, and then the bytes from one result to the next. With 0 for that, only the last result is left.

use super::assembler::{Assembler, COUNT, Target};
use super::elementwise::{Loop, Stream};
use crate::ir::{Graph, Node, Part, Schedule};
use wasm_encoder::BlockType;

/// Both inputs and the output have one dtype, of `size` bytes.
pub fn recurrence(graph: &Graph, size: usize, target: Target) -> Vec<u8> {
    let mut assembler = Assembler::new(target);
    let [total, values, out, out_step] = [0, 4, 8, 12].map(|offset| assembler.argument(offset));
    let streams = [total, values].map(|pointer| Stream { pointer, step: 0 }).into();
    let schedule = &Schedule::new(graph, |input| input < 2);
    let mut builder = Loop { assembler, graph, schedule, streams, lanes: 1, locals: vec![vec![0; graph.nodes.len()]] };
    // For a node that reads the total, the output that replaces it.
    let fed_by = |id: usize| match graph.nodes[id].0 {
        Node::Load { input: 0, part } => Some(graph.outputs[usize::from(part == Part::Imaginary)]),
        _ => None,
    };
    let (totals, steps): (Vec<usize>, Vec<usize>) = schedule.general.iter().partition(|&&id| fed_by(id).is_some());

    builder.prologue();
    totals.iter().for_each(|&id| builder.repeated(id));
    builder.assembler.code().loop_(BlockType::Empty);
    steps.iter().for_each(|&id| builder.repeated(id));

    let Loop { mut assembler, locals, .. } = builder;
    let width = size / graph.outputs.len();
    for (i, output) in graph.outputs.iter().enumerate() {
        assembler.store(out, i * width, locals[0][output.id()], width);
    }
    for (id, output) in totals.iter().filter_map(|&id| Some((id, fed_by(id)?))) {
        assembler.get(locals[0][output.id()]).code().local_set(locals[0][id]);
    }
    assembler.increase(values, size as i32);
    assembler.get(out).get(out_step).code().i32_add().local_set(out);
    assembler.increase(COUNT, -1);
    assembler.get(COUNT).code().br_if(0).end();
    assembler.finish()
}
