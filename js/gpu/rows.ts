// Sums and maxima of rows that keep their axis, as in a softmax or a norm. Such a "fold" is deferred briefly, so that
// the step that uses it can compute it in the same dispatch, and read each row from memory only once.

import { resultOf } from "../core/bind.js";
import type { Reduction } from "../core/device.js";
import { FLOAT32, itemSize, strong } from "../core/dtype.js";
import { type Buffer, capture, type Kernel, Node, type Snapshot } from "../core/graph.js";
import { type Layout, sameShape } from "../core/layout.js";
import { compute, materialize, materializeAll } from "../core/materialize.js";
import type { NdArray } from "../core/ndarray.js";
import { castTo } from "../core/operation.js";
import { FIRST_INPUT, MAX_ARRAYS, Program, wholeStep } from "../core/program.js";
import { reducingCost } from "../core/reduce.js";
import { MAX_STEPS } from "../generated/tables.js";
import { settings } from "../runtime/settings.js";
import { Call, isPending, type Kept, type Step, wholeResult } from "./call.js";
import { type Gpu, gpuOf, inherit } from "./remote.js";

/** A longer row is better shared among workgroups. */
const LONGEST = 2 ** 14;
/** Each keeps its input alive, and may have to compute those before it. */
const MOST_WAITING = 4;
/** Special codes for a stage: it folds its program's last step, and its result is not an input of the program. */
const [LAST_STEP, UNREAD] = [0, 0];

type IsMax = boolean;

const nodeOf = (buffer: Buffer): Node<IsMax> => buffer.node as Node<IsMax>;
const rowsOf = (fold: Buffer): Snapshot => nodeOf(fold).inputs[0] as Snapshot;

/** The folds that have yet to run over rows of this shape, the oldest first. */
function waitingOver(gpu: Gpu, { shape }: Layout, root: Buffer): Buffer[] {
  const isFree = (fold: Buffer): boolean => isPending(fold) && (fold === root || !nodeOf(fold).isRunning);
  return gpu.waitingFolds.filter((fold) => isFree(fold) && sameShape(rowsOf(fold).layout.shape, shape));
}

/**
 * Builds one program for `step` and the rows that `earlier` fold. Gives `undefined` if it and `stages` do not fit a
 * kernel.
 */
function plan(step: Step, stages: Buffer[], earlier: Buffer[], room: number): [Program, Kept[]] | undefined {
  for (;;) {
    const program = new Program(step.parameters, step.inputs, earlier.map(rowsOf));
    const read = program.inputs.filter(({ buffer }) => !stages.includes(buffer));
    const spare = room - stages.length - read.length;
    const fits = spare >= 0 && program.stepCount <= MAX_STEPS && program.inputs.length <= MAX_ARRAYS;
    if (!fits || read.some(({ buffer }) => isPending(buffer))) return undefined;
    if (read.some(({ buffer }) => buffer.isMissing)) {
      materializeAll(read);
      continue;
    }
    const isNeededLater = (buffer: Buffer): boolean => {
      const { uses, visits, isRunning, layout, type } = nodeOf(buffer);
      const isShared = Math.min(uses, buffer.references) > visits;
      return isShared && !isRunning && layout.size === step.layout.size && itemSize(type) === 4;
    };
    const kept = program.inner.filter(isNeededLater).slice(0, spare);
    return [program, kept.map((buffer) => [nodeOf(buffer).value, buffer])];
  }
}

/** Encodes the stages, after their program. All but `root` are stored as intermediates. */
function putStages(call: Call, layout: Layout, stages: Buffer[], root: Buffer, program?: Program): Call {
  call.layout(layout).put(stages.length);
  for (const [i, fold] of stages.entries()) {
    const input = program?.inputs.findIndex(({ buffer }) => buffer === fold) ?? -1;
    call.put(program?.earlier[i] ?? LAST_STEP, nodeOf(fold).parameters, input < 0 ? UNREAD : FIRST_INPUT + input);
    if (fold === root) call.output(wholeResult(fold));
    else call.keep(fold);
  }
  return call;
}

const ROW_FOLD: Kernel<IsMax> = {
  cost: reducingCost,
  run([input], _, { buffer }) {
    const [gpu, { layout }] = [gpuOf(buffer), input as Snapshot];
    const stages = waitingOver(gpu, layout, buffer);
    const last = stages.length > 1 && stages.includes(buffer) ? rowsOf(stages[stages.length - 1]) : undefined;
    const planned =
      last &&
      plan({ parameters: castTo(FLOAT32), inputs: [last], layout }, stages, stages.slice(0, -1), gpu.engine.bindings);
    const call = planned ? new Call(gpu).program(...planned) : new Call(gpu).source(input, 1);
    putStages(call, layout, planned ? stages : [buffer], buffer, planned ? planned[0] : undefined)
      .put(false)
      .run("rows");
  },
};

/** Runs a step along with the folds of its rows that it is waiting for, and says whether it did. */
export function runWithFolds(gpu: Gpu, step: Node<number>, out: Snapshot): boolean {
  const stages = step.hasRun ? [] : waitingOver(gpu, step.layout, out.buffer);
  const read = stages.length > 0 ? new Program(step.parameters, step.inputs).inputs : [];
  if (!read.some(({ buffer }) => stages.includes(buffer))) return false;
  const planned = plan(step, stages, stages, gpu.engine.bindings - 1);
  if (!planned) return false;
  putStages(new Call(gpu).program(...planned), step.layout, stages, out.buffer, planned[0])
    .put(true)
    .output(out)
    .run("rows");
  return true;
}

function stopWaiting(gpu: Gpu, left: number): void {
  while (gpu.waitingFolds.length > left) {
    const [oldest] = gpu.waitingFolds;
    try {
      if (isPending(oldest)) compute(oldest);
    } finally {
      gpu.waitingFolds.shift();
    }
  }
}

/** The reduction as a fold of rows, if it is one. `array` is not empty. */
export function foldRows(
  gpu: Gpu,
  reduction: Reduction,
  array: NdArray,
  axes: number,
  layout: Layout,
): NdArray | undefined {
  const keepsLastAxis = axes === 2 ** (array.ndim - 1) && layout.shape.length === array.ndim;
  const suits = keepsLastAxis && strong(array.type) === FLOAT32 && array.size <= LONGEST * layout.size;
  if (!suits || (reduction !== "sum" && reduction !== "max")) return undefined;
  stopWaiting(gpu, MOST_WAITING - 1);
  const step = wholeStep(array);
  if (step) step.uses++;
  else materialize(array);
  const result = resultOf(new Node(ROW_FOLD, [capture(array)], reduction === "max", layout, FLOAT32), gpu);
  inherit(result.buffer, [array]);
  if (!settings.fusion) return materialize(result);
  // Errors are ignored here, because a failed device reports them when the result is read.
  if (gpu.waitingFolds.push(result.buffer) === 1)
    Promise.resolve()
      .then(() => stopWaiting(gpu, 0))
      .catch(() => {});
  return result;
}
