import { f32, f64 } from "../input.js";
import { type Calls, inNamespace } from "../row.js";
import type { Choose } from "../science/size.js";

/** A fourth-order low-pass filter, and a sixth-order one in sections. */
const B = [0.0048, 0.0193, 0.0289, 0.0193, 0.0048];
const A = [1, -2.3695, 2.314, -1.0547, 0.1874];
const SOS = [
  [0.0003, 0.0007, 0.0003, 1, -1.0321, 0.2757],
  [1, 2, 1, 1, -1.143, 0.4128],
  [1, 2, 1, 1, -1.4044, 0.7359],
];

export function signalCalls(choose: Choose): Calls {
  const n = choose(131, 200_003);
  const [x, channels] = [f64([n]), f32([3, choose(45, 66_667)])];
  // Lengths with small factors, as those who transform a whole signal choose.
  const smooth = f64([choose(135, 202_500)]);
  const calls: Calls = [
    ["lfilter filtfilt", B, A, x],
    ["lfilter:fir", f64([51]), [1], x],
    ["sosfilt sosfiltfilt", SOS, x],
    ["sosfilt:state", SOS, channels, { zi: f64([3, 3, 2]) }],
    ["butter", choose(4, 12), [0.1, 0.3], { btype: "bandpass", output: "sos" }],
    ["firwin", choose(31, 20_001), 0.3],
    ["freqz", B, A, choose(65, 20_001)],
    ["welch spectrogram", x, { nperseg: choose(32, 256) }],
    ["hilbert", smooth],
    ["resample", smooth, choose(90, 135_000)],
    ["resamplePoly", x, 3, 2],
    ["fftconvolve", x, f64([choose(31, 2001)])],
    ["detrend", x],
    ["savgolFilter", x, 21, 3],
  ];
  return calls.map(([names, ...args]) => [inNamespace("signal", names), ...args]);
}
