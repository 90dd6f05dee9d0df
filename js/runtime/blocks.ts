// Wasm memory as a cache of arrays' bytes.
//
// The garbage collector reports nothing during synchronous code, so a block cannot wait to hear that its array is
// dead. When blocks pass their budget, the coldest is copied to an ArrayBuffer that only its array refers to. If the
// array is dead, the collector takes both; if it is used again, the bytes are copied back.

import { settings } from "./settings.js";
import { SMALL_BYTES } from "./small.js";
import { heap, OutOfMemory, refreshViews, wasm } from "./wasm.js";

/** Blocks that came back have proved to be alive, and get a budget of their own, this many times the first. */
const RETURNED_SHARE = 8;
/** A budget stretches to hold this many of the block being placed, as a chain of operations needs. */
const WORKING_SET = 4;
const MOST_BUDGET = 3 * 2 ** 30;
const BALLAST_FROM = 2 ** 16;
const SPARE_BALLASTS = 4;
const MOST_SPARES = 16;

/** What refers to a block. The block never refers back. */
export interface Owner {
  /** An untouched buffer of the block's size, which makes the collector feel its weight and come sooner. */
  ballast: ArrayBuffer | undefined;
}

class Link {
  older: Link = this;
  newer: Link = this;
}

/** A ring of resident blocks; `newer` of the ring itself is the least recently used. */
class Ring extends Link {
  bytes = 0;
  count = 0;
}

export class Block extends Link {
  /** Zero while the bytes are not in wasm. */
  address = 0;
  /** The evicted bytes. */
  buffer: ArrayBuffer | undefined = undefined;
  ring: Ring = fresh;
  /** The last call that used the block, which keeps it resident until that call ends. */
  call = -1;
  watched = false;

  constructor(readonly bytes: number) {
    super();
  }
}

const fresh = new Ring();
const returned = new Ring();
const finalizer = new FinalizationRegistry<Block>(leaveWasm);
const spareBallasts: ArrayBuffer[] = [];
let currentCall = 0;
/** A bit for each quarter of a page in which one of the current call's blocks starts. */
let quartersInUse = 0;
let evictions = 0;

export function startCall(): void {
  currentCall++;
  quartersInUse = 0;
}

/** The addresses of a few freed small blocks, by their size in the 64 bytes that Rust rounds to. Reuse saves two calls. */
const spares = Array.from({ length: SMALL_BYTES / 64 + 1 }, (): number[] => []);

function sparesOf(bytes: number): number[] | undefined {
  return bytes <= SMALL_BYTES ? spares[(bytes + 63) >> 6] : undefined;
}

function giveBack(address: number, bytes: number): void {
  const list = sparesOf(bytes);
  if (list && list.length < MOST_SPARES) list.push(address);
  else wasm.release(address, bytes);
}

function link(block: Block): void {
  const { ring } = block;
  block.older = ring.older;
  block.newer = ring;
  ring.older.newer = block;
  ring.older = block;
  block.call = currentCall;
  quartersInUse |= 1 << ((block.address >> 10) & 3);
}

function unlink(block: Block): void {
  block.older.newer = block.newer;
  block.newer.older = block.older;
}

function leaveWasm(block: Block): void {
  unlink(block);
  // An evicted block must not keep its old neighbours, and so their bytes, from being collected.
  block.older = block;
  block.newer = block;
  block.ring.bytes -= block.bytes;
  block.ring.count--;
  giveBack(block.address, block.bytes);
  block.address = 0;
  if (block.watched) finalizer.unregister(block);
  block.watched = false;
}

function evict(block: Block): void {
  block.buffer = new ArrayBuffer(block.bytes);
  new Uint8Array(block.buffer).set(new Uint8Array(heap(), block.address, block.bytes));
  leaveWasm(block);
  evictions++;
}

/** Evicts the ring's coldest blocks, but none of the current call's, until it holds at most `bytes`. */
function shrink(ring: Ring, bytes: number): void {
  while (ring.bytes > bytes && ring.newer instanceof Block && ring.newer.call !== currentCall) evict(ring.newer);
}

export function evictAll(): void {
  startCall();
  shrink(fresh, 0);
  shrink(returned, 0);
  for (const [lines, list] of spares.entries()) for (const address of list.splice(0)) wasm.release(address, 64 * lines);
}

function enterWasm(block: Block, ring: Ring): void {
  const budget = settings.memoryBudget * (ring === returned ? RETURNED_SHARE : 1);
  const stretched = budget === 0 ? 0 : Math.min(Math.max(budget, WORKING_SET * block.bytes), MOST_BUDGET);
  shrink(ring, stretched - block.bytes);
  block.address = sparesOf(block.bytes)?.pop() ?? wasm.allocate(block.bytes, quartersInUse);
  refreshViews();
  if (block.address === 0) throw new OutOfMemory();
  block.ring = ring;
  ring.bytes += block.bytes;
  ring.count++;
  link(block);
}

/** Makes an uninitialized block, resident for the current call. */
export function newBlock(bytes: number): Block {
  const block = new Block(bytes);
  enterWasm(block, fresh);
  return block;
}

/** Makes the block resident for the current call, and gives its address. */
export function useBlock(block: Block, owner: Owner): number {
  if (block.address !== 0) {
    unlink(block);
    link(block);
    return block.address;
  }
  enterWasm(block, returned);
  new Uint8Array(heap(), block.address, block.bytes).set(new Uint8Array(block.buffer as ArrayBuffer));
  block.buffer = undefined;
  owner.ballast = undefined;
  watchBlock(block, owner);
  return block.address;
}

/** Frees a resident block once `owner` is collected and the event loop turns, which spares it an eviction. */
export function watchBlock(block: Block, owner: Owner): void {
  if (block.watched || block.address === 0) return;
  block.watched = true;
  finalizer.register(owner, block, block);
  if (block.bytes >= BALLAST_FROM && block.ring === fresh) {
    const spare = spareBallasts.findIndex((ballast) => ballast.byteLength === block.bytes);
    owner.ballast = spare < 0 ? new ArrayBuffer(block.bytes) : spareBallasts.splice(spare, 1)[0];
  }
}

export function freeBlock(block: Block, owner: Owner): void {
  if (block.address !== 0) leaveWasm(block);
  // A program that disposes its arrays has no garbage, and should not be pressed to collect any.
  if (owner.ballast && spareBallasts.push(owner.ballast) > SPARE_BALLASTS) spareBallasts.shift();
  owner.ballast = undefined;
}

export function blockStatistics(): { blocks: number; blockBytes: number; evictions: number } {
  return { blocks: fresh.count + returned.count, blockBytes: fresh.bytes + returned.bytes, evictions };
}
