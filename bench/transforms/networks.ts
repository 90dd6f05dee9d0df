// Rows on a network of one hidden layer, each timed in several ways that must agree. This runs in the page.
import * as jax from "@jax-js/jax";
import * as np from "numlane";
import { medianTime } from "../page/median.js";
import { functions, toJax, unwrapped, wrapped } from "./jax-js.js";
import type { Functions, NdArray } from "./program.js";

export type Sizes = [samples: number, inputs: number, hidden: number, outputs: number];
/** Gives a function that does the work once, and gives one of the arrays that it made. */
type Way = (weights: NdArray[], x: NdArray, y: NdArray) => () => NdArray | jax.numpy.Array;

const lossIn =
  (np: Functions) =>
  ([w1, b1, w2, b2]: NdArray[], x: NdArray, y: NdArray) =>
    np.tanh(x.matmul(w1).add(b1)).matmul(w2).add(b2).sub(y).pow(2).sum();
const loss = lossIn(np);
const jaxLoss = (weights: jax.numpy.Array[], x: jax.numpy.Array, y: jax.numpy.Array) =>
  unwrapped(lossIn(functions)(weights.map(wrapped), wrapped(x), wrapped(y))) as jax.numpy.Array;
const computed = (arrays: NdArray[]) => arrays.map((array) => array.compute())[0];

/** `fn` takes the weights, `x` and `y`, and gives a list of arrays. */
function inJax(fn: (...args: never[]) => unknown): Way {
  return (weights, x, y) => {
    const [compiled, args] = [
      jax.jit(fn as never) as unknown as (...args: unknown[]) => jax.numpy.Array[],
      [weights.map(toJax), toJax(x), toJax(y)],
    ];
    return () => {
      const [first, ...others] = compiled(...jax.tree.ref(args));
      // Reading one element has it computed, with no copy of the rest.
      for (const result of [first.ref, ...others]) result.slice(...result.shape.map(() => 0)).dataSync();
      return first;
    };
  };
}

function eachByHand([w1, b1, w2, b2]: NdArray[], x: NdArray, y: NdArray): NdArray[] {
  const outer = (a: NdArray, b: NdArray) => a.get(":, :, None").mul(b.get(":, None, :"));
  const hidden = np.tanh(x.matmul(w1).add(b1));
  const late = hidden.matmul(w2).add(b2).sub(y).mul(2);
  const early = late.matmul(w2.T).mul(np.subtract(1, hidden.square()));
  return [outer(x, early), early, outer(hidden, late), late];
}

const each = np.vmap(np.grad(loss), { inAxes: [null, 0, 0] }) as typeof eachByHand;
const calling =
  (fn: typeof eachByHand): Way =>
  (weights, x, y) =>
  () =>
    computed(fn(weights, x, y));

/** The rate is 0, so that every call does the same work on the same values. */
function train(weights: NdArray[], x: NdArray, y: NdArray): NdArray[] {
  return np
    .grad(loss)(weights, x, y)
    .map((gradient, i) => weights[i].assignSub(gradient.mul(0)));
}

function trainInJax(weights: jax.numpy.Array[], x: jax.numpy.Array, y: jax.numpy.Array): jax.numpy.Array[] {
  return jax
    .grad(jaxLoss)(jax.tree.ref(weights), x, y)
    .map((gradient, i) => weights[i].sub(gradient.mul(0)));
}

export const ROWS = {
  "per-sample gradients": {
    numlane: calling(each),
    compiled: calling(np.compile(each)),
    "by hand": calling(eachByHand),
    "jax-js": inJax(jax.vmap(jax.grad(jaxLoss), [null, 0, 0] as never)),
  },
  "training step": { numlane: calling(train), compiled: calling(np.compile(train)), "jax-js": inJax(trainInJax) },
} satisfies Record<string, Record<string, Way>>;

/** Gives the median milliseconds, and the sum of the magnitudes in one result. */
export default async function time(
  row: keyof typeof ROWS,
  way: string,
  [n, a, b, c]: Sizes,
): Promise<[number, number] | undefined> {
  const rng = np.random.defaultRng(5);
  const [x, y, ...weights] = [[n, a], [n, c], [a, b], [b], [b, c], [c]].map((shape) =>
    rng.standardNormal(shape, "float32").mul(0.3),
  );
  const run = (ROWS[row] as Record<string, Way | undefined>)[way]?.(weights, x, y);
  if (!run) return undefined;
  const median = await medianTime(() => {
    const result = run();
    if (!(result instanceof np.NdArray)) result.dispose();
  });
  const result = run();
  return [
    median,
    np
      .abs(result instanceof np.NdArray ? result : (result.dataSync() as Float32Array))
      .sum()
      .item(),
  ];
}
