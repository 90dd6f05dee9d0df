// `np.grad` and `np.valueAndGrad`.

import { caller } from "../api/caller.js";
import { define } from "../api/define.js";
import { isComplex } from "../core/dtype.js";
import { showShape } from "../core/layout.js";
import { free } from "../core/lifetime.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { filledBeside } from "../core/step.js";
import type { TapeNode } from "../core/tape-node.js";
import { type Tree, treeLeaf, unflatten } from "../core/trees.js";
import { view } from "../core/views.js";
import { dense, pullBack, type Recorded, record, requestOf } from "./recorded.js";
import type { Argnums, Given, GradientBy } from "./tree-types.js";

/** What `grad`, `valueAndGrad`, `jacfwd`, `jacrev` and `hessian` take after the function. */
export interface GradOptions {
  /** The position of the argument to differentiate by, or a list of them, which gives a list of gradients. */
  argnums?: number | readonly number[];
  /** Whether the function returns `[value, aux]`. `aux` is passed through, and is not differentiated. */
  hasAux?: boolean;
}

export interface Differentiate<WithValue extends boolean> {
  <Args extends unknown[], Aux, const N extends Argnums = 0>(
    fn: (...args: Args) => readonly [ArrayLike, Aux],
    options: { argnums?: N; hasAux: true },
  ): (
    ...args: Given<Args>
  ) => WithValue extends true ? [[value: NdArray, aux: Aux], GradientBy<Args, N>] : [GradientBy<Args, N>, Aux];
  <Args extends unknown[], const N extends Argnums = 0>(
    fn: (...args: Args) => ArrayLike,
    options?: { argnums?: N; hasAux?: false },
  ): (
    ...args: Given<Args>
  ) => WithValue extends true ? [value: NdArray, gradient: GradientBy<Args, N>] : GradientBy<Args, N>;
}

const asOneArray = (result: unknown): Tree => ({ leaves: [treeLeaf(result, "result")], outlines: [true] });

/** Gives the output's value, and then a gradient for each source. */
function valueAndGradients(recorded: Recorded): NdArray[] {
  const { outputs, sources, recording } = recorded;
  const output = outputs[0];
  if (output.size !== 1)
    throw new RangeError(`fn must return one number, not shape ${showShape(output.shape)}; sum it`);
  if (isComplex(output.type))
    throw new TypeError(`fn must return a real number, not ${output.dtype}; take its real part or abs, or use vjp`);
  const isDone = (node: TapeNode): boolean => node.recording === recording;
  const seed = filledBeside(output, output.layout.contiguous, 1, output.type);
  return [view(output), ...dense(pullBack(recorded, [seed], isDone), sources)];
}

function differentiator(name: string, withValue: boolean): unknown {
  const within = caller(name);
  return define(name, ["fn", "argnums?", "*hasAux"], (fn: unknown, argnums?: Argnums, hasAux?: boolean) => {
    const request = requestOf(within, fn, argnums, hasAux);
    const finish = (recorded: Recorded): unknown => {
      const [output, ...found] = within(() => valueAndGradients(recorded));
      const gradient = request.arrange(unflatten(recorded.inputs, found));
      const withAux = (first: unknown): unknown => (hasAux ? [first, recorded.aux] : first);
      if (withValue) return [withAux(unflatten(recorded.results, [output])[0]), gradient];
      free(output);
      return withAux(gradient);
    };
    return (...args: unknown[]): unknown => record(request, args, finish, asOneArray);
  });
}

/**
 * Makes a function that gives the gradient of `fn` with respect to its first argument, or to `argnums`. `fn` must
 * return one real number. The argument may be an array, or lists and plain objects of arrays. With `hasAux`, the new
 * function gives `[gradient, aux]`.
 */
export const grad = differentiator("grad", false) as Differentiate<false>;

/** As `grad`, but the function gives `[value, gradient]`, or with `hasAux`, `[[value, aux], gradient]`. */
export const valueAndGrad = differentiator("valueAndGrad", true) as Differentiate<true>;
