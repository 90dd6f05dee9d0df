// uPlot joins points in the order of x, and draws nothing for a point between two gaps. These two mend that.

import type uPlot from "uplot";

type Column = ArrayLike<number | null | undefined>;

/** uPlot's scales and cursor need x finite and in order. */
export function sortedByX(data: uPlot.AlignedData): uPlot.AlignedData {
  const [x] = data;
  const order = Array.from(x, (_, i) => i).filter((i) => Number.isFinite(x[i]));
  order.sort((i, j) => (x[i] ?? 0) - (x[j] ?? 0));
  return data.map((column: Column) => order.map((i) => column[i])) as uPlot.AlignedData;
}

/** The unbroken stretches of a line, as points on the canvas. */
function stretchesOf(plot: uPlot, xs: Column, ys: Column): [x: number, y: number][][] {
  const stretches: [number, number][][] = [[]];
  for (let i = 0; i < xs.length; i++) {
    const x = plot.valToPos(xs[i] ?? Number.NaN, "x", true);
    const y = plot.valToPos(ys[i] ?? Number.NaN, "y", true);
    if (Number.isFinite(x) && Number.isFinite(y)) stretches.at(-1)?.push([x, y]);
    else stretches.push([]);
  }
  return stretches;
}

/** Joins the points in their own order. A stretch that is too short to see becomes a dot. */
export function linePath(plot: uPlot, xs: Column, ys: Column): Path2D {
  const path = new Path2D();
  const radius = devicePixelRatio;
  for (const [first, ...rest] of stretchesOf(plot, xs, ys)) {
    if (!first) continue;
    const [left, top] = first;
    if (rest.every(([x, y]) => Math.hypot(x - left, y - top) < 2 * radius)) {
      path.moveTo(left + radius, top);
      path.arc(left, top, radius, 0, 2 * Math.PI);
    } else {
      path.moveTo(left, top);
      for (const [x, y] of rest) path.lineTo(x, y);
    }
  }
  return path;
}
