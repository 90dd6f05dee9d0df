"""torch's views, copies and joins."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
from calls import DTYPES, Call, cases_of, floats, refused, ties


def _views() -> Iterator[Call]:
    a, column = floats(2, 3, 4), floats(3, 1)
    for x, dim in product((floats(), floats(5), floats(0, 2), a), (0, 1, -1)):
        yield from ((name, x, dim) for name in "unbind squeeze unsqueeze flatten".split())
        yield from ((name, x, count, dim) for name, count in product(("split", "chunk"), (1, 2, 3, 4, 9)))
        yield from (("narrow", x, dim, *part) for part in ((0, 2), (1, 1), (-2, 1), (2, 0)))
        yield from (("select", x, dim, index) for index in (1, -1))
        yield from ((name, x, 0, dim) for name in ("transpose", "movedim"))
        yield from (("unfold", x, dim, *window) for window in ((2, 1), (2, 2), (1, 3)) if x.ndim > 0)
    yield from (("split", a, [1, 0, 3], 2), ("split", a, [2, 1], {"dim": 1}), ("chunk", a, {"chunks": 2, "dim": -1}))
    yield from (refused("split", a, size, 1) for size in (0, -1, [1, 1], [4, -1]))
    yield from (refused("chunk", a, 0), refused("select", a, 0, 2), refused("select", a, 0, -3))
    yield from (refused("narrow", a, 1, *part) for part in ((2, 2), (-4, 1), (0, -1)))
    yield from (("movedim", a, [0, 1], [2, 0]), refused("movedim", a, [0, 0], [1, 2]))
    yield from (("unflatten", a, dim, sizes) for dim, sizes in ((2, [2, 2]), (-1, [-1, 1, 2]), (0, [2])))
    yield from (refused("unflatten", a, 2, sizes) for sizes in ([3, -1], [2, 3], [-1, -1], []))
    yield from (("flatten", a, {"startDim": 1}), ("flatten", a, {"endDim": 1}), ("unsqueeze", a, {"dim": 1}))
    yield from (("reshape", a, [4, -1]), ("permute", a, [2, 0, 1]), ("permute", a, {"dims": [1, 0, 2]}), ("t", column))
    yield from (("view", a, 6, 4), ("expand", column, 2, -1, 4), ("broadcastTo", column, [3, 2]))
    yield from (("viewAs", a, floats(4, 6)), ("reshapeAs", a, floats(24)), ("expandAs", column, a))
    yield from (refused(name, a, column) for name in ("viewAs", "reshapeAs", "expandAs"))
    yield from (("diagonal", a, *args) for args in ((), (1,), (-1, 1, 2), (0, -1, 0)))
    yield refused("diagonal", a, 0, 1, 1)
    yield from ((name, a) for name in "numel isFloatingPoint isContiguous elementSize stride".split())
    yield from (("stride", a, 1), ("isFloatingPoint", ties(2, dtype="int32")))
    yield from ((name, ties(3)) for name in "half bfloat16 short byte".split())
    yield from (("typeAs", ties(3), ties(1, dtype="float64")), ("type", ties(3), torch.int32))


def _copies() -> Iterator[Call]:
    a, matrix = floats(2, 3, 4), floats(3, 4)
    yield "clone", a
    yield from (("flip", x, dims) for x, dims in product((a, floats()), ([0], [-1, 1], [])))
    yield refused("flip", a, [0, 0])
    yield from (("roll", a, *args) for args in ((1,), (-5, 2), ([1, 2], [0, -1]), ({"shifts": 1, "dims": 1},)))
    yield from (("tile", matrix, dims) for dims in ([2], [2, 1, 2]))
    yield "repeat", matrix, 2, 1
    for args in ((2,), (2, 0), (3, {"dim": -1}), (torch.tensor([2, 0, 1]), 0)):
        yield "repeatInterleave", matrix, *args
    for name in ("tril", "triu"):
        yield from ((name, x, *args) for x, args in product((a, matrix), ((), (1,), ({"diagonal": -1},))))
        yield from ((name, ties(2, 2, dtype=dtype)) for dtype in DTYPES)
        yield refused(name, floats(3))
    yield from (("diag", x, offset) for x, offset in product((matrix, floats(3)), (0, 1, -2)))
    yield from (("fillDiagonal_", matrix, 7), ("fill_", matrix, 2), ("zero_", matrix), ("copy_", matrix, floats(4)))


def _joins() -> Iterator[Call]:
    a, b = floats(2, 3), floats(2, 3, start=6)
    for name in ("cat", "concat", "stack"):
        yield from ((name, [a, b], *args) for args in ((), (1,), ({"dim": -1},)))
        yield from ((name, [ties(2, dtype=own), ties(2, dtype="int64")]) for own in DTYPES)
        yield refused(name, [a, floats(3, 2)])
    yield "cat", [floats(0), a], -1
    yield from ((name, parts) for name, parts in product(("hstack", "vstack"), ([a, b], [a[0], b[1]])))
    vectors = floats(2), floats(3, start=2)
    yield from (("meshgrid", *vectors), ("meshgrid", list(vectors), {"indexing": "xy"}))


def cases() -> Iterator[dict[str, Any]]:
    for calls in (_views, _copies, _joins):
        yield from cases_of(calls())
