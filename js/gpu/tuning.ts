// A device's best settings and its speeds. calibration.ts measures both.

export interface Tuning {
  /** The longest side of a matrix product's tile. A workgroup has twice that many threads. */
  readonly largestSide: number;
  /** The workgroups that keep the device busy. */
  readonly enoughGroups: number;
  /** The most work in one submission, counted in multiply-adds. */
  readonly mostWork: number;
}

/** In milliseconds. */
export interface Speeds {
  /** The time to wait for the GPU when no work is queued. */
  readonly latency: number;
  readonly perCopiedByte: number;
  /** For a byte that a kernel reads or writes. */
  readonly perByte: number;
  readonly perMultiplyAdd: number;
}

/** A guess at a laptop's integrated GPU, for one that cannot be measured. */
export const CAUTIOUS_SPEEDS = { perCopiedByte: 5e-7, perByte: 2.5e-8, perMultiplyAdd: 1e-8 };

/** For a device that has not been measured. At 10 billion multiply-adds a second, a submission takes under 0.5 s. */
export function cautiousTuning({ limits }: GPUDevice): Tuning {
  const threads = Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
  return { largestSide: threads >= 256 ? 128 : 64, enoughGroups: 128, mostWork: 2 ** 32 };
}
