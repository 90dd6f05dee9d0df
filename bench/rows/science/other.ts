import { bool, f32, f64, i32, u8 } from "../input.js";
import type { Calls } from "../row.js";
import { withGaps, zeroAtEnds } from "./arrangements.js";
import type { Choose } from "./size.js";

type Addable = { add(other: Addable): Addable };

/** numpy-ts calls it with numbers, and the others with arrays. */
const sumOfIndices = (i: Addable | number, j: Addable & number) => (typeof i === "number" ? i + j : i.add(j));

export function otherCalls(choose: Choose): Calls {
  const side = choose(9, 447);
  const n = side * side;
  const shape = [side, side];
  const [vector, short, matrix] = [f64([n]), f64([side]), f64(shape)];
  const positive = f64(shape, [0.1, 3]);
  const whole = i32(shape, [1, 1000]);
  const places = Array.from({ length: side }, (_, i) => i * side);
  const root = f64(choose([3, 3], [21, 21]));
  const points = f64([choose(27, 66_667), 3]);
  const elementwise: Calls = [
    ["degrees radians trunc signbit modf frexp", matrix],
    ["isneginf isposinf nanToNum", matrix.arranged(withGaps)],
    ["arctan2 atan2 hypot copysign nextafter heaviside fmax fmin logaddexp logaddexp2", matrix, matrix],
    ["hypot:strided", f32(shape).strided(), f32(shape).strided()],
    ["pow floatPower", positive, matrix],
    ["remainder divmod", matrix, positive],
    ["ldexp", matrix, i32(shape, [-9, 9])],
    ["gcd lcm", whole, whole],
    ["bitwiseCount", whole],
    ["packbits", bool([n])],
    ["unpackbits", u8([Math.ceil(n / 8)], [0, 256])],
    ["unwrap", f64([n], [-3.1, 3.1])],
    ["cumulativeSum", vector],
    ["cumulativeProd", f64([n], [0.999, 1.001])],
    ["image.correlate2d", f32([side, side, 3]), f32([3, 3])],
  ];
  const products: Calls = [
    ["outer", short, short],
    ["inner vdot", vector, vector],
    ["vecdot", matrix, matrix],
    ["kron", root, root],
    ["cross", points, points],
  ];
  const creation: Calls = [
    ["bartlett blackman hamming hanning", n],
    ["kaiser", n, 8.6],
    ["logspace geomspace", 1, 3, n],
    ["meshgrid", short, short],
    ["indices", shape],
    ["trilIndices triuIndices", side],
    ["fromfunction", sumOfIndices, shape],
    ["frombuffer", new ArrayBuffer(8 * n), "float64"],
  ];
  const editing: Calls = [
    ["append", vector, vector],
    ["concat", [matrix, matrix]],
    ["columnStack", [vector, vector]],
    [
      "block",
      [
        [matrix, matrix],
        [matrix, matrix],
      ],
    ],
    ["arraySplit", matrix, 4],
    ["unstack permuteDims", matrix],
    ["slidingWindowView", vector, 5],
    ["delete", vector, places],
    ["insert", vector, places, 7],
    ["trimZeros", vector.arranged(zeroAtEnds)],
    ["applyAlongAxis", (row: { sum(): unknown }) => row.sum(), 1, matrix],
  ];
  const indexing: Calls = [
    ["argwhere flatnonzero", bool(shape)],
    ["extract", bool(shape), matrix],
    ["choose", i32(shape, [0, 3]), [matrix, matrix, matrix]],
    ["unravelIndex", i32([n], [0, n]), shape],
    ["ravelMultiIndex", [i32([n], [0, side]), i32([n], [0, side])], shape],
    ["put", vector, places, short],
    ["putAlongAxis", matrix, i32([side, 1], [0, side]), f64([side, 1]), 1],
    ["copyto", matrix, matrix],
    ["fillDiagonal", matrix, 7],
  ];
  // These cost the same at any size.
  const queries: Calls = [
    ["broadcastShapes", [3, 1, 5], [4, 1]],
    ["canCast promoteTypes", "float32", "float64"],
    ["finfo", "float32"],
    ["iinfo", "int32"],
    ["sharesMemory", matrix, matrix],
  ];
  return [...elementwise, ...products, ...creation, ...editing, ...indexing, ...choose(queries, [])];
}
