// Walks the tape from a result back to the arrays whose gradients are wanted.

import type { Level } from "../batching/batch.js";
import { BOUNDARY, leave, sharedLevels, sumOver } from "../batching/boundary.js";
import { isInexact } from "../core/dtype.js";
import { Storage } from "../core/graph.js";
import { range } from "../core/layout.js";
import { enterCall, free, leaveCall } from "../core/lifetime.js";
import type { Operand } from "../core/ndarray.js";
import { NdArray } from "../core/ndarray.js";
import { contiguous, copy } from "../core/step.js";
import { nodeOf } from "../core/tape.js";
import type { Recording, Saved } from "../core/tape-node.js";
import { TapeNode } from "../core/tape-node.js";
import { arranged, view } from "../core/views.js";
import { ELEMENTWISE_RULES } from "./elementwise-rules.js";
import { GradientSum } from "./gradient-sum.js";
import { LAYOUT_RULES, NEED_CONTIGUOUS } from "./layout-rules.js";
import { PATCH_RULES, type Patch, type PatchRule } from "./patches.js";
import { overlaps } from "./places.js";
import { REDUCTION_RULES } from "./reduction-rules.js";
import { type Rule, unbroadcast } from "./rule.js";

const RULES = new Map<string, Rule>(Object.entries({ ...ELEMENTWISE_RULES, ...REDUCTION_RULES, ...LAYOUT_RULES }));
RULES.set(BOUNDARY, (gradient, { node }) => (node.detail as (gradient: NdArray) => NdArray)(gradient));
RULES.set("own", (gradient, context) => (context.node.detail as Rule)(gradient, context));

/** A handle on the elements of `array` that `recording` tracks. An outer recording of it carries on through. */
export function tracked(array: NdArray, recording: Recording, detail?: unknown): NdArray {
  if (!isInexact(array.type)) {
    throw new TypeError(`there is no gradient with respect to ${array.dtype}; convert it to a float with astype`);
  }
  // Each element needs a place of its own for its gradient.
  const result = overlaps(array.layout) ? copy(array) : view(array);
  const outer = nodeOf(result);
  result.node = new TapeNode(result, outer?.recording ?? recording, "identity", outer ? [outer] : [], detail);
  result.node.dependOn(recording);
  return result;
}

function restore(saved: Saved | number): Operand {
  if (typeof saved === "number") return saved;
  saved.buffer.references++;
  const array = new NdArray(new Storage(saved.buffer), saved.offset, saved.layout, saved.type);
  array.node = saved.node;
  return array;
}

/** An empty sum for each node between `output` and those that are `wanted`. None is older than `earliest`. */
function pathsFrom(output: TapeNode, { wanted, earliest }: Pass): Map<TapeNode, GradientSum> {
  const reached = new Set([output]);
  for (const node of reached) for (const input of node.inputs) if (input && input.order >= earliest) reached.add(input);
  const sums = new Map<TapeNode, GradientSum>();
  const isOnPath = (input: TapeNode | undefined): boolean => input !== undefined && sums.has(input);
  for (const node of [...reached].sort((a, b) => a.order - b.order)) {
    if (wanted(node) || node.inputs.some(isOnPath)) sums.set(node, new GradientSum(node));
  }
  return sums;
}

/** One patch for all the samples of a gather, whose indices gain an axis for them. */
function patchOfAll({ values, place, indices }: Patch, level: Level): Patch {
  const ndim = values.ndim - place.rest.shape.length;
  const padded = (index: NdArray): NdArray =>
    arranged(
      index,
      range(ndim).map((axis) => axis - ndim + index.ndim),
    );
  return {
    values: leave(values, place.landing, level),
    place,
    indices: indices.map((index) => leave(padded(index), 0, level)),
  };
}

/** Adds a node's gradient to those of its inputs that have `sums`, and gives the handles that those now hold. */
function passOn(node: TapeNode, total: NdArray, sums: Map<TapeNode, GradientSum>): NdArray[] {
  const rule = RULES.get(node.rule);
  const patchRule: PatchRule | undefined = rule ? undefined : PATCH_RULES[node.rule];
  if (!rule && !patchRule) throw new TypeError(`${node.rule} has no gradient; use stopGradient on its argument`);
  if (!node.saved) throw new TypeError("backward has already been through these tensors, and freed what it needed");
  const values = node.saved.map(restore);
  const gradient = NEED_CONTIGUOUS.has(node.rule) ? contiguous(total) : total;
  const held: NdArray[] = [];
  for (let position = 0; position < node.inputs.length; position++) {
    const input = node.inputs[position];
    const sum = input && sums.get(input);
    if (!sum) continue;
    if (input.onGpu !== node.onGpu) {
      throw new TypeError(
        "a gradient cannot flow from the GPU to the CPU; move the array with gpu() before tracking it",
      );
    }
    const context = { position, input, node, values };
    const shared = sharedLevels(node, input);
    if (rule) held.push(...sum.add(shared.reduce(sumOver, unbroadcast(rule(gradient, context), input.layout))));
    else if (patchRule) held.push(...sum.addPatch(shared.reduce(patchOfAll, patchRule(gradient, context))));
  }
  return held;
}

export interface Pass {
  wanted: (node: TapeNode) => boolean;
  /** No wanted node is older than this. */
  earliest: number;
  /** Whether a node's saved values will not be needed again. */
  isDone: (node: TapeNode) => boolean;
}

/** The gradient of each wanted node that `output` depends on, given the output's own. Must run within a call. */
export function backpropagate(output: TapeNode, seed: NdArray, pass: Pass): Map<TapeNode, NdArray> {
  const sums = pathsFrom(output, pass);
  sums.get(output)?.add(seed);
  const gradients = new Map<TapeNode, NdArray>();
  for (const [node, sum] of [...sums].reverse()) {
    // A call of its own frees each rule's temporaries as soon as it is done.
    const mark = enterCall();
    let held: NdArray[] = [];
    try {
      const total = sum.finish();
      if (pass.wanted(node)) {
        gradients.set(node, total);
        held = [total];
      } else {
        held = passOn(node, total, sums);
        free(total);
        if (pass.isDone(node)) node.release();
      }
    } finally {
      leaveCall(mark, held);
    }
  }
  return gradients;
}
