// Writing into arrays that already exist.
//
// Whatever reads a buffer must go on seeing its old values. So a write happens in place only if nothing else reads
// that part. Otherwise it is a node: the storage moves to a new buffer, which is the old one with a part replaced.

import type { Block } from "../runtime/blocks.js";
import { evictedCopy, nursery } from "../runtime/blocks.js";
import { begin } from "../runtime/message.js";
import { SMALL_BYTES } from "../runtime/slabs.js";
import { check, wasm } from "../runtime/wasm.js";
import { addressOf, addressToFill, putView } from "./call.js";
import { deviceOf } from "./device.js";
import { dtypeName, itemSize, strong, type Type, typeName } from "./dtype.js";
import {
  Buffer,
  captureAll,
  endOf,
  type Input,
  isWhole,
  type Kernel,
  Node,
  type Snapshot,
  type Storage,
  startOf,
} from "./graph.js";
import { interceptorOf } from "./interceptor.js";
import { checkBroadcastsTo, Layout } from "./layout.js";
import { free } from "./lifetime.js";
import { compute, materialize, materializeBuffer } from "./materialize.js";
import type { NdArray, Operand } from "./ndarray.js";
import type { Operation } from "./operation.js";
import { castTo } from "./operation.js";
import { coincide, stepToFuse } from "./program.js";
import { checkPromotion, commonTypeOfPair } from "./signature.js";
import { detachedCopy, STEP, throughCopy } from "./step.js";
import { checkNotTracked } from "./tape.js";
import { isTraced } from "./tracing.js";

/** An array that is written this many times in a row is clearly alive, so it no longer needs a recipe. */
const MOST_UPDATES = 12;
const NOTHING = Layout.of([0]);

/** A kernel that changes an existing array, and the part of a buffer that it is given. */
interface Update {
  readonly kernel: Kernel;
  readonly parameters: unknown;
  readonly offset: number;
  readonly layout: Layout;
  readonly type: Type;
  /** Whether the part's old values are the kernel's first input. */
  readonly accumulates: boolean;
}

/** Copies `from`, except for the part `hole`, if there is one. */
function copyAround(from: Buffer, to: Buffer, hole?: Update): void {
  begin();
  const source = addressOf(from);
  const target = addressToFill(to);
  putView(target + (hole ? hole.offset * itemSize(hole.type) : 0), hole?.type ?? 0, hole?.layout ?? NOTHING);
  check(wasm.copyAround(source, target, from.bytes));
}

/** Its inputs are the whole of the old buffer, and then those of the update. */
const UPDATE: Kernel<Update> = {
  run(inputs, update, { buffer }) {
    const { kernel, parameters, offset, layout, type, accumulates } = update;
    const old = materialize(inputs[0] as Snapshot).buffer;
    const takesOver = old.readers === 0 && old.node !== undefined && old.block?.ring === nursery;
    if (takesOver) {
      // Nothing else reads the old values, and they can be computed again.
      buffer.block = old.block as Block;
      buffer.block.owner = buffer;
      old.block = undefined;
    } else {
      copyAround(old, buffer, kernel === STEP ? update : undefined);
    }
    const own = inputs.slice(accumulates ? 0 : 1);
    if (accumulates) own[0] = { buffer: takesOver ? buffer : old, offset, layout, type };
    kernel.run(own, parameters, { buffer, offset, layout, type });
  },
  cost: (inputs, { kernel, parameters, layout }) => kernel.cost(inputs.slice(1), parameters, layout),
};

export function checkWritable(target: NdArray): void {
  if (target.readOnly) throw new TypeError("the array is a read-only view; write to a copy of it");
  checkNotTracked(target);
}

export function prepareTarget(target: NdArray): void {
  checkWritable(target);
  prepareStorage(target.storage);
}

/** Readies a storage to be written in place, by moving it to a copy if anything else reads it. */
export function prepareStorage(storage: Storage): void {
  const old = storage.buffer;
  materializeBuffer(old);
  if (old.readers === 0) {
    old.bounds = undefined;
    old.forgetRecipe();
    return;
  }
  const buffer = new Buffer(old.bytes);
  copyAround(old, buffer);
  if (old.block) buffer.usage.isVolatile = true;
  buffer.epoch = old.epoch;
  storage.buffer = buffer;
  old.release();
}

/** Moves an array that is probably dead to the JavaScript heap. Nodes that read its old buffer keep that one. */
export function park(array: NdArray): void {
  const { storage, buffer: old } = array;
  if (old.bytes <= SMALL_BYTES || old.device || isTraced(old) || array.scope.closed) return;
  materialize(array);
  begin();
  const buffer = new Buffer(old.bytes);
  buffer.epoch = old.epoch;
  buffer.block = evictedCopy(addressOf(old), old.bytes);
  storage.buffer = buffer;
  old.usage.isFreed = true;
  old.release();
}

/** Moves the storage of `target` to the result of a node, which runs now. */
function replace(target: NdArray, node: Node): Buffer {
  const { storage } = target;
  const old = storage.buffer;
  const buffer = new Buffer(old.bytes);
  buffer.node = node;
  buffer.epoch = old.epoch;
  buffer.usage.isVolatile = old.usage.isVolatile;
  // If the node reads the old buffer, its own reference keeps that alive in case the write fails.
  const isRead = node.kernel === UPDATE && (node.inputs[0] as Snapshot).buffer === old;
  if (isRead) old.release();
  try {
    compute(buffer);
  } catch (error) {
    if (isRead) old.references++;
    buffer.release();
    throw error;
  }
  storage.buffer = buffer;
  if (!isRead) old.release();
  return buffer;
}

/** All of a buffer, as elements of `type`. */
function wholeOf(buffer: Buffer, type: Type): Snapshot {
  return throughCopy({ buffer, offset: 0, layout: Layout.of([buffer.bytes / itemSize(type)]), type });
}

/** Whether writing `target` could change an element of `input` before it is read. */
export function clashes(input: Input, target: Snapshot, anywhere: boolean): boolean {
  if (typeof input === "number" || input.buffer !== target.buffer) return false;
  return anywhere || (startOf(input) < endOf(target) && startOf(target) < endOf(input) && !coincide(input, target));
}

/** Runs `kernel` on the target's own buffer. First copies any operand that it would overwrite before reading. */
function updateInPlace<P>(target: NdArray, kernel: Kernel<P>, operands: readonly Operand[], parameters: P): void {
  const anywhere = kernel.readsAnywhere === true;
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (typeof operand === "number") continue;
    if (operand.buffer.pendingStep?.inputs.some((input) => clashes(input, target, anywhere))) materialize(operand);
    if (!clashes(operand, target, anywhere)) continue;
    const apart = detachedCopy(operand);
    updateInPlace(
      target,
      kernel,
      operands.map((each) => (each === operand ? apart : each)),
      parameters,
    );
    free(apart);
    return;
  }
  kernel.run(operands, parameters, target);
}

function isPartOf(operand: Operand, buffer: Buffer): operand is NdArray {
  return typeof operand !== "number" && operand.buffer === buffer;
}

/** Whether copying a view costs little beside copying its whole buffer. */
function isSmallPart(view: NdArray): boolean {
  return view.nbytes <= SMALL_BYTES || 32 * view.nbytes <= view.buffer.bytes;
}

function updateAsNode<P>(target: NdArray, kernel: Kernel<P>, operands: readonly Operand[], parameters: P): Buffer {
  const { buffer: old, offset, layout, type } = target;
  const accumulates = operands.length > 1 && operands[0] === target && kernel === STEP;
  if (kernel === STEP && !accumulates && isWhole(target))
    return replace(target, new Node(kernel, captureAll(operands.slice()), parameters, layout.contiguous, type));
  const whole = wholeOf(old, type);
  const inputs: Input[] = accumulates ? operands.slice() : [whole, ...operands];
  inputs[0] = whole;
  for (let i = 1; i < inputs.length; i++) {
    // A small part of the old buffer is copied, so that the node need not read that.
    const operand = inputs[i] as Operand;
    if (isPartOf(operand, old) && isSmallPart(operand)) inputs[i] = detachedCopy(operand);
  }
  const part = { kernel, parameters, offset, layout, type, accumulates };
  return replace(target, new Node(UPDATE, captureAll(inputs), part, whole.layout, type));
}

/** Whether an update can keep the target's recipe without copying much for it. */
function isCheapAsNode(target: NdArray, kernel: Kernel, operands: readonly Operand[], excused: number): boolean {
  // A node that reads the old buffer cannot take over its block.
  let readsItself = excused > 0;
  for (let i = kernel === STEP ? operands.length - 1 : 0; i < operands.length; i++) {
    const operand = operands[i];
    readsItself ||= isPartOf(operand, target.buffer) && !isSmallPart(operand);
  }
  return !readsItself || (!kernel.readsAnywhere && 2 * target.nbytes >= target.buffer.bytes);
}

/**
 * Runs `kernel` to change `target`. `excused` counts references to its buffer that can be ignored, because they belong
 * to a pending step that this write consumes.
 */
export function update<P>(
  target: NdArray,
  kernel: Kernel<P>,
  operands: readonly Operand[],
  parameters: P,
  excused = 0,
): void {
  const old = target.buffer;
  if (old.bytes <= SMALL_BYTES) {
    prepareTarget(target);
    updateInPlace(target, kernel, operands, parameters);
    return;
  }
  checkWritable(target);
  const overwrites = kernel === STEP && isWhole(target);
  if (old.isMissing && !overwrites && wholeOf(old, target.type).buffer === old) materialize(target);
  const { usage } = old;
  const isRead =
    old.readers > excused &&
    (kernel.readsAnywhere || (startOf(target) < usage.readEnd && usage.readStart < endOf(target)));
  const keepsRecipe =
    old.node !== undefined &&
    old.readers === excused &&
    usage.updates < MOST_UPDATES &&
    isCheapAsNode(target, kernel, operands, excused);
  if (isRead || keepsRecipe || old.isMissing) {
    const next = updateAsNode(target, kernel, operands, parameters).usage;
    next.updates = isRead ? 0 : usage.updates + 1;
    next.isVolatile ||= isRead && !overwrites;
  } else {
    old.bounds = undefined;
    old.forgetRecipe();
    updateInPlace(target, kernel, operands, parameters);
  }
}

/** Prepares the operand of a step that writes to `target`. Gives its pending step if that will be fused. */
function readied(value: NdArray, target: NdArray): Node | undefined {
  const step = value.layout.size === target.layout.size && !value.buffer.device ? stepToFuse(value) : undefined;
  if (!step) materialize(value);
  return step;
}

/** Does `target = operation(target, operand)` with no temporary array. Both must be untracked and in wasm. */
export function accumulate(target: NdArray, operation: Operation, operand: Operand): void {
  if (typeof operand !== "number") readied(operand, target);
  update(materialize(target), STEP, [target, operand], operation);
}

/**
 * Casts `value` as `astype` does and broadcasts it into `target`, as if it had been copied first.
 * If `consumes`, the value is a temporary that nothing else refers to, and is freed.
 */
export function write(target: NdArray, value: NdArray, consumes = false): void {
  checkBroadcastsTo(value.layout.shape, target.layout.shape);
  checkNotTracked(value);
  const interceptor = interceptorOf([target, value]);
  const device = target.buffer.device && deviceOf([target]);
  if (interceptor) {
    checkNotTracked(target);
    interceptor.write(target, value);
  } else if (device) {
    device.write(target, value);
  } else if (target.layout.size === 0) {
    checkWritable(target);
  } else {
    const step = readied(value, target);
    let excused = 0;
    if (consumes && step && value.buffer.readers === 0)
      for (const input of step.inputs) excused += +(typeof input !== "number" && input.buffer === target.buffer);
    update(target, STEP, [value], castTo(target.type), excused);
  }
  if (consumes) free(value);
}

/** Throws unless `value` needs no wider dtype than the target's own. `verb` says where the value came from. */
export function checkStorable(target: NdArray, value: NdArray, verb: () => string): void {
  const common = commonTypeOfPair(strong(target.type), value.argument);
  if (strong(common) !== strong(target.type)) {
    const names = `${dtypeName(target.type)}, but ${verb()} gives ${typeName(common)}`;
    throw new TypeError(`the target is ${names}; convert one with astype`);
  }
  checkPromotion(value, target.type);
}

/** Writes `value` if `checkStorable` lets it. */
export function store(target: NdArray, value: NdArray, verb: () => string, consumes: boolean): NdArray {
  checkStorable(target, value, verb);
  write(target, value, consumes);
  return target;
}
