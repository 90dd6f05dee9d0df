// Functions of the shapes in a binary image.

import { define } from "../api/define.js";
import type { Accepted, Axes } from "../api/signature-types.js";
import { fromValues } from "../core/convert.js";
import {
  BOOL,
  dtypeName,
  FLOAT64,
  fractionBits,
  INT32,
  integerRange,
  isInteger,
  strong,
  type Type,
} from "../core/dtype.js";
import { Layout, parseAxes } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import { borrow, onlyItem } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { convert } from "../core/step.js";
import { expect, flag, integer, isNothing, real } from "../core/values.js";
import { padded, raveled, requireShape } from "../core/views.js";
import { concatenate } from "../ops/shapes/joining.js";
import { counted, runKernel } from "./kernels.js";
import { borderPlan, finite, maskOf, type OutputLike, type PerAxis, perAxis, withOutput } from "./parameters.js";
import { alongLongRows, turned, windowOf, windowPlan } from "./window.js";

/** A `[3, 3, …]` array, true where an element differs from the centre along at most `connectivity` axes. */
export const generateBinaryStructure = define(
  "generateBinaryStructure",
  ["rank", "connectivity"],
  (rank: number, connectivity: number) => {
    const [ndim, most] = [integer(rank, "rank", 0), Math.max(integer(connectivity, "connectivity"), 1)];
    checkCount(3 ** ndim, "elements in a structure");
    const values = new Uint8Array(3 ** ndim).map((_, flat) => {
      let differing = 0;
      for (let axis = 0, rest = flat; axis < ndim; axis++, rest = Math.floor(rest / 3)) if (rest % 3 !== 1) differing++;
      return Number(differing <= most);
    });
    return fromValues(values, Layout.of(Array<number>(ndim).fill(3)), BOOL);
  },
);

function structureOf(structure: ArrayLike | null | undefined, ndim: number): NdArray {
  return isNothing(structure) ? generateBinaryStructure(ndim, 1) : maskOf(structure);
}

interface Morphing {
  structure?: ArrayLike | null;
  iterations?: number;
  mask?: ArrayLike | null;
  output?: OutputLike;
  borderValue?: number | boolean;
  origin?: PerAxis<number>;
  bruteForce?: boolean;
  axes?: Axes;
}

type Step = "erode" | "dilate";

function morphed(input: ArrayLike, steps: readonly Step[], options: Morphing): NdArray {
  const array = maskOf(input);
  const axes = parseAxes(options.axes, array.ndim);
  const window = windowOf(structureOf(options.structure, axes.length), "structure", array.ndim, axes, options.origin);
  const mask = isNothing(options.mask) ? undefined : maskOf(options.mask);
  if (mask) requireShape(mask, array.shape, "mask");
  const { borderValue = 0 } = options;
  const cval = Number(typeof borderValue === "boolean" ? borderValue : real(borderValue, "borderValue") !== 0);
  const iterations = integer(options.iterations ?? 1, "iterations");
  // This hint is only validated. The kernel chooses its own method, and the result is the same.
  flag(options.bruteForce, "bruteForce");
  const [border, repeats] = [
    borderPlan({ mode: "constant", cval }),
    iterations < 1 ? Number.POSITIVE_INFINITY : iterations,
  ];
  const result = alongLongRows(array.shape, window, (arrange, moved) =>
    steps.reduce((image, step) => {
      const own = step === "dilate" ? turned(moved) : moved;
      const plan = [...border, Number(step === "dilate"), repeats, ...windowPlan(own, image.shape)];
      const second = mask ? concatenate([raveled(own.values), raveled(arrange(mask))]) : own.values;
      return runKernel("erode", image, second, plan, [image.layout.contiguous, BOOL]);
    }, arrange(array)),
  );
  return withOutput(options.output, BOOL, (type) => convert(result, type));
}

function oneStep(name: string, step: Step) {
  return define(
    name,
    ["input", "structure?", "iterations?", "mask?", "output?", "borderValue?", "origin?", "bruteForce?", "*axes"],
    (
      input: ArrayLike,
      structure?: ArrayLike | null,
      iterations?: number,
      mask?: ArrayLike | null,
      output?: OutputLike,
      borderValue?: number | boolean,
      origin?: PerAxis<number>,
      bruteForce?: boolean,
      axes?: Axes,
    ) => morphed(input, [step], { structure, iterations, mask, output, borderValue, origin, bruteForce, axes }),
  );
}

function twoSteps(name: string, steps: readonly Step[]) {
  return define(
    name,
    ["input", "structure?", "iterations?", "output?", "origin?", "mask?", "borderValue?", "bruteForce?", "*axes"],
    (
      input: ArrayLike,
      structure?: ArrayLike | null,
      iterations?: number,
      output?: OutputLike,
      origin?: PerAxis<number>,
      mask?: ArrayLike | null,
      borderValue?: number | boolean,
      bruteForce?: boolean,
      axes?: Axes,
    ) => morphed(input, steps, { structure, iterations, mask, output, borderValue, origin, bruteForce, axes }),
  );
}

/** True where `structure` fits inside the shapes. `iterations` under 1 repeats until nothing changes. */
export const binaryErosion = oneStep("binaryErosion", "erode");

/** Grows the shapes by `structure`, within `mask`. `iterations` under 1 repeats until nothing changes. */
export const binaryDilation = oneStep("binaryDilation", "dilate");

/** An erosion and then a dilation, which removes specks. */
export const binaryOpening = twoSteps("binaryOpening", ["erode", "dilate"]);

/** A dilation and then an erosion, which fills small holes. */
export const binaryClosing = twoSteps("binaryClosing", ["dilate", "erode"]);

/** Numbers the connected groups of nonzero elements from 1, in `int32`. Gives `[labels, count]`. */
export const label = define(
  "label",
  ["input", "structure?", "output?"],
  (input: ArrayLike, structure?: ArrayLike | null, output?: OutputLike): [labels: NdArray, count: number] => {
    const array = maskOf(input);
    const links = structureOf(structure, array.ndim);
    requireShape(
      links,
      array.shape.map(() => 3),
      "structure",
    );
    if (!(borrow(links) as Uint8Array).every((each, i, all) => each === all[all.length - 1 - i]))
      throw new RangeError("structure must be symmetric about its centre");
    const { shape, contiguous } = array.layout;
    const labels =
      shape.length === 0
        ? convert(array, INT32)
        : runKernel("label", array, links, counted(shape), [contiguous, INT32]);
    const count = labels.size === 0 ? 0 : Number(onlyItem(reduce("max", labels)));
    const stored = withOutput(output, INT32, (type) => {
      const above = isInteger(type) ? integerRange(type)[1] : type === BOOL ? 2 : 2 ** (fractionBits(type) + 1);
      if (count >= above) throw new RangeError(`${count} labels do not fit in ${dtypeName(type)}; use int32`);
      return convert(labels, type);
    });
    return [stored, count];
  },
);

const distanceTransform = define(
  "distanceTransformEdt",
  ["input", "sampling?", "returnDistances?", "returnIndices?", "distances?", "indices?"],
  (
    input: ArrayLike,
    sampling?: PerAxis<number> | null,
    returnDistances?: boolean,
    returnIndices?: boolean,
    distances?: NdArray | null,
    indices?: NdArray | null,
  ): NdArray | NdArray[] => {
    const array = padded(maskOf(input), 1);
    const { shape } = array;
    const steps = perAxis(sampling ?? 1, shape.length, "sampling", finite);
    if (steps.some((step) => step <= 0)) throw new RangeError(`sampling must be greater than 0, not ${steps}`);
    const resultOf = (
      isWanted: boolean,
      given: unknown,
      name: string,
      own: readonly number[],
      type: Type,
    ): NdArray[] => {
      if (!isNothing(given))
        expect(
          isWanted && given instanceof NdArray && strong(given.type) === type,
          name,
          `a ${dtypeName(type)} array that is asked for`,
          given,
        );
      const make = (): NdArray =>
        runKernel("distance", array, array, [...counted(shape), ...steps], [Layout.of(own), type]);
      return isWanted ? [withOutput(given, type, make)] : [];
    };
    const results = [
      ...resultOf(flag(returnDistances, "returnDistances", true), distances, "distances", shape, FLOAT64),
      ...resultOf(flag(returnIndices, "returnIndices"), indices, "indices", [shape.length, ...shape], INT32),
    ];
    if (results.length === 0) throw new RangeError("at least one of returnDistances and returnIndices must be true");
    return results.length === 1 ? results[0] : results;
  },
);

type Sampling = Accepted<PerAxis<number>> | null;

interface DistanceOptions {
  sampling?: Sampling;
  returnDistances?: boolean;
  returnIndices?: boolean;
  distances?: NdArray | null;
  indices?: NdArray | null;
}

/** Each element's distance to the nearest zero, in `float64`. `returnIndices` gives `[distances, indices]`. */
export const distanceTransformEdt = distanceTransform as {
  (input: ArrayLike, sampling?: Sampling): NdArray;
  (input: ArrayLike, options: DistanceOptions & { returnDistances?: true; returnIndices: true }): [NdArray, NdArray];
  (input: ArrayLike, options: DistanceOptions): NdArray;
  (input: ArrayLike, sampling: Sampling, returnDistances: boolean, returnIndices?: boolean): NdArray | NdArray[];
};
