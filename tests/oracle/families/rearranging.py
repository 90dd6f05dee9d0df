"""Functions that move the elements of one array without computing on them."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import Case, Options, in_numpy, numpy_case
from dtypes import TYPES, Array
from inputs import LARGE, Shape, sample, stretched


def matrix_diag(diagonal: Array, k: int = 0) -> Array:
    length = diagonal.shape[-1]
    result = np.zeros((*diagonal.shape[:-1], length + abs(k), length + abs(k)), diagonal.dtype)
    result[..., np.arange(length) + max(-k, 0), np.arange(length) + max(k, 0)] = diagonal
    return result


def tensor_diag_part(a: Array) -> Array:
    half = a.shape[: a.ndim // 2]
    if a.shape != half * 2:
        raise ValueError("the two halves of the shape differ")
    return a.reshape(int(np.prod(half)), int(np.prod(half))).diagonal().reshape(half)


REFERENCES: dict[str, Callable[..., Any]] = {
    "flatten": lambda a, **options: a.flatten(**options),
    "matrixDiag": matrix_diag,
    "matrixDiagPart": lambda a, k=0: np.diagonal(a, k, -2, -1),
    "tensorDiagPart": tensor_diag_part,
}
CUBE = (4, 6, 2)
Call = tuple[list[Any], Options]
PLAIN: Call = ([], {})


def each(parameter: str, *values: Any) -> list[Call]:
    """Calls that differ in one optional parameter."""
    return [([], {parameter: value}) for value in values]


def given(*values: Any, **options: Any) -> list[Call]:
    """Calls that differ in the one required parameter after the array."""
    return [([value], options) for value in values]


ORDERS = [PLAIN, *each("order", "C", "F")]
DIAGONALS = [PLAIN, *each("k", 1, -1, 3, -7)]
# Each call is made on arrays of many shapes, and NumPy says which of them are errors. The first call of a row is
# also made in every dtype and on large arrays.
CALLS: dict[str, list[Call]] = {
    "copy asarray asanyarray ascontiguousarray atleast1d atleast2d atleast3d matrixTranspose fliplr flipud": [PLAIN],
    "ravel flatten": ORDERS,
    "reshape": [*given((-1,), 48, (2, -1), (3, 4, 4), (), (0, 5), (-1, -1), (5, -1)), *given((-1, 2), order="F")],
    "expandDims": given(0, -1, 2, (0, 2), (-1, 0), (1, 1), 5),
    "squeeze": [PLAIN, *each("axis", 1, -3, (0, 2), None)],
    "transpose": [PLAIN, *each("axes", (1, 0), (2, 0, 1), (-1, 1, 0), (0, 0, 1), None)],
    "swapaxes": [([0, -1], {}), ([1, 2], {}), ([1, 1], {})],
    "moveaxis": [([0, -1], {}), ([-1, 1], {}), ([(0, 1), (-1, 0)], {}), ([(0, 1), (1,)], {})],
    "broadcastTo": given((2, *CUBE), (3, 6), (4, 5, 3), (0, 6), (), 6),
    "flip": [PLAIN, *each("axis", 0, -1, (0, 2), (), 3)],
    "roll": [*given(5, -1, 0, 100), *given(1, -8, axis=1), *given((1, -2), 3, axis=(0, -1)), ([(1, 2)], {"axis": 0})],
    "rot90": [PLAIN, *each("k", 0, 2, 3, -1, 5), ([], {"k": 1, "axes": (2, 1)}), ([], {"k": 1, "axes": (0, 0)})],
    "tile": given(2, 0, (2, 1), (1, 3), (2, 1, 1, 2), ()),
    "repeat": [*given(2, 0), *given(3, [2], [1, 0, 2, 3], axis=0), *given(2, [3, 1], axis=-1)],
    "split": [*given([1, 3], 2, 3, [], [3, 1], [-1, 9]), *given(3, [2], axis=1), *given(2, axis=-1)],
    "hsplit vsplit dsplit": given([1], 2, 3, [1, 4]),
    "tril triu diag": DIAGONALS,
    "diagonal": [PLAIN, *each("offset", 1, -2, 9), ([], {"offset": -1, "axis1": 2, "axis2": 0}), *each("axis1", 1)],
    "matrixDiagPart": [PLAIN, *each("k", 1, -1)],
}
SHAPES: tuple[Shape, ...] = (CUBE, (6,), (4, 6), (1, 5, 1), (2, 0, 3), (0,), ())
# These lean on accidents of NumPy's implementation when the array has too few axes.
FEWEST_AXES = {"tril": 1, "triu": 1, "split": 1, "repeat": 1, "roll": 1}
# Their results are far larger than their inputs.
EXPANDING: dict[str, tuple[list[Shape], list[Call]]] = {
    "diagflat": ([(5,), (2, 3), (0,), (), (41,)], DIAGONALS),
    "matrixDiag": ([(5,), (2, 3), (0,), (3, 21)], DIAGONALS),
    "tensorDiagPart": ([(4, 4), (2, 3, 2, 3), (7, 9, 7, 9), (0, 0), (2, 3), (3,)], [PLAIN]),
}


def _case(name: str, array: Array, call: Call) -> Case:
    return numpy_case(name, [array, *call[0]], call[1], reference=REFERENCES.get(name) or in_numpy(name))


def _calls(name: str, calls: list[Call]) -> Iterator[Case]:
    for shape, call in product(SHAPES, calls):
        if len(shape) >= FEWEST_AXES.get(name, 0):
            yield _case(name, sample("float32", shape), call)
    for dtype, shape in product(TYPES, (CUBE, (4, 6))):
        yield _case(name, sample(dtype, shape), calls[0])
    for dtype, call in product(("uint8", "float64"), calls):
        yield _case(name, sample(dtype, (12, 18, 22) if dtype == "uint8" else (4, 66, 2)), call)
    for dtype in ("int16", "float32", "complex128"):
        yield _case(name, sample(dtype, (37, 61)), calls[0])
    yield _case(name, sample("uint8", LARGE), calls[0])
    yield _case(name, stretched(sample("int32", (6, 1)), CUBE), calls[0])


def cases() -> Iterator[Case]:
    yield _case("repeat", sample("float32", CUBE), ([-1], {}))
    for names, calls in CALLS.items():
        for name in names.split():
            yield from _calls(name, calls)
    for name, (shapes, calls) in EXPANDING.items():
        yield from (_case(name, sample("float32", shape), call) for shape, call in product(shapes, calls))
        yield from (_case(name, sample(dtype, shapes[1]), PLAIN) for dtype in TYPES)
