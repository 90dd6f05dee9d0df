// Records one call of the user's function on the tape. Every derivative starts from such a recording.

import type { Caller } from "../api/caller.js";
import { asUser } from "../core/call-depth.js";
import { asArray } from "../core/convert.js";
import { isComplex } from "../core/dtype.js";
import { sameShape, showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { copy, filledBeside } from "../core/step.js";
import { nodeOf, withRecording } from "../core/tape.js";
import { Recording, type TapeNode } from "../core/tape-node.js";
import { flatten, mapLeaves, type Tree, type TreeLeaf, unflatten } from "../core/trees.js";
import { expect, flag, integers, isNothing } from "../core/values.js";
import { backpropagate, type Pass, passTo, type Seed, tracked } from "./backward.js";
import type { Argnums } from "./tree-types.js";

export type UserFunction = (...args: unknown[]) => unknown;

/** A function, and how to differentiate it. */
export interface Request {
  readonly within: Caller;
  readonly fn: UserFunction;
  /** The arguments to differentiate by, each once. */
  readonly positions: readonly number[];
  readonly hasAux: boolean;
  /** Arranges the results for `positions` as `argnums` asks: one value, or a list. */
  readonly arrange: (found: unknown[]) => unknown;
}

export function requestOf(within: Caller, fn: unknown, argnums: Argnums = 0, hasAux?: unknown): Request {
  expect(typeof fn === "function", "fn", "a function", fn);
  const listed = integers(argnums ?? 0, "argnums", 0);
  const positions = [...new Set(listed)];
  const arrange = (found: unknown[]): unknown =>
    Array.isArray(argnums) ? listed.map((position) => found[positions.indexOf(position)]) : found[0];
  return { within, fn: fn as UserFunction, positions, hasAux: flag(hasAux, "hasAux"), arrange };
}

/** A stretch of the tape. */
export interface Graph {
  readonly sources: readonly NdArray[];
  /** For each output, its node, if it has one. */
  readonly ends: readonly (TapeNode | undefined)[];
}

/**
 * Gives the outputs' nodes, and closes `recording`. Only an outer recording sees later work, so derivatives can nest.
 */
export function endsOf(outputs: Sparse, recording: Recording): Graph["ends"] {
  const ends = outputs.map((output) => output && nodeOf(output));
  recording.closed = true;
  return ends;
}

export const nodesOf = (sources: readonly NdArray[]): TapeNode[] => sources.map((source) => source.node as TapeNode);

export interface Recorded extends Graph {
  readonly recording: Recording;
  readonly inputs: Tree;
  readonly results: Tree;
  readonly outputs: readonly NdArray[];
  readonly aux: unknown;
}

const flattenResult = (result: unknown): Tree => flatten([result], () => "result");

/** Records a call of the function, passes that to `use`, and then releases what the tape saved. */
export function record<T>(
  { within, fn, positions, hasAux }: Request,
  args: readonly unknown[],
  use: (recorded: Recorded) => T,
  treeOf = flattenResult,
): T {
  const recording = new Recording([]);
  try {
    let inputs!: Tree;
    const sources = within(() => {
      const missing = positions.find((position) => position >= args.length);
      if (missing !== undefined)
        throw new RangeError(`argnums names argument ${missing}, but ${args.length} were given`);
      const chosen = positions.map((position) => args[position]);
      inputs = flatten(chosen, (i) => `argument ${positions[i]}`);
      return mapLeaves(inputs.leaves, (value) => tracked(asArray(value), recording));
    });
    const given = [...args];
    for (const [i, input] of unflatten(inputs, sources).entries()) given[positions[i]] = input;
    const returned = withRecording(true, () => asUser(() => fn(...given)));
    const isPair = Array.isArray(returned) && returned.length === 2;
    const [result, aux] = hasAux && isPair ? returned : [returned];
    let results!: Tree;
    const outputs = within(() => {
      expect(isPair || !hasAux, "with hasAux, the result of fn", "a pair, [value, aux]", returned);
      results = treeOf(result);
      return withRecording(true, () => mapLeaves(results.leaves, (value) => asArray(value)));
    });
    return use({ sources, ends: endsOf(outputs, recording), recording, inputs, results, outputs, aux });
  } finally {
    recording.release();
  }
}

/** A list of arrays in which `undefined` stands for zeros. */
export type Sparse = readonly (NdArray | undefined)[];

export function zerosLike(model: NdArray): NdArray {
  return filledBeside(model, model.layout.contiguous, 0, model.type);
}

/** The gradient of each source that `cotangents` reach. Must run within a call. */
export function pullBack(graph: Graph, cotangents: Sparse, isDone?: Pass["isDone"], kept?: Pass["kept"]): Sparse {
  const seeds: Seed[] = [];
  for (const [i, end] of graph.ends.entries()) if (end && cotangents[i]) seeds.push([end, cotangents[i]]);
  const nodes = nodesOf(graph.sources);
  const found = backpropagate(seeds, passTo(nodes, isDone, kept));
  return nodes.map((node) => found.get(node));
}

/**
 * Fills in zeros for missing arrays. The rest are copied lazily, so that the user never gets two views of one array.
 */
export function dense(found: Sparse, models: readonly NdArray[]): NdArray[] {
  return models.map((model, i) => (found[i] ? copy(found[i]) : zerosLike(model)));
}

/** The user's tangents or cotangents for `models`. */
export function directionsFor(models: readonly NdArray[], leaves: readonly TreeLeaf[]): Sparse {
  return mapLeaves(leaves, (value, i) => (isNothing(value) ? undefined : directionFor(models[i], asArray(value))));
}

export function directionFor(model: NdArray, array: NdArray): NdArray {
  if (!sameShape(array.layout.shape, model.layout.shape))
    throw new RangeError(`the shape must be ${showShape(model.shape)}, not ${showShape(array.shape)}`);
  if (isComplex(array.type) && !isComplex(model.type))
    throw new TypeError(`it is ${array.dtype}, but belongs to a real array; take its real part`);
  return array.device === model.device ? array : filledBeside(model, array.layout.contiguous, array, model.type);
}
