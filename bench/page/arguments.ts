import type { Library } from "../libraries/library.js";
import { Input, type Layout } from "../rows/input.js";
import { shuffledValues } from "./data.js";

type Shape = readonly number[];

const changing = (axis: number, change: (length: number) => number) => (shape: Shape) =>
  shape.with(axis, change(shape.at(axis) ?? 1));

/** For each layout, the shape of the array that is stored, and how to take the view of it. */
const VIEWS: Record<
  Layout,
  [stored: (shape: Shape) => Shape, view?: (library: Library, a: object) => object | undefined]
> = {
  contiguous: [(shape) => shape],
  strided: [changing(-1, (length) => 2 * length), ({ operations }, a) => operations.everyOther(a)],
  stepped: [changing(0, (length) => 3 * length), ({ sliced }, a) => sliced?.(a, 0, "::3")],
  inset: [changing(-1, (length) => length + 2), ({ sliced }, a) => sliced?.(a, -1, "1:-1")],
  transposed: [(shape) => shape.toReversed(), ({ operations }, a) => operations.transpose(a)],
  reversed: [(shape) => shape, ({ sliced }, a) => sliced?.(a, -1, "::-1")],
};

/** Replaces each `Input` in a row's arguments by an array of the library, and lists those arrays. */
export function makeArguments(library: Library, described: readonly unknown[]): { args: unknown[]; arrays: object[] } {
  const arrays: object[] = [];

  function makeArray({ arrange, dtype, layout, range, shape }: Input): object {
    const [storedShape, viewOf] = VIEWS[layout];
    const stored = storedShape(shape);
    const size = stored.reduce((product, length) => product * length, 1);
    const values = shuffledValues(size, range, dtype, arrays.length);
    arrange?.(values, shape);
    const array = library.array(values, stored, dtype);
    arrays.push(array);
    if (!viewOf) return array;
    const view = viewOf(library, array);
    if (!view) throw new Error(`It has no ${layout} views`);
    arrays.push(view);
    return view;
  }

  function make(arg: unknown): unknown {
    if (arg instanceof Input) return makeArray(arg);
    if (arg?.constructor === Object)
      return Object.fromEntries(Object.entries(arg).map(([key, value]) => [key, make(value)]));
    return Array.isArray(arg) ? arg.map(make) : arg;
  }

  return { args: described.map(make), arrays };
}
