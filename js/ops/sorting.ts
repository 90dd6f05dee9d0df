import { define } from "../api/define.js";
import { sorted } from "../core/kernels.js";
import type { ArrayLike } from "../core/ndarray.js";
import { isTracked } from "../core/tape.js";
import { choice, flag } from "../core/values.js";
import { detached } from "../core/views.js";
import { alongAxis } from "./axes.js";
import { takeAlongAxis } from "./selection.js";

const KINDS = ["quicksort", "mergesort", "heapsort", "stable"] as const;

function sorter(name: string, indices: boolean) {
  return define(
    name,
    ["a", "axis?", "kind?", "*stable"],
    (a: ArrayLike, axis?: number | null, kind?: (typeof KINDS)[number], stable?: boolean) => {
      // One stable method is the fastest here, so these are only checked.
      choice(kind, "kind", KINDS);
      flag(stable, "stable");
      const [array, along] = alongAxis(a, axis === undefined ? -1 : axis);
      if (!isTracked(array)) return sorted(array, along, indices);
      const order = sorted(detached(array), along, true);
      return indices ? order : takeAlongAxis(array, order, along);
    },
  );
}

/** A copy sorted along `axis`, the last by default, with NaN last; with `axis: null`, flattened. */
export const sort = sorter("sort", false);

/** The indices that would sort `a` along `axis`. Equal elements keep their order. */
export const argsort = sorter("argsort", true);
