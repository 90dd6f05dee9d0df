// The interface that the GPU's kernels run on. A real device implements it, and so does the dry run of `offload`.

import type { Fault, Faults } from "./faults.js";

/** The arguments of one of the kernels in src/bindings/gpu_calls.rs. */
export interface Launch {
  readonly kernel: string;
  readonly words: Uint32Array;
  readonly literals: Float64Array;
  readonly buffers: GPUBuffer[];
  /** The message for a kernel that may report a fault. */
  readonly complaint: string | undefined;
}

/** Counts the work that a rehearsal (a dry run) would have done. */
export interface Ledger {
  /** In additions, as a primitive's cost is. */
  compute(work: number): void;
  /** One kernel, and the bytes that it reads and writes. */
  pass(bytes: number): void;
  copy(bytes: number): void;
}

export interface Engine {
  /** The most arrays that one kernel reads and writes. */
  readonly bindings: number;
  readonly faults: Faults;
  /** Set if nothing runs and no buffer is real. */
  readonly rehearsal?: Ledger;
  /** Set while `offload` runs, which must not change a dtype. */
  exact: boolean;
  checkStep(operation: number, count: number): void;
  hasSmallFactors(length: number): boolean;
  allocate(bytes: number, isForUpload: boolean): GPUBuffer;
  release(buffer: GPUBuffer): void;
  upload(buffer: GPUBuffer, words: Uint8Array): Fault | undefined;
  /** Whatever it queues is submitted by the end of the task. */
  run(launch: Launch): Fault | undefined;
}
