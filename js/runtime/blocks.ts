// Wasm memory as a cache of large arrays' bytes.
//
// The garbage collector cannot free wasm memory during a synchronous loop. So a new block starts in a small nursery,
// from which js/core drops those that it can compute again and tenures the rest. When tenured blocks pass their budget,
// the least recently used is copied to an ArrayBuffer that only its array refers to. If the array is dead, the collector
// takes both; if it is used again, the bytes are copied back.

import { begin, currentCall } from "./message.js";
import { settings } from "./settings.js";
import { allocate, heap, OutOfMemory, wasm } from "./wasm.js";

/** Blocks that were copied back are clearly alive, so they get their own budget, this many times the first. */
const RETURNED_SHARE = 8;
/** The nursery is trimmed between calls. Within one it may grow to this many budgets before it is copied out. */
const NURSERY_SHARE = 4;
/** A budget stretches to hold at least this many blocks of the size being placed, which a chain of operations needs. */
const WORKING_SET = 4;
/**
 * Limits the count, because each tenured block needs a finalizer. Blocks small enough to reach it are quick to copy.
 */
const MOST_TENURED = 2048;
const MOST_BUDGET = 3 * 2 ** 30;
/**
 * A block's weight in the nursery is its size clamped to this range, so the nursery never holds very many or very few.
 */
const [LEAST_WEIGHT, MOST_WEIGHT] = [2 ** 19, 2 ** 21];
/** Engines fill smaller buffers with zeros, so small blocks share a ballast of this size. */
const BALLAST_FROM = 2 ** 21;

/** What refers to a block. The block refers back only until it is watched or evicted. */
export interface Owner {
  /**
   * An ArrayBuffer that is never touched. It tells the collector how much memory is at stake, so that it runs sooner.
   */
  ballast: ArrayBuffer | undefined;
  /** Called when the block leaves the nursery with its bytes. */
  forgetRecipe(): void;
}

class Link {
  older: Link = this;
  newer: Link = this;
}

/** A circular list of the blocks in wasm. `newer` of the ring itself is the least recently used. */
class Ring extends Link {
  bytes = 0;
  weight = 0;
  count = 0;

  get coldest(): Block | undefined {
    return this.newer === this ? undefined : (this.newer as Block);
  }

  /** The most recently used first. */
  blocks(): Block[] {
    const blocks: Block[] = [];
    for (let link = this.older; link !== this; link = link.older) blocks.push(link as Block);
    return blocks;
  }
}

export class Block extends Link {
  /** Zero while the bytes are not in wasm. */
  address = 0;
  evicted: ArrayBuffer | undefined = undefined;
  ring: Ring = nursery;
  /** The last call that used the block, which keeps it resident until that call ends. */
  call = -1;
  watched = false;
  readonly weight: number;

  constructor(
    readonly bytes: number,
    public owner: Owner | undefined,
  ) {
    super();
    this.weight = Math.min(Math.max(bytes, LEAST_WEIGHT), MOST_WEIGHT);
  }
}

export const nursery = new Ring();
const tenured = new Ring();
const returned = new Ring();
const finalizer = new FinalizationRegistry<Block>(leaveWasm);
let unweighed = 0;
/** A bit for each quarter of a 4 KB page in which a block of the call `quartersCall` starts. New blocks avoid them. */
let quartersInUse = 0;
let quartersCall = -1;
let evictions = 0;
export let evictedBytes = 0;
/** How much the budget for returned blocks has grown, because blocks evicted from it were needed yet again. */
let provenBytes = 0;

function link(block: Block): void {
  const { ring } = block;
  block.older = ring.older;
  block.newer = ring;
  ring.older.newer = block;
  ring.older = block;
}

function unlink(block: Block): void {
  block.older.newer = block.newer;
  block.newer.older = block.older;
}

function join(block: Block, ring: Ring): void {
  block.ring = ring;
  ring.bytes += block.bytes;
  ring.weight += block.weight;
  ring.count++;
  link(block);
}

function leave(block: Block): void {
  unlink(block);
  // An evicted block must not keep its old neighbours, and so their bytes, from being collected.
  block.older = block;
  block.newer = block;
  block.owner = undefined;
  block.ring.bytes -= block.bytes;
  block.ring.weight -= block.weight;
  block.ring.count--;
}

function leaveWasm(block: Block): void {
  leave(block);
  wasm.release(block.address, block.bytes);
  block.address = 0;
  if (block.watched) finalizer.unregister(block);
  block.watched = false;
}

function copyOut(block: Block, address: number): void {
  block.evicted = new ArrayBuffer(block.bytes);
  new Uint8Array(block.evicted).set(new Uint8Array(heap(), address, block.bytes));
  evictions++;
  evictedBytes += block.bytes;
}

function evict(block: Block): void {
  const { owner } = block;
  copyOut(block, block.address);
  leaveWasm(block);
  owner?.forgetRecipe();
}

/** A block that starts on the JavaScript heap, with a copy of the bytes at `address`. */
export function evictedCopy(address: number, bytes: number): Block {
  const block = new Block(bytes, undefined);
  copyOut(block, address);
  return block;
}

/** Evicts the least recently used blocks until the ring holds at most `bytes`. Spares those of the current call. */
function shrink(ring: Ring, bytes: number): void {
  while (ring.bytes > bytes && ring.coldest && ring.coldest.call !== currentCall) evict(ring.coldest);
}

export function evictBlocks(): void {
  begin();
  for (const ring of [nursery, tenured, returned]) shrink(ring, 0);
}

function makeRoomIn(ring: Ring, bytes: number): void {
  const { memoryBudget } = settings;
  const budget =
    ring === returned
      ? RETURNED_SHARE * memoryBudget + provenBytes
      : (ring === nursery ? NURSERY_SHARE : 1) * memoryBudget;
  shrink(ring, (memoryBudget === 0 ? 0 : Math.min(Math.max(budget, WORKING_SET * bytes), MOST_BUDGET)) - bytes);
}

function pin(block: Block): number {
  if (quartersCall !== currentCall) quartersInUse = 0;
  quartersCall = currentCall;
  quartersInUse |= 1 << ((block.address >> 10) & 3);
  block.call = currentCall;
  return block.address;
}

/** The budgets together may exceed wasm's memory. When it is full, the blocks most likely to be dead go first. */
function allocateEvicting(bytes: number): number {
  for (;;) {
    try {
      return allocate(bytes, quartersCall === currentCall ? quartersInUse : 0);
    } catch (error) {
      const ring = [tenured, nursery, returned].find(({ coldest }) => coldest && coldest.call !== currentCall);
      if (!ring || !(error instanceof OutOfMemory)) throw error;
      shrink(ring, ring.bytes - bytes);
    }
  }
}

function enterWasm(block: Block, ring: Ring): void {
  makeRoomIn(ring, block.bytes);
  block.address = allocateEvicting(block.bytes);
  join(block, ring);
  pin(block);
}

/** Makes an uninitialized block in the nursery, resident for the current call. */
export function newBlock(bytes: number, owner: Owner): Block {
  const block = new Block(bytes, owner);
  enterWasm(block, nursery);
  return block;
}

function restore(block: Block, owner: Owner): void {
  if (block.ring === returned) provenBytes += block.bytes;
  enterWasm(block, returned);
  new Uint8Array(heap(), block.address, block.bytes).set(new Uint8Array(block.evicted as ArrayBuffer));
  block.evicted = undefined;
  owner.ballast = undefined;
  watch(block, owner);
}

/** Makes the block resident for the current call, and gives its address. */
export function useBlock(block: Block, owner: Owner): number {
  if (block.address === 0) {
    restore(block, owner);
  } else if (block.newer !== block.ring) {
    unlink(block);
    link(block);
  }
  return pin(block);
}

/** Frees the block once `owner` has been garbage-collected, which saves evicting it. */
function watch(block: Block, owner: Owner): void {
  block.watched = true;
  finalizer.register(owner, block, block);
}

/** Moves a block out of the nursery. */
export function tenure(block: Block): void {
  const owner = block.owner as Owner;
  makeRoomIn(tenured, block.bytes);
  if (tenured.count >= MOST_TENURED) shrink(tenured, tenured.bytes - 1);
  leave(block);
  join(block, tenured);
  block.owner = owner;
  owner.forgetRecipe();
}

/**
 * Notes that a new block is one of a long-lived group of `total` bytes, such as a model's weights. If the group would
 * crowd the first budget, it starts in the second, which saves copying it out and back.
 */
export function settle(block: Block, total: number): void {
  const { memoryBudget } = settings;
  if (2 * total <= memoryBudget) return;
  const owner = block.owner as Owner;
  provenBytes = Math.max(provenBytes, total - RETURNED_SHARE * memoryBudget);
  makeRoomIn(returned, block.bytes);
  leave(block);
  join(block, returned);
  watch(block, owner);
}

/**
 * Registers the tenured blocks with the collector. That is slow, and useless until the event loop turns, so it waits.
 */
export function watchTenured(): void {
  for (const block of tenured.blocks()) {
    const { owner, bytes } = block;
    if (!owner) continue;
    block.owner = undefined;
    watch(block, owner);
    unweighed += bytes;
    if (unweighed < BALLAST_FROM) continue;
    owner.ballast = new ArrayBuffer(unweighed);
    unweighed = 0;
  }
}

export function freeBlock(block: Block, owner: Owner): void {
  if (block.address !== 0) leaveWasm(block);
  owner.ballast = undefined;
}

export function blockStatistics(): { blocks: number; blockBytes: number; evictions: number } {
  return {
    blocks: nursery.count + tenured.count + returned.count,
    blockBytes: nursery.bytes + tenured.bytes + returned.bytes,
    evictions,
  };
}
