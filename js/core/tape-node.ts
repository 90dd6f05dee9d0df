// The gradient tape's record of one primitive.

import type { Type } from "./dtype.js";
import type { Snapshot } from "./graph.js";
import type { Layout } from "./layout.js";
import type { Tracer } from "./tracing.js";

/**
 * The tape of one call of `grad`, or the permanent one for tensors. Once it closes, its arrays are no longer tracked.
 */
export class Recording {
  private static count = 0;
  /** An earlier recording outlasts a later one. */
  readonly order = Recording.count++;
  closed = false;

  /** `nodes` lists what to release on closing, for a recording that will close. */
  constructor(readonly nodes?: TapeNode[]) {}

  /** Closes it, and releases what its nodes saved. */
  release(): void {
    this.closed = true;
    for (const node of this.nodes?.splice(0) ?? []) node.release();
  }
}

/** An array as it was when recorded. Holding its buffer makes a later write go to a copy. */
export interface Saved extends Snapshot {
  readonly node: TapeNode | undefined;
}

/**
 * One result on the tape: the layout and dtype that its gradient must have, and the rule that passes it to the inputs.
 */
export class TapeNode {
  private static count = 0;
  readonly order = TapeNode.count++;
  readonly layout: Layout;
  readonly offset: number;
  readonly type: Type;
  readonly onGpu: boolean;
  readonly tracer: Tracer | undefined;
  /** The operands and then the result, for a rule that needs values. `undefined` once released. */
  saved: (Saved | number)[] | undefined = [];
  isReleased = false;
  /**
   * The outermost call of `grad` whose argument this depends on. If it also depends on a leaf tensor, that is not
   * `recording`.
   */
  grad: Recording | undefined = undefined;

  constructor(
    result: Snapshot,
    readonly recording: Recording,
    readonly rule: string,
    /** One for each operand; `undefined` where no gradient is wanted. */
    readonly inputs: readonly (TapeNode | undefined)[],
    readonly detail?: unknown,
  ) {
    this.layout = result.layout;
    this.offset = result.offset;
    this.type = result.type;
    this.onGpu = result.buffer.isOnGpu;
    this.tracer = result.buffer.tracer;
    recording.nodes?.push(this);
    for (const input of inputs) this.dependOn(input?.grad);
  }

  dependOn(grad: Recording | undefined): void {
    if (grad?.nodes && !grad.closed && (!this.grad || grad.order < this.grad.order)) this.grad = grad;
  }

  release(): void {
    this.isReleased = true;
    for (const saved of this.saved ?? []) if (typeof saved !== "number") saved.buffer.release();
    if (this.saved?.length) this.saved = undefined;
  }
}
