// The gradient cases of `np.ndimage` and of resizing.
import { CUBE, M, V, withArguments } from "./calls.js";

const WEIGHTS = [
  [1, -2, 0.5],
  [3, 0, 1.5],
];
const COORDINATES = [
  [0.3, -0.6, 1.2, 0.9],
  [1.5, 0.2, 2.4, 0.1],
];

const inModes = (first, ...modes) => withArguments(M, ...modes.map((mode) => [first, { mode, cval: 2 }]));

export const IMAGES = [
  ["ndimage.correlate", ...inModes(WEIGHTS, "reflect", "constant", "mirror")],
  ["ndimage.convolve", ...withArguments(CUBE, [WEIGHTS, { axes: [0, 1], origin: [0, 1], mode: "wrap" }])],
  ["ndimage.correlate1d ndimage.convolve1d", ...withArguments(M, [[1, 2, -4, 3], { origin: -1, mode: "nearest" }])],
  ["ndimage.gaussianFilter", ...withArguments(M, [0.8, { order: [0, 1] }])],
  ["ndimage.gaussianFilter1d", ...inModes(0.8, "constant")],
  ["ndimage.uniformFilter ndimage.uniformFilter1d", ...withArguments(M, [2])],
  ["ndimage.sobel", [[M]]],
  ["ndimage.splineFilter", ...withArguments(M, [], [{ mode: "reflect" }])],
  ["ndimage.splineFilter1d", ...withArguments(M, [{ order: 4, mode: "grid-wrap" }])],
  ["ndimage.mapCoordinates", ...inModes(COORDINATES, "constant", "grid-constant")],
  ["ndimage.affineTransform", ...withArguments(M, [WEIGHTS, { order: 1, mode: "reflect" }])],
  ["ndimage.shift", ...inModes([0, 0.4], "nearest")],
  ["ndimage.zoom", ...withArguments(M, [1.5], [1.5, { order: 0 }])],
  ["ndimage.rotate", ...withArguments(CUBE, [20, { order: 1, mode: "mirror" }])],
  ["image.resize", ...withArguments(CUBE, [[3, 2]], [[1, 1], "nearest"])],
];

export const IMAGES_WITHOUT_RULE = [
  ...["median", "minimum", "maximum"].map((kind) => [`ndimage.${kind}Filter`, ...withArguments(M, [2])]),
  ["ndimage.minimumFilter1d ndimage.maximumFilter1d", ...withArguments(V, [2])],
];
