// Runs a seeded random program, and records everything that it can observe.
// The library comes as an argument, because a page's worker cannot import it by name.

import { computingSteps, drawingSteps, gradientSteps, movingSteps } from "./random-program/computing.js";
import { fingerprint } from "./random-program/fingerprint.js";
import { historySteps, lifetimeSteps, readingSteps } from "./random-program/lifetimes.js";
import { createState } from "./random-program/state.js";
import { writingSteps } from "./random-program/writing.js";

const STEPS = 80;

/** The errors that a random choice of dtypes, values and views can earn. Any other is a fault. */
const REFUSALS = [
  /^RangeError: \w+: \S+ does not fit u?int\d+/,
  /^RangeError: \w+: a result does not fit u?int\d+/,
  /^RangeError: (bitwiseXor|set): \S+ is not a safe whole number/,
  /^RangeError: \w+: shape \[\d+, \d+\] does not broadcast to \[(1, \d+|\d+, 1)\]/,
  /^RangeError: withData: the array is not contiguous/,
  /^TypeError: \w+: (complex\d+|bool)\*? is not supported/,
  /^TypeError: bitwiseXor: float\d+\*? is not supported/,
  /^TypeError: \w+: the array is a read-only view/,
  /^TypeError: \w+: the target is \S+, but .+ gives \S+; convert one with astype/,
];

/**
 * Most steps are valid. Those that are not must fail in the same way, and with one of the `REFUSALS`.
 * Old values are read only at the end, forwards and then backwards or the reverse. With `readAtOnce` they are read as
 * they are made instead, which no later write or eviction can spoil.
 * @returns {string[]} What each step saw, then each old value twice, and then each array that is left.
 */
export function runProgram(np, seed, side, { readAtOnce = false } = {}) {
  const state = createState(np, seed, side);
  const history = [];
  function remember(a) {
    const early = readAtOnce && fingerprint(a);
    history.push(() => early || fingerprint(a));
  }
  const groups = [computingSteps, movingSteps, writingSteps, lifetimeSteps, gradientSteps, drawingSteps, readingSteps];
  const steps = Object.assign(historySteps(state, remember), ...groups.map((group) => group(state)));

  const trace = [];
  for (let i = 0; i < STEPS; i++) {
    const name = state.pick(Object.keys(steps));
    try {
      trace.push(`${name} ${steps[name]() ?? "ok"}`);
    } catch (error) {
      if (!REFUSALS.some((refusal) => refusal.test(String(error))))
        throw new Error(`seed ${seed}, side ${side}, step ${i} (${name}) threw ${error}`, { cause: error });
      trace.push(`${name} ${error}`);
    }
  }
  const firstPass = seed % 2 === 0 ? history : history.toReversed();
  const oldValues = [...firstPass, ...firstPass.toReversed()].map((read) => `history ${read()}`);
  return [...trace, ...oldValues, ...state.slots.map(fingerprint)];
}
