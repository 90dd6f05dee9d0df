"""Partial and indirect sorts, and finding places in an array."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import Case, Options
from doubled import case, doubled
from dtypes import REAL_TYPES, Array, index, type_of, typed
from inputs import KINDS, MEDIUM, REAL_KINDS, SMALL, eighths, normal, sample, scattered, with_gaps


def _partitioned(a: Array, kth: Any, options: Options | None = None) -> Iterator[Case]:
    # The values are free, so zeros stand in for them, which take no room.
    def reference(values: Array, *args: Any, **parameters: Any) -> Array:
        return np.zeros_like(np.partition(values, *args, **parameters))

    for name, result in (("partition", type_of(a)), ("argpartition", "int32")):
        yield case(name, [a, kth], options, result=result, reference=reference, free=True)


def _partitions() -> Iterator[Case]:
    for name, (size, kth) in product(REAL_TYPES, ((9, 4), (1300, 17))):
        yield from _partitioned(sample(name, (size,)), kth)
    for size in (1, 2, 3, 33, 20_011):
        for a, kth in product((scattered("float32", (size,)), np.ones(size)), (0, size // 2, -1, size)):
            yield from _partitioned(a, kth)
    for axis, kth in product((0, 1, -1, None, 3), (1, [2, 0], [-1, 1, 1], typed([0, 2], "int32"))):
        yield from _partitioned(sample("float64", SMALL, with_gaps), kth, {"axis": axis})
    yield from _partitioned(scattered("int32", (5003,)), list(range(0, 5003, 97)))
    yield from _partitioned(normal("complex64", (30,)), 7)
    yield from _partitioned(np.ones((0, 3)), 1)


def _lexsorts() -> Iterator[Case]:
    for name, size in product(REAL_KINDS, (0, 1, 40, 3001)):
        keys = [sample(name, (size,), with_gaps), normal("int8", (size,)) // 4]
        yield from (case("lexsort", [order], result="int32") for order in (keys, keys[::-1]))
    for shape, axis in product(((3, 50), (1, 9), (2, 6, 7)), (0, -1)):
        yield case("lexsort", [normal("int16", shape) // 4], {"axis": axis}, result="int32")
    # Stacking these keys in one dtype would round the first.
    yield case("lexsort", [[np.array([2**62 + 1, 2**62, 5]), typed([0.5, 0.5, 1], "float32")]], result="int32")
    yield case("lexsort", [[np.ones(2), np.ones(3)]], result="int32")


def _searches() -> Iterator[Case]:
    def search(a: Array, v: Any, **options: Any) -> Iterator[Case]:
        return (case("searchsorted", [a, v], {"side": side, **options}, result=index) for side in ("left", "right"))

    def ordered(a: Array) -> Array:
        return typed(np.sort(doubled(a)), type_of(a))

    for name, size in product(REAL_TYPES, (6, 300)):
        yield from search(ordered(sample(name, (size,))), sample(name, (9, 29)))
    for size, shape in product((0, 1, 2, 7, 8, 9, 5003), ((), (0,), MEDIUM)):
        yield from search(ordered(sample("float64", (size,), eighths)), sample("float64", shape, eighths, 1))
    long = ordered(scattered("float32", (20_011,)))
    yield from (*search(long, long[::7]), *search(long, long[::-7]))
    yield from search(typed([0, 2, 2, 255], "uint8"), [-1, 2, 2.5, 300, np.nan])
    yield from search(typed([0, 2, 2, 255], "uint8"), [-1, 2, 300])
    yield from search(typed([1, 2, 3], "int32"), typed([1.5, 2], "float32"))
    yield from search(np.array([2**62, 2**62 + 1, 2**62 + 2]), np.array([2**62 + 1]))
    shuffled = normal("float64", (40,))
    yield from search(shuffled, shuffled[:9], sorter=typed(np.argsort(shuffled), "int32"))
    yield from search(shuffled, 0, sorter=np.arange(3))
    yield from search(shuffled[:3], [-9, 9], sorter=np.array([0, 7, 1]))
    yield from search(np.ones((2, 2)), 1)
    yield case("searchsorted", [np.arange(4.0), 2], result=index)
    yield case("searchsorted", [np.ones(2), 1], {"side": "other"})

    edges = ([-2, -0.5, 0, 0, 3], [3, 1, 1, -2], [1], [], [2, 2], [0, 2, 1], [[0, 1]])
    for bins, right in product(edges, (False, True)):
        for x in (sample("float32", SMALL, with_gaps), sample("int8", (700,), eighths), 1):
            yield case("digitize", [x, bins], {"right": right}, result="int32")


def _nonzeros() -> Iterator[Case]:
    arrays = [sample(name, SMALL, with_gaps) for name in KINDS]
    arrays += [sample("bool", shape) for shape in ((), (0,), (2, 0, 3), (9,), MEDIUM)]
    arrays += [np.zeros(()), np.ones(()), np.zeros((2, 3)), np.array([-0.0, np.nan, 1j])]
    for a in arrays:
        yield from (case(name, [a], result=index) for name in ("argwhere", "flatnonzero"))
        yield case("extract", [a, normal("int16", a.shape)], result="int16")
    for size in (4, 6, 9):
        yield case("extract", [np.ones(size, "bool"), normal("float32", (2, 3))], result="float32")


def cases() -> Iterator[Case]:
    for family in (_partitions, _lexsorts, _searches, _nonzeros):
        yield from family()
