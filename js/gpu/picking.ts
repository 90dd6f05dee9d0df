// Gathers and scatters on the GPU. The index arrays become one pending array of offsets, which the kernel computes.

import { BOUNDS, type Pick, type Picked, UPDATES, type Update } from "../core/device.js";
import { INT32, isComplex, isInexact, itemSize, strong } from "../core/dtype.js";
import type { Input, Kernel, Snapshot } from "../core/graph.js";
import { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { onlyItem } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { convert } from "../core/step.js";
import { asType, broadcast, complexPart, retyped, view } from "../core/views.js";
import { add, clip, mod, multiply } from "../ops/elementwise/arithmetic.js";
import { less, logicalNot, logicalOr, notEqual } from "../ops/elementwise/logic.js";
import { floor } from "../ops/elementwise/rounding.js";
import { where } from "../ops/indexing/selection.js";
import { index } from "../ops/parameters/indices.js";
import { Call, launch, type Spread } from "./call.js";
import { placed } from "./placement.js";
import { type Gpu, gpuOf } from "./remote.js";
import { filledOn } from "./steps.js";
import { update } from "./updates.js";

const OUT_OF_BOUNDS = "an index array on the GPU is out of bounds, or is not whole";
/** The offset that makes a kernel report `OUT_OF_BOUNDS`. */
const BAD_OFFSET = -(2 ** 31);

/** Converts indices to offsets in elements. For indices on the GPU, also gives a mask of the invalid ones. */
function distances({ indices, axis, length, stride }: Pick, bounds: number): [NdArray, bad: NdArray | undefined] {
  const mode = BOUNDS[bounds];
  const outside =
    mode === "raise" || length === 0 ? logicalOr(less(indices, -length), logicalNot(less(indices, length))) : undefined;
  const broken = isInexact(indices.type) ? notEqual(floor(indices), indices) : undefined;
  const bad = outside && broken ? logicalOr(outside, broken) : (outside ?? broken);
  if (bad && (indices.device === "cpu" ? onlyItem(reduce("any", bad)) : length === 0 && indices.size > 0)) {
    const which = indices.device === "cpu" ? `index ${indices.ravel().get(bad.argmax())}` : "an index";
    throw new RangeError(`${which} is out of bounds for axis ${axis} of length ${length}, or is not whole`);
  }
  const wide = itemSize(indices.type) < 4 ? asType(indices, INT32) : indices;
  const near =
    mode === "wrap" ? mod(wide, Math.max(length, 1)) : mode === "clip" ? clip(wide, 0, Math.max(length - 1, 0)) : wide;
  const whole = asType(near, INT32);
  const inside = where(less(whole, 0), add(whole, index(length)), whole);
  return [multiply(inside, index(stride)), indices.device === "gpu" ? bad : undefined];
}

function offsetsOf(gpu: Gpu, { picks }: Picked, bounds: number): NdArray {
  const each = picks.map((pick) => distances(pick, bounds));
  const total = each.map(([distance]) => distance).reduce((a, b) => add(a, b));
  return placed(
    gpu,
    each.reduce((offsets, [, bad]) => (bad ? where(bad, index(BAD_OFFSET), offsets) : offsets), total),
  );
}

/** The shape of what is picked, and the position in it of the offsets' axes. */
interface Landing {
  readonly landing: number;
  readonly shape: readonly number[];
}

const zeros = (count: number): number[] => new Array(count).fill(0);

/**
 * Encodes the offsets, leaving room for `others` more arrays. Gives `base`, broadcast to the shape of what is picked.
 */
function putOffsets(call: Call, base: Snapshot, input: Input, { landing, shape }: Landing, others: number): Snapshot {
  const [own, { strides }] = [(input as Snapshot).layout.shape, base.layout];
  const spread: Spread = ({ buffer, offset, layout, type }) => {
    const along = own.map((length, axis) => {
      const from = axis - own.length + layout.shape.length;
      return layout.shape[from] === length ? layout.strides[from] : 0;
    });
    return {
      buffer,
      offset,
      type,
      layout: new Layout(shape, [...zeros(landing), ...along, ...zeros(strides.length - landing)]),
    };
  };
  call.source(input, others, spread);
  const layout = new Layout(shape, [...strides.slice(0, landing), ...zeros(own.length), ...strides.slice(landing)]);
  return { buffer: base.buffer, offset: base.offset, layout, type: base.type };
}

const GATHERING: Kernel<Landing> = {
  cost: () => 4,
  run([base, offsets], landing, out) {
    const call = new Call(gpuOf(out.buffer), [base]);
    call
      .input(putOffsets(call, base as Snapshot, offsets, landing, 3))
      .output(out)
      .run("gather", OUT_OF_BOUNDS);
  },
};

/** Index arrays reach anywhere in the storage of a CPU array, so the whole of it is uploaded. */
function onGpu(gpu: Gpu, base: NdArray): NdArray {
  if (base.device === "gpu") return placed(gpu, base);
  const whole = placed(gpu, view(base, Layout.of([base.buffer.bytes / itemSize(base.type)]), 0));
  return view(whole, base.layout, base.offset);
}

export function gather(gpu: Gpu, picked: Picked, bounds: number): NdArray {
  const { landing, shape } = picked;
  const [base, offsets, layout] = [onGpu(gpu, picked.base), offsetsOf(gpu, picked, bounds), Layout.of(shape)];
  if (layout.size === 0) return filledOn(gpu, layout, 0, base.type);
  return launch(gpu, GATHERING, [base, offsets], { landing, shape }, layout, base.type);
}

export function scatter(gpu: Gpu, picked: Picked, bounds: number, how: Update, given: NdArray): void {
  const { base, landing, shape } = picked;
  const cast = given.device === "cpu" ? retyped(convert(given, base.type), strong(base.type)) : given;
  const values = convert(placed(gpu, cast), base.type);
  if (isComplex(base.type) && how !== "set") {
    if (how !== "add") throw new TypeError("the GPU cannot order complex numbers; use await a.cpu()");
    const picks = picked.picks.map((pick) => ({ ...pick, stride: 2 * pick.stride }));
    for (const part of [0, 1] as const)
      scatter(gpu, { base: complexPart(base, part), landing, shape, picks }, bounds, how, complexPart(values, part));
    return;
  }
  const change = (target: Snapshot, [offsets, source]: readonly Input[]): void => {
    const call = new Call(gpu, [source]);
    call.output(putOffsets(call, target, offsets, { landing, shape }, 4)).input(source);
    call.put(UPDATES.indexOf(how), target.buffer.bytes / itemSize(target.type)).run("scatter", OUT_OF_BOUNDS);
  };
  update(gpu, base, change, [offsetsOf(gpu, picked, bounds), broadcast(values, shape)]);
}
