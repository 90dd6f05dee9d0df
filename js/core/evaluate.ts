// Runs an elementwise step, with whatever can be fused into it, into an array.

import { begin, put, putList, reserve } from "../runtime/message.js";
import { check, floats, wasm } from "../runtime/wasm.js";
import { addressOfArray, addressOfOutput, putArray, putOutput, putView } from "./call.js";
import { FLOAT64, strong } from "./dtype.js";
import type { Input, Node, Snapshot } from "./graph.js";
import { SCALAR, sameShape } from "./layout.js";
import { materialize, materializeAll } from "./materialize.js";
import { isCast, type Operation } from "./operation.js";
import { isResultOf, type Program, programFor, putSource, wholeStep } from "./program.js";

/** A flag on a dtype passed to `wasm.step`: the operand is a single element. */
const SINGLE = 16;
/** Larger results go through the planner, which can use threads. */
const MOST_FLAT = 2 ** 14;
/** The loop is split wherever a piece of any input ends, so more pieces would make its parts too short. */
const MOST_PIECES = 32;

/**
 * Packs the operands' dtypes for `wasm.step`. Gives 0 unless each operand is already computed, and is either a single
 * element or contiguous and of full size.
 */
function flatInputs(operands: readonly Input[], size: number): number {
  let inputs = 1;
  for (let i = operands.length - 1; i >= 0; i--) {
    const operand = operands[i];
    if (typeof operand === "number") {
      inputs = (inputs << 5) | SINGLE | FLOAT64;
      continue;
    }
    const { layout } = operand;
    if (operand.buffer.isMissing) return 0;
    if (layout.size === size && layout.isContiguous) inputs = (inputs << 5) | strong(operand.type);
    else if (layout.size === 1) inputs = (inputs << 5) | SINGLE | strong(operand.type);
    else return 0;
  }
  return inputs;
}

/** The quick path, for operands that need no planning. */
function evaluateFlat(operands: readonly Input[], operation: Operation, inputs: number, out: Snapshot): void {
  begin();
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (typeof operand === "number") {
      const address = reserve(8);
      floats[address >>> 3] = operand;
      put(address);
    } else {
      put(addressOfArray(operand));
    }
  }
  put(addressOfOutput(out));
  check(wasm.step(operation, inputs, out.layout.size));
}

/** The pending join that `input` is, if it can be read piece by piece. */
function joinOf(input: Snapshot, out: Snapshot): Node | undefined {
  const { node } = input.buffer;
  const isJoin = node?.kernel.boxes && !node.hasRun && isResultOf(input, node);
  return isJoin && sameShape(input.layout.shape, out.layout.shape) ? node : undefined;
}

/** Reads the pieces of joined inputs in place, so that `roll`, `pad` and `concatenate` copy nothing. */
function evaluateJoined(program: Program, out: Snapshot): boolean {
  const joins = program.inputs.map((input) => joinOf(input, out));
  const count = joins.reduce((total, join) => total + (join?.inputs.length ?? 0), 0);
  if (count === 0 || count > MOST_PIECES) return false;
  const reads = program.inputs.flatMap((input, i) => joins[i]?.inputs ?? [input]);
  materializeAll(reads);
  // If one of those was a view of a join, the join has just been computed and has released its pieces.
  if (joins.some((join) => join?.hasRun)) return false;
  begin();
  program.put((input, i) => (joins[i] ? putView(0, input.type, SCALAR) : putArray(input)));
  put(count);
  joins.forEach((join, i) => {
    join?.kernel.boxes?.(join.parameters, join.layout).forEach(({ origin, shape }, piece) => {
      put(i + 1);
      putList(origin);
      putList(shape);
      putArray(join.inputs[piece] as Snapshot);
    });
  });
  putOutput(out);
  check(wasm.evaluateJoined());
  return true;
}

const isPendingJoin = ({ buffer }: Snapshot): boolean => buffer.isMissing && buffer.node?.kernel.boxes !== undefined;

function evaluatePlanned(operands: readonly Input[], operation: Operation, out: Snapshot): void {
  const first = operands[0];
  if (isCast(operation) && typeof first !== "number" && !wholeStep(first)) {
    // Rust casts to the output's dtype by itself, and needs no generated loop for a plain copy.
    materialize(first);
    begin();
    putSource(first, undefined);
  } else {
    const program = programFor(operation, operands);
    if (program.inputs.some(isPendingJoin) && evaluateJoined(program, out)) return;
    materializeAll(program.inputs);
    begin();
    program.put();
  }
  putOutput(out);
  check(wasm.evaluate());
}

/** Computes `out` from operands that broadcast to it. An operand must not overlap `out`, unless it is the same view. */
export function evaluate(operands: readonly Input[], operation: Operation, out: Snapshot): void {
  const { size, isContiguous } = out.layout;
  const inputs = isContiguous && size > 0 && size <= MOST_FLAT ? flatInputs(operands, size) : 0;
  if (inputs === 0) evaluatePlanned(operands, operation, out);
  else evaluateFlat(operands, operation, inputs, out);
}
