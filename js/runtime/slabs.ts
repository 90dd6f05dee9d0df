// Small arrays are allocated side by side in slabs of wasm memory, which are reused in turn.
//
// Before a slab is reused, its bytes are saved in a JavaScript list that only its arrays refer to. If they are all
// dead, the collector takes the list. An array that is used again is copied to the newest slab. In Chromium, a plain
// list costs a tenth as much as an ArrayBuffer, whose memory is never in the cache.

import { currentCall } from "./message.js";
import { allocate, floats, wasm, words } from "./wasm.js";

export const SMALL_BYTES = 2048;

/** A live array keeps its whole slab alive, so slabs are small: room for this many of the pool's largest arrays. */
const ARRAYS_IN_SLAB = 4;
const SLABS_IN_BATCH = 32;

export class Slab {
  /** Where the next array goes. */
  end: number;
  /** The last call that used the slab, which keeps it in wasm until that call ends. */
  call = -1;
  /** Its bytes, once it has left wasm: as floats, or as 32-bit words if `hasWords`. */
  saved: number[] | undefined = undefined;
  hasWords = false;

  constructor(
    readonly start: number,
    readonly limit: number,
  ) {
    this.end = start;
  }
}

/** What lives in a slab. */
export interface Tenant {
  readonly bytes: number;
  slab: Slab | undefined;
  address: number;
}

/** Gives `undefined` if there is a NaN, because a list would not keep its exact bits. */
function listFloats(first: number, count: number): number[] | undefined {
  const heap = floats;
  const list = new Array<number>(count);
  for (let i = 0; i < count; i++) {
    const value = heap[first + i];
    if (Number.isNaN(value)) return undefined;
    list[i] = value;
  }
  return list;
}

function listWords(first: number, count: number): number[] {
  const heap = words;
  const list = new Array<number>(count);
  for (let i = 0; i < count; i++) list[i] = heap[first + i];
  return list;
}

function save(slab: Slab): void {
  const bytes = slab.end - slab.start;
  const list = listFloats(slab.start >>> 3, bytes >> 3);
  slab.hasWords = list === undefined;
  slab.saved = list ?? listWords(slab.start >>> 2, bytes >> 2);
}

/** The slabs for arrays up to one size. */
class Pool {
  newest = new Slab(0, -1);
  private readonly slabBytes: number;
  private slabs: Slab[] = [];
  private position = 0;

  constructor(largest: number) {
    this.slabBytes = ARRAYS_IN_SLAB * largest;
  }

  private grow(): void {
    const { slabBytes, slabs } = this;
    const start = allocate(SLABS_IN_BATCH * slabBytes, 0);
    this.position = slabs.length;
    for (let i = 0; i < SLABS_IN_BATCH; i++) slabs.push(new Slab(start + i * slabBytes, start + (i + 1) * slabBytes));
  }

  /** Empties the oldest slab that the current call does not use. */
  advance(): Slab {
    const { slabs } = this;
    for (let tried = 0; ; tried++) {
      if (tried === slabs.length) this.grow();
      const position = this.position;
      const old = slabs[position];
      this.position = position + 1 === slabs.length ? 0 : position + 1;
      if (old.call === currentCall) continue;
      save(old);
      this.newest = new Slab(old.start, old.limit);
      slabs[position] = this.newest;
      return this.newest;
    }
  }

  evict(): void {
    this.slabs.forEach(save);
    for (let i = 0; i < this.slabs.length; i += SLABS_IN_BATCH)
      wasm.release(this.slabs[i].start, SLABS_IN_BATCH * this.slabBytes);
    this.slabs = [];
    this.newest = new Slab(0, -1);
  }
}

const [TINY, MIDDLING] = [SMALL_BYTES / 16, SMALL_BYTES / 4];
const pools = [new Pool(TINY), new Pool(MIDDLING), new Pool(SMALL_BYTES)];

/** Gives `tenant` uninitialized room, which stays in wasm for the current call. */
export function placeInSlab(tenant: Tenant): number {
  const bytes = (tenant.bytes + 7) & ~7;
  const pool = pools[bytes <= TINY ? 0 : bytes <= MIDDLING ? 1 : 2];
  const slab = pool.newest.end + bytes > pool.newest.limit ? pool.advance() : pool.newest;
  const address = slab.end;
  slab.end = address + bytes;
  slab.call = currentCall;
  tenant.slab = slab;
  tenant.address = address;
  return address;
}

function restore(tenant: Tenant, { saved, hasWords, start }: Slab): number {
  const offset = tenant.address - start;
  const address = placeInSlab(tenant);
  const shift = hasWords ? 2 : 3;
  const heap = hasWords ? words : floats;
  const count = ((tenant.bytes + 7) & ~7) >> shift;
  for (let i = 0; i < count; i++) heap[(address >>> shift) + i] = (saved as number[])[(offset >> shift) + i];
  return address;
}

/** Brings `tenant`, whose slab is `slab`, into wasm for the current call, and gives its address. */
export function useSlab(tenant: Tenant, slab: Slab): number {
  if (slab.saved !== undefined) return restore(tenant, slab);
  slab.call = currentCall;
  return tenant.address;
}

export function evictSlabs(): void {
  for (const pool of pools) pool.evict();
}
