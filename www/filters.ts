import type { NdArray } from "numlane";
import * as np from "numlane";
import { toImageData } from "./pixels.js";

/** Takes `[height, width, 3]` colours from 0 to 255, and gives anything that broadcasts to that shape. */
export type Filter = (rgb: NdArray) => NdArray;

/** Row `i` says what channel `i` adds to red, green and blue. */
const SEPIA = [
  [0.393, 0.349, 0.272],
  [0.769, 0.686, 0.534],
  [0.189, 0.168, 0.131],
];

function brightness(rgb: NdArray): NdArray {
  return rgb.mul([0.299, 0.587, 0.114]).sum(-1, { keepdims: true });
}

/** Gives a view of the image moved by up to `reach` pixels, with its edges repeated to fill the gap. */
function neighbours(image: NdArray, reach: number): (down: number, right: number) => NdArray {
  const [height = 0, width = 0] = image.shape;
  const margin: [number, number] = [reach, reach];
  const padded = np.pad(image, [margin, margin, [0, 0]], "edge");
  const span = (shift: number, length: number) => np.slice(reach + shift, reach + shift + length);
  return (down, right) => padded.get(span(down, height), span(right, width));
}

/** A box blur is separable: a mean along the rows, then one along the columns. */
function blur(rgb: NdArray, reach: number): NdArray {
  const shifts = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);
  const mean = (views: NdArray[]) => views.reduce((sum, view) => sum.add(view)).div(views.length);
  const original = neighbours(rgb, reach);
  const smeared = neighbours(mean(shifts.map((right) => original(0, right))), reach);
  return mean(shifts.map((down) => smeared(down, 0)));
}

/** The length of the Sobel gradient. */
function edges(rgb: NdArray): NdArray {
  const at = neighbours(brightness(rgb), 1);
  const column = (x: number) => at(0, x).mul(2).add(at(-1, x)).add(at(1, x));
  const row = (y: number) => at(y, 0).mul(2).add(at(y, -1)).add(at(y, 1));
  const across = column(1).sub(column(-1));
  const down = row(1).sub(row(-1));
  return across.square().add(down.square()).sqrt();
}

function vignette(rgb: NdArray): NdArray {
  const [height = 0, width = 0] = rgb.shape;
  const y = np.linspace(-1, 1, height).astype("float32").reshape(-1, 1, 1);
  const x = np.linspace(-1, 1, width).astype("float32").reshape(-1, 1);
  return rgb.mul(x.square().add(y.square()).mul(-0.9).exp());
}

/** An S-curve around the picture's own mean. The 1 keeps a flat picture from dividing by zero. */
function contrast(rgb: NdArray): NdArray {
  return rgb.sub(rgb.mean()).div(rgb.std().add(1)).tanh().add(1).mul(127.5);
}

export const filters: Record<string, Filter> = {
  Vignette: vignette,
  Grayscale: brightness,
  Sepia: (rgb) => rgb.matmul(np.array(SEPIA, "float32")),
  Contrast: contrast,
  Blur: (rgb) => blur(rgb, 4),
  Sharpen: (rgb) => rgb.sub(blur(rgb, 1)).mul(3).add(rgb),
  Edges: edges,
};

/** Mixes a picture with its filtered self: a `strength` of 0 gives the original. Alpha is kept. */
export function applyFilter(picture: ImageData, filter: Filter, strength: number): ImageData {
  const { data, height, width } = picture;
  return np.scope(() => {
    const rgba = np.array(data).reshape(height, width, 4);
    const rgb = rgba.get("..., :3").astype("float32");
    // `set` casts as `astype` does: it saturates at 0 and 255 and truncates, so the half makes it round.
    rgba.set("..., :3", filter(rgb).sub(rgb).mul(strength).add(rgb).add(0.5));
    return toImageData(rgba);
  });
}
