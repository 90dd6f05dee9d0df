"""torch's reductions, scans and orderings."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
from calls import DTYPES, INF, NAN, Call, cases_of, floats, refused, ties

OVER_DIMS = "sum prod mean nansum nanmean amax amin logsumexp all any var std countNonzero".split()
ALONG_DIM = "max min median argmax argmin cumsum cumprod softmax logSoftmax sort argsort".split()
SHAPES = ((), (4,), (2, 3, 4))


def _reductions() -> Iterator[Call]:
    for name, dtype in product(OVER_DIMS + ALONG_DIM, DTYPES):
        a = ties(2, 3, dtype=dtype)
        yield from ((name, a, {"dim": 1, "stable": True}),) if "sort" in name else ((name, a), (name, a, 1))
    for name, shape in product(OVER_DIMS + ALONG_DIM, SHAPES):
        a = floats(*shape)
        yield from ((name, a), (name, a, 0), (name, a, {"dim": -1}), (name, a, {"dim": -1, "keepdim": True}))
        yield refused(name, a, 3)
    a = floats(2, 3, 4)
    for name in OVER_DIMS:
        yield from ((name, a, [0, 2]), (name, a, [-1, 1], {"keepdim": True}))
    # PyTorch's own gradient of a variance over `[]` is infinite.
    yield from ((name, a, []) for name in OVER_DIMS if name not in ("var", "std"))
    yield from ((name, floats(0, 2), 0) for name in "sum prod all any logsumexp countNonzero cumsum".split())
    yield from (refused(name, floats(0, 2), 0) for name in "amax max median argmin".split())
    for name in "sum prod mean cumsum cumprod softmax logSoftmax norm".split():
        yield from ((name, ties(2, 3, dtype=own), {"dim": 1, "dtype": torch.float64}) for own in ("float16", "int32"))
    yield from ((name, ties(3, dtype="uint8"), 0, {"dtype": torch.int32}) for name in ("sum", "cumsum"))
    for name in ("var", "std"):
        forms = ([False], [True], [1, False], [1, False, True], [{"unbiased": False}], [[0, 1], {"correction": 2}])
        yield from ((name, a, *form) for form in forms)
    for p, dim in product((2, 1, 3, 0.5, 0, INF, -INF, -1, "fro"), (None, 1, [0, 2])):
        yield "norm", a, p, dim
    yield from (("norm", a), ("norm", a, {"dim": -1, "keepdim": True}), ("norm", torch.zeros(3)), ("norm", floats()))
    for q, dim in product((0.3, torch.tensor([0, 0.6]).double()), (None, 1)):
        yield "quantile", a.double(), q, dim
    yield "quantile", a, 0.9, 2, True
    yield from (("quantile", a, 0.4, {"interpolation": how}) for how in ("lower", "higher", "midpoint", "nearest"))
    yield from (("diff", a), ("diff", a, 2, 1), ("diff", a, {"dim": 0, "prepend": a[:1]}), ("diff", a > 0))
    yield from ((name, a, floats(4, start=30)) for name in ("max", "min"))


def _with_nan() -> Iterator[Call]:
    a = torch.tensor([[1, NAN, 3, -INF, 2], [INF, 5, 0, 4, 7]])
    for name in "nansum nanmean amax max min median argmax sort argsort".split():
        yield from ((name, a), (name, a, 1))
    yield from (("topk", a, k, 1, largest) for k, largest in product((1, 2, 5), (True, False)))


def _orderings() -> Iterator[Call]:
    for shape, k, dim, largest in product(((), (9,), (7, 2, 30)), (0, 1, 3, 7), (0, -1), (True, False)):
        if shape or k:
            yield "topk", floats(*shape), k, dim, largest
    yield from (("topk", torch.tensor([3, 9, 0, 7, 5]).to(getattr(torch, dtype)), {"k": 2}) for dtype in DTYPES)
    yield from (refused("topk", floats(3), k) for k in (4, -1))
    yield from ((name, ties(2, 6), {"descending": True, "stable": True}) for name in ("sort", "argsort"))
    counted = {"returnInverse": True, "returnCounts": True}
    for options in ({}, {"returnCounts": True}, counted, {"dim": 0, **counted}):
        yield "unique", ties(4, 3, dtype="int64"), options
    classes = ties(6, dtype="int64")
    yield from (("bincount", classes), ("bincount", classes, {"minlength": 7}), ("bincount", classes, floats(6)))
    edges, values = torch.tensor([1.0, 3, 3, 4]), ties(2, 3)
    for options in ({}, {"right": True}):
        yield "bucketize", values, edges, options
        yield from (("searchsorted", rows, values, options) for rows in (edges, torch.stack([edges, edges - 1])))
    yield "searchsorted", edges, 3, {"side": "right"}
    yield refused("searchsorted", torch.stack([edges] * 3), values)
    yield from (("isin", values, torch.tensor([1, 4]), options) for options in ({}, {"invert": True}))


def cases() -> Iterator[dict[str, Any]]:
    yield from cases_of(_reductions())
    yield from cases_of(_with_nan(), with_gradients=False)
    yield from cases_of(_orderings())
