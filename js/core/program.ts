// Flattens a step and its pending operands into one program for Rust, and decides how much is fused into it.

import { FIRST_LITERAL, FIRST_STEP, MAX_INPUTS, MAX_STEPS } from "../generated/tables.js";
import { put, putWords, reserve } from "../runtime/message.js";
import { floats } from "../runtime/wasm.js";
import { putArray, putView } from "./call.js";
import { FLOAT64, strong } from "./dtype.js";
import { type Buffer, type Input, type Node, type Snapshot, startWalk } from "./graph.js";
import { SCALAR, sameShape } from "./layout.js";
import { compute, materialize, materializeAll } from "./materialize.js";
import { costOf, type Operation } from "./operation.js";

/** Inputs are numbered from 1, and input 1 is the table of literals. */
export const FIRST_INPUT = 2;
/** The most arrays that a program reads. */
export const MAX_ARRAYS = MAX_INPUTS - 1;

/** Up to this cost, computing a shared expression again is quicker than storing it and reading it back. */
const CHEAP = 4;

const NONE: readonly number[] = [];

export class Program {
  readonly inputs: Snapshot[] = [];
  readonly literals: number[] = [];
  /** Two words a step: its operation, and a byte for each argument. */
  readonly steps: number[] = [];
  /** The buffers of each step but the last. */
  readonly inner: Buffer[] = [];
  private readonly walk = startWalk();

  /** The value numbers of `others`: extra arrays that the program also computes. */
  readonly earlier: readonly number[];

  constructor(operation: Operation, operands: readonly Input[], others?: readonly Input[]) {
    this.earlier = others ? others.map((other) => this.numberOf(other)) : NONE;
    this.add(operation, operands);
  }

  /** Appends a step, and gives the number by which later steps refer to it. */
  private add(operation: Operation, operands: readonly Input[]): number {
    let argumentBytes = 0;
    for (let i = 0; i < operands.length; i++) argumentBytes |= this.numberOf(operands[i]) << (8 * i);
    return FIRST_STEP + (this.steps.push(operation, argumentBytes) >> 1) - 1;
  }

  private numberOf(operand: Input): number {
    if (typeof operand === "number") return FIRST_LITERAL + this.literals.push(operand) - 1;
    const node = wholeStep(operand);
    if (!node) {
      const { inputs } = this;
      for (let i = 0; i < inputs.length; i++)
        if (inputs[i].buffer === operand.buffer && coincide(inputs[i], operand)) return FIRST_INPUT + i;
      return FIRST_INPUT + inputs.push(operand) - 1;
    }
    if (node.walk !== this.walk) {
      node.walk = this.walk;
      node.visits = 0;
      node.value = this.add(node.parameters, node.inputs);
      this.inner.push(operand.buffer);
    }
    node.visits++;
    return node.value;
  }

  get stepCount(): number {
    return (this.steps.length >> 1) + this.literals.length;
  }

  /** The cost for each element, where one addition costs 1. */
  get cost(): number {
    let cost = 0;
    for (let i = 0; i < this.steps.length; i += 2) cost += costOf(this.steps[i]);
    return cost;
  }

  /** `putInput` puts each array that the program reads. */
  put(putInput: (input: Snapshot, position: number) => void = putArray): void {
    const { inputs, literals, steps } = this;
    put(inputs.length + 1);
    const table = reserve(8 * literals.length);
    putView(table, FLOAT64, SCALAR);
    for (let i = 0; i < literals.length; i++) floats[(table >>> 3) + i] = literals[i];
    for (let i = 0; i < inputs.length; i++) putInput(inputs[i], i);
    put(steps.length >> 1);
    putWords(steps);
  }
}

/** Whether two views of the same buffer give every index the same element. */
export function coincide(a: Snapshot, b: Snapshot): boolean {
  return (
    a.offset === b.offset &&
    strong(a.type) === strong(b.type) &&
    sameShape(a.layout.shape, b.layout.shape) &&
    sameShape(a.layout.strides, b.layout.strides)
  );
}

/** Whether `array` is exactly the result of `node`, and not some other view of it. */
export function isResultOf(array: Snapshot, node: Node): boolean {
  const { layout } = array;
  const isSame = layout === node.layout || (layout.isContiguous && sameShape(layout.shape, node.layout.shape));
  return isSame && strong(array.type) === strong(node.type);
}

/** If `array` is the whole result of a pending step, gives that step. */
export function wholeStep(array: Snapshot): Node<number> | undefined {
  const node = array.buffer.pendingStep;
  return node !== undefined && isResultOf(array, node) ? node : undefined;
}

/** Computes operands, the largest first, until the program is within Rust's limits. */
export function fitLimits(operation: Operation, operands: readonly Input[], maxArrays: number): Program {
  for (;;) {
    const program = new Program(operation, operands);
    if (program.stepCount <= MAX_STEPS && program.inputs.length <= maxArrays) return program;
    const stepsOf = (operand: Input): number => (typeof operand === "number" ? 0 : (wholeStep(operand)?.steps ?? 0));
    materialize(operands.reduce((a, b) => (stepsOf(b) > stepsOf(a) ? b : a)) as Snapshot);
  }
}

/** Whether a step inside a program should be stored: it is costly, and something else uses it too. */
export function isWorthKeeping(buffer: Buffer): boolean {
  const node = buffer.node as Node;
  return node.uses > node.visits && node.cost > CHEAP && buffer.references > 0;
}

/** Builds the program for a step. Costly parts that something else also uses are computed and stored first. */
export function programFor(operation: Operation, operands: readonly Input[]): Program {
  for (;;) {
    const program = fitLimits(operation, operands, MAX_ARRAYS);
    const shared = program.inner.find(isWorthKeeping);
    if (!shared) return program;
    compute(shared);
  }
}

/** The pending step of `array`, if it should be fused into a kernel that reads `array` once. */
export function stepToFuse(array: Snapshot): Node<number> | undefined {
  const node = wholeStep(array);
  return node && (node.uses++ === 0 || node.cost <= CHEAP) ? node : undefined;
}

/**
 * Prepares `array` for a kernel that takes a program. Gives the program, or materializes `array` if it cannot be fused.
 */
export function fuse(array: Snapshot): Program | undefined {
  const node = stepToFuse(array);
  if (!node) return void materialize(array);
  const program = programFor(node.parameters, node.inputs);
  materializeAll(program.inputs);
  return program;
}

/** Writes the result of `fuse` to the message. An array with no program is written as a program of no steps. */
export function putSource(array: Snapshot, program: Program | undefined): void {
  if (program) {
    program.put();
  } else {
    put(1);
    putArray(array);
    put(0);
  }
}
