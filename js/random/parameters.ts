// The numbers that shape a distribution, which broadcast against each other and against `size`.

import type { Shape } from "../api/signature-types.js";
import { asArray } from "../core/convert.js";
import { FLOAT64, isComplex, type Type } from "../core/dtype.js";
import { broadcastShapes, checkBroadcastsTo, Layout, parseShape, SCALAR, sameShape } from "../core/layout.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { contiguous } from "../core/step.js";
import { broadcast, detached } from "../core/views.js";
import type { Drawing, Stream } from "./stream.js";

/** The shape of what is drawn. Without one, it is that of the parameters, so numbers give a 0-d array. */
export type Size = Shape | null;

export function realArray(value: unknown, name: string): NdArray {
  const array = asArray(value);
  if (isComplex(array.type)) throw new TypeError(`${name} must be real, not ${array.dtype}`);
  return array;
}

export function realOperand(value: unknown, name: string): Operand {
  return typeof value === "number" ? value : realArray(value, name);
}

export function resultLayout(size: unknown, parameters: readonly Operand[] = []): Layout {
  let shape = SCALAR.shape;
  for (const each of parameters) if (typeof each !== "number") shape = broadcastShapes(shape, each.layout.shape);
  if (size === undefined || size === null) return Layout.of(shape);
  const layout = Layout.of(parseShape(size));
  checkBroadcastsTo(shape, layout.shape);
  return layout;
}

/** The elements of `parameter` in a form that the kernel can cycle through to broadcast it to `layout`. */
export function repeating(parameter: Operand, layout: Layout, type: Type = FLOAT64): Operand {
  if (typeof parameter === "number") return parameter;
  const { shape, size } = parameter.layout;
  const own = shape.slice(shape.findIndex((length) => length !== 1));
  const repeats = size === 1 || sameShape(own, layout.shape.slice(-own.length));
  return contiguous(repeats ? parameter : broadcast(parameter, layout.shape), type);
}

/** Describes the parameters at one position of the result, for an error message. They must come from `repeating`. */
export function valuesAt(position: number, names: readonly string[], parameters: readonly Operand[]): string {
  const value = (each: Operand): number | bigint =>
    typeof each === "number" ? each : borrow(detached(each))[position % each.size];
  return names.map((name, i) => `${name} is ${value(parameters[i])}`).join(" and ");
}

interface Row {
  kernel: Drawing;
  /** These two are for error messages. */
  names: readonly string[];
  rule: string;
  type: Type;
}

/** Draws single numbers from a distribution whose parameters are `values`. */
export function drawFrom(
  stream: Stream,
  { kernel, names, rule, type }: Row,
  values: unknown[],
  size: unknown,
): NdArray {
  const arePlain = values.every((value) => typeof value === "number");
  const given = arePlain ? values : values.map((value, i) => realOperand(value, names[i]));
  const layout = resultLayout(size, given);
  const parameters = arePlain ? given : given.map((each) => repeating(each, layout));
  const explain = (position: number): string => `${rule}, but ${valuesAt(position, names, parameters)}`;
  return stream.rewound().draw({ kernel, layout, type, parameters, explain });
}
