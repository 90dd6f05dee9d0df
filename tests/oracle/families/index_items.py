"""`mgrid`, `ogrid`, `r_` and `c_`, whose strings are what NumPy has between square brackets."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from cases import Case
from doubled import case
from dtypes import same
from inputs import eighths, sample

GRIDS = ("0:5", ":4", "1:0", "-1:1:5j", "0:1:1j", "0:1:0.3", "0:3, 1:2:4j", "5:0:-2, :2, 0.5:2", "0:0, 0:3")


def _items(arg: Any) -> list[Any]:
    if not isinstance(arg, str) or ":" not in arg:
        return [arg]

    def number(text: str) -> complex | None:
        return complex(text) if "j" in text else float(text) if text.strip() else None

    parts = [[number(part) for part in item.split(":")] for item in arg.split(",")]
    return [slice(*each) if len(each) > 1 else each[0] for each in parts]


def _indexed(name: str) -> Callable[..., Any]:
    def reference(*args: Any) -> Any:
        items = tuple(item for arg in args for item in _items(arg))
        return getattr(np, name)[items[0] if len(items) == 1 else items]

    return reference


def cases() -> Iterator[Case]:
    for name in ("mgrid", "ogrid"):
        yield from (case(name, [text], result="float64*", reference=_indexed(name), ulp=2) for text in GRIDS)
    vector, matrix = sample("float32", (3,), eighths), sample("float32", (3, 2), eighths)
    lists = (
        [vector, vector],
        [vector, "0:3"],
        [vector, 7, "0:1:3j, 4"],
        [matrix, matrix],
        [matrix, vector],
        [sample("int16", (3,)), 1, [2, 3]],
        *([directive, vector, vector] for directive in ("0,2", "1,2,0", "0,3,1", "-1,3,-2", "2")),
        ["1", matrix, matrix],
    )
    for name in ("r_", "c_"):
        yield from (case(name, args, result=same, reference=_indexed(name)) for args in lists)
        yield case(name, ["0:3, 4:7"], result="float64*", reference=_indexed(name))
