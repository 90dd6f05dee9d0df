// `np.jacrev`, `np.jacfwd` and `np.hessian`. Each calls the function once, then runs one pass batched over all unit
// vectors.

import { caller } from "../api/caller.js";
import { define } from "../api/define.js";
import { Level } from "../batching/batch.js";
import { enter, leave } from "../batching/boundary.js";
import { BATCHING } from "../batching/rules.js";
import { isComplex, isInexact } from "../core/dtype.js";
import { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { filledBeside } from "../core/step.js";
import { mapLeaves, type Tree, unflatten } from "../core/trees.js";
import { reshaped, sliced } from "../core/views.js";
import { eye } from "../ops/creation/matrices.js";
import { pushForward } from "./jvp.js";
import { dense, pullBack, type Recorded, type Request, record, requestOf, type UserFunction } from "./recorded.js";
import type { Argnums, Given, GradientBy, Nest } from "./tree-types.js";

/**
 * Builds the matrix of a linear `map`, by applying it to each unit vector over the elements of `from`, the leaves of
 * `tree`. Gives a block for each pair of an array of `from` and a result of the map. In a block, the axes of the `from`
 * array come first, unless `areLast`.
 */
function blocksOf(
  map: (vectors: NdArray[]) => NdArray[],
  from: readonly NdArray[],
  tree: Tree,
  areLast: boolean,
): NdArray[][] {
  let count = 0;
  const starts = mapLeaves(tree.leaves, (_, i) => {
    const { type, dtype, size } = from[i];
    if (isComplex(type)) throw new TypeError(`it is ${dtype}; give its real and imaginary parts as two arrays`);
    if (!isInexact(type)) throw new TypeError(`there is no derivative of ${dtype}; return it as aux, with hasAux`);
    count += size;
    return count - size;
  });
  const level = new Level(count, BATCHING);
  const units = from.map((model, i) => {
    const shape = [count, ...model.shape];
    const rows = reshaped(eye(count, model.size, -starts[i], model.dtype), shape);
    const placed = model.buffer.isOnGpu ? filledBeside(model, Layout.of(shape), rows, model.type) : rows;
    // One vector, as for the gradient inside a Hessian, needs no batching.
    return count === 1 ? reshaped(placed, model.shape) : enter(placed, 0, level);
  });
  const results = map(units).map((result) => leave(result, areLast ? result.ndim : 0, level));
  level.isOpen = false;
  return from.map(({ shape, size }, i) =>
    results.map((all) => {
      const axis = areLast ? all.ndim - 1 : 0;
      const wanted = [...all.shape.slice(0, axis), ...shape, ...all.shape.slice(axis + 1)];
      return reshaped(sliced(all, axis, starts[i], size), wanted);
    }),
  );
}

/** Gives a block for each output and each source. */
type Blocks = (recorded: Recorded) => NdArray[][];

const byRows: Blocks = (recorded) => {
  const { outputs, sources, results } = recorded;
  return blocksOf((units) => dense(pullBack(recorded, units), sources), outputs, results, false);
};

const byColumns: Blocks = (recorded) => {
  const { outputs, sources, inputs } = recorded;
  const blocks = blocksOf((units) => dense(pushForward(recorded, units), outputs), sources, inputs, true);
  return outputs.map((_, i) => blocks.map((column) => column[i]));
};

function jacobianOf(request: Request, blocks: Blocks): UserFunction {
  return (...args) =>
    record(request, args, (recorded) => {
      const rows = request
        .within(() => blocks(recorded))
        .map((row) => request.arrange(unflatten(recorded.inputs, row)));
      const [jacobian] = unflatten(recorded.results, rows);
      return request.hasAux ? [jacobian, recorded.aux] : jacobian;
    });
}

/** The structure of `Result`, with each array replaced by the structure of the arguments, nested `Order` times. */
type Derivative<Result, By, Order> = Nest<Result, Order extends 2 ? Nest<By, By> : By>;

export interface TakeJacobian<Order extends 1 | 2> {
  <Args extends unknown[], Result, Aux, const N extends Argnums = 0>(
    fn: (...args: Args) => readonly [Result, Aux],
    options: { argnums?: N; hasAux: true },
  ): (...args: Given<Args>) => [Derivative<Result, GradientBy<Args, N>, Order>, Aux];
  <Args extends unknown[], Result, const N extends Argnums = 0>(
    fn: (...args: Args) => Result,
    options?: { argnums?: N; hasAux?: false },
  ): (...args: Given<Args>) => Derivative<Result, GradientBy<Args, N>, Order>;
}

/** A public function that takes one Jacobian after another, the innermost first. */
function differentiator(name: string, ...steps: Blocks[]): unknown {
  const within = caller(name);
  return define(name, ["fn", "argnums?", "*hasAux"], (fn: UserFunction, argnums?: Argnums, hasAux?: boolean) =>
    steps.reduce((inner, blocks) => jacobianOf(requestOf(within, inner, argnums, hasAux), blocks), fn),
  );
}

/**
 * Makes a function that gives the Jacobian of `fn` with respect to its first argument, or to `argnums`. The result's
 * axes come first. It computes all the rows in one batch, so it suits a function with fewer outputs than inputs.
 */
export const jacrev = differentiator("jacrev", byRows) as TakeJacobian<1>;

/** As `jacrev`, but computes by columns, so it suits a function with more outputs than inputs. */
export const jacfwd = differentiator("jacfwd", byColumns) as TakeJacobian<1>;

/** Makes a function that gives the second derivatives of `fn`, as `jacfwd(jacrev(fn))` does. */
export const hessian = differentiator("hessian", byRows, byColumns) as TakeJacobian<2>;
