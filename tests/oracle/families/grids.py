"""Arrays of indices and coordinates."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from cases import Case
from doubled import case
from dtypes import type_of, typed
from inputs import MEDIUM, normal


def _indices() -> Iterator[Case]:
    for shape, options in product(((3,), (2, 3), (2, 0, 2), (), MEDIUM), ({}, {"sparse": True}, {"dtype": "float32"})):
        yield case("indices", [shape], options, result="int32")
    for name, n, k, m in product(("trilIndices", "triuIndices"), (0, 1, 4, 70), (0, 1, -2, 99), (None, 3, 6)):
        yield case(name, [n], {"k": k, "m": m}, result="int32")
    for order, dims in product("CF", ((4, 5, 6), (120,), (1, 120, 1))):
        for flat in (0, 119, 120, -1, typed([], "int32"), [[7, 33], [100, 1]], np.arange(5003, dtype="int32") % 120):
            yield case("unravelIndex", [flat, dims], {"order": order}, result="int32")
    places: tuple[Any, ...] = (
        [1, 2],
        [[0, 3, 1], [4, 0, 2]],
        [typed([[0], [3]], "int32"), typed([1, 2, 4], "uint8")],
        typed([[0, 3], [4, 1]], "int64"),
        [[4, -1], [0, 7]],
        [[1], [1], [1]],
    )
    for given, mode, order in product(places, ("raise", "wrap", "clip", ("clip", "wrap")), "CF"):
        yield case("ravelMultiIndex", [given, (4, 5)], {"mode": mode, "order": order}, result="int32")
    yield case("ravelMultiIndex", [[[46_339], [46_339]], (46_340, 46_340)], result="int32")
    yield case("unravelIndex", [[46_340**2 - 1, 2**24 + 1], (46_340, 46_340)], result="int32")


def _coordinates() -> Iterator[Case]:
    axes = [normal("float32", (3,)), normal("int16", (4,)), normal("float64*", (2, 1))]
    for count, indexing, sparse in product((1, 2, 3), ("xy", "ij"), (False, True)):
        yield case("meshgrid", axes[:count], {"indexing": indexing, "sparse": sparse}, result=list(map(type_of, axes[:count])))
    yield from (case("meshgrid", [np.ones(a), np.arange(b, dtype="float64")]) for a, b in ((0, 2), ((), 3), MEDIUM))
    yield case("meshgrid", [np.ones(2)], {"indexing": "yx"})

    def spaced(name: str, start: Any, stop: Any, **options: Any) -> Case:
        made = case(name, [start, stop], options, result="float64", any_weakness=True)
        # Each value is measured against itself, since they span many orders.
        return replace(made, tolerance=replace(made.tolerance, ulp=64))

    for num, endpoint in product((0, 1, 2, 7, 1301, -1), (True, False)):
        yield from (spaced("logspace", -2, 3, num=num, endpoint=endpoint, base=base) for base in (10, 2, 0.5))
        for start, stop in ((1, 1000), (256, 0.5), (-1, -1e4)):
            yield spaced("geomspace", start, stop, num=num, endpoint=endpoint)
    for name in ("logspace", "geomspace"):
        yield spaced(name, 1, 2)
        yield spaced(name, 1, 4, num=5, dtype="float32")
        yield spaced(name, [1, 2], [[3], [4]], num=4)
    yield spaced("geomspace", 0, 1)
    # The ends are exact.
    yield case("geomspace", [0.3, 7000], {"num": 2}, result="float64", any_weakness=True)


def cases() -> Iterator[Case]:
    yield from _indices()
    yield from _coordinates()
