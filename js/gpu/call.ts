// Encodes one kernel's call for src/bindings/gpu_calls.rs, and makes the nodes that run such calls.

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

/** An intermediate step that the kernel also stores: its value number in the program, and its buffer. */
export type Kept = readonly [value: number, buffer: Buffer];

/** Changes the layout of each of a program's inputs, for a kernel that does not compute it once for each element. */
export type Spread = (input: Snapshot) => Snapshot;

/** For a kernel that must not store intermediate steps, because it reads some twice or reports unrelated faults. */
export const storingNothing: Spread = (input) => input;

export type Step = Pick<Node<Operation>, "parameters" | "inputs" | "layout">;

const nodeOf = (buffer: Buffer): Node<Operation> => buffer.node as Node<Operation>;

/** All that the node of `buffer` computes. */
export function wholeResult(buffer: Buffer): Snapshot {
  const { layout, type } = nodeOf(buffer);
  return { buffer, offset: 0, layout, type };
}

export const isPending = ({ node }: Buffer): boolean => node !== undefined && !node.hasRun;

/** Pending inputs are computed one at a time, since computing one may store steps that make the others unnecessary. */
const firstPending = ({ inputs }: Program): Buffer | undefined =>
  inputs.find(({ buffer }) => isPending(buffer))?.buffer;

/** Storing this much takes less time than the dispatch that would compute it again. */
const QUICK_TO_STORE = 2 ** 20;

/** Whether a kernel that computes a pending array as an intermediate should also store it. */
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

  /** `inputs` are the arrays that the kernel reads directly, without fusing. */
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

  /** Adds an output for a pending node that the kernel computes as an intermediate. */
  keep(buffer: Buffer): this {
    this.kept.push(buffer);
    return this.output(wholeResult(buffer));
  }

  /** Builds the program of `node` with at most `room` arrays. First computes whatever it can neither fuse nor store. */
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

  /** Encodes a step's program, leaving room for `others` more arrays. With `result`, the step's value is stored too. */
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

  /** Encodes an array as a program: its pending step, or else a copy. */
  source(input: Input, others: number, spread?: Spread): this {
    const array = input as Snapshot;
    // First run the waiting row folds that it reads, since they may compute it as an intermediate.
    for (let fold = this.foldReadBy(array); fold; fold = this.foldReadBy(array)) compute(fold);
    const node = wholeStep(array);
    if (node && !spread && itemSize(array.type) === 4 && isWorthStoring(array.buffer))
      return this.step(node, others, undefined, array.buffer);
    if (node && stepToFuse(array)) return this.step(node, others, spread);
    materializeAll([array, ...this.inputs]);
    // Encoded as a copy, a computed array shares its pipelines with pending ones.
    return this.step({ parameters: castTo(array.type), inputs: [array], layout: array.layout }, others, spread);
  }

  /** Queues the kernel. If it can report a fault, `complaint` is the error message. */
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
      // With several results, each inherits only the faults of its own inputs.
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

/** A kernel that reads all its inputs directly, without fusing. `encode` writes its call and runs it. */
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
