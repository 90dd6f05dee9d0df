// Decides whether a function is worth running on the GPU, by a dry run on a fake device that only counts the work.

import { defineVariadic } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { free, keepHandle, runInScope } from "../core/lifetime.js";
import { materialize } from "../core/materialize.js";
import { NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { findArrays, mapWithin } from "../core/trees.js";
import { alike } from "../core/views.js";
import { threadCount } from "../runtime/threads.js";
import { createGpu } from "./device.js";
import type { Engine, Ledger } from "./engine.js";
import { Faults } from "./faults.js";
import { placed } from "./placement.js";
import type { Gpu } from "./remote.js";
import { gpuArraysIn, withCopies } from "./results.js";
import { download } from "./transfer.js";
import type { Speeds } from "./tuning.js";

/** In milliseconds: one addition on one thread of wasm, and queueing one kernel. */
const WASM_PER_WORK = 1.5e-7;
const PER_DISPATCH = 0.02;
/** A primitive's cost counts this many multiply-adds of a product as one addition. */
const MULTIPLY_ADDS_PER_WORK = 4;

class Rehearsal implements Engine, Ledger {
  readonly rehearsal = this;
  readonly exact = true;
  readonly faults = new Faults();
  readonly bindings: number;
  /** The time that the GPU would save. */
  saving: number;

  constructor(
    private readonly real: Engine,
    private readonly speeds: Speeds,
  ) {
    this.bindings = real.bindings;
    this.saving = -speeds.latency;
  }

  checkStep(operation: number, count: number): void {
    this.real.checkStep(operation, count);
  }

  hasSmallFactors(length: number): boolean {
    return this.real.hasSmallFactors(length);
  }

  allocate(): GPUBuffer {
    return {} as GPUBuffer;
  }

  release(): void {}

  upload(): undefined {}

  run(): undefined {}

  compute(work: number): void {
    this.saving += work * (WASM_PER_WORK / threadCount - MULTIPLY_ADDS_PER_WORK * this.speeds.perMultiplyAdd);
  }

  pass(bytes: number): void {
    this.saving -= bytes * this.speeds.perByte + PER_DISPATCH;
  }

  copy(bytes: number): void {
    this.saving -= bytes * this.speeds.perCopiedByte;
  }
}

/** Uploads an argument as read-only, since a write to the copy would be lost. A function that writes stays in wasm. */
const lent = defineVariadic("offload", ([gpu, value]: [Gpu, NdArray]) => {
  const array = placed(gpu, asArray(value));
  if (array === value) throw new TypeError("the array is on the GPU already");
  array.readOnly = true;
  return array;
});

const computed = defineVariadic("offload", ([array]: [NdArray]) => materialize(array));

/** Runs `fn` on copies of the arrays among `args`, and frees all but its results. */
function runOn(gpu: Gpu, fn: (...args: unknown[]) => unknown, args: unknown[]): unknown {
  return runInScope(() => {
    const result = fn(...(mapWithin(args, (item) => (item instanceof NdArray ? lent(gpu, item) : item)) as unknown[]));
    findArrays(result, computed);
    return result;
  }, findArrays);
}

/** An argument as it is now. The copy is made only if it is needed, or if the argument is written to. */
const snapshot = defineVariadic("offload", ([array]: [NdArray]) => {
  const result = alike(array, copy(array));
  keepHandle(result);
  return result;
});

/** Downloads `result`. If the GPU turns out to have failed, runs `fn` in wasm on a snapshot of the arguments. */
async function collect(result: unknown, fn: (...args: unknown[]) => unknown, args: unknown[]): Promise<unknown> {
  const results = gpuArraysIn(result);
  const snapshots: NdArray[] = [];
  const saved = mapWithin(args, (item) =>
    item instanceof NdArray ? snapshots[snapshots.push(snapshot(item)) - 1] : item,
  ) as unknown[];
  try {
    const copies = await withCopies(result, results, download);
    snapshots.forEach(free);
    return copies;
  } catch {
    return fn(...saved);
  } finally {
    results.forEach(free);
  }
}

export function offload(
  gpu: Gpu,
  speeds: Speeds,
  fn: (...args: unknown[]) => unknown,
  args: unknown[],
): Promise<unknown> | undefined {
  const { engine } = gpu;
  let result: unknown;
  // On any error, fall back to wasm, which either does the work or throws the real error.
  try {
    const rehearsal = new Rehearsal(engine, speeds);
    const results = gpuArraysIn(runOn(createGpu(rehearsal), fn, args));
    for (const array of results) rehearsal.copy(array.nbytes);
    results.forEach(free);
    if (rehearsal.saving <= 0) return undefined;
    engine.exact = true;
    result = runOn(gpu, fn, args);
  } catch {
    return undefined;
  } finally {
    engine.exact = false;
  }
  return collect(result, fn, args);
}
