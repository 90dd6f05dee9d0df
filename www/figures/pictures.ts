// Heat maps and images.

import type { NdArray } from "numlane";
import * as np from "numlane";
import { colourBar, colourize } from "./colour.js";
import type { Figure, Palette, Statistics } from "./types.js";
import { realValues } from "./values.js";

/** Larger pictures are thinned to this many pixels a side, which is more than a figure has room for. */
const LONGEST_SIDE = 1200;

function thinned(array: NdArray): { values: NdArray; steps: [number, number]; notes: string[] } {
  const [down = 1, across = 1] = array.shape.map((length) => Math.ceil(length / LONGEST_SIDE));
  return {
    values: realValues(array.get(`::${down}, ::${across}`)),
    steps: [down, across],
    notes: down * across > 1 ? [`Drawn from one row in ${down} and one column in ${across}.`] : [],
  };
}

/** Colours span the whole array's range, so that its slices can be compared. */
export function heatmap(matrix: NdArray, { min: low, max: high }: Statistics, palette: Palette = "viridis"): Figure {
  const { values, steps, notes } = thinned(matrix);
  const scale = { values: values.toTypedArray() as Float64Array, low, high, colours: colourBar(palette) };
  return { view: "heatmap", image: colourize(values, low, high, palette), steps, scale, notes };
}

/** Levels run from 0 to 255, or from 0 to 1 if none is higher. Any other range is stretched to fit. */
export function image(pixels: NdArray, { min, max }: Statistics): Figure {
  const { values, steps, notes } = thinned(pixels);
  const fits = min >= 0 && max <= 255;
  const [black, white] = fits ? [0, max <= 1 && pixels.dtype !== "uint8" ? 1 : 255] : [min, max];
  const levels = values.sub(black).mul(255 / (white - black || 1));
  if (!fits) notes.push("Stretched so that the lowest value is black and the highest white.");
  return { view: "image", image: np.toImageData(levels) as ImageData, steps, notes };
}
