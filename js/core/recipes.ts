// Decides which results keep their nodes as recipes, and drops those results when the nursery is full.
//
// Dropping costs nothing, where copying a result out of wasm costs about ten cheap operations. If the array was dead,
// the collector takes its recipe; if it is used again, it is computed again.

import { type Block, evictedBytes, nursery, tenure, watchTenured } from "../runtime/blocks.js";
import { IdleWatch } from "../runtime/idle.js";
import { settings } from "../runtime/settings.js";
import { SMALL_BYTES } from "../runtime/slabs.js";
import { type Buffer, type Node, startWalk } from "./graph.js";

/** Work is counted for each kilobyte of a result: a node's cost, plus this much for reading and writing. */
const MEMORY_COST = 2;
const COPY_OUT_COST = 30;
/** A costlier result gets no recipe, unless results are being copied out of wasm. See `mayRepeat`. */
const MOST_COST = 4 * COPY_OUT_COST;
/**
 * An input becomes a checkpoint once recomputing its chain could cost this much, per kilobyte of its largest result.
 */
const MOST_REPLAY_COST = 32 * COPY_OUT_COST;
/**
 * A recipe may keep alive inputs of at most this many times its result's size: enough for a mask of two `float64`
 * arrays.
 */
export const MOST_PINNED = 16;
/** The same limit, counting all the recipes behind it too. */
const MOST_INHERITED = 32;
const MOST_INPUTS = 64;
const MUCH_LARGER = 8;

/** Small enough for results to stay in the processor's cache. */
const LEAST_NURSERY = 12 * 2 ** 20;
/** The nursery's limit shrinks by this fraction of each block that it drops. */
const NURSERY_DECAY = 1 / 64;

/** Counters wrap, to stay small integers. */
const COUNTER_MASK = 2 ** 30 - 1;
/** All the work that recipes could repeat, so far. */
let clock = 0;
let nurseryLimit = LEAST_NURSERY;
/** The weight of all the blocks dropped so far, in kilobytes. */
let droppedWeight = 0;
let trimmedWeight = 0;
/** The time spent recomputing costly results, as the number of bytes that could have been copied out in that time. */
let repaidBytes = 0;

export function kilobytes({ bytes }: Buffer): number {
  return (bytes + 1023) >>> 10;
}

/** The kilobytes that a reader of `buffer` is charged for keeping it alive. */
export function chargeFor(buffer: Buffer): number {
  return buffer.bytes <= SMALL_BYTES || buffer.known?.isShared ? 0 : kilobytes(buffer);
}

/** Collects the large or GPU buffers that running `node` would read, looking through its pending inputs. */
export function collectLeaves(node: Node, leaves: Buffer[] = [], walk = startWalk()): Buffer[] {
  for (let i = 0; i < node.inputs.length; i++) {
    const input = node.inputs[i];
    if (typeof input === "number") continue;
    const { buffer } = input;
    const inner = buffer.node;
    if (inner === undefined || inner.hasRun) {
      if ((buffer.bytes > SMALL_BYTES || buffer.device !== undefined) && !leaves.includes(buffer)) leaves.push(buffer);
    } else if (inner.walk !== walk) {
      inner.walk = walk;
      collectLeaves(inner, leaves, walk);
    }
  }
  return leaves;
}

/** How far a counter that wraps has moved on from `then`. */
const since = (then: number, now: number): number => (now - then) & COUNTER_MASK;

function isOld(buffer: Buffer): boolean {
  const { node } = buffer;
  return node !== undefined && buffer.block !== undefined && since(node.since, clock) > MOST_REPLAY_COST * node.largest;
}

/**
 * Makes checkpoints of the inputs that would take too long to recompute. If they are larger than the result, of
 * `bytes`, only those that are read repeatedly become checkpoints. Gives `false` if any are left, in which case the
 * result must become a checkpoint instead.
 */
function shortenChains(leaves: readonly Buffer[], bytes: number): boolean {
  const old = leaves.filter(isOld);
  const areLight = old.reduce((total, leaf) => total + leaf.bytes, 0) <= bytes;
  for (const leaf of old) if (areLight || leaf.usage.readsWhenOld++ > 0) leaf.forgetRecipe();
  return !old.some(isOld);
}

/**
 * Sets how far back `node` reaches and how much it keeps alive. Gives whether that is acceptable for `size` kilobytes.
 */
function weigh(node: Node, leaves: readonly Buffer[], size: number): boolean {
  let direct = 0;
  let largest = 0;
  let inherited = 0;
  let added = 0;
  for (let i = 0; i < leaves.length; i++) {
    const leaf = leaves[i];
    const charge = chargeFor(leaf);
    largest = Math.max(largest, charge);
    if (charge > MUCH_LARGER * size) leaf.usage.noteSmallReader();
    if (leaf.node !== undefined) {
      if (charge > 0) inherited = Math.max(inherited, leaf.node.pinned);
      node.largest = Math.max(node.largest, Math.min(leaf.node.largest, MOST_INHERITED * size));
      if (since(leaf.node.since, clock) > since(node.since, clock)) node.since = leaf.node.since;
    } else {
      direct += charge;
      // A constant that every step of a loop reads is held only once.
      if (!leaf.usage.isCharged) added += charge;
    }
  }
  node.pinned = Math.max(direct, largest, inherited + added);
  return Math.max(direct, largest) <= MOST_PINNED * size && node.pinned <= MOST_INHERITED * size;
}

/**
 * Whether a node is cheap enough to recompute. A costly one is, while recomputing has lost less time than copying out.
 */
function mayRepeat({ cost }: Node): boolean {
  return cost <= MOST_COST || (cost <= MOST_REPLAY_COST && evictedBytes > repaidBytes);
}

/** Called when a node runs again. */
export function noteReplay({ cost }: Node, bytes: number): void {
  if (cost <= MOST_COST) return;
  // Copies made long ago say little about the program that is running now.
  repaidBytes = Math.max(repaidBytes, evictedBytes - settings.memoryBudget) + (bytes * cost) / COPY_OUT_COST;
}

/** Called once the node of `buffer` has run for the first time. Keeps it as a recipe if that pays. */
export function keepRecipe(buffer: Buffer, node: Node): void {
  if (mayRepeat(node) && node.inputs.length <= MOST_INPUTS && buffer.bytes <= settings.memoryBudget) {
    const leaves = collectLeaves(node);
    const size = kilobytes(buffer);
    node.since = clock;
    node.largest = size;
    clock = (clock + size * (node.cost + MEMORY_COST)) & COUNTER_MASK;
    if ((!leaves.some(isOld) || shortenChains(leaves, buffer.bytes)) && weigh(node, leaves, size)) {
      for (let i = 0; i < leaves.length; i++) if (leaves[i].node === undefined) leaves[i].usage.isCharged = true;
      node.weaken();
      return;
    }
  }
  buffer.forgetRecipe();
}

/** Called when a dropped value is needed. If it was dropped only recently, the nursery grows. */
export function noteMiss(node: Node): void {
  const distance = 1024 * since(node.droppedAt, droppedWeight);
  if (node.droppedAt >= 0 && distance < 2 * nurseryLimit)
    nurseryLimit = Math.min(1.25 * nurseryLimit + distance, Math.max(settings.memoryBudget, LEAST_NURSERY));
}

/** Brings the nursery within its limit. A buffer that has been materialized may be missing afterwards. */
export function trimNursery(): void {
  if (nursery.weight !== trimmedWeight) trim();
}

function trim(): void {
  const { memoryBudget } = settings;
  while (nursery.weight > Math.min(nurseryLimit, memoryBudget) || nursery.bytes > 3 * memoryBudget) {
    const block = nursery.coldest as Block;
    const owner = block.owner as Buffer;
    nurseryLimit = Math.max(nurseryLimit - NURSERY_DECAY * block.weight, LEAST_NURSERY);
    if (owner.node && owner.known?.copy?.uses !== 0) {
      owner.node.droppedAt = droppedWeight;
      owner.dropBytes();
    } else {
      tenure(block);
    }
    droppedWeight = (droppedWeight + (block.weight >> 10)) & COUNTER_MASK;
  }
  trimmedWeight = nursery.weight;
  idle.noteWork();
}

/** Once the program is idle, the collector can tell which arrays are dead, so results no longer need their recipes. */
const idle = new IdleWatch((isIdle) => {
  while (isIdle && nursery.coldest) tenure(nursery.coldest);
  watchTenured();
  trimmedWeight = nursery.weight;
});
