// Functions whose gradient is the user's own: `np.customVjp`, and the mechanism under `torch.autograd.Function`.

import { type Caller, caller } from "../api/caller.js";
import { define } from "../api/define.js";
import { levelsOf } from "../batching/batch.js";
import { reopened, spreadOver } from "../batching/boundary.js";
import { asUser } from "../core/call-depth.js";
import { asArray } from "../core/convert.js";
import { isInexact } from "../core/dtype.js";
import { capture } from "../core/graph.js";
import { overlaps } from "../core/layout.js";
import { live, NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { isTracked, link, nodeOf } from "../core/tape.js";
import { flatten, leavesLike, mapLeaves, type Tree, unflatten } from "../core/trees.js";
import { expect, isNothing } from "../core/values.js";
import { detached, view } from "../core/views.js";
import { JOINT, type JointRule, RESULT } from "./backward.js";
import { directionFor, type UserFunction, zerosLike } from "./recorded.js";
import type { Directions } from "./tree-types.js";

/** One call of such a function. */
export interface Custom {
  readonly within: Caller;
  /** Receives arguments that are not tracked. */
  forward(args: unknown[]): unknown;
  /**
   * The values to save for `backward`. `trackedFor` maps an array inside `forward` to its tracked argument or result.
   */
  toSave(result: unknown, trackedFor: (array: NdArray) => NdArray): unknown[];
  /** Gives a gradient for each argument. */
  backward(cotangent: unknown, saved: unknown[]): unknown;
  /** Converts a gradient to the shape of its argument. Without it, the shapes must match. */
  fit?(gradient: NdArray, input: NdArray): NdArray;
}

const isArray = (value: unknown): value is NdArray => value instanceof NdArray;
const isFloats = (value: unknown): value is NdArray => isArray(value) && isInexact(value.type);
const isFollowed = (value: unknown): value is NdArray => isArray(value) && isTracked(value);
const valuesOf = ({ leaves }: Tree): unknown[] => leaves.map(({ value }) => value);

/** Checks the gradients that `backward` gave, and lists one for each leaf of `inputs`. Untracked leaves are ignored. */
function checked(
  given: unknown,
  inputs: Tree,
  areWanted: readonly boolean[],
  { fit }: Custom,
): (NdArray | undefined)[] {
  const count = inputs.outlines.length;
  const wanted = `a list of ${count}, one for each argument`;
  expect(Array.isArray(given) && given.length === count, "the custom rule's gradients", wanted, given);
  const leaves = leavesLike(inputs, given, (i) => `the custom rule's gradient ${i}`);
  return mapLeaves(leaves, (value, i) => {
    if (isNothing(value) || !areWanted[i]) return undefined;
    const [gradient, input] = [asArray(value), inputs.leaves[i].value as NdArray];
    if (levelsOf([gradient]).some((level) => !level.isOpen))
      throw new TypeError("it uses an array of a vmap that has ended; pass that to the function as an argument");
    // Copied, because the rule may overwrite the array the next time that it runs.
    return copy(directionFor(input, fit?.(gradient, input) ?? gradient));
  });
}

/** Calls `custom.forward`, and puts it on the tape as one step if any of `args` is tracked. */
export function callCustom(custom: Custom, args: unknown[]): unknown {
  const inputs = flatten(args, (i) => `argument ${i}`);
  const given = valuesOf(inputs);
  if (!given.some(isFollowed)) return asUser(() => custom.forward(args));

  // Read-only, because the tape would not know about a write.
  const plain = custom.within(() =>
    given.map((value) => (isFollowed(value) ? Object.assign(detached(live(value)), { readOnly: true }) : value)),
  );
  const result = asUser(() => custom.forward(unflatten(inputs, plain)));
  const results = flatten([result], () => "result");
  const raw = valuesOf(results);
  // Make every result vary with every `vmap` involved, so that the rule sees the cotangents of a single sample.
  const levels = levelsOf([...given, ...raw].filter(isArray));
  const outputs = custom.within(() =>
    raw.map((value) => {
      if (!isFloats(value)) return value;
      const output = detached(live(value));
      return spreadOver(output.readOnly || overlaps(output.layout) ? copy(output) : output, levels);
    }),
  );
  const model = outputs.find(isFloats);
  if (!model) return result;

  const rule: JointRule = (gradients, values, areWanted) => {
    if (areWanted.includes(true, given.length)) {
      throw new TypeError(
        "a function with a custom rule closes over a tracked array; pass it as an argument, or use stopGradient on it",
      );
    }
    // These are fresh handles that belong to the user, so the rule may keep them or write to them.
    const backward = (): unknown => {
      const cotangents = outputs.map((output, i) => {
        if (!isArray(output)) return null;
        return gradients[i] ? copy(gradients[i]) : zerosLike(output);
      });
      const arrays = (values as NdArray[]).values();
      const restored = valuesOf(saved).map((value) => (isArray(value) ? view(arrays.next().value as NdArray) : value));
      return custom.backward(unflatten(results, cotangents)[0], unflatten(saved, restored));
    };
    return reopened(levels, () => checked(asUser(backward), inputs, areWanted, custom));
  };
  // If a result is already tracked, `forward` closed over a tracked array. Listing the result as an input lets the rule
  // detect that a gradient would be lost.
  const nodes = [...given, ...raw].map((value) => (isArray(value) ? nodeOf(value) : undefined));
  const joint = link(model, JOINT, nodes, rule);
  for (const [i, output] of outputs.entries()) if (isFloats(output)) link(output, RESULT, [joint], i);

  const [answer] = unflatten(results, outputs);
  const [inner, outer] = [plain.concat(raw), given.concat(outputs)];
  const toSave = custom.toSave(answer, (array) => (outer[inner.indexOf(array)] as NdArray | undefined) ?? array);
  const saved = flatten(toSave, () => "a saved value");
  const arrays = custom.within(() => valuesOf(saved).filter(isArray).map(live));
  joint.saved = arrays.map((array) => ({ ...capture(array, true), node: nodeOf(array) }));
  return answer;
}

const within = caller("customVjp");

/**
 * Gives `fn` a gradient of your own. `rule(cotangent, output, ...inputs)` returns a list with a gradient for each
 * argument, or `null` for none. Every kind of derivative uses the rule, including `jvp` and `jacfwd`.
 */
export const customVjp = define("customVjp", ["fn", "rule"], (fn: UserFunction, rule: UserFunction) => {
  expect(typeof fn === "function", "fn", "a function", fn);
  expect(typeof rule === "function", "rule", "a function", rule);
  return (...args: unknown[]): unknown => {
    const custom: Custom = {
      within,
      forward: (inputs) => fn(...inputs),
      toSave: (result) => [result, ...args],
      backward: (cotangent, saved) => rule(cotangent, ...saved),
    };
    return callCustom(custom, args);
  };
}) as unknown as <Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  rule: NoInfer<(cotangent: Result, output: Result, ...inputs: Args) => Directions<Args>>,
) => (...args: Args) => Result;
