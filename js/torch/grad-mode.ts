// Whether operations are recorded for gradients.

import { withRecording } from "../core/tape.js";
import { isRecording } from "../core/tracking.js";
import { expect } from "../core/values.js";

function runWithRecording<T>(name: string, on: boolean, fn: () => T): T {
  expect(typeof fn === "function", `${name}: fn`, "a function", fn);
  const result = withRecording(on, fn);
  if (result instanceof Promise)
    throw new TypeError(`${name}: fn cannot be async, as the mode ends at its first await`);
  return result;
}

/** Runs `fn` without recording for gradients, which also lets it update leaves in place. */
export function noGrad<T>(fn: () => T): T {
  return runWithRecording("noGrad", false, fn);
}

/** The same as `noGrad`. */
export function inferenceMode<T>(fn: () => T): T {
  return runWithRecording("inferenceMode", false, fn);
}

/** Runs `fn` with recording for gradients, even inside `noGrad`. */
export function enableGrad<T>(fn: () => T): T {
  return runWithRecording("enableGrad", true, fn);
}

/** Whether operations are being recorded for gradients. */
export function isGradEnabled(): boolean {
  return isRecording();
}
