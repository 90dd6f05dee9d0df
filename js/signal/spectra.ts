// Power spectra, from the transforms of windowed segments.

import { define } from "../api/define.js";
import { asUser } from "../core/call-depth.js";
import { asArray } from "../core/convert.js";
import { inexactType, isComplex, realType, workingType } from "../core/dtype.js";
import { sequence } from "../core/kernels.js";
import { sameShape, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { convert } from "../core/step.js";
import { choice, flag, integer, isGiven } from "../core/values.js";
import { sliced, swapped } from "../core/views.js";
import { fft, fftfreq, rfft, rfftfreq } from "../fft/index.js";
import { unwrap } from "../ops/calculus/calculus.js";
import { absolute, divide, multiply, sqrt, square } from "../ops/elementwise/arithmetic.js";
import { angle } from "../ops/elementwise/complex.js";
import { requireReal, squaredMagnitude } from "../ops/parameters/floats.js";
import { mean, sum } from "../ops/reductions/reductions.js";
import { slidingWindowView } from "../ops/shapes/shape.js";
import { median } from "../ops/statistics/quantiles.js";
import { joined } from "./extension.js";
import { coefficients, DESIGNED, lengthOf, linesOf, positive, stretch, swappedLast } from "./parameters.js";
import { isLinear, type Trend, withoutTrend } from "./trends.js";
import { isNamed, type Window, windowOf } from "./windows.js";

/** What is removed from each segment: a trend, nothing, or what a function removes along the last axis. */
export type Detrend = Trend | false | ((segments: NdArray) => ArrayLike);

/** Power for each unit of frequency, or the power of a sinusoid at each frequency. */
export type Scaling = "density" | "spectrum";

/** The parameters that the spectra share, not yet checked. */
type Options = Record<"fs" | "noverlap" | "nfft" | "detrend" | "returnOnesided" | "scaling", unknown>;

interface Segments {
  frequencies: NdArray;
  times(): NdArray;
  /** `[..., segments, frequencies]`, scaled so that a squared magnitude is a power. */
  spectra: NdArray;
  /** Adds the power of the negative frequencies, if the spectrum is one-sided. */
  folded(powers: NdArray): NdArray;
}

/** The weights for segments of `nperseg` samples. A named window shrinks to fit a short signal. */
function weightsOf(window: unknown, nperseg: unknown, n: number): NdArray {
  if (n === 0) throw new RangeError("the signal has no samples");
  if (isNamed(window)) return windowOf(window, Math.min(integer(nperseg ?? 256, "nperseg", 1), n), true);
  const weights = requireReal(coefficients(window, "window"));
  if (weights.size > n) throw new RangeError(`a window of ${weights.size} does not fit in ${n} samples`);
  if (isGiven(nperseg) && integer(nperseg, "nperseg") !== weights.size)
    throw new RangeError(
      `the window has ${weights.size} weights, but a segment has ${integer(nperseg, "nperseg")} samples`,
    );
  return convert(weights, DESIGNED);
}

function detrended(segments: NdArray, detrend: unknown): NdArray {
  if (detrend === false || detrend === null) return segments;
  if (typeof detrend !== "function") return withoutTrend(segments, isLinear(detrend ?? "constant", "detrend"));
  const result = asArray(asUser(detrend as (segments: NdArray) => unknown, segments));
  if (sameShape(result.shape, segments.shape)) return result;
  throw new RangeError(`detrend must keep the shape ${showShape(segments.shape)}, but gave ${showShape(result.shape)}`);
}

/** Doubles the bins of a one-sided spectrum of length `n`, except the zero and Nyquist frequencies. */
function withMirrorImages(half: NdArray, n: number): NdArray {
  const mirrored = (n - 1) >> 1;
  return joined(stretch(half, 0, 1), multiply(stretch(half, 1, mirrored), 2), stretch(half, mirrored + 1));
}

function segmentsOf(lines: NdArray, weights: NdArray, options: Options): Segments {
  const [size, type, fs] = [weights.size, workingType(inexactType(lines.type)), positive(options.fs ?? 1, "fs")];
  const [overlap, nfft] = [integer(options.noverlap, "noverlap"), integer(options.nfft ?? size, "nfft", size)];
  if (overlap >= size) throw new RangeError(`noverlap must be less than a segment's ${size} samples, not ${overlap}`);
  const isOnesided = flag(options.returnOnesided, "returnOnesided", true) && !isComplex(type);
  const isDensity = choice(options.scaling, "scaling", ["density", "spectrum"]) === 0;
  const hop = size - overlap;
  const count = Math.floor((lengthOf(lines) - size) / hop) + 1;
  const segments = sliced(
    slidingWindowView(convert(lines, type), size, -1),
    lines.ndim - 1,
    0,
    count,
    count > 1 ? hop : 1,
  );
  const norm = isDensity ? sqrt(multiply(sum(square(weights)), fs)) : absolute(sum(weights));
  const tapered = multiply(detrended(segments, options.detrend), convert(divide(weights, norm), realType(type)));
  return {
    spectra: (isOnesided ? rfft : fft)(tapered, nfft),
    frequencies: (isOnesided ? rfftfreq : fftfreq)(nfft, 1 / fs),
    times: () => divide(sequence(size / 2, hop, count, DESIGNED), fs),
    folded: (powers) => (isOnesided ? withMirrorImages(powers, nfft) : powers),
  };
}

/** The bias of the median of `count` periodograms, relative to their mean. */
function medianBias(count: number): number {
  let bias = 1;
  for (let k = 2; k < count; k += 2) bias += 1 / (k + 1) - 1 / k;
  return bias;
}

function averaged(
  { frequencies, spectra, folded }: Segments,
  axis: number,
  byMedian: boolean,
): [f: NdArray, Pxx: NdArray] {
  const powers = squaredMagnitude(spectra);
  const typical = byMedian ? divide(median(powers, -2), medianBias(powers.shape[powers.ndim - 2])) : mean(powers, -2);
  return [frequencies, swappedLast(folded(typical), axis)];
}

/**
 * `[f, Pxx]`: the power spectrum along `axis`, averaged over segments that by default have 256 samples and overlap by
 * half.
 */
export const welch = define(
  "welch",
  [
    "x",
    "fs?",
    "window?",
    "nperseg?",
    "noverlap?",
    "nfft?",
    "detrend?",
    "returnOnesided?",
    "scaling?",
    "axis?",
    "average?",
  ],
  (
    x: ArrayLike,
    fs?: number,
    window?: Window | ArrayLike,
    nperseg?: number | null,
    noverlap?: number | null,
    nfft?: number | null,
    detrend?: Detrend,
    returnOnesided?: boolean,
    scaling?: Scaling,
    axis?: number,
    average?: "mean" | "median",
  ) => {
    const [lines, along] = linesOf(x, axis ?? -1);
    const weights = weightsOf(window ?? "hann", nperseg, lengthOf(lines));
    const options = { fs, noverlap: noverlap ?? weights.size >> 1, nfft, detrend, returnOnesided, scaling };
    return averaged(segmentsOf(lines, weights, options), along, choice(average, "average", ["mean", "median"]) === 1);
  },
);

/** `[f, Pxx]`: the power spectrum along `axis`, from one transform of the whole signal. */
export const periodogram = define(
  "periodogram",
  ["x", "fs?", "window?", "nfft?", "detrend?", "returnOnesided?", "scaling?", "axis?"],
  (
    x: ArrayLike,
    fs?: number,
    window?: Window | ArrayLike | null,
    nfft?: number | null,
    detrend?: Detrend,
    returnOnesided?: boolean,
    scaling?: Scaling,
    axis?: number,
  ) => {
    const [lines, along] = linesOf(x, axis ?? -1);
    const n = isGiven(nfft) ? Math.min(lengthOf(lines), integer(nfft, "nfft", 1)) : lengthOf(lines);
    const options = { fs, noverlap: 0, nfft, detrend, returnOnesided, scaling };
    return averaged(segmentsOf(stretch(lines, 0, n), weightsOf(window ?? "boxcar", n, n), options), along, false);
  },
);

const MODES = ["psd", "complex", "magnitude", "angle", "phase"] as const;

/** `[f, t, Sxx]`: the spectrum of each segment. Frequency takes the place of `axis`, and time is a new last axis. */
export const spectrogram = define(
  "spectrogram",
  [
    "x",
    "fs?",
    "window?",
    "nperseg?",
    "noverlap?",
    "nfft?",
    "detrend?",
    "returnOnesided?",
    "scaling?",
    "axis?",
    "mode?",
  ],
  (
    x: ArrayLike,
    fs?: number,
    window?: Window | ArrayLike,
    nperseg?: number | null,
    noverlap?: number | null,
    nfft?: number | null,
    detrend?: Detrend,
    returnOnesided?: boolean,
    scaling?: Scaling,
    axis?: number,
    mode?: (typeof MODES)[number],
  ): [f: NdArray, t: NdArray, Sxx: NdArray] => {
    const [lines, along] = linesOf(x, axis ?? -1);
    const wanted = MODES[choice(mode, "mode", MODES)];
    const weights = weightsOf(window ?? ["tukey", 0.25], nperseg, lengthOf(lines));
    const options = { fs, noverlap: noverlap ?? weights.size >> 3, nfft, detrend, returnOnesided, scaling };
    const { frequencies, times, spectra, folded } = segmentsOf(lines, weights, options);
    const values = {
      psd: () => folded(squaredMagnitude(spectra)),
      complex: () => spectra,
      magnitude: () => absolute(spectra),
      angle: () => angle(spectra),
      phase: () => unwrap(angle(spectra)),
    }[wanted]();
    const last = lines.ndim;
    return [frequencies, times(), swapped(swapped(values, last - 1, last), along, last - 1)];
  },
);
