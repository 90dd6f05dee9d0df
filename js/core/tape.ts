// Records the primitives that tracked arrays pass through. The rules that read the record are in js/autodiff.

import { isInexact } from "./dtype.js";
import { capture } from "./graph.js";
import type { NdArray } from "./ndarray.js";
import { type Recording, type Saved, TapeNode } from "./tape-node.js";
import { isTracked, nodeOf, withRecording } from "./tracking.js";

export { isTracked, nodeOf, withRecording };

export function anyTracked(operands: readonly (NdArray | number)[]): boolean {
  for (let i = 0; i < operands.length; i++) if (isTracked(operands[i])) return true;
  return false;
}

/** The node of the array that a view was taken from, or `node` itself if it is not a view. */
export function baseOf(node: TapeNode): TapeNode {
  return node.rule === "view" ? (node.inputs[0] as TapeNode) : node;
}

/** Puts `result` on the tape of the longest-lived recording among `inputs`. */
export function link(
  result: NdArray,
  rule: string,
  inputs: readonly (TapeNode | undefined)[],
  detail?: unknown,
): TapeNode {
  let oldest: Recording | undefined;
  for (let i = 0; i < inputs.length; i++) {
    const recording = inputs[i]?.recording;
    if (recording && (!oldest || recording.order < oldest.order)) oldest = recording;
  }
  result.node = new TapeNode(result, oldest as Recording, rule, inputs, detail);
  return result.node;
}

function save(operand: NdArray | number): Saved | number {
  if (typeof operand === "number") return operand;
  const { buffer, offset, layout, type } = capture(operand, true);
  return { buffer, offset, layout, type, node: nodeOf(operand) };
}

/** Rules that need no values, and so keep nothing alive. */
const LINEAR = new Set(["add", "subtract", "negative", "positive", "astype", "sum", "mean", "cumsum", "assemble"]);

/** Runs a primitive with recording off, then records it as one step. `saved` are the values that its rule is given. */
export function traced(
  rule: string,
  operands: readonly (NdArray | number)[],
  run: () => NdArray,
  detail?: unknown,
  saved = operands,
): NdArray {
  const result = withRecording(false, run);
  if (!isInexact(result.type)) return result;
  const node = link(result, rule, operands.map(nodeOf), detail);
  if (!LINEAR.has(rule)) node.saved = [...saved, result].map(save);
  return result;
}

/** As `traced`, for a function that brings its own rule, and whether or not any operand is tracked. */
export function withRule(rule: unknown, operands: readonly NdArray[], run: () => NdArray): NdArray {
  return anyTracked(operands) ? traced("own", operands, run, rule) : run();
}

/** As `withRule`, for several results. Each that has a rule gets a node, which saves the operands and all the results. */
export function withRules(rules: readonly unknown[], operands: readonly NdArray[], run: () => NdArray[]): NdArray[] {
  if (!anyTracked(operands)) return run();
  const results = withRecording(false, run);
  const nodes = rules.map((rule, i) => (rule ? link(results[i], "own", operands.map(nodeOf), rule) : undefined));
  for (const node of nodes) if (node) node.saved = [...operands, ...results].map(save);
  return results;
}

/** Whether a gradient could still flow from `array` to a leaf. It cannot where `backward` has freed the graph. */
export function canPassGradient(array: NdArray): boolean {
  const reached = new Set(isTracked(array) ? [array.node as TapeNode] : []);
  for (const { isReleased, inputs } of reached) {
    if (isReleased) continue;
    if (inputs.length === 0) return true;
    for (const input of inputs) if (input) reached.add(input);
  }
  return false;
}

function isInsideGrad(array: NdArray): boolean {
  return array.node?.grad?.closed === false;
}

export function checkNotTracked(array: NdArray): void {
  if (!isTracked(array)) return;
  const fix = isInsideGrad(array) ? "use at(...).set, or stopGradient" : "do it inside torch.noGrad, or detach";
  throw new TypeError(`a tracked array cannot be written in place, or into another; ${fix}`);
}

/** Inside `grad`, a value that left the tape would silently count as a constant. */
export function checkReadable(array: NdArray): void {
  if (isTracked(array) && isInsideGrad(array)) {
    throw new TypeError("reading an array inside grad would cut its gradient; read np.stopGradient(a) instead");
  }
}
