// `np.signal`: filters, spectra, resampling and peaks, with SciPy's meanings.

export { type Band, butter } from "./butterworth.js";
export { fftconvolve } from "./convolution.js";
export { lfilter, lfilterZi, sosfilt, sosfiltZi } from "./filters.js";
export { firwin } from "./firwin.js";
export { hilbert, resample } from "./fourier.js";
export { findPeaks, type PeakLimits, type PeakProperties, peakProminences, peakWidths } from "./peaks.js";
export { resamplePoly } from "./polyphase.js";
export { freqz, freqzSos, sosfreqz } from "./response.js";
export { periodogram, spectrogram, welch } from "./spectra.js";
export { detrend, savgolCoeffs, savgolFilter } from "./trends.js";
export { getWindow, type Window } from "./windows.js";
export { filtfilt, sosfiltfilt } from "./zero-phase.js";
