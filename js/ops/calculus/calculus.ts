// Differences and integrals of sampled values.

import { define, defineVariadic, takeOptions } from "../../api/define.js";
import type { Axes } from "../../api/signature-types.js";
import { join } from "../../core/assemble.js";
import { checkCast } from "../../core/casting.js";
import { asArray, asOperand } from "../../core/convert.js";
import { BOOL, inexactType, isInexact, isInteger, strong } from "../../core/dtype.js";
import { parseAxes, parseAxis, replaced, showShape } from "../../core/layout.js";
import { type ArrayLike, type NdArray, type Operand, takenFrom } from "../../core/ndarray.js";
import { reduce, scan } from "../../core/reduce.js";
import { checkFit } from "../../core/signature.js";
import { convert, copy, filledBeside } from "../../core/step.js";
import { integer, real } from "../../core/values.js";
import { alike, broadcast, raveled, requireDimensions, sliced, view } from "../../core/views.js";
import { absolute, add, divide, mod, multiply, subtract } from "../elementwise/arithmetic.js";
import { equal, greater, less, logicalAnd, notEqual } from "../elementwise/logic.js";
import { rint } from "../elementwise/rounding.js";
import { where } from "../indexing/selection.js";
import { onAxis } from "../parameters/axes.js";
import { asFloats, requireReal } from "../parameters/floats.js";

/** Two views along `axis`: `[:-1]` and `[1:]`. */
function neighbours(array: NdArray, axis: number): [earlier: NdArray, later: NdArray] {
  const count = Math.max(0, array.layout.shape[axis] - 1);
  return [sliced(array, axis, 0, count), sliced(array, axis, 1, count)];
}

function steps(array: NdArray, axis: number): NdArray {
  const [earlier, later] = neighbours(array, axis);
  return (strong(array.type) === BOOL ? notEqual : subtract)(later, earlier);
}

/** The differences between neighbours along `axis`, taken `n` times, after joining `prepend` and `append`. */
export const diff = define(
  "diff",
  ["a", "n?", "axis?", "prepend?", "append?"],
  (a: ArrayLike, n?: number, axis?: number, prepend?: ArrayLike, append?: ArrayLike) => {
    const array = requireDimensions(asArray(a), 1);
    const [times, along] = [integer(n ?? 1, "n", 0), parseAxis(axis ?? -1, array.ndim)];
    const edge = (value: unknown): NdArray[] => {
      if (value === undefined || value === null) return [];
      const given = asArray(value);
      return [given.ndim > 0 ? given : alike(given, broadcast(given, replaced(array.shape, along, 1)))];
    };
    const parts = times === 0 ? [array] : [...edge(prepend), array, ...edge(append)];
    let result = parts.length > 1 ? join(parts, along) : view(array);
    if (times >= result.shape[along])
      return filledBeside(result, sliced(result, along, 0, 0).layout.contiguous, 0, result.type);
    for (let i = 0; i < times; i++) result = steps(result, along);
    return result;
  },
);

/**
 * The differences between neighbours in the flattened array, with `toBegin` put in front and `toEnd` after, in its
 * dtype.
 */
export const ediff1d = define(
  "ediff1d",
  ["ary", "toEnd?", "toBegin?"],
  (ary: ArrayLike, toEnd?: ArrayLike | null, toBegin?: ArrayLike | null) => {
    const [earlier, later] = neighbours(raveled(asArray(ary)), 0);
    const middle = subtract(later, earlier);
    const end = (value: unknown): NdArray[] => {
      if (value === undefined || value === null) return [];
      const given = asArray(value);
      checkCast("same_kind", given, middle.type);
      if (given.weak && isInteger(middle.type)) checkFit(given, middle.type, true);
      return [raveled(given)];
    };
    const parts = [...end(toBegin), middle, ...end(toEnd)];
    return parts.length === 1 ? middle : takenFrom(middle, join(parts, 0, middle.type));
  },
);

/** The derivative along one axis. `gaps` is the spacing of the samples: one number, or an array along that axis. */
function slope(f: NdArray, axis: number, gaps: Operand, secondOrder: boolean): NdArray {
  const length = f.shape[axis];
  if (length < (secondOrder ? 3 : 2))
    throw new RangeError(`axis ${axis} of ${showShape(f.shape)} is too short for edgeOrder ${1 + +secondOrder}`);
  const isEven = typeof gaps === "number" || gaps.ndim === 0;
  const gap = (start: number, count = 1): Operand => (isEven ? gaps : sliced(gaps, axis, start, count));
  const rise = (start: number, count = 1, reach = 1): NdArray =>
    subtract(sliced(f, axis, start + reach, count), sliced(f, axis, start, count));
  const chord = (start: number, count = 1): NdArray => divide(rise(start, count), gap(start, count));
  /**
   * The slope of the parabola through three samples, found from its two chords, `near` and `far`. With `add` it is the
   * slope at the middle sample, and with `subtract` at the outer end of `near`.
   */
  const parabola = (near: number, far: number, toward: typeof add, count = 1): NdArray => {
    const own = chord(near, count);
    const share = divide(gap(near, count), add(gap(near, count), gap(far, count)));
    return toward(own, multiply(subtract(chord(far, count), own), share));
  };
  const middle = isEven
    ? divide(rise(0, length - 2, 2), typeof gaps === "number" ? 2 * gaps : add(gaps, gaps))
    : parabola(0, 1, add, length - 2);
  const [first, last] = secondOrder
    ? [parabola(0, 1, subtract), parabola(length - 2, length - 3, subtract)]
    : [chord(0), chord(length - 2)];
  return join([first, middle, last], axis, f.type);
}

/** What `gradient` takes last. */
export interface GradientOptions {
  axis?: Axes;
  /** The order of accuracy at the ends, 1 by default. */
  edgeOrder?: 1 | 2;
}

/** The forms of `gradient`. Without `axis`, name the result's type: a vector gives one array, and others a list. */
export interface Gradient {
  (f: ArrayLike, ...rest: [...spacing: ArrayLike[], options: GradientOptions & { axis: number }]): NdArray;
  <Result extends NdArray | NdArray[] = NdArray>(
    f: ArrayLike,
    ...rest: ArrayLike[] | [...spacing: ArrayLike[], options: GradientOptions]
  ): Result;
}

/** The slope along each axis, by central differences. Each spacing is a distance or a vector of coordinates. */
export const gradient = defineVariadic("gradient", (args: unknown[]) => {
  const [[f, ...spacings], { axis, edgeOrder }] = takeOptions(args, ["axis", "edgeOrder"]);
  const given = requireDimensions(asArray(f), 1);
  const [axes, order] = [parseAxes(axis, given.ndim), integer(edgeOrder ?? 1, "edgeOrder", 1)];
  if (order > 2) throw new RangeError(`edgeOrder must be 1 or 2, not ${order}`);
  if (spacings.length > 1 && spacings.length !== axes.length)
    throw new TypeError(`give one spacing or ${axes.length}, not ${spacings.length}`);
  const results = axes.map((along, i) => {
    const spacing = asOperand(spacings.length === 0 ? 1 : spacings[i % spacings.length]);
    if (typeof spacing === "number" || spacing.ndim === 0)
      return asFloats(given, (values) => slope(values, along, spacing, order === 2));
    if (spacings.length !== axes.length || spacing.ndim !== 1 || spacing.size !== given.shape[along]) {
      throw new RangeError(
        `coordinates of shape ${showShape(spacing.shape)} do not match axis ${along} of ${showShape(given.shape)}`,
      );
    }
    const gaps = onAxis(steps(convert(spacing, inexactType(spacing.type)), 0), along, given.ndim);
    return asFloats(given, (values) => slope(values, along, gaps, order === 2));
  });
  return results.length === 1 ? results[0] : results;
}) as Gradient;

/** The integral along `axis` by the trapezoid rule, of samples at `x` or `dx` apart. */
export const trapezoid = define(
  "trapezoid",
  ["y", "x?", "dx?", "axis?"],
  (y: ArrayLike, x?: ArrayLike | null, dx?: ArrayLike, axis?: number) =>
    asFloats(requireDimensions(asArray(y), 1), (values) => {
      const along = parseAxis(axis ?? -1, values.ndim);
      const heights = add(...neighbours(values, along));
      let widths = asOperand(dx ?? 1);
      if (x !== undefined && x !== null) {
        const given = requireDimensions(asArray(x), 1);
        const points = convert(given, inexactType(given.type));
        widths =
          points.ndim === 1
            ? onAxis(steps(points, 0), along, values.ndim)
            : steps(points, parseAxis(axis ?? -1, points.ndim));
      }
      if (typeof widths === "number") return multiply(reduce("sum", heights, along), widths / 2);
      return multiply(reduce("sum", multiply(heights, widths), along - values.ndim), 0.5);
    }),
);

/** Adds whole periods, 2π by default, so that no step along `axis` is more than `discont` or half a period. */
export const unwrap = define(
  "unwrap",
  ["p", "discont?", "axis?", "*period"],
  (p: ArrayLike, discont?: number | null, axis?: number, period?: number) => {
    const [array, cycle] = [requireDimensions(requireReal(asArray(p)), 1), real(period ?? 2 * Math.PI, "period")];
    const [along, half] = [parseAxis(axis ?? -1, array.ndim), cycle / 2];
    const limit = real(discont ?? half, "discont");
    const result = asFloats(array, (values) => {
      const jumps = steps(values, along);
      const wrapped = subtract(mod(add(jumps, half), cycle), half);
      // A step of exactly half a period keeps its sign.
      const shortest = where(logicalAnd(equal(wrapped, -half), greater(jumps, 0)), half, wrapped);
      const shifts = scan("sum", where(less(absolute(jumps), limit), 0, subtract(shortest, jumps)), along);
      return join(
        [sliced(values, along, 0, Math.min(1, values.shape[along])), add(neighbours(values, along)[1], shifts)],
        along,
      );
    });
    return !isInexact(array.type) && Number.isInteger(cycle) ? copy(rint(result), array.type) : result;
  },
);
