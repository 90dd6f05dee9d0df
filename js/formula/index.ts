// `np.evaluate`: formulas written as in NumPy.

import { checkNotLending } from "../api/lending.js";
import type { NdArray } from "../core/ndarray.js";
import { expect } from "../core/values.js";
import type { Variable } from "./boundary.js";
import { Formula } from "./formula.js";

/** The values of a formula's names. */
export type Variables = Readonly<Record<string, Variable>>;

const LONGEST_TEXT = 100_000;
const MOST_CACHED_FORMULAS = 1024;
const MOST_CACHED_CHARACTERS = 2 * LONGEST_TEXT;

const cache = new Map<string, Formula>();
let cachedCharacters = 0;

function parseAndCache(text: string): Formula {
  expect(typeof text === "string", "evaluate: the formula", "a string", text);
  if (text.length > LONGEST_TEXT)
    throw new RangeError(`evaluate: ${text.length} characters is over the limit of ${LONGEST_TEXT}`);
  const formula = new Formula(text);
  cache.set(text, formula);
  cachedCharacters += text.length;
  for (const oldest of cache.keys()) {
    if (cache.size <= MOST_CACHED_FORMULAS && cachedCharacters <= MOST_CACHED_CHARACTERS) break;
    cache.delete(oldest);
    cachedCharacters -= oldest.length;
  }
  return formula;
}

/**
 * The value of a formula written as in NumPy, such as `"x * (28 - z) - y"`, whose names are the own properties of
 * `variables`. In TypeScript, name the result's type if it is not one array, as for a tuple or a `Tensor`.
 */
export function evaluate<Result = NdArray>(formula: string, variables: Variables = {}): Result {
  checkNotLending("evaluate");
  expect(typeof variables === "object" && variables !== null, "evaluate: variables", "an object", variables);
  return (cache.get(formula) ?? parseAndCache(formula)).run(variables) as Result;
}
