// uPlot joins points in the order of x, and draws nothing for a point between two gaps. So lines are drawn here.

import type uPlot from "uplot";

type Column = ArrayLike<number | null | undefined>;

export const LINE_WIDTH = 1.75;
/** Lines are drawn in short pieces, because a canvas takes seconds over one long path that often crosses itself. */
const SEGMENTS_A_STROKE = 16;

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
export function drawLine(plot: uPlot, xs: Column, ys: Column, colour: string): void {
  const { ctx, bbox } = plot;
  const lineWidth = LINE_WIDTH * devicePixelRatio;
  ctx.save();
  Object.assign(ctx, { lineWidth, lineJoin: "round", strokeStyle: colour, fillStyle: colour });
  ctx.beginPath();
  ctx.rect(bbox.left - lineWidth, bbox.top - lineWidth, bbox.width + 2 * lineWidth, bbox.height + 2 * lineWidth);
  ctx.clip();
  for (const points of stretchesOf(plot, xs, ys)) {
    const [first] = points;
    if (first && points.every(([x, y]) => Math.hypot(x - first[0], y - first[1]) < lineWidth)) {
      ctx.beginPath();
      ctx.arc(...first, 1.25 * lineWidth, 0, 2 * Math.PI);
      ctx.fill();
    }
    for (let start = 0; start < points.length - 1; start += SEGMENTS_A_STROKE) {
      ctx.beginPath();
      for (const point of points.slice(start, start + SEGMENTS_A_STROKE + 1)) ctx.lineTo(...point);
      ctx.stroke();
    }
  }
  ctx.restore();
}
