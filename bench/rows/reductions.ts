import { f32, f64, i32, u8 } from "./input.js";
import { type Formula, rowsOf } from "./row.js";

const row = rowsOf("operations");

const SQUARE = [1000, 1000];

const sum: Formula = (np, a) => np.sum(a);
const max: Formula = (np, a) => np.max(a);

export const reductionRows = [
  row("sum", [f32(SQUARE)], sum),
  row("sum, float64", [f64(SQUARE)], sum),
  row("sum, int32", [i32(SQUARE)], sum),
  row("sum, uint8", [u8(SQUARE)], sum),
  row("sum, first axis", [f32(SQUARE)], (np, a) => np.sum(a, 0)),
  row("sum, last axis", [f32(SQUARE)], (np, a) => np.sum(a, 1)),
  row("sum, short last axis", [f32([500, 667, 3])], (np, a) => np.sum(a, 2)),
  row("sum, transposed", [f32(SQUARE)], (np, a) => np.sum(np.transpose(a), 1)),
  row("sum, strided", [f32([1000, 2000])], (np, a) => np.sum(np.everyOther(a))),
  row("mean", [f32(SQUARE)], (np, a) => np.mean(a)),
  row("mean, 3 columns", [f32([333_333, 3])], (np, a) => np.mean(a, 0)),
  row("max", [f32(SQUARE)], max),
  row("max, uint8", [u8(SQUARE)], max),
  row("min, first axis", [f32(SQUARE)], (np, a) => np.min(a, 0)),
  row("argmax", [f32([1_000_000])], (np, a) => np.argmax(a, 0)),
  row("argmax, short last axis", [f32([100_000, 10])], (np, a) => np.argmax(a, 1)),
  row("argmin, first axis", [f32(SQUARE)], (np, a) => np.argmin(a, 0)),
  row("var", [f32(SQUARE)], (np, a) => np.variance(a)),
  row("std, last axis", [f32(SQUARE)], (np, a) => np.std(a, 1)),
];
