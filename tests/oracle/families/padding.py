"""`pad`, in each of its modes."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import Case, numpy_case
from doubled import case
from dtypes import TYPES, typed
from inputs import SMALL, eighths, sample

MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


def _computed() -> Iterator[Case]:
    def padded(name: str, shape: tuple[int, ...], width: object, **options: object) -> Case:
        return case("pad", [sample(name, shape, eighths), width], options, result=name, ulp=8)

    for name, (shape, width) in product(("int16", "float32"), (((3, 4), ((0, 2), (3, 1))), ((5,), 9), ((1, 2), 2))):
        for mode, length in product(("maximum", "minimum", "mean", "median"), (None, 2, (1, 7))):
            yield padded(name, shape, width, mode=mode, statLength=length)
        yield from (padded(name, shape, width, mode="linear_ramp", endValues=ends) for ends in (0, (4, -5)))
        yield from (padded(name, shape, width, mode=mode, reflectType="odd") for mode in ("reflect", "symmetric"))
    yield from (padded("complex128", (3, 4), 2, mode=mode) for mode in ("mean", "linear_ramp"))
    yield from (padded("float64", (0, 2), 1, mode=mode) for mode in ("mean", "linear_ramp"))
    yield padded("float64", (3,), 1, mode="maximum", statLength=0)
    yield padded("uint8", (3, 4), typed([[2, 3], [1, 0]], "int32"), mode="edge")
    yield padded("float64", (3,), 1, mode="constant", constantValues=np.array([1.0, 2.0]))
    yield case("pad", [sample("float32", (2, 3)), 1], {"mode": "empty"}, reference=lambda a, n, mode: np.pad(a, n))


def cases() -> Iterator[Case]:
    yield from _computed()
    # A width beyond the length reflects or wraps more than once.
    widths = (1, 0, (2, 1), ((0, 2), (3, 1)), ((1, 2),), 9, -1)
    for mode, width, shape in product(MODES, widths, ((3, 4), (1, 2), (5,), (0, 2))):
        yield numpy_case("pad", [sample("float32", shape), width], {"mode": mode})
    for mode, name in product(MODES, TYPES):
        yield numpy_case("pad", [sample(name, SMALL), (1, 2)], {"mode": mode})
    for mode, (name, shape) in product(MODES, (("float32", (37, 61)), ("uint8", (53, 47, 3)))):
        yield numpy_case("pad", [sample(name, shape), (3, 2)], {"mode": mode})
    for name, values in product(("uint8", "float32"), (7, (1, 2), ((1, 2), (3, 4)))):
        yield numpy_case("pad", [sample(name, (3, 4)), (1, 2)], {"constantValues": values})
    yield numpy_case("pad", [sample("float64", (3,)), 2])
