//! A program's graph as a WGSL function, from its inputs' bits to its results'.
//!
//! A mask is a `bool`, and every other value a `u32`, to which narrow integers are extended. The only 64-bit values left
//! by now are literals, and numbers on their way through a call, so 32 bits stand in for them.

use super::access::bits_of;
use crate::error::{Result, type_error};
use crate::fusion::{Program, Value};
use crate::ir::{Binary, Class, Graph, Lane, Node, Part, Scalar, Schedule, Unary, V};
use std::fmt::Write;

/// The scalar functions that shaders/rare.wgsl implements.
const RARE_CALLS: [&str; 8] = ["sin", "cos", "tan", "cosh", "sinh", "fmod", "pow", "integer_power"];

/// What follows the function's name. It gives an array of words: the steps in `kept`, and then the program's value.
pub fn expression(program: &Program, kept: &[Value]) -> Result<String> {
    let graph = program.graph(kept)?;
    let schedule = Schedule::new(&graph, |_| true);
    let inputs = program.inputs.iter().enumerate().map(|(i, input)| format!("x{i}: {}", bits_of(input.dtype())));
    let results = format!("array<u32, {}>", graph.outputs.len());
    let mut code = format!("({}) -> {results} {{\n", inputs.collect::<Vec<_>>().join(", "));
    for &id in schedule.prologue.iter().chain(&schedule.general) {
        let _ = match graph.nodes[id] {
            (Node::Seldom { mask, rare, usual }, _) if graph.is_call(rare) => {
                let call = value(&graph, rare.id())?;
                writeln!(code, "  var v{id} = {}; if ({}) {{ v{id} = {call}; }}", name(usual), name(mask))
            }
            (_, lane) => writeln!(code, "  let v{id} = {};", wrapped(value(&graph, id)?, lane)),
        };
    }
    let outputs: Vec<String> = graph.outputs.iter().copied().map(name).collect();
    Ok(format!("{code}  return {results}({});\n}}", outputs.join(", ")))
}

/// Keeps a narrow integer within its bits.
fn wrapped(value: String, lane: Lane) -> String {
    match lane.class {
        Class::Signed if lane.bytes < 4 => format!("U(extractBits(I({value}), 0u, {}u))", lane.bits()),
        Class::Unsigned if lane.bytes < 4 => format!("extractBits({value}, 0u, {}u)", lane.bits()),
        _ => value,
    }
}

fn name(value: V) -> String {
    format!("v{}", value.id())
}

fn value(graph: &Graph, id: usize) -> Result<String> {
    let (ref node, lane) = graph.nodes[id];
    let operands: Vec<String> = node.operands().into_iter().map(name).collect();
    let [a, b, c] = [0, 1, 2].map(|i| operands.get(i).map_or("", String::as_str));
    Ok(match *node {
        Node::Load { part: Part::Entry(entry), .. } => format!("p.float{entry}"),
        Node::Load { input, part: Part::Real } => format!("x{input}.x"),
        Node::Load { input, part: Part::Imaginary } => format!("x{input}.y"),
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
            Node::Load { part: Part::Entry(entry), .. } if lane.class != Class::Float => format!("p.integer{entry}"),
            _ => convert(from.lane(), lane, a),
        },
        Node::Reinterpret(from) if from.lane().class == Class::Mask => format!("select(0u, 0xffffffffu, {a})"),
        Node::Reinterpret(_) => a.into(),
        Node::Call(Scalar { name, .. }, _) if RARE_CALLS.contains(&name) => {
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
        // A compiler that sees `x - x` may take it for zero, which it is not for an infinity.
        (Binary::Sub, Class::Float) => format!("opaque(B(F({a}) - F(opaque({b}))))"),
        (Binary::Add | Binary::Mul, Class::Float) => format!("opaque(B(F({a}) {symbol} F({b})))"),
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
        (Class::Float, Class::Signed) if to.bytes < 4 => {
            format!("U(clamp(I(to_signed({a})), -{0}, {0} - 1))", 1 << (to.bits() - 1))
        }
        (Class::Float, Class::Unsigned) if to.bytes < 4 => format!("min(to_unsigned({a}), {}u)", (1 << to.bits()) - 1),
        (Class::Float, Class::Signed) => format!("to_signed({a})"),
        (Class::Float, Class::Unsigned) => format!("to_unsigned({a})"),
        (Class::Signed, Class::Float) => format!("B(f32(I({a})))"),
        (Class::Unsigned, Class::Float) => format!("B(f32({a}))"),
        _ => a.into(),
    }
}
