"""Functions that choose between values, and those that compare whole arrays."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import EQUAL, Case, Options, keywords, numpy_case
from dtypes import REAL_TYPES, TYPES, promoted, typed, widened, without_halves
from inputs import MEDIUM, SHORT_ROWS, SMALL, edges, eighths, finite, sample, sweep


def _where(condition: Any, x: Any, y: Any) -> Case:
    result = promoted(x, y)
    return numpy_case(
        "where", [condition, x, y], result=result, reference=lambda c, *xy: np.where(c, *(typed(v, result) for v in xy))
    )


def _wheres() -> Iterator[Case]:
    for name, shape in sweep():
        yield _where(sample("bool", shape, salt=2), sample(name, shape), sample(name, shape, salt=1))
    for shape in (SMALL, MEDIUM, SHORT_ROWS):
        mask = sample("bool", shape)
        yield _where(mask, sample("float32", shape), 0)
        yield _where(mask, 7, sample("uint8", shape))
        yield _where(mask, 1, 0.5)
        yield _where(mask, sample("int16", shape), sample("float32", shape[-1:]))
        yield _where(sample("float32", shape), sample("int8", shape), sample("uint8", shape))
        yield _where(sample("bool", shape[-1:]), sample("float32", shape), sample("float32", ()))
        yield numpy_case("where", [mask], result="int32")
    yield _where(sample("bool", (3,)), sample("float32", (4,)), 0)


def _clip(array: Any, bounds: Options) -> Case:
    def reference(a: Any, **limits: Any) -> Any:
        return np.clip(without_halves(a), **limits)

    result = promoted(array, *(bound for bound in bounds.values() if bound is not None))
    return numpy_case("clip", [array], bounds, result=result, reference=reference, tolerance=EQUAL)


def _clips() -> Iterator[Case]:
    for name, shape in sweep([name for name in REAL_TYPES if name != "bool"]):
        yield _clip(sample(name, shape), {"min": 1, "max": 3})
    for name, shape in product(("uint8", "int32", "float32"), (SMALL, MEDIUM)):
        array = sample(name, shape)
        for low, high in ((None, 2), (2, None), (3, 1), (-5, 300), (0.5, 2.5)):
            yield _clip(array, {"min": low, "max": high})
        yield _clip(array, {"max": 2})
        yield _clip(array, {"min": sample(name, shape, salt=1), "max": sample(name, shape, salt=2)})
    yield _clip(sample("float32", SMALL), {"min": np.nan, "max": 1})


def _selects() -> Iterator[Case]:
    for name, shape in product(TYPES[1:], (SMALL, MEDIUM, (0,))):
        conditions = [sample("bool", shape, salt=salt) for salt in range(2)]
        choices = [sample(name, shape, eighths, salt) for salt in range(2)]
        for options in ({}, {"default": 5}):
            yield numpy_case("select", [conditions, choices], options, result=name)
    yield numpy_case("select", [[sample("bool", (3,))], [sample("int8", (3,))] * 2])


def _closeness(a: Any, b: Any, options: Options) -> Iterator[Case]:
    close = np.isclose(widened(a), widened(b), **keywords(options))
    yield Case("isclose", [a, b], close, options)
    yield Case("allclose", [a, b], bool(close.all()), options)


def _comparisons() -> Iterator[Case]:
    for name, shape in product(TYPES, (SMALL, MEDIUM, (), (0,))):
        a = sample(name, shape, eighths)
        for b in (a, sample(name, shape, eighths, 1)):
            yield from _closeness(a, b, {})
            yield Case("arrayEqual", [a, b], bool(np.array_equal(a, b)))
        # The difference of unsigned integers must not wrap.
        yield from _closeness(a, sample(name, shape, eighths, 1), {"rtol": 0, "atol": 2})
    a = sample("float64", MEDIUM, finite)
    for options in ({}, {"rtol": 1e-7}, {"rtol": 0, "atol": 1e-6}):
        yield from _closeness(a, a * (1 + 1e-6), options)
    yield from _closeness(typed([1, 2], "float64"), typed([2, 1], "float64"), {"rtol": 0.5, "atol": 0})
    special = edges("float32")
    for equal_nan in (False, True):
        options = {"rtol": 1e-5, "atol": 1e-8, "equalNan": equal_nan}
        yield from _closeness(special[:, None], special, options)
        yield from _closeness(special, special, options)
        yield Case("arrayEqual", [special, special], equal_nan, {"equalNan": equal_nan})
    yield Case("arrayEqual", [np.ones((2, 3)), np.ones(3)], False)
    yield Case("arrayEqual", [np.ones(3, "int8"), [1, 1, 1]], True)


def cases() -> Iterator[Case]:
    yield from _wheres()
    yield from _clips()
    yield from _selects()
    yield from _comparisons()
