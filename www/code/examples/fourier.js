import * as np from "numlane";

// Two tones, of 5 and 12 Hz, under heavy noise.
const rate = 500;
const t = np.arange(1000).div(rate);
const turns = t.mul(2 * np.pi);
const tones = turns.mul(5).sin().add(turns.mul(12).sin().mul(0.6));
const noise = np.random.defaultRng(1).normal(0, 1, t.size);
const noisy = tones.add(noise);

const spectrum = np.fft.rfft(noisy);
const hertz = np.fft.rfftfreq(t.size, 1 / rate);
const amplitude = spectrum.abs().div(t.size / 2);
plot(hertz, { amplitude }, "Spectrum");

// Keep the peaks, and transform back.
const peaks = amplitude.gt(0.3);
const cleaned = np.fft.irfft(spectrum.mul(peaks));
plot(t, { noisy, cleaned }, { title: "Signal", dots: ["noisy"] });
console.log("Tones found, in Hz:", hertz.get(peaks));
