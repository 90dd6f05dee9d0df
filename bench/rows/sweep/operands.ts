import { Input, isFloat, type Layout, type Range } from "../input.js";

/** Typical arguments for one size, dtype and layout. Most hold `side²` elements. */
export function operands(side: number, dtype: string, layout: Layout) {
  const size = side * side;
  const square = [side, side];
  const typed = (type: string, shape: number[], range?: Range) => new Input(type, shape, range, layout);
  // Integers start at 1, so that they can divide.
  const shaped = (shape: number[], range?: Range) =>
    typed(dtype, shape, isFloat(dtype) ? range : dtype === "bool" ? undefined : [1, 100]);
  const half = 2 * Math.ceil(side / 4);

  return {
    side,
    size,
    square,
    dtype,
    shaped,
    matrix: shaped(square),
    vector: shaped([size]),
    short: shaped([side]),
    /** A matrix of floats in a function's domain. */
    within: (low: number, high: number) => typed(isFloat(dtype) ? dtype : "float32", square, [low, high]),
    /** A matrix of whole numbers. */
    whole: (low: number, high: number) => typed(isFloat(dtype) ? "int32" : dtype, square, [low, high]),
    mask: (shape = square) => typed("bool", shape),
    indices: (shape: number[], bound: number) => typed("int32", shape, [0, bound]),
    /** One image with an even height and width, and four channels. */
    images: shaped([1, half, half, 4], [0, 1]),
  };
}

export type Operands = ReturnType<typeof operands>;
