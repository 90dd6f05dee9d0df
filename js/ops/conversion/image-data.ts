// Arrays to and from a canvas's pixels.

import { define } from "../../api/define.js";
import type { Piece } from "../../core/assemble.js";
import { assemble } from "../../core/assemble.js";
import { fieldsOf } from "../../core/call-depth.js";
import { asArray, fromValues } from "../../core/convert.js";
import { BOOL, isComplex, isInexact, strong, typeOfTypedArray, UINT8, UINT32 } from "../../core/dtype.js";
import { Layout, range, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { borrow } from "../../core/read.js";
import { convert } from "../../core/step.js";
import { checkReadable } from "../../core/tape.js";
import { expect, integer } from "../../core/values.js";
import { detached, view } from "../../core/views.js";
import { add, clip, multiply } from "../elementwise/arithmetic.js";
import { rint } from "../elementwise/rounding.js";

/** An `ImageData`, or anything with its fields: red, green, blue and alpha bytes, row by row. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray | Uint8Array;
}

/** `ImageData` in a project that has the DOM's types. */
export type CanvasPixels = typeof globalThis extends { ImageData: { prototype: infer Image } } ? Image : Pixels;

const OPAQUE = 255;

/** A copy of an image's pixels, as `uint8` of shape `[height, width, 4]`. */
export const fromImageData = define("fromImageData", ["image"], (image: Pixels | CanvasPixels) => {
  expect(typeof image === "object" && image !== null && "data" in image, "image", "an ImageData", image);
  const { data, height, width } = fieldsOf(image as Pixels, ["data", "height", "width"]);
  expect(ArrayBuffer.isView(data) && typeOfTypedArray(data) === UINT8, "data", "a Uint8ClampedArray", data);
  const layout = Layout.of([integer(height, "height", 0), integer(width, "width", 0), 4]);
  if (data.length !== layout.size) {
    throw new RangeError(`shape ${showShape(layout.shape)} needs ${layout.size} bytes, but data has ${data.length}`);
  }
  return fromValues(data, layout, UINT8);
});

function levels(array: NdArray): NdArray {
  if (isComplex(array.type)) throw new TypeError(`an image cannot be ${array.dtype}; take its abs or real`);
  if (array.type === BOOL) return multiply(convert(array, UINT8), 255n);
  // Converting saturates a float, but wraps an integer.
  if (isInexact(array.type)) return convert(rint(array), UINT8);
  return convert(strong(array.type) === UINT8 ? array : clip(array, 0, array.dtype === "int8" ? 127 : 255), UINT8);
}

/** The pixels as RGBA bytes. A grey image comes back as `uint32`, with one element for each pixel. */
function withAlpha(bytes: NdArray): NdArray {
  const [height, width, channels] = bytes.layout.shape;
  if (channels === 4) return bytes;
  if (channels === undefined) return add(multiply(convert(bytes, UINT32), 0x01_01_01n), 0xff_00_00_00n);
  const layout = Layout.of([height, width, 4]);
  const channel = new Layout([height, width], layout.strides.slice(0, 2));
  const own = new Layout([height, width], bytes.layout.strides.slice(0, 2));
  const colour = (i: number): NdArray => view(bytes, own, bytes.offset + i * bytes.layout.strides[2]);
  return assemble(layout, UINT8, [
    [layout, 0, asArray(OPAQUE)],
    ...range(3).map((i): Piece => [channel, i, colour(i)]),
  ]);
}

/**
 * Grey `[height, width]`, or colour with a last axis of 3 or 4, as an `ImageData`; where there is no such class, as
 * `{ width, height, data }`. Values are rounded and clamped to 0 to 255. `true` and a missing alpha are 255.
 */
export const toImageData = define("toImageData", ["a"], (a: ArrayLike) => {
  const array = asArray(a);
  const { shape, size } = array.layout;
  const [height, width, channels = 3] = shape;
  if (shape.length < 2 || shape.length > 3 || (channels !== 3 && channels !== 4) || size === 0) {
    throw new RangeError(`the shape must be [h, w], [h, w, 3] or [h, w, 4], and not empty, but is ${showShape(shape)}`);
  }
  checkReadable(array);
  const data = new Uint8ClampedArray(borrow(withAlpha(levels(detached(array)))).slice().buffer);
  return (
    typeof ImageData === "function" ? new ImageData(data, width, height) : { width, height, data }
  ) as CanvasPixels;
});
