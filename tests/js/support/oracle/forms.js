// The ways in which one case is called.
import * as np from "numlane";
import { LAYOUTS } from "../layouts.js";
import { StoredArray } from "./generated.js";

const ALL_LAYOUTS = Object.values(LAYOUTS);

/** Makes the NdArrays of a case. `layoutOf(n)` is the layout of the nth; `inputs` pairs each with its source. */
export function instantiate({ args, options }, layoutOf) {
  const inputs = [];
  const make = (value) => {
    if (Array.isArray(value)) return value.map(make);
    if (!(value instanceof StoredArray)) return value;
    inputs.push({ stored: value, array: value.toNdArray(layoutOf(inputs.length)) });
    return inputs.at(-1).array;
  };
  return { args: make(args), named: Object.fromEntries(options.map(([key, value]) => [key, make(value)])), inputs };
}

export const withNamed = (args, named) => (Object.keys(named).length > 0 ? [...args, named] : args);

/** Passes by position the options that follow the required arguments without a gap. */
function byPosition({ args, named }, optional) {
  const gap = optional.findIndex((key) => !(key in named));
  const leading = gap < 0 ? optional : optional.slice(0, gap);
  const rest = Object.fromEntries(Object.entries(named).filter(([key]) => !leading.includes(key)));
  return withNamed([...args, ...leading.map((key) => named[key])], rest);
}

/** Yields `{ label, call, made, isOut }` for each form. */
export function* formsOf(fn, { optional = [], methods = [], takesOut = false }, testCase) {
  const { args, options, expected } = testCase;
  const form = (label, layoutOf, call, isOut = false) => {
    const made = instantiate(testCase, layoutOf);
    return { label, call: () => call(made), made, isOut };
  };
  const plainCall = (made) => fn(...withNamed(made.args, made.named));
  const contiguous = () => LAYOUTS.contiguous;

  const strided = [...args, ...options].flat(2).filter((arg) => arg instanceof StoredArray && arg.shape.length > 0);
  for (const [label, layout] of Object.entries(LAYOUTS).slice(0, strided.length > 0 ? undefined : 1)) {
    yield form(label, () => layout, plainCall);
  }
  if (strided.length > 1) yield form("mixed layouts", (n) => ALL_LAYOUTS[n % ALL_LAYOUTS.length], plainCall);

  if (options.some(([key]) => key === optional[0])) {
    yield form("by position", contiguous, (made) => fn(...byPosition(made, optional)));
  }
  for (const method of args[0] instanceof StoredArray ? methods : []) {
    yield form(`as .${method}()`, contiguous, (made) => {
      const [receiver, ...rest] = byPosition(made, optional);
      return receiver[method](...rest);
    });
  }
  if (takesOut && expected instanceof StoredArray) {
    for (const label of expected.shape.length > 0 ? ["contiguous", "reversed"] : ["contiguous"]) {
      const callWithOut = (made) => {
        const out = LAYOUTS[label](np.ones(expected.shape, expected.dtype));
        fn(...made.args, { ...made.named, out });
        return out;
      };
      yield form(`into a ${label} out`, contiguous, callWithOut, true);
    }
  }
}
