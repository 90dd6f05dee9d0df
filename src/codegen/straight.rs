//! Turns a graph into a function with no loop, in which each value is one element, repeated across its vector.

use super::assembler::{ARGUMENTS, Assembler, Target, at};
use super::elementwise::{Loop, Stream};
use crate::ir::{Graph, Node, Schedule, V};
use wasm_encoder::BlockType;

/// Writes `value` to one entry of the array at an address.
pub struct Store {
    pub value: V,
    /// The position of the address among the function's arguments.
    pub pointer: usize,
    pub entry: u32,
}

/// The function does nothing unless `condition` holds. It then stores, and sets its first argument to 1.
pub fn straight_line(graph: &Graph, stores: &[Store], condition: Option<V>, target: Target) -> Vec<u8> {
    let loads = graph
        .nodes
        .iter()
        .filter_map(|(node, _)| if let Node::Load { input, .. } = node { Some(*input) } else { None });
    let last = loads.chain(stores.iter().map(|store| store.pointer)).max().unwrap_or(0);
    let mut assembler = Assembler::new(target);
    let streams = (0..=last).map(|i| Stream { pointer: assembler.argument(4 * i), step: 0 }).collect();
    let schedule = &Schedule::new(graph, |_| false);
    let mut builder = Loop { assembler, graph, schedule, streams, lanes: 1, locals: vec![vec![0; graph.nodes.len()]] };
    builder.prologue();

    let Loop { mut assembler, streams, locals, .. } = builder;
    if let Some(condition) = condition {
        assembler.get(locals[0][condition.id()]).code().v128_any_true().i32_eqz().if_(BlockType::Empty).return_().end();
    }
    for &Store { value, pointer, entry } in stores {
        let bytes = usize::from(value.lane().bytes);
        assembler.store(streams[pointer].pointer, entry as usize * bytes, locals[0][value.id()], bytes);
    }
    assembler.get(ARGUMENTS).code().i32_const(1).i32_store(at(0));
    assembler.finish()
}
