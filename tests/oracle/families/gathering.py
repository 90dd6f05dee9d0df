"""Functions that pick elements by index or by mask."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import Case, numpy_case
from dtypes import TYPES, Array, typed
from inputs import LARGE, PERIOD, Shape, eighths, sample, seeded

CUBE = (4, 6, 2)


def _indices(shape: Shape, length: int, name: str = "int32") -> Array:
    return typed(np.resize(seeded(shape, length).integers(-length, length, PERIOD), shape), name)


def _gathers() -> Iterator[Case]:
    for name, axis in product(TYPES, (None, 0, 1, -1)):
        array = sample(name, CUBE)
        yield numpy_case("take", [array, _indices((2, 3), 2)], {"axis": axis})
        along = (9,) if axis is None else tuple(5 if i == axis % 3 else n for i, n in enumerate(CUBE))
        yield numpy_case("takeAlongAxis", [array, _indices(along, 2), axis])
        yield numpy_case("compress", [[False, True], array], {"axis": axis}, result=name)
    array = sample("float32", CUBE)
    for indices, mode, axis in product(
        (-1, 1, [0, -2], [[5], [-7]], [48], [-49]), ("raise", "clip", "wrap"), (None, 1)
    ):
        yield numpy_case("take", [array, indices], {"axis": axis, "mode": mode})
    for name in ("int8", "int16", "int64"):
        yield numpy_case("take", [array, _indices((7,), 48, name)])
    for indices in (
        np.zeros((0, 2), "int32"),
        np.array([3], "uint8"),
        np.array([2**32], "int64"),
        np.ones(2, "float32"),
    ):
        yield numpy_case("take", [array, indices])
    yield numpy_case("take", [sample("float32", (0,)), [0]], {"mode": "wrap"})
    for indices in (_indices((1, 3, 1), 6), _indices((3,), 2), np.full((1, 1, 1), 6, "int32")):
        yield numpy_case("takeAlongAxis", [array, indices, 1])
    for condition in ([True] * 5, [0, 2, 0, 1], [True, False, False, False, False], np.zeros(0, "bool")):
        yield numpy_case("compress", [condition, array], {"axis": 0}, result="float32")
    for name in ("uint8", "float32", "float64"):
        large = sample(name, LARGE)
        yield numpy_case("take", [large, _indices(LARGE, large.size)])
        for axis in (0, 1):
            yield numpy_case("take", [large, _indices((11,), 331)], {"axis": axis})
            yield numpy_case("takeAlongAxis", [large, _indices((7, 397) if axis == 0 else (331, 7), 331), axis])
            mask = np.arange(LARGE[axis]) % 29 == 3
            yield numpy_case("compress", [mask, large], {"axis": axis}, result=name)


def _nonzeros() -> Iterator[Case]:
    for name, shape in product(TYPES, (CUBE, (300,), (2, 0, 3), ())):
        yield numpy_case("nonzero", [sample(name, shape)], result="int32")
    for mask in (sample("bool", (67, 79)), sample("int8", LARGE, eighths) == 9, np.zeros(5000, "bool")):
        yield numpy_case("nonzero", [mask], result="int32")


def cases() -> Iterator[Case]:
    yield from _gathers()
    yield from _nonzeros()
