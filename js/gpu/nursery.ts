// Gives results their buffers, and takes them back from old results that can be computed again.
//
// During a synchronous loop neither the collector nor the device frees anything, and there is nowhere to copy a result
// out to. So every result keeps its node as a recipe, however costly, and the loop goes round in the same buffers.

import type { Buffer } from "../core/graph.js";
import { collectLeaves } from "../core/recipes.js";
import { IdleWatch } from "../runtime/idle.js";
import { settings } from "../runtime/settings.js";
import type { Engine } from "./engine.js";
import { remoteOf } from "./remote.js";

/** In memory budgets. The nursery grows by what has to be computed again, and shrinks by a part of what it drops. */
const [LEAST_BUDGETS, MOST_BUDGETS] = [2, 16];
const DECAY = 1 / 64;
/** A buffer weighs at least this, so that the nursery holds not very many, and at least this many are held. */
const LEAST_WEIGHT = 2 ** 16;
const WORKING_SET = 4;
/** An input becomes a checkpoint once this many budgets of results have been made since its chain began. */
const HORIZON_BUDGETS = 32;
/** Such a result is often a loss or a count, which is put aside to be read much later. */
const NEVER_DROPPED = 256;
/** Freeing an array looks through this many results for those that would keep it alive. */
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
  /** The kernels that are being readied. Their inputs must stay. */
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

  /** Takes the elements away from `buffer`, and gives what held them. */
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

  /** What holds the elements of `buffer`, or from now on will. */
  use(buffer: Buffer, isForUpload = false): GPUBuffer {
    const held = remoteOf(buffer).buffer;
    if (held && this.buffers.delete(buffer)) this.buffers.add(buffer);
    return held ?? this.enter(buffer, this.engine.allocate(buffer.bytes, isForUpload));
  }

  /** Drops `from`, which has a recipe, and leaves its elements to `to`. */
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
    // The collector cannot see GPU memory, so a loop that frees nothing would never prompt it.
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
