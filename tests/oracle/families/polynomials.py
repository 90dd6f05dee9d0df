"""Polynomials, as their coefficients from the highest power down."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import REFUSAL, Case
from doubled import case
from dtypes import floating, index, typed
from inputs import MEDIUM, NUMBER_KINDS, SMALL, eighths, normal, sample

INEXACT = ("float32", "float64", "float64*", "complex128")


def _values() -> Iterator[Case]:
    for name, shape in product(NUMBER_KINDS[1:], ((), SMALL, MEDIUM)):
        yield case("polyval", [sample(name, (3,), eighths), sample(name, shape, eighths, 1)], ulp=8)
    # The longest is more than one fused expression holds.
    for size in (0, 1, 2, 13, 150):
        yield case("polyval", [normal("float64", (size,)), sample("float64", (700,), eighths) / 4], ulp=256)
    yield case("polyval", [[1, -2, 0.5], normal("float32", (5,))], ulp=8)
    yield case("polyval", [[1, -2, 3], 2], result="float64*")
    yield case("polyval", [[1, -2, 3], normal("complex64", (5,))], ulp=8)
    yield case("polyval", [normal("float64", (3, 2)), normal("float64", (4, 1))], ulp=8)
    for name, size, m in product(INEXACT, (1, 2, 6), (0, 1, 2, 7, -1)):
        yield from (case(function, [normal(name, (size,))], {"m": m}, ulp=8) for function in ("polyder", "polyint"))
    for m, k in ((1, 3), (3, 2), (2, [1, 5]), (3, [1, 5]), (1, [1, 5])):
        yield case("polyint", [normal("float64", (4,))], {"m": m, "k": k}, ulp=8)
    yield case("polyint", [typed([3, 1, 1], "int32")], result=floating, ulp=2)
    yield case("polyder", [typed([3, 1, 1], "int64")])


def _fits() -> Iterator[Case]:
    def fit(x: Any, y: Any, degree: int, result: Any = floating, **options: Any) -> Case:
        return case("polyfit", [x, y, degree], options, result=result, ulp=2**14, any_weakness=True)

    x, y = normal("float64", (30,)), normal("float64", (30,), 1)
    weights = np.abs(normal("float64", (30,), 2))
    for degree, values in product((0, 1, 3, 5), (y, normal("float64", (30, 2)))):
        yield from (fit(x, values, degree, **options) for options in ({}, {"w": weights}))
        yield fit(x, values, degree, (floating, floating, index, floating, floating), rcond=None, full=True)
        yield from (fit(x, values, degree, (floating, floating), w=weights, cov=cov) for cov in (True, "unscaled"))
    yield from (fit(normal(name, (30,)), normal(name, (30,), 1), 2) for name in ("int32", "float64*", "complex128"))
    yield fit(normal("float64", (2001,)), normal("float64", (2001,), 1), 3)
    yield fit(x[:3], y[:3], 2)
    yield fit(x[:2], y[:2], 3)
    # Years: the columns of their powers differ in size by many orders.
    years = np.arange(1990.0, 2020)
    yield case("polyfit", [years, 0.5 * years**2 + y, 2], ulp=2**28)
    yield fit(x, y, -1)
    yield from (Case("polyfit", args, REFUSAL) for args in ([x, y[1:], 1], [x[:0], y[:0], 1], [np.ones((2, 2)), y[:2], 1]))


def _roots() -> Iterator[Case]:
    given = ([1, -3, 2], [1, 0, 1], [0, 0, 2, -4], [1, -1, 0, 0], [5], [], [0, 0], [3, 0], [1, 0, 0, 0, 0, -1], [1, np.nan])
    drawn = [normal(name, (size,)) for name, size in product(("float64", "complex128"), (4, 21))]
    for p in (*(typed(values, "float64") for values in given), *drawn, np.poly([1e-3, 1, 1e3]), np.ones((2, 2))):
        is_valid = p.ndim == 1 and np.isfinite(p).all()
        result = "complex128" if is_valid and np.iscomplexobj(np.roots(p)) else "float64"
        yield case("roots", [p], result=result, free=True, any_weakness=True)


def cases() -> Iterator[Case]:
    for family in (_values, _fits, _roots):
        yield from family()
