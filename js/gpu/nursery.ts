// Allocates GPU buffers for results, and takes them back from old results that can be recomputed.
//
// During a synchronous loop, neither the collector nor the device frees anything, and results cannot be copied out. So
// every result keeps its node as a recipe, however costly, and the loop keeps reusing the same buffers.

import type { Buffer } from "../core/graph.js";
import { collectLeaves } from "../core/recipes.js";
import { IdleWatch } from "../runtime/idle.js";
import { settings } from "../runtime/settings.js";
import type { Engine } from "./engine.js";
import { remoteOf } from "./remote.js";

/** The nursery's size range, in memory budgets. It grows when results are recomputed, and shrinks as it drops them. */
const [LEAST_BUDGETS, MOST_BUDGETS] = [2, 16];
const DECAY = 1 / 64;
/** A least weight for each buffer limits how many the nursery holds. It always has room for `WORKING_SET` of them. */
const LEAST_WEIGHT = 2 ** 16;
const WORKING_SET = 4;
/** An input becomes a checkpoint once this many budgets of results have been made since its chain began. */
const HORIZON_BUDGETS = 32;
/** A result of up to this many bytes is often a loss or a count that is read much later, so it is never dropped. */
const NEVER_DROPPED = 256;
/** Freeing an array searches this many recent results for recipes that would keep it alive. */
const RECENT = 64;
const BALLAST_FROM = 2 ** 14;

let heldBytes = 0;
const forgotten = new FinalizationRegistry<number>((bytes) => {
  heldBytes -= bytes;
});

/** The bytes of the buffers that hold arrays, less those known to have been collected. */
export const gpuBytes = (): number => heldBytes;

const weightOf = ({ bytes }: Buffer): number => Math.max(bytes, LEAST_WEIGHT);

export class Nursery {
  /** The least recently used first. */
  private readonly buffers = new Set<Buffer>();
  /** The latest to get recipes, in no order. */
  readonly recent: Buffer[] = [];
  private recipes = 0;
  private weight = 0;
  private growth = 0;
  private clock = 0;
  /** How many kernels are being prepared. Nothing is dropped meanwhile, since they need their inputs. */
  private depth = 0;
  /** Once the program rests, the collector can tell which arrays are dead. */
  private readonly idle = new IdleWatch((isIdle) => {
    if (!isIdle) return;
    for (const buffer of this.buffers) this.tenure(buffer);
    this.recent.length = 0;
    this.recipes = 0;
  });

  constructor(private readonly engine: Engine) {}

  private enter(buffer: Buffer, held: GPUBuffer): GPUBuffer {
    remoteOf(buffer).buffer = held;
    heldBytes += buffer.bytes;
    this.buffers.add(buffer);
    this.weight += weightOf(buffer);
    this.idle.noteWork();
    return held;
  }

  /** Detaches the `GPUBuffer` from `buffer`, and returns it. */
  private leave(buffer: Buffer): GPUBuffer | undefined {
    const remote = remoteOf(buffer);
    const held = remote.buffer;
    if (!held) return undefined;
    if (this.buffers.delete(buffer)) this.weight -= weightOf(buffer);
    else forgotten.unregister(remote);
    heldBytes -= buffer.bytes;
    remote.buffer = undefined;
    buffer.ballast = undefined;
    return held;
  }

  /** The `GPUBuffer` of `buffer`, which is allocated if it has none. */
  use(buffer: Buffer, isForUpload = false): GPUBuffer {
    const held = remoteOf(buffer).buffer;
    if (held && this.buffers.delete(buffer)) this.buffers.add(buffer);
    return held ?? this.enter(buffer, this.engine.allocate(buffer.bytes, isForUpload));
  }

  /** Drops `from`, which has a recipe, and gives its `GPUBuffer` to `to`. */
  handOver(from: Buffer, to: Buffer): void {
    this.enter(to, this.leave(from) as GPUBuffer);
  }

  release(buffer: Buffer): void {
    const held = this.leave(buffer);
    if (held) this.engine.release(held);
  }

  /** Makes it a checkpoint, which is left to the collector. */
  private tenure(buffer: Buffer): void {
    this.buffers.delete(buffer);
    this.weight -= weightOf(buffer);
    forgotten.register(buffer, buffer.bytes, remoteOf(buffer));
    // The collector cannot see GPU memory, so an ArrayBuffer of the same size prompts it to run.
    if (buffer.bytes >= BALLAST_FROM && !this.engine.rehearsal) buffer.ballast = new ArrayBuffer(buffer.bytes);
    buffer.forgetRecipe();
  }

  /** Runs `body`, during which nothing is dropped. */
  holding(body: () => void): void {
    this.depth++;
    try {
      body();
    } finally {
      this.depth--;
    }
  }

  noteReplay(buffer: Buffer): void {
    this.growth = Math.min(this.growth + weightOf(buffer), (MOST_BUDGETS - LEAST_BUDGETS) * settings.memoryBudget);
  }

  /** Called once the node of `buffer` has run for the first time. */
  keepRecipe(buffer: Buffer): void {
    const { node } = buffer;
    if (!node) return;
    const horizon = this.clock - HORIZON_BUDGETS * settings.memoryBudget;
    let since = this.clock;
    for (const leaf of collectLeaves(node)) {
      if (remoteOf(leaf).since < horizon && !leaf.isMissing) leaf.forgetRecipe();
      if (leaf.node) since = Math.min(since, remoteOf(leaf).since);
    }
    remoteOf(buffer).since = since;
    const isCheckpoint = buffer.bytes <= NEVER_DROPPED || since < horizon || this.engine.rehearsal;
    if (isCheckpoint && !buffer.isMissing) buffer.forgetRecipe();
    else node.weaken();
    this.recent[this.recipes++ % RECENT] = buffer;
    this.clock += weightOf(buffer);
  }

  private get isOverfull(): boolean {
    return this.weight > LEAST_BUDGETS * settings.memoryBudget + this.growth && this.buffers.size > WORKING_SET;
  }

  trim(): void {
    if (this.depth > 0 || !this.isOverfull) return;
    for (const buffer of this.buffers) {
      this.growth = Math.max(this.growth - DECAY * weightOf(buffer), 0);
      if (buffer.node) buffer.dropBytes();
      else this.tenure(buffer);
      if (!this.isOverfull) return;
    }
  }
}
