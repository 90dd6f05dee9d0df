// Reads the notation of `einsum`.

import { range } from "../../core/layout.js";
import { describe } from "../../core/values.js";

/** A label is a letter's code, or for an axis under `...` its place counted back from the last of those. */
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

/** `ndims` are those of the operands. */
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
