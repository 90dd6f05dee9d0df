// `np.jvp`, with no forward rules. The backward pass is linear in its cotangents. So it is recorded with dummy
// cotangents, and a second backward pass over that recording applies its transpose, which is the forward derivative.

import { caller } from "../api/caller.js";
import { takeOptions } from "../api/define.js";
import { Level, levelsOf } from "../batching/batch.js";
import { enter, levelsAt } from "../batching/boundary.js";
import { BATCHING } from "../batching/rules.js";
import { Layout, range } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import type { NdArray } from "../core/ndarray.js";
import { filled } from "../core/step.js";
import { withRecording } from "../core/tape.js";
import { Recording } from "../core/tape-node.js";
import { leavesLike, unflatten } from "../core/trees.js";
import { expect } from "../core/values.js";
import { type Pass, tracked } from "./backward.js";
import {
  dense,
  directionsFor,
  endsOf,
  pullBack,
  type Recorded,
  record,
  requestOf,
  type Sparse,
  zerosLike,
} from "./recorded.js";
import type { Directions, Given, Gradient } from "./tree-types.js";
import { resultOf } from "./vjp.js";

function transposed(
  recorded: Recorded,
  tangents: Sparse,
  dummyFor: (output: NdArray) => NdArray,
  isDone?: Pass["isDone"],
): Sparse {
  const recording = new Recording([]);
  try {
    const dummies = recorded.outputs.map((output, i) => recorded.ends[i] && tracked(dummyFor(output), recording));
    const gradients = withRecording(true, () => pullBack(recorded, dummies));
    const sources = dummies.filter((dummy) => dummy !== undefined);
    const found = pullBack({ sources, ends: endsOf(gradients, recording) }, tangents, isDone).values();
    return dummies.map((dummy) => dummy && found.next().value);
  } finally {
    recording.release();
  }
}

/**
 * The tangent of each output that `tangents` reach. Must run within a call.
 *
 * The dummy cotangents are the samples of a `vmap` of length 0. So nothing that depends on them is computed, and the
 * first pass computes only the slopes. If a rule needs their values, this falls back to zeros, and so linearizes that
 * rule at zero.
 */
export function pushForward(recorded: Recorded, tangents: Sparse): Sparse {
  const level = new Level(0, BATCHING);
  const empty = (output: NdArray): NdArray =>
    output.buffer.isOnGpu
      ? zerosLike(output)
      : enter(filled(Layout.of([0, ...output.shape]), 0, output.type), 0, level);
  try {
    // The steps on the dummies can be released: an outer recording may own them, but never passes through them.
    const found = transposed(recorded, tangents, empty, (node) => levelsAt(node).includes(level));
    if (!found.some((tangent) => tangent && levelsOf([tangent]).includes(level))) return found;
  } catch (error) {
    // A rule may do something that `vmap` refuses. Any other `TypeError` will be thrown again below.
    if (!(error instanceof TypeError)) throw error;
  }
  return transposed(recorded, tangents, zerosLike);
}

const within = caller("jvp");
/** An engine cannot pass many more to a function. */
const MOST_ARGUMENTS = 2 ** 15;

/**
 * Calls `fn` with `primals`, and gives `[value, tangent]`: its result, and that result's derivative in the direction of
 * `tangents`. With `hasAux` it gives `[value, tangent, aux]`.
 */
export function jvp<Args extends unknown[], Result, Aux>(
  fn: (...args: Args) => readonly [Result, Aux],
  primals: NoInfer<Readonly<Given<Args>>>,
  tangents: NoInfer<Directions<Args>>,
  options: { hasAux: true },
): [value: Gradient<Result>, tangent: Gradient<Result>, aux: Aux];
export function jvp<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  primals: NoInfer<Readonly<Given<Args>>>,
  tangents: NoInfer<Directions<Args>>,
  options?: { hasAux?: false },
): [value: Gradient<Result>, tangent: Gradient<Result>];
export function jvp(
  fn: unknown,
  primals: readonly unknown[],
  tangents: readonly unknown[],
  ...rest: unknown[]
): unknown {
  const request = within(() => {
    const [extra, { hasAux }] = takeOptions(rest, ["hasAux"]);
    expect(extra.length === 0 || rest[0] === undefined, "options", "an object", rest[0]);
    expect(Array.isArray(primals), "primals", "a list of the arguments", primals);
    const { length } = primals;
    expect(Array.isArray(tangents) && tangents.length === length, "tangents", `a list of ${length}`, tangents);
    checkCount(length, "arguments", MOST_ARGUMENTS);
    return requestOf(within, fn, range(length), hasAux);
  });
  return record(request, primals, (recorded) => {
    const found = within(() => {
      const leaves = leavesLike(recorded.inputs, tangents, (i) => `tangent ${i}`);
      return dense(pushForward(recorded, directionsFor(recorded.sources, leaves)), recorded.outputs);
    });
    return [resultOf(recorded), ...unflatten(recorded.results, found), ...(request.hasAux ? [recorded.aux] : [])];
  });
}
