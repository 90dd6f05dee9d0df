// Measures a device's speed, so that `offload` and the matrix product can adapt to any hardware.

import { defineVariadic } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { multiplyMatrices } from "../core/kernels.js";
import { Layout } from "../core/layout.js";
import { free, keepHandle } from "../core/lifetime.js";
import { materialize } from "../core/materialize.js";
import type { NdArray } from "../core/ndarray.js";
import { add } from "../ops/elementwise/arithmetic.js";
import type { DeviceEngine } from "./device-engine.js";
import type { Gpu } from "./remote.js";
import { download, moveToGpu } from "./transfer.js";
import { CAUTIOUS_SPEEDS, cautiousTuning, type Speeds, type Tuning } from "./tuning.js";

/** The total time to spend on measuring, in milliseconds, not counting the compiling of shaders. */
const BUDGET = 80;
/** A time this far above the latency is long enough to trust. */
const LONG_ENOUGH = 3;
/** A page that is not isolated has a clock that ticks this often. */
const TICK = 0.1;
const SUBMISSION_MS = 100;
const [LEAST_SIDE, MOST_SIDE] = [128, 2048];
const COPIED_FLOATS = 2 ** 18;
const PASSES = 8;

/** Runs `body` as a call, which frees its temporaries. */
const inCall = defineVariadic("gpu.init", ([body]: [() => NdArray | undefined]) => body());

class Stopwatch {
  latency = 0;
  spent = 0;

  constructor(private readonly engine: DeviceEngine) {}

  /** Times `work`, less the latency of waiting for the GPU. */
  async time(work: () => unknown): Promise<number> {
    const start = performance.now();
    await (work() ?? this.engine.idle());
    const elapsed = performance.now() - start;
    this.spent += elapsed;
    return Math.max(elapsed - this.latency, TICK);
  }

  /** Whether there is time for `count` waits, and work of this length in each. */
  allows(count: number, time: number): boolean {
    return this.spent + count * (this.latency + time) < BUDGET;
  }
}

/** Tunes the engine, and gives the device's speeds. */
export async function calibrate(gpu: Gpu, engine: DeviceEngine): Promise<Speeds> {
  const [cautious, watch] = [cautiousTuning(engine.device), new Stopwatch(engine)];
  const first = await watch.time(() => {});
  // Firefox ends every wait on a 100 ms timer, which uses up the budget and hides the real times.
  if (!watch.allows(4, first)) return { ...CAUTIOUS_SPEEDS, latency: first };
  watch.latency = Math.min(first, await watch.time(() => {}));

  // Use random values, because some cards compress zeros.
  const matrixOf = (side: number): NdArray =>
    inCall(() => keepHandle(gpu.uniforms(Layout.of([side, side]), [1, 2]))) as NdArray;
  const multiply = (matrix: NdArray, largestSide: number): undefined => {
    engine.tune({ ...cautious, largestSide, enoughGroups: 1 });
    inCall(() => void multiplyMatrices(matrix, matrix));
  };
  const pass = (matrix: NdArray): undefined => void inCall(() => void materialize(add(matrix, 1)));
  const tiles = [64, 128].filter((side) => side <= cautious.largestSide);

  let [side, matrix] = [LEAST_SIDE, matrixOf(LEAST_SIDE)];
  for (const tile of tiles) multiply(matrix, tile);
  pass(matrix);
  await engine.idle();

  let time = await watch.time(() => multiply(matrix, tiles[0]));
  while (time < LONG_ENOUGH && side < MOST_SIDE && watch.allows(5, 4 * time)) {
    free(matrix);
    side *= 2;
    matrix = matrixOf(side);
    time = await watch.time(() => multiply(matrix, tiles[0]));
  }
  let tuning: Tuning = cautious;
  if (tiles.length > 1 && watch.allows(3, time / 2)) {
    const larger = await watch.time(() => multiply(matrix, tiles[1]));
    const groups = (side / tiles[1]) ** 2;
    // If the larger tile was slower with too few workgroups to fill the card, it may still win on large products.
    if (larger < time) tuning = { ...tuning, enoughGroups: Math.min(groups, tuning.enoughGroups) };
    else if (groups >= tuning.enoughGroups / 2) tuning = { ...tuning, largestSide: tiles[0] };
    time = Math.min(time, larger);
  }
  const perMultiplyAdd = time / side ** 3;
  engine.tune({ ...tuning, mostWork: SUBMISSION_MS / perMultiplyAdd });

  const passes = await watch.time(() => {
    for (let i = 0; i < PASSES; i++) pass(matrix);
  });
  const perByte = passes / (PASSES * 2 * matrix.nbytes);
  free(matrix);
  const moved = new Float32Array(COPIED_FLOATS);
  const copying = await watch.time(async () => {
    const there = inCall(() => keepHandle(moveToGpu(gpu, asArray(moved)))) as NdArray;
    free(await download(there));
    free(there);
  });
  return { latency: watch.latency, perCopiedByte: copying / (2 * moved.byteLength), perByte, perMultiplyAdd };
}
