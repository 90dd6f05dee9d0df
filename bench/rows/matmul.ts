import { f32, f64 } from "./input.js";
import { type Formula, rowsOf } from "./row.js";

const row = rowsOf("operations");

const matmul: Formula = (np, a, b) => np.matmul(a, b);

const squares = (side: number, make = f32) => [make([side, side]), make([side, side])];

export const matmulRows = [
  ...[4, 64, 500, 512, 641, 768, 999, 1000].map((side) => row(`matmul, ${side}²`, squares(side), matmul)),
  row("matmul, 512², float64", squares(512, f64), matmul),
  row("matmul, 512², left transposed", squares(512), (np, a, b) => np.matmul(np.transpose(a), b)),
  row("matmul, 512², right transposed", squares(512), (np, a, b) => np.matmul(a, np.transpose(b))),
  row("matmul, 100,000×16 by 16×16", [f32([100_000, 16]), f32([16, 16])], matmul),
  row("matmul, matrix by vector", [f32([1000, 1000]), f32([1000, 1])], matmul),
  row("matmul, vector by matrix", [f32([1, 1000]), f32([1000, 1000])], matmul),
  row("matmul, 64 of 64²", [f32([64, 64, 64]), f32([64, 64, 64])], matmul),
  row("matmul, 10,000 of 4²", [f32([10_000, 4, 4]), f32([10_000, 4, 4])], matmul),
];
