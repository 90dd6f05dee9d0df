// Walks the tape from a result back to the arrays whose gradients are wanted.

import type { Level } from "../batching/batch.js";
import { BOUNDARY, leave, sharedLevels, sumOver } from "../batching/boundary.js";
import { isInexact } from "../core/dtype.js";
import { Storage } from "../core/graph.js";
import { overlaps } from "../core/layout.js";
import { enterCall, free, leaveCall } from "../core/lifetime.js";
import type { Operand } from "../core/ndarray.js";
import { NdArray } from "../core/ndarray.js";
import { contiguous, copy } from "../core/step.js";
import { baseOf, nodeOf } from "../core/tape.js";
import type { Recording, Saved } from "../core/tape-node.js";
import { TapeNode } from "../core/tape-node.js";
import { view, withLeadingAxes } from "../core/views.js";
import { elementwiseRules } from "./elementwise-rules.js";
import { GradientSum } from "./gradient-sum.js";
import { LAYOUT_RULES, NEED_CONTIGUOUS } from "./layout-rules.js";
import { PATCH_RULES, type Patch, type PatchRule } from "./patches.js";
import { REDUCTION_RULES } from "./reduction-rules.js";
import { type Rule, unbroadcast } from "./rule.js";

function allRules(): Map<string, Rule> {
  const rules = new Map(Object.entries({ ...elementwiseRules(), ...REDUCTION_RULES, ...LAYOUT_RULES }));
  rules.set(BOUNDARY, (gradient, { node }) => (node.detail as (gradient: NdArray) => NdArray)(gradient));
  return rules.set("own", (gradient, context) => (context.node.detail as Rule)(gradient, context));
}

const RULES = allRules();

/** A handle on the elements of `array`, tracked by `recording`. If an outer recording tracks it, that continues too. */
export function tracked(array: NdArray, recording: Recording, detail?: unknown): NdArray {
  if (!isInexact(array.type)) {
    throw new TypeError(`there is no gradient with respect to ${array.dtype}; convert it to a float with astype`);
  }
  // Copy a view whose elements overlap, since each element needs its own gradient.
  const result = overlaps(array.layout) ? copy(array) : view(array);
  const outer = nodeOf(result);
  result.node = new TapeNode(result, outer?.recording ?? recording, "identity", outer ? [outer] : [], detail);
  result.node.dependOn(recording);
  return result;
}

export function restore(saved: Saved | number): Operand {
  if (typeof saved === "number") return saved;
  saved.buffer.references++;
  const array = new NdArray(new Storage(saved.buffer), saved.offset, saved.layout, saved.type);
  array.node = saved.node;
  return array;
}

/**
 * The rule of a node that computes all its inputs' gradients at once. Each of its results gets its own node, with the
 * rule `RESULT`, the joint node as its only input, and its position as its detail.
 */
export const JOINT = "joint";
export const RESULT = "result";
/** The detail of a joint node. `undefined` means no gradient, both in `gradients` and in the result. */
export type JointRule = (
  gradients: readonly (NdArray | undefined)[],
  values: readonly Operand[],
  areWanted: readonly boolean[],
) => readonly (NdArray | undefined)[];

/** The detail of an identity node over a view. Later views start from that node, so its gradient can be asked for. */
export const NAMED_VIEW = "named view";

/** The inputs that `node` passes gradients to. A patch skips unwanted named views, and goes straight to their base. */
function inputsOf(node: TapeNode, { wanted }: Pass): readonly (TapeNode | undefined)[] {
  let input = node.inputs[0];
  if (input?.detail !== NAMED_VIEW || !PATCH_RULES[node.rule]) return node.inputs;
  while (input.detail === NAMED_VIEW && !wanted(input)) input = baseOf(input.inputs[0] as TapeNode);
  if (input.detail === NAMED_VIEW && overlaps(input.layout))
    throw new TypeError("there is no gradient by an expanded tensor that has views; clone it before it is used");
  return [input];
}

type Sums = Map<TapeNode | undefined, GradientSum>;

/** An empty sum for each node on a path from `ends` to a wanted node, oldest first. */
export function pathsFrom(ends: readonly TapeNode[], pass: Pass): Map<TapeNode, GradientSum> {
  const reached = new Set(ends);
  for (const node of reached)
    for (const input of inputsOf(node, pass)) if (input && input.order >= pass.earliest) reached.add(input);
  const sums = new Map<TapeNode, GradientSum>();
  const isOnPath = (input: TapeNode | undefined): boolean => input !== undefined && sums.has(input);
  for (const node of [...reached].sort((a, b) => a.order - b.order)) {
    if (pass.wanted(node) || inputsOf(node, pass).some(isOnPath)) sums.set(node, new GradientSum(node));
  }
  return sums;
}

/** Merges the patches of all the samples of a gather into one, whose indices gain an axis for the samples. */
function patchOfAll({ values, place, indices }: Patch, level: Level): Patch {
  const ndim = values.ndim - place.rest.shape.length;
  const padded = (index: NdArray): NdArray => withLeadingAxes(index, ndim);
  return {
    values: leave(values, place.landing, level),
    place,
    indices: indices.map((index) => leave(padded(index), 0, level)),
  };
}

/** Applies a node's rule, and adds the results to its inputs' sums. Gives the new handles that those sums hold. */
function passOn(node: TapeNode, totals: readonly NdArray[], sums: Sums, pass: Pass): NdArray[] {
  const inputs = inputsOf(node, pass);
  if (pass.wanted(node) && !inputs.some((input) => sums.has(input))) return [];
  const rule = RULES.get(node.rule);
  const patchRule: PatchRule | undefined = rule ? undefined : PATCH_RULES[node.rule];
  if (!rule && !patchRule && node.rule !== JOINT)
    throw new TypeError(`${node.rule} has no gradient; use stopGradient on its argument`);
  const saved = pass.kept?.get(node) ?? node.saved;
  if (!saved)
    throw new TypeError("backward has already been through these tensors, and freed what it needed; use retainGraph");
  const values = saved.map(restore);
  const gradient = NEED_CONTIGUOUS.has(node.rule) ? contiguous(totals[0]) : totals[0];
  const areWanted = node.rule === JOINT && inputs.map((input) => sums.has(input));
  const joint = areWanted ? (node.detail as JointRule)(totals, values, areWanted) : undefined;
  const held: NdArray[] = [];
  for (let position = 0; position < inputs.length; position++) {
    const input = inputs[position] as TapeNode;
    const sum = sums.get(input);
    if (!sum) continue;
    if (input.onGpu !== node.onGpu) {
      throw new TypeError(
        "a gradient cannot flow from the GPU to the CPU; move the array with gpu() before tracking it",
      );
    }
    const context = { position, input, node, values };
    const shared = sharedLevels(node, input);
    const whole = rule ? rule(gradient, context) : joint?.[position];
    if (whole) held.push(...sum.add(shared.reduce(sumOver, unbroadcast(whole, input.layout))));
    else if (patchRule) held.push(...sum.addPatch(shared.reduce(patchOfAll, patchRule(gradient, context))));
  }
  if (pass.isDone?.(node)) node.release();
  return held;
}

export interface Pass {
  wanted: (node: TapeNode) => boolean;
  /** No wanted node is older than this. */
  earliest: number;
  /** Whether a node's saved values will not be needed again. */
  isDone?: (node: TapeNode) => boolean;
  /** Copies of nodes' saved values, for use after the nodes have released their own. */
  kept?: ReadonlyMap<TapeNode, readonly Operand[]>;
}

/** A pass that wants the gradients of `nodes`. */
export function passTo(nodes: readonly TapeNode[], isDone?: Pass["isDone"], kept?: Pass["kept"]): Pass {
  const wanted = new Set(nodes);
  const earliest = nodes.reduce((least, { order }) => Math.min(least, order), Number.POSITIVE_INFINITY);
  return { wanted: (node) => wanted.has(node), earliest, isDone, kept };
}

/** A node that a pass starts from, and its gradient. */
export type Seed = readonly [end: TapeNode, gradient: NdArray];

/**
 * Runs the backward pass from `seeds`, and gives the gradient of each wanted node that it reaches. Must run within a
 * call.
 */
export function backpropagate(seeds: readonly Seed[], pass: Pass): Map<TapeNode, NdArray> {
  const ends = seeds.map(([end]) => end);
  const sums = pathsFrom(ends, pass);
  for (const [end, gradient] of seeds) sums.get(end)?.add(gradient);
  const gradients = new Map<TapeNode, NdArray>();
  /** For each joint node, the gradients that its results have received so far. */
  const waiting = new Map<TapeNode | undefined, NdArray[]>();
  for (const [node, sum] of [...sums].reverse()) {
    // Treat each rule as a separate call, so that its temporaries are freed as soon as it ends.
    const mark = enterCall();
    let held: NdArray[] = [];
    try {
      // A custom rule may have given no gradient.
      const total: NdArray | undefined = sum.finish();
      if (total && node.rule === RESULT) {
        const totals = waiting.get(node.inputs[0]) ?? [];
        totals[node.detail as number] = view(total);
        waiting.set(node.inputs[0], totals);
        held = [totals[node.detail as number]];
      } else if (total) {
        held = passOn(node, [total], sums, pass);
      } else if (waiting.has(node)) {
        const totals = waiting.get(node) as NdArray[];
        held = passOn(node, totals, sums, pass);
        totals.forEach(free);
      }
      if (total && pass.wanted(node)) {
        gradients.set(node, total);
        held.push(total);
      } else if (total) free(total);
    } finally {
      leaveCall(mark, held);
    }
  }
  return gradients;
}
