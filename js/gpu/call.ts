// Writes the call of one kernel, for src/bindings/gpu_calls.rs, and makes the nodes whose running is such calls.

import { resultOf } from "../core/bind.js";
import { checkedBytes } from "../core/call.js";
import { FLOAT64, itemSize, strong, type Type } from "../core/dtype.js";
import { type Buffer, captureAll, type Input, type Kernel, Node, type Snapshot } from "../core/graph.js";
import { type Layout, SCALAR } from "../core/layout.js";
import { compute, materialize, materializeAll } from "../core/materialize.js";
import type { NdArray } from "../core/ndarray.js";
import type { Operation } from "../core/operation.js";
import { castTo } from "../core/operation.js";
import { fitLimits, isWorthKeeping, MAX_ARRAYS, Program, stepToFuse, wholeStep } from "../core/program.js";
import { collectLeaves } from "../core/recipes.js";
import { FIRST_STEP } from "../generated/tables.js";
import type { Fault } from "./faults.js";
import { type Gpu, gpuOf, inherit, remoteOf, taint } from "./remote.js";

/** A step that is stored on the way to another, and the number by which its program names it. */
export type Kept = readonly [value: number, buffer: Buffer];

/** How a kernel reads a program that it does not compute exactly once for each element. */
export type Spread = (input: Snapshot) => Snapshot;

/** For a kernel that must store no step on the way: it reads some twice, or reports faults that are not theirs. */
export const storingNothing: Spread = (input) => input;

export type Step = Pick<Node<Operation>, "parameters" | "inputs" | "layout">;

const nodeOf = (buffer: Buffer): Node<Operation> => buffer.node as Node<Operation>;

/** All that the node of `buffer` computes. */
export function wholeResult(buffer: Buffer): Snapshot {
  const { layout, type } = nodeOf(buffer);
  return { buffer, offset: 0, layout, type };
}

export const isPending = ({ node }: Buffer): boolean => node !== undefined && !node.hasRun;

/** Computing one may store steps that the others are read for, so they are taken one at a time. */
const firstPending = ({ inputs }: Program): Buffer | undefined =>
  inputs.find(({ buffer }) => isPending(buffer))?.buffer;

/** Storing this much takes less time than the dispatch that would compute it again. */
const QUICK_TO_STORE = 2 ** 20;

/** Whether a kernel that computes a pending array on its way should store it. */
function isWorthStoring(buffer: Buffer): boolean {
  const { uses, arrays, steps } = nodeOf(buffer);
  // The kernel's own node holds one reference.
  return buffer.references > 1 && (uses > 0 ? steps > 1 || arrays > 1 : arrays > 2 && buffer.bytes <= QUICK_TO_STORE);
}

export class Call {
  private readonly words: number[] = [];
  private literals: readonly number[] = [];
  /** One for each view. The table of literals has none. */
  private readonly buffers: (Buffer | undefined)[] = [];
  private readonly read: Buffer[] = [];
  private readonly written: Buffer[] = [];
  private readonly kept: Buffer[] = [];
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

  /** An output for a pending node that is computed on the way. */
  keep(buffer: Buffer): this {
    this.kept.push(buffer);
    return this.output(wholeResult(buffer));
  }

  /** The program of `node` within `room` arrays, once all that it can neither hold nor store has been computed. */
  private plan(node: Step, room: number, mayKeep: boolean): [Program, Kept[]] {
    for (;;) {
      const program = fitLimits(node.parameters, node.inputs, Math.min(room, MAX_ARRAYS));
      // A step that is broadcast is short, and is computed again wherever it is needed.
      const shared = program.inner.filter(
        (buffer) => isWorthKeeping(buffer) && nodeOf(buffer).layout.size === node.layout.size,
      );
      const fits = (buffer: Buffer, i: number): boolean =>
        mayKeep && itemSize(nodeOf(buffer).type) === 4 && program.inputs.length + i < room;
      const apart = firstPending(program) ?? shared.find((buffer, i) => !fits(buffer, i));
      const needed = [...program.inputs, ...this.inputs];
      if (apart) compute(apart);
      else if (needed.some((input) => (input as Snapshot).buffer.isMissing)) materializeAll(needed);
      else return [program, shared.map((buffer) => [nodeOf(buffer).value, buffer])];
    }
  }

  /** Puts the program of a step. The kernel has `others` more arrays. With `result`, the step's own value is stored too. */
  step(node: Step, others: number, spread?: Spread, result?: Buffer): this {
    const [program, kept] = this.plan(node, this.gpu.engine.bindings - others - (result ? 1 : 0), !spread);
    if (result) kept.push([FIRST_STEP + program.steps.length / 2 - 1, result]);
    return this.program(program, kept, spread);
  }

  program(program: Program, kept: readonly Kept[], spread?: Spread): this {
    this.literals = program.literals;
    this.buffers.push(undefined);
    this.put(program.inputs.length + 1, 0, FLOAT64).layout(SCALAR);
    for (const input of program.inputs) this.input(spread?.(input) ?? input);
    this.put(program.steps.length / 2, ...program.steps, kept.length);
    for (const [value, buffer] of kept) this.put(value).keep(buffer);
    return this;
  }

  private foldReadBy(array: Snapshot): Buffer | undefined {
    const step = this.gpu.waitingFolds.some(isPending) ? wholeStep(array) : undefined;
    return step && firstPending(new Program(step.parameters, step.inputs));
  }

  /** Puts an array as a program: its pending step, or else a copy. */
  source(input: Input, others: number, spread?: Spread): this {
    const array = input as Snapshot;
    // A fold of rows that it reads may compute it on the way.
    for (let fold = this.foldReadBy(array); fold; fold = this.foldReadBy(array)) compute(fold);
    const node = wholeStep(array);
    if (node && !spread && itemSize(array.type) === 4 && isWorthStoring(array.buffer))
      return this.step(node, others, undefined, array.buffer);
    if (node && stepToFuse(array)) return this.step(node, others, spread);
    materializeAll([array, ...this.inputs]);
    // As a copy, it shares its pipelines with those that are pending.
    return this.step({ parameters: castTo(array.type), inputs: [array], layout: array.layout }, others, spread);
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
    for (const buffer of this.written) {
      // Of several results, each answers only for what it is made from.
      const sources = this.kept.length > 0 && buffer.node ? collectLeaves(buffer.node) : this.read;
      taint(
        buffer,
        sources.reduce((all, source) => engine.faults.either(remoteOf(source).fault, all), fault),
      );
    }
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
