// `np.vjp`.

import { caller } from "../api/caller.js";
import { range } from "../core/layout.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import type { TapeNode } from "../core/tape-node.js";
import { heldArrays, leavesLike, unflatten } from "../core/trees.js";
import { isPlainObject } from "../core/values.js";
import { view } from "../core/views.js";
import { passTo, pathsFrom, restore } from "./backward.js";
import { dense, directionsFor, nodesOf, pullBack, type Recorded, record, requestOf } from "./recorded.js";
import type { Direction, Given, Gradient, Gradients } from "./tree-types.js";

/** Takes a cotangent with the structure of a function's result, and gives a gradient for each of its arguments. */
export type Pullback<Args extends unknown[], Result> = (cotangent: Direction<Result>) => Gradients<Args>;

const within = caller("vjp");
const withinPullback = caller("pullback");

/**
 * The tape releases its saved values when its outermost recording, or a tensor's graph, ends. So a pullback keeps its
 * own handles on them, which a scope or the garbage collector frees like any other arrays.
 */
function pullbackOf({ sources, ends, inputs, results, outputs }: Recorded): (cotangent: unknown) => unknown[] {
  const kept = new Map<TapeNode, Operand[]>();
  const held = within(() => {
    const starts = ends.filter((end) => end !== undefined);
    for (const node of pathsFrom(starts, passTo(nodesOf(sources))).keys())
      if (node.saved?.length) kept.set(node, node.saved.map(restore));
    const saved = [...kept.values()].flat().filter((value): value is NdArray => typeof value !== "number");
    return [...sources.map((source) => view(source)), ...saved];
  });
  const pullback = (...args: unknown[]): unknown[] => {
    const found = withinPullback(() => {
      if (held[0]?.scope.closed)
        throw new TypeError("it was freed at the end of a scope; return it from the scope or np.keep it");
      if (args.length !== 1) throw new TypeError("it takes one cotangent, with the structure of the result");
      const cotangents = directionsFor(
        outputs,
        leavesLike(results, args, () => "cotangent"),
      );
      return dense(pullBack({ sources, ends }, cotangents, undefined, kept), sources);
    });
    return unflatten(inputs, found);
  };
  return Object.assign(pullback, { [heldArrays]: held });
}

/** The function's result, as arrays that only an outer recording tracks. */
export function resultOf({ outputs, results }: Recorded): unknown {
  const values = outputs.map((output) => view(output));
  return unflatten(results, values)[0];
}

/**
 * Calls `fn`, and gives `[value, pullback]`. `pullback(cotangent)` gives a list with a gradient for each of `primals`,
 * and may be called any number of times. With `{ hasAux: true }` after the primals, it gives `[value, pullback, aux]`.
 */
export function vjp<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  ...primals: NoInfer<Given<Args>>
): [value: Gradient<Result>, pullback: Pullback<Args, Result>];
export function vjp<Args extends unknown[], Result, Aux>(
  fn: (...args: Args) => readonly [Result, Aux],
  ...primals: NoInfer<[...Given<Args>, options: { hasAux: true }]>
): [value: Gradient<Result>, pullback: Pullback<Args, Result>, aux: Aux];
export function vjp(fn: unknown, ...primals: unknown[]): unknown[] {
  const last = primals.at(-1);
  // No primal can be mistaken for these options, as a boolean has no gradient.
  const hasOptions = isPlainObject(last) && typeof last.hasAux === "boolean" && Object.keys(last).length === 1;
  if (hasOptions) primals.pop();
  const request = within(() => requestOf(within, fn, range(primals.length), hasOptions && last.hasAux));
  return record(request, primals, (recorded) => [
    resultOf(recorded),
    pullbackOf(recorded),
    ...(request.hasAux ? [recorded.aux] : []),
  ]);
}
