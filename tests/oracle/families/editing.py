"""Adding, removing and overwriting elements, and more ways to join and split."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import RANGE_ERROR, TYPE_ERROR, Case
from doubled import case, in_place
from dtypes import Array, promoted, type_of, typed
from inputs import KINDS, MEDIUM, SMALL, normal

PLACES: tuple[Any, ...] = (
    *(0, 2, -1, 9, -9, [], [1], [2, 0], [1, 1, -1], [0, 9]),
    *(slice(1, None), slice(None, None, -2), slice(7, 9), typed([2, 0], "int32")),
)


def _edited(name: str, a: Array, *args: Any, **options: Any) -> Case:
    return case(name, [a, *args], options, result=type_of(a))


def _written(name: str, a: Array, *args: Any, **options: Any) -> Case:
    return case(name, [a, *args], options, result=type_of(a), reference=in_place(name))


def _insertions() -> Iterator[Case]:
    matrix = normal("float32", (3, 4))
    for places, axis in product(PLACES, (None, 0, -1)):
        yield _edited("delete", matrix, places, axis=axis)
        yield _edited("insert", matrix, places, 7, axis=axis)
    yield from (_edited("delete", matrix, np.array(mask), axis=0) for mask in ([True, False, True], [True, False]))
    yield from (_edited(name, matrix, 0, *rest, axis=2) for name, rest in (("delete", ()), ("insert", (1,))))
    for places, shape, axis in product((1, [1], [3, 0]), ((2,), (3,), (4,), (3, 1), (2, 4), (3, 2)), (None, 0, 1)):
        yield _edited("insert", matrix, places, normal("float32", shape, 1), axis=axis)
    many = typed(np.abs(normal("int32", (900,))) * 500, "int32")
    for name in KINDS:
        yield _edited("delete", normal(name, (5003,)), many)
        yield _edited("insert", normal(name, (5003,)), many, normal(name, (900,), 1))
        yield case("append", [normal(name, (2, 3)), normal(name, (4,))])
    yield _edited("insert", normal("int32", (4,)), 1, typed([2.75, -1.5], "float32"))
    yield _edited("insert", np.ones(0), 0, [1, 2])
    for shape, axis in product(((2, 4), (3, 1), (4,), (0, 4), ()), (None, 0, 1)):
        yield case("append", [matrix, normal("float64", shape)], {"axis": axis})
    for a, values in ((matrix, 1.5), (normal("int32", (3,)), [1, 2]), (normal("int32", (3,)), 0.5), (matrix, [])):
        yield case("append", [a, values], result=promoted(a, values))

    padded = np.pad(matrix, ((1, 2), (2, 0)))
    for values, trim in product(([0, 0, 1, 0, 2, 0], [0, 0], [], [1, 2], [0, np.nan, -0.0]), ("fb", "f", "b")):
        yield _edited("trimZeros", typed(values, "float64"), trim=trim)
    yield from (_edited("trimZeros", padded, trim=t, axis=axis) for t, axis in product(("fb", "b"), (None, 0, -1)))
    yield from (_edited("trimZeros", typed(np.pad(np.ones(3), 2500), name)) for name in KINDS)
    yield _edited("trimZeros", np.ones(2), trim="x")


def _joins() -> Iterator[Case]:
    def of(*shapes: Any) -> list[Any]:
        return [of(*s) if isinstance(s, list) else normal("float32", s, i) for i, s in enumerate(shapes)]

    yield from (case("concat", [of((2, 3), (2, 3))], {"axis": axis}) for axis in (0, -1, None, 2))
    yield case("concat", [[normal("int8", (2,)), normal("float32", (3,))]])
    for shapes in (((3,), (3,)), ((3,), (3, 2)), ((), ()), ((2, 1, 2), (2, 3, 2)), ((0,), (0,)), ((2,), (3,))):
        yield case("columnStack", [of(*shapes)])
    layouts: tuple[list[Any], ...] = (
        [(2,), (3,), ()],
        [(2, 2), (2, 3)],
        [[(2, 2), (2, 3)], [(1, 2), (1, 3)]],
        [[(2, 2), (2, 3)], [(1, 4), ()]],
        [[(3,)], [(3,)]],
        [[[(1,)], [(1,)]], [[(2, 1)]]],
        [[(2, 2, 2), (2, 2, 1)]],
        [[MEDIUM, MEDIUM], [(3, 158)]],
        [[(2, 2), (3, 2)]],
        [[(2,)], (2,)],
        [[(2,)], []],
    )
    yield from (case("block", [of(*layout)]) for layout in layouts)
    yield case("block", [[[normal("float32", (1, 2)), 5], [1, 2, 3]]])
    yield case("block", [normal("int8", (2, 2))])

    cube = normal("int16", SMALL)
    for sections, axis in product((1, 2, 3, 9, 0, [1, 2], [4, 2, 99], [-1], []), (0, -1)):
        yield _edited("arraySplit", cube, sections, axis=axis)
    yield from (_edited("unstack", cube, axis=axis) for axis in (0, 1, -1, 3))
    yield from (_edited("unstack", np.ones(shape)) for shape in ((), (0, 2), (3,)))
    yield from (_edited("permuteDims", cube, axes=axes) for axes in (None, (1, 2, 0), (-1, 0, 1), (0, 0, 1), (0, 1)))
    windows: tuple[tuple[Any, Any], ...] = (
        *((3, 2), (7, -1), (1, 0), (0, 1), ((2, 3), (0, 2)), ((2, 3), (2, 2)), ((2, 2, 2), None)),
        *((8, 2), (-1, 0), (2, None), ((2, 2), 0), (2, 3)),
    )
    sliding = np.lib.stride_tricks.sliding_window_view
    for window, axis in windows:
        yield case("slidingWindowView", [cube, window], {"axis": axis}, reference=lambda *a, **k: sliding(*a, **k).copy())
    yield case("slidingWindowView", [normal("float64*", (1301,)), 4], reference=sliding)


def _choices() -> Iterator[Case]:
    for name, shape in product(KINDS, ((7,), MEDIUM)):
        choices = [normal(name, shape, salt) for salt in range(3)]
        yield case("choose", [normal("uint8", shape) % 3, choices], result=name)
    rows = normal("float32", (3, 9))
    for mode, shape in product(("raise", "wrap", "clip", "other"), ((9,), (2, 1), (), (0, 9), (4,))):
        yield case("choose", [normal("int32", shape), rows], {"mode": mode}, result="float32")
    yield case("choose", [normal("bool", (4,)), [normal("int8", (4,)), normal("float32", (2, 1))]], result="float32")
    yield case("choose", [[1, 0, 1], [10, 20]], result="float64*")
    yield case("choose", [np.arange(50, dtype="int32")[::-1], normal("float64", (50, 50))], result="float64")


def _writes() -> Iterator[Case]:
    matrix = normal("float32", (3, 4))
    for places, mode in product((5, [0, -1, 3], [[1, 2], [7, 1]], [], [1, 12], [-13, 30]), ("raise", "wrap", "clip")):
        for values in (9, [1, 2], normal("float32", (2, 3))):
            yield _written("put", matrix, places, values, mode=mode)
    for name in KINDS:
        a = normal(name, MEDIUM)
        yield _written("put", a, np.arange(0, 5000, 7, dtype="int32"), normal(name, (715,), 1))
        yield _written("putAlongAxis", a, np.arange(67, dtype="int32")[:, None], normal(name, (67, 1), 1), 1)
        yield from (_written("copyto", a, normal(name, shape, 1)) for shape in (MEDIUM, (79,), ()))
        yield _written("fillDiagonal", a, normal(name, (67,), 1))
    yield _written("put", np.ones(0), [0], [1])
    for places, axis in (([[0, 2, 1, 0]], 0), ([[3], [0], [-1]], 1), ([[1, 0]], -1), ([7, 0], None), ([[4]], 1), ([1], 0)):
        for values in (9, normal("float32", np.shape(places))):
            yield _written("putAlongAxis", matrix, np.array(places, "int32"), values, axis)
    yield from (_written("copyto", matrix, source) for source in (2.5, [1, 2, 3, 4], np.ones((1, 3, 4)), np.ones(3)))
    yield _written("copyto", matrix, 0, where=normal("bool", (4,)))
    yield _written("copyto", normal("int32", (3, 4)), matrix, casting="unsafe")
    yield Case("copyto", [normal("int32", (3, 4)), matrix], TYPE_ERROR)
    shapes = ((3, 3), (2, 5), (7, 3), (3, 3, 3), (0, 0), (3,), (2, 3, 3))
    for shape, value, wrap in product(shapes, (5, [1, 2]), (False, True)):
        yield _written("fillDiagonal", normal("int16", shape), value, wrap=wrap)
    yield Case("fillDiagonal", [normal("uint8", (2, 2)), 300], RANGE_ERROR)


def cases() -> Iterator[Case]:
    for family in (_insertions, _joins, _choices, _writes):
        yield from family()
