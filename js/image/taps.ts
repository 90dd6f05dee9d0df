// The weights of resizing, which PyTorch's `interpolate` shares. Each new element is a sum of a few old ones, its taps.

import { range } from "../core/layout.js";

export type Tap = readonly [position: number, weight: number];

/** A weight by distance, which is zero from `radius` on. */
export interface Filter {
  readonly radius: number;
  weight(distance: number): number;
}

export const TRIANGLE: Filter = { radius: 1, weight: (distance) => Math.max(1 - Math.abs(distance), 0) };

/** Keys's cubic, whose slope at a distance of 1 is `a`. */
export function cubic(a: number): Filter {
  const weight = (distance: number): number => {
    const d = Math.abs(distance);
    if (d <= 1) return ((a + 2) * d - (a + 3)) * d * d + 1;
    return d < 2 ? a * (((d - 5) * d + 8) * d - 4) : 0;
  };
  return { radius: 2, weight };
}

/**
 * The taps of `filter`, stretched by `width`, around `center`, where element `i` covers `i` to `i + 1`. As in Pillow,
 * those that fall inside `length` share all the weight.
 */
export function filterTaps({ radius, weight }: Filter, center: number, width: number, length: number): Tap[] {
  const reach = radius * width;
  const first = Math.max(Math.trunc(center - reach + 0.5), 0);
  const count = Math.min(Math.trunc(center + reach + 0.5), length) - first;
  const weights = range(count).map((k) => weight((first + k + 0.5 - center) / width));
  const total = weights.reduce((sum, each) => sum + each, 0);
  return weights.map((each, k) => [first + k, each / total]);
}
