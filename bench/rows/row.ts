import type { Idioms, Job, Library, Operations, Program, Values } from "../libraries/library.js";
import type { Input } from "./input.js";

/** One line of the results. */
export interface Row {
  name: string;
  /** Rows of one group share a geometric mean. */
  group: string;
  /** The program's arguments. Each `Input`, in a list or not, stands for an array. */
  args: readonly unknown[];
  /** Gives `undefined` if the library cannot express the row. */
  program?(library: Library): Program | undefined;
  /** In place of `program`, for a row that makes its own arrays and keeps them from run to run. */
  job?(library: Library): Job | undefined;
  /** The relative error that is allowed, if not the usual one for the dtypes. */
  tolerance?: number;
  /** Whether the program gives a promise, in a library that is otherwise synchronous. */
  isAsync?(library: Library): boolean;
  /** Brings results to one form before they are compared, where more than one is right. */
  canonical?(results: Values[]): Values[];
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

/** Gives a maker of rows that each library writes in its own way. */
export function idiomRowsOf(group: string): (name: string, args: Input[], idiom: keyof Idioms) => Row {
  return (name, args, idiom) => ({
    name,
    group,
    args,
    program: ({ idioms }) => idioms?.[idiom] as Program | undefined,
  });
}

/**
 * Names of functions, between spaces, and the arguments that each is called with: positional ones in NumPy's order.
 * Text after a colon tells several calls of one function apart.
 */
export type Calls = [names: string, ...args: unknown[]][];

/** A row for each name of some calls. */
export function callRows(group: string, calls: Calls, label: (args: unknown[]) => string): (Row & { fn: string })[] {
  return calls.flatMap(([names, ...args]) =>
    names.split(" ").map((name) => {
      const fn = name.replace(/:.*/, "");
      return { name: `${name} ${label(args)}`, group, args, fn, program: (library) => library.lookup?.(fn) };
    }),
  );
}

/** Puts each of some names, between spaces, in a namespace. */
export const inNamespace = (namespace: string, names: string) => names.replace(/\S+/g, `${namespace}.$&`);

/** The rows whose names match, or the groups that it lists between commas. */
export function matching(rows: Row[], filter: RegExp): Row[] {
  const found = rows.filter(({ name, group }) => filter.test(name) || filter.source.split(",").includes(group));
  if (found.length === 0) throw new Error(`No row matches ${filter}`);
  return found;
}
