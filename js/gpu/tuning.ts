// What suits one device, and how quick it is. calibration.ts measures both.

export interface Tuning {
  /** Of a matrix product's tile, which takes twice as many threads. */
  readonly largestSide: number;
  /** The workgroups that keep the device busy. */
  readonly enoughGroups: number;
  /** The most multiply-adds' time in one submission. */
  readonly mostWork: number;
}

/** In milliseconds. */
export interface Speeds {
  /** From queueing nothing to hearing that it is done. */
  readonly latency: number;
  readonly perCopiedByte: number;
  /** For a byte that a kernel reads or writes. */
  readonly perByte: number;
  readonly perMultiplyAdd: number;
}

/** A guess at a laptop's integrated GPU, for one that cannot be measured. */
export const CAUTIOUS_SPEEDS = { perCopiedByte: 5e-7, perByte: 2.5e-8, perMultiplyAdd: 1e-8 };

/** For a device that has not been measured. One of 10 billion multiply-adds a second takes under half a second. */
export function cautiousTuning({ limits }: GPUDevice): Tuning {
  const threads = Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
  return { largestSide: threads >= 256 ? 128 : 64, enoughGroups: 128, mostWork: 2 ** 32 };
}
