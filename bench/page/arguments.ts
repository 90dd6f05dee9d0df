import type { Library } from "../libraries/library.js";
import { Input } from "../rows/input.js";
import { shuffledValues } from "./data.js";

/** Replaces each `Input` in a row's arguments by an array of the library, and lists those arrays. */
export function makeArguments(library: Library, described: readonly unknown[]): { args: unknown[]; arrays: object[] } {
  const arrays: object[] = [];

  function makeArray({ dtype, range, shape, strided }: Input): object {
    const stored = shape.map((length, axis) => (strided && axis === shape.length - 1 ? 2 * length : length));
    const size = stored.reduce((product, length) => product * length, 1);
    const array = library.array(shuffledValues(size, range, dtype, arrays.length), stored, dtype);
    arrays.push(array);
    if (!strided) return array;
    const view = library.operations.everyOther(array);
    arrays.push(view);
    return view;
  }

  function make(arg: unknown): unknown {
    if (arg instanceof Input) return makeArray(arg);
    return Array.isArray(arg) ? arg.map(make) : arg;
  }

  return { args: described.map(make), arrays };
}
