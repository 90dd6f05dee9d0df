import { interpolateMagma, interpolateViridis } from "d3-scale-chromatic";
import type { NdArray } from "numlane";
import * as np from "numlane";
import type { Palette } from "./types.js";

const SHADES = 256;

/** A palette's RGBA pixels, each packed into one uint32. An extra, transparent pixel at the end is for NaN. */
function pixelsOf(colourAt: (position: number) => string): NdArray {
  const bytes = new Uint8Array(4 * (SHADES + 1));
  const pixels = new DataView(bytes.buffer);
  for (let shade = 0; shade < SHADES; shade++) {
    pixels.setUint32(4 * shade, Number.parseInt(`${colourAt(shade / (SHADES - 1)).slice(1)}ff`, 16));
  }
  return np.array(new Uint32Array(bytes.buffer));
}

const PIXELS: Record<Palette, NdArray> = { viridis: pixelsOf(interpolateViridis), magma: pixelsOf(interpolateMagma) };

/** Colours a matrix from `low` to `high`. NaN is transparent. */
export function colourize(values: NdArray, low: number, high: number, palette: Palette): ImageData {
  return np.scope(() => {
    const scaled = values.sub(low).div(high > low ? high - low : 1);
    const shades = np.where(values.isnan(), SHADES, scaled.mul(SHADES).clip(0, SHADES - 1)).astype("int32");
    const { buffer } = PIXELS[palette].take(shades).toTypedArray();
    return new ImageData(new Uint8ClampedArray(buffer), values.shape[1] ?? 1);
  });
}

/** A palette's colours as one row of pixels. */
export function colourBar(palette: Palette): ImageData {
  return colourize(np.arange(SHADES).reshape(1, -1), 0, SHADES, palette);
}
