//! A program's graph as the WGSL function `element`, from its inputs' bits to its result's.
//!
//! A mask is a `bool`, and every other value a `u32`. The only 64-bit values left by now are literals, and integers
//! on their way through a call, so 32 bits stand in for them.

use super::PRELUDE;
use crate::error::{Result, type_error};
use crate::fusion::Program;
use crate::ir::{Binary, Class, Graph, Lane, Node, Part, Scalar, Schedule, Unary, V};
use std::fmt::Write;

/// The parameter that holds a literal as a float. The next one holds it as an integer.
pub(super) fn literal_slot(entry: usize) -> usize {
    1 + 2 * entry
}

pub(super) fn parameter(slot: usize) -> String {
    format!("p[{}][{}]", slot / 4, slot % 4)
}

pub fn expression(program: &Program) -> Result<String> {
    let graph = program.graph()?;
    let schedule = Schedule::new(&graph, |_| true);
    let inputs: Vec<String> = (0..program.inputs.len()).map(|i| format!("x{i}: u32")).collect();
    let mut code = format!("fn element({}) -> u32 {{\n", inputs.join(", "));
    for &id in schedule.prologue.iter().chain(&schedule.general) {
        let _ = match graph.nodes[id].0 {
            Node::Seldom { mask, rare, usual } if graph.is_call(rare) => {
                let call = value(&graph, rare.id())?;
                writeln!(code, "var v{id} = {}; if ({}) {{ v{id} = {call}; }}", name(usual), name(mask))
            }
            _ => writeln!(code, "let v{id} = {};", value(&graph, id)?),
        };
    }
    Ok(format!("{code}return {};\n}}\n", name(graph.outputs[0])))
}

fn name(value: V) -> String {
    format!("v{}", value.id())
}

fn value(graph: &Graph, id: usize) -> Result<String> {
    let (ref node, lane) = graph.nodes[id];
    let operands: Vec<String> = node.operands().into_iter().map(name).collect();
    let [a, b, c] = [0, 1, 2].map(|i| operands.get(i).map_or("", String::as_str));
    Ok(match *node {
        Node::Load { part: Part::Entry(entry), .. } => parameter(literal_slot(entry as usize)),
        Node::Load { input, .. } => format!("x{input}"),
        Node::Constant(bits) => constant(bits, lane),
        Node::Unary(op, _) => unary(op, lane.class, a),
        Node::Binary(op, left, _) => binary(op, left.lane().class, a, b),
        Node::ShiftLeft(_, count) => format!("{a} << {count}u"),
        Node::ShiftRight(_, count) if lane.class == Class::Signed => format!("U(I({a}) >> {count}u)"),
        Node::ShiftRight(_, count) => format!("{a} >> {count}u"),
        Node::MulAdd(..) => format!("opaque(B(fma(F({a}), F({b}), F({c}))))"),
        Node::Select { .. } | Node::Seldom { .. } => format!("select({c}, {b}, {a})"),
        Node::Convert(from) => match graph.nodes[from.id()].0 {
            Node::Load { part: Part::Entry(entry), .. } if lane.class != Class::Float => {
                parameter(literal_slot(entry as usize) + 1)
            }
            _ => convert(from.lane(), lane, a),
        },
        Node::Reinterpret(from) if from.lane().class == Class::Mask => format!("select(0u, 0xffffffffu, {a})"),
        Node::Reinterpret(_) => a.into(),
        Node::Call(Scalar { name, .. }, _) if PRELUDE.contains(&format!("fn rare_{name}(")) => {
            format!("rare_{name}({})", operands.join(", "))
        }
        Node::Call(..) => return Err(type_error!("there is no GPU kernel for this; use await a.cpu()")),
    })
}

fn constant(bits: u64, lane: Lane) -> String {
    let word = if lane == Lane::F64 { (f64::from_bits(bits) as f32).to_bits() } else { bits as u32 };
    match lane.class {
        Class::Mask => (bits != 0).to_string(),
        Class::Float if !f32::from_bits(word).is_finite() => format!("opaque({word}u)"),
        _ => format!("{word}u"),
    }
}

fn unary(op: Unary, class: Class, a: &str) -> String {
    let float = |function: &str| format!("B({function}(F({a})))");
    match (op, class) {
        (Unary::Not, Class::Mask) => format!("!{a}"),
        (Unary::Not, _) => format!("~{a}"),
        (Unary::Neg, Class::Float) => format!("{a} ^ SIGN"),
        (Unary::Neg, _) => format!("0u - {a}"),
        (Unary::Abs, Class::Float) => format!("size_of({a})"),
        (Unary::Abs, Class::Signed) => format!("U(abs(I({a})))"),
        (Unary::Abs, _) => a.into(),
        (Unary::Sqrt, _) => format!("square_root({a})"),
        (Unary::Floor, _) => float("floor"),
        (Unary::Ceil, _) => float("ceil"),
        (Unary::Trunc, _) => float("trunc"),
        (Unary::Nearest, _) => float("round"),
    }
}

fn binary(op: Binary, class: Class, a: &str, b: &str) -> String {
    let symbol = match op {
        Binary::Min => return format!("select({a}, {b}, {})", binary(Binary::Lt, class, b, a)),
        Binary::Max => return format!("select({a}, {b}, {})", binary(Binary::Lt, class, a, b)),
        Binary::Add => "+",
        Binary::Sub => "-",
        Binary::Mul => "*",
        Binary::Div => "/",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor if class == Class::Mask => "!=",
        Binary::Xor => "^",
        Binary::Eq => "==",
        Binary::Ne => "!=",
        Binary::Lt => "<",
        Binary::Le => "<=",
    };
    match (op, class) {
        (Binary::Add | Binary::Sub | Binary::Mul, Class::Float) => format!("opaque(B(F({a}) {symbol} F({b})))"),
        (Binary::Div, Class::Float) => format!("divide({a}, {b})"),
        (Binary::Eq, Class::Float) => format!("equal({a}, {b})"),
        (Binary::Ne, Class::Float) => format!("!equal({a}, {b})"),
        (Binary::Lt, Class::Float) => format!("less({a}, {b})"),
        (Binary::Le, Class::Float) => format!("at_most({a}, {b})"),
        (Binary::Div, Class::Signed) => format!("U(I({a}) / I({b}))"),
        (Binary::Lt | Binary::Le, Class::Signed) => format!("(I({a}) {symbol} I({b}))"),
        _ => format!("({a} {symbol} {b})"),
    }
}

fn convert(from: Lane, to: Lane, a: &str) -> String {
    match (from.class, to.class) {
        (Class::Float, Class::Signed) => format!("to_signed({a})"),
        (Class::Float, Class::Unsigned) => format!("to_unsigned({a})"),
        (Class::Signed, Class::Float) => format!("B(f32(I({a})))"),
        (Class::Unsigned, Class::Float) => format!("B(f32({a}))"),
        (_, Class::Unsigned) if to.bytes < 4 => format!("{a} & {}u", (1u32 << to.bits()) - 1),
        _ => a.into(),
    }
}
