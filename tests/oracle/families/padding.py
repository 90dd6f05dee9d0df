"""`pad`, in each of its modes."""

from collections.abc import Iterator
from itertools import product

from cases import Case, numpy_case
from dtypes import TYPES
from inputs import SMALL, sample

MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


def cases() -> Iterator[Case]:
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
