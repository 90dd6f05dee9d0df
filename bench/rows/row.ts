import type { Library, Operations, Program } from "../libraries/library.js";
import type { Input } from "./input.js";

/** One line of the results. */
export interface Row {
  name: string;
  /** Rows of one group share a geometric mean. */
  group: string;
  /** The program's arguments. Each `Input`, in a list or not, stands for an array. */
  args: readonly unknown[];
  /** Gives `undefined` if the library cannot express the row. */
  program(library: Library): Program | undefined;
}

/** A computation that is written once for all libraries. */
export type Formula = (np: Operations, ...arrays: object[]) => object;

/** Gives a maker of rows for a group. */
export function rowsOf(group: string): (name: string, args: Input[], formula: Formula) => Row {
  return (name, args, formula) => ({
    name,
    group,
    args,
    program: (library) => formula.bind(undefined, library.operations) as Program,
  });
}
