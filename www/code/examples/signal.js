import * as np from "numlane";

// A pulse of 72 beats a minute, under drift and mains hum.
const fs = 250;
const t = np.arange(10 * fs).div(fs);
const wave = (hertz) => t.mul(2 * np.pi * hertz).sin();
const pulse = wave(1.2).sub(1).mul(6).exp();
const measured = pulse.add(wave(0.1)).add(wave(50).mul(0.3));

// SciPy's filters, with SciPy's parameters.
const band = { btype: "bandpass", fs, output: "sos" };
const sos = np.signal.butter(4, [0.7, 12], band);
const filtered = np.signal.sosfiltfilt(sos, measured);
plot(t, { measured, filtered }, "Pulse");

const [peaks] = np.signal.findPeaks(filtered, { height: 0.4 });
const period = np.median(np.diff(t.get(peaks))).item();
console.log("Beats a minute:", Math.round(60 / period));

const [hertz, response] = np.signal.freqzSos(sos, 1024, { fs });
plot(hertz, { gain: response.abs() }, "What the filter passes");
