import { Contents } from "../core/storage.js";
import { isfinite, logicalNot } from "../ops/logic.js";
import type { Engine } from "./engine.js";
import { NOT_FINITE } from "./faults.js";
import { multiply, reduce, scan } from "./folds.js";
import { gather, scatter } from "./picking.js";
import { allocate, bufferOf, type Gpu, release, remoteOf } from "./remote.js";
import { assemble, checkedStep, compute, failIf, guard, step, write } from "./steps.js";

function clone(gpu: Gpu, source: Contents): Contents {
  const contents = new Contents(source.bytes);
  const { words, fault } = remoteOf(source);
  contents.device = gpu;
  remoteOf(contents).fault = fault;
  gpu.engine.kernels.copy(bufferOf(source), allocate(gpu, contents, words), words);
  return contents;
}

/** The device that the primitives hand GPU arrays to. */
export function createGpu(engine: Engine): Gpu {
  const gpu: Gpu = {
    engine,
    maxInputs: engine.maxInputs,
    step: (...args) => step(gpu, ...args),
    checkedStep: (...args) => checkedStep(gpu, ...args),
    reduce: (...args) => reduce(gpu, ...args),
    scan: (...args) => scan(gpu, ...args),
    multiply: (...args) => multiply(gpu, ...args),
    gather: (...args) => gather(gpu, ...args),
    scatter: (...args) => scatter(gpu, ...args),
    assemble: (...args) => assemble(gpu, ...args),
    write: (...args) => write(gpu, ...args),
    guard: (...args) => guard(gpu, ...args),
    requireFinite: (array) => failIf(gpu, array, logicalNot(isfinite(array)), NOT_FINITE),
    compute: (contents) => compute(gpu, contents),
    clone: (contents) => clone(gpu, contents),
    release: (contents) => release(gpu, contents),
  };
  return gpu;
}
