import { bool, f32, f64, i32 } from "../input.js";
import type { Calls } from "../row.js";
import type { Choose } from "./size.js";

/** Increasing positions, evenly spaced from 0. */
const evenly = (count: number, step: number) =>
  i32([count]).arranged((values) => values.set(values.map((_, i) => i * step)));

export function ufuncCalls(choose: Choose): Calls {
  const side = choose(9, 447);
  const n = side * side;
  const [vector, short, matrix, mask] = [f64([n]), f64([side]), f64([side, side]), bool([side, side])];
  const positions = i32([n], [0, side]);
  return [
    ["maximum.accumulate logaddexp.accumulate subtract.reduce hypot.reduce", vector],
    ["minimum.accumulate:rows", matrix, 1],
    ["maximum.accumulate:columns", f32([side, side])],
    ["bitwiseOr.reduce bitwiseXor.accumulate", i32([n])],
    ["logicalOr.accumulate logicalXor.reduce", bool([n])],
    ["add.reduceat:long maximum.reduceat:long", vector, evenly(side, side)],
    ["add.reduceat:short", vector, evenly(Math.floor(n / 5), 5)],
    ["subtract.outer", short, short],
    ["add.at maximum.at", short, positions, vector],
    ["add.at:counts", i32([side]), positions, 1],
    ["multiply.at", short, positions, f64([n], [0.999, 1.001])],
    ["sum:where mean:where std:where", matrix, { where: mask }],
    ["max:where", matrix, { axis: 1, where: mask, initial: 0 }],
    ["divide:where", matrix, matrix, { where: mask, out: matrix }],
  ];
}
