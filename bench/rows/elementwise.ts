import { bool, f32, f64, i32, u8 } from "./input.js";
import { type Formula, rowsOf } from "./row.js";

const row = rowsOf("operations");

const SQUARE = [1000, 1000];
const IMAGE = [500, 667, 3];
const POSITIVE = [0.01, 100] as const;
const WIDE = [-10, 10] as const;

const add: Formula = (np, a, b) => np.add(a, b);
const multiply: Formula = (np, a, b) => np.multiply(a, b);

export const elementwiseRows = [
  row("add, 12 elements", [f32([3, 4]), f32([3, 4])], add),
  row("add, 10,000 elements", [f32([100, 100]), f32([100, 100])], add),
  row("add", [f32(SQUARE), f32(SQUARE)], add),
  row("add, float64", [f64(SQUARE), f64(SQUARE)], add),
  row("add, int32", [i32(SQUARE), i32(SQUARE)], add),
  row("add, uint8", [u8(SQUARE), u8(SQUARE)], add),
  row("add, broadcast row", [f32(SQUARE), f32([1000])], add),
  row("add, broadcast column", [f32(SQUARE), f32([1000, 1])], add),
  row("add, one transposed", [f32(SQUARE), f32(SQUARE)], (np, a, b) => np.add(np.transpose(a), b)),
  row("add, one strided", [f32([1000, 2000]), f32(SQUARE)], (np, a, b) => np.add(np.everyOther(a), b)),
  row("multiply by a number", [f32(SQUARE)], (np, a) => np.multiply(a, 2.5)),
  row("multiply by a number, int32", [i32(SQUARE)], (np, a) => np.multiply(a, 3)),
  row("multiply, column by row", [f32([1000, 1]), f32([1000])], multiply),
  row("multiply, short last axis", [f32(IMAGE), f32([3])], multiply),
  row("divide", [f32(SQUARE), f32(SQUARE, POSITIVE)], (np, a, b) => np.divide(a, b)),
  row("maximum", [f32(SQUARE), f32(SQUARE)], (np, a, b) => np.maximum(a, b)),
  row("less", [f32(SQUARE), f32(SQUARE)], (np, a, b) => np.less(a, b)),
  row("less than a number, uint8", [u8(SQUARE)], (np, a) => np.less(a, 50)),
  row("where", [bool(SQUARE), f32(SQUARE), f32(SQUARE)], (np, mask, a, b) => np.where(mask, a, b)),
  row("astype, uint8 to float32", [u8(IMAGE)], (np, a) => np.toFloat32(a)),
  row("sqrt", [f32(SQUARE, POSITIVE)], (np, a) => np.sqrt(a)),
  row("exp", [f32(SQUARE, WIDE)], (np, a) => np.exp(a)),
  row("exp, float64", [f64(SQUARE, WIDE)], (np, a) => np.exp(a)),
  row("exp, strided", [f32([1000, 2000], WIDE)], (np, a) => np.exp(np.everyOther(a))),
  row("log", [f32(SQUARE, POSITIVE)], (np, a) => np.log(a)),
  row("sin", [f32(SQUARE, WIDE)], (np, a) => np.sin(a)),
  row("sin, float64", [f64(SQUARE, WIDE)], (np, a) => np.sin(a)),
  row("cos", [f32(SQUARE, WIDE)], (np, a) => np.cos(a)),
  row("tanh", [f32(SQUARE, [-4, 4])], (np, a) => np.tanh(a)),
];
