"""Functions that take several arrays and join or broadcast them."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import RANGE_ERROR, Case, Options, in_numpy, numpy_case, outcome
from dtypes import TYPES, Array, promoted, type_of, typed
from inputs import LARGE, MEDIUM, SHORT_ROWS, SMALL, Shape, eighths, sample, stretched

JOINS = ("concatenate", "stack", "hstack", "vstack", "dstack")
SHAPES: tuple[list[Shape], ...] = (
    [(), ()],
    [(3,)],
    [(3,), (3,), (3,)],
    [(3,), (0,), (2,)],
    [(2, 3), (2, 3)],
    [(2, 3), (4, 3)],
    [(2, 3), (2, 1)],
    [(2, 3), (3,)],
    [(0, 3), (0, 3)],
    [(2, 3, 1), (2, 3, 4)],
    [SMALL, SMALL],
    [SHORT_ROWS, (SHORT_ROWS[0], 1)],
    [(37, 61), (37, 61)],
    [(5,)] * 300,
)
MIXED = (("uint8", "int8"), ("int32", "float32"), ("float64*", "float16"), ("bool", "complex64"), ("int8", "float64*"))


def _join(name: str, arrays: list[Array], options: Options) -> Case:
    result = promoted(*arrays)

    def reference(parts: list[Array], **parameters: object) -> Array:
        return in_numpy(name)([typed(part, result) for part in parts], **parameters)

    return numpy_case(name, [arrays], options, result=result, reference=reference)


def _joins() -> Iterator[Case]:
    for name in JOINS:
        axes = {"concatenate": (1, -1, None, 3), "stack": (1, -1, 4)}.get(name, ())
        for shapes, options in product(SHAPES, [{}, *({"axis": axis} for axis in axes)]):
            yield _join(name, [sample("float32", shape, salt=i % 7) for i, shape in enumerate(shapes)], options)
        for types in (*zip(TYPES, TYPES, strict=True), *MIXED):
            yield _join(name, [sample(dtype, SMALL, salt=i) for i, dtype in enumerate(types)], {})
        yield _join(name, [sample("uint8", MEDIUM), sample("float32", MEDIUM)], {})
        yield _join(name, [stretched(sample("int16", (7,)), SMALL), sample("int16", SMALL)], {})
        if name != "dstack":
            yield _join(name, [sample("int16", SMALL, eighths)] * 2, {"dtype": "float32"})
        yield Case(name, [[]], RANGE_ERROR)
    yield _join("concatenate", [sample("uint8", LARGE), sample("uint8", LARGE, salt=1)], {"axis": 1})


def _one_for_each(name: str, arrays: list[Array]) -> Case:
    results = outcome(in_numpy(name), *arrays)
    if results != RANGE_ERROR:
        results = [typed(result, type_of(array)) for result, array in zip(results, arrays, strict=True)]
    return Case(name, arrays, results)


def cases() -> Iterator[Case]:
    yield from _joins()
    for name in ("broadcastArrays", "atleast1d", "atleast2d", "atleast3d"):
        for left, right in (((3, 1), (4,)), ((), SMALL), ((0, 1), (2,)), ((3,), (4,)), ((41, 1), (37,))):
            yield _one_for_each(name, [sample("int8", left), sample("float64*", right)])
    rows, mask = np.array([2, 0], "int32"), np.array([True, False, True])
    for vectors in ([rows], [rows, rows[:1], mask], [rows[:0], rows], [rows[None]]):
        yield numpy_case("ix", vectors, result="int32", reference=np.ix_)
