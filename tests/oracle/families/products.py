"""`matmul` and `dot`. Most inputs have short mantissas, so that any order of summation gives the same bits."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import EQUAL, Case, Tolerance, in_numpy, numpy_case, within
from dtypes import TYPES, Array, is_complex, is_inexact, promoted, typed
from inputs import Shape, eighths, finite, sample, scattered, stretched

Pair = tuple[Shape, Shape]

EVERY_TYPE: tuple[Pair, ...] = (
    ((3, 4), (4, 5)),
    ((7,), (7,)),
    ((7,), (7, 3)),
    ((3, 7), (7,)),
    ((2, 1, 3, 4), (5, 4, 2)),
    ((4,), (2, 4, 3)),
    ((2, 3, 4), (4,)),
    ((0, 3), (3, 2)),
    ((2, 0), (0, 3)),
    ((0, 2, 3), (3, 2)),
    ((37, 301), (301, 43)),
    ((3, 4), (5, 2)),
    ((2, 3, 4), (3, 4, 2)),
    ((), (3,)),
)
AROUND_TILES: tuple[Pair, ...] = tuple(
    ((m, k), (k, n)) for m, k, n in product((1, 2, 3, 4, 5, 9), (1, 4, 17), (1, 3, 4, 7, 8, 9, 12, 13, 25))
)
BIG: tuple[Pair, ...] = (
    ((5003,), (5003,)),
    ((397, 331), (331,)),
    ((331,), (331, 397)),
    ((1777, 3), (3, 3)),
    ((3, 1777), (1777, 5)),
    ((131, 1), (1, 67)),
    ((501, 2, 2), (501, 2, 2)),
    ((301, 3, 3), (301, 3, 1)),
    ((201, 4, 4), (4, 4)),
    ((5, 33, 47), (5, 47, 29)),
    ((3, 1, 19, 70), (2, 70, 21)),
    ((13, 1031), (1031, 17)),
    ((1031, 19), (19, 13)),
    ((7, 19), (19, 2111)),
    ((269, 523), (523, 277)),
)
MIXED = (("uint8", "float32"), ("int8", "uint8"), ("float32", "float64*"), ("float32", "complex64"), ("bool", "int32"))


def _product(name: str, a: Array, b: Array, tolerance: Tolerance = EQUAL) -> Case:
    result = promoted(a, b)
    working = "complex128" if is_complex(result) else "float64" if is_inexact(result) else result

    def reference(*operands: Array) -> Array:
        return in_numpy(name)(*(np.asarray(typed(x, working)) for x in operands))

    return numpy_case(name, [a, b], result=result, reference=reference, tolerance=tolerance)


def _operands(left: str, right: str, shapes: Pair) -> tuple[Array, Array]:
    # Integers use their whole range, and wrap.
    pool = eighths if is_inexact(left) or is_inexact(right) else finite
    return sample(left, shapes[0], pool), sample(right, shapes[1], pool, 1)


def cases() -> Iterator[Case]:
    for function in ("matmul", "dot"):
        for (left, right), shapes in product([*zip(TYPES, TYPES, strict=True), *MIXED], EVERY_TYPE):
            yield _product(function, *_operands(left, right, shapes))
    for name, shapes in product(("float32", "float64"), AROUND_TILES + BIG):
        yield _product("matmul", *_operands(name, name, shapes))
    for name in ("int32", "float16", "complex64"):
        yield _product("matmul", *_operands(name, name, ((131, 277), (277, 139))))
    for name in ("float32", "float64", "complex128"):
        yield _product("matmul", scattered(name, (19, 300)), scattered(name, (300, 23)), within(8, floor=300))
        a, b = _operands(name, name, ((1, 37), (37, 1)))
        yield _product("matmul", stretched(a, (29, 37)), stretched(b, (3, 37, 31)))
    for size in (3, 45):
        # A kernel that skips zeros, or lets padding into the result, gets these wrong.
        a, b = np.zeros((size, size), "float32"), np.ones((size, size), "float32")
        a[-1], b[0, 1], b[-1, -1] = 1, np.nan, np.inf
        yield _product("matmul", a, b)
