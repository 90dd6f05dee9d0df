import { bool, f32, f64, i32 } from "./input.js";
import { type Formula, rowsOf } from "./row.js";

const row = rowsOf("operations");

const MILLION = 1_000_000;

const sort: Formula = (np, a) => np.sort(a);
const take: Formula = (np, a, indices) => np.take(a, indices);

export const selectionRows = [
  row("sort", [f32([MILLION])], sort),
  row("sort, float64", [f64([MILLION])], sort),
  row("sort, 1000 rows", [f32([1000, 1000])], sort),
  row("argsort", [f32([MILLION])], (np, a) => np.argsort(a)),
  row("mask selection", [f32([MILLION]), bool([MILLION])], (np, a, mask) => np.select(a, mask)),
  row("take", [f32([MILLION]), i32([MILLION], [0, MILLION])], take),
  row("take, rows of 64", [f32([20_000, 64]), i32([16_000], [0, 20_000])], take),
];
