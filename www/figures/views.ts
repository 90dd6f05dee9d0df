// Which views suit a shape, and which axes each of them draws.

import type { Presentation, Summary, View } from "./types.js";

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 1);

/** Whether the last axis could be red, green, blue and perhaps alpha. */
const hasChannels = (shape: readonly number[]): boolean => shape.length >= 3 && [3, 4].includes(shape.at(-1) ?? 0);

/** Whether it probably is: a `[2, 3, 4]` array is seldom a picture. */
const isPicture = (shape: readonly number[]): boolean =>
  hasChannels(shape) && shape.slice(-3, -1).every((length) => length >= 8);

export function viewsOf({ shape, statistics }: Summary, { xColumn }: Presentation): View[] {
  if (!statistics || shape.length === 0) return ["table"];
  if (xColumn) return ["table", "lines"];
  return shape.length === 1 ? ["table", "lines", "histogram"] : ["table", "heatmap", "image", "lines", "histogram"];
}

export function defaultView({ shape }: Summary): View {
  if (isPicture(shape)) return "image";
  if (shape.length === 1) return sizeOf(shape) > 20 ? "lines" : "table";
  return shape.slice(-2).every((length) => length > 12) ? "heatmap" : "table";
}

/** The axes that a view draws. It shows one position on each of the others. */
export function drawnAxes(shape: readonly number[], view: View): number[] {
  const axes = shape.map((_, axis) => axis);
  if (view === "histogram" || sizeOf(shape) === 0) return axes;
  if (view === "image" && hasChannels(shape)) return axes.slice(-3);
  return isPicture(shape) ? axes.slice(-3, -1) : axes.slice(-2);
}
