// The graph of arrays' values. docs/architecture.md defines its terms.
//
// Handles share a Storage, which points to its current Buffer. A Buffer holds elements, or the Node that computes them,
// or both. A Node points straight to its inputs' Buffers, so writing to a Buffer that a Node reads must make a new one.
// References run only from results to inputs, so that an unused result can be garbage-collected.

import { type Block, freeBlock, nursery } from "../runtime/blocks.js";
import { type Slab, SMALL_BYTES } from "../runtime/slabs.js";
import { itemSize, type Type } from "./dtype.js";
import type { Layout } from "./layout.js";
import { epoch, type Tracer } from "./tracing.js";
import { Usage } from "./usage.js";

export type Bounds = readonly [low: number, high: number, areAttained?: boolean];

/** A view of a buffer. An `NdArray` is one. A node keeps its own copy, so that later writes do not affect it. */
export interface Snapshot {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly layout: Layout;
  readonly type: Type;
}

export type Input = Snapshot | number;

/** A rectangular part of an array. */
export interface Box {
  readonly origin: readonly number[];
  readonly shape: readonly number[];
}

/** Takes the addresses of the inputs and then of the results, and gives a Rust function's answer. */
export type Call = (...addresses: number[]) => number;

/** How a node is computed in wasm. bind.ts has the rest of a primitive. */
export interface Kernel<Parameters = unknown> {
  /** Fills `out`. The same inputs and parameters must give the same bits. */
  run(inputs: readonly Input[], parameters: Parameters, out: Snapshot): void;
  /** The work for each element of the result, where one addition costs 1. */
  cost(inputs: readonly Input[], parameters: Parameters, out: Layout): number;
  /** Asks Rust to store a plan for small arrays in `slot`, and gives whether it did. The message lists the arrays. */
  prepare?(slot: number, inputs: readonly Input[], parameters: Parameters): boolean;
  /** In place of `prepare`, for a kernel that needs only addresses. Its function then serves as the plan. */
  callFor?(parameters: Parameters): Call;
  /** Set for elementwise steps, chains of which run as one loop. */
  readonly fuses?: boolean;
  /** For a join: the box of the result that each input fills. It lets a loop read a pending join piece by piece. */
  boxes?(parameters: Parameters, out: Layout): Box[];
  /** Set if it can reach elements outside its arrays' layouts, as a gather does through its index arrays. */
  readonly readsAnywhere?: boolean;
}

/** The part of the GPU's interface that a buffer needs. device.ts has the rest. */
export interface Placement {
  /** The most arrays that one fused kernel reads. */
  readonly maxInputs: number;
  readonly recentResults: readonly Buffer[];
  run(buffer: Buffer, node: Node): void;
  /** Called once the node of `buffer` has run for the first time. */
  keepRecipe(buffer: Buffer): void;
  release(buffer: Buffer): void;
}

let walks = 0;

/** Gives a fresh mark, with which a walk over the graph tags the nodes that it has seen. */
export function startWalk(): number {
  walks = (walks + 1) & 0x3fffffff;
  return walks;
}

const MOST_COST = 2 ** 20;

/**
 * One call of a primitive. It is pending until it has run, and may then stay as the recipe for its result.
 *
 * Keep its numeric fields small integers. A larger number would change the hidden class of every node, and deoptimize
 * the code that uses them.
 */
export class Node<Parameters = unknown> {
  hasRun = false;
  isRunning = false;
  /** Whether it holds its inputs only as a recipe, which counts in their `recipes` and not their `references`. */
  isWeak = false;
  /** About how many kilobytes of other arrays it keeps alive. */
  pinned = 0;
  /** For a pending step: upper bounds on the steps and arrays of its program. Each literal counts as a step. */
  steps = 1;
  arrays = 0;
  /** How many other computations have used it, whether or not they have run. */
  uses = 0;
  /** Over the chain of recipes behind it: the work clock when the oldest ran, and the largest result in kilobytes. */
  since = 0;
  largest = 0;
  /** How often it has been recomputed in order to recompute something else. */
  replays = 0;
  /** The total weight that the nursery had dropped before this result, or -1 if the nursery did not drop it. */
  droppedAt = -1;
  /** Working space for one walk. */
  walk = -1;
  visits = 0;
  value = 0;

  /** `inputs` come from `capture`. */
  constructor(
    readonly kernel: Kernel<Parameters>,
    readonly inputs: readonly Input[],
    readonly parameters: Parameters,
    readonly layout: Layout,
    readonly type: Type,
    /** The kernel's cost for each element. */
    public cost: number = Math.min(kernel.cost(inputs, parameters, layout), MOST_COST) | 0,
  ) {}

  /** Makes its references to its inputs count as a recipe's. */
  weaken(): void {
    if (this.isWeak) return;
    this.isWeak = true;
    const { inputs } = this;
    for (let i = 0; i < inputs.length; i++) {
      const input = inputs[i];
      if (typeof input !== "number") input.buffer.recipes++;
    }
    for (let i = 0; i < inputs.length; i++) {
      const input = inputs[i];
      if (typeof input !== "number") input.buffer.release();
    }
  }

  releaseInputs(): void {
    const { inputs } = this;
    for (let i = 0; i < inputs.length; i++) {
      const input = inputs[i];
      if (typeof input === "number") continue;
      const { known } = input.buffer;
      if (known?.copy === this) known.copy = undefined;
      if (this.isWeak) input.buffer.releaseRecipe();
      else input.buffer.release();
    }
  }
}

/**
 * On the CPU a small buffer has a slab and no node. A large one is in one of four states:
 *
 * | State      | Block | Node        |
 * | ---------- | ----- | ----------- |
 * | pending    | no    | has not run |
 * | droppable  | yes   | has run     |
 * | dropped    | no    | has run     |
 * | checkpoint | yes   | none        |
 */
export class Buffer {
  /** How many holders may still need the elements: its storage, pending nodes and the gradient tape. */
  references = 1;
  /** How many recipes need the elements, only in order to recompute something. */
  recipes = 0;
  slab: Slab | undefined = undefined;
  address = 0;
  block: Block | undefined = undefined;
  node: Node | undefined = undefined;
  ballast: ArrayBuffer | undefined = undefined;
  /** Set for elements that are, or will be, on the GPU. */
  device: Placement | undefined = undefined;
  /** The device's record of the elements. Its `buffer` plays the part of `block`. */
  remote: { readonly buffer: unknown } | undefined = undefined;
  /** Known bounds on the elements, read as `type`. Kept for integers and `float16` weights, and cleared by a write. */
  bounds: { readonly type: Type; readonly range: Bounds } | undefined = undefined;
  /** Created by `usage` when there is first something to note. */
  known: Usage | undefined = undefined;
  /** Set inside `vmap` and `compile`, in place of the elements. */
  tracer: Tracer | undefined = undefined;
  /** The epoch in which its storage was made. See tracing.ts. */
  epoch = epoch;

  constructor(readonly bytes: number) {}

  get usage(): Usage {
    this.known ??= new Usage(this.bytes);
    return this.known;
  }

  get isOnGpu(): boolean {
    return this.device !== undefined || this.tracer?.isOnGpu === true;
  }

  /** Whether it is pending or dropped. */
  get isMissing(): boolean {
    return this.node !== undefined && this.block === undefined && this.remote?.buffer === undefined;
  }

  /** Its node, if that is an elementwise step that has not run. */
  get pendingStep(): Node<number> | undefined {
    const { node } = this;
    return node !== undefined && !node.hasRun && node.kernel.fuses ? (node as Node<number>) : undefined;
  }

  /** How many nodes, recipes and tape entries refer to it. */
  get readers(): number {
    return this.references + this.recipes - 1;
  }

  release(): void {
    if (--this.references > 0) return;
    if (this.recipes === 0) this.destroy();
    else if (this.node === undefined) this.releaseFromRecipes();
    else if (this.node.hasRun) this.dropBytes();
    else this.node.weaken();
  }

  releaseRecipe(): void {
    if (--this.recipes === 0 && this.references === 0) this.destroy();
  }

  private destroy(): void {
    this.dropBytes();
    this.tracer?.release();
    this.forgetRecipe();
  }

  dropBytes(): void {
    if (this.block) freeBlock(this.block, this);
    this.block = undefined;
    this.device?.release(this);
    this.known?.unshare();
  }

  /** Makes it a checkpoint, unless it is being destroyed. */
  forgetRecipe(): void {
    const { node } = this;
    if (node?.isRunning) return;
    this.node = undefined;
    if (node) retire(node);
  }

  /** If the user freed this buffer, turns the results that read it into checkpoints, unless they are much larger. */
  private releaseFromRecipes(): void {
    if (!this.known?.isFreed || this.bytes <= SMALL_BYTES) return;
    for (const owner of this.device?.recentResults ?? nursery.blocks().map(({ owner }) => owner as Buffer)) {
      if (this.recipes === 0) return;
      const { node, isMissing, bytes } = owner;
      if (node?.isWeak && !isMissing && bytes <= 4 * this.bytes && reads(node, this)) owner.forgetRecipe();
    }
  }
}

const retiring: Node[] = [];
let isRetiring = false;

/** Releases a node's inputs. It uses a queue, because recursing along a long chain would overflow the stack. */
function retire(node: Node): void {
  retiring.push(node);
  if (isRetiring) return;
  isRetiring = true;
  for (let next = retiring.pop(); next; next = retiring.pop()) next.releaseInputs();
  isRetiring = false;
}

/** Whether a node reads `buffer`, directly or through values that exist only as part of its recipe. */
function reads(root: Node, buffer: Buffer): boolean {
  const [waiting, walk] = [[root], startWalk()];
  for (const node of waiting) {
    for (const input of node.inputs) {
      if (typeof input === "number") continue;
      if (input.buffer === buffer) return true;
      const { references, isMissing, node: inner } = input.buffer;
      if (references > 0 || !isMissing || !inner || inner.walk === walk) continue;
      inner.walk = walk;
      waiting.push(inner);
    }
  }
  return false;
}

export class Storage {
  handles = 0;
  /** A small buffer is left to the collector, so its handles need no counting. */
  readonly counted: boolean;

  constructor(public buffer: Buffer) {
    this.counted = buffer.bytes > SMALL_BYTES || buffer.device !== undefined;
  }
}

/** The first byte of its buffer that a view reaches. */
export function startOf({ offset, layout, type }: Snapshot): number {
  return (offset + layout.lowest) * itemSize(type);
}

/** The byte after the last that a view reaches. */
export function endOf({ offset, layout, type }: Snapshot): number {
  return (offset + layout.highest + 1) * itemSize(type);
}

/**
 * Takes a snapshot of an array, which later writes will not change. Set `anywhere` if the reader goes beyond its
 * layout.
 */
export function capture(array: Snapshot, anywhere = false): Snapshot {
  const { buffer, offset, layout, type } = array;
  // Track the range that is read. A buffer with no `Usage` counts as read everywhere.
  if (buffer.bytes > SMALL_BYTES && (buffer.known !== undefined || !(anywhere || isWhole(array)))) {
    const { usage } = buffer;
    const start = anywhere ? 0 : startOf(array);
    const end = anywhere ? buffer.bytes : endOf(array);
    const isFirst = buffer.readers === 0;
    if (isFirst || start < usage.readStart) usage.readStart = start;
    if (isFirst || end > usage.readEnd) usage.readEnd = end;
  }
  buffer.references++;
  return { buffer, offset, layout, type };
}

/** Replaces each array in `inputs` by its capture. */
export function captureAll(inputs: Input[], anywhere = false): Input[] {
  for (let i = 0; i < inputs.length; i++) {
    const input = inputs[i];
    if (typeof input !== "number") inputs[i] = capture(input, anywhere);
  }
  return inputs;
}

/** Whether a view is all of its buffer, in order. */
export function isWhole({ buffer, layout, type }: Snapshot): boolean {
  return layout.isContiguous && layout.size * itemSize(type) === buffer.bytes;
}
