"""The reductions that skip NaN, other reductions and scans that are composed, and covariance."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import Case, Options, Rule
from doubled import case
from dtypes import Array, floating, index, is_inexact, real_floating, same, summed, type_of, typed
from families.reductions import factors
from inputs import KINDS, MEDIUM, NUMBER_KINDS, PERIOD, REAL_KINDS, SMALL, Pool, eighths, normal, sample, with_gaps


def factors_with_gaps(name: str, rng: np.random.Generator) -> Array:
    pool = factors(name, rng)
    return np.where((rng.random(PERIOD) < 0.3) & (np.abs(pool) == 1), np.nan, pool) if is_inexact(name) else pool


# Names, the result's type, the input, its types and the ULPs allowed.
ROWS: tuple[tuple[str, Rule, Pool, tuple[str, ...], int], ...] = (
    ("nansum nancumsum", summed, with_gaps, KINDS, 0),
    ("nanprod nancumprod", summed, factors_with_gaps, KINDS, 0),
    ("cumulativeSum", summed, eighths, KINDS, 0),
    ("cumulativeProd", summed, factors, KINDS, 0),
    ("nanmax nanmin", same, with_gaps, REAL_KINDS, 0),
    ("nanargmax nanargmin", index, with_gaps, REAL_KINDS, 0),
    ("nanvar nanstd", real_floating, with_gaps, KINDS, 64),
    ("ptp", same, eighths, REAL_KINDS[1:], 0),
    ("countNonzero", index, with_gaps, KINDS, 0),
)
ODD_ROWS = [[np.nan, 2, -1], [np.nan, -np.inf, -np.inf], [np.inf, np.nan, 1], [0, np.nan, np.nan]]


def _calls(name: str, pool: Pool, types: tuple[str, ...]) -> Iterator[tuple[Array, Options]]:
    is_scan = "cum" in name
    for dtype in types:
        yield from ((sample(dtype, shape, pool), {}) for shape in ((11,), (5003,)))
        yield from ((sample(dtype, MEDIUM, pool), {"axis": axis}) for axis in (0, 1))
    axes: list[Any] = [None, 0, 1, -1, 3] + ([] if is_scan or "arg" in name else [(0, 2), ()])
    for axis in axes:
        yield sample("float32", (6, 9, 7), pool), {"axis": axis}
        if not is_scan:
            yield sample("float64", (6, 9, 7), pool), {"axis": axis, "keepdims": True}
    yield from ((np.ones(shape), {}) for shape in ((), (0,)))
    yield from ((np.ones((0, 3)), {"axis": axis}) for axis in (0, 1))
    # NumPy finds a NaN among infinities of the sign that it puts in place of NaN, and says that this is not to be trusted.
    rows = ODD_ROWS[::3] if "arg" in name else ODD_ROWS
    yield from ((typed(values, "float32"), {"axis": 1}) for values in (rows, [[np.nan, np.nan], [1, 2]]))
    if name.startswith("cumulative"):
        yield from ((sample("int8", SMALL, pool), {"axis": axis, "includeInitial": True}) for axis in (0, -1))
        yield np.ones(0), {"includeInitial": True}
    if name in ("nanvar", "nanstd"):
        yield from ((sample("float64", SMALL, pool), {"axis": 2, "ddof": ddof}) for ddof in (1, 4, 9))
        yield sample("float64", (301,), pool) + 1e8, {}
    if is_scan or name in ("nansum", "nanprod", "nanvar", "nanstd"):
        yield sample("float32", SMALL, pool), {"axis": 1, "dtype": "float64"}


def _covariances() -> Iterator[Case]:
    def related(name: str, a: Array, options: Options | None = None) -> Case:
        return case(name, [a], options, result=floating(type_of(a)), ulp=64)

    x, y = normal("float64", (3, 11)), normal("float64", (2, 11))
    for name in ("cov", "corrcoef"):
        yield from (related(name, normal(dtype, (4, 23))) for dtype in NUMBER_KINDS)
        for shape, rowvar in product(((9,), (1, 9), (3, 11), (31, 203), (2, 3, 4)), (True, False)):
            if rowvar or shape[0] > 1:
                yield related(name, normal("float64", shape), {"rowvar": rowvar})
        for a, b in ((x, y), (x[0], y[0]), (x, y[0]), (x, y[:, 1:])):
            yield related(name, a, {"y": b})
            yield related(name, a.T, {"y": b.T, "rowvar": False})
        yield from (related(name, np.array(rows, "float64")) for rows in ([[1, 1, 1], [1, 2, 4]], [[1, np.nan], [1, 2]]))
        yield related(name, np.ones((2, 1)))
        yield related(name, sample("float64", (3, 16), eighths) + 1e8)
    counts, weights = np.arange(11, dtype="int32") % 3, np.abs(y[0])
    for scaling in ({}, {"bias": True}, {"ddof": 0}, {"bias": True, "ddof": 2}):
        for more in ({}, {"fweights": counts}, {"aweights": weights}, {"fweights": counts, "aweights": weights}):
            yield related("cov", x, scaling | more)
    yield from (related("cov", x, more) for more in ({"fweights": -counts}, {"aweights": -weights}))


def cases() -> Iterator[Case]:
    for names, result, pool, types, ulp in ROWS:
        for name in names.split():
            yield from (case(name, [a], options, result=result, ulp=ulp) for a, options in _calls(name, pool, types))
    yield case("ptp", [typed([-100, 100], "int8")])
    yield from _covariances()
