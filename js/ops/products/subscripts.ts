// Reads the notation of `einsum`.

import { range } from "../../core/layout.js";
import { describe, expect, integer, mapList } from "../../core/values.js";

/** A label is a letter's character code. The axes that `...` stands for get negative labels, ending with -1. */
export interface Subscripts {
  readonly inputs: readonly (readonly number[])[];
  readonly output: readonly number[];
}

const PART = /^([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)$/;

/** `dotted` says how many axes `...` stands for, given the number of letters. */
function labelsOf(part: string, dotted: (letters: number) => number): number[] {
  const [, before, dots, after] = PART.exec(part) ?? [];
  if (before === undefined) throw new RangeError(`${describe(part)} must be letters, with at most one "..."`);
  const codes = (letters: string): number[] => Array.from(letters, (letter) => letter.charCodeAt(0));
  const count = dots ? Math.max(0, dotted(before.length + after.length)) : 0;
  return [...codes(before), ...range(count).map((i) => i - count), ...codes(after)];
}

function parse(text: string, ndims: readonly number[]): Subscripts {
  const [left, right, extra] = text.replaceAll(" ", "").split("->");
  const parts = left.split(",");
  if (extra !== undefined) throw new RangeError(`${describe(text)} has more than one "->"`);
  if (parts.length !== ndims.length)
    throw new RangeError(`${describe(text)} names ${parts.length} operands, not ${ndims.length}`);
  const inputs = parts.map((part, i) => {
    const labels = labelsOf(part, (letters) => ndims[i] - letters);
    if (labels.length !== ndims[i])
      throw new RangeError(`${describe(part)} does not suit operand ${i}, which has ${ndims[i]} dimensions`);
    return labels;
  });
  const all = inputs.flat();
  const dotted = -Math.min(0, ...all);
  const once = all.filter((label) => label > 0 && all.indexOf(label) === all.lastIndexOf(label)).sort((a, b) => a - b);
  const output = labelsOf(right ?? `...${String.fromCharCode(...once)}`, () => dotted);
  if (dotted > 0 && !output.includes(-1)) throw new RangeError(`the output of ${describe(text)} needs "..."`);
  const wrong = output.find((label, i) => !all.includes(label) || output.indexOf(label) !== i);
  if (wrong !== undefined)
    throw new RangeError(`"${String.fromCharCode(wrong)}" must be in an operand, and in the output only once`);
  return { inputs, output };
}

const MOST_LETTERS = 2048;
const MOST_CACHED = 256;
const parsed = new Map<string, Subscripts>();

/** `ndims` has the number of dimensions of each operand. */
export function parseSubscripts(text: string, ndims: readonly number[]): Subscripts {
  if (text.length > MOST_LETTERS)
    throw new RangeError(`subscripts of ${text.length} characters are over the limit of ${MOST_LETTERS}`);
  const key = `${ndims.join()}:${text}`;
  let found = parsed.get(key);
  if (!found) {
    if (parsed.size === MOST_CACHED) parsed.clear();
    found = parse(text, ndims);
    parsed.set(key, found);
  }
  return found;
}

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/** The labels of an operand's axes as numbers from 0 to 51, with `"..."` for those that broadcast. */
export type Sublist = readonly (number | "...")[];

function lettersOf(sublist: unknown): string {
  expect(Array.isArray(sublist), "the subscripts", "one string, or a list after each operand", sublist);
  const letterOf = (item: unknown): string => {
    const letter = item === "..." ? item : LETTERS[integer(item, "a subscript", 0)];
    if (letter === undefined)
      throw new RangeError(`a subscript must be below ${LETTERS.length}, not ${describe(item)}`);
    return letter;
  };
  return mapList(sublist, letterOf, MOST_LETTERS).join("");
}

/** The text and the operands, from arguments in either of the two forms that `einsum` takes. */
export function withText(args: readonly unknown[]): [text: string, operands: unknown[]] {
  if (typeof args[0] === "string") return [args[0], args.slice(1)];
  const pairs = range(Math.max(1, args.length >> 1));
  const inputs = pairs.map((i) => lettersOf(args[2 * i + 1])).join();
  return [args.length % 2 === 0 ? inputs : `${inputs}->${lettersOf(args.at(-1))}`, pairs.map((i) => args[2 * i])];
}
