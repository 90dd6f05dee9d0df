import type { NdArray } from "numlane";
import * as np from "numlane";

/**
 * Takes `[height, width, 3]` colours from 0 to 255, and gives anything that broadcasts to that shape. A picture with
 * transparency also has `alpha`, from 0 to 1, which says how much each pixel's colour counts.
 */
export type Filter = (rgb: NdArray, alpha?: NdArray) => NdArray;

/** Row `i` says what channel `i` adds to red, green and blue. */
const SEPIA = [
  [0.393, 0.349, 0.272],
  [0.769, 0.686, 0.534],
  [0.189, 0.168, 0.131],
];

function brightness(rgb: NdArray): NdArray {
  return rgb.matmul(np.array([[0.299], [0.587], [0.114]], "float32"));
}

function correlate(image: NdArray, kernel: NdArray): NdArray {
  return np.image.correlate2d(image, kernel.astype("float32"), { mode: "edge" });
}

/** A Gaussian blur is separable: one pass along the rows, then one down the columns. */
function gaussian(image: NdArray, sigma: number): NdArray {
  const offsets = np.arange(-3 * sigma, 3 * sigma + 1);
  const bell = offsets.div(sigma).square().div(-2).exp();
  const row = bell.div(bell.sum()).reshape(1, -1);
  return correlate(correlate(image, row), row.T);
}

/** Averages only what can be seen, so that a cut-out gets no dark rim. */
function blur(image: NdArray, sigma: number, alpha?: NdArray): NdArray {
  if (!alpha) return gaussian(image, sigma);
  return gaussian(image.mul(alpha), sigma).div(np.maximum(gaussian(alpha, sigma), 1e-12));
}

/** Gives transparent pixels the colour of their neighbours, so that a cut-out does not end in black. */
function extend(image: NdArray, alpha?: NdArray): NdArray {
  return alpha ? np.where(alpha.gt(0), image, blur(image, 1, alpha)) : image;
}

/** The length of the Sobel gradient. */
function edges(rgb: NdArray, alpha?: NdArray): NdArray {
  const gray = extend(brightness(rgb), alpha);
  const sobel = np.outer([1, 2, 1], [-1, 0, 1]);
  return np.hypot(correlate(gray, sobel), correlate(gray, sobel.T)).mul(2);
}

/** Moves each pixel's brightness to its rank among them all. */
function equalize(rgb: NdArray, alpha?: NdArray): NdArray {
  const gray = brightness(rgb);
  const levels = gray.astype("uint8");
  const counts = np.bincount(levels.ravel(), alpha?.ravel());
  const ranks = counts.cumsum().div(counts.sum());
  return rgb.add(ranks.mul(255).astype("float32").take(levels).sub(gray));
}

function vignette(rgb: NdArray): NdArray {
  const [height = 0, width = 0] = rgb.shape;
  const y = np.linspace(-1, 1, height).astype("float32").reshape(-1, 1, 1);
  const x = np.linspace(-1, 1, width).astype("float32").reshape(-1, 1);
  return rgb.mul(x.square().add(y.square()).mul(-0.9).exp());
}

/** A few levels of brightness, with the edges drawn over them in ink. */
function comic(rgb: NdArray, alpha?: NdArray): NdArray {
  const smooth = blur(rgb, 1, alpha);
  const gray = brightness(smooth);
  const banded = gray.div(32).round().mul(32).add(smooth.sub(gray).mul(1.4));
  return banded.mul(np.subtract(90, edges(smooth)).div(40).clip(0, 1));
}

const FILTERS = {
  Comic: comic,
  Grayscale: brightness,
  Sepia: (rgb) => rgb.matmul(np.array(SEPIA, "float32")),
  Equalize: equalize,
  Vignette: vignette,
  Blur: (rgb, alpha) => blur(rgb, 5, alpha),
  Sharpen: (rgb, alpha) =>
    rgb
      .sub(blur(rgb, 2, alpha))
      .mul(2)
      .add(rgb),
  Edges: edges,
} satisfies Record<string, Filter>;

export type FilterName = keyof typeof FILTERS;
export const FILTER_NAMES = Object.keys(FILTERS) as FilterName[];

/** Mixes a picture with its filtered self: a `strength` of 0 gives the original. Alpha is kept. */
export function applyFilter(picture: ImageData, name: FilterName, strength: number): ImageData {
  return np.scope(() => {
    const rgba = np.fromImageData(picture);
    const rgb = rgba.get("..., :3").astype("float32");
    const opacity = rgba.get("..., 3:");
    const alpha = Number(opacity.min()) === 255 ? undefined : opacity.astype("float32").div(255);
    const filter: Filter = FILTERS[name];
    const mixed = filter(rgb, alpha).sub(rgb).mul(strength).add(rgb);
    return np.toImageData(np.concatenate([mixed, opacity], -1)) as ImageData;
  });
}
