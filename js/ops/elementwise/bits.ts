// Bools packed eight to a byte.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { BOOL, UINT8 } from "../../core/dtype.js";
import { callKernel } from "../../core/kernel-call.js";
import { Layout, product, replaced } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { contiguous, copy, filled } from "../../core/step.js";
import { choice, integer } from "../../core/values.js";
import { sliced } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import { alongAxis, alongLast } from "../parameters/axes.js";
import { requireWhole } from "../parameters/indices.js";

const ORDERS = ["big", "little"] as const;

/** Whether a byte's first element is its high bit or its low one. */
export type BitOrder = (typeof ORDERS)[number];

/** Packs each eight elements along `axis`, or of the flattened array, into the bits of a `uint8`. Nonzero is 1. */
export const packbits = define(
  "packbits",
  ["a", "axis?", "bitorder?"],
  (a: ArrayLike, axis?: number | null, bitorder?: BitOrder) => {
    const [[array, along], little] = [alongAxis(a, axis), choice(bitorder, "bitorder", ORDERS) === 1];
    return alongLast(requireWhole(array, "a"), along, (rows) => {
      const [{ shape }, last] = [rows.layout, rows.ndim - 1];
      const layout = Layout.of(replaced(shape, last, Math.ceil(shape[last] / 8)));
      const kernel = (from: number, to: number): number =>
        wasm.packBits(from, to, product(shape, 0, last), shape[last], little);
      return callKernel("packbits", [contiguous(rows, BOOL)], [[layout, UINT8]], kernel)[0];
    });
  },
);

/** The bits of each `uint8` as 0 or 1. `count` keeps that many along `axis`, or if negative drops that many. */
export const unpackbits = define(
  "unpackbits",
  ["a", "axis?", "count?", "bitorder?"],
  (a: ArrayLike, axis?: number | null, count?: number | null, bitorder?: BitOrder) => {
    const [[array, along], little] = [alongAxis(a, axis), choice(bitorder, "bitorder", ORDERS) === 1];
    if (array.type !== UINT8) throw new TypeError(`a must be uint8, not ${array.dtype}; convert it with astype`);
    const length = 8 * array.shape[along];
    const asked = integer(count ?? length, "count", -length);
    const wanted = asked < 0 ? length + asked : asked;
    return alongLast(array, along, (rows): NdArray => {
      const last = rows.ndim - 1;
      const layoutOf = (bits: number): Layout => Layout.of(replaced(rows.layout.shape, last, bits));
      const kernel = (from: number, to: number): number => wasm.unpackBits(from, to, rows.size, little);
      const [bits] = callKernel("unpackbits", [contiguous(rows)], [[layoutOf(length), UINT8]], kernel);
      if (wanted > length) return join([bits, filled(layoutOf(wanted - length), 0, UINT8)], last);
      return wanted < length ? copy(sliced(bits, last, 0, wanted)) : bits;
    });
  },
);
