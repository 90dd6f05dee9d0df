"""`np.signal`, against `scipy.signal`."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from cases import RANGE_ERROR, Case, Options, Throws, Tolerance, keywords, outcome, snake_case
from doubled import doubled
from dtypes import Array, typed
from inputs import Shape, normal
from scipy import signal

SINGLE = ("float32", "complex64")
KINDS = ("int16", "float32", "float64", "complex64", "complex128")
B, A = (part.tolist() for part in signal.butter(3, 0.3))
SOS = signal.butter(5, 0.3, output="sos").tolist()
LINE, CUBE = normal("float64", (101,)), normal("float64", (22, 3, 25))


def _in_scipy(name: str, *args: Any, **options: Any) -> Any:
    if "wor_n" in options:
        options["worN"] = options.pop("wor_n")
    result = getattr(signal, snake_case(name))(*args, **options)
    if name != "findPeaks":
        return result
    return [result[0], *(value for _, value in sorted(result[1].items()))]


def _case(name: str, args: Sequence[Any], options: Options | None = None, ulp: float = 256) -> Case:
    """SciPy computes in double precision. Results in the signal's precision are rounded to that."""
    options = options or {}
    given = {key: doubled(value) for key, value in keywords(options).items()}
    values = outcome(_in_scipy, name, *doubled(list(args)), **given)
    if isinstance(values, Throws):
        return Case(f"signal.{name}", args, values, options)
    is_list = isinstance(values, (list, tuple))
    parts = [np.asarray(part) for part in (values if is_list else [values])]
    is_single = any(isinstance(arg, np.ndarray) and arg.dtype.name in SINGLE for arg in args)
    main = -1 if name in ("welch", "periodogram", "spectrogram") else 0

    def with_type(part: Array) -> Array:
        if part.dtype.kind == "i" and "eak" in name:
            return typed(part, "int32")
        bits = 32 if is_single and part is parts[main] else 64
        return typed(part, f"complex{2 * bits}" if part.dtype.kind == "c" else f"float{bits}")

    expected = [with_type(part) for part in parts]
    # A design's coefficients differ widely in size, and each must be right for its own.
    floor = 1e-2 if name == "butter" else float(np.max(np.abs(np.nan_to_num(parts[main])), initial=0))
    tolerance = Tolerance(ulp, floor, signed_zero=False, any_weakness=True)
    return Case(f"signal.{name}", args, expected if is_list else expected[0], options, tolerance)


def _each(name: str, args: Sequence[Any], *options: Options, ulp: float = 256) -> Iterator[Case]:
    return (_case(name, args, each, ulp) for each in options)


def _filters() -> Iterator[Case]:
    for kind in KINDS:
        x = normal(kind, (2, 300))
        yield from (_case(name, [B, A, x]) for name in ("lfilter", "filtfilt"))
        yield from (_case(name, [SOS, x]) for name in ("sosfilt", "sosfiltfilt"))
    for order in range(11):
        b, a = signal.butter(order, 0.45)
        yield _case("lfilter", [2 * b, 3 * a, LINE], {"zi": normal("float64", (order,))})
        yield _case("lfilterZi", [2 * b, 3 * a]) if order else _case("lfilter", [b, a, LINE])
        sos = signal.butter(order, (0.3, 0.6), "band", output="sos")
        yield _case("sosfilt", [sos, LINE], {"zi": normal("float64", (len(sos), 2))})
        yield _case("sosfiltZi", [sos])
    for taps, shape in ((9, (5,)), (300, (280,)), (41, (1001,)), (41, (3, 401))):
        b, x = normal("float64", (taps,)), normal("float64", shape, 1)
        yield from _each("lfilter", [b, [2], x], {}, {"zi": normal("float64", (*shape[:-1], taps - 1))})
    yield from (_case("lfilter", [b, a, typed([1, np.nan, 2, 3, 4], "float64")]) for b, a in (([1, 1], 1), (B, A)))
    yield _case("lfilter", [[1, 2j], [1, 0.5j, 0.1], LINE])
    yield _case("lfilter", [[1], [0, 1], LINE])
    for axis, shape in ((0, (3, 3, 25)), (1, (22, 3, 1)), (0, (3, 1, 1)), (0, (2, 3, 25))):
        yield _case("lfilter", [B, A, CUBE], {"axis": axis, "zi": normal("float64", shape)})
    for axis, shape in ((0, (3, 2, 3, 25)), (-2, (3, 22, 2, 25)), (0, (3, 2))):
        yield _case("sosfilt", [SOS, CUBE], {"axis": axis, "zi": normal("float64", shape)})
    yield _case("sosfilt", [normal("float64", (2, 5)), LINE])
    pads = [{"padtype": kind, "padlen": n} for kind, n in product(("odd", "even", "constant", None, "x"), (0, 100))]
    for name, design in (("filtfilt", [B, A]), ("sosfiltfilt", [SOS])):
        yield from _each(name, [*design, LINE], *pads, {"padlen": 101})
        yield from _each(name, [*design, CUBE], {"axis": 0}, {"axis": 1})
    for design, irlen in product(([B, A], [[1, 2, 1], [4]]), (None, 30, 60)):
        yield _case("filtfilt", [*design, LINE], {"method": "gust", "irlen": irlen}, 2**13)
    yield _case("filtfilt", [B, A, CUBE], {"method": "gust", "axis": 0}, 2**13)


WINDOWS = [
    *"barthann bartlett blackman blackmanharris bohman boxcar cosine exponential flattop hamming hann".split(),
    *"lanczos nuttall parzen taylor triang tukey hann_symmetric tri_periodic kaiser other".split(),
    *(("chebwin", 60), ("dpss", 2.5), ("exponential", None, 3), ("exponential", 2, 3), ("gaussian", 2), 4.5),
    *(("general_cosine", [1, 0.5, 0.2]), ("general gaussian", 1.5, 3), ("general_hamming", 0.7), ("kbd", 4)),
    *(("taylor", 6, 50, False), ("tukey", 0), ("tukey", 0.3), ("tukey", 2), ("hann", 1)),
]


def _designs() -> Iterator[Case]:
    bands = (("low", 0.2), ("highpass", 0.6), ("bandpass", (0.1, 0.3)), ("bandstop", (0.05, 0.8)), ("bp", (0.1, 0.95)))
    for order, (btype, edges), output in product((1, 2, 5, 8), bands, ("ba", "sos", "zpk")):
        for analog in (False, True):
            yield _case("butter", [order, edges], {"btype": btype, "analog": analog, "output": output}, 2**12)
    yield from _each("butter", [4, 1000], {"fs": 48000}, {}, {"btype": "band"}, {"fs": 4000, "analog": True})
    for window, n, fftbins in product(WINDOWS, (12, 13), (True, False)):
        yield _case("getWindow", [window, n], {"fftbins": fftbins})
    yield from (_case("getWindow", ["hann", n]) for n in (0, 1, 2))
    passes = [{"passZero": each} for each in (True, False, "lowpass", "highpass", "bandpass", "bandstop")]
    for taps, cutoff in product((20, 21), (0.3, (0.2, 0.5), (0.1, 0.4, 0.7), (0.5, 0.2))):
        yield from _each("firwin", [taps, cutoff], *passes, {"scale": False, "fs": 3, "window": ("kaiser", 6)})
    yield from _each("firwin", [41, 0.3], {"width": 0.01}, {"width": 0.1}, {"width": 0.3})
    grids = [{}, {"worN": 7, "whole": True}, {"worN": 40, "fs": 100}, {"worN": [1.5, 20], "fs": 100}, {"worN": 0}]
    for b, a in ((B, A), (LINE[:31], 1), ([2], [4]), (CUBE[:4, :, :1], 1)):
        yield from _each("freqz", [b], *({"a": a} | grid for grid in [*grids, {"worN": 33, "includeNyquist": True}]))
    yield from _each("freqz", [[1.0, 2, 3]], {"worN": 0.25}, {"worN": typed(2, "float64")})
    for name in ("freqzSos", "sosfreqz"):
        yield from _each(name, [SOS], *grids)


def _spectra() -> Iterator[Case]:
    shared: list[Options] = [{}, {"fs": 30, "scaling": "spectrum"}, {"nfft": 128}, {"nfft": 40}, {"detrend": False}]
    shared += [{"detrend": "linear", "returnOnesided": False}, {"window": ("tukey", 0.7)}]
    for name in ("welch", "spectrogram", "periodogram"):
        cut: Options = {} if name == "periodogram" else {"nperseg": 21}
        # SciPy takes the spectrum of short integers in single precision.
        yield from (_case(name, [normal(kind, (2, 600))]) for kind in ("int32", *KINDS[1:]))
        yield from _each(name, [LINE], *shared, *(cut | each for each in shared), {"window": LINE[:20]})
        yield from _each(name, [CUBE], *({"axis": axis} | (cut and {"nperseg": 8}) for axis in (0, -3, 2)))
    for name in ("welch", "spectrogram"):
        yield from _each(name, [LINE], *({"nperseg": 16, "noverlap": n} for n in (0, 15, 16)))
    yield from _each("welch", [LINE], *({"nperseg": n, "average": "median"} for n in (10, 20, 64)))
    for mode in ("complex", "magnitude", "angle", "phase"):
        yield _case("spectrogram", [normal("complex128", (90,))], {"nperseg": 15, "mode": mode}, 2**12)
    yield _case("spectrogram", [LINE], {"nperseg": 16, "mode": "complex", "scaling": "spectrum"})
    yield from (_case("hilbert", [normal(kind, (2, 30))]) for kind in KINDS[:3])
    yield from _each("hilbert", [CUBE], {}, {"N": 1}, {"N": 2}, {"N": 0}, {"N": 31, "axis": 0})


def _resampling() -> Iterator[Case]:
    for kind in KINDS:
        x = normal(kind, (30, 2))
        yield from (_case("resample", [x, 41]), _case("resamplePoly", [x, 3, 2]), _case("fftconvolve", [x, x[:7]]))
        yield from (_case("detrend", [x], {"axis": 0}), _case("savgolFilter", [x.real, 7, 2], {"axis": 0}))
    for kind, n, num in product(("float64", "complex128"), (2, 8, 9), (1, 4, 5, 8, 12, 13)):
        yield from _each("resample", [normal(kind, (n,)), num], {}, {"window": "hann"})
    yield from _each("resample", [LINE, 30], {"t": LINE}, {"window": LINE}, {"window": LINE[:9]})
    yield _case("resample", [normal("complex128", (3, 10)), 6], {"axis": 1, "domain": "freq"})
    for up, down in ((1, 3), (4, 1), (160, 147), (4, 6), (2, 2), (0, 1)):
        yield from _each("resamplePoly", [LINE, up, down], {}, {"window": [1.0, 2, 4, 3]}, {"window": "hann"})
    modes = "constant mean median minimum maximum edge wrap reflect symmetric antireflect antisymmetric smooth line x"
    for x in (CUBE[:, 0, :2], LINE[:7]):
        yield from _each("resamplePoly", [x, 3, 2], *({"padtype": mode} for mode in modes.split()), {"cval": 2})
    shapes: list[tuple[Shape, Shape]] = [((50,), (8,)), ((7,), (20,)), ((0,), (3,)), ((), ())]
    shapes += [((6, 9), (3, 4)), ((6, 2), (3, 4)), ((5, 1), (2, 4))]
    for (first, second), mode in product(shapes, ("full", "same", "valid")):
        yield _case("fftconvolve", [normal("float64", first), normal("float64", second, 1)], {"mode": mode})
    arrays = [CUBE, CUBE[:1, :, :6]]
    yield from _each("fftconvolve", arrays, {"axes": -1}, {"axes": 1}, {"axes": (0, 2), "mode": "valid"})


def _trends() -> Iterator[Case]:
    yield from _each("detrend", [CUBE], {"type": "constant"}, {"axis": 1}, {"bp": (10, 3, 4)}, {"bp": 26})
    # SciPy fits a Vandermonde matrix, so its own error reaches hundreds of ULP and varies with the processor.
    for (length, order), deriv in product(((5, 2), (8, 3), (1, 0), (21, 1), (3, 3)), (0, 1, 2)):
        for mode in ("interp", "mirror", "nearest", "constant", "wrap"):
            options = {"deriv": deriv, "delta": 0.5, "mode": mode, "cval": 2}
            yield _case("savgolFilter", [CUBE[:2, 0], length, order], options, 2**12)
        forms = ({"deriv": deriv}, {"deriv": deriv, "pos": 0, "use": "dot"})
        yield from _each("savgolCoeffs", [length, order], *forms, ulp=2**12)
    yield from _each("savgolFilter", [LINE[:4], 11, 2], {}, {"mode": "mirror"}, {"mode": "wrap"}, ulp=2**12)


def _peaks() -> Iterator[Case]:
    steps, noise = normal("int16", (400,)) // 4, normal("float64", (3001,))
    gaps = typed(np.where(np.abs(LINE) < 0.2, np.nan, LINE), "float64")
    conditions: list[Options] = [{}, {"height": 1}, {"height": (None, 1)}, {"threshold": (0.5, 3)}, {"plateauSize": 2}]
    conditions += [{"prominence": 2}, {"prominence": (1, 4), "wlen": 6.5}, {"width": (1.1, 9), "relHeight": 0.8}]
    for x in (steps, gaps, LINE[:0], LINE[:2]):
        yield from _each("findPeaks", [x], *conditions, {"height": x[::-1]}, {"distance": 0.5})
    everything = {"height": 0, "threshold": 0.1, "distance": 2.5, "prominence": 1, "width": 1, "plateauSize": 1}
    yield from _each("findPeaks", [noise], everything, {"distance": 20}, {"prominence": 0})
    found = typed(signal.find_peaks(LINE)[0], "int32")
    for peaks in (found, found[::-1], [5, 0, 5, 100, 50, 6], [101], [-1]):
        yield from _each("peakProminences", [LINE, peaks], {}, {"wlen": 9}, {"wlen": 1})
        yield from _each("peakWidths", [LINE, peaks], {}, {"relHeight": 1, "wlen": 9}, {"relHeight": -1})
    prominences, *bases = signal.peak_prominences(LINE, found, 5)
    yield _case("peakWidths", [LINE, found], {"prominenceData": (prominences, *bases)})
    yield Case("signal.findPeaks", [CUBE], RANGE_ERROR)


def cases() -> Iterator[Case]:
    for family in (_filters, _designs, _spectra, _resampling, _trends, _peaks):
        yield from family()
