"""Medians and quantiles, with and without NaN."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import Case, Options, in_numpy
from doubled import case
from dtypes import REAL_TYPES, Array, floating, same, type_of, typed
from inputs import MEDIUM, REAL_KINDS, SMALL, eighths, normal, sample, stretched, with_gaps

METHODS = (
    "inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen weibull linear "
    "median_unbiased normal_unbiased lower higher midpoint nearest"
).split()
# These give an element, so integers stay integers.
PICKING = ("inverted_cdf", "closest_observation", "lower", "higher", "nearest")
# Among these are the fractions that fall on an element, or halfway between two, for the lengths below.
FRACTIONS = [0, 0.01, 0.1, 0.125, 0.25, 0.3, 0.375, 0.5, 0.625, 0.7, 0.75, 0.9, 0.99, 1]
AXES: tuple[Any, ...] = (None, 0, 1, -1, (0, 2), (2, 1, 0), 3, (1, 1))


def _median(name: str, a: Array, options: Options | None = None) -> Case:
    return case(name, [a], options, result=floating, ulp=2)


def _quantile(name: str, a: Array, q: Any, options: Options | None = None) -> Case:
    def reference(values: Array, *args: Any, **parameters: Any) -> Any:
        # NumPy's own interpolation between integers may wrap.
        return in_numpy(name)(values + 0.0, *args, **parameters)

    is_picked = (options or {}).get("method") in PICKING
    return case(name, [a, q], options, result=(same if is_picked else floating)(type_of(a)), reference=reference, ulp=64)


def _orders(size: int) -> Iterator[Array]:
    """Arrangements on which selection by a fixed pivot or sample goes wrong."""
    ordered = np.sort(normal("float32", (size,)))
    yield from (normal("float32", (size,)), ordered, np.concatenate([ordered[::2], ordered[::-2]]))
    yield from (sample("float64", (size,), eighths), np.ones(size, "float32"), normal("int16", (size,)))


def _medians() -> Iterator[Case]:
    for name, pool in (("median", eighths), ("nanmedian", with_gaps)):
        for dtype, shape in product(REAL_TYPES, ((7,), (8,), MEDIUM)):
            yield _median(name, sample(dtype, shape, pool))
        for shape, axis, keepdims in product((SMALL, (4, 40, 6)), AXES, (False, True)):
            yield _median(name, sample("float32", shape, pool), {"axis": axis, "keepdims": keepdims})
        yield from (_median(name, normal("float64", (size,))) for size in (*range(1, 13), 31, 32, 33, 600, 601))
        yield from (_median(name, a) for size in (5000, 40_001) for a in _orders(size))
        yield from (_median(name, np.ones(shape)) for shape in ((), (0,)))
        yield from (_median(name, np.ones((0, 3)), {"axis": axis}) for axis in (0, 1))
        rows = [[1, np.nan, 3, 2], [np.nan] * 4, [np.inf, np.inf, 1, np.inf], [-np.inf, 1, 2, np.inf], [1, 2, np.inf, np.inf]]
        yield from (_median(name, typed(rows, dtype), {"axis": 1}) for dtype in ("float32", "float64"))
        spoilt = sample("float64", (40_001,), eighths).copy()
        spoilt[-1] = np.nan
        yield _median(name, spoilt)
        yield _median(name, typed([250, 254], "uint8"))
        yield _median(name, typed([60_000, 60_032], "float16"))
        yield _median(name, stretched(normal("float64", (9, 1)), (9, 4)), {"axis": 0})


def _quantiles() -> Iterator[Case]:
    for name in ("quantile", "percentile", "nanquantile", "nanpercentile"):
        scale = 100 if name.endswith("percentile") else 1
        pool = with_gaps if name.startswith("nan") else eighths
        fractions = [q * scale for q in FRACTIONS]
        for method, size in product(METHODS, (1, 2, 4, 5, 8, 10, 11, 101)):
            yield _quantile(name, normal("float64", (size,)), fractions, {"method": method})
        for method in METHODS:
            options = {"axis": 1, "method": method}
            yield from (_quantile(name, sample(t, SMALL, pool), 0.3 * scale, options) for t in ("float32", "int16"))
        yield from (_quantile(name, sample(dtype, MEDIUM, pool), 0.4 * scale) for dtype in REAL_KINDS[1:])
        several = (0.2 * scale, [0.9 * scale, 0.1 * scale], np.array([0.5, 0.5, 0]) * scale)
        for q, axis, keepdims in product(several, AXES, (False, True)):
            yield _quantile(name, sample("float32", SMALL, pool), q, {"axis": axis, "keepdims": keepdims})
        yield from (_quantile(name, normal("float64", (9,)), q) for q in (-0.1, 1.1 * scale, np.nan, [0, 2 * scale], []))
        yield _quantile(name, normal("float64", (9,)), np.array([[0.1, 0.2], [0.3, 1]]) * scale)
        yield _quantile(name, normal("float64", (9,)), 0, {"method": "other"})
        yield _quantile(name, normal("complex64", (9,)), 0)
        yield _quantile(name, typed(3, "float32"), fractions)
        yield _quantile(name, typed([[1, np.nan, 3], [np.nan] * 3, [4, 5, 9]], "float64"), fractions, {"axis": 1})
        yield _quantile(name, typed([-120, 120], "int8"), 0.25 * scale)
        yield from (_quantile(name, a, q) for a in _orders(40_001) for q in (0.999 * scale, fractions))
        yield _quantile(name, normal("float64", (3001,)), np.linspace(0, scale, 257))
        weights = np.abs(normal("int32", SMALL)).astype("float64") + (np.arange(7) > 2)
        # NumPy's `nanquantile` cannot take one line of weights for every line of values.
        lines = [] if name.startswith("nan") else [(2, weights[0, 0]), (1, weights[0, 0])]
        for axis, given in ((None, weights), (2, weights), (2, -weights), *lines):
            options = {"axis": axis, "method": "inverted_cdf", "weights": given}
            yield _quantile(name, sample("float64", SMALL, eighths), [q * scale for q in (0, 0.37, 0.5, 1)], options)
        yield _quantile(name, normal("float64", (3,)), 0, {"weights": np.ones(3)})


def cases() -> Iterator[Case]:
    yield from _medians()
    yield from _quantiles()
