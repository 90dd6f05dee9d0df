// Sorting and searching on the GPU.

import { FLOAT32, INT32, isInexact, itemSize, strong, type Type } from "../core/dtype.js";
import type { Snapshot } from "../core/graph.js";
import type { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { commonTypeOfPair } from "../core/signature.js";
import { contiguous } from "../core/step.js";
import { requireReal } from "../ops/parameters/floats.js";
import { launch, plainKernel } from "./call.js";
import { narrowed, placed } from "./placement.js";
import type { Gpu } from "./remote.js";
import { filledOn } from "./steps.js";

/** In additions, on the CPU, for each halving of a list. */
const STEP_COST = 8;

const SORTING = plainKernel<boolean>(
  (_, __, { shape }) => STEP_COST * Math.log2(shape.at(-1) as number),
  (call, [rows], givesPositions, out) => call.input(rows).output(out).put(givesPositions).run("sort"),
);

/** Also used to partition, since a sorted row is a valid partition. */
export function sort(gpu: Gpu, rows: NdArray, givesPositions: boolean, layout: Layout, type: Type): NdArray {
  if (layout.size === 0) return filledOn(gpu, layout, 0, type);
  return launch(gpu, SORTING, [requireReal(rows)], givesPositions, layout, type);
}

const SEARCH = plainKernel<boolean>(
  ([list]) => STEP_COST * Math.log2((list as Snapshot).layout.size),
  (call, [list, needles], right, out) => call.input(list).input(needles).output(out).put(right).run("search"),
);

export function search(gpu: Gpu, list: NdArray, needles: NdArray, right: boolean): NdArray {
  const given = [list, needles].map((array) => placed(gpu, requireReal(array)));
  const layout = needles.layout.contiguous;
  if (list.size === 0 || layout.size === 0) return filledOn(gpu, layout, 0, INT32);
  // A weak number may lie beyond a narrow integer's range, or between two 16-bit floats.
  const [own, other] = given.map(({ type }) =>
    itemSize(type) < 4 ? (isInexact(type) ? FLOAT32 : INT32) : strong(type),
  );
  const type = narrowed(gpu, commonTypeOfPair(own, other), isInexact(own) || isInexact(other));
  return launch(gpu, SEARCH, [contiguous(given[0], type), contiguous(given[1], type)], right, layout, INT32);
}
