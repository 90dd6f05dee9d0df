// `np.ndimage`: SciPy's filters, interpolation and morphology, in any number of dimensions.

export { convolve, convolve1d, correlate, correlate1d } from "./correlation.js";
export { affineTransform, mapCoordinates, rotate, shift, zoom } from "./geometry.js";
export {
  binaryClosing,
  binaryDilation,
  binaryErosion,
  binaryOpening,
  distanceTransformEdt,
  generateBinaryStructure,
  label,
} from "./morphology.js";
export type { Mode } from "./parameters.js";
export { maximumFilter, maximumFilter1d, medianFilter, minimumFilter, minimumFilter1d } from "./ranks.js";
export { gaussianFilter, gaussianFilter1d, sobel, uniformFilter, uniformFilter1d } from "./smoothing.js";
export { splineFilter, splineFilter1d } from "./splines.js";
