"""Functions that take a function, a buffer or views. tests/js/support/oracle/adapters.js makes those arguments."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from cases import Case, as_type
from doubled import case
from dtypes import Array, same, summed
from inputs import SMALL, eighths, sample

CALLBACKS: dict[str, Callable[..., Any]] = {
    "total": np.sum,
    "sorted": np.sort,
    "table": lambda x: np.outer(x, x),
    "ends": lambda x: x[[0, -1]],
    "weighted": lambda *indices: reduce(lambda total, index: total * 10 + index, indices),
    "diagonal": np.equal,
    "sum": np.sum,
    "negative": np.negative,
    "upper": np.triu,
    "larger": max,
    "both": lambda a, b: (a + b, a - b),
    "dot": np.dot,
}
SLICES = (":", ":0", ":3", "3:", "2:4", "::2", "1::2", "::-1", "1::3", ":, :2", ":, 2:", "1:3, 1::2", "::2, ::2", "2")


def _called(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda name, *args, **options: function(CALLBACKS[name], *args, **options)


def _callbacks() -> Iterator[Case]:
    along = _called(np.apply_along_axis)
    for name, dtype, axis in product(("total", "sorted", "table", "ends"), ("int16", "float32"), (0, 1, -1)):
        for shape in (SMALL, (4,), (0, 3)):
            args = [name, axis, sample(dtype, shape, eighths)]
            if shape != (0, 3) or axis != 0:
                yield case("applyAlongAxis", args, result=summed if name == "total" else same, reference=along)
    built = _called(np.fromfunction)
    for shape, options in product(((4,), (2, 3), (2, 3, 4), (0, 2), (67, 79)), ({}, {"dtype": "int32"})):
        yield case("fromfunction", ["weighted", shape], options, result="float64", reference=built, any_weakness=True)
    yield case("fromfunction", ["diagonal", (3, 4)], result="bool", reference=built)


def _loops() -> Iterator[Case]:
    def piecewise(x: Array, conditions: Any, pieces: list[Any]) -> Array:
        return np.piecewise(x, conditions, [CALLBACKS.get(piece, piece) for piece in pieces])

    def vectorized(name: str, *args: Array, **options: Any) -> Any:
        return np.vectorize(CALLBACKS[name], **options)(*args)

    for name, shape in product(("int16", "float32"), ((), (7,), (3, 4))):
        x = sample(name, shape, eighths)
        for pieces in (["negative", 2.5], [1, "total", "negative"], [1]):
            yield case("piecewise", [x, [np.array(x < 1), np.array(x > 0)], pieces], result=name, reference=piecewise)
        if shape:
            yield case("piecewise", [x, x < 1, ["negative", 3]], result=name, reference=piecewise)
    cube, row = sample("float64", (2, 3, 4), eighths), sample("float64", (4,), eighths, 1)
    over = _called(np.apply_over_axes)
    yield from (case("applyOverAxes", ["sum", cube, axes], reference=over) for axes in (1, [0, -1], []))
    yield from (Case("maskIndices", [4, "upper", k], as_type(np.mask_indices(4, np.triu, k), "int32")) for k in (0, 1))
    for name, options in (("larger", {}), ("both", {}), ("dot", {"signature": "(n),(n)->()"})):
        yield case("vectorize", [name, cube, row], options, reference=vectorized, any_weakness=True)
    yield case("vectorize", ["table", cube], {"signature": "(n)->(n,n)"}, reference=vectorized)
    yield case("vectorize", ["larger", cube, row], {"otypes": ["int16"]}, result="int16", reference=vectorized)
    for shape in ((), (3,), (2, 0), (2, 3, 2)):
        yield Case("ndindex", [shape], list(np.ndindex(shape)))
        a = sample("int16", shape)
        yield Case("ndenumerate", [a], [(index, int(value)) for index, value in np.ndenumerate(a)])


def _buffers() -> Iterator[Case]:
    def read(data: Array, **options: Any) -> Array:
        return np.frombuffer(data.tobytes(), **options)

    for name in ("uint8", "int16", "int64", "float16", "float32", "float64", "complex64"):
        data = np.frombuffer(sample(name, (700,), eighths).tobytes(), "uint8").copy()
        size = np.dtype(name).itemsize
        yield case("frombuffer", [data], {"dtype": name}, reference=read)
        for count, offset in ((3, 0), (-1, 2 * size), (0, 0), (-1, len(data)), (701, 0), (1, -1), (1, len(data) + 1)):
            yield case("frombuffer", [data], {"dtype": name, "count": count, "offset": offset}, reference=read)
        # An offset need not be a multiple of the element's size, but what follows it must.
        shifted = np.append(np.uint8(7), data)
        yield from (case("frombuffer", [shifted], {"dtype": name, "offset": at}, reference=read) for at in (1, 0))
    yield case("frombuffer", [np.arange(3.0).view("uint8")], result="float64", reference=read)


def _overlaps() -> Iterator[Case]:
    def view(a: Array, text: str) -> Array:
        items = [[int(n) if n.strip() else None for n in item.split(":")] for item in text.split(",")]
        return a[tuple(slice(*item) if len(item) > 1 else item[0] for item in items)]

    a = np.ascontiguousarray(sample("float32", (6, 5)))
    for first, second in product(SLICES, SLICES):
        yield Case("sharesMemory", [a, first, second], bool(np.shares_memory(view(a, first), view(a, second))))
        yield Case("mayShareMemory", [a, first, second], np.may_share_memory(view(a, first), view(a, second)))


def cases() -> Iterator[Case]:
    for family in (_callbacks, _loops, _buffers, _overlaps):
        yield from family()
