"""`sort` and a stable `argsort`, with NaN last."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from cases import EQUAL, Case, Options, numpy_case
from dtypes import COMPLEXES, TYPES, Array, typed, without_halves
from inputs import AROUND_VECTORS, COMMON, LARGE, PERIOD, SMALL, eighths, sample, scattered, stretched


def _both(array: Array, options: Options) -> Iterator[Case]:
    # The two zeros are equal, so `sort` may leave them in either order.
    yield numpy_case("sort", [array], options, reference=_stable(np.sort), tolerance=EQUAL)
    yield numpy_case("argsort", [array], options, reference=_stable(np.argsort), result="int32")


def _stable(function: Callable[..., Array]) -> Callable[..., Array]:
    return lambda a, **options: function(without_halves(a), kind="stable", **options)


def _arrays() -> Iterator[Array]:
    for name in TYPES:
        yield from (sample(name, shape) for shape in ((0,), (2, 0, 3), SMALL, (100,), (1300,)))
        yield sample(name, (700,), eighths)
        yield scattered(name, (2111,))
    for name in COMMON:
        yield from (sample(name, shape) for shape in (*AROUND_VECTORS, (127,), (255,), (256,), (257,), (513,)))
        ordered = np.sort(scattered(name, (1500,)))
        yield from (ordered, ordered[::-1], np.concatenate([ordered, ordered[::-1]]), np.ones(1500, name))
    for name in ("int32", "float32"):
        yield scattered(name, LARGE).ravel()
    yield scattered("float64", (20_011,))
    for name in ("float32", "float64"):
        # A radix sort sees the sign bit of a NaN and of a zero.
        yield from (np.resize(typed([1, -np.nan, 0.0, np.nan, -0.0, -np.inf], name), size) for size in (12, 1200))
    for name in COMPLEXES:
        yield typed([complex(re, im) for re, im in product((np.nan, 2, 1), (1, np.nan, 0))], name)


def cases() -> Iterator[Case]:
    for array in _arrays():
        yield from _both(array, {})
    for name, shape, axis in product(("int16", "float32"), (SMALL, (601, 3), (5, 431)), (0, 1, None, 3)):
        yield from _both(sample(name, shape), {"axis": axis})
    yield from _both(sample("float32", (523, PERIOD)), {"axis": -1})
    yield from _both(stretched(sample("float32", (9, 1)), (9, 4)), {"axis": None})
