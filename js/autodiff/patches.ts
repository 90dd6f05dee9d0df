// The gradients of views and gathers, as patches, and the linear step that adds them into an image (see places.ts).

import type { Piece } from "../core/assemble.js";
import { assemble } from "../core/assemble.js";
import type { Pick } from "../core/device.js";
import { INT32, workingType } from "../core/dtype.js";
import { sequence } from "../core/kernels.js";
import { byStride, Layout, overlaps, range, SCALAR, sameShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { Picking } from "../core/picking.js";
import { reduce } from "../core/reduce.js";
import { boxed } from "../core/signature.js";
import { filledBeside } from "../core/step.js";
import { anyTracked, traced } from "../core/tape.js";
import type { TapeNode } from "../core/tape-node.js";
import { arranged, raveled, view } from "../core/views.js";
import { write } from "../core/write.js";
import { add } from "../ops/elementwise/arithmetic.js";
import { onAxis } from "../ops/parameters/axes.js";
import { flip } from "../ops/shapes/shape.js";
import { type Frame, type Place, placeOfView } from "./places.js";
import type { Context, Rule } from "./rule.js";

/** A gradient that is zero except at one place, where it has `values`. */
export interface Patch {
  readonly values: NdArray;
  readonly place: Place;
  /** One array for each of the place's picks. */
  readonly indices: readonly NdArray[];
}

/** As a `Rule`, for a primitive that reads only part of its operand. The place is in the operand's storage. */
export type PatchRule = (gradient: NdArray, context: Context) => Patch;

function viewPatch(gradient: NdArray, { layout: { shape, strides }, offset }: TapeNode): Patch {
  const repeated = range(shape.length).filter((axis) => strides[axis] === 0 && shape[axis] > 1);
  const values = repeated.length > 0 ? reduce("sum", gradient, repeated, true) : gradient;
  const layout = new Layout(values.layout.shape, strides);
  if (!overlaps(layout)) return { values, place: placeOfView(layout, offset), indices: [] };
  // The view's elements overlap, and only a scatter can add to one position several times.
  const picks = layout.shape.map((length, axis) => ({ axis, length, stride: strides[axis] }));
  const indices = picks.map(({ axis, length }) => onAxis(sequence(0, 1, length, INT32), axis, shape.length));
  return { values, place: { ...placeOfView(SCALAR, offset), picks }, indices };
}

export const PATCH_RULES: Record<string, PatchRule> = {
  view: (gradient, { node }) => viewPatch(gradient, node),
  gather: (gradient, { node, values }) => ({
    values: gradient,
    place: node.detail as Place,
    indices: values.slice(0, -1) as NdArray[],
  }),
};

const isView = (place: Place): boolean => place.picks.length === 0;

function viewAt(image: NdArray, { rest, offset }: Place): NdArray {
  return view(image, rest, image.offset + offset);
}

function pickingAt(image: NdArray, place: Place, indices: readonly NdArray[]): Picking {
  const picks = place.picks.map((pick, i): Pick => ({ ...pick, indices: indices[i] }));
  return new Picking(viewAt(image, place), place.rest, place.landing, picks);
}

/** The image of one view, which needs no additions. */
function imageOfView(count: number, { values, place: { rest, offset } }: Patch): NdArray {
  // A transpose, flip or reshape covers the whole image, so just undo it.
  if (rest.size === count) {
    const backwards = range(rest.shape.length).filter((axis) => rest.strides[axis] < 0);
    return raveled(arranged(flip(values, backwards), byStride(rest)));
  }
  const whole = Layout.of([count]);
  const zeros: Piece = [whole, 0, boxed(0)];
  return assemble(whole, values.type, [zeros, [rest, offset, values]]);
}

/** Whether the patches are views of one layout that cover the image exactly once, as the parts of a `split` do. */
function areTiles(count: number, patches: readonly Patch[]): boolean {
  const { shape, strides, size } = patches[0].place.rest;
  const isAlike = ({ place }: Patch): boolean =>
    isView(place) && sameShape(place.rest.shape, shape) && sameShape(place.rest.strides, strides);
  if (patches.length < 2 || size * patches.length !== count || !patches.every(isAlike)) return false;
  const offsets = patches.map(({ place }) => place.offset).sort((a, b) => a - b);
  const step = offsets[1] - offsets[0];
  const areEven = step > 0 && offsets.every((offset, i) => offset === offsets[0] + i * step);
  return areEven && !overlaps(new Layout([patches.length, ...shape], [step, ...strides]));
}

/** What the tape keeps for each operand of `imageOfSum`: its place, and where its indices start among the saved values. */
type Recorded = [place: Place, firstIndex: number];

/** A vector of `count` zeros, with each patch added in turn. */
function imageOfSum(count: number, patches: readonly Patch[]): NdArray {
  const operands = patches.map((patch) => patch.values);
  if (areTiles(count, patches)) {
    const pieces = patches.map(({ values, place }): Piece => [place.rest, place.offset, values]);
    return assemble(Layout.of([count]), operands[0].type, pieces);
  }
  if (anyTracked(operands)) {
    const saved: NdArray[] = [];
    const detail = patches.map(({ place, indices }): Recorded => [place, saved.push(...indices) - indices.length]);
    return traced("scatter", operands, () => imageOfSum(count, patches), detail, saved);
  }
  const [first] = operands;
  const type = patches.every((patch) => isView(patch.place)) ? first.type : workingType(first.type);
  const image = filledBeside(first, Layout.of([count]), 0, type);
  for (const { values, place, indices } of patches) {
    if (isView(place)) {
      const target = viewAt(image, place);
      write(target, add(target, values), true);
    } else {
      pickingAt(image, place, indices).scatter("add", values, place.bounds);
    }
  }
  return image;
}

/** The rule for `imageOfSum`. The gradient must be contiguous. */
export const scatterRule: Rule = (gradient, { node, position, values }) => {
  const [place, firstIndex] = (node.detail as Recorded[])[position];
  if (isView(place)) return viewAt(gradient, place);
  const indices = values.slice(firstIndex, firstIndex + place.picks.length) as NdArray[];
  return pickingAt(gradient, place, indices).gather(place.bounds);
};

/** The sum of patches that `frame` has located, in the shape of its source. */
export function sumOfPatches(frame: Frame, patches: readonly Patch[]): NdArray {
  const isOneView = patches.length === 1 && isView(patches[0].place);
  const image = isOneView ? imageOfView(frame.count, patches[0]) : imageOfSum(frame.count, patches);
  return viewAt(image, placeOfView(frame.layout, frame.offset));
}
