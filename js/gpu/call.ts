// Writes the call of one kernel, for src/bindings/gpu_calls.rs, and makes the nodes whose running is such calls.

import { resultOf } from "../core/bind.js";
import { checkedBytes } from "../core/call.js";
import { FLOAT64, itemSize, strong, type Type } from "../core/dtype.js";
import { type Buffer, captureAll, type Input, type Kernel, Node, type Snapshot } from "../core/graph.js";
import { type Layout, SCALAR } from "../core/layout.js";
import { compute, materialize, materializeAll } from "../core/materialize.js";
import type { NdArray } from "../core/ndarray.js";
import type { Operation } from "../core/operation.js";
import { fitLimits, isWorthKeeping, MAX_ARRAYS, type Program, stepToFuse, wholeStep } from "../core/program.js";
import { FIRST_STEP } from "../generated/tables.js";
import type { Fault } from "./faults.js";
import { type Gpu, gpuOf, inherit, remoteOf, taint } from "./remote.js";

/** A step that is stored on the way to another, and the number by which its program names it. */
type Kept = readonly [value: number, buffer: Buffer];

/** How a kernel reads a program that it does not compute exactly once for each element. */
export type Spread = (input: Snapshot) => Snapshot;

const nodeOf = (buffer: Buffer): Node<Operation> => buffer.node as Node<Operation>;

export class Call {
  private readonly words: number[] = [];
  private literals: readonly number[] = [];
  /** One for each view. The table of literals has none. */
  private readonly buffers: (Buffer | undefined)[] = [];
  private readonly read: Buffer[] = [];
  private readonly written: Buffer[] = [];
  private kept: Buffer[] = [];
  private bytes = 0;

  /** `inputs` are the arrays that the kernel reads as they are. */
  constructor(
    private readonly gpu: Gpu,
    private readonly inputs: readonly Input[] = [],
  ) {
    materializeAll(inputs);
  }

  put(...words: (number | boolean)[]): this {
    for (const word of words) this.words.push(Number(word));
    return this;
  }

  layout({ shape, strides }: Layout): this {
    return this.put(shape.length, ...shape, ...strides);
  }

  private view({ buffer, offset, layout, type }: Snapshot): this {
    this.buffers.push(buffer);
    this.bytes += Math.min(layout.size * itemSize(type), buffer.bytes);
    return this.put(offset * itemSize(type), strong(type)).layout(layout);
  }

  input(array: Input): this {
    this.read.push((array as Snapshot).buffer);
    return this.view(array as Snapshot);
  }

  output(array: Snapshot): this {
    this.written.push(array.buffer);
    return this.view(array);
  }

  /** Computes what a program of `node` cannot, given `room` for that many arrays. With no room left it keeps nothing. */
  private plan(node: Node<Operation>, room: number, mayKeep: boolean): [Program, Kept[]] {
    for (;;) {
      const program = fitLimits(node.parameters, node.inputs, Math.min(room, MAX_ARRAYS));
      const shared = program.inner.filter(isWorthKeeping);
      const fits = (buffer: Buffer, i: number): boolean =>
        mayKeep && itemSize(nodeOf(buffer).type) === 4 && program.inputs.length + i < room;
      const [apart, needed] = [shared.find((buffer, i) => !fits(buffer, i)), [...program.inputs, ...this.inputs]];
      if (apart) compute(apart);
      else if (needed.some((input) => (input as Snapshot).buffer.isMissing)) materializeAll(needed);
      else return [program, shared.map((buffer) => [nodeOf(buffer).value, buffer])];
    }
  }

  /** Puts the program of a step. The kernel has `others` more arrays. With `result`, the step's own value is stored too. */
  step(node: Node<Operation>, others: number, spread?: Spread, result?: Buffer): this {
    const [program, kept] = this.plan(node, this.gpu.engine.bindings - others - (result ? 1 : 0), !spread);
    if (result) kept.push([FIRST_STEP + program.steps.length / 2 - 1, result]);
    this.literals = program.literals;
    this.buffers.push(undefined);
    this.put(program.inputs.length + 1, 0, FLOAT64).layout(SCALAR);
    for (const input of program.inputs) this.input(spread?.(input) ?? input);
    this.put(program.steps.length / 2, ...program.steps, kept.length);
    for (const [value, buffer] of kept)
      this.put(value).output({ buffer, offset: 0, layout: nodeOf(buffer).layout, type: nodeOf(buffer).type });
    this.kept = kept.map(([, buffer]) => buffer);
    return this;
  }

  /** Puts an array as a program: its pending step, or else one of no steps. */
  source(input: Input, others: number, spread?: Spread): this {
    const array = input as Snapshot;
    const node = wholeStep(array);
    if (node && stepToFuse(array)) return this.step(node, others, spread);
    if (node && !spread && itemSize(array.type) === 4 && array.buffer.references > 0)
      return this.step(node, others, undefined, array.buffer);
    materializeAll([array, ...this.inputs]);
    return this.put(1)
      .input(spread?.(array) ?? array)
      .put(0, 0);
  }

  /** Queues the kernel. If it may report a fault, `complaint` says what that means. */
  run(kernel: string, complaint?: string): Fault | undefined {
    const { engine, nursery } = this.gpu;
    let fault: Fault | undefined;
    try {
      const buffers = this.buffers.map((buffer) => (buffer && nursery.use(buffer)) as GPUBuffer);
      const [words, literals] = [new Uint32Array(this.words), new Float64Array(this.literals)];
      fault = engine.run({ kernel, words, literals, buffers, complaint });
    } catch (error) {
      for (const buffer of this.kept) buffer.dropBytes();
      throw error;
    }
    engine.rehearsal?.pass(this.bytes);
    for (const buffer of this.read) fault = engine.faults.either(remoteOf(buffer).fault, fault);
    for (const buffer of this.written) taint(buffer, fault);
    for (const buffer of this.kept) nodeOf(buffer).hasRun = true;
    for (const buffer of this.kept) nursery.keepRecipe(buffer);
    return fault;
  }
}

/** A kernel that reads all its inputs as they are. `encode` finishes its call. */
export function plainKernel<P>(
  cost: Kernel<P>["cost"],
  encode: (call: Call, inputs: readonly Input[], parameters: P, out: Snapshot) => unknown,
): Kernel<P> {
  return {
    cost,
    run: (inputs, parameters, out) => encode(new Call(gpuOf(out.buffer), inputs), inputs, parameters, out),
  };
}

/** Runs a kernel on arrays that are on the GPU. Its result is not empty. */
export function launch<P>(
  gpu: Gpu,
  kernel: Kernel<P>,
  inputs: readonly Snapshot[],
  parameters: P,
  layout: Layout,
  type: Type,
): NdArray {
  checkedBytes(layout, type);
  const result = resultOf(new Node(kernel, captureAll(inputs.slice()), parameters, layout, type), gpu);
  inherit(result.buffer, inputs);
  return materialize(result);
}
