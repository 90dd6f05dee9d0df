//! Turns a graph into a loop over contiguous elements.
//!
//! The kernel's arguments are a pointer for each input and then the output's, in a space of at least 32 bytes that
//! it may overwrite. It reads up to 32 bytes past each input and writes exactly `count` elements, `count > 0`. The
//! last few go through the same vector code as the rest, so a result never depends on where a tile ends.

use super::assembler::{ARGUMENTS, Assembler, COUNT, Local, Target};
use crate::ir::{Binary, Graph, Lane, Node, Part, Schedule, V};
use arrayvec::ArrayVec;
use std::array;
use wasm_encoder::BlockType;

/// Rare values often come in runs, so the general loop does this many vectors before it returns to the usual one.
const GENERAL_PASSES: i32 = 16;

/// An input or the output.
pub(super) struct Stream {
    pub pointer: Local,
    /// Bytes to the next element: zero for an input that repeats one.
    pub step: usize,
}

pub(super) struct Loop<'a> {
    pub assembler: Assembler,
    pub graph: &'a Graph,
    pub schedule: &'a Schedule,
    pub streams: Vec<Stream>,
    /// Elements in one pass: as many as fit in a vector at the widest type.
    pub lanes: usize,
    /// For each unrolled copy of the body, each node's local.
    pub locals: Vec<Vec<Local>>,
}

/// `steps` gives the bytes from one element to the next for each input, and last for the output.
pub fn elementwise_loop(graph: &Graph, steps: &[usize], target: Target) -> Vec<u8> {
    let schedule = &Schedule::new(graph, |input| steps[input] != 0);
    let in_loop = schedule.general.iter().map(|&id| match graph.nodes[id] {
        (Node::Binary(Binary::Div, ..), lane) => lane.for_division(),
        (_, lane) => lane,
    });
    let widest = in_loop.chain(graph.outputs.iter().map(|value| value.lane())).map(|lane| lane.bytes).max();
    let lanes = 16 / usize::from(widest.unwrap_or(1));
    // Unrolling spreads the loop's overhead, and lets the processor overlap the copies' chains of dependent steps.
    let copies = match schedule.usual.len() {
        _ if schedule.usual.iter().any(|&id| matches!(graph.nodes[id].0, Node::Call(..))) => 1,
        ..=200 => 4,
        201..=400 => 2,
        _ => 1,
    };

    let mut assembler = Assembler::new(target);
    let streams =
        (steps.iter().enumerate()).map(|(i, &step)| Stream { pointer: assembler.argument(4 * i), step }).collect();
    let locals = vec![vec![0; graph.nodes.len()]; copies];
    let mut builder = Loop { assembler, graph, schedule, streams, lanes, locals };
    builder.prologue();
    builder.assembler.code().loop_(BlockType::Empty);
    if copies > 1 || !schedule.assumptions.is_empty() {
        builder.usual_loop(copies);
    }
    builder.general_loop();
    builder.assembler.finish()
}

/// The shuffle that takes element `pick(i)` of two vectors for lane `i`.
fn shuffle(lane: Lane, pick: impl Fn(usize) -> usize) -> [u8; 16] {
    let width = usize::from(lane.bytes);
    array::from_fn(|byte| (pick(byte / width) * width + byte % width) as u8)
}

impl Loop<'_> {
    pub fn prologue(&mut self) {
        self.schedule.prologue.iter().for_each(|&id| self.repeated(id));
    }

    /// Computes a node that is one element, repeated across its vector.
    pub fn repeated(&mut self, id: usize) {
        self.node(id, 0, 1);
        // These fill only low lanes, and the loop may use them all.
        if let (Node::Convert(_) | Node::Binary(Binary::Div, ..) | Node::Call(..) | Node::Seldom { .. }, lane) =
            self.graph.nodes[id]
        {
            self.assembler.spread(lane);
        }
        let local = self.assembler.keep_vector();
        self.locals.iter_mut().for_each(|locals| locals[id] = local);
    }

    /// Runs until a rare value turns up or no more than one pass is left, so the general loop always has an element.
    fn usual_loop(&mut self, copies: usize) {
        let elements = copies * self.lanes;
        self.assembler.get(COUNT).code().i32_const(elements as i32).i32_gt_u().if_(BlockType::Empty);
        self.assembler.code().loop_(BlockType::Empty);
        for &id in &self.schedule.usual {
            for copy in 0..copies {
                self.locals[copy][id] = if let Node::Seldom { usual, .. } = self.graph.nodes[id].0 {
                    self.locals[copy][usual.id()]
                } else {
                    self.node(id, copy, self.lanes);
                    self.assembler.keep_vector()
                };
            }
        }
        if !self.schedule.assumptions.is_empty() {
            self.assembler.code().v128_const(0);
            for (locals, mask) in self.locals.iter().flat_map(|l| self.schedule.assumptions.iter().map(move |m| (l, m)))
            {
                self.assembler.get(locals[mask.id()]).code().v128_or();
            }
            self.assembler.code().v128_any_true().br_if(1);
        }
        for copy in 0..copies {
            self.store(copy, self.output().pointer);
        }
        self.advance(elements);
        self.assembler.get(COUNT).code().i32_const(elements as i32).i32_gt_u().br_if(0).end().end();
    }

    /// The loop that handles any value and any count, a vector at a time. It periodically returns to the usual loop.
    fn general_loop(&mut self) {
        let Stream { pointer, step } = *self.output();
        self.assembler.code().i32_const(GENERAL_PASSES);
        let passes = self.assembler.keep_word();
        self.assembler.code().loop_(BlockType::Empty);
        for &id in &self.schedule.general {
            self.node(id, 0, self.lanes);
            self.locals[0][id] = self.assembler.keep_vector();
        }
        self.assembler.get(COUNT).code().i32_const(self.lanes as i32).i32_ge_u().if_(BlockType::Empty);
        self.store(0, pointer);
        self.advance(self.lanes);
        self.assembler.get(COUNT).code().i32_eqz().if_(BlockType::Empty).return_().end();
        if !self.schedule.assumptions.is_empty() {
            self.assembler.increase(passes, -1);
            self.assembler.get(passes).code().i32_eqz().br_if(2);
        }
        self.assembler.code().br(1).end().end().end();
        // Part of a vector is left: store it over the arguments, and copy only that part out.
        self.store(0, ARGUMENTS);
        self.assembler.copy_short(pointer, step);
    }

    fn output(&self) -> &Stream {
        &self.streams[self.streams.len() - 1]
    }

    fn advance(&mut self, elements: usize) {
        for stream in self.streams.iter().filter(|stream| stream.step != 0) {
            self.assembler.increase(stream.pointer, (stream.step * elements) as i32);
        }
        self.assembler.increase(COUNT, -(elements as i32));
    }

    fn store(&mut self, copy: usize, pointer: Local) {
        let (local, bytes) = (|value: V| self.locals[copy][value.id()], self.output().step * self.lanes);
        match self.graph.outputs[..] {
            [re, im] => {
                let count = 16 / usize::from(re.lane().bytes);
                for half in 0..bytes / 16 {
                    let interleave = shuffle(re.lane(), |i| half * count / 2 + i / 2 + i % 2 * count);
                    self.assembler.get(local(re)).get(local(im)).code().i8x16_shuffle(interleave);
                    let pairs = self.assembler.keep_vector();
                    self.assembler.store(pointer, copy * bytes + 16 * half, pairs, 16);
                }
            }
            _ => self.assembler.store(pointer, copy * bytes, local(self.graph.outputs[0]), bytes),
        }
    }

    fn load(&mut self, input: usize, part: Part, lane: Lane, copy: usize) {
        let Stream { pointer, step } = self.streams[input];
        let (width, imaginary) = (usize::from(lane.bytes), usize::from(part == Part::Imaginary));
        let bytes = step * self.lanes;
        if let Part::Entry(entry) = part {
            self.assembler.load(pointer, entry as usize * width, width);
        } else if step == 0 {
            self.assembler.load(pointer, imaginary * width, width);
        } else if part == Part::Whole {
            self.assembler.load(pointer, copy * bytes, bytes);
        } else {
            self.assembler.load(pointer, copy * bytes, 16);
            self.assembler.load(pointer, copy * bytes + bytes - 16, 16);
            self.assembler.code().i8x16_shuffle(shuffle(lane, |i| 2 * i + imaginary));
        }
    }

    /// Pushes a node's value. Only its first `lanes` lanes are sure to be correct.
    fn node(&mut self, id: usize, copy: usize, lanes: usize) {
        let (ref node, lane) = self.graph.nodes[id];
        let operands: ArrayVec<Local, 4> =
            node.operands().iter().map(|operand| self.locals[copy][operand.id()]).collect();
        let assembler = &mut self.assembler;
        match *node {
            Node::Load { input, part } => self.load(input, part, lane, copy),
            Node::Constant(bits) => _ = assembler.constant(bits, lane),
            Node::Unary(op, _) => assembler.get(operands[0]).unary(op, lane),
            Node::Binary(op, a, _) => assembler.binary(op, a.lane(), operands[0], operands[1]),
            Node::ShiftLeft(_, count) => assembler.get(operands[0]).shift_left(lane, count),
            Node::ShiftRight(_, count) => assembler.get(operands[0]).shift_right(lane, count),
            Node::MulAdd(..) => assembler.mul_add(lane, operands[0], operands[1], operands[2]),
            Node::Convert(a) => assembler.convert(operands[0], a.lane(), lane),
            Node::Reinterpret(_) => _ = assembler.get(operands[0]),
            Node::Call(function, _) => assembler.call_each(function, lane, lanes, &operands),
            Node::Seldom { rare, .. } if self.graph.is_call(rare) => {
                let result = assembler.get(operands[2]).keep_vector();
                assembler.get(operands[0]).code().v128_any_true().if_(BlockType::Empty);
                self.node(rare.id(), copy, lanes);
                self.assembler.get(operands[2]).get(operands[0]).select();
                self.assembler.code().local_set(result).end().local_get(result);
            }
            Node::Select { .. } | Node::Seldom { .. } => {
                assembler.get(operands[1]).get(operands[2]).get(operands[0]).select()
            }
        }
    }
}

impl Assembler {
    /// Copies `COUNT` elements of `size` bytes, one at least, from the arguments to `target`.
    fn copy_short(&mut self, target: Local, size: usize) {
        self.code().loop_(BlockType::Empty);
        self.load(ARGUMENTS, 0, size);
        let element = self.keep_vector();
        self.store(target, 0, element, size);
        self.increase(ARGUMENTS, size as i32);
        self.increase(target, size as i32);
        self.increase(COUNT, -1);
        self.get(COUNT).code().br_if(0).end();
    }
}
