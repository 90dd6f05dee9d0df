"""torch's products and distances."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
from calls import DTYPES, INF, NAN, Call, cases_of, floats, refused, ties

SHAPES = ((3,), (3, 3), (2, 3, 3), (1, 3, 3))
FITTING = {"dot": (0, 0), "outer": (0, 0), "mv": (1, 0), "mm": (1, 1), "bmm": (2, 2)}


def _calls() -> Iterator[Call]:
    for (i, left), (j, right) in product(enumerate(SHAPES), repeat=2):
        a, b = floats(*left), floats(*right, start=20)
        yield "matmul", a, b
        for name, fitting in FITTING.items():
            fits = (i, j) == fitting or (name == "bmm" and i == j == 3)
            yield (name, a, b) if fits else refused(name, a, b)
    for dtype in DTYPES:
        matrix = ties(2, 2, dtype=dtype)
        yield from (("mm", matrix, matrix), ("dot", matrix[0], matrix[1]), ("outer", matrix[0], matrix[1]), ("trace", matrix))
    yield from (refused("mm", floats(2, 3), floats(2, 3)), refused("trace", floats(2, 2, 2)))
    for options in ({}, {"beta": 0.5}, {"beta": -1, "alpha": 2}):
        yield from (("addmm", bias, floats(2, 3), floats(3, 4, start=6), options) for bias in (floats(4), floats(2, 4)))
        for bias in (floats(2, 1, 4), floats(2, 2, 4)):
            yield "baddbmm", bias, floats(2, 2, 3), floats(2, 3, 4, start=6), options
    yield "addmm", torch.tensor([NAN, INF]), floats(2, 3), floats(3, 2), {"beta": 0}
    yield refused("addmm", floats(2, 2, 4), floats(2, 3), floats(3, 4))

    queries, keys = floats(2, 3, 4), floats(2, 5, 4, start=24)
    yield from (("einsum", equation, queries, keys) for equation in ("bqd,bkd->bqk", "...qd, ...kd -> ...k", "aij,akj"))
    yield from (("einsum", "ii->i", floats(3, 3)), ("einsum", "i,j->ij", [floats(2), floats(3)]))
    yield refused("einsum", "ij,jk->ik", queries, keys)
    yield from (("cdist", queries, other, p) for other, p in product((keys, keys[0]), (2, 1, 3, 0, INF)))
    yield from (("cdist", queries[0], queries[0]), ("cdist", floats(30, 4), keys[0] + 3))
    yield from (refused("cdist", queries, floats(2, 3)), refused("cdist", queries, keys, -1), refused("cdist", keys[0, 0], keys))


def cases() -> Iterator[dict[str, Any]]:
    return cases_of(_calls())
