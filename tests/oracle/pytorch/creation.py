"""torch's functions that make a tensor."""

from collections.abc import Iterator
from typing import Any

import torch
from calls import DTYPES, Call, cases_of, refused, ties


def _calls() -> Iterator[Call]:
    for options in ({}, *({"dtype": getattr(torch, dtype)} for dtype in DTYPES)):
        yield from ((name, *size, options) for name in ("zeros", "ones") for size in ((2, 3), ([2],), ([],)))
        yield from (("empty", 0, 2, options), ("zeros", {"size": [2], **options}))
        yield from (("full", [2], value, options) for value in (2.0, True))
        yield from (("eye", 2, options), ("eye", 2, 3, options))
        yield from (("linspace", 0, 8, steps, options) for steps in (0, 1, 4, 5))
        yield from (("arange", *bounds, options) for bounds in ((3,), (1, 7, 2), (0.5, 2)))
        for dtype in ("int32", "float16"):
            a = ties(2, 1, dtype=dtype)
            yield from ((name, a, options) for name in ("zerosLike", "onesLike"))
            yield from (("emptyLike", a[:0], options), ("fullLike", a, 7, options))
            yield from (("newZeros", a, 2, 2, options), ("newOnes", a, [3], options), ("newEmpty", a, [0], options))
            yield from (("newFull", a, [2], 7, options), ("newTensor", a, [[1, 2]], options))
    yield from (("tensor", [[0.5, 2]]), ("tensor", [True]), ("full", [1], {"fillValue": -0.5}))
    yield from (("linspace", -1, 1, {"steps": 3}), ("arange", {"start": 1, "end": 6, "step": 2}), ("arange", {"end": 2}))
    yield from (refused("zeros", -1), refused("eye", -1), refused("linspace", 0, 1), refused("full", [2], [1, 2]))


def cases() -> Iterator[dict[str, Any]]:
    return cases_of(_calls(), with_gradients=False)
