"""Reductions and scans."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from cases import EQUAL, Case, Options, Rule, Tolerance, in_numpy, numpy_case, within
from dtypes import (
    FLOATS,
    REAL_TYPES,
    TYPES,
    Array,
    boolean,
    floating,
    index,
    is_complex,
    is_inexact,
    real_floating,
    same,
    summed,
    type_of,
    typed,
    widened,
)
from inputs import (
    LARGE,
    MEDIUM,
    PERIOD,
    SHORT_ROWS,
    SMALL,
    Pool,
    eighths,
    finite,
    sample,
    scattered,
    stretched,
    sweep,
    with_gaps,
)


def addends(name: str, rng: np.random.Generator) -> Array:
    """Sums of these are exact in any order: the integers wrap, and the floats never round."""
    return eighths(name, rng) if is_inexact(name) else finite(name, rng)


def factors(name: str, rng: np.random.Generator) -> Array:
    """Products of these are exact in any order, and neither vanish nor overflow."""
    if name == "bool":
        return rng.random(PERIOD) < 0.9
    if not is_inexact(name):
        return finite(name, rng) | 1
    units = rng.choice([1, -1, 1j, -1j] if is_complex(name) else [1, -1], PERIOD)
    return units * rng.permutation([2, 0.5] * 10 + [1] * (PERIOD - 20))


def _truth(function: Callable[..., Any]) -> Callable[..., Any]:
    def reference(a: Array, **options: Any) -> Any:
        result = function(a, **options)
        return bool(result) if options.get("axis") is None and not options.get("keepdims") else result

    return reference


def logsumexp(a: Array, axis: Any = None, **options: Any) -> Array:
    return np.logaddexp.reduce(a.astype(np.longdouble), axis, **options)


def euclidean_norm(a: Array, **options: Any) -> Array:
    return np.sqrt(np.sum(a.astype("float64") ** 2, **options))


@dataclass(frozen=True)
class Reduction:
    names: str
    result_type: Rule
    pool: Pool
    tolerance: Tolerance = EQUAL
    reference: Callable[..., Any] | None = None
    types: Sequence[str] = TYPES
    takes_axis_list: bool = True
    is_scan: bool = False

    def cases(self, array: Array, options: Options) -> Iterator[Case]:
        result = self.result_type(type_of(array))
        for name in self.names.split():
            reference = partial(self._reduce, self.reference or in_numpy(name))
            yield numpy_case(name, [array], options, result=result, reference=reference, tolerance=self.tolerance)

    def _reduce(self, function: Callable[..., Any], a: Array, **parameters: Any) -> Any:
        wide = widened(a)
        if self.tolerance.ulp:
            # Along most axes NumPy keeps a running total, whose error in float64 would count against numlane.
            wide = wide.astype(np.promote_types(wide.dtype, np.longdouble))
        return function(wide, **parameters)


SUM = Reduction("sum", summed, addends)
PROD = Reduction("prod", summed, factors)
MEAN = Reduction("mean", floating, eighths, within(2))
AVERAGE = Reduction("average", floating, eighths, within(2))
NANMEAN = Reduction("nanmean", floating, with_gaps, within(2))
SPREAD = Reduction("var std", real_floating, eighths, within(32))
EXTREMES = Reduction("max amax min amin", same, finite)
POSITIONS = Reduction("argmax argmin", index, finite, takes_axis_list=False)
ALL = Reduction("all", boolean, eighths, reference=_truth(np.all))
ANY = Reduction("any", boolean, eighths, reference=_truth(np.any))
CUMSUM = Reduction("cumsum", summed, addends, takes_axis_list=False, is_scan=True)
CUMPROD = Reduction("cumprod", summed, factors, takes_axis_list=False, is_scan=True)
LOGSUMEXP = Reduction("logsumexp", floating, eighths, within(8, floor=1), logsumexp, REAL_TYPES)
NORM = Reduction("euclideanNorm", floating, eighths, within(8), euclidean_norm, REAL_TYPES)
MATRIX_AXES: tuple[Any, ...] = (None, 0, 1)
ROWS = (SUM, PROD, MEAN, NANMEAN, SPREAD, EXTREMES, POSITIONS, ALL, ANY, CUMSUM, CUMPROD, LOGSUMEXP, NORM)


def _over_axes(row: Reduction) -> Iterator[Case]:
    for name, shape in sweep(row.types):
        yield from row.cases(sample(name, shape, row.pool), {})
    for name, shape, axis in product(row.types, (SMALL, MEDIUM), (0, -1)):
        yield from row.cases(sample(name, shape, row.pool), {"axis": axis})
    for name, shape in product(("uint8", "float32"), (SHORT_ROWS, SHORT_ROWS[::-1], (11, 23, 19), (2, 0, 3), LARGE)):
        # A scan's result is as large as its input, and has no period to store it by.
        if not (row.is_scan and shape == LARGE and name == "uint8"):
            for along in range(len(shape)):
                yield from row.cases(sample(name, shape, row.pool), {"axis": along})
    axes: list[Any] = [None, 1, 3, -4]
    axes += [(0, 2), (-1, 0), (1, 2), (0, 1, 2), (), (1, 1)] if row.takes_axis_list else []
    for shape, axis in product((SMALL, (11, 23, 19)), axes):
        array = sample("float32", shape, row.pool)
        yield from row.cases(array, {"axis": axis})
        if not row.is_scan:
            yield from row.cases(array, {"axis": axis, "keepdims": True})
    for base, axis in product(((37, 1), (1, 41)), MATRIX_AXES):
        yield from row.cases(stretched(sample("float64", base, row.pool), (37, 41)), {"axis": axis})


def _with_parameters() -> Iterator[Case]:
    for row, shape in product((SUM, CUMSUM, PROD, CUMPROD), (SMALL, MEDIUM)):
        for name, dtype in (("int8", "int8"), ("uint8", "int32"), ("float32", "float64"), ("float64*", "float64")):
            yield from row.cases(sample(name, shape, row.pool), {"axis": 0, "dtype": dtype})
    for row, (name, dtype) in product((SUM, MEAN, SPREAD), (("int16", "float32"), ("float32", "float64"))):
        yield from row.cases(sample(name, SMALL, eighths), {"axis": 1, "dtype": dtype, "keepdims": True})
    for ddof, shape in product((1, 2, 3, 4, 0.5), ((3, 5), MEDIUM)):
        yield from SPREAD.cases(scattered("float64", shape), {"axis": 0, "dtype": "float64", "ddof": ddof})
    yield from SPREAD.cases(sample("float32", SMALL, eighths), {"ddof": 1})


def _with_one_odd_value() -> Iterator[Case]:
    """One element decides the result, in the first vector, the tail, or a late tile."""
    for size in (3, 37, 4999, 131_101):
        for position in (0, size // 2, size - 1):
            for name in ("float32", "float64") if size < 5000 else ("float32",):
                array = np.zeros(size, name) if size > 5000 else sample(name, (size,), eighths).copy()
                array[position] = np.nan
                for row in (SUM, MEAN, EXTREMES, POSITIONS, LOGSUMEXP):
                    yield from row.cases(array, {})
            flags = np.arange(size) == position
            for row, array in product((ALL, ANY, POSITIONS), (flags, ~flags)):
                yield from row.cases(array, {})
    for name, axis in product(FLOATS, (0, 1)):
        for row in (EXTREMES, POSITIONS, SUM, ALL):
            pool = sample(name, MEDIUM, eighths).copy()
            pool.flat[::97], pool.flat[5::89], pool.flat[7::83] = np.nan, np.inf, -np.inf
            yield from row.cases(pool, {"axis": axis})
    for name, axis, row in product(("int32", "float32"), MATRIX_AXES, (EXTREMES, POSITIONS)):
        yield from row.cases(scattered(name, LARGE), {"axis": axis})


def _at_extremes() -> Iterator[Case]:
    rows = [[1e4, 1e4], [-1e4, -1e4], [-np.inf, -np.inf], [np.inf, 1], [-np.inf, 2], [np.inf, np.inf], [1e30, 0]]
    for name in ("float32", "float64"):
        yield from LOGSUMEXP.cases(typed(rows, name), {"axis": 1})
        yield from NANMEAN.cases(typed([[np.nan, np.nan], [np.inf, np.nan]], name), {"axis": 1})
        for row in (EXTREMES, POSITIONS):
            yield from row.cases(typed([[-np.inf] * 9, [np.inf] * 9], name), {"axis": 1})
    for name, row in product(("float16", "bfloat16"), (SUM, MEAN, CUMSUM)):
        # A 16-bit total would stop growing at 2,048 or 256.
        yield from row.cases(typed(np.ones(5000), name), {})
    for name, row in product(("uint8", "int32", "int64", "uint64"), (MEAN, SPREAD)):
        # An integer total would wrap.
        yield from row.cases(np.iinfo(name).max // np.arange(1, 40, dtype=name), {})


def _averages() -> Iterator[Case]:
    for name, axis in product(TYPES, (None, 1, (0, 2))):
        yield from AVERAGE.cases(sample(name, SMALL, eighths), {"axis": axis})
    for name, shape in product(("float32", "float64"), (SMALL, MEDIUM)):
        array = sample(name, shape, eighths)
        for axis, weight_shape in ((None, shape), (1, shape), (0, shape[:1]), (-1, shape[-1:]), (0, (2,))):
            options = {"axis": axis, "weights": np.abs(sample(name, weight_shape, eighths, 1)) + 1}
            for more in ({}, {"returned": True}, {"keepdims": True}):
                yield from AVERAGE.cases(array, options | more)
    yield from AVERAGE.cases(np.ones(2), {"weights": np.array([1.0, -1.0])})


def _differences() -> Iterator[Case]:
    for name, shape in sweep():
        if shape != LARGE:
            yield numpy_case("diff", [sample(name, shape, addends)], tolerance=EQUAL)
    array = sample("int32", SMALL, addends)
    for n, axis in product((0, 1, 2, 9, -1), (0, -1, 3)):
        if (n, axis) != (0, 3):
            yield numpy_case("diff", [array], {"n": n, "axis": axis})
    yield numpy_case("diff", [array], {"prepend": typed(0, "int32"), "append": array[..., :2]})


def cases() -> Iterator[Case]:
    for row in ROWS:
        yield from _over_axes(row)
    for more in (_with_parameters, _with_one_odd_value, _at_extremes, _averages, _differences):
        yield from more()
