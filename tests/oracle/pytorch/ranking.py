"""What `np.topk` and `np.nn.oneHot` must give."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
from calls import DTYPES, INF, NAN, encoded, floats


def _topk(a: torch.Tensor, k: int, axis: int, largest: bool) -> dict[str, Any]:
    # PyTorch leaves the order of ties open. That of its stable sort is one that it allows.
    values, indices = (part.narrow(axis, 0, k) for part in a.sort(dim=axis, descending=largest, stable=True))
    if a.dtype != torch.bool:
        torch.testing.assert_close(values, a.topk(k, axis, largest).values, rtol=0, atol=0, equal_nan=True)
    options = {"axis": axis, "largest": largest}
    return {"name": "topk", "args": [encoded(a), k], "options": options, "results": [encoded(values), encoded(indices)]}


def cases() -> Iterator[dict[str, Any]]:
    tied = (floats(3, 40) * 2).round() + 4
    special = torch.tensor([0, NAN, INF, 1, -INF, NAN, 1, INF, 2, -INF, 0, 1])
    samples = [floats(5000), (floats(5000) * 20).round(), special, *(tied.to(getattr(torch, dtype)) for dtype in DTYPES)]
    for a, largest in product(samples, (True, False)):
        yield from (_topk(a, k, -1, largest) for k in (0, 1, 2, 5, 12))
    yield from (_topk(a, k, axis, True) for a, axis in ((tied.T, 0), (floats(2, 9, 3), 1)) for k in (1, 3, 9))
    yield _topk(floats(0, 4), 2, 1, True)
    for classes in (torch.tensor(2), torch.tensor([[0, 3], [3, 1]]), torch.zeros(0, dtype=torch.int64)):
        result = torch.nn.functional.one_hot(classes, 4)
        yield {"name": "nn.oneHot", "args": [encoded(classes), 4], "results": [encoded(result)]}
