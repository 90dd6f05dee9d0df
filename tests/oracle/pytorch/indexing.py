"""torch's functions that read and write at indices."""

from collections.abc import Iterator
from typing import Any

import torch
from calls import DTYPES, Call, cases_of, floats, refused, ties


def _reading() -> Iterator[Call]:
    a, index = floats(3, 4), torch.tensor([[2, 0, 2], [1, 1, 0]])
    for dim in (0, 1, -1):
        yield from (("gather", a, dim, index), ("gather", a, {"dim": dim, "index": index[:1, :1]}))
        yield from (("indexSelect", a, dim, picks) for picks in (index[0], index[0].int(), index[0, 0], index[0, :0]))
        yield from (("takeAlongDim", a, picks, dim) for picks in (index[:1, :1], index[:1].T, torch.tensor([[0, 2, 1, 1]])))
    yield from (("gather", a[0], 0, index[0, 0]), ("gather", floats(), 0, index[0, 1]), ("gather", a, 1, index.repeat(1, 3)))
    yield from (refused("gather", a, 1, wrong) for wrong in (index[0], index.repeat(2, 1), index + 2, index.float()))
    yield from (refused("indexSelect", a, 0, wrong) for wrong in (index, index[0] + 1, index[0] > 0))
    yield from (("takeAlongDim", a, index), ("take", a, index * 5), ("take", a, -index))
    yield from (("maskedSelect", x, mask) for x, mask in ((a, a > 0), (a, a[0] > 0), (a[0], a > 0), (a, a > 9)))
    yield refused("maskedSelect", a, ties(4))
    for x in (a > 0, (a[0] > 0).float(), torch.zeros(2, 2), torch.tensor(1)):
        yield from (("nonzero", x), ("nonzero", x, {"asTuple": True}))


def _writing() -> Iterator[Call]:
    a, src = floats(3, 4), floats(2, 3, start=12)
    distinct, repeated = torch.tensor([[2, 0, 1], [0, 1, 2]]), torch.tensor([[2, 0, 2], [2, 1, 1]])
    for dim in (0, 1, -1):
        yield from (("scatter", a, dim, distinct, source) for source in (src, floats(3, 5), 1.5))
        yield "scatter", a, {"dim": dim, "index": repeated, "value": -1}
        yield from (("scatterAdd", a, dim, repeated, source) for source in (src, floats(3, 5)))
        slices = floats(3, 4, start=12) if dim == 0 else floats(3, 3, start=12)
        yield "indexCopy", a, dim, distinct[0], slices
        yield from (("indexAdd", a, dim, repeated[0], slices, options) for options in ({}, {"alpha": -2}))
        yield from (("indexFill", a, dim, distinct[0, :2], value) for value in (9, torch.tensor(0.5)))
    for dtype in DTYPES:
        x, source = ties(3, dtype=dtype), ties(3, dtype=dtype, start=2)
        yield from ((name, x, 0, distinct[0], source) for name in ("scatter", "indexCopy"))
        yield from ((name, x, 0, repeated[0], source) for name in ("scatterAdd", "indexAdd"))
        yield from ((name, x, 0, distinct[0, :1], 1) for name in ("scatter", "indexFill"))
    yield from ((name, floats(), 0, torch.tensor(0), floats(start=1)) for name in ("scatter", "scatterAdd", "indexAdd"))
    for name in ("scatter", "scatterAdd"):
        yield from (refused(name, a, 0, *wrong) for wrong in ((distinct, src[:1]), (distinct + 1, src), (distinct[0], src)))
    yield from (refused(name, a, 0, distinct[0], src) for name in ("indexCopy", "indexAdd"))
    yield from (("set", a, 1, 5), ("set", a, 1, 2, 5), ("set", a, a > 0, 0), ("set", a, distinct[0, :2], a[0]))
    yield from (("set", a, distinct[0], distinct[1], src[0]), refused("set", a, 3, 0), refused("set", a, 0, src))


def cases() -> Iterator[dict[str, Any]]:
    yield from cases_of(_reading())
    yield from cases_of(_writing())
