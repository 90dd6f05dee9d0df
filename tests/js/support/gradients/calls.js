// What the tables of gradient cases are written in. A row has function names, and then for each call the inputs to
// differentiate by and, unless it takes just those, how to make the call.
import { EXPORTS } from "../exports.js";
import { spread } from "./differences.js";

export const of = (shape, range) => ({ shape, range });
export const within = (low, high) => of([2, 3], [low, high]);
export const [S, V, M, CUBE] = [of([]), of([3]), of([2, 3]), of([2, 3, 2])];
export const POSITIVE = within(0.3, 4);
export const SQUARE = of([3, 3]);
export const MASK = [
  [true, false, true],
  [false, false, true],
];

/** One call for each list of further arguments. */
export const withArguments = (input, ...lists) => lists.map((rest) => [[input], (f, x) => f(x, ...rest)]);
export const ofList = (inputs, ...rest) => [inputs, (f, ...arrays) => f(arrays, ...rest)];

export const pairs = (left, right) => [
  [[of([2, 3], left), of([2, 3], right)]],
  [[of([2, 1, 3], left), of([2, 1], right)]],
  [[of([], left), of([3], right)]],
  [[of([3], left)], (f, x) => f(x, 1.3)],
  [[of([3], right)], (f, x) => f(1.3, x)],
];

export const REDUCED = withArguments(CUBE, [], [1], [[0, -1]], [{ axis: -1, keepdims: true }]);
export const ALONG_AXES = withArguments(CUBE, [], [0], [1], [-1]);

/** By the name under `np`, or that of a method: a list of `{ fn, inputs, label }`. */
export function casesByName(rows) {
  const byName = new Map();
  for (const [names, ...calls] of rows) {
    for (const name of names.split(" ")) {
      const cases = byName.get(name) ?? [];
      for (const [inputs, call = (f, ...arrays) => f(...arrays)] of calls) {
        cases.push({
          fn: (...arrays) => call(EXPORTS.get(name), ...arrays),
          inputs: inputs.map(({ shape, range }, salt) => spread(shape, range, salt)),
          label: `call ${cases.length} of ${name}, on ${JSON.stringify(inputs.map(({ shape }) => shape))}`,
        });
      }
      byName.set(name, cases);
    }
  }
  return byName;
}
