// PyTorch-style gradients on the same tape: leaves stay tracked, and accumulate their gradients.

import { isComplex } from "../core/dtype.js";
import { recorder, type Variable } from "../core/interceptor.js";
import { showShape } from "../core/layout.js";
import { materialize } from "../core/materialize.js";
import type { NdArray } from "../core/ndarray.js";
import { convert, copy, filledBeside } from "../core/step.js";
import { anyTracked, isTracked, link, nodeOf, withRecording } from "../core/tape.js";
import type { TapeNode } from "../core/tape-node.js";
import { Recording } from "../core/tape-node.js";
import { epoch, recordingSince } from "../core/tracing.js";
import { noteTrackingChange } from "../core/tracking.js";
import { flag } from "../core/values.js";
import { broadcast, view } from "../core/views.js";
import { write } from "../core/write.js";
import { add } from "../ops/elementwise/arithmetic.js";
import { backpropagate, NAMED_VIEW, type Seed, tracked } from "./backward.js";
import { LeafGradient } from "./leaf-gradient.js";

const FOR_GOOD = new Recording();

/** Holds a leaf's accumulated gradient. */
export class Leaf implements Variable {
  private total: LeafGradient | undefined = undefined;
  private readonly epoch = epoch;
  /** The earlier gradient, saved when a function that `compile` is recording replaces it. */
  private before: [LeafGradient | undefined] | undefined = undefined;

  /** `undefined` once the user has disposed of it. */
  private get current(): LeafGradient | undefined {
    return this.total?.isDisposed ? undefined : this.total;
  }

  private get isUntouchedByRecording(): boolean {
    return this.epoch < recordingSince && !this.before;
  }

  get gradient(): LeafGradient | undefined {
    const { current } = this;
    if (this.isUntouchedByRecording) recorder?.requires(() => this.current === current);
    return current;
  }

  assign(array: NdArray | undefined): void {
    if (this.isUntouchedByRecording) {
      this.before = [this.total];
      recorder?.assigns(this);
    } else this.current?.retire();
    this.total = array && new LeafGradient(view(array));
  }

  undo(): NdArray | undefined {
    const left = this.current?.array;
    [this.total, this.before] = [this.before?.[0], undefined];
    return left;
  }

  collect(gradient: NdArray): void {
    const total = this.gradient?.array;
    // A sum that is itself recorded, as under `createGraph`, cannot be made in place.
    if (total && anyTracked([total, gradient])) this.assign(materialize(add(total, gradient)));
    else if (total) write(total, add(total, gradient), true);
    // Computed now: a pending gradient would keep its operands alive, so updating one of them would have to copy it.
    else this.assign(materialize(copy(gradient)));
  }
}

export function leafOf(node: TapeNode | undefined): Leaf | undefined {
  return node?.detail instanceof Leaf ? node.detail : undefined;
}

function beforeTrackingChange(array: NdArray): void {
  recorder?.checkOwn(array);
  noteTrackingChange(array.storage);
}

export function stopRequiringGradient(array: NdArray): void {
  beforeTrackingChange(array);
  array.node = undefined;
}

/** Makes `array` itself a leaf. */
export function requireGradient(array: NdArray): void {
  beforeTrackingChange(array);
  const leaf = tracked(array, FOR_GOOD, new Leaf());
  if (leaf.storage !== array.storage) throw new TypeError("an expanded tensor cannot be a leaf; clone it first");
  array.node = leaf.node;
}

/** Gives a view its own node, so that its gradient can be asked for later. Views of it would otherwise bypass it. */
export function named(array: NdArray): NdArray {
  if (array.node?.rule === "view" && isTracked(array)) link(array, "identity", [array.node], NAMED_VIEW);
  return array;
}

/** What `backward` and `autograd.grad` take by name. */
export interface GraphOptions {
  /** Whether to keep the graph for another pass. The default is `createGraph`. */
  retainGraph?: boolean;
  /** Whether to record the pass, so that the gradients can be differentiated. */
  createGraph?: boolean;
}

export function requiredNode(array: NdArray): TapeNode {
  const node = nodeOf(array);
  if (!node) throw new TypeError("the tensor does not require a gradient; call requiresGrad_ on what it is made from");
  return node;
}

/** The starting point of a backward pass. `gradient` may be left out if `output` is one number. */
export function seedOf(output: NdArray, gradient: NdArray | undefined): Seed {
  const [end, { layout, type }] = [requiredNode(output), output];
  if (!gradient && layout.size !== 1)
    throw new RangeError(`shape ${showShape(layout.shape)} is not one number; pass a gradient, or sum it`);
  if (!gradient && isComplex(type))
    throw new TypeError("the result is complex; pass a gradient, or take its real part");
  const value = gradient ? broadcast(convert(gradient, type), layout.shape) : 1;
  return [end, filledBeside(output, layout.contiguous, value, type)];
}

/** Runs a backward pass under `options`, which say whether it is recorded, and whether `isDone` frees the graph. */
export function withGraph<T>(options: GraphOptions, body: (isDone: () => boolean) => T): T {
  const creates = flag(options.createGraph, "createGraph");
  const retains = flag(options.retainGraph, "retainGraph", creates);
  return withRecording(creates, () => body(() => !retains));
}

/** Adds to the gradient of every leaf that `output` depends on. */
export function backward(output: NdArray, gradient: NdArray | undefined, options: GraphOptions = {}): void {
  withGraph(options, (isDone) => {
    const pass = { wanted: (node: TapeNode) => leafOf(node) !== undefined, earliest: 0, isDone };
    for (const [node, total] of backpropagate([seedOf(output, gradient)], pass)) leafOf(node)?.collect(total);
  });
}
