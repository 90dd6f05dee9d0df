// Functions that make a tensor.

import { defineVariadic } from "../api/define.js";
import { isInexact } from "../core/dtype.js";
import { type ArrayLike, live, NdArray } from "../core/ndarray.js";
import { withRecording } from "../core/tape.js";
import { expect, integer, real } from "../core/values.js";
import * as np from "../numlane.js";
import { creator, fullOf, type SizeAnd, type TensorOptions, withSeparateSize } from "./creator.js";
import { Tensor } from "./tensor.js";

/** A tensor holding a copy of `data`. JavaScript numbers make `float32`. */
export const tensor = creator("tensor", ["data"], (dtype, data: ArrayLike) =>
  withRecording(false, () => np.array(data, dtype)),
);

const share = defineVariadic("fromNumpy", ([array]: [NdArray]) => {
  expect(array instanceof NdArray, "the argument", "an NdArray", array);
  return np.asarray(live(array), array.dtype);
});

/** A tensor over the same memory as `array`, with its dtype. */
export function fromNumpy(array: NdArray): Tensor {
  return new Tensor(share(array));
}

function sized(name: string, make: typeof np.zeros): (...size: SizeAnd<TensorOptions>) => Tensor {
  return withSeparateSize(creator(name, ["size"], (dtype, size: readonly number[]) => make(size, dtype ?? "float32")));
}

/** A tensor of zeros, `float32` by default. */
export const zeros = sized("zeros", np.zeros);
/** A tensor of ones, `float32` by default. */
export const ones = sized("ones", np.ones);
/** A tensor to be written to, `float32` by default. */
export const empty = sized("empty", np.empty);

/** A tensor of `fillValue`. A JavaScript number makes `float32`, even if it is whole. */
export const full = creator("full", ["size", "fillValue"], fullOf);

function like(name: string, make: typeof np.zeros) {
  return creator(name, ["input"], (dtype, input: NdArray) => make(input.shape, dtype));
}

/** Zeros with the shape, dtype and device of `input`. */
export const zerosLike = like("zerosLike", np.zeros);
/** Ones with the shape, dtype and device of `input`. */
export const onesLike = like("onesLike", np.ones);
/** A tensor to be written to, with the shape, dtype and device of `input`. */
export const emptyLike = like("emptyLike", np.empty);

/** `fillValue` with the shape, dtype and device of `input`. */
export const fullLike = creator("fullLike", ["input", "fillValue"], (dtype, input: NdArray, fillValue: ArrayLike) =>
  fullOf(dtype, input.shape, fillValue),
);

const isWhole = (bound: unknown): boolean =>
  bound instanceof NdArray ? !isInexact(bound.type) : typeof bound === "bigint" || Number.isInteger(bound);

type Bound = number | bigint | Tensor;

/**
 * Values from `start` up to but not including `end`, or from 0 up to one argument: `int64` if all the arguments are
 * whole, and otherwise `float32`.
 */
export const arange = creator("arange", ["start?", "end?", "step?"], (dtype, start: Bound, end: Bound, step: Bound) => {
  if (start === undefined && end === undefined) throw new TypeError("end is missing");
  const bounds = [...(end === undefined ? [0, start] : [start ?? 0, end]), step ?? 1] as [number, number, number];
  return np.arange(...bounds, { dtype: dtype ?? (bounds.every(isWhole) ? "int64" : "float32") });
});

/** `steps` evenly spaced values from `start` to `end`, `float32` by default. */
export const linspace = creator(
  "linspace",
  ["start", "end", "steps"],
  (dtype, start: number, end: number, steps: number) =>
    np.astype(np.linspace(real(start, "start"), real(end, "end"), integer(steps, "steps", 0)), dtype ?? "float32"),
);

/** A matrix of `n` rows and `m` columns, by default `n`, with ones on its diagonal. */
export const eye = creator("eye", ["n", "m?"], (dtype, n: number, m: number) =>
  np.eye(integer(n, "n", 0), integer(m ?? n, "m", 0), 0, dtype ?? "float32"),
);
