// Passes a formula that keeps running on small arrays to `compile`, as one generated function beats separate calls.

import { compile } from "../compile/compile.js";
import { computedBytes } from "../core/call.js";
import { recorder } from "../core/interceptor.js";
import { NdArray } from "../core/ndarray.js";
import { isTraced } from "../core/tracing.js";
import { SMALL_BYTES } from "../runtime/slabs.js";
import { Callable, type Value } from "./values.js";

/** Takes the values of the variables. */
export type Runner = (values: readonly unknown[]) => unknown;

/** A recording costs about as much as this many runs. */
const RUNS_BEFORE_RECORDING = 2000;

/** These only move or select elements, so like the elementwise functions they give identical bits when recorded. */
const EXACT_FUNCTIONS = new Set(
  `abs all any argmax argmin array astype clip concatenate copy len max min ravel reshape roll stack transpose where zeros
  zerosLike`.split(/\s+/),
);

/**
 * Sums and products are excluded. A recording adds in another order, so their last bits would change once it took over.
 */
export function isExactWhenRecorded(fn: Value | undefined): boolean {
  return fn instanceof Callable && (fn.traits.isElementwise === true || EXACT_FUNCTIONS.has(fn.name));
}

function isSmallArray(value: unknown): boolean {
  if (!(value instanceof NdArray) || value.node !== undefined) return false;
  const { buffer } = value.storage;
  return buffer.bytes <= SMALL_BYTES && buffer.device === undefined && !isTraced(buffer);
}

/** Wraps `interpret` to switch to a recording. That is valid only while the number variables keep their values. */
export function withReplay(interpret: Runner): Runner {
  const numbers: number[] = [];
  let runs = 0;
  let compiled: ((...values: unknown[]) => unknown) | undefined;
  let isRecordable = true;

  const isLikeLastRun = (values: readonly unknown[]): boolean => {
    let isAlike = isRecordable && recorder === undefined;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (typeof value === "number") {
        isAlike &&= Object.is(value, numbers[i]);
        numbers[i] = value;
      } else isAlike &&= isSmallArray(value);
    }
    return isAlike;
  };

  const record = (...values: unknown[]): unknown => {
    try {
      return interpret(values);
    } catch (error) {
      // A formula that reads values, as `a if a > b else b` does, cannot be recorded.
      if (recorder !== undefined) isRecordable = false;
      throw error;
    }
  };

  return (values) => {
    if (!isLikeLastRun(values)) {
      runs = 0;
      compiled = undefined;
    } else if (compiled) {
      try {
        return compiled(...values);
      } catch (error) {
        // A recording that fails has written nothing, so the formula can still be run.
        if (isRecordable) throw error;
      }
    }
    const bytesBefore = computedBytes;
    const result = interpret(values);
    // A recording would keep the large constants that it made.
    const isSmall =
      computedBytes === bytesBefore && (Array.isArray(result) ? result.every(isSmallArray) : isSmallArray(result));
    if (isSmall && ++runs === RUNS_BEFORE_RECORDING) compiled = compile(record);
    return result;
  };
}
