// The gradient cases of `np.signal`.
import * as np from "numlane";
import { of, V, withArguments } from "./calls.js";

const [LINE, EVEN, LINES] = [of([5]), of([6]), of([2, 3])];
const [B, A] = [
  [0.3, 0.5, 0.1],
  [1.5, -0.4, 0.2],
];
const SOS = [
  [...B, 1, -0.4, 0.2],
  [1, -1, 0.5, 1, 0.3, 0.1],
];
const [NEAR_A, NEAR_ROW] = [of([3], [-0.1, 0.1]), of([6], [-0.1, 0.1])];
/** The last result, where the others are only frequencies and times. */
const lastOf = (input, ...lists) => lists.map((rest) => [[input], (f, x) => f(x, ...rest).at(-1)]);
/** A signal whose peaks stay at 1 and 3. */
const peaked = (x) => x.mul(0.1).add([0, 5, 2, 4, 1]);

export const NP_SIGNAL = [
  ["lfilter", [[of([2]), NEAR_A, LINES], (f, b, a, x) => f(b, a.add(A), x)], [[LINE], (f, x) => f(B, 2, x)]],
  ["lfilter", [[NEAR_A, V, of([2])], (f, a, x, zi) => f(B, a.add(A), x, { zi })]],
  ["sosfilt", [[NEAR_ROW], (f, row) => f(row.add(SOS), B)], [[V, of([2, 2])], (f, x, zi) => f(SOS, x, { zi })]],
  ["lfilterZi", [[V, NEAR_A], (f, b, a) => f(b, a.add(A))]],
  ["sosfiltZi", [[NEAR_ROW], (f, row) => f(row.add(SOS))]],
  ["filtfilt", [[V], (f, x) => f(B, A, x, { padlen: 2 })], [[V], (f, x) => f(0.5, [1, -0.5], x, { method: "gust" })]],
  ["sosfiltfilt", [[V], (f, x) => f(SOS[0], x, { padlen: 1 })]],
  ["freqz", [[V, NEAR_A], (f, b, a) => f(b, a.add(A), 3)[1]]],
  ["freqzSos sosfreqz", [[NEAR_ROW], (f, row) => f(row.add(SOS[0]), 2)[1]]],
  ["welch spectrogram", ...lastOf(EVEN, [{ nperseg: 4, noverlap: 2 }])],
  ["periodogram", ...lastOf(LINE, [{ detrend: "linear" }])],
  ["hilbert detrend", [[LINE]]],
  ["resample", ...withArguments(EVEN, [4], [9])],
  ["resamplePoly", ...withArguments(LINE, [3, 2], [2, 3, { window: [1, 2, 3, 1], padtype: "line" }])],
  ["fftconvolve", [[LINE, V]]],
  ["savgolFilter", ...withArguments(EVEN, [5, 2], [3, 1, { mode: "mirror" }])],
  ["peakProminences", [[LINE], (f, x) => f(peaked(x), [1, 3])[0]]],
  ["findPeaks", [[LINE], (f, x) => f(peaked(x), { height: 0 })[1].peakHeights]],
].map(([name, ...calls]) => [name.replace(/\S+/g, "signal.$&"), ...calls]);

export const NP_SIGNAL_WITHOUT_RULE = [["signal.peakWidths", [[LINE], (f, x) => f(peaked(x), np.array([1, 3]))[0]]]];
